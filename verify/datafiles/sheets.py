"""A text file or a workbook as numbered rows of text cells."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, repeat
from pathlib import Path
from types import ModuleType

from verify.datafiles.spelling import is_fraction, is_number, plain
from verify.evidence import InputError

#: A line number and its cells.
Row = tuple[int, list[str]]
#: Rows of one length on successive lines: the number of the first, how many there are, and all their cells.
Run = tuple[int, int, list[str]]

WORKBOOKS = (".xlsx", ".xlsm")
_SEPARATORS = "\t;|, "
_SAMPLE_LINES = 60
_SAMPLE_WIDTH = 2000
MAX_LINE = 2**24
_BATCH_CHARACTERS = 2**14


@dataclass(frozen=True)
class Sheet:
    #: The rows that hold anything. A comment is always a run of its own.
    runs: Iterator[Run]
    #: Empty for a workbook.
    separator: str
    #: How much has been read, and of how much.
    position: Callable[[], tuple[int, int | None]]


def rows_of(run: Run) -> list[Row]:
    line, count, cells = run
    width = len(cells) // count
    return [(line + row, cells[row * width : (row + 1) * width]) for row in range(count)]


def optional(module: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        remedy = 'run `pip install openpyxl pyarrow`, or `pip install ".[files]"` in a clone'
        raise InputError(f"{purpose} needs the `files` extra: {remedy}") from None


def text_sheet(path: Path, decimal: str | None) -> Sheet:
    size = path.stat().st_size or None
    done = 0

    def read_batches() -> Iterator[list[str]]:
        nonlocal done
        with path.open(encoding="utf-8-sig") as file:
            while text := file.read(_BATCH_CHARACTERS) + file.readline(MAX_LINE):
                lines = text.removesuffix("\n").split("\n")
                if len(lines[-1]) > MAX_LINE:
                    raise InputError(f"{path} has a line past the limit of {MAX_LINE:,} characters")
                done += len(text)
                yield lines

    batches, sample = read_batches(), []
    for lines in batches:
        sample += lines
        if len(sample) >= _SAMPLE_LINES or done > MAX_LINE:
            break
    starts = [line.strip()[:_SAMPLE_WIDTH] for line in sample[:_SAMPLE_LINES] if line.strip()]
    separator = _separator(starts, decimal, path)
    return Sheet(_runs(chain([sample], batches), separator, path), separator, lambda: (done, size))


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _runs(batches: Iterator[list[str]], separator: str, path: Path) -> Iterator[Run]:
    start = 1
    for lines in batches:
        if cells := _grid(lines, separator):
            yield start, len(lines), cells
        else:
            yield from _one_by_one(start, lines, batches, separator, path)
        start += len(lines)


def _grid(lines: list[str], separator: str) -> list[str] | None:
    """The cells, if each line is one row, all of one length, and none may be empty or a comment."""
    if '"' not in "".join(lines):
        rows = list(map(str.split, lines, repeat(None if separator == " " else separator)))
    else:
        try:
            rows = list(_split(lines, separator, strict=True))
        except csv.Error:
            return None
    if len(rows) != len(lines) or len(set(map(len, rows))) != 1 or not rows[0]:
        return None
    cells = list(map(str.strip, chain.from_iterable(rows)))
    leading = cells[:: len(rows[0])]
    return cells if all(leading) and "#" not in "".join(leading) else None


def _one_by_one(first: int, lines: list[str], more: Iterator[list[str]], separator: str, path: Path) -> Iterator[Run]:
    """A quoted cell may run on past `lines`, which then grow by the next batch."""

    def feed() -> Iterator[str]:
        for count, line in enumerate(lines, 1):
            yield line + "\n"
            if count == len(lines) and taken < count:
                lines.extend(next(more, []))

    reader, taken = _split(feed(), separator), 0
    try:
        for cells in reader:
            start, taken = first + taken, reader.line_num  # type: ignore[attr-defined]
            cells = list(map(str.strip, cells))
            # An open quote swallows the rows below it, and would lose them silently.
            if first + taken > start + 1 and any(
                _looks_like_a_row(line, separator) for cell in cells for line in cell.split("\n")[1:]
            ):
                raise InputError(f"{path}, row {start}: a quotation mark is not closed on its line")
            if any(cells):
                yield start, 1, cells
    except csv.Error as error:
        raise InputError(f"{path}, row {first + taken}: {error}; is a quotation mark left open?") from None


def _looks_like_a_row(line: str, separator: str) -> bool:
    return separator in line and any(is_number(cell.strip()) for cell in line.split(separator))


def _separator(lines: list[str], decimal: str | None, path: Path) -> str:
    """The separator that leaves the most digits inside numbers."""

    def score(separator: str) -> float:
        cells = [cell.strip() for line in lines for row in _split([line], separator) for cell in row]
        digits = sum(sum(map(str.isdigit, cell)) for cell in cells if is_number(cell) or is_fraction(cell))
        return digits * (0.7 if separator == " " else 1)  # Spaces also stand inside labels.

    with_digits = [line for line in lines if re.search(r"\d", line)]
    present = [mark for mark in _SEPARATORS if 2 * sum(mark in line for line in with_digits) >= len(with_digits)]
    best = max(present, key=score, default=";" if decimal == "," else "\t")
    if best == "," and all(plain(line, ",") for line in lines[1:]):
        if decimal == ",":
            return ";"
        if decimal is None and "," not in lines[0]:
            raise InputError(
                f"{path}: {lines[-1]!r} may be one number or two; "
                "state the decimal mark (--decimal point or --decimal comma)"
            )
    return best


def workbook_sheet(path: Path, name: str | None) -> Sheet:
    """A number in a workbook means the shortest decimal that gives it, which is what was typed."""
    openpyxl = optional("openpyxl", "reading Excel")
    done, total = 0, None

    def runs() -> Iterator[Run]:
        nonlocal done, total
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        try:
            filled = [page for page in book.worksheets if any(cell is not None for row in page.values for cell in row)]
            pages = [page for page in filled if name is None or page.title.casefold() == name.casefold()]
            if filled and len(pages) != 1:
                titles = ", ".join(page.title for page in filled)
                raise InputError(f"{path} has the sheets {titles}: choose one (--sheet NAME)")
            for page in pages:
                total = page.max_row
                page.reset_dimensions()  # Some programs record a wrong extent, which would hide cells.
                for done, values in enumerate(page.values, 1):
                    cells = list(map(_written, values))
                    if any(cells):
                        yield done, 1, cells
        finally:
            book.close()

    return Sheet(runs(), "", lambda: (done, total))


def _written(value: object) -> str:
    text = "" if value is None else str(value).strip()
    # A stored 1.234 must not pass for 1234 beside text cells that have decimal commas.
    return f"{text}e0" if isinstance(value, float) and text[-4:-3] == "." and plain(text, ",") else text
