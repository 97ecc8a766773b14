"""How much must agree, and how far a cell must be off, before a verdict is given."""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from tests.tables import analyses
from tests.tables.judgements import LOADINGS, NAMES, ROTATED, assert_doubt, judged, matrix, moved, series
from tests.tables.printers import counted, grid
from tests.tables.support import DATA, VALUES, VECTORS, found
from verify import check_table
from verify.methods.factoring import likelihood_factors
from verify.tables.balls import Ball
from verify.tables.judging import doubts

VARIMAX = "Varimax with Kaiser normalisation"


def test_the_bound_on_a_matrix_s_rounding_has_a_margin():
    def first(correlation, second):
        vectors = matrix(np.array([[1, 1], [1, -1]]) / 2**0.5, "Eigenvectors", rows="12")
        return judged(series("Eigenvalues", [1 + correlation, second], 5) + vectors, matrix=[[1, 0.61], [0.61, 1]])

    assert first(0.6149, 0.3851) == ("pass", 0, "")
    assert_doubt(first(0.6153, 0.3851), "at the edge")
    assert first(0.6160, 0.3851) == ("fail", 1, "")


def test_no_corner_of_the_box_fails_where_close_eigenvalues_bend_the_slopes():
    printed = np.array([[1, 0.03, 0.01], [0.03, 1, 0.02], [0.01, 0.02, 1]])
    for corner in product((-0.0049, 0.0049), repeat=3):
        change = np.zeros((3, 3))
        change[np.triu_indices(3, 1)] = corner
        values, vectors = analyses.eigen(printed + change + change.T)
        text = series("Eigenvalues", values) + matrix(vectors, "Eigenvectors", rows=NAMES[:3])
        assert judged(text, matrix=printed)[0] != "fail"


def test_a_matrix_of_five_decimals_supports_about_five_digits():
    result = check_table("pca", series("Eigenvalues", VALUES, 7), matrix=DATA.corr().round(5))
    assert list(found(result, "supported_digits").values()) == [5]


def test_a_table_from_the_data_is_not_taken_to_be_from_the_rounded_matrix():
    near, far = analyses.eigen(DATA.corr().round(2))[0], VALUES
    text = series("Eigenvalues", [*near[:3], *far[3:]], 6)
    assert judged(text, matrix=DATA.corr().round(2)) == ("pass", 0, "")


@pytest.mark.parametrize("signs", [(1, -1, 1), (-1, 1, 1), (1, 1, -1)])
@pytest.mark.parametrize("keep", [np.tril, np.triu])
def test_factor_correlations_take_any_signs_that_factors_can_have(signs, keep):
    data = analyses.sample(3, rows=200, size=9, factors=3)
    pattern, phi = analyses.promax(analyses.varimax(analyses.loadings(data.corr(), 3)), 4)
    order = np.argsort(-(pattern**2).sum(axis=0))

    def verdict(values):
        shown = np.where(keep(np.ones((3, 3))), values, np.nan)
        text = f"Promax(4) with Kaiser normalisation\n\nFactor correlations\n{grid(shown, *[counted('F', 3)] * 2, 5)}\n"
        return judged(text, data=data, scale="correlation", divisor="n-1", stop="optimum")[0]

    phi = phi[np.ix_(order, order)] * np.outer(signs, signs)
    assert verdict(phi) == "pass"
    assert verdict(phi * [[1, -1, 1], [-1, 1, 1], [1, 1, 1]]) != "pass"


@pytest.mark.parametrize(("slip", "wrong"), [(0.0008, 0), (0.005, 1)])
def test_an_optimiser_may_stop_short_by_a_few_ten_thousandths(slip, wrong):
    table = moved(likelihood_factors(DATA.corr(), 2).loadings, slip, (0, 0))
    text = 'factanal(x = X, factors = 2, rotation = "none")\n' + matrix(table, digits=5, stem="Factor")
    assert judged(text, "factor")[:2] == ("fail" if wrong else "undecided", wrong)


def test_many_cells_that_agree_leave_an_iteration_no_room_for_one_unit():
    data = analyses.sample(4, rows=200, size=12, factors=3)
    table = analyses.varimax(analyses.loadings(data.corr(), 3))
    nearest_to_rounding = np.abs(table * 1e3 - np.round(table * 1e3) - 0.2).argmin()
    slipped = moved(table.round(3), 0.001, np.unravel_index(nearest_to_rounding, table.shape))
    assert judged(matrix(slipped, VARIMAX, 3, data.columns), data=data) == ("fail", 1, "")


