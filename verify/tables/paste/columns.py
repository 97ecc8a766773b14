"""Place the entries of rows in columns, by position where some are blank, and give the columns their labels."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from verify.tables.paste.lines import Line, Token
from verify.tables.paste.rows import Row
from verify.tables.words import COMPONENT_WORD, CORNER, PHRASE, Names, Role, component_number, role_of_label

Span = tuple[int, int]

_LONGEST_PHRASE = 8


@dataclass(frozen=True)
class Layout:
    #: For each row, the column of each of its entries.
    places: list[list[int]]
    labels: list[str]
    #: The lines whose entries are too few, with nothing to show which columns they belong to. They are put leftmost.
    loose: list[int]
    spans: list[Span]

    def word_at(self, row: Row, column: int) -> str:
        """What a row without a number in this column has there, if anything."""
        if self.loose or not row.entries:
            return ""
        return " ".join(
            token.text
            for token in row.line.tokens
            if _overlap(token, self.spans[column]) > 0 and token not in row.entries
        )


def is_header(line: Line, rows: Sequence[Row], names: Names) -> bool:
    """Whether the line above the rows labels their columns, and is not a title."""
    if line.typed or rows[0].line.bare or re.search(r"^\$|:$|=|<-|\w\(.*\)$|\w\$\w", line.text):
        return False
    labels = _phrases(line, names)
    known = [label for label in labels if _is_known(label.text, names) or CORNER.fullmatch(label.text)]
    width = max(len(row.entries) for row in rows)
    if len(labels) == 1:
        ends = {token.end for row in rows for token in row.entries}
        return width <= 2 and (bool(known) or (labels[0].end in ends and bool(rows[0].label)))
    spread = any(after.start - before.end > 1 for before, after in pairwise(line.tokens))
    ends = {label.end for label in labels}
    return spread or 2 * len(known) > len(labels) or all(token.end in ends for token in rows[0].entries)


def lay_out(rows: Sequence[Row], header: Line | None, above: Sequence[Line], names: Names) -> Layout:
    width = max(len(row.entries) for row in rows)
    labels = _phrases(header, names) if header else []
    if len(labels) > width and CORNER.fullmatch(labels[0].text):
        labels = labels[1:]
    ragged = any(0 < len(row.entries) < width for row in rows)
    spans = _spans(rows, labels, ragged)
    by_position = spans is not None and (ragged or (len(spans) > width and len(labels) != width))
    if spans is not None and by_position:
        places = [[_column_of(token, spans) for token in row.entries] for row in rows]
        loose = []
    else:
        places = [list(range(len(row.entries))) for row in rows]
        components = sum(component_number(label.text) is not None for label in labels)
        loose = [row.line.number for row in rows if 0 < len(row.entries) < max(width, components)]
        full = [row.entries for row in rows if len(row.entries) == width]
        spans = [(min(t.start for t in column), max(t.end for t in column)) for column in zip(*full, strict=True)]
    texts = _column_labels(header, labels, spans, by_position) if header else [""] * len(spans)
    cells = [
        (j, token) for row, own in zip(rows, places, strict=True) for j, token in zip(own, row.entries, strict=True)
    ]
    unbracketed = sorted({j for j, token in cells if not token.text.startswith("(")})
    if len(labels) == len(unbracketed) < len(texts):  # Standard errors beside the numbers have no heading.
        texts = [labels[unbracketed.index(j)].text if j in unbracketed else "" for j in range(len(texts))]
    if loose and (known := _places_by_shape(rows, texts)):
        places, loose = known, []
    return Layout(
        places, _with_upper_lines(texts, above, spans, names), loose, spans if by_position else [(0, 0)] * len(spans)
    )


def _places_by_shape(rows: Sequence[Row], labels: Sequence[str]) -> list[list[int]] | None:
    """Short rows that need no spacing to place them: those of a triangle, and the last, which has no difference."""
    lengths, width = [len(row.entries) for row in rows], len(labels)
    steps = {after - before for before, after in pairwise(lengths)}
    # A lower triangle may leave out its last column, which would hold only the diagonal.
    is_lower = steps == {1} or (len(rows) > 3 and lengths[:-1] == list(range(lengths[0], lengths[-1] + 1)))
    if len(rows) > 2 and (is_lower or steps == {-1}):
        return _places_in_triangle(lengths, labels, is_lower)
    differences = [column for column, label in enumerate(labels) if role_of_label(label) is Role.DIFFERENCE]
    if len(differences) == 1 and min(lengths) == width - 1:
        return [[j for j in range(width) if length == width or j != differences[0]] for length in lengths]
    return None


def _places_in_triangle(lengths: Sequence[int], labels: Sequence[str], is_lower: bool) -> list[list[int]] | None:
    """Columns such as means may stand on either side, and are full."""
    lead, tail, width = _leading_series(labels), _leading_series(labels[::-1]), len(labels)
    if min(lengths) < lead + tail:
        lead = tail = 0
    if is_lower:
        return [[*range(length - tail), *range(width - tail, width)] for length in lengths]
    if min(lengths) > lead + tail + 1:
        return None
    return [[*range(lead), *range(width - length + lead, width)] for length in lengths]


def _leading_series(labels: Sequence[str]) -> int:
    """How many of the first labels have a role of their own."""
    return len(list(takewhile(role_of_label, labels)))


def _is_known(label: str, names: Names) -> bool:
    numbered = component_number(label) is not None or label.isdigit()
    return numbered or names.find(label) is not None or role_of_label(label) is not None


def _joined(tokens: Sequence[Token]) -> Token:
    return Token(" ".join(token.text for token in tokens).strip('"'), tokens[0].start, tokens[-1].end)


def _runs(tokens: Sequence[Token], belongs: Callable[[Sequence[Token], int], bool]) -> list[Token]:
    """Join each longest run of single-spaced tokens that `belongs` accepts, given the run and the position after it."""
    joined, start = [], 0
    while start < len(tokens):
        stop = start + 1
        while stop < min(len(tokens), start + _LONGEST_PHRASE) and tokens[stop].start - tokens[stop - 1].end == 1:
            stop += 1
        stop = next((end for end in range(stop, start + 1, -1) if belongs(tokens[start:end], end)), start + 1)
        joined.append(_joined(tokens[start:stop]))
        start = stop
    return joined


def _phrases(line: Line, names: Names) -> list[Token]:
    """The line's words, with known names and phrases such as "% of Variance" kept whole."""

    def belongs(run: Sequence[Token], end: int) -> bool:
        text = _joined(run).text
        if run[-1].text.endswith("%)") and component_number(_joined(run[:-1]).text) is not None:
            return not any(token.text.endswith("%)") for token in run[:-1])
        if len(run) == 2 and COMPONENT_WORD.fullmatch(run[0].text) and run[1].is_whole:
            return end == len(line.tokens) or not line.tokens[end].is_whole
        return names.exactly(text) is not None or bool(PHRASE.fullmatch(text))

    return _runs(line.tokens, belongs)


