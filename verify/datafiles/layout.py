"""Turn rows of text into chunks of data: which columns hold numbers, and what those numbers are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from verify.datafiles.data import CHUNK_CELLS, Data, choose_columns, place
from verify.datafiles.heads import Head, find_head, is_comment
from verify.datafiles.sheets import Row, Run, Sheet, rows_of
from verify.datafiles.spelling import (
    decimal_mark,
    is_fraction,
    is_missing,
    is_quantity,
    is_word,
    not_a_number,
    plain,
    plain_cells,
)
from verify.evidence import InputError

MAX_COLUMNS = 500_000
_SAMPLE_ROWS, _SAMPLE_CELLS = 60, 2**21
_SUMMARY_ROWS = 8
_SUMMARY = re.compile(r"(?i)((grand |sub)?totals?|sum|mean|average):?")


def sheet_chunks(
    sheet: Sheet, source: str, wanted: Sequence[str] | None, header: bool | None, decimal: str | None
) -> Iterator[Data]:
    sample = _sample(sheet.runs, source)
    head = find_head(sample[:_SAMPLE_ROWS], source, header, sheet.separator)
    names = head.names or [""] * head.width
    shown = [name or str(position) for position, name in enumerate(names, 1)]
    del sample[: len(head.title) + (head.names is not None)]
    below = chain(((line, 1, cells) for line, cells in sample), sheet.runs)
    numbers: list[int] = []
    labels: list[int] = []
    for lines, table in _tables(below, head.width, sheet.separator, source):
        if not numbers:
            numbers, labels = _sort_columns(table, head)
            if wanted is not None:
                numbers = choose_columns(shown, wanted, source)
                labels = sorted({*labels} - {*numbers})
            else:
                _refuse_fractions_alone(table, lines, shown, numbers, source)
            if not numbers:
                raise InputError(f"{source} has no column of numbers")
        if wanted is None:
            leading = {index for index in labels[:1] if index < numbers[0]}
            _refuse_unread_numbers(table, lines, shown, set(range(head.width)) - {*numbers, *leading}, source)
        if labels:
            _refuse_summaries(table[:, labels[0]].tolist(), lines, source)
        cells = table if numbers == list(range(head.width)) else table.take(numbers, axis=1)
        decimal = decimal or decimal_mark(cells.flat, sheet.separator != ";", source)
        columns = tuple(shown[index] for index in numbers)
        texts = {shown[index]: table[:, index].tolist() for index in labels}
        title = tuple(" ".join(filter(None, cells)) for _, cells in head.title)
        chunk = Data(source, columns, cells, np.zeros(cells.shape, bool), lines, texts, head.names is not None, title)
        yield _respelled(chunk, decimal or ".")
    if not numbers:
        raise InputError(f"{source} has no rows of numbers")


def _sample(runs: Iterator[Run], source: str) -> list[Row]:
    """The first rows, or a few more."""
    sample: list[Row] = []
    size = 0
    for run in runs:
        sample += rows_of(run)
        size += len(run[2])
        if len(sample[-1][1]) > MAX_COLUMNS:
            raise InputError(f"{source}, row {run[0]}: its cells are past the limit of {MAX_COLUMNS:,} columns")
        if len(sample) >= _SAMPLE_ROWS or size > _SAMPLE_CELLS:
            break
    return sample


def _tables(runs: Iterator[Run], width: int, separator: str, source: str) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Line numbers and cells, a chunk at a time. Keeping a list for each row would busy the garbage collector."""
    lines: list[int] = []
    flat: list[str] = []
    for run in runs:
        first, count, cells = run
        if is_comment(cells):
            continue
        if len(flat) + count * width > CHUNK_CELLS and lines:
            yield np.array(lines), np.fromiter(flat, object, len(flat)).reshape(-1, width)
            lines, flat = [], []
        lines += range(first, first + count)
        if len(cells) == count * width:
            flat += cells
        else:
            flat += chain.from_iterable(_fitted(*row, width, separator, source) for row in rows_of(run))
    if lines:
        yield np.array(lines), np.fromiter(flat, object, len(flat)).reshape(-1, width)


