"""Each term of each bound is needed: a check passes with it, and fails once it is cut out of the source."""

import inspect
import textwrap
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest

from tests.certified import families, oracles
from tests.certified.test_soundness import collinear_blocks, variates_turned_too_far
from verify import certified
from verify.certified import (
    canonical,
    centring,
    fixed,
    floating,
    gram,
    limbs,
    precise,
    principal,
    refine,
    rounding,
    sources,
)

exactly = np.frompyfunc(Fraction, 1, 1)


def _within(difference, bound):
    return (difference * difference).sum() <= Fraction(bound) ** 2


def _residual_holds(matrix, vector, value):
    computed, _, errors = rounding.residual(matrix, vector, vector, np.array([value]))
    return _within(exactly(matrix) @ exactly(vector) - exactly(vector) * Fraction(value) - exactly(computed), errors[0])


def residual_of_an_eigenvector(rng):
    basis = families.orthogonal(rng, 2)
    return _residual_holds(basis * [0.9, 0.3] @ basis.T, basis[:, :1], 0.9)


def residual_of_a_null_vector(rng):
    basis = families.orthogonal(rng, 2)
    return _residual_holds(basis * [0, 0.9] @ basis.T, basis[:, :1], 0.0)


def residual_of_any_vector(rng):
    return _residual_holds(rng.uniform(-1, 1, (2, 2)), families.orthogonal(rng, 2)[:, :1], 0.0)


def norms(rng):
    column = rng.normal(size=(3, 1)) * rng.choice([1, 1e-170])
    bounds = rounding.frobenius(column), rounding.column_norms(column)[0], rounding.spectral_norm(column)
    return _within(exactly(column), min(bounds))


def orthogonality(rng):
    vector = families.orthogonal(rng, 2)[:, :1]
    return _within(exactly(vector).T @ exactly(vector) - 1, rounding.defect(vector))


def eigenvalues(rng):
    matrix = rng.normal(size=(2, 2)) * rng.choice([1, 1e-322])
    matrix += matrix.T
    return not oracles.misses(certified.eigh(matrix), oracles.rational(matrix))


def _guess_holds(matrix, values, vectors, error=0.0):
    truth = oracles.rational(exactly(matrix) + Fraction(error) * np.eye(len(matrix), dtype=int))
    found = floating.certify_eigh(matrix, 0, error, np.array(values), vectors)
    u = floating.certify_svd(matrix, 0, error, vectors, np.array(values), vectors)
    return not oracles.misses(found, truth) and not oracles.misses(u, truth)


def tie_guessed_one_step_off(rng):
    value = rng.uniform(0.5, 1)
    return _guess_holds(np.eye(2) * value, [np.nextafter(value, 1)] * 2, families.orthogonal(rng, 2))


def tie_hidden_by_rounding(rng):
    """The computed residual can be smaller than the true one."""
    value, nudge = rng.uniform(0.5, 1), 1 - 2.0**-53 * rng.integers(1, 2**30)
    return _guess_holds(np.array([[value]]), [np.nextafter(value, 1)], np.array([[nudge]]))


def singular_value_hidden_by_rounding(rng):
    """Just above 1 the floats are twice as far apart, so the computed residual can be zero."""
    value, stretched = 1 - rng.uniform(0, 2.0**-20), np.array([[1 + rng.uniform(2.0**-16, 2.0**-14)]])
    found = floating.certify_svd(np.array([[value]]), 0, 0.0, stretched, np.nextafter([value], 1), stretched)
    return not oracles.misses(found, oracles.rational([[value]]))


def rough_vectors(rng):
    angle = rng.uniform(1e-4, 1e-2)
    turned = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return _guess_holds(np.diag([0.9, 0.6]), [0.9, 0.6], turned)


def stretched_vectors(rng):
    return _guess_holds(np.diag([0.9, 0.6]), [0.9 + rng.uniform(1e-8, 1e-7), 0.6], np.eye(2) * 1.0001)


def short_vectors_of_a_tie(rng):
    return _guess_holds(np.array([[0.75]]), [0.75 + rng.uniform(0.2, 0.24)], np.eye(1) * 0.9996) and _guess_holds(
        np.eye(2) * 0.75, [0.76, 0.75], np.eye(2) * 0.9997
    )


def inexact_matrix(rng):
    values = [0.9, rng.choice([0.9, 0.6])]
    return _guess_holds(np.diag(values), values, np.eye(2), error=1e-9)


def _angles_hold(found, matrix):
    with mpmath.workdps(100):
        truth = oracles.eigenvectors(oracles.to_mpmath(matrix))
        return not oracles.turned_too_far(found, oracles.to_mpmath(found.vectors), truth)


def eigenvectors(rng):
    matrix = rng.normal(size=(2, 2))
    return _angles_hold(certified.eigh(matrix + matrix.T), matrix + matrix.T)


def neighbour_guessed_too_far(rng):
    matrix, turned = np.diag([0.9, 0.6]), np.array([[1, 0], [1e-6, 1]])
    return _angles_hold(floating.certify_eigh(matrix, 0, 0.0, np.array([0.9, 0.55]), turned), matrix)


