"""Say what a fit found: its convention in words, its rivals, its notes and its evidence."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from verify.evidence import Evidence
from verify.tables.analyses.conventions import COMPONENTS
from verify.tables.analyses.formulas import uniquenesses
from verify.tables.analyses.frames import ROTATED
from verify.tables.fitting.comparing import DEFAULT_CUTOFF
from verify.tables.fitting.search import Fit, Search
from verify.tables.judging.doubts import changes
from verify.tables.judging.weighing import Weighing
from verify.tables.marks import counted


def describe(fit: Fit) -> str:
    """The convention in words, leaving out the steps that nothing printed depends on."""
    convention, matches = fit.convention, [match for match in fit.matches.values() if match.matters]
    kinds = {match.frame.kind for match in matches}
    if kinds <= {"data"}:
        return "; ".join(dict.fromkeys(match.quantity.name for match in matches)) or "none"
    extraction = convention.extraction
    words = [extraction.name if extraction and extraction.variates else convention.scaling.name]
    rotated = convention.rotation is not None and not kinds.isdisjoint(ROTATED)
    if extraction and "canonical" not in kinds:
        if extraction is not COMPONENTS and (rotated or "factors" in kinds):
            words.append(f"{counted(convention.factors, 'factor')} by {extraction.name}")
        else:
            words.append(counted(convention.factors, "principal component") if rotated else "principal components")
    if convention.rotation and rotated:
        first = convention.rotation.first
        words.append(first.name if first and "oblique" not in kinds else convention.rotation.name)
    for order in {match.frame.order for match in matches if match.frame.kind == "principal" and match.frame.order}:
        words.append("ascending order" if list(order) == sorted(order, reverse=True) else "unsorted")
    vectors = [
        match for match in matches if match.reading.shape == "vc" and match.frame.kind in ("principal", "canonical")
    ]
    return "; ".join(words + list(dict.fromkeys(match.quantity.name for match in vectors)))


def equally_good(best: Fit, fits: Sequence[Fit]) -> list[str]:
    def wrong(fit: Fit) -> set[object]:
        pairs = ((item, match) for item, match in fit.matches.items() if best.matches[item].matters)
        return {item.cells[n] for item, match in pairs for n in np.flatnonzero(match.excess > 0)}

    own = wrong(best)
    rivals = (fit for fit in fits if fit.matches.keys() == best.matches.keys() and fit.mismatches == best.mismatches)
    names = dict.fromkeys(describe(fit) for fit in rivals if wrong(fit) == own)
    return [name for name in names if name != describe(best)]


def notes_on(weighing: Weighing) -> list[str]:
    fit, search, notes = weighing.fit, weighing.search, []
    matches = [part.match for part in weighing.parts if part.fits]
    if not fit.convention.is_optimum and any(match.frame.iterated for match in matches):
        notes += _short_of_optimum(fit, search)
    if any(match.frame.is_turned for match in matches):
        notes.append(
            "Tied values leave their vectors free to rotate, so those were fitted, and checked to about one unit."
        )
    for match in matches:
        if any(real.power > cell.power for real, cell in zip(match.item.unpadded, match.item.cells, strict=True)):
            notes.append(f"The zeros that end every number of {match.item.name} are taken as padding.")
        if match.item.blank.any() and (cutoff := match.cutoff) != DEFAULT_CUTOFF:
            notes.append(f"Blanks in {match.item.name} are taken to be below {cutoff:g}.")
        if match.frame.kind == "factors" and (match.frame.get(uniquenesses).middle < 0).any():
            notes.append("A communality exceeds its variable's variance (a Heywood case).")
    for part in weighing.parts:
        if part.fits and part.off.any() and not part.match.signed().cost:
            notes.append(f"The signs of {part.match.item.name} suit it alone, but not the rest of the table.")
        if not part.fits and part.essential:
            others = [other for other in search.ranked if not other.matches.get(part.match.item, part.match).cost]
            notes += [f"By itself, {part.match.item.name} would fit: {describe(other)}." for other in others[:1]]
    return list(dict.fromkeys(notes))


def _short_of_optimum(fit: Fit, search: Search) -> list[str]:
    optimum = next((one for one in search.siblings(fit.convention, search.stated.lifted()) if one.is_optimum), None)
    if optimum is None:
        return []
    moves = np.nan_to_num(changes(fit, search.solver, optimum))
    cells = [
        (cell, value)
        for match in fit.matches.values()
        for cell, value in zip(match.item.cells, match.expected, strict=True)
    ]
    differing = [
        (cell, value + move)
        for (cell, value), move in zip(cells, moves, strict=True)
        if cell.is_number and np.isfinite(value) and cell.written(value) != cell.written(value + move)
    ]
    if not differing:
        return []
    cell, value = max(differing, key=lambda pair: abs(pair[0].value - pair[1]) / pair[0].unit)
    return [
        f"The program's stopping rule leaves this short of the optimum, where {counted(len(differing), 'cell')} would "
        f"differ: {cell.text} on line {cell.line} would be {cell.written(value)}."
    ]


def evidence_of(weighing: Weighing) -> list[Evidence]:
    sizes = Counter[bool]()
    for part in (part for part in weighing.parts if part.counts):
        sizes[part.match.frame.iterated or part.match.frame.is_turned] += len(part.off)
    evidence = []
    if enclosed := sizes[False]:
        evidence.append(Evidence("certified", f"{counted(enclosed, 'cell')} compared with enclosures"))
    if fitted := sizes[True]:
        evidence.append(Evidence("float", f"{counted(fitted, 'cell')} compared with an iteration or a fit"))
    if weighing.reach.swing.any():
        evidence.append(Evidence("float", "the effect of the matrix's rounding, from slopes and corners of its box"))
    return evidence