def _spaced_groups(line: Line) -> list[Token]:
    return _runs(line.tokens, lambda run, end: True)


def _overlap(token: Token, span: Span) -> int:
    return min(token.end, span[1]) - max(token.start, span[0])


def _column_of(token: Token, spans: Sequence[Span]) -> int:
    first, last = (bisect(spans, edge, key=lambda span: span[0]) for edge in (token.start, token.end))
    near = range(max(first - 1, 0), min(last + 1, len(spans)))
    return max(near, key=lambda column: _overlap(token, spans[column]))


def _spans(rows: Sequence[Row], labels: Sequence[Token], ragged: bool) -> list[Span] | None:
    """The stretches of the line that the columns occupy, or None if the entries do not line up."""
    groups: list[list[Token]] = []
    reach = -1
    for token in sorted((token for row in rows for token in row.entries), key=lambda token: token.start):
        if token.start >= reach:
            groups.append([])
        groups[-1].append(token)
        reach = max(reach, token.end)
    spans = [(group[0].start, max(token.end for token in group)) for group in groups]
    for row in rows:
        if len({_column_of(token, spans) for token in row.entries}) < len(row.entries):
            return None
    if not ragged and not all(map(_is_tidy, groups)):
        return None
    # With single spaces throughout, rows line up whether or not blanks were squeezed out of them.
    gaps = {after.start - before.end for row in rows for before, after in pairwise(row.entries)}
    leads = {b.start - a.end for row in rows for a, b in pairwise(row.line.tokens) if b in row.entries[:1]}
    squeezed = gaps == {1} and len(leads) <= 1
    if squeezed and not all(any(start == label.start or end == label.end for label in labels) for start, end in spans):
        return None
    empty = [label for label in labels if all(_overlap(label, span) <= 0 for span in spans)]
    if len(labels) - len(empty) >= len(spans):  # The header lines up too, so a label over nothing is a blank column.
        spans += [(label.start, label.end) for label in empty if component_number(label.text) is not None]
    return sorted(spans) if len(spans) <= max(len(labels), *(len(row.entries) for row in rows)) or not labels else None


