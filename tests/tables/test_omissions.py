"""Tables that leave something out: small loadings, rows or columns."""

import re
from itertools import combinations

import numpy as np
import pytest

from tests.tables import analyses
from tests.tables.printers import counted, grid
from tests.tables.support import DATA, EMPLOYEE, EMPLOYEE_TABLE, VALUES, VECTORS, found, outcome
from verify import InputError, check_table

ROTATED = analyses.varimax(analyses.loadings(DATA.corr(), 2))
#: Each variable belongs to one factor, so leaving out a row or a column changes only some of the sums.
SIMPLE = np.kron(np.eye(3), [[0.85], [0.75], [0.65]]) + 0.01
NAMES = np.array(analyses.NAMES[:9])


def suppressed(values, cutoff, zero="0.00"):
    text = grid(np.where(np.abs(values) < cutoff, 0, values), DATA.columns, counted("Factor", values.shape[1]), 2)
    return "Loadings\n" + re.sub(r"0\.00\b", zero.rjust(4), text) + "\n"


@pytest.mark.parametrize(
    ("zero", "cutoff"), [("0.00", 0.4), (".00", 0.32), ("0", 0.4), ("0.0", 0.18), (".", 0.4), ("-", 0.32)]
)
def test_suppressed_loadings_may_be_printed_as_zeros(zero, cutoff):
    result = check_table("factor", suppressed(ROTATED, cutoff, zero), data=DATA)
    assert (outcome(result), found(result, "cells_checked")) == (("pass", []), ROTATED.size)
    assert any("taken to be below" in note for note in found(result, "notes"))


@pytest.mark.parametrize("zero", ["0.00", "0"])
@pytest.mark.parametrize("cutoff", [0, 0.4])
def test_a_zero_for_a_large_loading_is_named(zero, cutoff):
    table = np.where(ROTATED == ROTATED.max(), 0, ROTATED)
    assert outcome(check_table("factor", suppressed(table, cutoff, zero), data=DATA)) == ("fail", [zero])


def test_a_slip_among_suppressed_loadings_is_the_only_wrong_cell():
    table = np.where(ROTATED == ROTATED.max(), 0.97, ROTATED)
    assert outcome(check_table("factor", suppressed(table, 0.4), data=DATA)) == ("fail", ["0.97"])


def test_zeros_are_wrong_where_smaller_loadings_are_printed():
    slipped = EMPLOYEE_TABLE.replace(".068", ".000").replace(".069", ".000")
    assert outcome(check_table("pca", slipped, matrix=EMPLOYEE)) == ("fail", [".000", ".000"])
    assert outcome(check_table("pca", EMPLOYEE_TABLE.replace("-.014", " .000"), matrix=EMPLOYEE)) == ("fail", [".000"])


def test_one_zero_below_all_the_rest_is_in_doubt_unless_the_cut_off_is_stated():
    text = "Component Matrix\n1\neduc .846\nsalary .940\nsalbegin .917\njobtime .000\nprevexp -.178\n"
    result = check_table("pca", text, matrix=EMPLOYEE)
    assert (result.verdict, [cell["expected"] for cell in found(result, "doubtful_cells")]) == ("undecided", [".068"])
    assert check_table("pca", text, matrix=EMPLOYEE, cutoff=0.1).ok
    assert outcome(check_table("pca", text, matrix=EMPLOYEE, cutoff=0.05)) == ("fail", [".000"])


def test_zeros_for_blanks_do_not_make_a_table_contradict_itself():
    loadings = SIMPLE.copy()
    loadings[0, 1] = loadings[4, 2] = 0.3
    table = np.column_stack([loadings * (loadings > 0.4), (loadings**2).sum(axis=1)])
    text = "3 factors extracted\n\n" + grid(table, NAMES, ["F1", "F2", "F3", "h2"], 3)
    assert check_table("factor", text).verdict in ("pass", "undecided")


