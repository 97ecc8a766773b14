"""A frame is one set of components: everything printed about it shares one order and one set of signs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from verify.methods.inputs import Floats
from verify.tables.analyses.source import Source
from verify.tables.balls import Ball

#: "initial" is a spectrum printed on the way to common factors, and "turned" is rotated unit eigenvectors.
Kind = Literal["data", "initial", "principal", "factors", "rotated", "oblique", "turned", "canonical"]
ROTATED: tuple[Kind, ...] = ("rotated", "oblique", "turned")


@dataclass(frozen=True, eq=False)
class PrintedRows:
    """The rows of the data that scores are printed for, as they are in the file and less the mean."""

    raw: Ball
    centred: Ball
    #: Scores are printed for so many components. Computing no others bounds the memory by the size of the paste.
    width: int


@dataclass(frozen=True, eq=False)
class Scaled:
    """The data as one scaling sees it."""

    source: Source
    matrix: Ball
    divisor: float
    #: What each variable is divided by.
    spread: Ball
    centred: bool
    printed: PrintedRows
    #: In CCA, how many of the variables are X.
    split: int = 0

    def scores(self, weights: Ball, variables: slice = slice(None), centre: bool = True) -> Ball:
        rows = self.printed.centred if centre and self.centred else self.printed.raw
        return rows[:, variables] @ (weights[:, : self.printed.width] / self.spread[:, None])[variables]

    @cached_property
    def deviations(self) -> Ball:
        """Of the variables as the matrix has them, in a column."""
        return self.matrix.diagonal().sqrt()[:, None]

    @cached_property
    def correlations(self) -> Ball:
        return self.matrix / self.deviations / self.deviations.T

    @cached_property
    def is_singular(self) -> bool:
        """Whatever the variables' units."""
        return bool(np.linalg.eigvalsh(self.correlations.middle)[0] < 1e-10)


@dataclass(frozen=True, eq=False)
class Frame:
    kind: Kind
    scaled: Scaled
    #: Variables by components: unit eigenvectors, loadings, or the canonical weights of X above those of Y.
    basis: Ball
    #: Eigenvalues, variances or canonical correlations; there may be more of them than columns of the basis.
    values: Ball
    retained: int
    phi: Ball | None = None
    #: The trace of the matrix that was factored, with communalities on its diagonal if they were put there.
    common: Ball | None = None
    #: The variances of the noise, where a program reports its own and not what the loadings leave.
    noise: Ball | None = None
    #: Groups of components with equal values, which any rotation may mix.
    ties: Sequence[range] = ()
    #: It comes from an iteration, so its radii are tolerances and not bounds.
    iterated: bool = False
    #: The order of its components, and whether its ties were turned, once it is arranged as the table prints it.
    order: tuple[int, ...] = ()
    is_turned: bool = False
    _known: dict[object, Ball] = field(default_factory=dict, init=False)

    def get(self, compute: Callable[["Frame"], Ball]) -> Ball:
        if compute not in self._known:
            self._known[compute] = compute(self)
        return self._known[compute]

    @property
    def width(self) -> int:
        return int(self.basis.middle.shape[1])

    def ordered(self, first: Sequence[int]) -> "Frame":
        """With these components first, and the rest after them as they were."""
        order = [*first, *sorted(set(range(max(len(self.values), self.width))) - set(first))]
        columns = order[: self.width]
        phi = self.phi and self.phi[np.ix_(columns, columns)]
        values = self.values[[j for j in order if j < len(self.values)]]
        return replace(self, basis=self.basis[:, columns], values=values, phi=phi, order=tuple(columns))

    def turned(self, turn: Floats, slack: Floats) -> "Frame":
        """`turn` mixes tied components. It was fitted to rounded digits, so its entries are known only to `slack`."""
        return replace(self, basis=self.basis @ Ball(turn, slack), is_turned=True)
