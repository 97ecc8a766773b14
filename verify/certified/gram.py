"""The exact count, sums and cross-products of rows of data."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from operator import add, mul

import numpy as np
from numpy.typing import NDArray

from verify.certified import rounding
from verify.certified.fixed import Floats, Whole, shifted
from verify.certified.limbs import BITS, TERMS, Limbs
from verify.certified.sources import Binary, Decimals, Rational, Source
from verify.certified.spectra import dyadic
from verify.evidence import InputError

#: Rows that share their columns' scales. With _MAX_SLICES slices, their sums of products stay under 2**62.
BLOCK_ROWS = 16 * TERMS
_MAX_SLICES = 8
#: A scaled float of at least this size ends within those slices.
_SMALLEST = 2.0 ** (52 - BITS * (_MAX_SLICES - 1))
_MAX_BITS = 100_000
# NumPy is slow along short rows, so fewer columns than this are stored by column.
_NARROW = 32


@dataclass(frozen=True, eq=False, repr=False)
class Moments:
    """The exact first and second moments of a data set. Those of two sets of rows add, in any order."""

    count: int
    #: Column j is a whole multiple of `_units[j]`; the sums and products are of those multiples.
    _units: tuple[Fraction, ...]
    _sums: Whole
    #: The lower triangle, by rows.
    _products: Whole
    #: The variables, where the data named them.
    names: tuple[str, ...] | None = None

    @property
    def size(self) -> int:
        """The number of variables."""
        return len(self._units)

    @property
    def sums(self) -> list[Fraction]:
        return [total * unit for total, unit in zip(self._sums, self._units, strict=True)]

    @property
    def means(self) -> list[Fraction]:
        return [total / self.count for total in self.sums]

    @property
    def gram(self) -> list[list[Fraction]]:
        """The centred Gram matrix: the sum over the rows of (x - mean)(x - mean)'."""
        return self.covariance(self.count - 1)

    def covariance(self, ddof: int = 1) -> list[list[Fraction]]:
        """The centred Gram matrix over count - ddof."""
        numerators, denominator = self.covariance_ratio(ddof)
        return [[Fraction(entry, denominator) for entry in row] for row in numerators.tolist()]

    def covariance_ratio(self, ddof: int = 1) -> tuple[Whole, int]:
        """The covariance as an array of Python integers and one denominator, in lowest terms."""
        unit = _common(*self._units)
        sums, products = self._in_units((unit,) * self.size)
        factor = unit**2 / (self.count * divisor(self.count, ddof))
        rows, columns = np.tril_indices(self.size)
        return _lowest_terms(self.count * products - sums[rows] * sums[columns], factor)

    def products_ratio(self) -> tuple[Whole, int]:
        """X'X without centring, in the same form."""
        unit = _common(*self._units)
        return _lowest_terms(self._in_units((unit,) * self.size)[1], unit**2)

    def _scaled(self, factors: Iterable[Fraction]) -> "Moments":
        return replace(self, _units=tuple(map(mul, self._units, factors)))

    def _in_units(self, units: tuple[Fraction, ...]) -> tuple[Whole, Whole]:
        if units == self._units:
            return self._sums, self._products
        factors = np.array([int(own / unit) for own, unit in zip(self._units, units, strict=True)], dtype=object)
        rows, columns = np.tril_indices(self.size)
        return self._sums * factors, self._products * factors[rows] * factors[columns]

    def __add__(self, other: "Moments") -> "Moments":
        if self.size != other.size or (self.names and other.names and self.names != other.names):
            first, second = (", ".join(part.names or ()) or f"{part.size} columns" for part in (self, other))
            raise InputError(f"the chunks have different columns: {first}; then {second}")
        units = tuple(map(_common, self._units, other._units))
        (sums, products), (other_sums, other_products) = self._in_units(units), other._in_units(units)
        return Moments(self.count + other.count, units, sums + other_sums, products + other_products, self.names)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Moments):
            return NotImplemented
        return (self.count, self.sums, self.gram) == (other.count, other.sums, other.gram)

    def __repr__(self) -> str:
        return f"Moments({self.count} rows, {self.size} variables)"


def divisor(count: int, ddof: int) -> int:
    if not isinstance(ddof, int | np.integer) or ddof < 0:
        raise InputError(f"ddof must be a whole number, 0 or more, not {ddof!r}")
    if count <= ddof:
        raise InputError(f"a variance with ddof = {ddof} needs more than {ddof} rows, but there are {count}")
    return count - int(ddof)


def _lowest_terms(triangle: Whole, factor: Fraction) -> tuple[Whole, int]:
    """The symmetric matrix. What follows then depends on its value alone, and not on how the rows were cut."""
    shared = math.gcd(factor.denominator, *triangle)
    triangle = triangle if shared == 1 else triangle // shared
    size = math.isqrt(2 * len(triangle))
    matrix, lower = np.empty((size, size), object), np.tri(size, dtype=bool)
    matrix[lower] = matrix.T[lower] = triangle if factor.numerator == 1 else triangle * factor.numerator
    return matrix, factor.denominator // shared


