"""An item is the cells of one quantity: a matrix, a row or column with a label of its own, or a single number."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from verify.methods.inputs import Floats
from verify.tables.matching.precision import single_precision_error, without_padding
from verify.tables.paste import Block, Cell
from verify.tables.words import Role, component_number

Indices = NDArray[np.intp]
Place = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Reading:
    """Where each cell of an item lies in a quantity of this shape: one array of indices for each letter.

    The letters are v for variables, c for components and o for observations; "" is a single number.
    """

    shape: str
    index: tuple[Indices, ...]


@dataclass(frozen=True, eq=False)
class Item:
    block: Block
    places: Sequence[Place]
    readings: Sequence[Reading]
    role: Role | None
    #: The role comes from a label or a plain title. Code or prose only hints at one, and other roles are tried too.
    firm: bool = False
    #: It is plainly a result of the analysis, so a table cannot pass while it is unexplained.
    essential: bool = False
    #: The labels say that it is of rotated factors.
    rotated: bool = False
    #: Whether its rows, and its columns, were matched by position although they have labels.
    foreign: tuple[bool, bool] = (False, False)
    label: str = ""
    #: Its zeros stand for loadings that were suppressed.
    zeros_are_blanks: bool = False

    @cached_property
    def cells(self) -> list[Cell]:
        return [self.block.cells[row][column] for row, column in self.places]

    @cached_property
    def roles(self) -> tuple[Role, ...]:
        """A bare lambda is an eigenvalue, or in CCA perhaps Wilks'."""
        if self.role is Role.EIGENVALUE and self.label.lower() in ("lambda", "λ"):
            return Role.EIGENVALUE, Role.WILKS
        return (self.role,) if self.role else ()

    @cached_property
    def printed(self) -> Floats:
        """With zero for a blank."""
        return np.array([cell.value if cell.is_number else 0.0 for cell in self.cells])

    @cached_property
    def unpadded(self) -> list[Cell]:
        """Stand-ins for the cells, at the precision that they were rounded to."""
        cells = without_padding(self.cells)
        powers = [cell.power for cell in cells if cell.is_number and cell.value]
        if self.readings[0].shape != "vc" or not powers:
            return cells
        # Among decimal loadings, a bare 0 is no coarser than the rest.
        return [replace(cell, power=min(max(powers), 0)) if cell.text == "0" else cell for cell in cells]

    @cached_property
    def units(self) -> Floats:
        return np.array([cell.unit for cell in self.unpadded])

    @cached_property
    def single_error(self) -> float:
        return single_precision_error(self.cells)

    @cached_property
    def from_summary(self) -> bool:
        """Whether it is a share from R's summary.prcomp, which rounds to five decimals before anything is printed."""
        labels = {*self.block.rows, *self.block.columns}
        by_r = "PC1" in labels and self.label in ("Proportion of Variance", "Cumulative Proportion")
        return by_r or ("std.dev" in labels and self.label in ("percent", "cumulative"))  # The second is broom's.

    @cached_property
    def blank(self) -> NDArray[np.bool_]:
        return np.array([not cell.is_number or (self.zeros_are_blanks and not cell.value) for cell in self.cells])

    @cached_property
    def is_whole(self) -> bool:
        """Mostly integers, as loadings times 100 are."""
        return 2 * sum(cell.is_whole and cell.value != 0 for cell in self.cells) > int(np.count_nonzero(self.printed))

    @cached_property
    def scales(self) -> Floats:
        """For each cell, the distance at which a value is nothing like it."""
        typical = float(np.median(np.abs(self.printed[~self.blank])))
        return np.maximum(np.maximum(np.abs(self.printed), typical) / 4, self.units * ~self.blank) + 1e-300

    @cached_property
    def numbered(self) -> bool:
        """Whether its block names components by number, as PC1, PC2 do."""
        return any(component_number(label) is not None for label in (*self.block.rows, *self.block.columns))

    def reading_as(self, *shapes: str) -> Reading | None:
        """Its likeliest or next likeliest reading, if that has one of these shapes."""
        return next((reading for reading in self.readings[:2] if reading.shape in shapes), None)

    def model_for(self, cell: Cell) -> Cell:
        """The cell whose digits and style suit this one's right value: itself, unless it is blank or lost its point."""
        if cell.is_number and (self.is_whole or not cell.is_whole):
            return cell
        return next((other for other in self.unpadded if other.is_number and other.is_whole == self.is_whole), cell)

    @property
    def name(self) -> str:
        return f"{self.label or self.role or 'the numbers'} (line {self.cells[0].line})"


def indices(places: Sequence[int | None]) -> Indices | None:
    return None if None in places or not places else np.array(places, dtype=np.intp)
