"""Hypothesis strategies for exact matrices: of every kind, with prescribed spectra, and in the hard families.

Each draws a structure and a seed, since Hypothesis's own arrays are mostly one value and Gaussian ones are never
tied or singular. A matrix is a NumPy array of `Fraction`s; `.astype(float)` rounds it.
"""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np
from flint import fmpq
from hypothesis import strategies as st

from verify.arithmetic.base import Matrix
from verify.arithmetic.inputs import exact_matrix
from verify.evidence import InputError
from verify.language.claim import Variable
from verify.language.kinds import KINDS
from verify.language.nodes import number
from verify.sampling.draws import MIXTURE, RandomDraw
from verify.sampling.structures import is_of_kind, rotation, with_diagonal

__all__ = [
    "data_matrices",
    "joint_covariances",
    "matrices",
    "perturbed_spectra",
    "scales",
    "spectra",
    "symmetric_matrices",
    "with_singular_values",
    "with_spectrum",
]

Sizes = int | st.SearchStrategy[int]
_SIZES = st.integers(1, 6)
_SEEDS = st.integers(0, 2**32)
_PATTERNS = ("distinct", "distinct", "tied", "nearly tied", "graded", "singular")


def _fractions(A: Matrix) -> Matrix:
    return np.fromiter((Fraction(int(x.p), int(x.q)) for x in A.flat), object).reshape(A.shape)


def _size(draw: st.DrawFn, size: Sizes) -> int:
    return size if isinstance(size, int) else draw(size)


def with_spectrum(values: Sequence[Any], seed: int = 0) -> Matrix:
    """A dense symmetric matrix with exactly these eigenvalues. One seed and size give one set of eigenvectors."""
    Q = rotation(len(values), Random(seed), dense=True)
    return _fractions(with_diagonal(Q, list(exact_matrix(values).flat), Q.T))


def with_singular_values(values: Sequence[Any], rows: int, columns: int, seed: int = 0) -> Matrix:
    """A dense matrix with exactly these singular values, and zeros for any that are left."""
    if len(values) > min(rows, columns):
        raise InputError(f"a {rows} x {columns} matrix has only {min(rows, columns)} singular values")
    rng = Random(seed)
    left, right = rotation(rows, rng, dense=True), rotation(columns, rng, dense=True)
    return _fractions(with_diagonal(left, list(exact_matrix(values).flat), right))


def scales() -> st.SearchStrategy[Fraction]:
    """Mostly 1, and now and then tiny or huge."""
    return st.sampled_from([0, 0, 0, 0, 0, 0, 20, -20, 300, -300]).map(lambda power: Fraction(2) ** power)


@st.composite
def matrices(draw: st.DrawFn, kind: str, *sizes: Sizes) -> Matrix:
    """A matrix of one of the claim language's kinds: `matrices("orthonormal", 5, 2)`."""
    if kind not in KINDS or len(sizes) != len(KINDS[kind].sizes.split()):
        usages = (", ".join([repr(each.name), *each.sizes.split()]) for each in KINDS.values())
        raise InputError(f"the kinds, with their sizes, are {'; '.join(usages)}")
    chosen = [_size(draw, size) for size in sizes]
    variable, rng = Variable("A", KINDS[kind], tuple(map(number, chosen))), Random(draw(_SEEDS))
    for style in (draw(st.sampled_from(MIXTURE)), *["wide"] * 50):
        if is_of_kind(variable, A := variable.kind.recipe(RandomDraw(rng, style), *chosen), {}):
            return _fractions(A)
    raise InputError(f"there is no {variable.declared_as}")


