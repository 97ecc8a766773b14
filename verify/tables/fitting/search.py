"""Search the conventions, and rank them by how well each explains the whole table with one set of signs."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from verify.evidence import InputError
from verify.tables.analyses.conventions import Convention
from verify.tables.analyses.frames import ROTATED, Frame, Kind
from verify.tables.analyses.solver import Solver
from verify.tables.analyses.source import Source
from verify.tables.fitting.arranging import Matches, fit_frame, meanings, nearest_order
from verify.tables.fitting.candidates import candidates, most_rotated, possible_counts, possible_scalings
from verify.tables.fitting.comparing import Match, Rules
from verify.tables.matching.items import Item
from verify.tables.statements import Stated
from verify.tables.words import Role

#: Of the rotated conventions, the nearest few are fitted in full, and more while none is perfect and they are as near.
_FEW, _MORE = 10, 50


@dataclass(frozen=True, eq=False)
class Fit:
    convention: Convention
    #: The items that it has a quantity for.
    matches: Matches
    #: For each of those, which of the convention's frames it is in.
    slots: dict[Item, int]
    cost: float

    @property
    def mismatches(self) -> int:
        return sum(int((match.excess > 0).sum()) for item, match in self.matches.items() if item.essential)

    @property
    def far_off(self) -> int:
        """The mismatches of some per cent, which the input's rounding would hardly give."""
        matches = (match for item, match in self.matches.items() if item.essential)
        return sum(int((match.excess > match.item.scales / 10).sum()) for match in matches)


