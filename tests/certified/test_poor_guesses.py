"""The checkers trust nothing: poor guesses give bounds that hold, and are no narrower than docs/bounds.md derives."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from numpy.linalg import norm

from verify import InputError, certified
from verify.certified import floating, precise, rounding
from verify.certified.fixed import NOTHING, Integers

# The guesses are off by far more than this, so NumPy can serve as the truth.
NOISE = 1e-13
EYE = np.eye(2)


def _poor_vectors(rng, rows, columns):
    turn = rng.normal(size=(rows, rows)) * rng.choice([0, 1e-5, 1e-2, 0.1]) * (rng.random((rows, rows)) < 0.6)
    basis, triangle = np.linalg.qr(np.eye(rows) + turn)
    return (basis * np.sign(triangle.diagonal()))[:, :columns] * (1 + rng.choice([0, 2.5e-4, -2.5e-4]))


def _case(seed, singular):
    """A diagonal matrix, the bound on its error, the true matrix, and a guess: left vectors, values, right vectors."""
    rng = np.random.default_rng(seed)
    columns = int(rng.integers(1, 4))
    rows = columns + singular * int(rng.integers(3))
    diagonal = np.sort(rng.choice([0.9, 0.8, 0.3, 0.05, 0, *[-0.1, -0.9] * (not singular)], columns))[::-1]
    values = diagonal + rng.normal(size=columns) * rng.choice([0, 1e-5, 0.01, 0.05]) * (rng.random(columns) < 0.6)
    values = np.sort(abs(values) if singular else values)[::-1].copy()
    change, error = rng.normal(size=(rows, columns)), rng.choice([1e-9, 1e-9, 2.0**-7])
    change = change if singular else change + change.T
    matrix, right = np.eye(rows, columns) * diagonal, _poor_vectors(rng, columns, columns)
    left = _poor_vectors(rng, rows, columns) if singular else right
    return matrix, error, matrix + change * (error / norm(change)), left, values, right


def _sine(vectors, basis):
    unit = np.linalg.qr(vectors)[0]
    return norm(unit - basis @ (basis.T @ unit), 2)


def _assert_holds(found, truth, left, singular):
    if singular:
        u, values, vt = np.linalg.svd(truth)
        pairs = [(left, u), (found.vectors, vt.T)]
    else:
        values, basis = np.linalg.eigh(truth)
        values, pairs = values[::-1], [(found.vectors, basis[:, ::-1])]
    assert (abs(found.values - values) <= found.radii + NOISE).all()
    last = found.clusters[-1]
    for start, stop in combinations([*(cluster.start for cluster in found.clusters), last.stop], 2):
        for vectors, basis in pairs:
            end = None if stop == last.stop and last.partial else stop
            assert (
                np.arcsin(min(1, _sine(vectors[:, start:stop], basis[:, start:end]))) <= found.angle(start, stop) + 1e-7
            )


def _assert_as_derived(found, values, radius, residuals, singular, rectangular):
    """`residuals` are the norms of the columns; those of singular vectors are joined as (u; v) / sqrt(2)."""
    stated = found.separation.radius
    assert radius - NOISE <= stated
    cuts = [index for index in range(1, len(values)) if values[index - 1] - values[index] > 2 * stated]
    assert [cluster.start for cluster in found.clusters] == [0, *cuts]
    above_zero = singular and bool(values[-1] > 2 * stated)
    assert found.separation.above_zero == above_zero
    assert found.clusters[-1].partial == (rectangular and not above_zero)
    assert found.separation.residual >= np.sqrt(1 + singular) * norm(residuals) - NOISE
    for cluster in found.clusters:
        inside, outside = values[cluster.indices], [*np.delete(values, cluster.indices), *[0] * above_zero]
        gaps = abs(inside[:, None] - outside).min(axis=1, initial=np.inf) - stated
        sine = np.sqrt(1 + singular) * norm(residuals[cluster.indices] / gaps)
        assert cluster.angle >= np.arcsin(min(sine, 1)) - NOISE
        if found.radii[cluster.start] < stated:
            size = residuals[cluster.start]
            assert (len(inside), gaps[0] > 3 * size) == (1, True)
            assert above_zero or not singular or cluster.stop < len(values)
            assert found.radii[cluster.start] >= 1.5 * size**2 / gaps[0] - NOISE


@pytest.mark.parametrize("singular", [False, True])
def test_float_checkers(singular):
    for seed in range(400):
        matrix, error, truth, left, values, right = _case(seed, singular)
        first, second = truth @ right - left * values, truth.T @ left - right * values
        least = min(norm(left, -2), norm(right, -2))
        if singular:
            found = floating.certify_svd(matrix, 0, error, left, values, right)
            guessed = 1.5 * norm(matrix @ right - left * values, 2) + 0.5 * norm(matrix.T @ left - right * values, 2)
        else:
            found = floating.certify_eigh(matrix, 0, error, values, right)
            guessed = norm(matrix @ right - right * values, 2)
        _assert_holds(found, truth, left, singular)
        residuals = np.hypot(norm(first, axis=0), norm(second, axis=0)) / np.sqrt(2) / least
        _assert_as_derived(found, values, guessed / least + error, residuals, singular, len(left) > len(right))


def _fixed(floats):
    return Integers(np.rint(np.ldexp(floats, 50)).astype(np.int64).astype(object), -50)


def _whole(values):
    return _fixed(np.array(values, dtype=float)).whole.tolist()


@pytest.mark.parametrize("singular", [False, True])
def test_precise_checkers(singular):
    for seed in range(200):
        matrix, error, truth, left, values, right = _case(seed, singular)
        power = int(np.ceil(np.log2(error)))
        if singular:
            found = precise.certify_svd(_fixed(matrix), power, _fixed(left), _whole(values), -50, _fixed(right))
        else:
            found = precise.certify_eigh(_fixed(matrix), power, _whole(values), -50, _fixed(right))
        entry = max(abs(matrix @ right - left * values).max(), abs(matrix.T @ left - right * values).max(), 2.0**power)
        assert found.radius * 2.0**found.exponent >= 4 * (1 + singular) * len(left) * entry - NOISE
        clusters, separation = precise.clusters(found, None)
        centres, radii = precise.values_and_radii(found, None)
        result = certified.Spectrum(centres, radii, precise.vectors(found.right, None), clusters, None, separation)
        _assert_holds(result, truth, left, singular)


@pytest.mark.parametrize(
    ("steps", "starts", "partial"),
    [((2, 3), [0], False), ((3, 2), [0, 1], True), ((3, 3), [0, 1], False), ((0, 0), [0], True)],
)
def test_intervals_that_touch_are_one_cluster(steps, starts, partial):
    values = [10 * sum(steps), 10 * steps[1]]
    for rectangular in (False, True):
        found = precise.Enclosure(values, 10, 0, _fixed(EYE), _fixed(EYE), rectangular)
        clusters, separation = precise.clusters(found, 20)
        assert [cluster.start for cluster in clusters] == starts
        assert (clusters[-1].partial, separation.above_zero) == (partial and rectangular, not partial)
        assert not any(cluster.partial for cluster in clusters[:-1])
    assert not precise.clusters(precise.Enclosure(values, 10, 0, _fixed(EYE)), 20)[1].above_zero


TWICE = np.array([[1.0, 1], [0, 0]])


@pytest.mark.parametrize(
    ("left", "values", "right"),
    [
        (EYE, [0.25, 0.5], EYE),
        (EYE * [1, -1], [0.5, -0.25], EYE),
        (TWICE, [0.5, 0.5], EYE),
        (EYE, [0.5, 0.5], TWICE),
        (EYE * 1.001, [0.5, 0.25], EYE),
    ],
    ids=["out of order", "negative", "a left vector twice", "a right vector twice", "too long"],
)
def test_guesses_that_prove_nothing_are_refused(left, values, right):
    matrix, values = np.diag([0.5, 0.25]), np.array(values)
    with pytest.raises(certified.Uncertified):
        floating.certify_svd(matrix, 0, 0.0, left, values, right)
    with pytest.raises(certified.Uncertified):
        precise.certify_svd(_fixed(matrix), -50, _fixed(left), _whole(values), -50, _fixed(right))
    if values[-1] > 0:
        with pytest.raises(certified.Uncertified):
            floating.certify_eigh(matrix, 0, 0.0, values, left @ right)
        with pytest.raises(certified.Uncertified):
            precise.certify_eigh(_fixed(matrix), -50, _whole(values), -50, _fixed(left @ right))


def test_a_solver_that_fails_certifies_nothing(monkeypatch):
    def fail(matrix):
        raise np.linalg.LinAlgError("no convergence")

    with pytest.raises(certified.Uncertified, match="not finite"):
        floating.certify_eigh(np.eye(1), 0, 0.0, np.array([np.nan]), np.eye(1))
    monkeypatch.setattr(np.linalg, "eigh", fail)
    with pytest.raises(certified.Uncertified, match="LAPACK failed"):
        certified.eigh(EYE)


def test_only_a_matrix_known_to_be_zero_has_no_radius():
    assert floating.certify_eigh(0 * EYE, 0, 0.0, np.zeros(2), EYE).radii.tolist() == [0, 0]
    assert floating.certify_eigh(0 * EYE, 0, 0.25, np.zeros(2), EYE).bounds(0)[1] >= 0.25
    assert floating.certify_eigh(np.diag([0.5, 0]), 0, 0.0, np.zeros(2), EYE).bounds(0)[1] >= 0.5
    zero = _fixed(np.zeros((3, 2)))
    assert precise.enclose_svd(zero, NOTHING, (3, 2), 50).radius == 0
    for error in (-20, 20):
        found = precise.enclose_svd(zero, error, (3, 2), 50)
        assert found.radius * 2.0**found.exponent >= np.sqrt(6) * 2.0**error
    assert not precise.enclose_svd(_fixed(0 * EYE), NOTHING, (2, 2), 50).rectangular


def test_overflow_at_either_end_is_refused():
    for values in ([0.5, -4], [4, -0.5]):
        with pytest.raises(InputError, match="beyond the range"):
            floating.certify_eigh(np.diag(values), 1022, 0.0, np.array(values), EYE)
    assert certified.eigh([[1.7e308]]).values.tolist() == [1.7e308]


def test_too_wide_a_radius_gets_more_bits():
    def attempt(bits):
        return precise.Enclosure([1, -(10**5) - bits // 64], 1, 0, _fixed(EYE))

    assert precise.to_digits(attempt, 5, 16).values[1] == -(10**5) - 1


@pytest.mark.parametrize("shape", [(1, 1), (40, 3), (3, 40)])
@pytest.mark.parametrize("scale", [0.01, 1])
def test_rounding_errors_are_as_derived(shape, scale):
    """Real rounding comes nowhere near its worst case, so only the formula can show these factors."""
    rng, (rows, terms) = np.random.default_rng(0), shape
    matrix, vector = rng.uniform(-scale, scale, shape), np.linalg.qr(rng.normal(size=(terms, 1)))[0]
    image = matrix @ vector
    for value, target in ((0.0, 0 * image), (norm(image), image / norm(image))):
        computed, _, errors = rounding.residual(matrix, vector, target, np.array([value]))
        rest = errors[0] / rounding.SLACK / 2**-53 - value - 2 * norm(computed) * rounding.UP
        assert rest >= (terms + 2) * np.sqrt(rows * terms) * 2**-26 * norm(matrix, axis=1).max()
    assert Fraction(rounding.defect(np.eye(40, terms))) >= Fraction(40 * terms, 2**53 - 40)


@pytest.mark.parametrize("digits", [None, 20])
@pytest.mark.parametrize("method", [certified.eigh, certified.svd, certified.moments])
def test_unusual_arithmetic_certifies_nothing(method, digits, monkeypatch):
    monkeypatch.setattr(rounding, "U", 2.0**-52)  # Sums then come out as if they were not rounded to nearest.
    rounding.check_arithmetic.cache_clear()
    with pytest.raises(certified.Uncertified, match="not the standard"):
        method(EYE) if method is certified.moments else method(EYE, digits)
