"""`eigh` and `svd`."""

import math
import os
from typing import Any

from verify.certified import floating, limits, precise, streams
from verify.certified.gram import Moments
from verify.certified.inputs import Given, given
from verify.certified.sources import Rational, Source
from verify.certified.spectra import Spectrum, Svd, dyadic
from verify.datafiles import read_matrix
from verify.evidence import InputError

MAX_STREAMED_DIGITS = limits.MAX_DIGITS // 2 - 1
_FLOAT_DIGITS = 17


def eigh(A: Any, digits: int | None = None) -> Spectrum:
    """Enclose the eigenvalues of a symmetric matrix, in descending order, and bound the angles of its eigenvectors.

    `A` is an array, data frame, nested list, SymPy or mpmath matrix, `verify.datafiles.Data` or path; its entries may
    be floats, integers, fractions or decimal text. It must be exactly symmetric. With `digits=None` the results are
    float64; otherwise mpmath numbers, with radii under 10**-digits of the largest value in size.
    """
    matrix = _within_limits(given(read_matrix(A) if isinstance(A, str | os.PathLike) else A, "A"), digits)
    return eigh_of(matrix.symmetric_source(), digits)


def svd(A: Any, digits: int | None = None, *, left: bool = True) -> Svd:
    """Enclose the min(m, n) singular values of a matrix, with the thin factors `u` and `vt`. Arguments as in `eigh`.

    With `left=False`, `u` has no rows, and `A` is a tall matrix that is streamed as in `moments`.
    """
    if left:
        return svd_of(_within_limits(given(A, "A"), digits).source(), digits)
    return _streamed_svd(A, digits)


def _streamed_svd(A: Any, digits: int | None) -> Svd:
    """The singular values are the roots of the eigenvalues of the exact X'X, which are found to twice the digits."""
    limits.check_digits(digits)
    if (digits or 0) > MAX_STREAMED_DIGITS:
        raise limits.TooManyDigits(f"{digits} digits are past the limit of {MAX_STREAMED_DIGITS} for a streamed SVD")
    working = 2 * max(digits or 0, _FLOAT_DIGITS) + 2
    rows = A if isinstance(A, Moments) else streams.moments_for(A, working)
    if rows.count < rows.size:
        raise InputError(f"a streamed SVD needs a tall matrix, but this one is {rows.count} x {rows.size}")
    found = precise.eigh(Rational(*rows.products_ratio()), working)
    half, odd = divmod(found.exponent, 2)
    balls = []
    for square in found.values:
        low = math.isqrt(max(square - found.radius, 0) << odd)
        high = math.isqrt((square + found.radius) << odd) + bool(found.radius)
        balls.append((dyadic(high + low, half - 1), dyadic(high - low, half - 1)))
    clusters, separation = precise.clusters(found, digits)
    right = precise.vectors(found.right, digits)
    return Svd(*precise.rounded(balls, digits), right, clusters, digits, separation, right[:0])


def _within_limits(matrix: Given, digits: int | None) -> Given:
    rows, columns = matrix.cells.shape
    limits.check_matrix(rows, columns, digits, binary=matrix.cells.dtype.kind in "biuf")
    return matrix


def eigh_of(source: Source, digits: int | None, working: int | None = None) -> Spectrum:
    """With `working` digits and `digits=None`, the work is precise and only the results are rounded to float64."""
    if (working := digits or working) is None:
        return floating.eigh(*source.floats())
    found = precise.eigh(source, working)
    clusters, separation = precise.clusters(found, digits)
    vectors = precise.vectors(found.right, digits)
    return Spectrum(*precise.values_and_radii(found, digits), vectors, clusters, digits, separation)


def svd_of(source: Source, digits: int | None, working: int | None = None) -> Svd:
    if (working := digits or working) is None:
        return floating.svd(*source.floats())
    found = precise.svd(source, working)
    assert found.left is not None
    clusters, separation = precise.clusters(found, digits)
    left, right = precise.vectors(found.left, digits), precise.vectors(found.right, digits)
    return Svd(*precise.values_and_radii(found, digits), right, clusters, digits, separation, left)
