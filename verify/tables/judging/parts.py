"""What one item's agreements and disagreements look like, before the rest of the table is heard."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from verify.methods.inputs import Floats
from verify.tables.diagnosis import is_truncated
from verify.tables.fitting.comparing import DEFAULT_CUTOFF, Match
from verify.tables.words import Role

Flags = NDArray[np.bool_]

#: So many significant digits must agree before a convention counts as found, and any cell as wrong under it.
ENOUGH_DIGITS = 3.5
#: (n - 1) / n for five rows.
_LEAST_DIVISOR_RATIO = 0.8


@dataclass(frozen=True, eq=False)
class Part:
    """One item's match, after the input's rounding is allowed for."""

    match: Match
    #: Beyond what some matrix within the rounding gives.
    off: Flags
    #: How far beyond what any could give.
    beyond: Floats
    #: The typical effect of that rounding.
    swing: Floats

    @property
    def essential(self) -> bool:
        return self.match.item.essential

    @property
    def counts(self) -> bool:
        """It is a result of the analysis, by its labels or by its numbers."""
        return self.essential or self.fits

    @cached_property
    def telling(self) -> Flags:
        """Blanks, zeros and ones agree with too much to show anything."""
        item = self.match.item
        sizes = np.abs(item.printed)
        return ~item.blank & ~np.isin(sizes, (1, 100)) & (sizes > self.match.unsigned.radius)

    @cached_property
    def truncated(self) -> bool:
        """Every cell is cut off and not rounded, which leaves half of them wrong."""
        item = self.match.item
        pairs = zip(item.unpadded, self.match.expected, strict=True)
        return bool(self.off.any()) and all(
            is_truncated(cell, value)
            for cell, value in pairs
            if cell.is_number and (cell.value or not item.zeros_are_blanks)
        )

    @cached_property
    def digits(self) -> float:
        """The significant digits that agree, over all its cells."""
        item, agrees = self.match.item, self.telling & (~self.off | self.truncated)
        blur = np.maximum(item.units, 2 * (self.swing + self.match.unsigned.radius))[agrees]
        return float(np.maximum(np.log10(np.abs(item.printed[agrees]) / blur), 0).sum())

    @cached_property
    def fits(self) -> bool:
        """Whether enough agrees to show that the item is this quantity. Signs are left aside for that."""
        off = min(self.off, self.match.signed().excess > 0, key=np.count_nonzero)
        support, misses = int((~off & self.telling).sum()), int((off & ~self.match.item.blank).sum())
        if not self.match.quantity.telling or np.median(self.match.item.printed) == 1:
            support = int((~off).sum())
        if misses and self.may_be_raw:
            return not self._title_has(r"\braw|(un|non).?standardi") and support >= 3 * misses
        # Other iterations and other coefficients give tables that are nearly the same, so there more must agree.
        needed = 3 * misses if misses > 2 and (self.match.frame.iterated or self.match.frame.kind == "data") else misses
        return not misses or support >= needed or (self.truncated and self.digits >= ENOUGH_DIGITS)

    @property
    def may_be_raw(self) -> bool:
        """Canonical weights may be in the variables' own units, which a correlation matrix has lost."""
        match, item = self.match, self.match.item
        if (match.frame.kind, match.reading.shape) != ("canonical", "vc"):
            return False
        are_weights = item.role in (Role.WEIGHTS, None) or Role.WEIGHTS in match.quantity.roles
        return are_weights and match.frame.scaled.source.is_correlations and not self._title_has(r"(?<![\w-])standardi")

    def _title_has(self, pattern: str) -> bool:
        return bool(re.search(pattern, " ".join(self.match.item.block.title[-3:]), re.IGNORECASE))

    @property
    def is_near(self) -> bool:
        """Whether it is off mostly in the last digit."""
        return bool(np.median(self.beyond / self.match.item.units) < 3)

    @property
    def resembles(self) -> bool:
        """Whether most cells are of about the expected size."""
        match = self.match
        return bool(np.median(np.abs(match.item.printed - match.expected) / match.item.scales) < 1)

    @property
    def is_rescaled(self) -> bool:
        """Whether each component is a multiple of what was expected, as under some convention that is not known."""
        match, cells = self.match, self.telling
        groups = match.components if len(match.reading.shape) == 2 else np.zeros(len(cells), dtype=np.intp)
        printed, expected, groups = match.item.printed[cells], match.expected[cells], groups[cells]
        if len(groups) <= len(set(groups)) or self.is_near:
            return False
        multiples = np.bincount(groups, printed * expected) / np.bincount(groups, expected * expected)
        return bool((np.abs(printed - multiples[groups] * expected) <= 2 * match.item.units[cells]).mean() > 0.8)

    @cached_property
    def is_unsorted_phi(self) -> bool:
        """Whether it is what factanal prints: the correlations of the factors before it sorted and reversed them."""
        match, item = self.match, self.match.item
        by_factanal = "Factor Correlations:" in item.block.title and item.block.rows[0] == "Factor1"
        if match.reading.shape != "cc" or not by_factanal:
            return False
        printed, expected = np.sort(np.abs(item.printed)), np.sort(np.abs(match.expected))
        is_symmetric = len(set(item.printed)) <= len(item.block.rows) * (len(item.block.rows) - 1) // 2 + 1
        return is_symmetric and bool(
            np.abs(printed - expected).max() <= item.units.max() / 2 + match.unsigned.radius.max()
        )

    @property
    def suits_another_divisor(self) -> bool:
        """Whether one factor such as n / (n - 1) would make every cell agree. A matrix does not tell its n."""
        match, cells = self.match, ~self.match.item.blank
        scales = match.quantity.roles[0] in (Role.EIGENVALUE, Role.SD) or match.quantity.loadings == "scaled"
        if not scales or match.frame.kind != "principal" or (self.off.sum() < 2 and cells.sum() < 4):
            return False
        printed, expected = match.item.printed[cells], match.expected[cells]
        rest, factor = ~self.off[cells], (printed @ expected) / (expected @ expected)
        before, after = (np.square(printed - multiple * expected)[rest].sum() for multiple in (1, factor))
        if self.off.sum() == 1 and after >= before:  # The other cells do not lean its way, so it is a slip.
            return False
        tolerance = np.abs(printed - expected) - self.beyond[cells]
        low, high = np.sort([(printed - tolerance) / expected, (printed + tolerance) / expected], axis=0)
        return bool(max(low.max(), _LEAST_DIVISOR_RATIO) <= min(high.min(), 1 / _LEAST_DIVISOR_RATIO))

    def wholly_off(self, side: int) -> Flags:
        """The cells of rows (side 0) or columns that were matched against their labels, and in which nothing agrees."""
        item = self.match.item
        lines = np.array([place[side] for place in item.places])
        if not item.foreign[side] or len(set(lines)) < 2:
            return np.zeros(len(lines), dtype=bool)
        sizes, agreeing = np.bincount(lines, ~item.blank), np.bincount(lines, ~self.off & ~item.blank)
        return np.asarray(((sizes > 1) & (3 * agreeing < sizes))[lines])

    @cached_property
    def doubtful_blanks(self) -> Flags:
        """Where the cut-off is guessed, several blanks must bear the guess out, and several against it refute it."""
        match, item = self.match, self.match.item
        if not item.blank.any() or match.rules.stated.cutoff is not None or match.cutoff <= DEFAULT_CUTOFF:
            return np.zeros_like(self.off)
        large = item.blank & (np.abs(match.expected) > DEFAULT_CUTOFF * match.factor + item.units[~item.blank].min())
        against = item.blank & self.off
        return np.asarray(large & ~self.off if large.sum() == 1 else against & (against.sum() > 1))

    @cached_property
    def may_be_unpaired(self) -> Flags:
        """Cells of the other sign, in a canonical pair whose correlation the matrix's rounding could take through 0."""
        match, frame = self.match, self.match.frame
        source, split = frame.scaled.source, frame.scaled.split
        if frame.kind != "canonical" or source.rounding is None or not match.quantity.signed:
            return np.zeros_like(self.off)
        S = source.covariance.middle
        spreads = np.sqrt(np.outer(S.diagonal(), S.diagonal()))
        least = [np.linalg.eigvalsh((S / spreads)[part, part])[0] for part in (slice(split), slice(split, None))]
        reach = np.linalg.norm((source.rounding / spreads)[:split, split:], 2) / np.sqrt(np.prod(least))
        weak = np.isin(match.components, np.flatnonzero(frame.values.middle <= reach))
        return np.asarray(weak & (match.item.printed * match.expected < 0))

    @cached_property
    def lost_in_noise(self) -> Flags:
        """Cells that agree only because the problem is so ill-conditioned that a sound program could be far off."""
        match, sizes = self.match, np.abs(self.match.item.printed)
        if match.frame.iterated or not match.quantity.telling:
            return np.zeros(len(sizes), dtype=bool)
        # A true zero is printed as whatever noise the program had, and a fitted tie is known only roughly.
        has_zeros = match.frame.scaled.is_singular or len(match.reading.shape) == 2
        largest = np.full(len(sizes), sizes.max())
        if len(match.reading.shape) == 2 and not (match.frame.scaled.is_singular or match.frame.is_turned):
            by_component = np.zeros(match.components.max() + 1)
            np.maximum.at(by_component, match.components, sizes)
            largest = by_component[match.components]
        negligible = largest * (0.02 if match.frame.is_turned else 1e-6 * has_zeros)
        tolerable = np.maximum(np.maximum(match.item.units, 1e-6 * sizes), negligible)
        return np.asarray(~match.item.blank & (np.abs(match.item.printed - match.expected) > tolerable))
