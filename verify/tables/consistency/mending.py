"""Test relations on the printed cells, and find the single cells whose change would mend those that break."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from verify.tables.balls import Ball
from verify.tables.consistency.relations import Relation
from verify.tables.diagnosis import diagnose
from verify.tables.fitting.comparing import DEFAULT_CUTOFF
from verify.tables.marks import Mark, Status
from verify.tables.matching.items import Item
from verify.tables.paste import Cell
from verify.tables.statements import Stated

_MOST_SUSPECTS = 120
_MOST_REPAIRS = 12


class Printed:
    """The cells as balls: each is within half a unit of its true value, and a blank within the cut-off of zero."""

    def __init__(self, items: Sequence[Item], stated: Stated) -> None:
        self.known: dict[Cell, tuple[float, float]] = {}
        for item in items:
            smallest = float(np.abs(item.printed[~item.blank]).min())
            cutoff = (
                max(stated.cutoff or smallest, DEFAULT_CUTOFF * (stated.cutoff is None)) + item.units[~item.blank].min()
            )
            decimals = stated.first_rounding(item.from_summary)
            scale = 100 if item.from_summary and item.printed.max() > 1.5 else 1
            slack = item.single_error + (scale * 10.0**-decimals / 2 if decimals else 0)
            radii = np.where(item.blank, cutoff, item.units / 2 + slack + 1e-13 * np.abs(item.printed))
            self.known.update(zip(item.cells, zip(item.printed.tolist(), radii.tolist(), strict=True), strict=True))

    def residual(self, relation: Relation, changed: Mapping[Cell, float] = {}) -> Ball:
        entries = [(changed[cell], 0.0) if cell in changed else self.known[cell] for cell in relation.cells]
        return relation.residual(Ball.around(*np.array(entries).T))

    def holds(self, relation: Relation, changed: Mapping[Cell, float] = {}) -> bool:
        residual = self.residual(relation, changed)
        return not (residual.middle if relation.is_bound else abs(residual.middle)) > residual.radius

    def sharpness(self, relation: Relation) -> float:
        """How many digits agree when it holds: its tolerance, against what moving each cell by a tenth would allow."""
        values = np.array([self.known[cell][0] for cell in relation.cells])
        coarse = relation.residual(Ball.around(values, np.abs(values) / 10)).radius
        return float(np.clip(np.nan_to_num(np.log10(2 * coarse / self.residual(relation).radius)), 0, 6))

    def mend(self, cell: Cell, relations: Sequence[Relation]) -> tuple[float, float] | None:
        """A value, with its uncertainty, that satisfies all the equations that hold the cell."""
        equations = [relation for relation in relations if not relation.is_bound]
        broken = next((relation for relation in equations if not self.holds(relation)), None)
        value, radius = self.known[cell]
        for start in (value + radius, -value - radius) if broken else ():
            low, high = -math.inf, math.inf
            if broken and (root := self._root(broken, cell, start)) is not None:
                for relation in equations:
                    residual, slope = self._linear(relation, cell, root)
                    if abs(slope) > 0:
                        centre, width = root - float(residual.middle) / slope, float(residual.radius) / abs(slope)
                        low, high = max(low, centre - width), min(high, centre + width)
                middle = float((low + high) / 2)
                if low <= high and all(self.holds(relation, {cell: middle}) for relation in relations):
                    return middle, float(high - low) / 2
        return None

    def _linear(self, relation: Relation, cell: Cell, value: float) -> tuple[Ball, float]:
        step = 1e-6 * (abs(value) + self.known[cell][1])
        here, there = (self.residual(relation, {cell: value + offset}) for offset in (0, step))
        return here, float((there.middle - here.middle) / step)

    def _root(self, relation: Relation, cell: Cell, value: float) -> float | None:
        """By Newton's method."""
        for _ in range(25):
            residual, slope = self._linear(relation, cell, value)
            if abs(residual.middle) <= residual.radius / 8:
                return value
            if not slope or not np.isfinite(slope):
                return None
            value -= float(residual.middle) / slope
        return value if self.holds(relation, {cell: value}) else None


def blame(table: Printed, relations: Sequence[Relation], broken: Sequence[Relation]) -> dict[Cell, Mark]:
    """A cell is named if it breaks a relation by itself, or is the only one whose change mends all that it is in."""
    within: dict[Cell, list[Relation]] = {}
    for relation in relations:
        for cell in relation.cells:
            within.setdefault(cell, []).append(relation)
    marks: dict[Cell, Mark] = {}
    for cell in (relation.cells[0] for relation in broken if len(relation.cells) == 1):
        marks[cell] = _mark(cell, table.mend(cell, within[cell]))
    rest = [relation for relation in broken if marks.keys().isdisjoint(relation.cells)]
    for _ in range(_MOST_REPAIRS):
        counts = Counter(cell for relation in rest for cell in relation.cells)
        mended: dict[Cell, tuple[float, float]] = {}
        for cell, count in counts.most_common(_MOST_SUSPECTS):
            if mended and count < counts[next(iter(mended))]:
                break
            if found := table.mend(cell, within[cell]):
                mended[cell] = found
        if not mended:
            break
        candidates = {cell: _mark(cell, found) for cell, found in mended.items()}
        if len(candidates) > 1:
            remark = f"one of {len(candidates)} cells is wrong"
            candidates = {
                cell: Mark(Status.UNSURE, mark.expected, f"{remark}; if this, {mark.remark}" if mark.remark else remark)
                for cell, mark in candidates.items()
            }
        marks |= candidates
        rest = [relation for relation in rest if candidates.keys().isdisjoint(relation.cells)]
    unplaced = {
        cell: Mark(Status.UNSURE, "", "in a relation that fails") for relation in rest for cell in relation.cells
    }
    return unplaced | marks


def _mark(cell: Cell, mended: tuple[float, float] | None) -> Mark:
    if mended is None:
        lost = cell.is_whole and abs(cell.value) > 9
        return Mark(Status.WRONG, "", "lost decimal point" if lost else "out of range")
    value, slack = mended
    remark = diagnose(cell, value, slack=slack)
    if remark == "lost decimal point":
        return Mark(Status.WRONG, f"{cell.value / 10 ** round(np.log10(cell.value / value)):.15g}", remark)
    return Mark(Status.WRONG, cell.written(-cell.value if remark == "wrong sign" else value), remark)
