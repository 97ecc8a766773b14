"""Compare one item with one quantity: by how much each cell is off, and which signs suit it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from verify.evidence import InputError
from verify.methods.inputs import EPS, Floats
from verify.tables.analyses.frames import Frame, Kind
from verify.tables.analyses.quantities import Quantity
from verify.tables.balls import Ball
from verify.tables.matching.items import Indices, Item, Reading
from verify.tables.statements import Stated

DEFAULT_CUTOFF = 0.1
_HIGHEST_CUTOFF = 0.7
_SINGLE_PRECISION = 3e-7

#: One way to read an item, with 100 as the factor for percentages.
Meaning = tuple[Reading, Quantity, float]


@dataclass(frozen=True)
class Rules:
    stated: Stated
    #: The input is a matrix that may have been rounded.
    rounded: bool
    #: The rows that scores are printed for, ascending.
    observed: Indices
    meanings: dict[tuple[Item, Kind], list[Meaning]] = field(default_factory=dict)

    @property
    def mismatch_cost(self) -> float:
        """What a mismatch costs beside its distance, which counts up to 1. With rounded input, most cells mismatch."""
        return 0.001 if self.rounded else 1000.0

    def worst_cost(self, item: Item) -> float:
        return len(item.places) * (self.mismatch_cost + 1)


@dataclass(frozen=True, eq=False)
class Match:
    item: Item
    reading: Reading
    quantity: Quantity
    #: 100 for percentages, or for loadings times 100.
    factor: float
    frame: Frame
    rules: Rules
    #: For each component, whether the table has it reversed.
    signs: Floats | None = None

    @cached_property
    def unsigned(self) -> Ball:
        """The quantity at the item's cells; NaN where the frame has no such entry."""
        whole, index = self._whole()
        inside = np.ones(len(self.item.places), dtype=bool)
        for places, size in zip(index, whole.middle.shape, strict=True):
            inside &= places < size
        middle, radius = np.full(len(inside), np.nan), np.zeros(len(inside))
        spots = tuple(places[inside] for places in index)
        middle[inside], radius[inside] = whole.middle[spots] * self.factor, whole.radius[spots] * self.factor
        radius[np.isnan(radius)] = np.inf
        return Ball(middle, radius)

    def _whole(self) -> tuple[Ball, tuple[Indices, ...]]:
        shape, index = self.reading.shape, self.reading.index
        if shape == "oc":
            index = np.searchsorted(self.rules.observed, index[0]), index[1]
        try:
            return self.frame.get(self.quantity.compute), index
        except InputError:
            return Ball.around(np.zeros([0] * len(shape))), index

    @cached_property
    def cutoff(self) -> float:
        """Unless it is stated, a table that prints nothing under 0.2 evidently has a higher cut-off than 0.1.

        Zeros in place of blanks have no default: they must be below all that is printed.
        """
        if self.rules.stated.cutoff is not None:
            return self.rules.stated.cutoff
        # A slip that makes one loading small must not turn all the blanks wrong.
        sizes = np.fmax(np.abs(self.item.printed), np.abs(self.unsigned.middle))
        smallest = float(sizes[~self.item.blank].min()) / self.factor
        if smallest < 0.2 and not self.item.zeros_are_blanks:
            return DEFAULT_CUTOFF
        return min(np.floor(smallest * 100 + 1e-9) / 100, _HIGHEST_CUTOFF)

    def rough_distance(self) -> float:
        """Quick, and blind to signs: it only picks the meanings that are worth comparing."""
        whole, index = self._whole()
        try:
            sizes = np.abs(whole.middle[index]) * self.factor
        except IndexError:
            sizes = np.abs(self.unsigned.middle)
        excess = np.abs(np.abs(self.item.printed) - sizes) - self.item.units / 2
        return float(np.fmin(np.maximum(excess, 0) / self.item.scales, 1).sum())

    @property
    def is_determined(self) -> bool:
        """Whether the input fixes the quantity well enough for a different number to disagree with it."""
        blur = self.unsigned.radius / self.item.scales
        return bool(2 * (blur < 1).sum() > np.isfinite(blur).sum())

    @property
    def meaning(self) -> str:
        return self.quantity.name if self.factor == 1 else f"{self.quantity.name}, times {self.factor:g}"

    @property
    def components(self) -> Indices:
        return self.reading.index[-1]

    @cached_property
    def expected(self) -> Floats:
        if self.signs is None:
            return self.unsigned.middle
        signs = self.signs[self.components]
        return self.unsigned.middle * signs * (self.signs[self.reading.index[0]] if self.reading.shape == "cc" else 1)

    @cached_property
    def excess(self) -> Floats:
        """How far each cell is beyond what its last digit and the radius allow. It agrees if that is not positive."""
        return self.excess_from(self.expected)

    def excess_from(self, expected: Floats) -> Floats:
        item = self.item
        distance = np.abs(item.printed - expected)
        if decimals := self.rules.stated.first_rounding(item.from_summary):
            rounded = (expected / self.factor).round(decimals) * self.factor
            is_coarser = item.units > 0.5 * self.factor * 10.0**-decimals
            distance = np.where(
                is_coarser | item.from_summary, np.minimum(distance, np.abs(item.printed - rounded)), distance
            )
        excess = distance - self._allowed
        return np.where(np.isnan(excess), np.inf, excess)

    @cached_property
    def _allowed(self) -> Floats:
        item = self.item
        allowed = item.units / 2
        if item.blank.any():
            allowed[item.blank] = self.cutoff * self.factor + allowed[~item.blank].min()
        own_rounding = _SINGLE_PRECISION if self.rules.stated.from_stata else 4 * EPS
        return allowed + self.unsigned.radius + own_rounding * np.abs(item.printed)

    def costs(self, excess: Floats) -> Floats:
        return (excess > 0) * self.rules.mismatch_cost + self._distances(excess)

    def _distances(self, excess: Floats) -> Floats:
        return np.minimum(np.maximum(excess, 0) / self.item.scales, 1, dtype=np.float64)

    @cached_property
    def distances(self) -> Floats:
        """From 0 for a cell that agrees, to 1 for one that is nothing like its expected value."""
        return self._distances(self.excess)

    @cached_property
    def cost(self) -> float:
        return round(float(self.costs(self.excess).sum()), 6)  # Noise must not decide between equal meanings.

    @property
    def matters(self) -> bool:
        """It is a result of the analysis, by its labels or because most of it agrees."""
        return self.item.essential or 2 * int((self.excess > 0).sum()) <= len(self.excess)

    @cached_property
    def sign_votes(self) -> Floats:
        """For each component, what reversing it would save."""
        kept, flipped = (self.excess_from(sign * self.unsigned.middle) for sign in (1, -1))
        # Between equally many mismatches, the smaller entries are the likelier slips.
        leaning = -1e-6 * np.tanh(np.nan_to_num(self.item.printed * self.unsigned.middle) / self.item.scales.max() ** 2)
        return np.bincount(self.components, self.costs(kept) - self.costs(flipped) + leaning).astype(np.float64)

    def signed(self, votes: Floats | None = None) -> "Match":
        """With the signs that the votes give, or else those that suit this item alone."""
        if not self.quantity.signed:
            return self
        if self.reading.shape == "cc":
            return self._with_signs(self._paired_signs(np.zeros(0) if votes is None else votes))
        return self._with_signs(np.where((self.sign_votes if votes is None else votes) > 0, -1.0, 1.0))

    def _with_signs(self, signs: Floats) -> "Match":
        match = replace(self, signs=signs)
        match.__dict__.update(unsigned=self.unsigned, _allowed=self._allowed)  # Neither depends on the signs.
        return match

    def _paired_signs(self, votes: Floats) -> Floats:
        """A factor correlation takes both factors' signs. Where no loadings fix one, it follows those before it."""
        rows, columns = self.reading.index
        signs = np.zeros(max(rows.max(), columns.max(), len(votes) - 1) + 1)
        signs[: len(votes)] = -np.sign(votes)
        agreement = np.sign(np.nan_to_num(self.item.printed * self.unsigned.middle))
        for j in np.flatnonzero(signs == 0):
            leaning = (agreement * ((columns == j) * signs[rows] + (rows == j) * signs[columns])).sum()
            signs[j] = -1 if leaning < 0 else 1
        return signs
