"""Sources whose cells carry their own types: arrays, data frames and Parquet."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.datafiles.data import Data, choose_columns, place
from verify.datafiles.layout import holds_labels
from verify.datafiles.spelling import as_fraction, is_missing
from verify.evidence import InputError


def from_array(array: NDArray[Any], source: str, wanted: Sequence[str] | None, first_row: int = 1) -> Data:
    if array.ndim != 2 or 0 in array.shape:
        raise InputError(f"{source} must have rows and columns, but its shape is {array.shape}")
    names = [str(position + 1) for position in range(array.shape[1])]
    if array.dtype.kind in "OUT":
        return _from_columns(names, list(array.T.astype(object)), source, wanted, first_row, named=False)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{source} holds {array.dtype} values, not real numbers")
    cells = np.asarray(array)
    missing = np.isnan(cells) | np.ma.getmaskarray(array)
    data = Data(source, tuple(names), cells, missing, first_row + np.arange(len(cells)), named=False)
    return _finite(data if wanted is None else data.select(wanted))


def from_frame(frame: Any, source: str, wanted: Sequence[str] | None, first_row: int = 1) -> Data:
    if 0 in frame.shape:
        raise InputError(f"{source} is empty")
    names = [str(name) for name in frame.columns]
    columns = [_column(series) for _, series in frame.items()]
    index = {} if frame.index.dtype.kind in "iu" else {"index": [str(label) for label in frame.index]}
    return _from_columns(names, columns, source, wanted, first_row, named=True, texts=index)


def _column(series: Any) -> NDArray[Any]:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
        return np.asarray(series)
    if series.dtype.kind in "mM":
        series = series.astype(str)
    # Through objects, because pandas would round integers to floats to make room for a missing one.
    return np.where(np.asarray(series.isna()), np.array(None), np.asarray(series.astype(object)))


def _from_columns(
    names: list[str],
    columns: list[NDArray[Any]],
    source: str,
    wanted: Sequence[str] | None,
    first_row: int,
    named: bool,
    texts: dict[str, list[str]] | None = None,
) -> Data:
    texts = texts or {}
    chosen = None if wanted is None else choose_columns(names, wanted, source)
    numbers, kept_as_numbers = [], set(chosen or ())
    for index, column in enumerate(columns):
        words = ["" if cell is None else str(cell).strip() for cell in column] if column.dtype == object else []
        if (
            index not in kept_as_numbers
            and words
            and not any(map(_is_value, column))
            and holds_labels(words, not index)
        ):
            texts[names[index]] = words
        else:
            numbers.append(index)
    numbers = numbers if chosen is None else chosen
    if not numbers:
        raise InputError(f"{source} has no column of numbers")
    kept = [columns[index] for index in numbers]
    common = float if all(map(_fits_float, kept)) else object
    cells = np.array([column.astype(common, copy=False) for column in kept]).T
    missing = np.isnan(cells) if common is float else np.zeros(cells.shape, bool)
    if common is object:
        for (row, column), cell in np.ndenumerate(cells):
            missing[row, column] = cell is None or cell != cell or (isinstance(cell, str) and is_missing(cell.strip()))
            try:
                if not missing[row, column]:
                    as_fraction(cell)
            except ValueError as error:
                raise InputError(f"{place(source, first_row + row, names[numbers[column]])}: {error}") from None
    lines = first_row + np.arange(len(cells))
    return _finite(Data(source, tuple(names[index] for index in numbers), cells, missing, lines, texts, named))


def _is_value(cell: Any) -> bool:
    return hasattr(cell, "__complex__") or hasattr(cell, "__float__")


def _fits_float(column: NDArray[Any]) -> bool:
    if column.dtype.kind in "iu":
        return max(-int(column.min()), int(column.max())) <= 2**53
    return column.dtype.kind in "bf" and column.itemsize <= 8


def _finite(data: Data) -> Data:
    if data.cells.dtype.kind == "f" and (infinite := np.isinf(data.cells)).any():
        row, column = np.argwhere(infinite)[0]
        raise InputError(f"{data.place(row, column)}: {data.cells[row, column]} is not a finite number")
    return data
