"""Tell the rows of a table from its headers and from prose, and a row's label from its numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from verify.datafiles.heads import counts_up
from verify.tables.paste.cells import MINUS
from verify.tables.paste.lines import Line, Token
from verify.tables.words import COMMON_FACTOR, COMPONENT_WORD, CORNER, Names

_PROSE_WORDS = 4


@dataclass(frozen=True)
class Row:
    line: Line
    label: str
    entries: tuple[Token, ...]

    @property
    def decimals(self) -> int:
        return sum(token.is_decimal for token in self.entries)


def find_rows(lines: Sequence[Line], names: Names) -> list[Row | None]:
    """For each line, the row that it is, if any. A line of whole numbers may be a header, so neighbours decide."""
    candidates = [_candidate(line, names) for line in lines]
    around = [None, *candidates, None]
    return [row if row and _is_row(row, around[i], around[i + 2]) else None for i, row in enumerate(candidates)]


def numbers_into_labels(rows: Sequence[Row], has_header: bool) -> list[Row]:
    """Move to the label the whole numbers that start a row and make it too long: "Item 1", "Fiat 128", "3"."""
    leading = [len(list(takewhile(_may_be_label, row.entries))) for row in rows]
    width = max(len(row.entries) - lead for row, lead in zip(rows, leading, strict=True))
    firsts = [row.entries[0].text for row, lead in zip(rows, leading, strict=True) if lead]
    if rows[0].line.bare or not firsts:
        return list(rows)
    if not any(row.decimals for row in rows):
        numbered = len(firsts) == len(rows) > 1 and counts_up(firsts) and (has_header or bool(rows[0].label))
        return [_shifted(row, int(numbered)) for row in rows]
    if len(rows) == 1:
        return [_shifted(rows[0], int(has_header and not rows[0].label and firsts[0] in ("0", "1")))]
    if set(firsts) == {"1"} and len(firsts) > 1:  # The diagonal of an upper triangle.
        return list(rows)
    surplus = [min(lead, max(len(row.entries) - width, 0)) for row, lead in zip(rows, leading, strict=True)]
    fullest = max(len(row.entries) for row in rows)
    numbered = fullest > width and 2 * len(firsts) > len(rows)
    return [_shifted(row, max(n, numbered and lead > 0)) for row, n, lead in zip(rows, surplus, leading, strict=True)]


def with_signs_attached(rows: Sequence[Row]) -> list[Row]:
    """A PDF may set a space after each minus. A dash may also be a blank, so the rows' lengths or spacing must tell."""
    joined = [replace(row, entries=_signed(row.entries)) for row in rows]
    evens_out = len({len(row.entries) for row in joined}) == 1 < len({len(row.entries) for row in rows})
    gaps = [after.start - before.end for row in joined for before, after in pairwise(row.entries)]
    return joined if evens_out or min(gaps, default=0) > 1 else list(rows)


def _signed(entries: Sequence[Token]) -> tuple[Token, ...]:
    tokens: list[Token] = []
    for token in entries:
        follows_dash = tokens and re.fullmatch(f"[{MINUS}]", tokens[-1].text) and token.start - tokens[-1].end == 1
        if follows_dash and token.cell and token.is_number and token.text[0] in "0123456789.,":
            dash = tokens.pop()
            cell = replace(token.cell, text=f"{dash.text} {token.cell.text}", value=-token.cell.value)
            token = Token(cell.text, dash.start, token.end, cell)
        tokens.append(token)
    return tuple(tokens)


def _may_be_label(token: Token) -> bool:
    return bool(re.fullmatch(r"[0-9]+\.?", token.text))


def _shifted(row: Row, count: int) -> Row:
    label = " ".join([row.label, *(token.text for token in row.entries[:count])]).strip()
    return replace(row, label=label, entries=row.entries[count:])


