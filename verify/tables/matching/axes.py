"""What a run of labels may count: variables, components or observations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from verify.tables.words import Names, component_number, role_of_label

Letter = Literal["v", "c", "o"]


@dataclass(frozen=True)
class Axis:
    letter: Letter
    #: For each label, the position of what it names; None if it names nothing.
    places: tuple[int | None, ...]
    #: "named" by the labels, "counted" where there are none or only numbers, or "foreign": by position despite them.
    how: Literal["named", "counted", "foreign"]


@dataclass
class Universe:
    """What labels can refer to."""

    variables: Names
    #: The groups of variables that a block without names may list in order: all of them, and in CCA each set.
    groups: Sequence[Sequence[int]]
    observations: Names = field(default_factory=lambda: Names([]))
    #: For each observation, its position in the file before incomplete rows were dropped.
    origins: Sequence[int] = ()
    #: A label that should name a variable and does not is bad input.
    strict: bool = True
    #: The numbers of components in the order they were first printed: psych prints RC1 RC3 RC2.
    printed_order: list[int] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.variables.names)

    @cached_property
    def _rows_by_origin(self) -> dict[int, int]:
        return {origin: place for place, origin in enumerate(self.origins)}

    @cached_property
    def _rows_by_label(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.observations.names)}

    def is_name(self, label: str) -> bool:
        return self.variables.find(label) is not None or self.observations.exactly(label) is not None

    def axes(self, labels: Sequence[str]) -> list[Axis]:
        """Every reading of the labels, the likeliest first."""
        if not labels:
            return []
        components = self._components(labels)
        named = [axis for axis in (self._variables(labels), components, self._observations(labels)) if axis]
        if named:
            named.sort(key=lambda axis: axis.places.count(None))
            # V1, V2, ... may as well be variables that the data names otherwise.
            vague = components and all(re.fullmatch(r"(?i)[vfce]\.?[0-9]+", label) for label in labels)
            unnamed = vague and named[0].letter != "v"
            return named + (self._by_number(labels, "foreign") if unnamed else [])
        numbers = [re.fullmatch(r"\[?(-?[0-9]{1,9})(?:\.|,\]|\]| (?i:to|through) [0-9]+)?", label) for label in labels]
        if all(numbers):
            return self._numbered([int(number[1]) for number in numbers if number])
        how: Literal["counted", "foreign"] = "foreign" if any(labels) else "counted"
        first = tuple(range(len(labels)))
        axes = self._by_number(labels, how) if any(labels) else []
        axes = axes or [Axis("v", tuple(group), how) for group in self.groups if len(group) == len(labels)]
        axes += [Axis("c", first, how)] * (len(labels) <= self.size)
        return axes + [Axis("o", first, how)] * (len(labels) <= len(self.origins))

    def _variables(self, labels: Sequence[str]) -> Axis | None:
        places = _found(labels, self.variables)
        known = [place for place in places if place is not None]
        if not known or 2 * sum(self.observations.exactly(label) is not None for label in labels) > len(labels):
            return None
        # A footer such as "Eigenvalue" is no other name for the one variable that an excerpt leaves out.
        has_footer = any(place is None and role_of_label(label) for place, label in zip(places, labels, strict=True))
        for group in () if has_footer else self.groups:
            if len(group) == len(labels) > len(known) and set(known) <= set(group):
                unused = [place for place in group if place not in known]
                in_order = all(place in (None, own) for place, own in zip(places, group, strict=True))
                if in_order or len(unused) == 1:
                    filled = tuple(unused.pop(0) if place is None and unused else place for place in places)
                    return Axis("v", filled, "foreign")
        return Axis("v", places, "named")

    def _observations(self, labels: Sequence[str]) -> Axis | None:
        places = _found(labels, self.observations)
        return Axis("o", places, "named") if 2 * places.count(None) <= len(places) else None

    def _components(self, labels: Sequence[str]) -> Axis | None:
        numbers = [component_number(label) for label in labels]
        known = [number for number in numbers if number is not None]
        if not known or (len(known) == 1 and len(labels) > 3):
            return None
        shuffled = known != sorted(known) and sorted(known) == list(range(1, len(known) + 1))
        if shuffled and all(re.match(r"RC|TC|PA|MR|ML|[UWG]LS", label) for label in labels if component_number(label)):
            self.printed_order = self.printed_order or known
            if sorted(known) == sorted(self.printed_order):
                places = [None if number is None else self.printed_order.index(number) for number in numbers]
                return Axis("c", tuple(places), "named")
        base = min(1, *known)
        return Axis("c", tuple(None if number is None else number - base for number in numbers), "named")

    def _by_number(self, labels: Sequence[str], how: Literal["counted", "foreign"]) -> list[Axis]:
        """Labels such as X3, X1, X2 give the variables' positions."""
        ends = [re.fullmatch(r"\D+([0-9]{1,4})", label) for label in labels]
        numbers = [int(end[1]) for end in ends if end]
        if len(numbers) < len(labels) or sorted(numbers) != list(range(min(numbers), min(numbers) + len(labels))):
            return []
        groups = [group for group in self.groups if len(group) == len(labels)]
        return [Axis("v", tuple(group[number - min(numbers)] for number in numbers), how) for group in groups]

    def _numbered(self, numbers: Sequence[int]) -> list[Axis]:
        count, base = len(self.origins), int(0 not in numbers)
        places = tuple(number - base if number >= 0 else number + count for number in numbers)
        axes = []
        if min(numbers) >= 0 and max(places) < self.size:
            whole = [group for group in self.groups if len(group) == len(places) > max(places)]
            axes += [Axis("c", places, "counted")]
            axes += [Axis("v", tuple(group[place] for place in places), "counted") for group in whole]
        if not count:
            return axes
        # A row's number may count from 0 or 1, before or after rows were dropped, or be its label in the data.
        kept, labelled = self._rows_by_origin, self._rows_by_label
        readings = [tuple(labelled.get(str(number)) for number in numbers)]
        for shift in range(base + 1):
            moved = [place + shift * (number > 0) for place, number in zip(places, numbers, strict=True)]
            readings += [tuple(map(kept.get, moved)), tuple(place if 0 <= place < count else None for place in moved)]
        return axes + [Axis("o", reading, "counted") for reading in dict.fromkeys(readings) if None not in reading]


def _found(labels: Sequence[str], names: Names) -> tuple[int | None, ...]:
    """A name counts once: a label that repeats it belongs to some other part of the block."""
    places: dict[int, int] = {}
    for find in (names.exactly, names.find, names.shortened):
        if find == names.shortened and len(names.names) * len(labels) > 10**5:
            break
        taken = set(places.values())
        for position, label in enumerate(labels):
            if position not in places and (place := find(label)) is not None and place not in taken:
                places[position] = place
                taken.add(place)
    return tuple(map(places.get, range(len(labels))))
