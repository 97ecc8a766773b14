"""What the functions take, what they return, and what they refuse."""

from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pandas
import pytest
import sympy
import threadpoolctl

from verify import InputError
from verify.certified import cca, eigh, pca, svd

TENTH = Fraction(1, 10)
with mpmath.workdps(40):
    LONG_TENTH = mpmath.mpf(1) / 10


def _pair(off):
    return [[0, off], [off, 0]]


@pytest.mark.parametrize(
    ("matrix", "value"),
    [
        (_pair(0.1), Fraction(0.1)),
        (np.array(_pair(0.1)), Fraction(0.1)),
        (np.float32(_pair(0.1)), Fraction(13421773, 2**27)),
        (np.array(_pair(1), dtype=np.longdouble) / 10, Fraction(*(np.longdouble(1) / 10).as_integer_ratio())),
        (np.array(_pair(True), dtype=bool), 1),
        (_pair("0.1"), TENTH),
        (np.array(_pair("1e-1")), TENTH),
        ([["0", " 1/10"], [Decimal("0.10"), 0.0]], TENTH),
        (_pair(TENTH), TENTH),
        (np.array(_pair(2**62 + 1)), 2**62 + 1),
        ([[0.0, 2**62 + 1], [2**62 + 1, 0.0]], 2**62 + 1),
        (pandas.DataFrame(_pair(0.1)), Fraction(0.1)),
        (pandas.DataFrame({"name": ["a", "b"], "a": ["0", "0.1"], "b": [TENTH, 0]}), TENTH),
        (sympy.Matrix(_pair(sympy.Rational(1, 10))), TENTH),
        (sympy.Matrix(_pair(0.1)), Fraction(0.1)),
        (mpmath.matrix(_pair(LONG_TENTH)), LONG_TENTH.man * Fraction(2) ** LONG_TENTH.exp),
        (flint.fmpq_mat(_pair(flint.fmpq(1, 10))), TENTH),
    ],
)
def test_every_kind_of_input_is_exact(matrix, value):
    for found in (eigh(matrix, 60), svd(matrix, 60)):
        low, high = found.bounds(0)
        assert low <= value <= high < low + Fraction(value) / 10**60


def test_what_is_returned():
    rows = np.random.default_rng(0).normal(size=(9, 4))
    kept, precision = rows.copy(), (mpmath.mp.prec, flint.ctx.prec)
    for digits, kind in ((None, np.float64), (20, mpmath.mpf)):
        results = (
            eigh(rows.T @ rows, digits),
            svd(rows, digits),
            pca(rows, 0, digits),
            cca(rows[:, :1], rows[:, 1:], digits),
        )
        for found in (*results, pca(rows.T, digits=digits), pca(rows, digits=digits, standardize=True)):
            assert {type(number) for number in (*found.values, *found.radii, *found.vectors.flat)} == {kind}
            assert found.cluster(-1) is found.clusters[-1]
    assert (results[1].u.shape, results[1].vt.shape, results[3].y_weights.shape) == ((9, 4), (4, 4), (3, 1))
    assert pca(rows.T).components.shape == (4, 9)
    assert [cluster.identified for cluster in pca(rows.T).clusters] == [True, True, True, False]
    assert np.array_equal(rows, kept)
    assert (mpmath.mp.prec, flint.ctx.prec) == precision


def test_the_threads_of_blas_are_put_back():
    with threadpoolctl.threadpool_limits(2):
        before = threadpoolctl.threadpool_info()
        eigh(np.ones((50, 50)), 20)
        assert threadpoolctl.threadpool_info() == before


def test_variates_have_unit_variance_and_the_stated_correlations():
    x, y = np.random.default_rng(0).normal(size=(2, 40, 3)) * [1e-9, 1, 1e9]
    found = cca(x, y)
    expected = np.block([[np.eye(3), np.diag(found.values)], [np.diag(found.values), np.eye(3)]])
    assert np.allclose(np.cov((x @ found.x_weights).T, (y @ found.y_weights).T), expected, atol=1e-13, rtol=0)