def _is_tidy(column: Sequence[Token]) -> bool:
    edges = [[token.end for token in column], [token.start for token in column]]
    edges.append([token.start + token.text.find(".") for token in column])
    return any(max(edge) - min(edge) <= 1 for edge in edges)


def _column_labels(header: Line, labels: Sequence[Token], spans: Sequence[Span], by_position: bool) -> list[str]:
    count = len(spans)
    groups = _spaced_groups(header)
    flush = not header.delimited and count > 1 and {end for _, end in spans} <= {label.end for label in labels}
    if flush or (by_position and all(any(_overlap(label, span) > 0 for label in labels) for span in spans)):
        return _labels_over(labels, spans)
    texts = [label.text for label in labels]
    lead = _leading_series(texts)
    if lead and texts[lead:] == [str(n) for n in range(1, count - lead + 2)] and _overlap(labels[0], spans[0]) > 0:
        return texts[:lead] + texts[lead + 1 :]  # Beside means, an upper triangle whose first column is blank.
    for surplus in (0, 1):
        for candidates in (groups, labels):
            if len(candidates) == count + surplus and not (surplus == 0 and _is_corner(candidates[0], spans)):
                return [label.text for label in candidates[surplus:]]
    if len(groups) == 1 and len(labels) > count:
        return texts[-count:]
    return _labels_over(labels, spans)


def _is_corner(label: Token, spans: Sequence[Span]) -> bool:
    return bool(CORNER.fullmatch(label.text)) and label.end <= spans[0][0]


def _labels_over(labels: Sequence[Token], spans: Sequence[Span]) -> list[str]:
    """Each word goes to the column under it, or else to the next one, since labels are set flush right."""
    words: list[list[str]] = [[] for _ in spans]
    reach = spans[-1][1]
    for position, label in reversed(list(enumerate(labels))):
        column = _column_of(label, spans)
        if _overlap(label, spans[column]) <= 0:
            continues = position + 1 < len(labels) and labels[position + 1].start - label.end == 1
            if label.start > reach + 2 or (label.end <= spans[0][0] and not continues):
                continue
            if continues:
                column = next((i for i, (_, end) in enumerate(spans) if end >= label.end), column)
        words[column].insert(0, label.text)
    return [" ".join(label) for label in words]


def _with_upper_lines(labels: list[str], above: Sequence[Line], spans: Sequence[Span], names: Names) -> list[str]:
    """Complete labels that are stacked over several lines, such as SAS's "Squared / Canonical / Correlation"."""
    stacked = list(labels)
    for line in reversed(above):
        groups = _spaced_groups(line)
        if any(len(group.text.split()) > 4 for group in groups):
            break
        for group in groups if len(groups) > 1 else []:
            under = [column for column, span in enumerate(spans) if _overlap(group, span) > 0]
            if len(under) == 1 and len(group.text.split()) <= 2:
                own = labels[under[0]]
                if component_number(own) is None and not own.isdigit() and names.find(own) is None:
                    stacked[under[0]] = f"{group.text} {stacked[under[0]]}".strip()
    return stacked