def test_a_near_miss_in_an_exact_part_is_not_excused_by_one_in_an_iteration():
    text = series("Eigenvalues", moved(VALUES, 0.001, 2), 3) + matrix(moved(ROTATED, 0.001, (0, 0)), VARIMAX, 3)
    assert judged(text)[:2] == ("fail", 2)


def test_if_a_third_of_a_rotation_is_off_it_may_be_another():
    cells = [(0, 0), (1, 1), (2, 0), (3, 1)]
    spectrum = series("Eigenvalues", VALUES)
    assert judged(spectrum + matrix(moved(ROTATED, 0.05, *cells[:3]), VARIMAX)) == ("fail", 3, "")
    assert_doubt(judged(spectrum + matrix(moved(ROTATED, 0.05, *cells), VARIMAX)), "no meaning")
    assert judged(spectrum + matrix(moved(LOADINGS, 0.05, *cells))) == ("fail", 4, "")


def test_a_third_of_the_means_may_be_of_other_rows():
    def means(*places):
        table = grid(moved(DATA.mean(), 0.3, *places)[:, None], NAMES, ["Mean"])
        return judged(series("Eigenvalues", VALUES) + f"Descriptives\n{table}\n")

    assert means(0, 1) == ("fail", 2, "")
    assert_doubt(means(0, 1, 2), "no meaning")


def test_sums_are_in_doubt_once_several_rotated_loadings_are_off():
    def wrong(*cells):
        sums = series("SS loadings", moved((ROTATED**2).sum(axis=0), 0.2, 0))
        return judged(matrix(moved(ROTATED, 0.05, *cells), VARIMAX) + sums)[1]

    assert (wrong((0, 0)), wrong((0, 0), (1, 1))) == (2, 2)


def test_a_part_that_is_slightly_off_throughout_casts_doubt_on_near_misses_elsewhere():
    def wrong(off, slip):
        others = matrix(ROTATED + off * np.array([[1], [-1]] * 3), VARIMAX, 3)
        return judged(series("Eigenvalues", moved(VALUES, slip, 0), 3) + others)[1]

    assert (wrong(0.002, 0.003), wrong(0.002, 0.03), wrong(0.03, 0.003)) == (0, 1, 1)


def test_the_data_s_own_matrix_does_not_show_the_convention():
    correlations = f"Correlation matrix\n{grid(DATA.corr(), NAMES, NAMES, 4)}\n\n"
    assert_doubt(judged(correlations + series("Eigenvalues", [VALUES[0], 1.11], 2)), "too little")


def test_a_few_coarse_cells_that_agree_do_not_condemn_the_rest():
    noise = np.random.default_rng(0).uniform(0.02, 0.06, (6, 4)) * np.array([[1], [-1]] * 3)
    loadings = matrix(analyses.loadings(DATA.corr(), 4) + noise, digits=3)
    assert_doubt(judged(series("Eigenvalues", VALUES, 2) + loadings), "too little")
    assert judged(series("Eigenvalues", VALUES, 4) + loadings)[:2] == ("fail", 24)


def test_numbers_without_a_label_are_checked_only_if_enough_of_them_agrees():
    def checked(values, digits, **stated):
        result = check_table("pca", matrix(LOADINGS) + series("Also", values, digits), data=DATA, **stated)
        return result.verdict, found(result, "cells_checked") - LOADINGS.size

    assert checked(VALUES[:3], 4) == ("pass", 3)
    assert checked(moved(VALUES[:3], 0.2, 1), 4) == ("fail", 3)
    assert checked(moved(VALUES[:3], 0.2, 1), 1) == checked([7.7, 8.8, 9.9], 1, divisor="n-1") == ("pass", 0)


def test_of_common_factors_a_series_is_wrong_throughout_only_beside_their_loadings():
    spectrum, shares = series("Eigenvalues", VALUES), series("Proportion of variance", [0.91, 0.13])
    assert judged(spectrum + shares) == ("fail", 2, "")
    assert_doubt(judged(spectrum + shares, "factor"), "no meaning")
    assert judged(spectrum + matrix(LOADINGS) + shares, "factor") == ("fail", 2, "")