class Search:
    def __init__(self, method: str, source: Source, split: int, items: Sequence[Item], stated: Stated) -> None:
        self.method, self.source, self.items, self.stated = method, source, items, stated
        scores = [reading.index for item in items for reading in item.readings if reading.shape == "oc"]
        observed = np.unique(np.concatenate([np.zeros(0, dtype=np.intp), *(rows for rows, _ in scores)]))
        scored = max((int(columns.max()) + 1 for _, columns in scores), default=0)
        self.rules = Rules(stated, source.rounding is not None, observed)
        self.solver = Solver(source, split, observed.tolist(), scored)
        self.fitted: list[Matches] = []
        self._fit_frame = cache(self._fit_new_frame)
        self._obstacle: InputError | None = None

    @cached_property
    def ranked(self) -> list[Fit]:
        """The best first. It is empty if nothing that is stated is implemented."""
        everything = self.conventions()
        fits = self._fits(one for one in everything if one.rotation is None)
        if not fits and self._obstacle:
            raise self._obstacle
        rotated = [one for one in everything if one.rotation]
        if rotated and self.expects_rotation and all(fit.cost for fit in fits):
            fits += self._nearest(rotated)
        elif rotated and fits and not self.expects_rotation:
            # Nothing speaks of a rotation, so it must explain much more than a slip or two, and not just be nearer.
            far = min(fit.far_off for fit in fits)
            if far > 2 or (self.source.rounding is None and min(fit.mismatches for fit in fits) > 2):
                fits += [fit for fit in self._nearest(rotated) if not fit.mismatches or far > max(2, 3 * fit.far_off)]
        places = {convention: place for place, convention in enumerate(everything)}

        def rank(fit: Fit) -> tuple[float, bool, int]:
            named = self.stated.from_r and fit.convention.stops_like_r
            # Distances only break ties between conventions that are not nearly the same.
            cost = round(fit.cost, 1) if self.source.rounding is None else fit.cost
            return cost, not named, places[fit.convention]

        return sorted(fits, key=rank)

    @property
    def expects_rotation(self) -> bool:
        return self.method == "factor" or bool(self.stated.rotations) or any(item.rotated for item in self.items)

    def conventions(self, stated: Stated | None = None) -> list[Convention]:
        rotate = self.method != "cca" and any(meanings(one, kind, self.rules) for one in self.items for kind in ROTATED)
        scalings = possible_scalings(self.method, self.source, self.stated)
        size = len(self.source.variables)
        counts = [1] if self.method == "cca" else possible_counts(self.method, self.items, size, self.stated)
        stated = stated or self.stated
        widest_rotation = most_rotated(self.items, size, stated) if rotate else 0
        return list(candidates(self.method, scalings, counts, stated, widest_rotation))

    def siblings(self, convention: Convention, stated: Stated | None = None) -> list[Convention]:
        """The conventions that differ from this one only in where they stop."""
        return [one for one in self.conventions(stated) if one.family == convention.family]

    def _fits(self, conventions: Iterable[Convention]) -> list[Fit]:
        fits = []
        for convention in conventions:
            try:
                fits.append(self.fit(convention))
            except InputError as obstacle:
                self._obstacle = (self._obstacle or obstacle) if self.method == "cca" else None
        return fits

    def _nearest(self, conventions: Sequence[Convention]) -> list[Fit]:
        """A full fit is slow, so conventions are first sorted by the distance of their loadings alone."""
        guides = [item for item in self.items if any(reading.shape == "vc" for reading in item.readings)]
        guides = [item for item in guides if item.essential] or guides or list(self.items)
        measure = cache(lambda frame, item: nearest_order(frame, item, self.rules)[0])
        has_phi = any(item.role is Role.PHI for item in self.items)
        distances = {}
        for convention in conventions:
            with suppress(InputError):
                *before, last = self.solver.frames(convention)[1:]
                pairs = [(min(measure(frame, item) for frame in before), measure(last, item)) for item in guides]
                # Otherwise every promax would stand in line for a table of the varimax that it starts from.
                if last.kind != "oblique" or has_phi or any(own <= others for others, own in pairs):
                    distances[convention] = sum(map(min, pairs))
        fits: list[Fit] = []
        for convention in sorted(distances, key=distances.__getitem__)[:_MORE]:
            is_close = distances[convention] <= 2 * min(distances.values()) + 0.002
            if len(fits) >= _FEW and not (is_close and all(fit.cost for fit in fits)):
                break
            fits.append(self.fit(convention))
        return fits

    def _fit_new_frame(self, frame: Frame) -> Matches:
        self.fitted.append(fit_frame(frame, self.items, self.rules))
        return self.fitted[-1]

    def fit(self, convention: Convention) -> Fit:
        by_frame = [self._fit_frame(frame) for frame in self.solver.frames(convention)]
        if (
            convention.rotation
            and convention.rotation.first
            and not self.stated.permits("rotation", convention.rotation.first.traits["rotation"])
        ):
            by_frame[-2] = {}
        slots = {}
        for item in self.items:
            if options := [slot for slot, matches in enumerate(by_frame) if item in matches]:
                slots[item] = min(options, key=lambda slot: by_frame[slot][item].cost)
        matches = _with_common_signs({item: by_frame[slot][item] for item, slot in slots.items()})
        return Fit(convention, matches, slots, sum(self._cost(item, matches.get(item)) for item in self.items))

    def is_checkable(self, item: Item) -> bool:
        """Whether it is a result that some convention of this method would give."""
        kinds: tuple[Kind, ...] = ("canonical",) if self.method == "cca" else ("principal", "oblique")
        return item.essential and any(meanings(item, kind, self.rules) for kind in kinds)

    def _cost(self, item: Item, match: Match | None) -> float:
        """Chance agreements in an item that is not understood must not decide between conventions."""
        worst = self.rules.worst_cost(item)
        if match is None:
            return worst * self.is_checkable(item)
        return match.cost if item.essential else min(match.cost, worst / 2) * (len(item.places) > 1)


def _with_common_signs(matches: Matches) -> Matches:
    """Signs are voted on by all the items of a frame. Printing the same vectors again starts a new vote."""
    groups: dict[tuple[Frame, int], list[Match]] = {}
    seen: set[object] = set()
    round_number = 0
    for match in matches.values():
        if match.quantity.signed and match.matters:
            first = (match.frame, match.quantity, *(int(places.min()) for places in match.reading.index))
            if match.quantity.shape == "vc" and first in seen:
                round_number, seen = round_number + 1, set()
            seen.add(first)
            groups.setdefault((match.frame, round_number), []).append(match)
    signed = dict(matches)
    for group in (group for group in groups.values() if len(group) > 1):
        votes = np.zeros(max(int(match.components.max()) for match in group) + 1)
        for match in group:
            if match.quantity.shape != "cc":
                votes[: len(match.sign_votes)] += match.sign_votes
        signed |= {match.item: match.signed(votes) for match in group}
    return signed
