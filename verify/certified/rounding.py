"""Bounds on the rounding errors of float64 arithmetic. docs/bounds.md derives each one.

The rounding mode is never changed. Matrices are scaled to a largest entry near 1, so nothing overflows.
"""

import functools
import math

import numpy as np

from verify.certified.fixed import Floats, top_exponent
from verify.certified.spectra import Uncertified

#: The unit roundoff.
U = 2.0**-53
#: A bound is a sum and product of fewer than 2**30 nonnegative floats; this factor covers the rounding of all of them.
UP = 1 + 2.0**-20
#: More than underflow can take from any norm or product here.
TINY = 2.0**-500
#: The most that vectors may depart from orthonormality. The bounds use `SLACK` for 1 / sqrt(1 - it) and the like.
MAX_DEFECT = 2.0**-10
SLACK = 1 + 2.0**-8


def gamma(terms: int) -> float:
    """The relative error of an inner product of that length, summed in any order."""
    return terms * U * UP


def normalised(matrix: Floats) -> tuple[Floats, int]:
    """The matrix over a power of two, with its largest entry in [1/2, 1), and the exponent."""
    exponent = top_exponent(matrix)
    return np.ldexp(matrix, -exponent), exponent


def column_norms(matrix: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->j", matrix, matrix)
    return np.sqrt(squares) * UP + TINY


def frobenius(array: Floats) -> float:
    flat = array.ravel(order="K")
    return math.sqrt(flat @ flat) * UP + TINY


def spectral_norm(matrix: Floats) -> float:
    """An upper bound through the fourth powers of the singular values: one product dearer than `frobenius`."""
    scaled, exponent = normalised(matrix)
    return math.ldexp(math.sqrt(frobenius(scaled.T @ scaled)) * UP, exponent) + TINY


def defect(vectors: Floats) -> float:
    """An upper bound on the norm of X'X - I. Vectors too far from orthonormal are refused."""
    rows, columns = vectors.shape
    gram = vectors.T @ vectors
    gram.flat[:: columns + 1] -= 1
    bound: float = (frobenius(gram) + gamma(rows) * columns * SLACK) * UP
    if not bound <= MAX_DEFECT:
        raise Uncertified("the computed vectors are not orthonormal")
    return bound


def residual(matrix: Floats, vectors: Floats, images: Floats, values: Floats) -> tuple[Floats, Floats, Floats]:
    """`matrix @ vectors - images * values`, with bounds on the norms of its columns and of their rounding errors.

    The columns of `vectors` and `images` have norm at most 1 + MAX_DEFECT. The high parts of both factors have 26
    bits against their norms, so their product is exact, and only the small remaining products round.
    """
    rows, terms = matrix.shape
    size = math.ldexp(1, math.frexp(column_norms(matrix.T).max())[1])
    high_matrix, high_vectors = _high_part(matrix, size), _high_part(vectors, 1)
    result = high_matrix @ high_vectors
    result -= images * values
    low = np.subtract(matrix, high_matrix, out=high_matrix) @ high_vectors
    low += matrix @ np.subtract(vectors, high_vectors, out=high_vectors)
    result += low
    norms = column_norms(result)
    low_error = gamma(terms + 2) * math.sqrt(rows * terms) * size * 2.0**-26
    return result, norms, (low_error + U * np.abs(values) + 2 * U * norms) * SLACK + TINY


def _high_part(array: Floats, size: float) -> Floats:
    """The entries rounded to multiples of size / 2**26."""
    anchor = 1.5 * 2.0**26 * size
    high = array + anchor
    high -= anchor
    return high


@functools.cache
def check_arithmetic() -> None:
    """Refuse to certify if floats do not round to nearest, lose subnormals, or are multiplied by a fast method."""
    rng = np.random.default_rng(0)
    left, right = rng.integers(-(2**22), 2**22, (2, 96, 96))
    # Strassen's method adds rows to each other, which loses those of small scale.
    scales = np.ldexp(1.0, rng.integers(-200, 200, (96, 1)))
    classical = np.array_equal((left * scales) @ right.astype(float), (left @ right) * scales)
    sums = np.array([1.0, 1.0, -1.0]) + np.array([U, 1.5 * U, -U])
    subnormal = (np.array([3]).view(float) * 2.0).view(np.int64)[0] == 6
    if not (classical and subnormal and sums.tolist() == [1, 1 + 2 * U, -1]):
        raise Uncertified("this process's floating-point arithmetic is not the standard one that the bounds assume")
