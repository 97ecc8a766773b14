"""Families of data matrices, for the methods that take one: pca, svd, ledoit_wolf and factor_count.

A family's docstring says what a failure that is confined to it suggests.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps

import numpy as np

from verify.conformance.inputs.designs import Draw, Structure, block_diagonal
from verify.conformance.model import Family, Inputs
from verify.methods.inputs import EPS, Floats

Matrices = Iterator[Floats]


def ordinary(draw: Draw) -> Matrices:
    for shape in ((12, 4), (7, 3), (64, 5), (25, 8)):
        yield draw.data(*shape)


def shapes(draw: Draw) -> Matrices:
    for shape in ((4, 9), (5, 5), (8, 1), (1103, 3)):
        yield draw.data(*shape)


def exact_design(draw: Draw) -> Matrices:
    """Sums come out exact here, so a start vector or a pivot can be exactly orthogonal to what it should find."""
    for values in ([8, 4, 2, 1], [1, 8, 2, 4], [1, 2, 4, 8]):
        yield draw.designed(64, values)


def tied_spectrum(draw: Draw) -> Matrices:
    """Equal values are mishandled: a general eigensolver, for one, gives vectors in a tie that are not orthogonal."""
    yield draw.designed(16, [4, 1, 1, 1])
    yield draw.designed(8, [2, 2, 2, 2])
    yield draw.designed(32, [4] * 3 + [2] * 8 + [1] * 5)
    yield draw.spectral(20, 6, [3, 3, 3, 1, 1, 1])
    yield draw.spectral(9, 5, [2, 1, 1, 1, 1])
    yield draw.spectral(30, 4, [1, 1, 1, 1])


def small_gaps(draw: Draw) -> Matrices:
    """An iteration may stop too early, or close values may be treated as equal."""
    for exponent in (-7, -11, -14, -24, -34):
        yield draw.spectral(14, 5, [1 + 2 * draw.power(exponent), 1 + draw.power(exponent), 1, 0.5, 0.2])


def graded_spectrum(draw: Draw) -> Matrices:
    """Small values are lost: the condition number may be squared by a cross-product, or a cut-off may be too high."""
    yield draw.designed(64, [draw.power(exponent) for exponent in (0, -10, -20, -30)])
    for rows, columns, exponent in ((12, 8, -12), (12, 10, -21), (60, 6, -30), (14, 12, -46), (7, 16, -24)):
        yield draw.spectral(rows, columns, np.geomspace(1, draw.power(exponent), min(rows - 1, columns)))
    tall = draw.spectral(1103, 3, [1, draw.power(-14), draw.power(-28)])
    yield from (tall, tall[:64].T)


def nearly_uncorrelated(draw: Draw) -> Matrices:
    """Columns that are close to uncorrelated, or to unit variance, are taken to be exactly so."""
    for exponent in (-14, -30):
        plain = draw.basis(9, 3, centred=True) * 3 + draw.power(exponent) * draw.normal(9, 3)
        yield from (plain, plain * [1, 3, 2])


def low_rank(draw: Draw) -> Matrices:
    """Values that are zero are mishandled: their vectors must still be orthonormal, and nothing divided by them."""
    yield draw.designed(16, [4, 2, 0, 0])
    yield draw.spectral(15, 6, [3, 2, 1])
    yield draw.spectral(6, 9, [2, 1])
    yield draw.data(10, 3)[:, [0, 1, 0, 2]]
    yield np.outer([1, -2, 4, 3, 0], [2.0, -1, 3])


def wide(draw: Draw) -> Matrices:
    """A separate path for data with no more rows than columns may be wrong."""
    for shape in ((3, 7), (6, 6), (5, 6), (8, 30), (20, 130), (4, 60)):
        yield draw.data(*shape)


def smallest(draw: Draw) -> Matrices:
    """One column or two rows are mishandled: an axis of length 1 may be squeezed away."""
    for shape in ((2, 1), (6, 1), (2, 2), (3, 2), (2, 4)):
        yield draw.data(*shape)


def blocks(draw: Draw) -> Matrices:
    """A stationary point is taken for the optimum: the first or widest column is an axis, but not the leading one."""
    a, b, c, d = draw.contrasts(16, 4).T
    yield np.column_stack([5 * a, 4 * b + c, 4 * b - c, d])
    yield np.column_stack([a, 2 * b, 3 * c, 4 * d])
    yield np.column_stack([4 * a + b, -4 * a + b, 2 * c])
    yield block_diagonal(draw.spectral(6, 2, [1, 0.5]), draw.spectral(8, 3, [4, 3, 2]))


def constant_column(draw: Draw) -> Matrices:
    """A column without variance is divided by its spread, or dropped."""
    for place, level in ((0, 0.0), (2, 0.1), (3, 7.0)):
        yield np.insert(draw.data(48, 3), place, level, axis=1)
    yield np.full((6, 3), 0.1)
    yield np.zeros((4, 2))


def whole_numbers(draw: Draw) -> Matrices:
    """Zeros, repeated rows or equal entries are treated specially."""
    yield draw.whole(9, 4)
    yield np.abs(draw.whole(40, 3, largest=1))
    yield np.repeat(draw.whole(5, 3), [1, 4, 2, 1, 3], axis=0)
    yield draw.whole(30, 6, largest=50) * (draw.rng.random((30, 6)) < 0.2)


def uneven(draw: Draw) -> Matrices:
    """Outlying rows, or columns in very different units, are clipped or rescaled."""
    yield draw.data(40, 4) * np.append(np.ones(39), 300)[:, None]
    yield draw.data(20, 4) * [1, draw.power(-8), draw.power(8), 1]
    yield draw.data(9, 4) * [draw.power(-17), 1, draw.power(-31), 1]
    yield np.exp(draw.normal(50, 5) * 2)


def large(draw: Draw) -> Matrices:
    """A larger input may be sent to an approximate solver, or cut into batches wrongly."""
    yield draw.data(90, 40)
    yield draw.data(520, 56)
    yield draw.data(1103, 5) + np.linspace(0, 9, 1103)[:, None]
    yield draw.data(120, 104)


def very_wide(draw: Draw) -> Matrices:
    """Many columns are sent to an approximate solver, or cut into blocks wrongly."""
    yield draw.data(9, 260)


def very_tall(draw: Draw) -> Matrices:
    """Rows are sampled, or batched wrongly."""
    if draw.eps == EPS:  # In float32 this many rows cost a sound method most of its digits.
        yield draw.data(100_003, 2) + np.linspace(0, 9, 100_003)[:, None]


def built(draw: Draw, structure: Structure) -> Floats:
    rows, columns = 2 + structure.spare_rows, structure.columns
    return draw.spectral(rows, columns, draw.spectrum(structure.pattern, min(rows - 1, columns)))


def families(calls: Callable[[Draw, Floats], Iterable[Inputs]]) -> list[Family]:
    """`ordinary`, `shapes` and then the others, with each matrix turned into the calls that are made on it."""

    def called(source: Callable[[Draw], Matrices]) -> Family:
        @wraps(source)
        def family(draw: Draw) -> Iterator[Inputs]:
            for X in source(draw):
                yield from calls(draw, X)

        return family

    spectra = (exact_design, tied_spectrum, small_gaps, graded_spectrum, nearly_uncorrelated, low_rank)
    layouts = (wide, smallest, blocks, constant_column, whole_numbers, uneven, large, very_wide, very_tall)
    return [called(source) for source in (ordinary, shapes, *spectra, *layouts)]


def with_ranks(draw: Draw, X: Floats) -> list[Inputs]:
    """Calls for all the components, and for some."""
    most = min(X.shape)
    ranks = [most] if X.size > 10**5 else [most, draw.between(1, max(1, min(most - 1, 6)))]
    return [{"X": X, "r": r} for r in dict.fromkeys(ranks)]