COLUMN = [1, 2, 4, 8]
SYMBOL, ROOT = sympy.Symbol("t"), sympy.sqrt(2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eigh([[1, 2], [2, np.nan]]), r"A\[1, 1\]: nan is not a finite number"),
        (lambda: svd(np.array([[1, np.inf]])), r"A\[0, 1\]: inf is not a finite number"),
        (lambda: svd(mpmath.matrix([[1, mpmath.inf]])), r"A\[0, 1\]: \+?inf is not a finite"),
        (lambda: pca(np.r_[np.ones(40_000), np.nan]), r"X\[40000, 0\]: nan"),
        (lambda: pca(np.ma.masked_equal([[1, 2], [3, 4]], 3)), r"X\[1, 0\]: the value is masked"),
        (lambda: pca([[1, None], [2, 3]]), r"X\[0, 1\]: 'None' is not a real number"),
        (lambda: pca(pandas.DataFrame({"a": [1, 2], "b": [3, None]})), "row 2, column b: the value is missing"),
        (lambda: pca(pandas.DataFrame({"a": [1, 2], "b": [3, "x"]})), "row 2, column b: 'x' is not a number"),
        (lambda: eigh([[1, 2.0], [2 + 2.0**-51, 1]]), r"A\[0, 1\] is 2.0, but A\[1, 0\] is 2.0000000000000004"),
        (lambda: eigh([[1, "0.1"], [0.1, 1]]), "not symmetric"),
        (lambda: eigh([[1, ROOT], [ROOT + sympy.Rational(1, 10**90), 1]]), "not symmetric"),
        (lambda: eigh([[1, 2, 3], [2, 1, 0]]), "must be square"),
        (lambda: eigh([[1, 2], [2]]), "differ in length"),
        (lambda: eigh(np.diag([2, 1, 1])).angle(0, 2), "not a run of whole clusters"),
        (lambda: eigh([]), "must have rows and columns"),
        (lambda: svd(np.ones((2, 2, 2))), "must have rows and columns"),
        (lambda: svd(np.ones((2, 2)) * 1j), "not real numbers"),
        (lambda: svd([[1, "one"]]), r"A\[0, 1\]: 'one' is not a number"),
        (lambda: svd([["1/0"]]), "not a number"),
        (lambda: svd([["1e999999999"]]), "past the limit"),
        (lambda: svd([[SYMBOL]]), "t is not a real number"),
        (lambda: svd([[sympy.sqrt(1 - ROOT)]]), "not a (finite )?real number"),
        (lambda: svd([[1]], 0), "digits must be a whole number from 1 to 1000"),
        (lambda: pca([[1], [2]], digits=1.5), "digits must be"),
        (lambda: pca([[1, 2]]), "needs more than 1 rows"),
        (lambda: pca([[1], [2]], ddof=-1), "ddof must be"),
        (lambda: pca(iter([])), "no rows"),
        (lambda: pca(iter([np.ones((3, 2)), np.ones((3, 3))])), "different columns"),
        (lambda: pca([[1, 5], [2, 5], [4, 5]], standardize=True), "column 2 .* is constant"),
        (lambda: pca([[1, 5, 0], [2, 5, 1]], standardize=True), "column 2 .* is constant"),
        (lambda: pca(iter([np.ones((1, 3)), np.ones((1, 4))])), "different columns"),
        (lambda: pca(iter([pandas.DataFrame([[1, 2, 3]], columns=list(c)) for c in ("abc", "acb")])), "different col"),
        (lambda: svd([[1, 2]], left=False), "needs a tall matrix"),
        (lambda: svd([[mpmath.mpf(2) ** -(2**18)]]), "exponent is past the limit"),
        (lambda: eigh([[1]]).angle(1, 1), "not a run of whole clusters"),
        (lambda: cca(COLUMN, [1, 2, 3]), "same rows, but Y ends after 3"),
        (lambda: cca(COLUMN, [7, 7, 7, 7]), "block Y is singular: column 1 .* is constant"),
        (lambda: cca(np.eye(4), COLUMN), "block X is singular: its 4 columns need at least 5 rows"),
        (
            lambda: cca(pandas.DataFrame({"a": COLUMN, "b": [3, 5, 9, 17]}), pandas.Series(COLUMN, name="c")),
            "column b is a linear",
        ),
        (lambda: cca([[k, ROOT * k] for k in COLUMN], [1, 0, 0, 1]), "singular"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
