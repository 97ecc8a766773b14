"""An audit as a finding for machines, and as blocks for people: the table as it was read, with its cells marked."""

from collections.abc import Iterator
from typing import Any

from verify.document import Block as Shown
from verify.document import Heading, Table, Text, Tone
from verify.evidence import Finding
from verify.tables.marks import Audit, Status, counted
from verify.tables.paste import Block, Cell, Paste
from verify.tables.words import role_of_title

#: Colour alone is lost in a log, so each status also has a sign.
_LOOKS: dict[Status | None, tuple[Tone, str]] = {
    Status.AGREES: ("plain", ""),
    Status.ROUNDING: ("unsure", "~"),
    Status.UNSURE: ("unsure", "?"),
    Status.WRONG: ("bad", "✗"),
    None: ("faint", "·"),
}
_COLUMNS_AT_ONCE = 8
#: Of a larger block, only the rows and columns with something to see are shown.
_CELLS_IN_FULL = 600
_MOST_LISTED = 50
_MOST_RIVALS = 3


def _located(paste: Paste) -> Iterator[tuple[Cell, str, str]]:
    for block in paste.blocks:
        for row, cells in enumerate(block.cells):
            for column, cell in enumerate(cells):
                yield cell, block.rows[row] or str(row + 1), block.columns[column] or str(column + 1)


def _entries(paste: Paste, audit: Audit, status: Status) -> list[dict[str, Any]]:
    marked = ((cell, row, column, audit.marks.get(cell)) for cell, row, column in _located(paste))
    return [
        {"row": row, "column": column, "printed": cell.text, "expected": mark.expected or None}
        | {"line": cell.line, "remark": mark.remark or None}
        for cell, row, column, mark in marked
        if mark and mark.status is status
    ]


def _unchecked(paste: Paste, audit: Audit) -> list[dict[str, Any]]:
    """Everything numeric that has no mark: by whole columns or rows where it can be, and then numbers in prose."""
    found = []
    for block in paste.blocks:
        left = {
            (i, j) for i, cells in enumerate(block.cells) for j, cell in enumerate(cells) if _is_unchecked(cell, audit)
        }
        numbers = {(i, j) for i, cells in enumerate(block.cells) for j, cell in enumerate(cells) if _has_digits(cell)}
        if not left:
            continue
        what = block.rows[0] if block.inline else f"the numbers under '{_name(block)}'"
        if left != numbers:
            columns, rows = sorted({j for _, j in left}), sorted({i for i, _ in left})
            if len(columns) < len(block.columns):
                what = "column " + ", ".join(block.columns[j] or str(j + 1) for j in columns[:_MOST_LISTED])
            else:
                what = "row " + ", ".join(block.rows[i] or str(i + 1) for i in rows[:_MOST_LISTED])
        found.append({"line": block.cells[min(left)[0]][0].line, "what": what, "cells": len(left)})
    found += [{"line": line, "what": f"numbers in the text: {text[:80]}", "cells": 0} for line, text in paste.stray]
    return sorted(found, key=lambda entry: entry["line"])


def _has_digits(cell: Cell) -> bool:
    return any(map(str.isdigit, cell.text))


def _is_unchecked(cell: Cell, audit: Audit) -> bool:
    return _has_digits(cell) and cell not in audit.marks


def _name(block: Block) -> str:
    titles = [line for line in block.title[-2:] if len(line.split()) > 1 or role_of_title(line)] or block.title
    return titles[-1][:80].lstrip(") ").rstrip(":=( ") if titles else "the block"


def finding_of(name: str, paste: Paste, audit: Audit) -> Finding:
    extra = {
        "convention": audit.convention,
        "cells_checked": len(audit.marks),
        "wrong_cells": _entries(paste, audit, Status.WRONG),
        "doubtful_cells": _entries(paste, audit, Status.UNSURE),
        "cells_within_rounding": _entries(paste, audit, Status.ROUNDING),
        "equally_fitting": audit.equally,
        "supported_digits": audit.supported,
        "unchecked": _unchecked(paste, audit),
        "notes": audit.notes,
    }
    return Finding(name, audit.verdict, audit.evidence, audit.reason, extra=extra)


