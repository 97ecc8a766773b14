"""Factors that real errors come nowhere near are held to the formulas of docs/bounds.md."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import product

import flint
import numpy as np
import pytest
import sympy
from numpy.linalg import norm
from scipy.linalg import hadamard

from tests.certified import oracles
from tests.certified.test_soundness import variates_turned_too_far
from verify import InputError, certified
from verify.certified import canonical, centring, floating, principal, refine, rounding, sides, sources
from verify.certified.fixed import Integers
from verify.certified.spectra import Separation

LARGEST = np.finfo(float).max
U, TWO = Fraction(1, 2**53), Fraction(2)
exactly = np.frompyfunc(Fraction, 1, 1)


def test_the_angle_of_a_run():
    separation = Separation([100, 90, 88, 50, 20], 4, 1, above_zero=True)
    assert [separation.angle(0, stop) for stop in (1, 3, 5)] == [TWO / 6, TWO / 34, TWO / 16]
    assert separation.angle(0, 2) >= math.pi / 2
    assert Separation([4, 0], 4, 1, above_zero=False).angle(0, 1) >= math.pi / 2
    assert separation.angle(0, 5, with_zeros=True) == replace(separation, above_zero=False).angle(0, 5) == 0
    for start, stop in ((0, 1), (0, 2), (1, 5), (0, 5)):
        drift = replace(separation, drift=U).angle(start, stop) - separation.angle(start, stop)
        assert drift**2 >= U**2 * (stop - start) or separation.angle(start, stop) > 1


@pytest.mark.parametrize(("left", "right"), [(1, 1), (1.0001, 1), (1, 1.0001)])
def test_the_errors_of_a_rayleigh_quotient(left, right, monkeypatch):
    seen, enclose = [], floating._enclose
    monkeypatch.setattr(floating, "_enclose", lambda *given, **how: seen.append(given) or enclose(*given, **how))
    monkeypatch.setattr(rounding, "residual", lambda *_: (np.zeros((1, 1)), np.zeros(1), np.ones(1) / 64))
    one = np.eye(1)
    floating.certify_eigh(one, 0, 1 / 32, one[0], one * left * right)
    floating.certify_svd(one, 0, 1 / 32, one * left, one[0], one * right)
    defect = rounding.defect(one * left * right)
    for terms, (_, radius, found) in enumerate(seen, 1):
        assert found.blur >= 2 * defect + terms * 2**-53
        assert min(radius - (terms - 1) / 64, found.errors[0]) >= 1 / 64 + left * right / 32


@pytest.mark.parametrize("count", [2, 5, 200])
def test_the_error_of_centred_floats(count, monkeypatch):
    """Whatever is reported to be left of the means, and its own error, must reach the bound at full size."""
    rows = np.r_[0, np.linspace(0.5, 0.75, count - 1)][:, None]
    floats, exponent, error = centring.centred(sources.Binary(rows)).floats()
    assert math.ldexp(error, exponent) >= U * (norm(rows) + math.ldexp(norm(floats), exponent))
    weights = []

    def residual(matrix, vectors, *_):
        weights.append(vectors)
        return None, [1.0], [2.0]

    monkeypatch.setattr(rounding, "residual", residual)
    _, exponent, error = centring.centred(sources.Binary(rows)).floats()
    assert norm(weights[0]) <= 1
    assert math.ldexp(error, exponent) >= 3 / norm(weights[0])


@pytest.mark.parametrize("column", [[LARGEST, -1e300], [-LARGEST, 1e300]])
def test_differences_that_overflow_are_centred_exactly(column):
    rows = np.array([column, [0, 0]]).T
    floats, exponent, error = centring.centred(sources.Binary(rows)).floats()
    truth = (exactly(rows) - exactly(rows).sum(axis=0) / 2) / TWO**exponent
    assert ((truth - exactly(floats)) ** 2).sum() <= Fraction(error) ** 2 < 1e-30


def test_wide_data_far_from_the_origin_keep_their_digits():
    rows = 1e9 + np.random.default_rng(0).normal(size=(3, 5))
    assert centring.centred(sources.Binary(rows)).floats()[2] < 1e-14
    assert certified.pca(np.ones((2, 3))).radii.tolist() == [0, 0]


def test_a_wide_variance_covers_the_square_of_its_whole_interval(monkeypatch):
    rough = replace(certified.svd([[3, 0, 0, 0]]), radii=np.array([1.0]))
    monkeypatch.setattr(principal, "svd_of", lambda *_: rough)
    low, high = certified.pca(np.eye(3, 4)).bounds(0)
    assert (low <= Fraction(2**2, 2), Fraction(4**2, 2) <= high < 8.001) == (True, True)


def test_the_error_of_whitening():
    for defect, weights, entry, size in product((-90, -30), (0, 9), (-99, -60), (2, 3, 17, 64)):
        beta = size * TWO**defect + (size * TWO**weights) ** 2 * size * TWO**entry
        assert TWO ** canonical._whitening_error(defect, weights, entry, size) >= 4 * beta


@pytest.mark.parametrize("block", [0, 1])
@pytest.mark.parametrize("weight", [1 + 2.0**-20, 2.0**20])
def test_the_worse_block_sets_the_error(block, weight, monkeypatch):
    guesses, seen = [Integers.near(np.eye(1)), Integers.near(np.eye(1))], []
    guesses[block] = Integers.near(np.eye(1) * weight)
    monkeypatch.setattr(refine, "whitening", lambda *_, **__: guesses.pop(0))
    monkeypatch.setattr(canonical, "_whitening_error", lambda *powers: seen.extend(powers) or -50)
    found = canonical._try_whitening(np.array([[4, 1], [1, 4]], dtype=object) << 300, -302, 1, 100)
    defect, weights, entry, _ = seen
    # The variances are scaled to 1/4, and the cut of the scaled entries adds to their own error.
    assert 2.0**defect >= max(0.75, abs(weight**2 / 4 - 1))
    assert (2.0**weights >= weight, entry >= -304 + 1, found.error > -50) == (True, True, True)


def test_the_drift_of_rounded_weights():
    weights = np.array([[3, 1], [-4, 1]], dtype=object)
    scales = np.array([0, 0, 0], dtype=object)
    assert canonical._rounding_drift([(weights[:1], 0), (weights, 5)], scales) >= 2 * 7 * 32 * U
    scales[0] = -1070  # A variable this large has weights that are subnormal.
    assert canonical._rounding_drift([(weights, 0)], scales) >= 2 * 3 * Fraction(1, 32)


def test_one_zero_covariance_does_not_make_blocks_uncorrelated(monkeypatch):
    x, y = [[1, 1], [-1, 2], [1, 4], [-1, 9]], [[1], [1], [-1], [-1]]
    whiten = canonical._whiten

    def coarse(*arguments):
        found = whiten(*arguments)
        return replace(found, between=found.between.truncated(-90), error=-90)

    monkeypatch.setattr(canonical, "_whiten", coarse)
    found = certified.cca(x, y, 20)
    assert found.radii[0] >= 2.0**-90
    assert not oracles.misses(found, oracles.squared_correlations(y, x), squared=True)


def test_tiny_correlations_take_their_weights_from_the_last_try():
    basis = hadamard(8).astype(object)
    x, y = basis[:, 1:3] @ [[3, 1], [1, 5]], basis[:, 3:5] @ [[2, 7], [1, 1]]
    assert not variates_turned_too_far(x, y + x * [Fraction(1, 10**30), Fraction(3, 10**30)], 30)


def test_irrational_data_have_the_stated_divisor():
    x = sympy.sqrt(2) * sympy.Matrix([0, 1, 2])
    found = certified.cca(iter([x[:2, :], x[2:, :]]), [0, 2, 1])
    assert (found.count, abs(found.x_weights[0, 0])) == (3, pytest.approx(0.5**0.5))
    found = certified.pca(iter([[[0, 0]], sympy.Matrix([[sympy.sqrt(2), 0]]), [[0, 0]]]))
    assert (found.count, found.values[0]) == (3, pytest.approx(2 / 3))
    assert certified.pca(x.T.col_join(2 * x.T + sympy.ones(1, 3)), standardize=True).values[0] == pytest.approx(3)


@pytest.mark.parametrize("method", [certified.pca, lambda rows: certified.cca(rows, [0, 1, 5])])
def test_results_past_float64_are_refused(method):
    with pytest.raises(InputError, match="beyond the range"):
        method([["1e-400", "1e400"], [0, 0], ["3e-400", 0]])
    with pytest.raises(InputError, match="beyond the range"):
        certified.svd([["1e400"]], left=False)


def test_the_ends_of_a_ball():
    low, high = sides.ends(flint.arb(3, 1))
    assert 1.99 < low <= 2
    assert 4 <= high < 4.01