@st.composite
def spectra(draw: st.DrawFn, size: Sizes = _SIZES, signed: bool = False, zeros: bool = True) -> list[Fraction]:
    """Descending values that are distinct, tied, nearly tied, graded or partly zero."""
    pattern, rng = draw(st.sampled_from(_PATTERNS)), Random(draw(_SEEDS))
    values = [Fraction(rng.randint(1, 60), 4) for _ in range(_size(draw, size))]
    if pattern in ("tied", "nearly tied"):
        hair = Fraction(pattern != "tied", 10 ** rng.choice((3, 9, 15)))
        values = [rng.choice(values[:2]) + rng.randint(0, 3) * hair for _ in values]
    elif pattern == "graded":
        values = [value / 10 ** (3 * place) for place, value in enumerate(values)]
    elif pattern == "singular" and zeros:
        values = [value * (place == 0 or rng.random() < 0.4) for place, value in enumerate(values)]
    shift = rng.choice([Fraction(0), *values, 2 * max(values)]) if signed and zeros else 0
    return sorted((value - shift for value in values), reverse=True)


@st.composite
def symmetric_matrices(draw: st.DrawFn, size: Sizes = _SIZES, signed: bool = True, zeros: bool = True) -> Matrix:
    """Symmetric, with a spectrum from `spectra`, at any scale. PSD unless `signed`; definite without `zeros` too."""
    scale = draw(scales())
    return with_spectrum([scale * value for value in draw(spectra(size, signed, zeros))], draw(_SEEDS))


@st.composite
def data_matrices(draw: st.DrawFn, rows: Sizes = _SIZES, columns: Sizes = _SIZES, full_rank: bool = False) -> Matrix:
    """Tall, wide or square; plain, rank-deficient, tied or graded; at any scale."""
    shape, scale = (_size(draw, rows), _size(draw, columns)), draw(scales())
    if draw(st.integers(0, 3)) == 0:
        return np.asarray(draw(matrices("full_rank" if full_rank else "matrix", *shape)) * scale)
    values = [scale * value for value in draw(spectra(min(shape), zeros=not full_rank))]
    return with_singular_values(values, *shape, draw(_SEEDS))


@st.composite
def perturbed_spectra(draw: st.DrawFn, error_over_gap: tuple[float, float] = (0, 0.5)) -> dict[str, Any]:
    """`S`, `E` and `r`, where the norm of E is about that share of the gap after S's r-th eigenvalue.

    Half of the perturbations couple the two eigenvectors beside the gap, which is where bounds are tight.
    """
    size, rng = draw(st.integers(2, 6)), Random(draw(_SEEDS))
    r, values = draw(st.integers(1, size - 1)), list(exact_matrix(draw(spectra(size, signed=True))).flat)
    values[:r] = [value + (values[r - 1] == values[r]) for value in values[:r]]
    share = rng.uniform(*error_over_gap)
    E = KINDS["symmetric"].recipe(RandomDraw(rng, "wide"), size)
    if draw(st.booleans()):
        tilt = fmpq(round(2000 * min(share, 0.5)), 1000)
        across = fmpq(round(1000 * (1 - float(tilt) ** 2) ** 0.5), 1000)
        E *= rng.choice((0, fmpq(1, 1000)))
        E[r - 1 : r + 1, r - 1 : r + 1] = [[-tilt, across], [across, tilt]]
    length = np.linalg.norm(_fractions(E).astype(float), 2) or 1
    E *= (values[r - 1] - values[r]) * fmpq(round(share / length * 10**6), 10**6)
    Q, scale = rotation(size, rng), draw(scales())
    return {"S": _fractions(with_diagonal(Q, values, Q.T)) * scale, "E": _fractions(Q @ E @ Q.T) * scale, "r": r}


@st.composite
def joint_covariances(draw: st.DrawFn, largest: int = 4) -> dict[str, Matrix]:
    """`Sxx`, `Syy` and `Sxy` of one joint covariance, with canonical correlations that may be tied, 0 or 1."""
    p, q = draw(st.integers(1, largest)), draw(st.integers(1, largest))
    values = draw(spectra(min(p, q)))
    top = values[0] * draw(st.sampled_from([Fraction(1), Fraction(5, 4), Fraction(2), Fraction(100)]))
    C = with_singular_values([value / top for value in values], p, q, draw(_SEEDS))
    A, B = (draw(matrices("invertible", size)) * draw(scales()) for size in (p, q))
    return {"Sxx": A @ A.T, "Syy": B @ B.T, "Sxy": A @ C @ B.T}
