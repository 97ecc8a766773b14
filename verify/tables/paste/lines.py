"""Cut a paste into lines of tokens, each with its position, whatever separates them."""

import csv
import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from verify.evidence import InputError
from verify.tables.paste.cells import MINUS, Cell, decimal_mark, read_cell
from verify.tables.paste.markup import BREAK, Piece, plain_text, unfold

MAX_CHARACTERS = 1_000_000
MAX_LINES = 10_000
MAX_LINE = 20_000
MAX_CELLS = 300_000
#: Fields are laid out this far apart, so that delimited and aligned text are placed in columns the same way.
_FIELD_WIDTH = 10

_PREFIX = re.compile(r"^[ ]*(?:#+[>']?|%+(?=  |$)|//+|Out ?\[[0-9]+\]:|```\w*|\*(?= ))(?:[ ]#+(?= ))?", re.MULTILINE)
_RULE = re.compile(r"[-=_+|:~.\s\u2500-\u257f]*|(?:\s*<[a-z]+>)+\s*")
_PROMPT = re.compile(r"\s*(?:>+|In ?\[[0-9]+\]:|\.(?= [a-z]))")
_TWO_NUMBERS = re.compile(rf"[.,][0-9]+\**\s+[{MINUS}]?[0-9]*[.,][0-9]")
_QUOTED_FIELD = re.compile(r'(?<![^\n\t,;])"(?:[^"\t]|""){0,300}"(?![^\n\t,;])')
_NUMPY_SCALAR = re.compile(r"np\.float(?:32|64)\(([-+.0-9e]{1,40})\)")
_NUMBER_START = re.compile(r"(?<![\w.])\.?[0-9]")
_TOKEN = re.compile(r"(?:− (?=[0-9.]))?\S+(?: %(?=  |$))?")


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    cell: Cell | None = None

    @property
    def is_number(self) -> bool:
        return self.cell is not None and self.cell.is_number

    @property
    def is_whole(self) -> bool:
        return self.cell is not None and self.cell.is_whole

    @property
    def is_decimal(self) -> bool:
        return self.is_number and not self.is_whole


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    tokens: tuple[Token, ...] = ()
    #: Separators, and not spaces, told the tokens apart.
    delimited: bool = False
    bare: bool = False
    #: A command that was typed, which is neither a row nor a header.
    typed: bool = False


def read_lines(text: str) -> list[Line]:
    """Rules are dropped; an empty line has no tokens."""
    lengths = [len(line) for line in text.splitlines()]
    for size, limit, unit in (
        (len(text), MAX_CHARACTERS, "characters"),
        (len(lengths), MAX_LINES, "lines"),
        (max(lengths, default=0), MAX_LINE, "characters in a line"),
        (len(_NUMBER_START.findall(text, 0, MAX_CHARACTERS)), MAX_CELLS, "cells in all"),
    ):
        if size > limit:
            raise InputError(f"the paste is past the limit of {limit:,} {unit}")
    # Only whole entities: in a LaTeX row, "&region" is two cells.
    text = re.sub(r"&#?\w{1,30};", lambda entity: html.unescape(entity[0]), text)
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
    text = re.sub(r"[^\S\n\t]", " ", text).replace("\u200b", "")
    if all(line.startswith(">") for line in text.split("\n") if line.strip()):
        text = re.sub(r"(?m)^>", " ", text)
    text = _PREFIX.sub(lambda prefix: " " * len(prefix[0]), text)
    text, numbers = _with_labels_joined(_NUMPY_SCALAR.sub(r"\1", text))
    mark = decimal_mark(text)
    pieces = [
        replace(piece, line=numbers[piece.line - 1])
        for piece in unfold(text)
        if "|" in piece.text or not _is_rule(piece)
    ]
    for separator in "|\t;" + "," * (mark == "."):
        pieces = list(_cut_at(separator, pieces))
    return [_line(piece, mark) for piece in pieces if not _is_rule(piece)]


