"""The raw material of inputs: random matrices with a chosen spectrum, and designs that are exact in floating point."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.methods.inputs import EPS, Floats

PATTERNS = ("distinct", "tied", "nearly tied", "graded", "flat", "singular")


@dataclass(frozen=True)
class Structure:
    """What Hypothesis draws. The entries then come from a seeded generator."""

    #: Rows beyond the fewest that the method can take.
    spare_rows: int
    columns: int
    #: A second size: components, classes, or the columns of another block.
    other: int
    pattern: str
    #: Powers of two.
    scale: int
    offset: int


def hadamard(order: int) -> Floats:
    """Sylvester's matrix, for a power of two. Its columns are orthogonal, and all but the first have mean 0."""
    index = np.arange(order)
    return np.asarray((-1.0) ** np.bitwise_count(index[:, None] & index), dtype=np.float64)


def turn(angle: float) -> Floats:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def block_diagonal(first: Floats, second: Floats) -> Floats:
    return np.block(
        [[first, np.zeros((len(first), second.shape[1]))], [np.zeros((len(second), first.shape[1])), second]]
    )


@dataclass(frozen=True)
class Draw:
    rng: np.random.Generator
    eps: float = EPS
    strict: bool = False

    def power(self, exponent: float) -> float:
        """2^exponent in float64, and the power of two that is as hard on a shorter type."""
        return float(2.0 ** round(exponent * np.log2(self.eps) / np.log2(EPS)))

    def between(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high, endpoint=True))

    def normal(self, *shape: int) -> Floats:
        return self.rng.standard_normal(shape)

    def basis(self, rows: int, columns: int, centred: bool = False) -> Floats:
        """Random orthonormal columns."""
        block = self.normal(rows, columns)
        basis, triangle = np.linalg.qr(block - block.mean(axis=0) if centred else block)
        return np.asarray(basis * np.sign(triangle.diagonal()))

    def mixing(self, size: int, condition: float = 3.0) -> Floats:
        """A dense square matrix with that condition number."""
        return (self.basis(size, size) * np.geomspace(1, 1 / condition, size)) @ self.basis(size, size)

    def data(self, rows: int, columns: int) -> Floats:
        """Correlated columns with unequal variances and means."""
        return 2.7 * self.normal(rows, columns) @ self.mixing(columns) + self.rng.uniform(-3, 3, columns)

    def spectral(self, rows: int, columns: int, values: Sequence[float] | Floats) -> Floats:
        """Centred, dense data whose principal standard deviations are `values`; there are fewer of them than rows."""
        left, right = self.basis(rows, len(values), centred=True), self.basis(columns, len(values))
        return np.asarray((left * values) @ right.T * np.sqrt(rows))

    def contrasts(self, rows: int, columns: int) -> Floats:
        """Orthogonal columns of +-1 with mean 0; `rows` is a power of two."""
        return hadamard(rows)[:, 1 + self.rng.permutation(rows - 1)[:columns]]

    def designed(self, rows: int, values: Sequence[float]) -> Floats:
        """Data of mean exactly 0, whose principal standard deviations are exactly these 4 or 16 powers of two."""
        return np.asarray((self.contrasts(rows, len(values)) * values) @ hadamard(len(values)) / np.sqrt(len(values)))

    def whole(self, rows: int, columns: int, largest: int = 3) -> Floats:
        return self.rng.integers(-largest, largest, (rows, columns), endpoint=True).astype(np.float64)

    def spectrum(self, pattern: str, size: int) -> Floats:
        """Descending values from 1 down."""
        levels = self.rng.choice([1.0, 0.6, 0.25], size)
        patterns: dict[str, Any] = {
            "distinct": self.rng.uniform(0.1, 1, size),
            "tied": levels,
            "nearly tied": levels * (1 + self.power(-self.between(8, 44)) * np.arange(size)),
            "graded": np.geomspace(1, self.power(-self.between(8, 44)), size),
            "flat": 1 - 0.01 * self.rng.random(size),
            "singular": self.rng.uniform(0.1, 1, size) * (np.arange(size) < self.between(1, max(1, size - 1))),
        }
        values = np.sort(patterns[pattern])[::-1]
        return np.asarray(values / values[0])