def _floats_hold(source, truth):
    floats, exponent, error = source.floats()
    return _within(truth / Fraction(2) ** exponent - exactly(floats), error)


def fractions_as_floats(rng):
    numerators = rng.integers(1, 99, (2, 2)).astype(object)
    return _floats_hold(sources.Rational(numerators, 7), exactly(numerators) / 7)


def normalised_entries(rng):
    rows, bits = rng.integers(-99, 99, (3, 2)).astype(object), 40
    covariance = sources.Rational(*certified.moments(rows).covariance_ratio())
    for source in (centring.standardised(sources.Rational(rows, 1), None), centring.correlation(covariance, None)):
        integers, exponent = source.integers(bits)
        with flint.ctx.workprec(200):
            if not (abs(source.table() * 2**-exponent - integers) <= 1).all():
                return False
    return True


def centred_floats(rng):
    rows = rng.normal(size=(2, 3)) if rng.random() < 0.5 else np.r_[0, 1 + 1e-3 * rng.normal(size=199)][:, None]
    truth = exactly(rows) - exactly(rows).sum(axis=0) / len(rows)
    return _floats_hold(centring.centred(sources.Binary(rows)), truth)


def one_fraction_to_digits(rng):
    matrix = [[Fraction(int(rng.integers(1, 99)), 101)]]
    return not oracles.misses(certified.eigh(matrix, 20), oracles.rational(matrix))


def rough_precise_guess(rng):
    matrix = fixed.Integers(np.full((8, 8), 255, dtype=object), 0)
    found = precise.certify_eigh(matrix, -99, [0] * 8, 0, fixed.Integers.near(np.eye(8)))
    return found.radius >= 8 * 255


def correlations_as_floats(rng):
    x, y = rng.normal(size=(2, 5, 1))
    return not oracles.misses(certified.cca(x, y), oracles.squared_correlations(x, y), squared=True)


def precise_vectors_as_floats(rng):
    rows = rng.normal(size=(6, 2)) * [1, 1e-9] @ families.orthogonal(rng, 2)
    return _angles_hold(certified.pca(rows), oracles.covariance(rows).tolist())


def weights_as_floats(rng):
    return not variates_turned_too_far(*collinear_blocks(rng), None)


def rough_whitening(rng):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(refine, "orthonormalised", lambda vectors, *_: vectors)
        found = canonical._try_whitening(np.array([[3, 1], [1, 3]], dtype=object) << 300, -300, 1, 100)
    integers, exponent = found.between.integers()
    return abs(abs(integers[0, 0]) * Fraction(2) ** exponent - Fraction(1, 3)) <= Fraction(2) ** found.error


def coarse_covariance(rng):
    """Nearly collinear columns magnify the error of the covariance's entries."""
    x = np.array([[1, 1], [2, 2], [4, 4], [3, 3 + Fraction(1, 10**7)]], dtype=object)
    y = rng.integers(0, 99, (4, 1)).astype(object)
    covariance = sources.Rational(*certified.moments(np.hstack([x, y])).covariance_ratio())
    found = canonical._try_whitening(*covariance.integers(200), 2, 150)
    integers, exponent = found.between.integers()
    square, truth = (integers * integers).sum() * Fraction(4) ** exponent, oracles.squared_correlations(y, x)[0, 0]
    return abs(square - Fraction(int(truth.p), int(truth.q))) <= 4 * Fraction(2) ** found.error


def wide_variances(rng):
    rows = rng.normal(size=(2, 3))
    return not oracles.misses(certified.pca(rows), oracles.covariance(rows))


def full_slices(rng):
    rows = rng.uniform(0.9, 1, (4 * limbs.TERMS, 1))
    return certified.moments(rows).gram[0][0] == (exactly(rows) ** 2).sum() - exactly(rows).sum() ** 2 / len(rows)


def full_limbs(rng):
    row = rng.integers(2**21 - 2**17, 2**21, (1, 4 * limbs.TERMS)).astype(object)
    cut = limbs.Limbs.of(row, 0)
    return fixed.shifted(*(cut @ cut.T).integers())[0, 0] == (row * row).sum()


def entries_that_underflow(rng):
    rows = np.array([[1e300], [-1e300], [rng.uniform(1, 2) * 1e-300]])
    return certified.moments(rows).sums == [Fraction(rows[2, 0])]


