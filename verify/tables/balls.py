"""Arrays of numbers known to within a radius, so that a formula written once also carries its error."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from verify.methods.inputs import EPS, Floats


@dataclass(frozen=True, eq=False)
class Ball:
    """Each true value is within `radius` of `middle`. A radius that is not finite means that nothing is known."""

    middle: Floats
    radius: Floats

    @classmethod
    def around(cls, middle: ArrayLike, radius: ArrayLike = 0.0) -> Self:
        """Every result passes through here, where its own rounding, and that of its radius, is added."""
        centre = np.asarray(middle, dtype=np.float64)
        return cls(centre, np.asarray(radius, dtype=np.float64) * (1 + 8 * EPS) + EPS * np.abs(centre))

    def __len__(self) -> int:
        return len(self.middle)

    def __getitem__(self, index: Any) -> "Ball":
        return Ball(self.middle[index], self.radius[index])

    @property
    def T(self) -> "Ball":
        return Ball(self.middle.T, self.radius.T)

    def diagonal(self) -> "Ball":
        return Ball(self.middle.diagonal(), self.radius.diagonal())

    def __add__(self, other: "Ball | ArrayLike") -> "Ball":
        other = _ball(other)
        return Ball.around(self.middle + other.middle, self.radius + other.radius)

    def __sub__(self, other: "Ball | ArrayLike") -> "Ball":
        other = _ball(other)
        return Ball.around(self.middle - other.middle, self.radius + other.radius)

    def __rsub__(self, other: float) -> "Ball":
        return Ball.around(other - self.middle, self.radius)

    def __mul__(self, other: "Ball | ArrayLike") -> "Ball":
        other = _ball(other)
        radius = np.abs(self.middle) * other.radius + self.radius * (np.abs(other.middle) + other.radius)
        return Ball.around(self.middle * other.middle, radius)

    def __truediv__(self, other: "Ball | ArrayLike") -> "Ball":
        other = _ball(other)
        with np.errstate(all="ignore"):
            ratio = self.middle / other.middle
            radius = (self.radius + np.abs(ratio) * other.radius) / np.maximum(np.abs(other.middle) - other.radius, 0)
        return Ball.around(ratio, radius)

    def __matmul__(self, other: "Ball | ArrayLike") -> "Ball":
        other = _ball(other)
        size = np.abs(other.middle)
        radius = np.abs(self.middle) @ (other.radius + len(other) * EPS * size) + self.radius @ (size + other.radius)
        return Ball.around(self.middle @ other.middle, radius)

    def squared(self) -> "Ball":
        return self * self

    def sqrt(self) -> "Ball":
        """Of a quantity that is known not to be negative."""
        low, root, high = (np.sqrt(np.maximum(self.middle + side * self.radius, 0)) for side in (-1, 0, 1))
        return Ball.around(root, np.maximum(root - low, high - root) + 2 * EPS * high)

    def sum(self, axis: int = 0) -> "Ball":
        return Ball.around(self.middle.sum(axis), self._summands(axis).sum(axis))

    def cumsum(self) -> "Ball":
        return Ball.around(self.middle.cumsum(), self._summands(0).cumsum())

    def cumprod(self) -> "Ball":
        products = list(accumulate((self[n] for n in range(len(self))), Ball.__mul__))
        return Ball(np.array([one.middle for one in products]), np.array([one.radius for one in products]))

    def _summands(self, axis: int) -> Floats:
        return np.asarray(self.radius + self.middle.shape[axis] * EPS * np.abs(self.middle))


def _ball(value: Ball | ArrayLike) -> Ball:
    return value if isinstance(value, Ball) else Ball.around(value)
