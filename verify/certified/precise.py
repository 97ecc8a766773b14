"""Enclosures to any number of digits: check a guess against a fresh, exact residual. See docs/bounds.md.

Every bound here is a power of two and is carried as its exponent, so the bounds themselves never round.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from mpmath import mp
from mpmath.libmp import from_man_exp

from verify.certified import refine, rounding
from verify.certified.fixed import NOTHING, Fixed, Whole, shifted
from verify.certified.floating import OUT_OF_RANGE
from verify.certified.limbs import kind_for
from verify.certified.limits import check_digits
from verify.certified.sources import Source
from verify.certified.spectra import Array, Cluster, Separation, Uncertified, dyadic, float_above
from verify.certified.threads import few_threads
from verify.evidence import InputError


@dataclass(frozen=True)
class Enclosure:
    """Values and one radius for all, in units of 2**exponent. The radius also bounds each sine times its gap."""

    values: list[int]
    radius: int
    exponent: int
    right: Fixed
    left: Fixed | None = None
    rectangular: bool = False


def bits_for(digits: int, shape: tuple[int, ...]) -> int:
    check_digits(digits, *shape)
    return math.ceil(max(int(digits), 17) * math.log2(10)) + 2 * max(shape).bit_length() + 12


def to_digits(attempt: Callable[[int], Enclosure], digits: int, bits: int) -> Enclosure:
    """Try with more and more bits until the radius is within `digits` digits of the largest value."""
    for _ in range(8):
        found = attempt(bits)
        largest = max(found.values[0], -found.values[-1])
        if not found.radius or found.radius * 10 ** int(digits) <= largest - found.radius:
            return found
        bits *= 2
    raise Uncertified(f"the largest value could not be enclosed to {digits} digits")


def eigh(source: Source, digits: int) -> Enclosure:
    size = source.shape[0]

    def attempt(bits: int) -> Enclosure:
        rounding.check_arithmetic()
        matrix, error = source.fixed(bits + 8, kind_for(size, size))
        if error == NOTHING:
            return Enclosure([0] * size, 0, 0, type(matrix).near(np.eye(size)))
        return certify_eigh(matrix, error, *refine.eigh(matrix, size, bits))

    with few_threads(source.shape):
        return to_digits(attempt, digits, bits_for(digits, source.shape))


def svd(source: Source, digits: int) -> Enclosure:
    def attempt(bits: int) -> Enclosure:
        return enclose_svd(*source.fixed(bits + 8, kind_for(*source.shape)), source.shape, bits)

    with few_threads(source.shape):
        return to_digits(attempt, digits, bits_for(digits, source.shape))


def enclose_svd(matrix: Fixed, error: int, shape: tuple[int, ...], bits: int) -> Enclosure:
    rounding.check_arithmetic()
    rows, columns = shape
    if rows < columns:
        turned = enclose_svd(matrix.T, error, (columns, rows), bits)
        return replace(turned, right=turned.left or turned.right, left=turned.right)
    if matrix.magnitude() == NOTHING:
        near = type(matrix).near
        radius = 0 if error == NOTHING else 4 * rows
        exponent = error if radius else 0
        return Enclosure(
            [0] * columns, radius, exponent, near(np.eye(columns)), near(np.eye(rows, columns)), rows > columns
        )
    return certify_svd(matrix, error, *refine.svd(matrix, columns, bits))


def certify_eigh(matrix: Fixed, error: int, values: list[int], exponent: int, vectors: Fixed) -> Enclosure:
    """The checker, for any symmetric matrix whose entries are within 2**error of those of `matrix`."""
    rounding.defect(vectors.plain_floats())
    residual = matrix @ vectors - vectors * _row(vectors, values, exponent)
    return _enclosure(values, exponent, _radius(residual.magnitude(), error, len(values)), vectors)


def certify_svd(matrix: Fixed, error: int, left: Fixed, values: list[int], exponent: int, right: Fixed) -> Enclosure:
    """The checker for a matrix with no more columns than rows."""
    rounding.defect(rough := left.plain_floats())
    rounding.defect(right.plain_floats())
    if values[-1] < 0:
        raise Uncertified("a computed singular value is negative")
    row = _row(left, values, exponent)
    residual = max((matrix @ right - left * row).magnitude(), (matrix.T @ left - right * row).magnitude())
    found = _enclosure(values, exponent, _radius(residual, error, len(rough)) + 1, right)
    return replace(found, left=left, rectangular=len(rough) > len(values))


def _radius(residual: int, error: int, size: int) -> int:
    """size * (2**residual + 2**error) bounds the true residual's norm, and a factor 2 covers the vectors' defect."""
    return max(residual, error) + (size - 1).bit_length() + 2


def _row(like: Fixed, values: list[int], exponent: int) -> Fixed:
    return type(like).of(np.array([values], dtype=object), exponent)


def _enclosure(values: list[int], exponent: int, radius: int, vectors: Fixed) -> Enclosure:
    if any(first < second for first, second in pairwise(values)):
        raise Uncertified("the computed values are not in order")
    return Enclosure(values, 1 << max(radius - exponent, 0), exponent, vectors)


def clusters(
    found: Enclosure, digits: int | None, drift: Fraction | None = None
) -> tuple[tuple[Cluster, ...], Separation]:
    """`drift` is as in `Separation`; by default, that of rounding orthonormal vectors to float64, if they are."""
    values, radius, count = found.values, found.radius, len(found.values)
    cuts = [0, *(index for index in range(1, count) if values[index - 1] - values[index] > 2 * radius), count]
    touches_zero = found.left is not None and values[-1] <= 2 * radius
    drift = drift or (Fraction(1, 2**52) if digits is None else Fraction(0))
    separation = Separation(values, radius, radius, found.left is not None and not touches_zero, drift)
    partial = touches_zero and found.rectangular
    result = (
        Cluster(start, stop, above(separation.angle(start, stop), digits), partial and stop == count)
        for start, stop in pairwise(cuts)
    )
    return tuple(result), separation


def values_and_radii(found: Enclosure, digits: int | None) -> tuple[Array, Array]:
    if digits is not None:
        whole = np.array([found.values, [found.radius] * len(found.values)], dtype=object)
        values, radii = _mpmath(whole, found.exponent)
        return values, radii
    radius = dyadic(found.radius, found.exponent)
    return rounded([(dyadic(value, found.exponent), radius) for value in found.values], None)


def rounded(balls: list[tuple[Fraction, Fraction]], digits: int | None) -> tuple[Array, Array]:
    """Exact centres and radii as floats or mpmath numbers, each radius grown by the rounding of its centre."""
    try:
        centres = [Fraction(float(centre)) if digits is None else _short(centre, digits) for centre, _ in balls]
        radii = [
            above(radius + abs(centre - new), digits) for (centre, radius), new in zip(balls, centres, strict=True)
        ]
    except OverflowError:
        raise InputError(OUT_OF_RANGE) from None
    return np.array([float(centre) if digits is None else _mpf(centre) for centre in centres]), np.array(radii)


def vectors(matrix: Fixed, digits: int | None) -> Array:
    """Exactly as mpmath numbers, or each entry rounded to the nearest float."""
    integers, exponent = matrix.integers()
    if digits is not None:
        return _mpmath(integers, exponent)
    try:
        return np.array(shifted(integers, max(exponent, 0)) / (1 << max(-exponent, 0)), dtype=float)
    except OverflowError:
        raise InputError(OUT_OF_RANGE) from None


def above(number: Fraction, digits: int | None) -> Any:
    if digits is None:
        return float_above(number)
    exponent = number.numerator.bit_length() - number.denominator.bit_length() - 30
    return mp.make_mpf(from_man_exp(-(shifted(-number.numerator, -exponent) // number.denominator), exponent))


def _short(number: Fraction, digits: int) -> Fraction:
    exponent = number.numerator.bit_length() - number.denominator.bit_length() - 4 * digits - 64
    return dyadic(shifted(number.numerator, -exponent) // number.denominator, exponent)


def _mpf(number: Fraction) -> Any:
    return mp.make_mpf(from_man_exp(number.numerator, 1 - number.denominator.bit_length()))


def _mpmath(integers: Whole, exponent: int) -> Array:
    make = mp.make_mpf
    numbers = (make(from_man_exp(integer, exponent)) for integer in integers.flat)
    return np.fromiter(numbers, dtype=object, count=integers.size).reshape(integers.shape)
