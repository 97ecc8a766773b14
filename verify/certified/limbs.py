"""Large exact matrices, cut into short signed digits so that BLAS forms their products without a rounding error."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from verify.certified.fixed import NOTHING, Fixed, Floats, Integers, Whole, shifted, top_exponent

#: Digits are at most 2**(BITS - 1) in size, so TERMS of their products sum to at most 2**53, which float64 holds.
BITS = 22
TERMS = 2048
_HALF = 1 << (BITS - 1)
_ROOM = 1 << 62
_LARGEST_SMALL_PRODUCT = 2500


def kind_for(rows: int, columns: int) -> type[Fixed]:
    return Integers if rows * columns * min(rows, columns) <= _LARGEST_SMALL_PRODUCT else Limbs


class Limbs(Fixed):
    """The sum of digits[i] * 2**(BITS * (level + i)). Carries wait until a product needs short digits."""

    def __init__(self, digits: NDArray[np.int64], level: int, bound: int) -> None:
        #: `bound` is at least the size of every digit.
        self.digits, self.level, self.bound = digits, level, bound

    @classmethod
    def of(cls, integers: Whole, exponent: int) -> Self:
        level, places = divmod(exponent, BITS)
        entries = shifted(integers, places).ravel().tolist()
        count = max(map(int.bit_length, entries)) // BITS + 1
        size = count * BITS // 8 + 4
        raw = b"".join([entry.to_bytes(size, "little", signed=True) for entry in entries])
        digits = np.empty((count, len(entries)), np.int64)
        for index in range(count):
            byte, bit = divmod(index * BITS, 8)
            digits[index] = np.ndarray(len(entries), "<i4", raw, byte, (size,)) >> bit
        digits[:-1] &= 2 * _HALF - 1  # The top digit keeps the sign.
        return cls(digits.reshape(count, *integers.shape), level, 2 * _HALF)

    @classmethod
    def near(cls, floats: Floats, exponent: int = 0, count: int = 3) -> Self:
        """Each entry is rounded to the nearest unit of the last of `count` digits."""
        top = (top_exponent(floats) + exponent) // BITS
        rest = np.ldexp(floats, exponent - BITS * top)
        digits = np.empty((count, *floats.shape), np.int64)
        for index in reversed(range(count)):
            digits[index] = digit = np.rint(rest)
            rest -= digit
            rest *= 2.0**BITS
        return cls(digits, top - count + 1, _HALF)._trimmed()

    def _settled(self) -> Self:
        """Carry, in place, until every digit is short."""
        if self.bound <= _HALF:
            return self
        digits = np.zeros((len(self.digits) + self.bound.bit_length() // BITS + 1, *self.digits.shape[1:]), np.int64)
        digits[: len(self.digits)] = self.digits
        carry = np.zeros(digits.shape[1:], np.int64)
        for digit in digits:
            digit += carry
            digit += _HALF
            np.right_shift(digit, BITS, out=carry)
            digit &= 2 * _HALF - 1
            digit -= _HALF
        self.digits, self.bound = digits, _HALF
        return self._trimmed()

    def _trimmed(self) -> Self:
        while len(self.digits) > 1 and not self.digits[-1].any():
            self.digits = self.digits[:-1]
        while len(self.digits) > 1 and not self.digits[0].any():
            self.digits, self.level = self.digits[1:], self.level + 1
        return self

    def integers(self) -> tuple[Whole, int]:
        digits = self._settled().digits
        return _joined(digits), self.level * BITS

    def floats(self) -> tuple[Floats, int]:
        digits = self._settled().digits
        total = np.zeros(digits.shape[1:])
        for digit in digits[-4:]:
            total *= 2.0**-BITS
            total += digit
        return total, (self.level + len(digits) - 1) * BITS

    def magnitude(self) -> int:
        top = self._settled().digits[-1]
        largest = max(int(top.max()), -int(top.min()))
        # The lower digits add less than one unit of the top one.
        return largest.bit_length() + (self.level + len(self.digits) - 1) * BITS if largest else NOTHING

    def truncated(self, floor: int) -> Self:
        if floor // BITS <= self.level:
            return self
        self._settled()
        dropped = max(0, floor // BITS - self.level)
        if dropped >= len(self.digits):
            return type(self)(np.zeros_like(self.digits[:1]), self.level, _HALF)
        return type(self)(self.digits[dropped:], self.level + dropped, _HALF)

    def column_sums(self) -> Self:
        digits = self._settled().digits
        return type(self)(digits.sum(axis=1, keepdims=True), self.level, _HALF * digits.shape[1])

    @property
    def T(self) -> Self:
        return type(self)(self._settled().digits.transpose(0, 2, 1), self.level, _HALF)

    def _combined(self, other: Self, operation: np.ufunc) -> Self:
        if self.bound + other.bound > _ROOM:
            self._settled()
            other._settled()
        level = min(self.level, other.level)
        top = max(self.level + len(self.digits), other.level + len(other.digits))
        digits = np.zeros((top - level, *self.digits.shape[1:]), np.int64)
        digits[self.level - level :][: len(self.digits)] = self.digits
        part = digits[other.level - level :][: len(other.digits)]
        operation(part, other.digits, out=part)
        return type(self)(digits, level, self.bound + other.bound)

    def __add__(self, other: Self) -> Self:
        return self._combined(other, np.add)

    def __sub__(self, other: Self) -> Self:
        return self._combined(other, np.subtract)

    def __mul__(self, other: Self) -> Self:
        left, right = self._settled().digits, other._settled().digits
        shape = np.broadcast_shapes(left.shape[1:], right.shape[1:])
        digits = np.zeros((len(left) + len(right) - 1, *shape), np.int64)
        for index, digit in enumerate(right):
            digits[index : index + len(left)] += left * digit
        return type(self)(digits, self.level + other.level, min(len(left), len(right)) * _HALF**2)

    def __matmul__(self, other: Self) -> Self:
        left, right = self._settled().digits, other._settled().digits
        count, rows, inner = left.shape
        level = self.level + other.level
        if min(count, len(right)) * inner * _HALF**2 > _ROOM:
            halves = (slice(inner // 2), slice(inner // 2, None))
            first, second = (
                type(self)(left[:, :, half], level, _HALF) @ type(self)(right[:, half], 0, _HALF) for half in halves
            )
            return first + second
        digits = np.zeros((count + len(right) - 1, rows, right.shape[2]), np.int64)
        for start in range(0, inner, TERMS):
            stacked = left[:, :, start : start + TERMS].astype(float, order="C").reshape(count * rows, -1)
            for index, digit in enumerate(right[:, start : start + TERMS]):
                part = digits[index : index + count]
                product = (stacked @ digit.astype(float)).reshape(part.shape)
                np.add(part, product, out=part, dtype=np.int64, casting="unsafe")
        return type(self)(digits, level, min(count, len(right)) * inner * _HALF**2)


def _joined(digits: NDArray[np.int64]) -> Any:
    """Short digits as Python integers, by halves so that long ones take no quadratic time."""
    if len(digits) <= 2:
        return (digits[0] if len(digits) == 1 else digits[0] + (digits[1] << BITS)).astype(object)
    half = (len(digits) + 2) // 4 * 2
    return _joined(digits[:half]) + (_joined(digits[half:]) << (half * BITS))
