"""Audit a table against its data or matrix: find the convention, weigh the cells, and say what was found."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from verify.evidence import Verdict
from verify.tables.analyses.source import Source
from verify.tables.fitting.arranging import meanings
from verify.tables.fitting.comparing import Match
from verify.tables.fitting.search import Search
from verify.tables.judging.explaining import describe, equally_good, evidence_of, notes_on
from verify.tables.judging.weighing import Weighing
from verify.tables.marks import Audit, Status, counted
from verify.tables.matching.items import Item
from verify.tables.statements import Stated

#: With rounded input, the nearest conventions and meanings are each tried against every matrix that rounds to it.
_TRIED_WHEN_ROUNDED = 3
#: In the units of `Match.distances`.
_NEAR = 0.5


def judge(method: str, source: Source, split: int, items: Sequence[Item], stated: Stated) -> Audit:
    search = Search(method, source, split, items, stated)
    if not search.ranked:
        return Audit(Verdict.UNDECIDED, _no_convention(stated))
    weighing, held, notes = _best(search), stated.binding, []
    if weighing.misses and stated.allowed and not stated.unimplemented:
        rival = _best(Search(method, source, split, items, stated.lifted()))
        if rival.is_found and 2 * rival.misses < weighing.misses:
            held = True
            notes.append(f"The numbers fit another convention than the one stated: {describe(rival.fit)}.")
    audit = Audit(Verdict.UNDECIDED, "", weighing.marks(held), notes=notes)
    checked = [part for part in weighing.parts if any(cell in audit.marks for cell in part.match.item.cells)]
    audit.readings = [(part.match.item.name, part.match.meaning) for part in checked]
    if checked and (held or weighing.is_found or not weighing.misses):
        audit.convention = describe(weighing.fit)
        audit.equally = equally_good(weighing.fit, search.ranked)
        audit.notes += notes_on(weighing)
        audit.evidence = evidence_of(weighing)
    elif checked:
        audit.notes.append(f"The nearest convention, which the expected values follow: {describe(weighing.fit)}.")
    if source.rounding is not None:
        for part in checked:
            sizes, swings = np.abs(part.match.item.printed[part.telling]), part.swing[part.telling]
            if swings.any():
                audit.supported[part.match.item.name] = max(int(np.log10(sizes.max() / swings.max()) + 0.5), 0)
    unverified = [item for item in items if item not in weighing.fit.matches and search.is_checkable(item)]
    audit.verdict, audit.reason = _verdict(audit, unverified, stated, weighing.digits > 0)
    return audit


def _best(search: Search) -> Weighing:
    fits = search.ranked
    tried = [Weighing(fits[0], search)]
    for fit in fits[1 : _TRIED_WHEN_ROUNDED if search.source.rounding is not None else 1]:
        if tried[-1].misses and fit.cost < 3 * fits[0].cost:
            tried.append(Weighing(fit, search))
    best = min(tried, key=lambda weighing: weighing.misses)
    if search.source.rounding is not None:
        for part in [part for part in best.parts if part.counts and part.off.any()][:_TRIED_WHEN_ROUNDED]:
            best = _with_another_meaning(best, part.match, search) or best
    return best


def _with_another_meaning(weighing: Weighing, match: Match, search: Search) -> Weighing | None:
    """The nearest meaning at the printed matrix need not be the one that its rounding explains."""
    others = [
        replace(match, quantity=quantity)
        for reading, quantity, factor in meanings(match.item, match.frame.kind, search.rules)
        if reading is match.reading and factor == match.factor and quantity is not match.quantity
    ]
    near = [other for other in others if other.distances.mean() < _NEAR and other.is_determined]
    for other in sorted(near, key=lambda other: other.cost)[:_TRIED_WHEN_ROUNDED]:
        trial = Weighing(replace(weighing.fit, matches=weighing.fit.matches | {match.item: other}), search)
        if not any(part.off.any() for part in trial.parts if part.match is other):
            return trial
    return None


def _no_convention(stated: Stated) -> str:
    if stated.unimplemented:
        return f"the table names a kind of {' and '.join(stated.unimplemented)} that is not implemented"
    return "no convention that applies to this input agrees with what is stated"


def _verdict(audit: Audit, unverified: Sequence[Item], stated: Stated, informative: bool) -> tuple[Verdict, str]:
    wrong, unsure, checked = audit.count(Status.WRONG), audit.count(Status.UNSURE), len(audit.marks)
    cells = counted(checked, "cell")
    if wrong:
        return Verdict.FAIL, audit.tally
    if stated.unimplemented and (unverified or unsure):
        return Verdict.UNDECIDED, _no_convention(stated)
    if unsure and audit.convention is None:
        return (
            Verdict.UNDECIDED,
            "no known convention explains the table; it may come from other data or another method",
        )
    if unsure:
        return Verdict.UNDECIDED, f"{unsure:,} of {cells} can be neither confirmed nor called wrong"
    if unverified:
        return Verdict.UNDECIDED, f"no known convention gives {unverified[0].name}"
    if not informative:
        return Verdict.UNDECIDED, f"nothing {'that depends on the data ' * bool(checked)}could be checked"
    if rounded := audit.count(Status.ROUNDING):
        return Verdict.PASS, f"{cells} checked; {rounded:,} agree only within the rounding of the matrix"
    return Verdict.PASS, f"{cells} checked, and all agree"