def _with_labels_joined(text: str) -> tuple[str, list[int]]:
    """A spreadsheet quotes a cell that holds a line break. Also returns the number that each line had before."""
    text = _QUOTED_FIELD.sub(lambda field: field[0].replace("\n", "\r"), text)
    numbers = list(accumulate((line.count("\r") + 1 for line in text.split("\n")), initial=1))
    return text.replace("\r", " "), numbers


def _is_rule(piece: Piece) -> bool:
    text = piece.text if piece.fields is None else " ".join(piece.fields)
    return bool(_RULE.fullmatch(text)) and bool(text.strip()) and not (piece.bare or text.strip() == "...")


def _cut_at(separator: str, pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Cut each run of lines that holds the separator, if that leaves every number in a field of its own."""
    for holds, group in groupby(pieces, lambda piece: separator in piece.text):
        run = list(group)
        rows = [_split(piece.text, separator) for piece in run] if holds else []
        if not holds or not _separates(separator, run, rows):
            yield from run
            continue
        for piece, row in zip(run, rows, strict=True):
            yield replace(piece, text="", fields=tuple(map(plain_text, row)))


def _split(text: str, separator: str) -> list[str]:
    if separator == "|":
        return text.strip().removeprefix("|").split("|")
    return next(csv.reader([text.replace("\0", "")], delimiter=separator))


def _separates(separator: str, run: Sequence[Piece], rows: Sequence[list[str]]) -> bool:
    if any(_TWO_NUMBERS.search(field) for row in rows for field in row):
        return False
    if separator == "|":  # Stata draws bars around groups of columns, and not between them.
        is_boxed = len(run) > 1 and all(piece.text.lstrip().startswith("|") for piece in run)
        return is_boxed or any(re.search(r"-:? ?\| ?:?-{2}", piece.text) for piece in run)
    if separator == "\t":
        return True
    numeric = [row for row in rows if any(read_cell(field.strip(), 0) and field.strip() for field in row[1:])]
    is_text = any(re.search(r"\S  +\S|\S \S*\.[0-9]+%?$", field) for row in rows for field in row)
    return len(rows) > 1 and bool(numeric) and not is_text


def _line(piece: Piece, mark: str) -> Line:
    if piece.fields is not None:
        places = ((index * _FIELD_WIDTH, field) for index, field in enumerate(piece.fields) if field.strip("*"))
        tokens = [Token(field, start, start + 1, read_cell(field, piece.line, mark)) for start, field in places]
        return Line(piece.line, "  ".join(piece.fields).strip(), tuple(tokens), delimited=True, bare=piece.bare)
    if piece.text == BREAK:
        return Line(piece.line, BREAK)
    text = re.sub(r"[|\u2500-\u257f]", " ", piece.text.expandtabs())
    tokens = [token for word in _TOKEN.finditer(text) for token in _tokens(word[0], word.start(), piece.line, mark)]
    return Line(piece.line, text.strip(), tuple(tokens), typed=bool(_PROMPT.match(text)))


def _tokens(word: str, start: int, line: int, mark: str) -> Iterator[Token]:
    if not word.strip("*"):
        return
    if cell := read_cell(word, line, mark):
        width = len(word.rstrip("*")) if cell.is_number else len(word)
        yield Token(word, start, start + width, cell)
        return
    if word.endswith("%)"):  # Part of a label, as in "PC1 (53.3%)".
        yield Token(word, start, start + len(word))
        return
    # A list such as "(0.38,-0.92);", or numbers that fill their fields and touch: "0.123-0.456".
    parts = list(re.finditer(r"-?(?:[^,;()\"=-]|(?<=[eE])-)+", word)) if mark == "." else []
    cells = [read_cell(part[0], line, mark) for part in parts]
    if cells and all(cell and cell.is_number for cell in cells) and re.search(r"[0-9]\.|\.[0-9]|^[-0-9]+,$", word):
        for part, cell in zip(parts, cells, strict=True):
            yield Token(part[0], start + part.start(), start + part.end(), cell)
    else:
        yield Token(word, start, start + len(word))
