"""Extraction and rotation, against their defining properties and against other programs."""

import shutil
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import FactorAnalysis
from statsmodels.multivariate.factor import Factor
from statsmodels.multivariate.factor_rotation import rotate_factors

from tests.tables import analyses
from verify import InputError
from verify.methods import factoring
from verify.methods.rotation import best_planar_turn, promax, quartimin, varimax, varimax_criterion

DATA = analyses.sample(2, rows=200, size=9, factors=3)
R = DATA.corr().to_numpy()
L = analyses.loadings(R, 3)
#: A general factor and a contrast: the least varimax criterion of two equal clusters.
CLUSTERS = np.repeat([[0.8, 0.0], [0.0, 0.8]], 3, axis=0) @ [[1, 1], [1, -1]] / np.sqrt(2)

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")


def in_r(expression, matrix):
    script = (
        f"M <- matrix(scan('stdin', quiet = TRUE), {len(matrix)}, byrow = TRUE); cat(sprintf('%.17g', t({expression})))"
    )
    numbers = " ".join(map(repr, matrix.ravel().tolist()))
    run = subprocess.run(["Rscript", "-e", script], input=numbers, capture_output=True, text=True, check=True)
    return np.array(run.stdout.split(), dtype=float).reshape(len(matrix), -1)


def test_the_best_turn_gains_what_it_says_and_beats_a_grid():
    def gain(i, j, angle):
        turned = L.copy()
        turned[:, [i, j]] = L[:, [i, j]] @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        return varimax_criterion(turned) - varimax_criterion(L)

    turn = best_planar_turn(L)
    assert gain(turn.i, turn.j, turn.angle) == pytest.approx(turn.gain)
    tried = [gain(i, j, angle) for i, j in [(0, 1), (0, 2), (1, 2)] for angle in np.linspace(0, np.pi / 2, 200)]
    assert 0.999 * turn.gain < max(tried) <= turn.gain


@pytest.mark.parametrize("kaiser", [True, False])
def test_varimax_is_orthogonal_and_no_turn_improves_it(kaiser):
    found = varimax(L, kaiser=kaiser)
    assert_allclose(found.rotation.T @ found.rotation, np.eye(3), atol=1e-13)
    assert best_planar_turn(found.loadings, kaiser=kaiser).gain < 1e-24
    assert varimax_criterion(found.loadings) == pytest.approx(varimax_criterion(analyses.varimax(L, kaiser)))


def test_varimax_leaves_a_stationary_start_and_passes_over_zero_rows():
    assert varimax_criterion(CLUSTERS) == pytest.approx(0, abs=1e-15)
    assert varimax_criterion(varimax(CLUSTERS).loadings) == pytest.approx(2 * 0.32**2)
    assert not varimax(np.vstack([L, np.zeros(3)])).loadings[-1].any()


def test_the_rule_of_scikit_learn_is_reproduced():
    plain, rotated = (FactorAnalysis(3, rotation=name, svd_method="lapack").fit(DATA) for name in (None, "varimax"))
    assert_allclose(varimax(plain.components_.T, kaiser=False, stop="sklearn").loadings, rotated.components_.T)


@needs_r
def test_the_rules_of_r_are_reproduced():
    theirs = in_r("cbind(varimax(M)$loadings, varimax(M, FALSE)$loadings, promax(M, 3)$loadings)", L)
    ours = [varimax(L, stop="r"), varimax(L, kaiser=False, stop="r"), promax(L, 3, stop="r")]
    assert_allclose(np.hstack([one.loadings for one in ours]), theirs, atol=1e-12)


@pytest.mark.parametrize(
    "rotate", [promax, quartimin, lambda L: promax(L, normalize="fit"), lambda L: quartimin(L, kaiser=True)]
)
def test_an_oblique_rotation_keeps_the_model(rotate):
    found = rotate(L)
    assert_allclose(np.diag(found.phi), 1)
    assert_allclose(found.loadings @ found.phi @ found.loadings.T, L @ L.T, atol=1e-13)
    assert np.abs(found.phi - np.eye(3)).max() > 0.05


def test_promax_with_a_target_from_unit_rows():
    rotated = analyses.varimax(L)
    assert_allclose(promax(rotated, normalize="target").loadings, analyses.promax(rotated, 4)[0], atol=1e-9)


def test_quartimin_agrees_with_statsmodels():
    assert_allclose(quartimin(L).loadings, rotate_factors(L, "quartimin")[0], atol=1e-4)


def test_the_rule_of_statsmodels_is_reproduced():
    ours, theirs = factoring.principal_axes(R, 3, stop="statsmodels"), Factor(corr=R, n_factor=3).fit()
    assert_allclose(ours.communalities, theirs.communality, atol=1e-8)


@pytest.mark.parametrize(
    "extract", [factoring.principal_axes, factoring.least_squares_factors, factoring.likelihood_factors]
)
def test_an_exact_factor_model_is_recovered(extract):
    model = (0.9 * L) @ (0.9 * L).T
    found = extract(model + np.diag(1 - np.diag(model)), 3)
    assert_allclose(found.loadings @ found.loadings.T, model, atol=1e-7)


def test_one_step_factors_the_matrix_with_squared_multiple_correlations():
    centred = (DATA - DATA.mean()).to_numpy()
    explained = 1 - np.linalg.lstsq(centred[:, 1:], centred[:, 0])[1][0] / (centred[:, 0] ** 2).sum()
    assert factoring.squared_multiple_correlations(DATA.cov())[0] == pytest.approx(explained)
    found = factoring.principal_axes(R, 3, stop="once")
    assert found.reduced_eigenvalues.sum() == pytest.approx(factoring.squared_multiple_correlations(R).sum())


@needs_r
def test_maximum_likelihood_agrees_with_r():
    theirs = in_r("factanal(covmat = M, factors = 3)$uniquenesses", R)
    assert_allclose(1 - factoring.likelihood_factors(R, 3).communalities, theirs[:, 0], atol=1e-4)


def test_the_optimum_of_principal_axes_does_not_depend_on_the_units():
    small = factoring.principal_axes(R * 2.0**-60, 3).loadings
    assert_allclose(small * 2.0**30, factoring.principal_axes(R, 3).loadings, atol=1e-10)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: varimax(L, stop="never"), "stop must be one of"),
        (lambda: promax(L, normalize="None"), "normalize must be one of none, target, fit"),
        (lambda: factoring.principal_axes(R, 3, start="SMC"), "start must be one of smc, one"),
        (lambda: promax(L, 1), "above 1"),
        (lambda: promax(np.column_stack([L[:, 0], 0 * L[:, 0]])), "linearly independent"),
        (lambda: quartimin(L[:, [0, 0]]), "linearly independent"),
        (lambda: factoring.principal_axes(np.ones((3, 3)), 1), "not positive definite"),
        (lambda: factoring.likelihood_factors(R, 9), "from 1 to 8"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