def _common(*units: Fraction) -> Fraction:
    """The largest fraction of which all are whole multiples."""
    numerators, denominators = zip(*(unit.as_integer_ratio() for unit in units), strict=True)
    return Fraction(math.gcd(*numerators), math.lcm(*denominators))


def moments_of(rows: Source, names: tuple[str, ...] | None = None) -> Moments:
    """The moments of at most BLOCK_ROWS rows."""
    if not isinstance(rows, Binary | Rational):
        raise InputError("exact moments need rational data, but some entries are irrational")
    assert rows.shape[0] <= BLOCK_ROWS
    rounding.check_arithmetic()
    return replace(_of_floats(rows.entries) if isinstance(rows, Binary) else _of_fractions(rows), names=names)


def _of_fractions(rows: Rational) -> Moments:
    if isinstance(rows, Decimals) and (short := rows.by_columns_as_floats()):
        return _of_floats(short[0])._scaled(Fraction(1, part) for part in short[1])
    pieces, denominators = rows.pieces(TERMS)
    if max(denominators).bit_length() > _MAX_BITS:
        raise InputError(f"the fractions of a column need a common denominator past the limit of {_MAX_BITS} bits")
    parts = zip(*((piece.column_sums(), piece.T @ piece) for piece in pieces), strict=True)
    sums, products = (shifted(*reduce(add, part).integers()) for part in parts)
    units = tuple(Fraction(1, part) for part in denominators)
    return Moments(rows.shape[0], units, sums[0], products[np.tril_indices(len(units))])


def _of_floats(rows: Floats) -> Moments:
    """Cut the floats into slices of BITS bits on a grid for each column; BLAS multiplies the slices exactly."""
    rows = np.asfortranarray(rows) if rows.shape[1] < _NARROW else rows
    exponents = np.frexp(np.maximum(rows.max(axis=0), -rows.min(axis=0)))[1] - (BITS - 1)
    if exponents.min() < -1000:
        rows_scaled = np.ldexp(rows, -exponents)  # The factor itself would overflow.
        if np.array_equal(np.ldexp(rows_scaled, exponents), rows):
            return _of_floats(rows_scaled)._scaled(dyadic(1, power) for power in exponents.tolist())
        return _of_fractions(Binary(rows).rational())
    totals = _Totals(np.ldexp(1.0, -exponents))
    left_over = np.concatenate([totals.add(rows[start : start + TERMS]) for start in range(0, len(rows), TERMS)])
    found = totals.moments(len(rows) - len(left_over), exponents.tolist())
    return found + _of_fractions(Binary(left_over).rational()) if len(left_over) else found


class _Totals:
    """Sums and products of slices, by level: slice k counts 2**(-BITS * k), and a product of two their sum."""

    def __init__(self, scales: Floats) -> None:
        self.scales = scales
        self.sums: list[NDArray[np.int64]] = []
        self.products: list[NDArray[np.int64]] = []

    def add(self, rows: Floats) -> Floats:
        """Add at most TERMS rows, and return those left out for an entry too small for the grid."""
        rest = rows * self.scales
        left_out = ((np.abs(rest) < _SMALLEST) & (rows != 0)).any(axis=1)
        rest[left_out] = 0
        slices: list[Floats] = []
        while True:
            slices.append(np.rint(rest))
            self._add_last(slices)
            rest -= slices[-1]
            unfinished = (rest != 0).any(axis=1)
            if not unfinished.any():
                return rows.compress(left_out, axis=0)
            # A few rows with small entries should not cost all the others a slice.
            if 2 * np.count_nonzero(unfinished) < len(rest):
                rest, slices = rest[unfinished], [piece[unfinished] for piece in slices]
            rest *= 2.0**BITS

    def _add_last(self, slices: list[Floats]) -> None:
        *earlier, last = slices
        size, k = len(self.scales), len(earlier)
        self.sums += [np.zeros(size, np.int64) for _ in range(k + 1 - len(self.sums))]
        self.products += [np.zeros((size, size), np.int64) for _ in range(2 * k + 1 - len(self.products))]
        self.sums[k] += (np.ones(len(last)) @ last).astype(np.int64)
        self.products[2 * k] += (last.T @ last).astype(np.int64)
        for l, piece in enumerate(earlier):
            self.products[k + l] += 2 * (last.T @ piece).astype(np.int64)  # `moments` takes the symmetric part.

    def moments(self, count: int, exponents: list[int]) -> Moments:
        lowest = len(self.sums) - 1
        lower = np.tri(len(exponents), dtype=bool)
        halved = np.array([(part + part.T)[lower] >> 1 for part in reversed(self.products)])
        products = shifted(*Limbs(halved, 0, 2**62).integers())
        sums = shifted(*Limbs(np.array(self.sums[::-1])[:, None], 0, 2**62).integers())[0]
        return Moments(count, tuple(dyadic(1, exponent - BITS * lowest) for exponent in exponents), sums, products)
