"""Find where a table starts: what is a title, what is the header, and what is data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from verify.datafiles.data import place
from verify.datafiles.sheets import Row
from verify.datafiles.spelling import is_quantity, is_word, not_a_number, plain_cells
from verify.evidence import InputError

_SHEET_ERROR = re.compile(r"#(N/[AV]|[A-Z/0]+[!?]|#+)")


@dataclass(frozen=True)
class Head:
    title: list[Row]
    #: One a column, empty where the header gives none; None without a header.
    names: list[str] | None
    width: int


def counts_up(cells: Sequence[str], step: int = 1) -> bool:
    """Whether the cells are whole numbers that rise by `step`, as positions and years do."""
    whole = bool(cells) and all(re.fullmatch(r"[0-9]{1,9}", cell) for cell in cells)
    return whole and all(int(second) - int(first) == step for first, second in pairwise(cells))


def is_comment(cells: list[str]) -> bool:
    """Not a row that a spreadsheet's error begins, such as #N/A."""
    if cells[0][:1] != "#" or _SHEET_ERROR.fullmatch(cells[0]):
        return False
    return cells[0][1:2] in ("", " ") or not any(map(is_quantity, cells))


class _Body:
    """The shape of the typical rows of numbers, over which the rows at the top are laid."""

    def __init__(self, rows: list[list[str]], separator: str) -> None:
        lengths = Counter(map(len, rows))
        self.separator = separator
        self.width = max(lengths, key=lambda length: (lengths[length], length)) if separator else max(lengths)
        self.rows = [self._padded(cells) for cells in rows if len(cells) == self.width or not separator]
        columns = map(list, zip(*self.rows, strict=True))
        counts = [len(column) if plain_cells(column) else sum(map(is_quantity, column)) for column in columns]
        usual = min(len(self.rows), max(counts))
        #: The columns that hold numbers.
        self.spots = [index for index, count in enumerate(counts) if 2 * count >= usual]

    def _padded(self, cells: list[str]) -> list[str]:
        return cells + [""] * (self.width - len(cells))

    def laid_over(self, cells: list[str]) -> list[str]:
        """A row with at least a cell a column. R leaves out the name of the column of row labels."""
        if self.separator and len(cells) == self.width - 1 and all(map(is_word, cells)):
            first = [row[0] for row in self.rows]
            if any(map(is_word, first)) or (counts_up(first) and first[0] in "01"):
                return ["", *cells]
        return self._padded(cells)

    def commented_names(self, cells: list[str]) -> list[str] | None:
        """NumPy writes its header as a comment."""
        names = " ".join(cells)[1:].split() if self.separator == " " else [cells[0][1:].strip(), *cells[1:]]
        # A bare # names a column of row numbers.
        fits = len(names) == self.width and all(map(is_word, names[not names[0] :] or [""]))
        return names if fits else None

    def numbers_the_columns(self, cells: list[str]) -> bool:
        """Whether a row is an empty corner and then positions or years, rather than data with a missing value."""
        over = [cells[index] for index in self.spots if cells[index]]
        if cells[0] or len(self.spots) < 2 or not counts_up(over):
            return False
        return over[0] == "0" or (len(over) > 1 and (not 1 < int(over[0]) < 1800 or 0 not in self.spots))

    def may_be_header(self, first: list[str]) -> bool:
        """Whether a first row of numbers could as well name the columns: 0, 1, 2, or years, or an even scale."""
        rest = [row[index] for row in self.rows[1:] for index in self.spots]
        if len(first) < 2 or not rest or counts_up(first + rest[:1]):
            return False
        unlike = not all(cell.lstrip("-").isdigit() for cell in rest)
        if counts_up(first) and (1800 <= int(first[0]) <= 2100 or (first[0] == "0" and (unlike or len(first) > 2))):
            return True
        step = int(first[1]) - int(first[0]) if counts_up(first[:1]) and counts_up(first[1:2]) else 0
        return unlike and len(first) > 3 and step > 0 and counts_up(first, step)


