"""Open a file by its kind, and read it whole or in chunks."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from verify.datafiles.data import CHUNK_CELLS, Data, gathered
from verify.datafiles.layout import sheet_chunks
from verify.datafiles.sheets import WORKBOOKS, Sheet, optional, text_sheet, workbook_sheet
from verify.datafiles.typed import from_array, from_frame
from verify.evidence import InputError

#: Called with how much is done, and of how much if that is known.
Progress = Callable[[int, int | None], None]

_MARKS = {None: None, "point": ".", ".": ".", "comma": ",", ",": ","}
_PARQUET = (".parquet", ".pq")
_UNREAD = (".xls", ".ods", ".numbers", ".sav", ".dta", ".rds", ".rdata", ".mat", ".gz", ".zip", ".npz", ".json")


def read_data(source: Any, columns: Sequence[str] | None = None, **options: Any) -> Data:
    """All of a file, data frame or array as one `Data`. The arguments are those of `read_chunks`."""
    return gathered(read_chunks(source, columns, **options))


def read_chunks(
    source: Any,
    columns: Sequence[str] | None = None,
    *,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Data]:
    """The rows of a file (by its path), data frame or array, a bounded number at a time.

    `columns` picks number columns by name, ignoring case; by default all are read, and text columns label the rows.
    `header` (whether there is one) and `decimal` ("point" or "comma") are needed only when the file leaves them in
    doubt, and `sheet` when a workbook has several. Bad input raises `InputError`.
    """
    decimal = stated_mark(decimal)
    report = progress or (lambda done, total: None)
    if hasattr(source, "iloc"):
        frame = source.to_frame() if source.ndim == 1 else source
        step = _rows_at_once(frame.shape[1])
        frames = (frame.iloc[start : start + step] for start in range(0, len(frame), step))
        yield from _frame_chunks(frames, len(frame), "the data frame", columns, report)
    elif not isinstance(source, str | os.PathLike):
        array = source if isinstance(source, np.ndarray) else np.array(source, dtype=object)
        yield from_array(array, "the array", columns)
    else:
        path = Path(source)
        with reading(path):
            if path.suffix.lower() == ".npy":
                yield from _npy_chunks(path, columns, report)
            elif path.suffix.lower() in _PARQUET:
                yield from _parquet_chunks(path, columns, report)
            else:
                rows = open_sheet(path, decimal, sheet)
                for chunk in sheet_chunks(rows, str(path), columns, header, decimal):
                    report(*rows.position())
                    yield chunk


def is_sheet(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() not in (".npy", *_PARQUET)


def stated_mark(decimal: str | None) -> str | None:
    if decimal not in _MARKS:
        raise InputError(f"decimal must be point or comma, not {decimal!r}")
    return _MARKS[decimal]


def open_sheet(path: Path, decimal: str | None, sheet: str | None) -> Sheet:
    if path.suffix.lower() in _UNREAD:
        raise InputError(f"{path}: {path.suffix} files are not read; save the table as CSV, .xlsx, Parquet or .npy")
    return workbook_sheet(path, sheet) if path.suffix.lower() in WORKBOOKS else text_sheet(path, decimal)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read `path` into `InputError`."""
    try:
        yield
    except InputError:
        raise
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8 (in Excel, as 'CSV UTF-8')") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error
    except Exception as error:
        if path.suffix.lower() not in (".npy", ".npz", *_PARQUET, *WORKBOOKS):
            raise
        # Each library has many exceptions of its own for a damaged file.
        raise InputError(f"cannot read {path} as a {path.suffix} file: {error}") from error


def _npy_chunks(path: Path, columns: Sequence[str] | None, report: Progress) -> Iterator[Data]:
    def mapped() -> Any:
        array = np.lib.format.open_memmap(path, mode="r")
        return array[:, None] if array.ndim == 1 else array

    shape = mapped().shape
    if len(shape) != 2 or 0 in shape:
        raise InputError(f"{path} must have rows and columns, but its shape is {shape}")
    step = _rows_at_once(shape[1])
    for start in range(0, shape[0], step):
        # Mapped afresh each time, so that the pages already read are given back.
        yield from_array(np.array(mapped()[start : start + step]), str(path), columns, start + 1)
        report(min(start + step, shape[0]), shape[0])


def _parquet_chunks(path: Path, columns: Sequence[str] | None, report: Progress) -> Iterator[Data]:
    with optional("pyarrow.parquet", "reading Parquet").ParquetFile(path, buffer_size=2**16, pre_buffer=False) as file:
        batches = file.iter_batches(_rows_at_once(len(file.schema_arrow)))
        frames = (batch.to_pandas(integer_object_nulls=True) for batch in batches)
        yield from _frame_chunks(frames, file.metadata.num_rows, str(path), columns, report)


def _frame_chunks(
    frames: Iterator[Any], total: int, source: str, columns: Sequence[str] | None, report: Progress
) -> Iterator[Data]:
    if not total:
        raise InputError(f"{source} is empty")
    done = 0
    for frame in frames:
        chunk = from_frame(frame, source, columns, done + 1)
        if len(set(chunk.columns)) == len(chunk.columns):
            columns = chunk.columns  # Every chunk must have the same ones.
        done += len(frame)
        report(done, total)
        yield chunk


def _rows_at_once(columns: int) -> int:
    """Binary cells are smaller than text, so more of them make a chunk."""
    return max(1, 4 * CHUNK_CELLS // max(1, columns))
