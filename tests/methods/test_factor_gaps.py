import numpy as np
import pytest
from numpy.testing import assert_allclose

from verify import InputError
from verify.methods.factor_gaps import eigenvalue_ratio, onatski

EDGE = np.r_[100, 10, 3 - np.arange(2, 12) ** (2 / 3) / 10]


def test_the_largest_ratio():
    found = eigenvalue_ratio([10, 9, 0.01], 2)
    assert found.count == 2
    assert_allclose(found.ratios, [10 / 9, 900])


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_the_edge_rule_is_not_the_largest_gap(scale):
    found = onatski(EDGE * scale, 5)
    assert found.count == 2
    assert found.delta == pytest.approx(scale / 5, abs=0, rel=1e-12)


def test_the_order_of_the_eigenvalues_does_not_matter():
    assert onatski(EDGE[::-1], 5) == onatski(EDGE, 5)
    assert eigenvalue_ratio(EDGE[::-1], 5).count == 1


def test_an_edge_alone_has_no_factors():
    assert onatski(3 - np.arange(12) ** (2 / 3) / 10, 5).count == 0


@pytest.mark.parametrize("noise", [0, 1])
def test_ties_and_rounding_errors_are_not_gaps(noise):
    Q = np.linalg.qr(np.random.default_rng(0).normal(size=(30, 30))).Q
    values = np.r_[9, 5, [noise] * 28]
    assert onatski(values, 8).count == 2
    assert onatski(np.linalg.eigvalsh(Q * values @ Q.T), 8).count == 2


def test_rounding_of_a_few_p_eps_is_neither_a_gap_nor_a_negative_variance():
    eps = np.finfo(float).eps
    assert onatski([1 + 14 * eps, 1, 1, 1, 1, 1], 1).count == 0
    assert eigenvalue_ratio([1, 0.5, -4 * eps], 1).count == 1


@pytest.mark.parametrize(
    ("rule", "values", "kmax", "cause"),
    [
        (onatski, [5, 4, 4, 4, 4, 1], 1, r"cycles .*\(1 -> 0 -> 1\)"),
        (onatski, EDGE, 8, "a cap of 8 needs at least 13 eigenvalues, and there are 12"),
        (onatski, [np.nan] * 9, 1, "not a finite number"),
        (eigenvalue_ratio, [3, 2], 2, "needs at least 3 eigenvalues"),
        (eigenvalue_ratio, [3, 2, 1e-17], 2, "below the rank, 2"),
        (eigenvalue_ratio, [3, 2, -1], 1, "negative eigenvalue"),
        (eigenvalue_ratio, [3, 2], 0, "kmax must be at least 1"),
    ],
)
def test_bad_input_names_the_obstacle(rule, values, kmax, cause):
    with pytest.raises(InputError, match=cause):
        rule(values, kmax)
