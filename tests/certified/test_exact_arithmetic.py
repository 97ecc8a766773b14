"""Exact arithmetic stays exact at the ends of its machine words, and a cut matrix is within its stated error."""

from fractions import Fraction

import flint
import numpy as np
import pandas
import pytest
import sympy

from tests.certified import oracles
from verify import InputError, certified
from verify.certified import sources
from verify.certified.fixed import Integers, shifted
from verify.certified.inputs import given
from verify.certified.limbs import Limbs

exactly = np.frompyfunc(Fraction, 1, 1)


def _value(matrix):
    return shifted(*matrix.integers()).item()


def test_a_product_past_64_bits():
    row = Limbs(np.full((1, 1, 2**21 + 1), -(2**21)), 0, 2**21)
    assert _value(row @ row.T) == (2**21 + 1) * 2**42


def test_a_sum_past_64_bits():
    def limb(value):
        return Limbs(np.full((1, 1, 1), value), 0, value)

    total = limb(2**62)
    for _ in range(3):
        total = limb(2**62) + total + limb(2**62)
    assert _value(total) == 7 * 2**62
    assert _value(limb(2**61) + limb(3 * 2**61)) == _value(limb(3 * 2**61) + limb(2**61)) == 2**63


@pytest.mark.parametrize("kind", [Integers, Limbs])
@pytest.mark.parametrize("bits", [60, 880, 950, 1100])
def test_cut_floats_are_within_their_error(kind, bits):
    entries = np.random.default_rng(0).normal(size=(1, 400)) * 2.0 ** (100 - 2.7 * np.arange(400))
    matrix, error = sources.Binary(entries).fixed(bits, kind)
    integers, exponent = matrix.integers()
    assert abs(integers * Fraction(2) ** exponent - exactly(entries)).max() <= Fraction(2) ** error
    assert error <= 102 - bits


def test_irrational_entries_are_within_one_unit():
    root = sympy.sqrt(2)
    cancelling = sympy.sqrt(10**80 + 1) - 10**40
    for cells in ([k * root for k in range(1, 40)], [cancelling * 10**40, root], [1 / cancelling / 10**40, 1]):
        integers, exponent = given([cells], "A").source().integers(50)
        for cell, integer in zip(cells, integers[0], strict=True):
            assert abs(sympy.N(cell * 2**-exponent - integer, 30, maxn=500)) <= 1


def test_a_wide_ball_is_cut_about_its_centre():
    source = sources.Enclosed((1, 1), lambda: flint.arb_mat([[flint.arb(512.875, 0.375)]]))
    integers, exponent = source.integers(10)
    assert (integers.item(), exponent) == (513, 0)


@pytest.mark.parametrize(
    "column", [[str(2**53 + 1), "1", "2"], ["9007199254741", "0.001", "1"], [str(2**64 - 1), "-9" + "9" * 18, "1e-20"]]
)
def test_decimals_past_53_bits_have_exact_moments(column):
    rows = [[cell] for cell in column]
    assert oracles.rational(certified.moments(rows).covariance()) == oracles.covariance(rows)


def test_many_decimals_that_fill_64_bits():
    rng = np.random.default_rng(0)
    rows = [[f"{2**64 - int(below)}e-{below % 100}"] for below in rng.integers(1, 10**9, 17_000)]
    assert oracles.rational(certified.moments(rows).covariance()) == oracles.covariance(rows)
    assert certified.moments([["1"], ["1e-15"], ["2"]]).means == [1 + Fraction(1, 3 * 10**15)]


def test_the_smallest_entries_that_slices_hold():
    rows = np.array([[1.0], *([(1 + 2.0**-52) * 2.0**-power] for power in range(100, 140))])
    assert oracles.rational(certified.moments(rows).covariance()) == oracles.covariance(rows)


def test_moments_refuse_what_they_cannot_add():
    frame = pandas.DataFrame({"a": [1, 2], "b": [3, 5]})
    with pytest.raises(InputError, match="different columns: a, b; then b, a"):
        certified.moments(iter([frame, frame[["b", "a"]]]))
    with pytest.raises(InputError, match="need rational data"):
        certified.moments([[sympy.pi]])
    with pytest.raises(InputError, match="past the limit of 100000 bits"):
        certified.moments([[1, Fraction(1, 2**100_000)]])