def blocks_of(finding: Finding, paste: Paste, audit: Audit) -> Iterator[Shown]:
    yield Heading("The table as read")
    for block in paste.blocks:
        yield from _echo(block, audit) if not block.inline or block.cells[0][0] in audit.marks else ()
    statuses = {mark.status for mark in audit.marks.values()} - {Status.AGREES}
    legend = [f"{_LOOKS[status][1]} {status.value}" for status in Status if status in statuses]
    if legend := legend + ["· not checked"] * any(entry["cells"] for entry in finding.extra["unchecked"]):
        yield Text("   ".join(legend), "faint")
    if audit.readings:
        rows = [(name, meaning, str(audit.supported.get(name, ""))) for name, meaning in audit.readings]
        width = 3 if audit.supported else 2
        yield Table(("printed", "checked as", "digits the input supports")[:width], [row[:width] for row in rows])
    yield from _listed("Wrong cells", finding.extra["wrong_cells"], "bad", "perhaps")
    yield from _listed("Cells in doubt", finding.extra["doubtful_cells"], "unsure", "why")
    if unchecked := finding.extra["unchecked"]:
        yield Heading("Not checked")
        yield from (Text(f"line {entry['line']}: {entry['what']}", "faint") for entry in unchecked[:_MOST_LISTED])
        yield from _more(len(unchecked))
    yield Text("")
    yield from map(Text, audit.notes)
    if audit.convention:
        yield Text(f"Convention: {audit.convention}.")
        yield from (Text(f"Fits equally: {other}.", "faint") for other in audit.equally[:_MOST_RIVALS])
        yield from _more(len(audit.equally), _MOST_RIVALS)
    yield Text(f"{audit.verdict}: {audit.reason}", audit.verdict.tone)


def _more(count: int, shown: int = _MOST_LISTED) -> list[Shown]:
    return [Text(f"and {count - shown:,} more, which --json lists", "faint")] * (count > shown)


def _listed(title: str, entries: list[dict[str, Any]], tone: Tone, last: str) -> Iterator[Shown]:
    if entries:
        yield Heading(title)
        rows: list[list[str | Text]] = [
            [
                str(e["line"]),
                e["row"],
                e["column"],
                Text(e["printed"] or "blank", tone),
                e["expected"] or "",
                e["remark"] or "",
            ]
            for e in entries[:_MOST_LISTED]
        ]
        yield Table(("line", "row", "column", "printed", "expected", last), rows, align="rllrrl")
        yield from _more(len(entries))


def _echo(block: Block, audit: Audit) -> Iterator[Shown]:
    rows, columns = list(range(len(block.rows))), list(range(len(block.columns)))
    caption = f"line {block.line}" + (f": {_name(block)}" if block.title and not block.inline else "")
    if len(rows) * len(columns) > _CELLS_IN_FULL:
        caption += f" (part of {counted(len(rows), 'row')} by {counted(len(columns), 'column')})"
        marks = ((i, j, audit.marks.get(block.cells[i][j])) for i in rows for j in columns)
        notable = [(i, j) for i, j, mark in marks if mark and mark.status in (Status.WRONG, Status.UNSURE)]
        rows = sorted({*rows[:5], *(i for i, _ in notable[:20])})
        columns = sorted({*columns[:4], *(j for _, j in notable[:20])})
    for start in range(0, len(columns), _COLUMNS_AT_ONCE):
        part = columns[start : start + _COLUMNS_AT_ONCE]
        body: list[list[str | Text]] = [
            [block.rows[i], *(_shown(block.cells[i][j], audit) for j in part)] for i in rows
        ]
        yield Table(["", *(block.columns[j] for j in part)], body, caption if not start else "", "lr")


def _shown(cell: Cell, audit: Audit) -> Text:
    mark = audit.marks.get(cell)
    tone, sign = _LOOKS[mark.status if mark else None if _has_digits(cell) else Status.AGREES]
    return Text(f"{sign} {cell.text}".strip(), tone)