def _candidate(line: Line, names: Names) -> Row | None:
    tokens = line.tokens
    numbers = [i for i, token in enumerate(tokens) if token.is_number]
    if line.bare:
        return Row(line, "", tokens) if numbers else Row(line, "...", ())
    if line.typed or not numbers or re.fullmatch(COMMON_FACTOR, line.text):
        return None
    decimals = [i for i in numbers if tokens[i].is_decimal and not _may_be_label(tokens[i])]
    start, stop = (decimals[0], decimals[-1] + 1) if decimals else (numbers[-1], numbers[-1] + 1)
    while start and tokens[start - 1].cell and names.exactly(tokens[start - 1].text) is None:
        start -= 1
    while stop < len(tokens) and tokens[stop].cell:
        stop += 1
    if start and tokens[start].is_whole and _names_component(tokens, start):
        start += 1
    label, entries, rest = " ".join(token.text for token in tokens[:start]), tokens[start:stop], tokens[stop:]
    row = Row(line, label.rstrip(":= ").strip('"'), entries)
    if not any(token.is_number for token in entries) or (rest and not decimals):
        return None
    if line.delimited:
        return row
    words_inside = any(not token.cell and not re.search(r"[0-9]\.|\.[0-9]", token.text) for token in entries)
    lone = len(entries) == 1 and names.find(label) is None
    close_after = bool(rest) and rest[0].start - entries[-1].end < 2
    sentence = lone and ("=" in label or close_after or (start > _PROSE_WORDS and not _is_spaced(tokens, start)))
    return None if words_inside or sentence or re.search(r"= \S+ \S", label) else row


def _is_spaced(tokens: Sequence[Token], position: int) -> bool:
    return tokens[position].start - tokens[position - 1].end > 2


def _names_component(tokens: Sequence[Token], position: int) -> bool:
    """Whether the number is the 1 of "Factor 1", and not of the header "Factor 1 2 3"."""
    follows = [token.text for token in tokens[position : position + 2]]
    return (
        bool(COMPONENT_WORD.fullmatch(tokens[position - 1].text))
        and tokens[position].start - tokens[position - 1].end == 1
        and not (len(follows) == 2 and counts_up(follows))
    )


def _is_row(row: Row, before: Row | None, after: Row | None) -> bool:
    if row.line.bare or row.decimals:
        return True
    texts = [token.text for token in row.entries]
    under_a_row = before is not None and before.decimals > 0
    if len(texts) > 1:
        over_decimals = after is not None and after.decimals >= len(texts) == len(set(texts))
        starts = [n for n, text in enumerate(texts) if text == texts[0]]  # "1 2 1 2" heads two solutions.
        panels = [texts[start:stop] for start, stop in pairwise([*starts, len(texts)])]
        is_header = all(len(panel) > 1 and counts_up(panel) for panel in panels) or (
            over_decimals and not row.label and not under_a_row
        )
        return not is_header or (under_a_row and bool(row.label))
    if not row.label:
        return under_a_row
    if CORNER.fullmatch(row.label) and not under_a_row and _is_spaced(row.line.tokens, len(row.line.tokens) - 1):
        return False  # The header of one column.
    neighbours = [other for other in (before, after) if other and (other.decimals or len(other.entries) == 1)]
    is_in_the_label = len(row.line.tokens) > 1 and row.entries[0].start - row.line.tokens[-2].end == 1
    if is_in_the_label and under_a_row and after and after.decimals and row.entries[0].end < after.entries[0].start:
        return False  # A subheading such as "Set 2".
    if len(neighbours) == 2 or (under_a_row and not row.label.lower().startswith(("table", "figure"))):
        return True
    if after and after.decimals and row.entries[0].end in [token.end for token in after.entries]:
        return _is_spaced(row.line.tokens, len(row.line.tokens) - 1) and not CORNER.fullmatch(row.label)
    # The first row of a lower triangle, or of a column of loadings times 100.
    if after and not COMPONENT_WORD.fullmatch(row.label) and row.label.lower() not in ("table", "variable"):
        aligned = after.entries[0].end == row.entries[0].end and not after.decimals
        return aligned or (texts == ["1"] and len(after.entries) in (2, 3) and after.entries[-1].text == "1")
    return bool(before and before.entries[0].end == row.entries[0].end)
