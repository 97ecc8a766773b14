"""Each operation's ball holds every value that its inputs allow, and little more."""

import operator
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from verify.tables.balls import Ball

OPERATIONS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "matmul": operator.matmul,
    "from one": lambda a, b: 1 - a,
    "sum": lambda a, b: a.sum(),
    "cumsum": lambda a, b: a.cumsum(),
    "cumprod": lambda a, b: a.cumprod(),
}
exact = np.frompyfunc(Fraction, 1, 1)


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize("radius", [0, 0.125])
@pytest.mark.parametrize("size", [1e-3, 1e3])
def test_an_operation_is_enclosed_tightly(name, radius, size):
    middles = np.array([[-0.7, 1e-9 / 3, 0.7001], [1 / 3, -2.1, 0.3333]]) * size
    radii = np.abs(middles) * [[radius], [2 * radius]]
    ball = OPERATIONS[name](*map(Ball, middles, radii))
    corners = (exact(middles) + exact(radii) * np.reshape(signs, (2, 3)) for signs in product((-1, 1), repeat=6))
    misses = np.array([abs(OPERATIONS[name](*corner) - exact(ball.middle)) for corner in corners]).max(axis=0)
    assert np.all(misses <= exact(ball.radius))
    terms = size**2 if name == "matmul" else max(size, np.abs(ball.middle).max())
    assert np.all(ball.radius <= 1.2 * np.asarray(misses, dtype=float) + 1e-14 * terms)


@pytest.mark.parametrize(("middle", "radius"), [(4, 3), (2, 0), (1, 3), (-1e-9, 1e-8), (1e-6, 0)])
def test_a_root_is_enclosed_tightly(middle, radius):
    root = Ball(np.float64(middle), np.float64(radius)).sqrt()
    low, high = (Fraction(float(root.middle)) + side * Fraction(float(root.radius)) for side in (-1, 1))
    assert max(low, 0) ** 2 <= max(Fraction(middle) - Fraction(radius), 0)
    assert high**2 >= Fraction(middle) + Fraction(radius)
    ends = np.sqrt(np.maximum([middle - radius, middle + radius], 0))
    assert root.radius <= np.abs(ends - np.sqrt(max(middle, 0))).max() + 1e-14 * ends[1]


def test_nothing_is_known_of_a_quotient_by_what_may_be_zero():
    assert (Ball.around(1.0) / Ball.around(0.1, 0.2)).radius == np.inf
