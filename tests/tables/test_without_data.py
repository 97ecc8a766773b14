"""Rounded matrices, and tables that are checked against themselves."""

import itertools

import numpy as np
import pytest

from tests.tables import analyses, printers
from tests.tables.support import DATA, EMPLOYEE, EMPLOYEE_TABLE, VALUES, found, outcome
from verify import check_table

ROUNDED = DATA.corr().round(2)


def eigenvalues(values):
    return "Eigenvalues " + " ".join(f"{value:.5f}" for value in values)


@pytest.mark.parametrize(
    ("method", "printer"),
    [("pca", printers.sas_princomp), ("factor", printers.sas_factor), ("cca", printers.stata_canon)],
)
def test_a_table_from_the_data_passes_against_its_rounded_matrix(method, printer):
    standard = DATA / DATA.std()
    sets = {"x": DATA.columns[:3], "y": DATA.columns[3:]} if method == "cca" else {}
    result = check_table(method, printer(standard), matrix=ROUNDED, **sets)
    assert result.ok
    assert len(found(result, "cells_within_rounding")) > 10
    assert 1 <= max(found(result, "supported_digits").values()) <= 3


def test_sets_of_unequal_size_against_a_rounded_matrix():
    correlations, _, weights = analyses.canonical(DATA / DATA.std(), 2)
    table = printers.grid(weights, DATA.columns[2:], ["1", "2"], 4)
    text = f"Canonical correlations\n{correlations}\nStandardized weights\n{table}\n"
    result = check_table("cca", text, matrix=ROUNDED, x=DATA.columns[:2], y=DATA.columns[2:])
    assert (result.verdict, found(result, "cells_checked")) == ("pass", 10)


def test_a_cell_is_wrong_only_beyond_every_matrix_that_rounds_alike():
    small = ROUNDED.to_numpy()[:4, :4]
    upper = np.triu_indices(4, 1)
    spectra = []
    for corner in itertools.product((-0.005, 0.005), repeat=6):
        change = np.zeros((4, 4))
        change[upper] = corner
        spectra.append(analyses.eigen(small + change + change.T)[0])
    centre, extreme = analyses.eigen(small)[0], max(spectra, key=lambda values: values[0])
    assert check_table("pca", eigenvalues(extreme), matrix=small).ok
    extreme[0] += (extreme[0] - centre[0]) / 4
    assert outcome(check_table("pca", eigenvalues(extreme), matrix=small)) == ("fail", [f"{extreme[0]:.5f}"])


def test_a_small_slip_among_cells_that_take_the_matrix_as_exact():
    values = analyses.eigen(ROUNDED)[0] + [0, 0.0003, 0, 0, 0, 0]
    assert check_table("pca", eigenvalues(values), matrix=ROUNDED).verdict == "undecided"
    assert outcome(check_table("pca", eigenvalues(values), matrix=ROUNDED, exact=True)) == (
        "fail",
        [f"{values[1]:.5f}"],
    )


def test_a_textbook_matrix_of_whole_numbers_is_exact():
    text = "λ1 = {}, e1' = [.851, .526, 0]\nλ2 = 2.00, e2' = [0, 0, 1]\nλ3 = 1.38, e3' = [-.526, .851, 0]\n"
    matrix = [[3, 1, 0], [1, 2, 0], [0, 0, 2]]
    assert check_table("pca", text.format("3.62"), matrix=matrix).ok
    assert outcome(check_table("pca", text.format("3.26"), matrix=matrix)) == ("fail", ["3.26"])


def test_a_matrix_in_the_paste_is_input_for_the_rest():
    values = VALUES + np.array([0, 0.2, 0, 0, 0, 0])
    text = f"Correlation matrix\n{printers.grid(DATA.corr(), DATA.columns, DATA.columns, 4)}\n\n{eigenvalues(values)}\n"
    assert outcome(check_table("pca", text)) == ("fail", [f"{values[1]:.5f}"])