@pytest.mark.parametrize("factor", [1.01, 0.99])
def test_loadings_may_have_another_divisor_than_the_matrix(factor):
    covariance = DATA.cov().round(8)
    vectors = analyses.eigen(covariance)[1]
    text = matrix(vectors, "Eigenvectors", 5) + matrix(analyses.loadings(covariance * factor, 2))
    assert_doubt(judged(text, matrix=covariance), "another divisor")


def test_the_guessed_cut_off_ignores_signs():
    assert judged(matrix(-ROTATED, VARIMAX, cutoff=0.4)) == ("pass", 0, "")


@pytest.mark.parametrize(
    ("names", "off", "is_excused"), [("Factor", 0, True), ("Factor", 0.005, False), ("F", 0, False)]
)
def test_only_factanal_s_own_sizes_may_have_other_signs(names, off, is_excused):
    pattern, phi = analyses.promax(ROTATED, 4)
    reversed_ = np.where(np.eye(2), 1, -phi - off)
    table = pd.DataFrame(reversed_, counted(names, 2), counted(names, 2)).round(3)
    text = f"Promax(4)\n{matrix(pattern, stem=names, digits=3)}Factor Correlations:\n{table}\n"
    assert ("factanal" in judged(text)[2]) == is_excused


def test_a_table_that_fits_nothing_is_not_held_to_a_rival_that_barely_does():
    result = check_table("pca", "Eigenvalues of the covariance matrix\n[1] 2.6 1.9\n", data=DATA)
    assert (result.verdict, found(result, "convention")) == ("undecided", None)
    assert result.results[0].reason.startswith("no known convention explains")


def test_one_cell_cannot_show_another_divisor_and_two_can():
    assert judged(series("Eigenvalues", VALUES[:1] * 0.99) + matrix(VECTORS), matrix=DATA.corr()) == ("fail", 1, "")
    assert_doubt(judged(series("Eigenvalues", VALUES[:2] * 0.99) + matrix(VECTORS), matrix=DATA.corr()), "divisor")


def test_a_slip_in_the_input_s_own_figures_is_wrong_whatever_the_rotation():
    means = grid(moved(DATA.mean(), 0.3, 0)[:, None], NAMES, ["Mean"])
    assert judged(series("Eigenvalues", VALUES) + f"Rotation: equamax\n\nDescriptives\n{means}\n")[:2] == ("fail", 1)


@pytest.mark.parametrize(
    ("count", "slip", "digits", "verdict", "cells"),
    [(6, 0, 4, "pass", 18), (6, 0.1, 4, "fail", 18), (3, 0.3, 2, "fail", 15), (3, 0.3, 1, "pass", 12)],
)
def test_an_unlabelled_series_is_judged_only_if_enough_of_it_agrees(count, slip, digits, verdict, cells):
    text = matrix(LOADINGS) + series("Something", moved(VALUES[:count], slip, 1), digits)
    result = check_table("pca", text, data=DATA)
    assert (result.verdict, found(result, "cells_checked")) == (verdict, cells)


def test_the_stopping_allowance_is_what_the_agreeing_cells_leave(monkeypatch):
    def allowance(moves, excess):
        item = SimpleNamespace(blank=np.zeros(12, bool), units=np.full(12, 1e-3))
        exact = Ball.around(np.zeros(12))
        match = SimpleNamespace(item=item, expected=np.zeros(12), frame=SimpleNamespace(iterated=True), unsigned=exact)
        monkeypatch.setattr(doubts, "changes", lambda *_: np.array(moves))
        return doubts.reach_of_stopping(SimpleNamespace(matches={0: match}), None, ["another rule"], np.array(excess))

    one_off = [0.005] + [-1e-4] * 11
    # Eleven cells agree to a quarter of a unit, so at most a fortieth of the way to the other rule was gone.
    assert allowance([0.2] + [0.01] * 11, one_off)[:2] == pytest.approx([0.005, 0.00025])
    # Where the other cells hardly move, twice the way is allowed.
    assert allowance([0.002] + [1e-6] * 11, one_off)[0] == pytest.approx(0.004)
    assert allowance([0.002] + [0] * 11, one_off)[0] == pytest.approx(0.004)
