"""Some authors print 0.00 for the small loadings that others leave blank."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from verify.evidence import Verdict
from verify.tables.fitting.comparing import DEFAULT_CUTOFF
from verify.tables.marks import Audit, Status, counted
from verify.tables.matching.items import Item
from verify.tables.statements import Stated

#: Beside numbers that are smaller than this, or of fewer last units, a zero is only a little smaller still.
_LEAST_SIZE, _LEAST_UNITS = 0.05, 4


def allowing_for_zeros(audit_of: Callable[[Sequence[Item]], Audit], items: Sequence[Item], stated: Stated) -> Audit:
    """The audit of the table as printed, unless taking its zeros for blanks mends more than one slip would."""
    plain = audit_of(items)
    suspects = [item for item in items if _may_hide_loadings(item)]
    if plain.verdict is Verdict.PASS or not suspects:
        return plain
    hiding = audit_of([replace(item, zeros_are_blanks=True) if item in suspects else item for item in items])
    mended = _troubles(plain) - _troubles(hiding)
    if mended < 1:
        return plain
    zeros = [cell for item in suspects for cell in item.cells if cell.value == 0]
    if stated.cutoff is not None or min(mended, len(zeros)) > 1:
        hiding.notes += [f"The zeros in {item.name} are taken for suppressed loadings." for item in suspects]
        return hiding
    if hiding.verdict is not Verdict.PASS or min(_sizes(item)[0] for item in suspects) < DEFAULT_CUTOFF:
        return plain
    remark = "wrong, unless a zero stands for a suppressed loading (--cutoff)"
    doubts = {
        cell: replace(mark, status=Status.UNSURE, remark=remark)
        for cell, mark in plain.marks.items()
        if cell in zeros and mark.status is not Status.AGREES
    }
    reason = f"{counted(len(doubts) or 1, 'zero')} may be a slip or a suppressed loading"
    return replace(hiding, verdict=Verdict.UNDECIDED, reason=reason, marks=hiding.marks | doubts)


def _may_hide_loadings(item: Item) -> bool:
    """It has zeros, no blanks, and no small numbers beside them but for one that may be a slip."""
    if item.readings[0].shape != "vc" or item.blank.any() or item.printed.all() or len(_sizes(item)) < 2:
        return False
    return bool(_sizes(item)[1] >= max(_LEAST_SIZE, _LEAST_UNITS * item.units.min()))


def _sizes(item: Item) -> np.ndarray:
    return np.sort(np.abs(item.printed[item.printed != 0]))


def _troubles(audit: Audit) -> int:
    return audit.count(Status.WRONG) + audit.count(Status.UNSURE)
