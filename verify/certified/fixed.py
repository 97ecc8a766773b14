"""Exact arithmetic on matrices whose entries are integers times one power of two.

Two kinds share one interface: `Integers` holds Python integers and suits small matrices, `limbs.Limbs` large ones.
"""

import math
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
#: Python integers in an array of objects.
Whole = NDArray[Any]

#: The magnitude of a zero matrix: below any that occurs.
NOTHING = -(10**9)

bit_lengths = np.frompyfunc(int.bit_length, 1, 1)


def shifted(integers: Any, places: int) -> Any:
    """`integers` times 2**places, rounded down."""
    return integers << places if places > 0 else integers >> -places if places else integers


class Fixed(ABC):
    """Sums and products are exact. Only `near`, `truncated` and `floats` lose anything."""

    @classmethod
    @abstractmethod
    def of(cls, integers: Whole, exponent: int) -> Self:
        """Exactly `integers` * 2**exponent."""

    @classmethod
    @abstractmethod
    def near(cls, floats: Floats, exponent: int = 0) -> Self:
        """About `floats` * 2**exponent: the largest entry keeps at least 44 bits."""

    @abstractmethod
    def integers(self) -> tuple[Whole, int]:
        """The inverse of `of`."""

    @abstractmethod
    def floats(self) -> tuple[Floats, int]:
        """Floats and an exponent that give the matrix to within 2**-50 of its largest entry."""

    @abstractmethod
    def magnitude(self) -> int:
        """An exponent k with every entry at most 2**k in size, and no more than 3 too large."""

    @abstractmethod
    def truncated(self, floor: int) -> Self:
        """The matrix without its bits below 2**floor, or with a few of them."""

    @abstractmethod
    def column_sums(self) -> Self: ...

    @property
    @abstractmethod
    def T(self) -> Self: ...

    @abstractmethod
    def __add__(self, other: Self) -> Self: ...

    @abstractmethod
    def __sub__(self, other: Self) -> Self: ...

    @abstractmethod
    def __mul__(self, other: Self) -> Self:
        """The entrywise product, with NumPy's broadcasting."""

    @abstractmethod
    def __matmul__(self, other: Self) -> Self: ...

    def plain_floats(self) -> Floats:
        floats, exponent = self.floats()
        return np.ldexp(floats, exponent)


class Integers(Fixed):
    def __init__(self, whole: Whole, exponent: int) -> None:
        self.whole, self.exponent = whole, exponent

    @classmethod
    def of(cls, integers: Whole, exponent: int) -> Self:
        return cls(integers, exponent)

    @classmethod
    def near(cls, floats: Floats, exponent: int = 0) -> Self:
        places = 60 - top_exponent(floats)
        return cls(np.ldexp(floats, places).astype(np.int64).astype(object), exponent - places)

    def integers(self) -> tuple[Whole, int]:
        return self.whole, self.exponent

    def _length(self) -> int:
        return max(map(int.bit_length, self.whole.flat))

    def floats(self) -> tuple[Floats, int]:
        excess = self._length() - 62
        return shifted(self.whole, -excess).astype(float), self.exponent + excess

    def magnitude(self) -> int:
        length = self._length()
        return self.exponent + length if length else NOTHING

    def truncated(self, floor: int) -> Self:
        dropped = floor - self.exponent
        if dropped <= 0:
            return self
        if dropped > self._length():
            return type(self)(self.whole * 0, self.exponent)
        return type(self)(self.whole >> dropped, floor)

    def column_sums(self) -> Self:
        return type(self)(self.whole.sum(axis=0, keepdims=True), self.exponent)

    @property
    def T(self) -> Self:
        return type(self)(self.whole.T, self.exponent)

    def _aligned(self, other: Self) -> tuple[Whole, Whole, int]:
        step = self.exponent - other.exponent
        if step > 0:
            return self.whole << step, other.whole, other.exponent
        return self.whole, shifted(other.whole, -step), self.exponent

    def __add__(self, other: Self) -> Self:
        left, right, exponent = self._aligned(other)
        return type(self)(left + right, exponent)

    def __sub__(self, other: Self) -> Self:
        left, right, exponent = self._aligned(other)
        return type(self)(left - right, exponent)

    def __mul__(self, other: Self) -> Self:
        return type(self)(self.whole * other.whole, self.exponent + other.exponent)

    def __matmul__(self, other: Self) -> Self:
        return type(self)(self.whole.dot(other.whole), self.exponent + other.exponent)


def top_exponent(floats: Floats) -> int:
    """The least k with every entry below 2**k in size."""
    return math.frexp(max(floats.max(), -floats.min()))[1]
