"""A matrix known exactly, which can be approximated to any precision with a known error."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from verify.certified import rounding
from verify.certified.fixed import NOTHING, Fixed, Floats, Whole, bit_lengths, shifted
from verify.certified.limbs import BITS, Limbs, kind_for
from verify.certified.spectra import Uncertified
from verify.datafiles.spelling import many_decimal_parts, plain_cells
from verify.evidence import InputError

MAX_EXTRA_BITS = 20_000
_MAX_EXPONENT = 2**19
# So many cells of text are parsed at a time, so that the work stays in the cache.
_PARSED = 2**14
_to_int: Any = np.frompyfunc(int, 1, 1)


class Source(ABC):
    shape: tuple[int, ...]

    @abstractmethod
    def integers(self, bits: int) -> tuple[Whole, int]:
        """Integers, the largest of about `bits` bits, and an exponent: each true entry is within 2**exponent of its
        integer times 2**exponent. The exponent of the zero matrix is NOTHING."""

    @abstractmethod
    def balls(self) -> Any:
        """An `arb_mat` that encloses the matrix, at flint's working precision."""

    def table(self) -> Any:
        """`balls` in an array of objects."""
        return np.array(self.balls().tolist(), dtype=object)

    def fixed(self, bits: int, kind: type[Fixed]) -> tuple[Fixed, int]:
        """The matrix to `bits` bits, and an exponent e such that each entry is off by at most 2**e."""
        integers, exponent = self.integers(bits)
        return kind.of(integers, 0 if exponent == NOTHING else exponent), exponent

    def floats(self) -> tuple[Floats, int, float]:
        """Floats of size at most 1, an exponent, and a bound on the Frobenius norm of the floats' error."""
        integers, exponent = self.integers(90)
        if exponent == NOTHING:
            return np.zeros(self.shape), 0, 0.0
        floats, top = rounding.normalised(integers.astype(float))
        error = rounding.U * rounding.frobenius(floats) + math.ldexp(math.sqrt(floats.size), -top)
        return floats, exponent + top, error * rounding.UP