def _refuse_summaries(labels: list[str], lines: np.ndarray, source: str) -> None:
    for line, label in zip(lines[-_SUMMARY_ROWS:], labels[-_SUMMARY_ROWS:], strict=True):
        if _SUMMARY.fullmatch(label) and labels.count(label) == 1:
            raise InputError(f"{source}, row {line}: {label!r} is a summary, not an observation; remove the row")


def _refuse_fractions_alone(
    table: np.ndarray, lines: np.ndarray, names: list[str], numbers: list[int], source: str
) -> None:
    """A column of nothing but fractions may be one of dates, unless whole numbers and fractions mix elsewhere."""
    if "/" not in "".join(table[0]):
        return
    kinds = {index: {"/" in cell for cell in table[:_SAMPLE_ROWS, index] if not is_missing(cell)} for index in numbers}
    alone = [index for index in numbers if kinds[index] == {True} and is_fraction(table[0, index])]
    if alone and {True, False} not in kinds.values():
        raise InputError(
            f"{place(source, lines[0], names[alone[0]])}: {table[0, alone[0]]!r} may be a fraction or a label; "
            "name the columns of numbers (--columns)"
        )


def _respelled(chunk: Data, mark: str) -> Data:
    """Rewrite the text cells in place as plain decimals, and mark the missing ones."""
    if cells := plain_cells(chunk.cells.ravel().tolist(), mark):
        respelled = chunk.cells if mark == "." else np.fromiter(cells, object, len(cells)).reshape(chunk.shape)
        return replace(chunk, cells=respelled, plain=True)
    for column, cells in enumerate(chunk.cells.T.tolist()):
        if quick := plain_cells(cells, mark):
            chunk.cells[:, column] = quick
            continue
        for row, cell in enumerate(cells):
            chunk.cells[row, column] = number = cell if is_fraction(cell) else plain(cell, mark)
            if number is None and not is_missing(cell):
                raise InputError(f"{chunk.place(row, column)}: {not_a_number(cell, mark)}")
            chunk.missing[row, column] = number is None
    return chunk


def _fitted(line: int, cells: list[str], width: int, separator: str, source: str) -> list[str]:
    extra = len(cells) - width
    if extra > 0 and separator == " " and all(map(is_word, cells[: extra + 1])):
        return [" ".join(cells[: extra + 1]), *cells[extra + 1 :]]
    # With spaces between cells, a short row does not show which cell is absent.
    if any(cells[width:]) or (extra < 0 and separator == " "):
        raise InputError(f"{source}, row {line}: {len(cells)} cells, where the table has {width} columns")
    return cells[:width] + [""] * -extra


def _sort_columns(table: np.ndarray, head: Head) -> tuple[list[int], list[int]]:
    """The positions of the number columns and of the label columns. Empty columns with no name are neither."""
    numbers: list[int] = []
    labels: list[int] = []
    for index, cells in enumerate(table.T.tolist()):
        name = head.names[index] if head.names else ""
        if not name and not any(cells):
            continue
        leading = not numbers and not labels
        row_numbers = leading and head.names is not None and name in ("", "Unnamed: 0")
        (labels if row_numbers or holds_labels(cells, leading) else numbers).append(index)
    return numbers, labels


def holds_labels(cells: Sequence[str], leading: bool) -> bool:
    """Whether a column is text. Only the leading column may have a few numbers among its labels."""
    if leading and 4 * sum(map(is_word, cells[:1000])) > 3 * len(cells[:1000]):
        return True
    return not any(map(is_quantity, cells)) and any(map(is_word, cells))


def _refuse_unread_numbers(
    table: np.ndarray, lines: np.ndarray, names: list[str], unread: set[int], source: str
) -> None:
    """A column that began as text or empty must not turn into numbers further down, where they would be lost."""
    for index in sorted(unread):
        cells = table[:, index].tolist()
        if numbers := set(filter(is_quantity, set(cells))):
            line = next(line for line, cell in zip(lines, cells, strict=True) if cell in numbers)
            raise InputError(f"{place(source, line, names[index])}: a number in a column that began without any")
