"""Check a table against itself: which relations it is meant to satisfy, and whether it does."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from verify.evidence import Evidence, Verdict
from verify.tables.consistency.loadings import loadings_families
from verify.tables.consistency.matrices import indefinite, matrix_families, printed_matrices
from verify.tables.consistency.mending import Printed, blame
from verify.tables.consistency.relations import Family, Relation
from verify.tables.consistency.spectra import canonical_families, spectrum_families
from verify.tables.judging.parts import ENOUGH_DIGITS
from verify.tables.marks import Audit, Mark, Status, counted
from verify.tables.matching.items import Item
from verify.tables.paste import Cell
from verify.tables.statements import Stated

_MOST_NOTES = 20
_MOST_WEIGHED = 200
#: The digits that must agree for a table to be held to a family: if it is likely or unbroken, if it is broken, and if
#: it is broken so narrowly that a slightly different formula may be meant.
_DIGITS_UNBROKEN, _DIGITS_BROKEN, _DIGITS_NARROW = 1, 2.5, 5
_DIGITS_TO_DOUBT = 1.5
_PLAIN_SLIPS = ("wrong sign", "two digits swapped", "lost decimal point", "misplaced decimal point")
#: In tolerances.
_FAR_OFF = 10


def check_consistency(method: str, items: Sequence[Item], stated: Stated, size: int | None = None) -> Audit:
    """`size` is the number of variables, if the user or the input gives it."""
    table = Printed(items, stated)
    families = [*spectrum_families(items, size, stated, method), *matrix_families(items)]
    families += canonical_families(items) if method == "cca" else loadings_families(items, size, stated)
    breaking = {relation for family in families for relation in family.relations if not table.holds(relation)}
    adopted, open_questions = _adopt(families, breaking, table)
    relations = [relation for family in adopted for relation in family.relations]
    broken = [relation for relation in relations if relation in breaking]
    # A bound alone says too little about a cell to count as a check.
    agreeing = [cell for relation in relations if not relation.is_bound for cell in relation.cells]
    agreeing += [cell for item, values, _ in printed_matrices(items) if len(values) > 1 for cell in item.cells]
    marks = dict.fromkeys(agreeing, Mark(Status.AGREES)) | blame(table, relations, broken)
    notes = [f"Line {min(cell.line for cell in one.cells)}: it is not so that {one.claim}." for one in broken]
    negative = list(indefinite(items))
    audit = Audit(Verdict.UNDECIDED, "", marks, "none: the table is checked against itself")
    audit.notes = [*dict.fromkeys(notes), *negative][:_MOST_NOTES]
    claims = Counter(relation.claim for relation in relations)
    audit.evidence = [Evidence("certified", f"{claim}, within the printed rounding", n) for claim, n in claims.items()]
    blamed = [cell for cell, mark in marks.items() if mark.status is Status.WRONG]
    slips = [cell for cell in blamed if marks[cell].remark in _PLAIN_SLIPS]
    contradicted = [
        family
        for family in adopted
        if _is_contradicted(family, breaking, table)
        or (len(slips) == 1 and _is_slip(family, slips[0], breaking, table))
    ]
    at_fault = {
        cell for family in contradicted for one in breaking.intersection(family.relations) for cell in one.cells
    }
    audit.marks |= {cell: replace(marks[cell], status=Status.UNSURE) for cell in blamed if cell not in at_fault}
    if negative or contradicted:
        named = counted(audit.count(Status.WRONG), "cell")
        audit.verdict, audit.reason = Verdict.FAIL, f"the table contradicts itself; {named} can be singled out"
    elif broken:
        excuses = (excuse for one in adopted if not breaking.isdisjoint(one.relations) for excuse in one.excuses)
        audit.reason = f"the table contradicts itself, unless {', or '.join(dict.fromkeys(excuses))}"
    elif open_questions:
        audit.reason = f"it is not always so that {open_questions[0]}, and it may not be meant to be"
    elif not marks:
        audit.reason = "nothing could be checked without the data or the matrix"
    else:
        audit.verdict = Verdict.PASS
        audit.reason = f"{counted(len(marks), 'cell')} agree with each other; without data, no more can be said"
    return audit


def _is_contradicted(family: Family, breaking: set[Relation], table: Printed) -> bool:
    if family.unless:
        return False
    if family.in_excerpt is None:
        return not breaking.isdisjoint(family.relations)
    return not all(map(table.holds, family.in_excerpt))


def _is_slip(family: Family, cell: Cell, breaking: set[Relation], table: Printed) -> bool:
    """No excuse would leave one relation whole, and break two others by what a plain slip explains to many digits."""
    residuals = (table.residual(one) for one in family.relations if cell in one.cells and not one.is_bound)
    far_off = [ratio for one in residuals if (ratio := float(abs(one.middle) / one.radius)) > _FAR_OFF]
    is_sharp = len(far_off) > 1 and sum(map(math.log10, far_off)) >= ENOUGH_DIGITS
    return is_sharp and any(one not in breaking and cell not in one.cells for one in family.relations)


def _adopt(families: Sequence[Family], breaking: set[Relation], table: Printed) -> tuple[list[Family], list[str]]:
    """The families that the table evidently follows, and the claims of those that it may or may not be meant to."""
    adopted: list[Family] = []
    partly = []
    for family in (family for family in families if family.relations):
        bad = [relation for relation in family.relations if relation in breaking]
        good = [relation for relation in family.relations if relation not in breaking]
        if family.certain and not good and len(bad) > 3 and not bad[0].is_bound:
            partly.append(bad[0].claim)  # No slip breaks them all; the labels may be misplaced.
            continue
        is_settled = (family.certain and not family.unless) or any(other.name in family.given for other in adopted)
        is_weighed = not is_settled and (not bad or (len(good) >= len(bad) and not family.has_rivals))
        # A relation holds by chance about as often as its tolerance is wide, against the size of its cells.
        digits = sum(map(table.sharpness, good[:_MOST_WEIGHED])) if is_weighed else 0
        if is_settled or (is_weighed and digits >= _digits_needed(family, bad, table)):
            adopted.append(replace(family, unless=""))
        elif family.certain:
            adopted.append(family)
        elif digits >= _DIGITS_TO_DOUBT:
            partly.append(family.relations[0].claim)
    return adopted, partly


def _digits_needed(family: Family, bad: Sequence[Relation], table: Printed) -> float:
    if family.is_likely or not bad:
        return _DIGITS_UNBROKEN
    is_narrow = any(abs(one.middle) < 5 * one.radius for one in map(table.residual, bad))
    return _DIGITS_NARROW if is_narrow else _DIGITS_BROKEN
