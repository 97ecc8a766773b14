"""Decide, for one convention, which cells agree, which are certainly wrong, and which must stay in doubt."""

import math
from functools import cached_property

import numpy as np

from verify.methods.inputs import Floats
from verify.tables.diagnosis import diagnose
from verify.tables.fitting.search import Fit, Search
from verify.tables.judging.doubts import Reach, flat, reach_of_rounding, reach_of_stopping
from verify.tables.judging.parts import ENOUGH_DIGITS, Part
from verify.tables.marks import Mark, Status
from verify.tables.paste import Cell

#: A miss of fewer last units than this is near.
_NEAR_UNITS = 5
#: Agreeing digits a cell, on average, that make a part sharp; and that rule out a slightly different input.
_SHARP, _VERY_SHARP = 2.2, 4
_UNSTATED_CUTOFF = "it depends on the cut-off for blanks, which is not stated (--cutoff)"
_ELSEWHERE = "it seems to belong to another analysis"


class Weighing:
    def __init__(self, fit: Fit, search: Search) -> None:
        self.fit, self.search = fit, search
        self.excess = flat(fit, lambda match: match.excess)
        nothing = np.zeros(len(self.excess))
        is_rounded = search.source.rounding is not None and bool(fit.matches)
        self.reach = reach_of_rounding(fit, search.solver) if is_rounded else Reach(nothing, nothing, nothing)
        pieces = (self.excess > self.reach.attained, self.excess - self.reach.limit, self.reach.swing)
        self.parts = [Part(*fields) for fields in zip(fit.matches.values(), *map(self._cut, pieces), strict=False)]

    def _cut(self, cells: np.ndarray) -> list[np.ndarray]:
        """One array for each item, from one for all the cells."""
        return np.split(cells, np.cumsum([len(item.places) for item in self.fit.matches])[:-1])

    @property
    def _loadings(self) -> list[Part]:
        return [part for part in self.parts if part.match.reading.shape == "vc" and part.essential]

    @property
    def misses(self) -> int:
        return sum(int(part.off.sum()) for part in self.parts if part.counts)

    @cached_property
    def digits(self) -> float:
        """The digits that speak for the convention. A matrix of the data itself does so only where it stands alone."""
        results = [part for part in self.parts if part.match.frame.kind != "data" and part.counts]
        return sum(part.digits for part in results or self.parts if part.fits and part.match.quantity.telling)

    @property
    def is_found(self) -> bool:
        """Among many coarse cells, a few agree by chance; so most must fit, unless those that do are sharp."""
        essential = [part for part in self.parts if part.essential]
        mostly = 2 * sum(len(part.off) for part in essential if part.fits) >= sum(len(part.off) for part in essential)
        sharp = any(part.fits and part.digits >= max(ENOUGH_DIGITS, _SHARP * len(part.off)) for part in self.parts)
        return self.digits >= ENOUGH_DIGITS and (mostly or sharp)

    @cached_property
    def from_printed_matrix(self) -> bool:
        """Whether more digits agree than the matrix supports, so that the table was computed from it as printed."""
        agrees = (self.excess <= 0) & (self.reach.swing > 0)
        # The digits by which each agreeing cell is finer than the rounding's effect; 0.3 is a factor of 2.
        surplus = np.log10(self.reach.swing[agrees] / flat(self.fit, lambda match: match.item.units)[agrees])
        return bool(surplus[surplus > 0.3].sum() >= 3 and (surplus > 0.3).sum() > 3 * (self.excess > 0).sum())

    def marks(self, held: bool) -> dict[Cell, Mark]:
        """With `held`, the convention is taken as the author's whether or not anything agrees with it."""
        marks: dict[Cell, Mark] = {}
        allowances = self._cut(self._stopping_allowance())
        bound = {part for part in self.parts if held and part.essential and not part.is_unsorted_phi}
        doubts = {part: "" if part in bound else self._doubt_about(part) for part in self.parts}
        elsewhere = {part.match.item.block for part, doubt in doubts.items() if doubt == _ELSEWHERE}
        doubts |= {part: _ELSEWHERE for part in self.parts if part.match.item.block in elsewhere}
        near_doubt = self._doubt_about_last_digits(doubts)
        for part, allowance in zip(self.parts, allowances, strict=False):
            if part.essential or (part.fits and part.digits >= (ENOUGH_DIGITS if part.off.any() else 1.5)):
                marks |= self._marks_of(part, allowance, doubts[part], near_doubt)
        return marks

    def _doubt_about_last_digits(self, doubts: dict[Part, str]) -> str:
        """Why a near miss cannot be called wrong anywhere in this table; "" if it can."""
        if any(doubt and part.essential and part.is_near for part, doubt in doubts.items()):
            return "much of the table is slightly off, as if its input or method were slightly different"
        is_sharp = any(part.fits and part.digits > _VERY_SHARP * len(part.off) for part in self.parts)
        if self.search.source.dropped and not is_sharp:
            return "another treatment of the missing values could give it"
        return ""

    def _stopping_allowance(self) -> Floats:
        convention, search = self.fit.convention, self.search
        strays = [part for part in self.parts if part.match.frame.iterated and part.off.any() and not part.truncated]
        if not strays or (search.stated.from_r and convention.stops_like_r and convention.is_reproduced):
            return np.zeros(len(self.excess))
        unexplained = self.excess - self.reach.attained
        return reach_of_stopping(self.fit, search.solver, search.siblings(convention), unexplained)

    def _doubt_about(self, part: Part) -> str:
        """Why the cells of this part cannot be called wrong, however far off they are; "" if they can."""
        if not part.off.any():
            return ""
        if not self.is_found:
            return "too little agrees to tell the convention"
        if part.is_unsorted_phi:
            return "R's factanal prints these for its factors before it sorts them and sets their signs"
        if self._is_sklearn_unreproduced and part.match.frame.kind != "data":
            return "scikit-learn's iteration is reproduced only from --data, and with its default options"
        if not self.search.source.count and part.suits_another_divisor:
            return "another divisor, such as n for n - 1, could give it; the data would tell"
        if self._rests_on_unknown_factors(part):
            return "it depends on factors that could not be reproduced"
        return "" if part.fits else self._doubt_about_misfit(part)

    @property
    def _is_sklearn_unreproduced(self) -> bool:
        extraction = self.fit.convention.extraction
        if not self.search.stated.from_sklearn or extraction is None or extraction.only_on:
            return False
        return self.search.method == "cca" or extraction.solve is not None

    def _doubt_about_misfit(self, part: Part) -> str:
        """Where little of a part agrees, it may be wrong throughout, or be something else than we take it for."""
        if part.may_be_raw:
            return "it may be a raw weight, which a correlation matrix cannot give; the data would tell"
        match, item = part.match, part.match.item
        fitting = [other.match for other in self.parts if other.fits and other.digits]
        reprinted = any(other.item.label == item.label and other.item.block is not item.block for other in fitting)
        if item.label and reprinted and len(part.off) > 2:
            return _ELSEWHERE
        if self._other_convention_explains(part):
            repeated = any(
                (other.item.role, other.reading.shape) == (item.role, match.reading.shape) for other in fitting
            )
            return _ELSEWHERE if repeated or self.search.method == "factor" else ""
        unknown = "it fits no meaning of its label that is known"
        # Another series of its block already has this role, as beside a broken-stick column.
        is_taken = any(
            (other.item.block, other.item.role) == (item.block, item.role) and other.item.label != item.label
            for other in fitting
        )
        is_of_input = match.frame.kind == "data" or match.reading.shape == "vv"
        if is_of_input or part.is_rescaled or (is_taken and len(part.off) > 2):
            return unknown
        if len(match.reading.shape) == 2:
            return "" if part.resembles and not (self.search.expects_rotation or match.frame.iterated) else unknown
        # The loadings show that the solution is the one we know.
        is_pinned = all(one.fits for one in self._loadings) and (self.search.method != "factor" or bool(self._loadings))
        # A longer series that is nothing like its label may have been given the wrong label by the reader.
        is_slip = item.firm and len(part.off) <= 2
        return "" if is_pinned and (is_slip or (part.resembles and not match.frame.iterated)) else unknown

    def _rests_on_unknown_factors(self, part: Part) -> bool:
        """Sums and communalities of unknown factors may be close to those of the factors we know."""
        match = part.match
        is_spectrum = match.reading.shape == "c" and len(part.off) > self.fit.convention.factors
        if match.frame.kind == "data" or match.reading.shape == "vc" or is_spectrum:
            return False
        unsettled = (
            not one.fits or (one.match.frame.iterated and one.off.sum() > 1 and not one.truncated)
            for one in self._loadings
        )
        may_be_factors = self.search.method == "factor" or self.fit.convention.rotation is not None
        return bool(self.search.stated.unimplemented) or (may_be_factors and any(unsettled))

    def _other_convention_explains(self, part: Part) -> bool:
        item = part.match.item
        others = (matches[item] for matches in self.search.fitted if item in matches)
        return part.telling.sum() > 1 and any(not other.cost for other in others)

    def _marks_of(self, part: Part, allowance: Floats, doubt: str, near_doubt: str) -> dict[Cell, Mark]:
        match, item = part.match, part.match.item
        unknown = ~np.isfinite(match.unsigned.radius)
        strange_rows, strange_columns = part.wholly_off(0), part.wholly_off(1)
        loose_blanks = [_UNSTATED_CUTOFF if is_doubtful else "" for is_doubtful in part.doubtful_blanks]
        misplaced = match.expected[part.off][:50].tolist()
        marks = {}
        for n, (cell, expected) in enumerate(zip(item.cells, match.expected.tolist(), strict=True)):
            if unknown[n] or strange_columns[n]:
                continue
            if match.excess[n] <= 0 and not (loose_blanks[n] or part.lost_in_noise[n]):
                marks[cell] = Mark(Status.AGREES)
                continue
            real = item.unpadded[n]
            shown = item.model_for(real).written(expected) if math.isfinite(expected) else "nothing"
            if match.excess[n] <= 0:
                marks[cell] = Mark(Status.UNSURE, shown, loose_blanks[n] or "floating-point error could give it here")
                continue
            if not part.off[n] or part.beyond[n] <= 0:
                marks[cell] = self._within_rounding(real, expected, bool(part.off[n]))
                continue
            remark = doubt or loose_blanks[n]
            if not math.isfinite(expected):
                remark = "the analysis has no such value"
            elif strange_rows[n]:
                remark = "its row has a label that the data lacks, and may be another variable"
            elif part.may_be_unpaired[n]:
                remark = "its canonical correlation is too near 0 for a rounded matrix to pair the signs"
            elif part.beyond[n] <= item.single_error:
                remark = "the numbers seem to be in single precision, whose error could give it"
            elif part.beyond[n] <= allowance[n]:
                remark = remark or "an iteration that stopped elsewhere could give it"
            elif part.beyond[n] < _NEAR_UNITS * item.units[n]:
                remark = remark or near_doubt
            status = Status.UNSURE if remark else Status.WRONG
            marks[cell] = Mark(status, shown, remark or diagnose(real, expected, misplaced))
        return marks

    def _within_rounding(self, cell: Cell, expected: float, is_borderline: bool) -> Mark:
        shown = cell.written(expected)
        if self.from_printed_matrix:
            entries = self.search.source.covariance.middle
            if (entries == entries.round()).all():  # Whole numbers that the table takes as exact are an example's.
                return Mark(Status.WRONG, shown, diagnose(cell, expected))
            return Mark(Status.UNSURE, shown, "wrong if the matrix is exact (--exact), as the other cells suggest")
        if is_borderline:
            return Mark(Status.UNSURE, shown, "at the edge of what the matrix's rounding could give")
        return Mark(Status.ROUNDING, shown, "a matrix that rounds to the printed one gives it")
