"""Gather rows into blocks with their titles and labels, and join blocks that a program wrapped."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verify.evidence import InputError
from verify.tables.paste.cells import MINUS, Cell, read_cell
from verify.tables.paste.columns import is_header, lay_out
from verify.tables.paste.lines import MAX_CELLS, Line, Token
from verify.tables.paste.markup import BREAK
from verify.tables.paste.rows import Row, find_rows, numbers_into_labels, with_signs_attached
from verify.tables.words import Names

MAX_COLUMNS = 1_000
MAX_BLOCKS = 300

_STATED_VALUE = re.compile(
    rf"((?:[^\W\d][\w'’.%^-]{{0,30}} ){{0,5}}[^\W\d][\w'’.%^-]{{0,30}}) *[=:] *"
    rf"([{MINUS}]?[0-9]*\.[0-9]+(?:[eE][-+]?[0-9]+)?%?)"
)
_NOTE = re.compile(r"(?i)(extraction|rotation) method|[a-d][.)]? |notes?\b|dtype|name:")


@dataclass(frozen=True, eq=False)
class Block:
    #: The lines of text above it, the nearest last.
    title: tuple[str, ...]
    #: Labels; empty where none is printed.
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[Cell, ...], ...]
    #: Lines with too few entries and no sign of which columns these belong to.
    loose: tuple[int, ...] = ()
    #: A single value named in running text, such as "Total = 4.39".
    inline: bool = False

    @property
    def line(self) -> int:
        return self.cells[0][0].line


@dataclass(frozen=True)
class Paste:
    blocks: list[Block]
    #: Every line that is not a row of a block, by its number.
    prose: list[tuple[int, str]]
    #: Those of them that hold numbers which are in no block.
    stray: list[tuple[int, str]]


def read_paste(lines: Sequence[Line], names: Names) -> Paste:
    """`names` are the variables and observations, which help to tell labels that hold spaces from their neighbours."""
    paste = Paste([], [], [])
    inline: list[Block] = []
    room = MAX_CELLS
    for above, rows in _sections(lines, find_rows(lines, names), names):
        texts = [line for line in above if line.tokens]
        header = texts[-1] if texts and rows and is_header(texts[-1], rows, names) else None
        for line in texts:
            paste.prose.append((line.number, line.text))
            if line is not header and not line.typed:
                values = list(_stated_values(line))
                inline += values
                if sum(token.is_number for token in line.tokens) > len(values):
                    paste.stray.append((line.number, line.text))
        if header and re.search(r"[0-9] ?%\)", header.text):
            paste.stray.append((header.number, header.text))
        paste.stray.extend(
            (row.line.number, row.label) for row in rows if re.search(r"(^| )-?[0-9]*\.[0-9]", row.label)
        )
        if rows and (block := _block(above, header, rows, names, room)):
            room -= len(block.rows) * len(block.columns)
            if paste.blocks and (whole := _unwrapped(paste.blocks[-1], block)):
                paste.blocks[-1] = whole
            else:
                paste.blocks.append(block)
        if len(paste.blocks) + len(inline) > MAX_BLOCKS:
            raise InputError(f"the paste is past the limit of {MAX_BLOCKS} blocks; give one analysis at a time")
    paste.blocks.extend(inline)
    return paste


def _sections(
    lines: Sequence[Line], rows: Sequence[Row | None], names: Names
) -> Iterator[tuple[list[Line], list[Row]]]:
    """Each run of rows with the lines above it; last, the lines below everything."""
    above: list[Line] = []
    run: list[Row] = []
    between: list[Line] = []
    for line, row in zip(lines, rows, strict=True):
        if row is None:
            if run and run[-1].label and not between and (empty := _empty_row(line, run[-20:], run[-1], names)):
                run.append(empty)
            else:
                between.append(line)
        elif run and _continues(run, between, row):
            run += [Row(other, other.text, ()) for other in between if other.tokens] + [row]
            between = []
        else:
            if run:
                yield above, run
            above, run, between = between, [row], []
            # Rows that are wholly blank may also come first, between the header and the first numbers.
            while len(above) > 1 and row.label and above[-2].tokens:
                if not (empty := _empty_row(above[-1], [row], run[0], names)):
                    break
                above, run = above[:-1], [empty, *run]
    if run:
        yield above, run
    yield between, []


def _empty_row(line: Line, rows: Sequence[Row], neighbour: Row, names: Names) -> Row | None:
    """A label left of the numbers; above them it would head a column.

    It is a name, or is numbered next to its neighbour, or has only a dash, as the diagonal of a triangle may.
    """
    words = list(line.tokens)
    while words and words[-1].cell and not words[-1].is_number:
        words.pop()
    if not words or line.typed or any(words[-1].end > row.entries[0].start for row in rows if row.entries):
        return None
    label = " ".join(word.text for word in words)
    numbers = [int(found[1]) for text in (label, neighbour.label) if (found := re.match(r"([0-9]{1,4})\.? \D", text))]
    is_next = len(numbers) == 2 and abs(numbers[0] - numbers[1]) == 1
    is_dashed = len(words) + 1 == len(line.tokens) and line.tokens[-1].start - words[-1].end > 1
    is_row = is_next or is_dashed or names.exactly(label) is not None
    return Row(line, label, line.tokens[len(words) :]) if is_row else None


def _continues(run: Sequence[Row], between: Sequence[Line], row: Row) -> bool:
    last = run[-1]
    if not between:
        return row.label != "[1]"
    if len(between) > 1 or between[0].text == BREAK or not (row.label and last.label):
        return False
    if any(row.label == other.label for other in run[:200]) or row.label == "[1]":
        return False
    line = between[0]
    if not line.tokens:  # Double spacing.
        return len(row.entries) == len(last.entries)
    # A label with no numbers: a blank row, or a subheading inside the table.
    inside = line.tokens[-1].end <= max(token.start for token in (*last.entries[:1], *row.entries[:1]))
    return inside and not line.typed and not re.search(r"[$:(]", line.text) and len(line.tokens) <= 3


def _block(above: list[Line], header: Line | None, rows: list[Row], names: Names, room: int) -> Block | None:
    """`room` is how many more cells the paste may have."""
    follows = room < MAX_CELLS
    rows = _without_gaps(numbers_into_labels(with_signs_attached(rows), header is not None))
    if not any(token.is_number for row in rows for token in row.entries):
        return None
    header, rows = _with_labels_first(header, rows, names)
    if all(re.fullmatch(r"\[[0-9]+\]", row.label) for row in rows):  # R's vector, wrapped or not.
        cells = tuple(_cell(token, row) for row in rows for token in row.entries)
        _refuse_too_large(rows[:1], len(cells), room, widest=room)
        return Block(_title(above, None, follows), ("",), ("",) * len(cells), (cells,))
    _refuse_too_large(rows, max(len(row.entries) for row in rows), room)
    upper = [line for line in above if line.number < header.number] if header else []
    gap = max((i for i, line in enumerate(upper) if not line.tokens), default=-1)
    layout = lay_out(rows, header, upper[gap + 1 :][-3:], names)
    _refuse_too_large(rows, len(layout.labels), room)
    grid = []
    for row, places in zip(rows, layout.places, strict=True):
        filled = {place: _cell(token, row) for place, token in zip(places, row.entries, strict=True)}
        columns = range(len(layout.labels))
        grid.append(tuple(filled.get(j) or Cell(layout.word_at(row, j), row.line.number) for j in columns))
    labels = tuple(row.label for row in rows)
    return Block(_title(above, header, follows), labels, tuple(layout.labels), tuple(grid), tuple(layout.loose))


def _with_labels_first(header: Line | None, rows: list[Row], names: Names) -> tuple[Line | None, list[Row]]:
    """Words may end each row. Their heading is over no numbers, and they are the labels if the rows have no others."""
    if len(rows) < 2 or not all(row.entries for row in rows):
        return header, rows
    tails = [[token for token in row.line.tokens if token.start >= row.entries[-1].end] for row in rows]
    if not all(tail and not any(token.cell for token in tail[:1]) for tail in tails):
        return header, rows
    if header:
        edge = max(row.entries[-1].end for row in rows)
        header = replace(header, tokens=tuple(token for token in header.tokens if token.start <= edge) or header.tokens)
    words = [" ".join(token.text for token in tail).strip('"') for tail in tails]
    unlabelled = all(not row.label or row.label.isdigit() for row in rows)
    known = not names.names or 2 * sum(names.find(word) is not None for word in words) > len(words)
    if unlabelled and known and len(set(words)) == len(words):
        rows = [replace(row, label=word) for row, word in zip(rows, words, strict=True)]
    return header, rows


def _refuse_too_large(rows: Sequence[Row], width: int, room: int, widest: int = MAX_COLUMNS) -> None:
    if width * len(rows) > room or width > widest:
        limit = f"{MAX_CELLS:,} cells in all" if width * len(rows) > room else f"{MAX_COLUMNS:,} columns"
        raise InputError(f"line {rows[0].line.number} of the paste starts a block that is past the limit of {limit}")


def _cell(token: Token, row: Row) -> Cell:
    return token.cell or Cell(token.text, row.line.number)


def _without_gaps(rows: list[Row]) -> list[Row]:
    """Drop NumPy's row of dots, and label the rows after it by their position from the end."""
    gaps = [i for i, row in enumerate(rows) if row.line.bare and row.label == "..."]
    if not gaps:
        return rows
    head, tail = rows[: gaps[0]], rows[gaps[-1] + 1 :]
    return [replace(row, label=f"[{i + 1},]") for i, row in enumerate(head)] + [
        replace(row, label=f"[{i - len(tail)},]") for i, row in enumerate(tail)
    ]


