"""Guess decompositions to many digits. Nothing here is trusted: `precise` checks what it finds.

LAPACK gives the start. Newton's method then adds about 40 bits a step, with an exact residual and a correction in
float64. Close eigenvalues are refined as a block, which is shifted, magnified and solved in the same way.
"""

import math
from itertools import pairwise
from operator import matmul, mul

import numpy as np

from verify.certified.fixed import Fixed, Floats, Whole, shifted
from verify.certified.limbs import kind_for
from verify.certified.spectra import Uncertified

# Values closer than this share of the spread are refined as a block.
_CLOSE = 2.0**-20
_GUARD = 12


def eigh(matrix: Fixed, size: int, bits: int, floor: int | None = None) -> tuple[list[int], int, Fixed]:
    """Descending values (integers, and their exponent) and vectors, to `bits` bits or down to entries of 2**floor."""
    kind = type(matrix)
    floor = matrix.magnitude() - bits if floor is None else floor
    grid = floor - _GUARD
    floats, exponent = matrix.floats()
    centre = 0
    # After the shift the values cannot all be close, so each block is smaller than the matrix.
    while (mean := floats.trace() / size) and 4 * abs(mean) > np.abs(floats).max() and matrix.magnitude() > floor:
        mantissa, power = math.frexp(mean)
        step = shifted(int(mantissa * 2**53), power + exponent - 53 - grid)
        centre += step
        matrix = matrix - kind.of(np.diag(np.full(size, step, dtype=object)), grid)
        floats, exponent = matrix.floats()
    if matrix.magnitude() <= floor:
        return [centre] * size, grid, kind.near(np.eye(size))

    values, basis = np.linalg.eigh(floats)
    values, basis = values[::-1], basis[:, ::-1]
    apart = values[:-1] - values[1:] > _CLOSE * max(values[0], -values[-1])
    vectors, found = _newton(matrix, exponent, values, basis, apart, bits)
    if apart.all():
        integers, power = found.integers()
        return [centre + shifted(value, power - grid) for value in integers[0]], grid, _normalised(vectors, bits)

    vectors = orthonormalised(vectors, size, bits + _GUARD)
    blocks, power = (vectors.T @ (matrix @ vectors).truncated(grid - _GUARD)).truncated(grid).integers()
    result: list[int] = []
    turn = np.zeros((size, size), dtype=object)
    for start, stop in pairwise([0, *(np.flatnonzero(apart) + 1).tolist(), size]):
        block = blocks[start:stop, start:stop]
        if stop - start == 1:
            result.append(shifted(block[0, 0], power - grid))
            turn[start, start] = 1 << (bits + _GUARD)
            continue
        inner = kind_for(*block.shape).of(block + block.T, power - 1)
        inner_values, _, inner_vectors = eigh(inner, stop - start, bits, floor)
        result += inner_values
        integers, places = inner_vectors.integers()
        turn[start:stop, start:stop] = shifted(integers, places + bits + _GUARD)
    turned = (vectors @ kind.of(turn, -bits - _GUARD)).truncated(-bits - _GUARD)
    # Two blocks can only be out of order by less than the error.
    return sorted((centre + value for value in result), reverse=True), grid, turned