class Binary(Source):
    """Finite floats, each standing for its exact value."""

    def __init__(self, entries: Floats) -> None:
        self.entries, self.shape = entries, entries.shape

    def integers(self, bits: int) -> tuple[Whole, int]:
        if bits > 1000 or not self.entries.any():
            return self.rational().integers(bits)
        scaled, exponent = rounding.normalised(self.entries)
        return _to_int(np.rint(np.ldexp(scaled, bits))), exponent - bits

    def fixed(self, bits: int, kind: type[Fixed]) -> tuple[Fixed, int]:
        if kind is Limbs and self.entries.any():
            scaled, exponent = rounding.normalised(self.entries)
            # The remainder after the last digit is under half a unit of it; underflow adds less than 2**-1000.
            count = bits // BITS + 2
            if bits < 900:
                return Limbs.near(scaled, exponent, count), (exponent // BITS - count + 1) * BITS
        return super().fixed(bits, kind)

    def floats(self) -> tuple[Floats, int, float]:
        return *rounding.normalised(self.entries), 0.0

    def balls(self) -> Any:
        return arb_mat(self.entries.tolist())

    def rational(self) -> "Rational":
        fractions, exponents = np.frexp(self.entries)
        mantissas = np.ldexp(fractions, 53).astype(np.int64).astype(object)
        places = np.where(fractions == 0, 0, exponents - 53)
        return Rational(mantissas << np.maximum(places, 0).astype(object), 1 << np.maximum(-places, 0).astype(object))


class Rational(Source):
    """Integer numerators over positive denominators: one for each entry, or one for all."""

    def __init__(self, numerators: Whole, denominators: Whole | int) -> None:
        self.numerators, self.shape = numerators, numerators.shape
        self.denominators = np.broadcast_to(np.asarray(denominators, dtype=object), self.shape)

    def integers(self, bits: int) -> tuple[Whole, int]:
        sizes = (bit_lengths(self.numerators) - bit_lengths(self.denominators))[self.numerators != 0]
        if not sizes.size:
            return self.numerators, NOTHING
        exponent = sizes.max() - bits
        whole = shifted(self.numerators, -exponent).copy()
        whole //= self.denominators  # In place, which halves the memory.
        return whole, exponent

    def balls(self) -> Any:
        return arb_mat(
            *self.shape, [arb(fmpq(*pair)) for pair in zip(self.numerators.flat, self.denominators.flat, strict=True)]
        )

    def by_columns(self) -> tuple[Whole, list[int]]:
        """The numerators, in a new array, over one denominator a column."""
        common = [math.lcm(*set(column)) for column in self.denominators.T.tolist()]
        return self.numerators * (np.array(common, dtype=object) // self.denominators), common

    def pieces(self, step: int) -> tuple[Iterator[Fixed], list[int]]:
        """`by_columns`, `step` rows at a time, because long integers take many digits each."""
        integers, denominators = self.by_columns()
        kind = kind_for(*self.shape)
        return (kind.of(integers[start : start + step], 0) for start in range(0, len(integers), step)), denominators


class Decimals(Rational):
    """Signs times sizes times powers of ten. Those of up to 19 digits reach their moments without Python integers."""

    def __init__(self, signs: Whole, sizes: Whole, powers: Whole) -> None:
        self.parts = self.signs, self.sizes, self.powers = signs, sizes, powers
        self.shape = sizes.shape

    @classmethod
    def of(cls, cells: Whole, plain: bool = False) -> Self | None:
        """None unless every cell is plain decimal text; `plain` says that this is known."""
        flat = cells.ravel().tolist()
        if not (plain or (set(map(type, flat)) == {str} and plain_cells(flat))):
            return None
        pieces = []
        for start in range(0, len(flat), _PARSED):
            if (piece := many_decimal_parts(flat[start : start + _PARSED])) is None:
                return None
            pieces.append(piece)
        return cls(*(np.concatenate(part).reshape(cells.shape) for part in zip(*pieces, strict=True)))

    def is_spelled_symmetrically(self) -> bool:
        return all(np.array_equal(part, part.T) for part in self.parts)

    def times_ten_to(self, places: Whole) -> Any:
        """The signed digits as Python integers, moved left by `places`."""
        whole = self.sizes.astype(object)
        whole *= self.signs
        whole *= powers_of_ten(places)
        return whole

    @cached_property
    def numerators(self) -> Any:  # type: ignore[override]
        return self.times_ten_to(np.maximum(self.powers, 0))

    @cached_property
    def denominators(self) -> Any:  # type: ignore[override]
        return powers_of_ten(np.maximum(-self.powers, 0))

    @cached_property
    def _aligned(self) -> tuple[Whole, list[int]]:
        """How many places each mantissa moves to stand over its column's denominator, and those denominators."""
        lowest = np.minimum(self.powers.min(axis=0), 0)
        return self.powers - lowest, powers_of_ten(-lowest).tolist()

    def by_columns(self) -> tuple[Whole, list[int]]:
        places, denominators = self._aligned
        return self.times_ten_to(places), denominators

    def by_columns_as_floats(self) -> tuple[Floats, list[int]] | None:
        """The same, if floats hold the numerators exactly."""
        places, denominators = self._aligned
        if self.sizes.dtype == object or places.max() > 15:
            return None
        numerators = self.sizes * (10 ** np.arange(16)).astype(float)[places]
        return (numerators * self.signs, denominators) if numerators.max() < 2**53 else None

    def floats(self) -> tuple[Floats, int, float]:
        """Short decimals are quotients of two exact floats, which round once."""
        if self.sizes.max() > 2**53 or self.powers.max() > 0 or self.powers.min() < -22:
            return super().floats()
        tens = powers_of_ten(np.arange(23)).astype(float)
        floats, exponent = rounding.normalised(self.sizes.astype(float) * self.signs / tens[-self.powers])
        return floats, exponent, rounding.U * rounding.frobenius(floats) * rounding.UP if floats.any() else 0.0

    def pieces(self, step: int) -> tuple[Iterator[Fixed], list[int]]:
        places, denominators = self._aligned
        if self.sizes.dtype == object or places.max() > 100:
            return super().pieces(step)
        tens = Limbs.of(powers_of_ten(np.arange(places.max() + 1)), 0)

        def piece(cut: slice) -> Limbs:
            halves = np.array(np.divmod(self.sizes[cut], 1 << BITS)[::-1], np.int64) * self.signs[cut]
            return Limbs(halves, 0, 1 << (64 - BITS)) * Limbs(tens.digits[:, places[cut]], 0, tens.bound)

        return (piece(slice(start, start + step)) for start in range(0, len(places), step)), denominators


def powers_of_ten(places: Whole) -> Any:
    needed = [10**place if count else 0 for place, count in enumerate(np.bincount(places.ravel()))]
    return np.array(needed, object)[places]


class Enclosed(Source):
    """Real numbers that are not all rational, given by a function that encloses them at flint's working precision."""

    def __init__(self, shape: tuple[int, ...], enclose: Callable[[], Any]) -> None:
        self.shape, self.enclose = shape, enclose

    def balls(self) -> Any:
        return self.enclose()

    def integers(self, bits: int) -> tuple[Whole, int]:
        extra = 40
        while extra <= MAX_EXTRA_BITS:
            with ctx.workprec(bits + extra):
                entries = self.enclose().entries()
                if all(entry.is_zero() for entry in entries):
                    return np.zeros(self.shape, dtype=object), NOTHING
                if all(entry.is_finite() for entry in entries):
                    exponent = _size([entry.mid() for entry in entries]) - bits
                    if _size([entry.rad() for entry in entries]) < exponent:
                        if abs(exponent) > _MAX_EXPONENT:
                            raise InputError(f"the size of the largest entry is past the limit of 2**±{_MAX_EXPONENT}")
                        pairs = (entry.mid().man_exp() for entry in entries)
                        halves = [shifted(int(digits), int(power) - exponent + 1) for digits, power in pairs]
                        return (np.array(halves, dtype=object).reshape(self.shape) + 1) >> 1, exponent
            extra *= 4
        raise Uncertified("the entries could not be told from zero, or evaluated as real numbers")


def _size(points: Sequence[Any]) -> int:
    """An exponent k with every point below 2**k in size."""
    pairs = (point.man_exp() for point in points)
    return max((int(power) + digits.bit_length() for digits, power in pairs if digits), default=NOTHING)


def rational(source: Source) -> Rational:
    if isinstance(source, Binary):
        return source.rational()
    assert isinstance(source, Rational)
    return source


def joined(sources: Sequence[Source], axis: int) -> Source:
    """The matrices one below another (axis 0) or side by side (axis 1)."""
    if len(sources) == 1:
        return sources[0]
    if all(isinstance(source, Binary) for source in sources):
        return Binary(np.concatenate([source.entries for source in sources if isinstance(source, Binary)], axis))
    if len(decimals := [source for source in sources if isinstance(source, Decimals)]) == len(sources):
        return Decimals(*(np.concatenate(part, axis) for part in zip(*(each.parts for each in decimals), strict=True)))
    if any(isinstance(source, Enclosed) for source in sources):
        shape = list(sources[0].shape)
        shape[axis] = sum(source.shape[axis] for source in sources)
        return Enclosed(
            tuple(shape), lambda: arb_mat(np.concatenate([part.table() for part in sources], axis).tolist())
        )
    parts = [rational(source) for source in sources]
    numerators = np.concatenate([part.numerators for part in parts], axis)
    return Rational(numerators, np.concatenate([part.denominators for part in parts], axis))
