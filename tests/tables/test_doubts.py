"""Each honest cause of a mismatch, beside the nearest table that it does not excuse."""

import numpy as np
import pandas as pd
import pytest

from tests.tables.judgements import LOADINGS, NAMES, ROTATED, assert_doubt, judged, matrix, moved, series
from tests.tables.printers import grid
from tests.tables.support import DATA, VALUES, VECTORS
from verify.methods.rotation import varimax


def test_a_slip_is_wrong_only_where_enough_digits_agree():
    assert_doubt(judged(series("Eigenvalues", moved(VALUES[:2], 0.3, 1), 2)), "too little agrees")
    assert judged(series("Eigenvalues", moved(VALUES[:2], 0.3, 1), 4)) == ("fail", 1, "")


def test_numbers_that_any_data_would_give_do_not_pass():
    assert judged(f"Communalities\n{grid(np.ones((6, 1)), NAMES, ['Initial'])}\n")[0] == "undecided"


@pytest.mark.parametrize(("slip", "digits", "is_wrong"), [(0.002, 3, False), (0.02, 3, True), (2e-6, 6, True)])
def test_dropped_rows_excuse_a_near_miss_among_few_digits(slip, digits, is_wrong):
    holed = pd.concat([DATA, DATA[:1].assign(grip=np.nan).set_axis(["holed"])])
    text = matrix(moved(LOADINGS, slip, (0, 0)), digits=digits)
    assert judged(text) == ("fail", 1, "")
    if is_wrong:
        assert judged(text, data=holed) == ("fail", 1, "")
    else:
        assert_doubt(judged(text, data=holed), "missing values")


@pytest.mark.parametrize(
    ("places", "slip", "wrong"),
    [([(0, 0)], 0.002, 1), ([(0, 0), (1, 1)], 0.001, 0), ([(0, 0), (1, 1)], 0.004, 2)],
)
def test_several_near_misses_suggest_that_an_iteration_stopped_elsewhere(places, slip, wrong):
    text = matrix(moved(ROTATED, slip, *places), "Principal components, varimax with Kaiser normalisation", 3)
    judgement = judged(text)
    if wrong:
        assert judgement == ("fail", wrong, "")
    else:
        assert_doubt(judgement, "stopped elsewhere")
    assert judged(matrix(moved(LOADINGS, slip, *places), digits=3)) == ("fail", len(places), "")


def test_near_misses_do_not_excuse_a_far_one():
    table = moved(moved(ROTATED, 0.001, (0, 0), (1, 1)), 0.015, (2, 0))
    assert judged(matrix(table, "Varimax with Kaiser normalisation", 3))[:2] == ("fail", 1)


def test_r_s_iteration_is_known_so_its_near_misses_are_wrong():
    table = moved(varimax(LOADINGS, stop="r").loadings, 0.001, (0, 0), (1, 1))
    text = 'Call: principal(r = X, nfactors = 2, rotate = "varimax")\n' + matrix(table, digits=3, stem="RC")
    assert judged(text) == ("fail", 2, "")
    assert_doubt(judged(text.replace("r = X", "r = X, eps = 1e-3")), "stopped elsewhere")


def test_a_truncated_rotation_is_wrong_though_its_misses_are_near():
    table = np.trunc(ROTATED * 1e4) / 1e4
    wrong = int((table != ROTATED.round(4)).sum())
    assert judged(matrix(table, "Varimax with Kaiser normalisation")) == ("fail", wrong, "")


def test_a_series_is_wrong_throughout_only_if_it_resembles_its_label_or_is_short():
    def shares(values):
        return judged(matrix(LOADINGS) + series("Proportion of variance", values))

    right = VALUES / 6
    assert shares(right + np.array([0.003, -0.004, 0.002, 0.005, -0.003, 0.001])) == ("fail", 6, "")
    assert_doubt(shares([0.91, 0.83, 0.77, 0.61, 0.55, 0.52]), "no meaning")
    assert_doubt(shares(right * 1.1), "no meaning")  # A share of some other total.
    assert shares([0.91, 0.13]) == ("fail", 2, "")


def test_a_matrix_is_wrong_throughout_only_if_it_resembles_components():
    noise = np.random.default_rng(0).uniform(0.002, 0.02, LOADINGS.shape) * [[1], [-1], [1], [-1], [1], [-1]]
    spectrum = series("Eigenvalues", VALUES)
    assert judged(spectrum + matrix(LOADINGS + noise)) == ("fail", 12, "")
    assert_doubt(judged(spectrum + matrix(LOADINGS * [1.1, 0.9])), "no meaning")
    assert_doubt(judged(spectrum + matrix(noise * 300)), "no meaning")
    assert_doubt(judged(spectrum + "Rotation: (unrotated)\n" + matrix(LOADINGS + noise), "factor"), "no meaning")


