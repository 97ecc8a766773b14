"""The body of a block, once its series are taken out: a matrix, or one vector."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from verify.evidence import InputError
from verify.tables.matching.axes import Axis, Universe
from verify.tables.matching.items import Item, Place, Reading, indices
from verify.tables.paste import Block, Cell
from verify.tables.words import Role, component_number

BY_VARIABLE = (Role.LOADINGS, Role.VECTORS, Role.STRUCTURE, Role.WEIGHTS, Role.SQUARED)

#: The shapes that a title can stand over; other roles are of series.
_SHAPES: dict[Role | None, tuple[str, ...]] = {
    **dict.fromkeys((None, *BY_VARIABLE), ("vc",)),
    Role.SCORES: ("oc",),
    Role.PHI: ("cc",),
    Role.COVARIANCE: ("vv",),
    Role.MODEL: ("vv",),
    Role.CORRELATION: ("vv", "c"),
}
_OVER_CORRELATIONS = (None, Role.CORRELATION, Role.MEAN, Role.SD)
#: A vector that does not say which component it is of is tried as each of the first few.
_UNNAMED_COMPONENTS = 10


@dataclass
class Body:
    block: Block
    rows: Sequence[int]
    columns: Sequence[int]
    down: Sequence[Axis]
    across: Sequence[Axis]
    #: From the title.
    role: Role | None
    universe: Universe

    def __post_init__(self) -> None:
        if self._are_correlations:
            self.role = Role.CORRELATION

    @cached_property
    def _are_correlations(self) -> bool:
        """Variables against themselves, by a diagonal that is all ones or all left out."""
        is_square = len(self.rows) > 2 and len(self.rows) - len(self.columns) in (0, 1)
        by_variable = any((axis.letter, axis.how) == ("v", "named") for axis in self.down[:1])
        by_component = any(component_number(self.block.columns[j]) is not None for j in self.columns)
        if self.role not in _OVER_CORRELATIONS or not (is_square and by_variable) or by_component:
            return False
        diagonal = [self._cell((n, n)) for n in range(len(self.columns))]
        return all(cell.value == 1 for cell in diagonal) or not any(cell.is_number for cell in diagonal)

    def item(self, firm: bool, rotated: bool) -> Item:
        if self.universe.strict:
            self._refuse_unknown_rows()
        spots = self._spots
        readings = list(self._vector_readings() if self._along is not None else self._matrix_readings())
        if not all(self._cell(spot).is_number for spot in spots):
            readings = [reading for reading in readings if reading.shape == "vc"]
        if self._are_correlations:
            readings = [reading for reading in readings if reading.shape == "vv"]
        readings.sort(key=lambda reading: not self._suits(reading.shape))
        shape = readings[0].shape if readings else ""
        suited = self.role is not None and self._suits(shape)
        hows = [axes[0].how if axes else "counted" for axes in (self.down, self.across)]
        # Code such as dim(fit$x) names a role and prints something else, most often one number or a few counts.
        is_slight = len(spots) == 1 or (len(spots) < 4 and all(self._cell(spot).is_whole for spot in spots))
        essential = (suited and firm) or (
            not is_slight and (suited or (hows == ["named"] * 2 and shape in ("vc", "oc")))
        )
        places = [(self.rows[m], self.columns[n]) for m, n in spots]
        foreign = hows[0] == "foreign", hows[1] == "foreign"
        role = self.role if suited else None
        return Item(self.block, places, readings, role, firm and suited, essential, rotated, foreign)

    def _cell(self, spot: Place) -> Cell:
        return self.block.cells[self.rows[spot[0]]][self.columns[spot[1]]]

    def _suits(self, shape: str) -> bool:
        return shape in _SHAPES.get(self.role, ("c", "v"))

    @cached_property
    def _along(self) -> int | None:
        """For a vector, the side that it runs along: 0 for a column. A lone row or column with a name is a matrix."""
        side = 0 if len(self.columns) == 1 else 1
        is_named = any(axis.how == "named" for axis in (self.across, self.down)[side])
        return side if 1 in (len(self.rows), len(self.columns)) and not is_named else None

    @cached_property
    def _pairs(self) -> list[tuple[Axis, Axis]]:
        pairs = [pair for pair in product(self.down, self.across) if _shape(*pair) in ("vc", "oc", "vv", "cc")]
        count = len(self.columns)
        if self.down and self.down[0].letter == "v" and not any(axis.how == "named" for axis in self.across):
            # A matrix of correlations may number its columns after its rows, or after the data.
            labels = [self.block.columns[j] for j in self.columns]
            is_numbered = all(re.fullmatch("[1-9][0-9]{0,3}", label) for label in labels)
            numbers = [int(label) - 1 for label in labels] if is_numbered else range(count)
            for order in (self.down[0].places, range(self.universe.size)):
                if count > 1 and max(numbers) < len(order):
                    pairs.append((self.down[0], Axis("v", tuple(order[n] for n in numbers), "counted")))
        return sorted(pairs, key=lambda pair: (not self._suits(_shape(*pair)), pair[0].letter == "c"))

    @cached_property
    def _spots(self) -> list[Place]:
        """The cells, by position in the body, whose labels are understood. Only among loadings does a blank count."""
        sides = [
            [n for n in range(len(side)) if len(side) == 1 or (axes and axes[0].places[n] is not None)]
            for side, axes in ((self.rows, self.down), (self.columns, self.across))
        ]
        spots = list(product(sides[0], sides[1]))
        blanks = [(m, n) for m, n in spots if not self._cell((m, n)).text]
        size = len(self.rows)
        is_triangle = 2 * len(blanks) >= size * (size - 1) and len({m > n for m, n in blanks if m != n}) == 1
        named = self.role is not None or any(axis.letter == "c" and axis.how == "named" for axis in self.across)
        is_loadings = bool(self._pairs) and _shape(*self._pairs[0]) == "vc" and (named or not is_triangle)
        return [spot for spot in spots if self._cell(spot).is_number or (is_loadings and not self._cell(spot).text)]

    def _matrix_readings(self) -> Iterator[Reading]:
        for pair in self._pairs:
            first, second = (
                indices([axis.places[spot[side]] for spot in self._spots]) for side, axis in enumerate(pair)
            )
            if first is not None and second is not None:
                is_transposed = pair[0].letter == "c" != pair[1].letter
                yield Reading(_shape(*pair), (second, first) if is_transposed else (first, second))

    def _vector_readings(self) -> Iterator[Reading]:
        """A value for each component or variable, or one component's loadings or scores."""
        side, size = self._along or 0, self.universe.size
        axes = list((self.down, self.across)[side])
        if self.role is Role.EIGENVALUE and len((self.rows, self.columns)[side]) == size:
            axes.insert(0, Axis("c", tuple(range(size)), "counted"))  # statsmodels heads them with variables' names.
        words = re.findall(r"\[, ?[0-9]+\]|[^\W\d]{1,20}[ ._]?[0-9]+", " ".join(self.block.title[-1:])[:200])
        named = {number - 1 for word in words if (number := component_number(word.replace(", ", ",")))}
        components = named if len(named) == 1 else range(min(size, _UNNAMED_COMPONENTS))
        for axis in axes:
            if (index := indices([axis.places[spot[side]] for spot in self._spots])) is None:
                continue
            is_guess = axis.letter == "o" and axis.how != "named" and self.role is not Role.SCORES
            if is_guess and len(index) < len(self.universe.origins):
                continue
            if axis.letter == "c" and len(index) == 1 and not any((*self.block.rows, *self.block.columns)):
                yield from (Reading("c", (index + j,)) for j in components)
            elif axis.letter != "o":
                yield Reading(axis.letter, (index,))
            if axis.letter != "c":
                yield from (Reading(axis.letter + "c", (index, np.full_like(index, j))) for j in components)

    def _refuse_unknown_rows(self) -> None:
        """Loadings or scores whose labels are not the data's would otherwise be passed over in silence."""
        named = {axis.letter for axis in self.across if axis.how == "named"}
        if "v" in named or not ("c" in named or self.role in (Role.LOADINGS, Role.VECTORS)):
            return
        first, unknown = self.down[0] if self.down else None, []
        may_be_scores = self.role is None and not self.universe.origins and not (first and first.how == "named")
        if first and first.how == "named" and first.letter != "c":
            # Unknown rows below all the known ones are a footer.
            last = max(n for n, place in enumerate(first.places) if place is not None)
            unknown = [self.rows[n] for n in range(last) if first.places[n] is None]
        elif (
            self.role in (Role.LOADINGS, Role.VECTORS, None)
            and len(self.rows) > 1
            and (not first or first.how == "foreign")
        ):
            # Without a title, they may be the scores of rows that the data does not name.
            letters = "vo" if self.role is None and not self.universe.observations.names else "v"
            are_scores = may_be_scores and len(self.rows) > self.universe.size
            unknown = [] if are_scores or any(axis.letter in letters for axis in self.down) else list(self.rows)
        # Numbers may count rows of data that was not given.
        if unknown := [i for i in unknown if self.block.rows[i] and (self.role or not self.block.rows[i].isdigit())]:
            listed = ", ".join(repr(self.block.rows[i][:40]) for i in unknown[:5])
            problem = (
                f"the matrix has no variable called {listed}. If these are scores, they need --data in place of "
                "--matrix, or the title 'Scores' to be passed over; if they are loadings,"
                if may_be_scores
                else f"the input has no variable or row called {listed}, and the rows cannot be matched by position;"
            )
            line = self.block.cells[unknown[0]][0].line
            raise InputError(f"line {line} of the paste: {problem} correct the labels, or use --columns")


def _shape(down: Axis, across: Axis) -> str:
    return across.letter + "c" if down.letter == "c" else down.letter + across.letter