#: The function, a piece of its source, what is left without the term, the check, and how many draws it takes.
TERMS = [
    (rounding, "residual", "low_error + ", "", residual_of_a_null_vector, 50),
    (rounding, "residual", "U * np.abs(values) + ", "", residual_of_an_eigenvector, 50),
    (rounding, "residual", " + 2 * U * norms", "", residual_of_any_vector, 50),
    (rounding, "frobenius", " * UP", "", norms, 50),
    (rounding, "frobenius", " + TINY", "", norms, 50),
    (rounding, "column_norms", " * UP", "", norms, 50),
    (rounding, "column_norms", " + TINY", "", norms, 50),
    (rounding, "defect", " + gamma(rows) * columns * SLACK", "", orthogonality, 50),
    (floating, "certify_eigh", " + frobenius(errors)", "", tie_hidden_by_rounding, 300),
    (floating, "certify_eigh", "error) * SLACK", "error)", short_vectors_of_a_tie, 5),
    (floating, "certify_eigh", "frobenius(errors) + error", "frobenius(errors)", inexact_matrix, 10),
    (floating, "certify_eigh", "errors + error * SLACK", "errors", inexact_matrix, 10),
    (floating, "certify_svd", " + frobenius(", " + 0 * frobenius(", singular_value_hidden_by_rounding, 50),
    (floating, "certify_svd", "(radius + error)", "radius", inexact_matrix, 10),
    (floating, "certify_svd", " + error * SLACK", "", inexact_matrix, 10),
    (floating, "certify_eigh", "norms + errors", "norms", eigenvectors, 50),
    (floating, "_enclose", " / UP - radius", "", neighbour_guessed_too_far, 1),
    (floating, "_enclose", "norms * (1.5 * norms / gaps) + ", "", rough_vectors, 5),
    (floating, "_enclose", " + found.errors * SLACK", "", eigenvalues, 300),
    (floating, "_enclose", " + found.blur * norms", "", stretched_vectors, 5),
    (floating, "_enclose", " + U * np.abs(quotients)", "", eigenvalues, 300),
    (
        floating,
        "_rescaled",
        "np.nextafter(np.ldexp(radii, exponent), np.inf)",
        "np.ldexp(radii, exponent)",
        eigenvalues,
        20,
    ),
    (sources.Source, "floats", "rounding.U * rounding.frobenius(floats) + ", "", fractions_as_floats, 5),
    (centring._Normalised, "integers", "bits + 2 + ", "bits + ", normalised_entries, 50),
    (centring._CentredFloats, "floats", " + remainder", "", centred_floats, 100),
    (centring._CentredFloats, "floats", "rounding.U * ", "0 * ", centred_floats, 100),
    (precise, "_radius", "max(residual, error)", "residual", one_fraction_to_digits, 20),
    (precise, "_radius", " + (size - 1).bit_length()", "", rough_precise_guess, 1),
    (precise, "rounded", " + abs(centre - new)", "", correlations_as_floats, 5),
    (precise, "clusters", "Fraction(1, 2**52)", "Fraction(0)", precise_vectors_as_floats, 5),
    (canonical, "_rounding_drift", "largest / 2**53", "0", weights_as_floats, 3),
    (canonical, "_whitening_error", "max(defect, ", "max(-999, ", rough_whitening, 1),
    (canonical, "_whitening_error", "2 * (weights + log_size) + ", "", coarse_covariance, 3),
    (principal, "_of_wide", "(2 * value + radius) * radius / scale", "0 * radius", wide_variances, 5),
    (gram, "_of_floats", "TERMS", "(4 * TERMS)", full_slices, 3),
    (gram._Totals, "add", "(rows != 0)", "(rest != 0)", entries_that_underflow, 1),
    (limbs.Limbs, "__matmul__", "TERMS", "(4 * TERMS)", full_limbs, 10),
]


@pytest.mark.parametrize("term", TERMS, ids=lambda term: f"{term[1]}: {term[2].strip(' +')}")
def test_the_term_is_needed(term, monkeypatch):
    owner, name, piece, remainder, check, draws = term

    def holds():
        return all(check(np.random.default_rng(seed)) for seed in range(draws))

    assert holds()
    function = getattr(owner, name)
    source = textwrap.dedent(inspect.getsource(function))
    assert piece in source
    defined = {}
    exec(source.replace(piece, remainder), function.__globals__, defined)
    monkeypatch.setattr(owner, name, defined[name])
    assert not holds()


def test_decimals_as_floats():
    for seed in range(1000):
        rng = np.random.default_rng(seed)
        size = 10 ** int(rng.choice([3, 16, 17]))
        text = f"{rng.integers(-size, size)}e{rng.choice([1, 0, -1, -9, -22, -23])}"
        cells = np.array([[text, "0", "0e-3"]], object)
        assert _floats_hold(sources.Decimals.of(cells), exactly(cells))


def test_a_repeated_vector_is_not_taken_for_two():
    with pytest.raises(certified.Uncertified, match="not orthonormal"):
        floating.certify_eigh(np.diag([0.9, 0.1]), 0, 0.0, np.array([0.9, 0.9]), np.array([[1.0, 1], [0, 0]]))


def test_a_tie_guessed_one_step_off():
    assert all(tie_guessed_one_step_off(np.random.default_rng(seed)) for seed in range(200))


def test_a_wrong_precise_guess_is_never_certified(monkeypatch):
    honest = refine.eigh

    def off_in_the_twentieth_digit(matrix, size, bits):
        values, exponent, vectors = honest(matrix, size, bits)
        return [value + value // 10**20 for value in values], exponent, vectors

    monkeypatch.setattr(refine, "eigh", off_in_the_twentieth_digit)
    with pytest.raises(certified.Uncertified):
        certified.eigh([[2, 1], [1, 3]], 25)