@pytest.mark.parametrize("columns", [2, 3])
def test_no_excerpt_of_a_component_matrix_fails(columns):
    loadings = analyses.loadings(DATA.corr(), columns)
    eigenvalues = "\n\nEigenvalues of the correlation matrix\n" + " ".join(f"{v:.3f}" for v in VALUES[:columns])
    for rows in map(list, [*combinations(range(6), columns), *combinations(range(6), 5)]):
        text = "Component Matrix\n" + grid(loadings[rows], DATA.columns[rows], counted("", columns))
        assert "fail" not in (check_table("pca", text).verdict, check_table("pca", text + eigenvalues).verdict)


def with_sums(rows=slice(None), columns=3, slip=0.0, shares=False):
    loadings = SIMPLE + slip * (SIMPLE == SIMPLE.max()) * [1, 0, 0]
    names, sums = counted("F", columns), (SIMPLE**2).sum(axis=0)[:columns]
    body = grid(np.column_stack([loadings[:, :columns], (SIMPLE**2).sum(axis=1)])[rows], NAMES[rows], [*names, "h2"])
    footer = grid(np.array([sums, sums / 9][: 1 + shares]), ["SS loadings", "Proportion Var"][: 1 + shares], names)
    return check_table("factor", f"{body}\n\n{footer}\n")


def test_sums_that_fall_short_may_lack_rows_or_columns():
    assert with_sums().ok
    assert with_sums(rows=slice(8)).verdict == with_sums(rows=slice(8), shares=True).verdict == "undecided"
    assert with_sums(columns=2).verdict == "undecided"
    assert outcome(with_sums(slip=-0.2)) == ("undecided", [])


def test_sums_fail_if_they_are_too_large_or_the_table_shows_its_size():
    assert outcome(with_sums(slip=0.1)) == ("fail", ["0.960"])
    assert outcome(with_sums(slip=-0.2, shares=True)) == ("fail", ["0.660"])


def test_missing_rows_cannot_mend_columns_that_are_already_of_unit_length():
    vectors = VECTORS[:, :3].copy()
    vectors[0, 0] *= -1
    text = "Eigenvectors\n" + grid(vectors, DATA.columns, counted("PC", 3), 4)
    assert outcome(check_table("pca", text)) == ("fail", [f"{vectors[0, 0]:.4f}"])


def test_wilks_lambda_may_rest_on_correlations_that_are_not_printed():
    r = np.array([0.8, 0.6, 0.5, 0.4])
    table = np.column_stack([r, r**2 / (1 - r**2), np.cumprod(1 - r[::-1] ** 2)[::-1]])
    text = grid(table[:3], "123", ["Correlation", "Eigenvalue", "Wilks"], 5)
    assert check_table("cca", text).ok


def test_the_eigenvalues_of_common_factors_need_not_sum_to_the_variables():
    loadings, values = analyses.principal_axes(DATA.corr(), 2, np.inf)
    spectrum = f"Eigenvalues of the Reduced Correlation Matrix\n{values.round(4)}\n\n"
    text = f"{spectrum}Factor Pattern\n{grid(loadings, DATA.columns, counted('Factor', 2))}"
    assert check_table("factor", text, columns=DATA.columns).ok


def test_scores_cannot_be_checked_against_a_matrix():
    scores = ((DATA - DATA.mean()) / DATA.std()).to_numpy() @ VECTORS[:, :2]

    def check(rows, title=""):
        text = f"Eigenvalues\n{VALUES.round(4)}\n\n{title}\n{grid(scores[:rows], DATA.index[:rows], ['PC1', 'PC2'])}"
        return check_table("pca", text.replace("Eigenvalues", "Eigenvalues\n"), matrix=DATA.corr())

    with pytest.raises(InputError, match="If these are scores, they need --data"):
        check(4)
    for result, cells in ((check(10), 20), (check(4, "Scores"), 8)):
        assert (result.verdict, [entry["cells"] for entry in found(result, "unchecked")]) == ("pass", [cells])