SPECTRUM = """\
     Eigenvalue   Difference   Proportion   Cumulative
1        2.4770       1.4247       0.4954       0.4954
2        1.0523       0.0488       0.2105       0.7059
3        1.0035       0.6385       0.2007       0.9066
4        0.3649       0.2627       0.0730       0.9796
5        0.1022                    0.0204       1.0000
"""


@pytest.mark.parametrize(
    ("right", "slip"), [("1.0523", "1.0253"), ("0.6385", "0.6835"), ("0.2007", "0.2070"), ("0.7059", "0.7509")]
)
def test_the_one_cell_that_mends_a_spectrum_is_named(right, slip):
    assert check_table("pca", SPECTRUM).ok
    (wrong,) = found(check_table("pca", SPECTRUM.replace(right, slip)), "wrong_cells")
    assert (wrong["printed"], wrong["remark"]) == (slip, "two digits swapped")
    assert float(wrong["expected"]) == pytest.approx(float(right), abs=2e-4)


def test_orthogonality_finds_a_wrong_sign_and_a_lost_point():
    assert check_table("pca", EMPLOYEE_TABLE).ok
    slipped = EMPLOYEE_TABLE.replace(" .917", "-.917")
    assert outcome(check_table("pca", slipped, columns=EMPLOYEE.columns)) == ("fail", ["-.917"])
    assert outcome(check_table("pca", f"{slipped}\n{SPECTRUM}")) == ("fail", ["-.917"])
    assert outcome(check_table("pca", slipped)) == ("fail", ["-.917"])
    alone = check_table("pca", EMPLOYEE_TABLE.replace(".917", ".652"))  # Rows may have been left out.
    assert (alone.verdict, [cell["printed"] for cell in found(alone, "doubtful_cells")]) == ("undecided", [".652"])
    assert outcome(check_table("pca", EMPLOYEE_TABLE.replace(".965", " 965"))) == ("fail", ["965"])


def test_a_communality_is_checked_against_its_row_and_its_uniqueness():
    text = printers.psych(DATA)
    common = text.split("\n")[2].split()[3]
    assert outcome(check_table("factor", text.replace(f" {common} ", " 0.11 ", 1))) == ("fail", ["0.11"])


def test_when_either_of_two_cells_could_be_wrong_neither_is_named():
    result = check_table(
        "pca",
        "Correlation matrix\n      a     b     c\na  1.00  0.45  0.31\nb  0.54  1.00  0.27\nc  0.31  0.27  1.00\n",
    )
    assert outcome(result) == ("fail", [])
    assert [cell["printed"] for cell in found(result, "doubtful_cells")] == ["0.45", "0.54"]


@pytest.mark.parametrize(("entry", "verdict"), [("0.6", "pass"), ("0.1", "fail")])
def test_definiteness_allows_for_rounding(entry, verdict):
    assert check_table("pca", f"Correlations\na 1.0\nb 0.9 1.0\nc 0.9 {entry} 1.0\n").verdict == verdict


def test_a_lost_point_is_restored():
    slipped = check_table("pca", SPECTRUM.replace("0.3649", "  3649"))
    assert [(cell["expected"], cell["remark"]) for cell in found(slipped, "wrong_cells")] == [
        ("0.3649", "lost decimal point")
    ]


def test_a_whole_matrix_counts_as_checked_and_every_correlation_over_one_is_wrong():
    assert found(check_table("pca", "Covariance\na 2.5\nb 0.9 1.5\nc -0.3 0.6 1.2\n"), "cells_checked") == 6
    result = check_table("cca", "Canonical correlations\n[1] 4.5 3.5 2.5 1.5\n")
    assert outcome(result) == ("fail", ["4.5", "3.5", "2.5", "1.5"])


@pytest.mark.parametrize(("last", "verdict"), [("0.9000101", "pass"), ("0.9000201", "fail")])
def test_shares_that_r_rounded_first_have_that_much_slack_and_no_more(last, verdict):
    text = "                  PC1       PC2\nProportion of Variance 0.6000011 0.2999951\n"
    assert check_table("pca", f"{text}Cumulative Proportion 0.6000011 {last}\n").verdict == verdict
