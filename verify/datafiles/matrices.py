"""Read a square matrix, or one triangle of a symmetric one, with or without labels."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from verify.datafiles.data import Data, place
from verify.datafiles.heads import counts_up
from verify.datafiles.reading import is_sheet, open_sheet, read_data, reading, stated_mark
from verify.datafiles.sheets import Row, rows_of
from verify.datafiles.spelling import decimal_mark, is_fraction, is_missing, is_word, not_a_number, plain, plain_cells
from verify.evidence import InputError

MAX_ORDER = 3000
# Room for titles and labels.
_MARGIN = 100


@dataclass(frozen=True)
class _Line:
    number: int
    label: str
    entries: list[str]
    label_cells: int


def read_matrix(source: Any, *, decimal: str | None = None, sheet: str | None = None) -> Data:
    """A square matrix from a file, data frame or array; a lower or upper triangle with its diagonal is mirrored.

    `Data.columns` names the variables, from the header or else the row labels. Entries may be fractions such as 1/3.
    No cell of the result is missing. A full square is returned as it stands: the caller checks its symmetry.
    """
    if not is_sheet(source):
        return _mirrored(read_data(source))
    path, decimal = Path(source), stated_mark(decimal)
    with reading(path):
        opened = open_sheet(path, decimal, sheet)
        rows: list[Row] = []
        for run in opened.runs:
            rows += rows_of(run)
            _check_order(max(len(rows), len(rows[-1][1])) - _MARGIN, path)
    if not rows:
        raise InputError(f"{path} is empty")
    # pandas and R number the rows and the columns, and leave the corner empty.
    numbered = any(len(cells) > 1 and not cells[0] and cells[1] for _, cells in rows[:-1][:10]) and counts_up(
        [cells[0] for _, cells in rows[-max(1, len(rows[-1][1]) - 1) :]]
    )
    lines = [_line(row, numbered) for row in rows]
    # Text beyond the usual labels stands in a number's place. Between spaces, one label may be several words.
    widths = Counter(line.label_cells for line in lines if line.entries)
    usual = min(widths, key=lambda width: (-widths[width], width), default=0)
    if opened.separator != " " or not usual:
        lines = [
            _line(row, numbered, usual) if line.entries and line.label_cells > usual else line
            for row, line in zip(rows, lines, strict=True)
        ]
    lengths = _lengths(lines, str(path))
    _check_order(size := len(lengths), path)
    above, body = rows[:-size], lines[-size:]
    if lengths[0] > lengths[-1] and opened.separator != " " and not rows[-1][1][-1]:
        raise InputError(f"{path}, row {rows[-1][0]}: this may be a triangle or a square with missing values")
    header = _header(above, body, str(path))
    names = header or [line.label or str(position) for position, line in enumerate(body, 1)]
    mark = decimal or decimal_mark((cell for line in body for cell in line.entries), opened.separator != ";", str(path))
    cells, absent, decimals = np.full((size, size), None, dtype=object), np.ones((size, size), bool), True
    for row, (line, length) in enumerate(zip(body, lengths, strict=True)):
        start = size - length if lengths[0] > lengths[-1] else 0
        quick = plain_cells(line.entries, mark or ".")
        cells[row, start : start + length] = quick or _numbers(line, names[start:], mark or ".", str(path))
        absent[row, start : start + length] = False
        decimals &= bool(quick)
    texts = {"label": [line.label for line in body]} if all(line.label for line in body) else {}
    title = tuple(" ".join(filter(None, words)) for _, words in (above[:-1] if header else above))
    numbers = np.array([line.number for line in body])
    named = bool(header or texts)
    return _mirrored(Data(str(path), tuple(names), cells, absent, numbers, texts, named, title, plain=decimals))


def _check_order(size: int, path: Path) -> None:
    if size > MAX_ORDER:
        raise InputError(f"{path} is past the limit of {MAX_ORDER:,} rows and columns for a matrix in text")


def _line(row: Row, numbered: bool, most_labels: int | None = None) -> _Line:
    number, cells = row
    lead = list(takewhile(lambda cell: not cell or (is_word(cell) and not is_fraction(cell)), cells))
    if numbered and not lead:
        lead = cells[:1]
    if most_labels is not None:
        lead = lead[: [index for index, cell in enumerate(lead) if cell][most_labels]]
    entries = cells[len(lead) :]
    while entries and not entries[-1]:
        entries.pop()
    return _Line(number, " ".join(filter(None, lead)), entries, sum(map(bool, lead)))


def _lengths(lines: list[_Line], source: str) -> list[int]:
    """How many entries each row of the matrix has. The last line tells the size, so a title cannot mislead."""
    counts = [len(line.entries) for line in lines]
    size = counts[-1]
    if not size:
        raise InputError(f"{source}, row {lines[-1].number}: {lines[-1].label[:40]!r} is not a row of numbers")
    if size == 1:
        while size < len(counts) and counts[-size - 1] == size + 1:
            size += 1
        shapes = [list(range(size, 0, -1))]
    else:
        shapes = [[size] * size, list(range(1, size + 1))]
    filled = sum(map(bool, counts))
    if size > filled:
        raise InputError(f"{source} is not square: it has {filled} rows and {size} columns of numbers")
    lengths = max(shapes, key=lambda shape: sum(map(int.__eq__, shape, counts[-size:])))
    for line, length in zip(lines[-size:], lengths, strict=True):
        if len(line.entries) != length:
            after = f" after {line.label[:40]!r}" if line.label else ""
            raise InputError(
                f"{source}, row {line.number}: {len(line.entries)} numbers{after}, "
                f"where a square or triangle of size {size} has {length}"
            )
    for line in lines[:-size]:
        numbers_only = line.entries and not any(map(is_word, line.entries))
        like_a_row = bool(line.label) == bool(lines[-1].label) and (line is lines[-size - 1] or not line.label)
        is_header = len(line.entries) == size > 1 and counts_up(line.entries) and line is lines[-size - 1]
        if numbers_only and like_a_row and not is_header and (not line.label or len(line.entries) >= size):
            raise InputError(f"{source} is not square: it has {filled} rows of numbers, and {counts[-1]} in the last")
    return lengths


def _header(above: list[Row], body: list[_Line], source: str) -> list[str] | None:
    if not above:
        return None
    line, cells = above[-1]
    words = [cell for cell in cells if cell]
    if len(words) == 1 and any(words[0] in earlier for _, earlier in above[:-1]):
        raise InputError(f"{source}, row {line}: {words[0]!r} has no entry; a triangle must include its diagonal")
    labels = [row.label for row in body]
    if len(words) != len(body) and not (len(words) == len(body) + 1 and all(labels)):
        return None
    names = words[-len(body) :]
    folded, folded_labels = [name.casefold() for name in names], [label.casefold() for label in labels]
    if folded != folded_labels and sorted(folded) == sorted(folded_labels):
        raise InputError(f"{source}: the rows and the columns name the variables in different orders")
    if all(labels) and not counts_up(labels) and (counts_up(names) or not set(folded) & set(folded_labels)):
        return labels
    return names


def _numbers(line: _Line, names: list[str], mark: str, source: str) -> list[str]:
    numbers = []
    for name, cell in zip(names, line.entries, strict=False):
        number = cell if is_fraction(cell) else plain(cell, mark)
        if number is None:
            cause = "the value is missing (empty, NA or NaN)" if is_missing(cell) else not_a_number(cell, mark)
            raise InputError(f"{place(source, line.number, name)}: {cause}")
        numbers.append(number)
    return numbers


def _mirrored(data: Data) -> Data:
    rows, columns = data.shape
    if rows != columns:
        raise InputError(f"{data.source} is not square: it has {rows} rows and {columns} columns of numbers")
    upper = ~np.tri(rows, dtype=bool)
    if rows > 1 and any(np.array_equal(data.missing, half) for half in (upper, upper.T)):
        cells = np.where(data.missing, data.cells.T, data.cells)
        return replace(data, cells=cells, missing=np.zeros_like(data.missing), mirrored=True)
    return data.require_complete()