def _newton(
    matrix: Fixed, exponent: int, values: Floats, basis: Floats, apart: Floats, bits: int
) -> tuple[Fixed, Fixed]:
    """Solve A X = X M, where M is block diagonal, or a row of values when all of them are apart."""
    kind = type(matrix)
    labels = np.concatenate([[0], np.cumsum(apart)])
    together = labels[:, None] == labels
    weights = 1 / np.where(together, np.inf, values - values[:, None])
    simple = bool(apart.all())
    times = mul if simple else matmul
    # The vectors are off by the residual over the gap.
    goal = matrix.magnitude() - bits - max(0, math.frexp(np.abs(weights).max() * np.abs(values).max())[1])
    floor = goal - _GUARD
    vectors, found = kind.near(basis), kind.near(values[None] if simple else np.diag(values), exponent)
    residual = matrix @ vectors - times(vectors, found)
    for _ in range(bits // 16 + 4):
        if (size := residual.magnitude()) <= goal:
            return vectors, found
        floats, power = residual.floats()
        mixed = basis.T @ floats
        move = kind.near(basis @ (mixed * weights), power - exponent)
        change = kind.near(mixed.diagonal()[None] if simple else mixed * together, power)
        found += change
        if size - 24 <= goal:  # A step gains more than this, so its residual is not needed.
            return vectors + move, found
        needed = floor - move.magnitude()
        residual += matrix.truncated(needed) @ move - times(move, found.truncated(needed))
        residual -= times(vectors.truncated(floor - size), change)
        vectors += move
    raise Uncertified("the refinement did not converge")


def _normalised(vectors: Fixed, bits: int) -> Fixed:
    places = bits + _GUARD
    vectors = vectors.truncated(-places)
    squares, exponent = (vectors * vectors).column_sums().integers()
    one = 1 << (2 * places - exponent)
    excess = np.array([[math.isqrt(one // square) - (1 << places) for square in squares[0]]], dtype=object)
    correction = type(vectors).of(excess, -places)
    return (vectors + vectors.truncated(-places - correction.magnitude()) * correction).truncated(-places)


def orthonormalised(vectors: Fixed, count: int, bits: int, metric: Fixed | None = None) -> Fixed:
    """Make nearly orthonormal columns so to `bits` bits. As in Gram-Schmidt, a column changes only by earlier ones."""
    kind = type(vectors)
    identity, triangle = kind.near(np.eye(count)), kind.near(np.tri(count).T - np.eye(count) / 2)
    floor = -bits - _GUARD
    for _ in range(bits.bit_length() + 4):
        vectors = vectors.truncated(floor)
        error = identity - vectors.T @ (vectors if metric is None else metric @ vectors)
        if (size := error.magnitude()) <= -bits:
            return vectors
        vectors += vectors.truncated(floor - size) @ (error.truncated(floor) * triangle)
        if 2 * size + count.bit_length() + 2 <= -bits and metric is None:
            return vectors.truncated(floor)
    raise Uncertified("the vectors could not be made orthonormal")


def svd(matrix: Fixed, count: int, bits: int) -> tuple[Fixed, list[int], int, Fixed]:
    """Left vectors, values with their exponent, and right vectors of a matrix with `count` columns and no fewer rows.

    The Gram matrix is exact, so squaring the condition number costs only working digits.
    """
    kind = type(matrix)
    rough = np.linalg.svd(matrix.floats()[0], compute_uv=False)
    extra = bits if rough[-1] <= 1e-12 * rough[0] else min(bits, 2 * math.frexp(rough[0] / rough[-1])[1])
    squares, power, right = eigh(matrix.T @ matrix, count, bits + extra + 3 * _GUARD)
    top = matrix.magnitude()
    grid = top - bits - extra - _GUARD
    values = [math.isqrt(shifted(max(square, 0), power - 2 * grid)) for square in squares]
    live = np.array([value.bit_length() + grid > top - bits for value in values])
    places = 2 * (top - grid)
    inverses = np.array(
        [[(1 << places) // value if alive else 0 for value, alive in zip(values, live, strict=True)]], dtype=object
    )
    left = (matrix @ right).truncated(grid) * kind.of(inverses, -places - grid)
    if not live.all():
        # Where the value is zero any direction will do that is orthogonal to the others.
        left += kind.near(np.linalg.qr(left.plain_floats())[0] * ~live)
    return orthonormalised(left, count, bits), values, grid, right.truncated(-bits - _GUARD)


def whitening(covariance: Whole, exponent: int, bits: int, rounds: int) -> Fixed | None:
    """W with W' S W = I, for S with a diagonal near 1; None if S does not look positive definite in `rounds` rounds."""
    size = len(covariance)
    kind = kind_for(size, size)
    metric, weights = kind.of(covariance, exponent), kind.near(np.eye(size))
    for _ in range(rounds):
        values, basis = np.linalg.eigh((weights.T @ (metric @ weights)).plain_floats())
        if values[0] < -1e-8 * values[-1]:
            return None
        weights @= kind.near(basis / np.sqrt(np.maximum(values, 1e-12 * values[-1])))
        if values[0] > 1e-6 * values[-1]:
            return orthonormalised(weights, size, bits, metric)
    return None