def _title(above: Sequence[Line], header: Line | None, follows: bool) -> tuple[str, ...]:
    """The text above a block, less the notes that hang under the block before it."""
    gap = next((i for i, line in enumerate(above) if not line.tokens), 0)

    def texts_from(start: int) -> list[str]:
        return [line.text for line in above[start:] if line.tokens and not (header and line.number == header.number)]

    texts = texts_from(gap if follows else 0) or texts_from(0)
    return tuple(text for text in texts if re.search(r"\w", text) and not (follows and _NOTE.match(text)))


def _stated_values(line: Line) -> Iterator[Block]:
    if re.search(r"\w\(.*=", line.text):  # The arguments of a call.
        return
    for name, number in _STATED_VALUE.findall(line.text):
        if (cell := read_cell(number, line.number)) and cell.is_number:
            yield Block((line.text,), (name,), ("",), ((cell,),), inline=True)


def _unwrapped(left: Block, right: Block) -> Block | None:
    """The two as one block, if the second holds further columns of the same rows."""
    same_title = all(text in left.title for text in right.title)
    labelled = all(left.columns) and all(right.columns) and not set(left.columns) & set(right.columns)
    if not (same_title and labelled and left.rows == right.rows):
        return None
    cells = tuple(first + second for first, second in zip(left.cells, right.cells, strict=True))
    return replace(left, columns=left.columns + right.columns, cells=cells, loose=left.loose + right.loose)
