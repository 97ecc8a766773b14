"""The equations that a table's own cells must satisfy, whatever the data were."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from verify.tables.balls import Ball
from verify.tables.matching.items import Item
from verify.tables.paste import Cell
from verify.tables.words import Role

#: Relations between pairs of components are kept to the first so many.
MOST_PAIRED = 30

#: The cells of a matrix by their two indices.
Grid = Mapping[tuple[int, int], Cell]


@dataclass(frozen=True, eq=False)
class Relation:
    #: What it says, as a clause.
    claim: str
    cells: Sequence[Cell]
    #: Zero, when given the cells' true values in order.
    residual: Callable[[Ball], Ball]
    #: The residual need only not be positive.
    is_bound: bool = False


@dataclass(frozen=True)
class Family:
    """Relations that hold together or not at all. Unless the labels make them certain, most must be seen to hold."""

    name: str
    relations: Sequence[Relation]
    certain: bool = False
    #: Families whose holding makes this one certain.
    given: Sequence[str] = ()
    #: Programs also use formulas that give nearly the same numbers, so breaking these shows nothing.
    has_rivals: bool = False
    #: The labels make it likely, so that one relation that holds is enough.
    is_likely: bool = False
    #: Set if it holds only of a table with all its rows or columns, and this one may be an excerpt: the bounds that
    #: hold all the same. Only they can then show a contradiction.
    in_excerpt: Sequence[Relation] | None = None
    #: Set if only a title or a note makes it certain: what else the table may be, as a clause. Breaking it then shows
    #: no contradiction, unless the table is seen to follow it.
    unless: str = ""

    @property
    def excuses(self) -> list[str]:
        return ["rows or columns were left out"] * (self.in_excerpt is not None) + [self.unless] * bool(self.unless)


@dataclass(frozen=True)
class Series:
    item: Item
    #: By component or by variable.
    cells: Mapping[int, Cell]

    @classmethod
    def of(cls, item: Item, shape: str) -> "Series | None":
        reading = item.reading_as(shape)
        return cls(item, dict(zip(reading.index[0].tolist(), item.cells, strict=True))) if reading else None

    @cached_property
    def leading(self) -> list[Cell]:
        """The cells of components 1, 2, ... as far as none is missing."""
        count = next(n for n in range(len(self.cells) + 1) if n not in self.cells)
        return [self.cells[n] for n in range(count)]

    def variance(self, values: Ball) -> Ball:
        return values.squared() if self.item.role in (Role.SD, Role.SINGULAR) else values


VARIANCES = (Role.EIGENVALUE, Role.SD, Role.SINGULAR, Role.SS, Role.TOTAL, Role.EXPLAINED)


def series_of(items: Sequence[Item], shape: str, *roles: Role) -> list[Series]:
    return [series for item in items if item.role in roles and (series := Series.of(item, shape))]


def grid_of(item: Item, shape: str) -> Grid | None:
    reading = item.readings[0]
    if reading.shape != shape:
        return None
    return dict(zip(zip(*(index.tolist() for index in reading.index), strict=True), item.cells, strict=True))


def square_grid(item: Item) -> Grid | None:
    """The cells of a covariance or correlation matrix, of variables or of factors."""
    is_square = item.role in (Role.CORRELATION, Role.COVARIANCE, Role.PHI)
    return (grid_of(item, "vv") or grid_of(item, "cc")) if is_square else None


def each(
    claim: str, groups: Iterable[Sequence[Cell]], residual: Callable[[Ball], Ball], is_bound: bool = False
) -> list[Relation]:
    return [Relation(claim, cells, residual, is_bound) for cells in groups]


def as_bounds(claim: str, equations: Sequence[Relation]) -> list[Relation]:
    return [replace(relation, claim=claim, is_bound=True) for relation in equations]


def bounded(claim: str, groups: Iterable[Sequence[Cell]], most: float = 1.0) -> Family:
    """Each group's sum of squares is at most `most`."""
    return Family("range", each(claim, groups, lambda x: x.squared().sum() - most, is_bound=True), certain=True)