def test_zeros_are_numbers_beside_blanks_and_in_a_series():
    text = suppressed(ROTATED, 0.4).replace("0.00", "    ", 1)
    assert not check_table("factor", text, data=DATA).ok
    spectrum = "Eigenvalues\n" + " ".join(f"{value * (value > VALUES[4]):.3f}" for value in VALUES)
    assert outcome(check_table("pca", f"{spectrum}\n\n{suppressed(VECTORS, 0)}", data=DATA)) == ("fail", ["0.000"] * 2)


def test_one_doubtful_zero_does_not_hide_a_slip():
    text = "Component Matrix\n1\neduc .864\nsalary .940\nsalbegin .917\njobtime .000\nprevexp -.178\n"
    assert ".864" in outcome(check_table("pca", text, matrix=EMPLOYEE))[1]


def test_a_wrong_sign_that_mends_two_angles_is_no_excerpt():
    assert outcome(check_table("pca", EMPLOYEE_TABLE.replace("-.194", " .194"))) == ("undecided", [])
    assert outcome(check_table("pca", EMPLOYEE_TABLE.replace(" .965", "-.965"))) == ("fail", ["-.965"])


def test_a_wrong_sign_that_explains_few_digits_could_be_a_missing_row():
    result = check_table("pca", EMPLOYEE_TABLE.replace("-.178", " .178"))
    assert (result.verdict, [cell["printed"] for cell in found(result, "doubtful_cells")]) == ("undecided", [".178"])


def test_a_footer_is_not_taken_for_the_variable_that_an_excerpt_leaves_out():
    loadings = analyses.loadings(DATA.corr(), 2)
    body = grid(np.vstack([loadings[1:], VALUES[:2]]), [*DATA.columns[1:], "Eigenvalue"], counted("PC", 2))
    assert check_table("pca", f"Loadings\n{body}\n", data=DATA).ok


def test_communalities_may_be_of_more_components_than_are_shown():
    loadings = analyses.loadings(DATA.corr(), 3)
    body = grid(np.column_stack([loadings[:, :2], (loadings**2).sum(axis=1)]), DATA.columns, ["PC1", "PC2", "h2"])
    assert check_table("pca", f"Loadings\n{body}\n", data=DATA).ok


def test_as_many_eigenvalues_as_rows_are_not_all_if_their_shares_fall_short():
    spectrum = grid(np.column_stack([VALUES, VALUES.cumsum() / 0.06])[:5], counted("", 5), ["Total", "Cumulative %"])
    body = grid(analyses.loadings(DATA.corr(), 2)[:5], DATA.columns[:5], counted("", 2))
    assert check_table("pca", f"Total Variance Explained\n{spectrum}\n\nComponent Matrix\n{body}\n").verdict != "fail"


def test_a_cumulative_share_that_rounds_to_one_does_not_show_every_column():
    values, vectors = analyses.eigen((DATA * [1000, 1, 1, 1, 1, 1]).cov())
    shares = np.column_stack([values, values.cumsum() / values.sum()])[:3]
    spectrum = grid(shares, counted("", 3), ["Eigenvalue", "Cumulative"], 2)
    body = grid(vectors[:3, :3], DATA.columns[:3], counted("Prin", 3), 2)
    assert check_table("pca", f"Eigenvalues\n{spectrum}\n\nEigenvectors\n{body}\n").verdict != "fail"


def test_loadings_of_variables_with_large_variances_may_exceed_one():
    S = DATA.corr() * np.outer(*[[3, 0.5, 0.5, 0.5, 0.5, 0.5]] * 2)
    initial, body = grid(np.diag(S)[:, None], DATA.columns, ["Initial"]), analyses.loadings(S, 2)
    text = f"Communalities\n{initial}\n\nComponent Matrix\n{grid(body, DATA.columns, counted('', 2))}\n"
    assert check_table("pca", text).verdict != "fail"