def find_head(sample: list[Row], source: str, header: bool | None, separator: str) -> Head:
    """The header is the first row with a word over every number column, so no bad row below it is passed over."""
    numeric = [cells for _, cells in sample if any(map(is_quantity, cells)) and not is_comment(cells)]
    if not numeric:
        raise InputError(f"{source} has no rows of numbers" if sample else f"{source} is empty")
    body = _Body(numeric, separator)
    found: tuple[int, list[str]] | None = None
    fallback: tuple[int, list[str]] | None = None
    first_numbers = len(sample)
    for position, (line, cells) in enumerate(sample):
        if is_comment(cells):
            commented = body.commented_names(cells)
            fallback = (position, commented) if commented else None
            continue
        names = body.laid_over(cells)
        over = [names[index] for index in body.spots]
        quantities, words = sum(map(is_quantity, over)), sum(map(is_word, over))
        # Only an empty line shows that words above a header were a title that happened to fill the row.
        if found and (quantities or not words or not all(over) or line == sample[position - 1][0] + 1):
            break
        overflows = any(names[body.width :]) and (separator == " " or quantities)
        if quantities and not (overflows and words):
            first_numbers = min(first_numbers, position)
        if not (any(over) and all(over[1:])) or (overflows and words):
            if not quantities:
                gappy = separator != " " and words > 1 and 2 * words > len(over)
                fallback = (position, names) if gappy else None
            continue
        below = [cell for _, row in sample[position + 1 : position + 2] for cell in row]
        if header is None and words and quantities and len(below) >= len(over) and all(map(is_word, below)):
            continue  # A title with a number in it, such as "Table 3".
        if header is not False and (header or (words and not quantities) or body.numbers_the_columns(names)):
            found, header = (position, names), None
            continue
        first_numbers = min(first_numbers, position)
        if header is None and not fallback:
            _refuse_doubtful(body, names, line, source)
        break
    if not found and header is not False and 0 < first_numbers < len(sample):
        _refuse_misfit(body, sample[first_numbers - 1], sample[first_numbers][0], source)
    if not found and fallback and header is not False and fallback[0] < first_numbers:
        found = fallback
    if not found:
        return Head(sample[:first_numbers], None, body.width)
    start, names = found
    while len(names) > body.width and not names[-1]:
        names = names[:-1]
    return Head(sample[:start], names, len(names))


def _refuse_misfit(body: _Body, above: Row, first_line: int, source: str) -> None:
    """The line just over the numbers is no title if it looks like a header or a row with the wrong number of cells."""
    line, cells = above
    if line != first_line - 1 or is_comment(cells) or len(cells) == body.width or not (body.separator and all(cells)):
        return
    names = 1 < len(cells) < body.width and all(map(is_word, cells))
    if body.separator == " ":  # Titles have spaces too, so only R's header over numbered rows is suspect.
        names &= len(cells) == body.width - 1 and len(body.rows) > 2 and all(row[0].isdigit() for row in body.rows)
    if names or sum(map(is_quantity, cells)) >= max(2, len(body.spots)):
        raise InputError(
            f"{source}, row {line}: {len(cells)} cells, where the rows below have {body.width}; "
            "correct the row, or if it is a title, leave an empty line under it"
        )


def _refuse_doubtful(body: _Body, cells: list[str], line: int, source: str) -> None:
    for index in body.spots:
        if is_word(cells[index]):
            raise InputError(
                f"{place(source, line, str(index + 1))}: {not_a_number(cells[index], '.')}; "
                "if this row is the header, say so (--header)"
            )
    if body.may_be_header(over := [cells[index] for index in body.spots]):
        raise InputError(
            f"{source}, row {line}: {', '.join(over[:3])}, ... may be column names or data; "
            "say which (--header or --no-header)"
        )