def test_other_correlations_than_the_data_s_are_not_slips():
    ranks = grid(DATA.corr("spearman"), NAMES, NAMES, 4)
    assert_doubt(judged(series("Eigenvalues", VALUES) + f"Correlation matrix\n{ranks}\n"), "no meaning")


def test_communalities_are_not_wrong_while_their_factors_are_unknown():
    common = moved((LOADINGS**2).sum(axis=1), 0.2, 0)
    rest = f"Communalities\n{grid(common[:, None], NAMES, ['Extraction'], 4)}\n"
    title = "Varimax with Kaiser normalisation"
    assert judged(matrix(ROTATED, title) + rest) == ("fail", 1, "")
    assert_doubt(judged("Rotation: equamax, 2 components extracted\n" + rest), "could not be reproduced")
    unknown = matrix(ROTATED[::-1] * [0.9, 0.5], title)
    assert_doubt(judged(series("Eigenvalues", VALUES) + unknown + rest, "factor"), "could not be reproduced")


def test_the_spectrum_is_judged_whatever_the_rotation():
    text = series("Eigenvalues", moved(VALUES, 0.2, 1)) + matrix(ROTATED, "Rotated by equamax")
    assert judged(text)[:2] == ("fail", 1)


def test_a_value_beyond_the_last_component_is_in_doubt():
    text = "PC  Eigenvalue\n" + "".join(f"PC{n}  {value:.4f}\n" for n, value in enumerate([*VALUES, 0.1], 1))
    assert_doubt(judged(text), "no such value")


def test_a_row_or_column_matched_against_its_label_may_be_something_else():
    rows = ["Stature", "Mass", "Arm", "Hand", "Time", "Leap"]
    assert judged(matrix(moved(VECTORS[:, :4], 0.1, (2, 0)), rows=rows)) == ("fail", 1, "")
    assert_doubt(judged(matrix(moved(VECTORS[:, :4], 0.1, 2), rows=rows)), "another variable")
    assert judged(matrix(moved(VECTORS[:, :4], 0.1, 2))) == ("fail", 4, "")


def test_blanks_against_a_guessed_cut_off():
    def blanked(*places):
        return judged(matrix(moved(ROTATED, np.nan, *places), "Varimax with Kaiser normalisation", cutoff=0.4))

    first, second = (np.unravel_index(place, ROTATED.shape) for place in np.argsort(-ROTATED, axis=None)[:2])
    assert blanked() == ("pass", 0, "")
    assert blanked(first) == ("fail", 1, "")
    assert_doubt(blanked(first, second), "cut-off")


def test_one_blank_does_not_establish_a_higher_cut_off():
    column = np.array([[0.6], [0.5], [0.45], [0.35], [0.24]])
    covariance = np.eye(5) + 3 * column @ column.T
    unit = column / np.linalg.norm(column)
    text = matrix(np.where(column < 0.3, np.nan, unit), "Eigenvectors", rows=NAMES[:5])
    given = {"matrix": pd.DataFrame(covariance, NAMES[:5], NAMES[:5]), "exact": True}
    assert_doubt(judged(text, **given), "cut-off")
    assert judged(text, cutoff=0.3, **given) == ("pass", 0, "")
    assert judged(text, cutoff=0.23, **given) == ("fail", 1, "")


@pytest.mark.parametrize(("factor", "is_wrong"), [(1.01, False), (0.9, False), (1.0, True)])
def test_against_a_matrix_only_a_common_factor_suggests_another_divisor(factor, is_wrong):
    values = moved(VALUES * factor, 0.002 * is_wrong, 0, 5)
    judgement = judged(series("Eigenvalues", values) + matrix(VECTORS), matrix=DATA.corr())
    if is_wrong:
        assert judgement == ("fail", 2, "")
    else:
        assert_doubt(judgement, "another divisor")


def test_no_divisor_halves_the_eigenvalues():
    assert "divisor" not in judged(series("Eigenvalues", VALUES / 2) + matrix(VECTORS), matrix=DATA.corr())[2]


def test_digits_that_floating_point_cannot_give_are_in_doubt_and_not_wrong():
    data = DATA * np.logspace(6, 0, 6)
    values = np.linalg.svd(data - data.mean(), compute_uv=False) ** 2 / 79
    assert judged(series("Eigenvalues", values, 2), data=data) == ("pass", 0, "")
    assert_doubt(judged(series("Eigenvalues", moved(values, 0.02, 5), 2), data=data), "floating-point")


def test_stata_s_single_precision_moves_the_eighth_digit():
    text = series("Eigenvalues", VALUES * (1 + 1e-7), 8)
    assert judged("Number of obs = 80\n" + text)[0] == "pass"
    assert judged(text)[0] != "pass"
    assert judged("Number of obs = 80\n" + series("Eigenvalues", moved(VALUES, 2e-6, 0), 8))[:2] == ("fail", 1)
