"""Correlations, canonical analyses and common factors, laid out as papers print them."""

import numpy as np
import pandas as pd
import pytest

from tests.tables import analyses
from tests.tables.printers import aligned, counted, grid
from tests.tables.support import found, outcome
from verify import check_table

DATA = analyses.sample(5, size=6, factors=2)
SETS = {"x": list(DATA.columns[:3]), "y": list(DATA.columns[3:])}


def correlations(title, half, diagonal, margins, slip=0.0):
    R, size = DATA.corr().to_numpy().copy(), DATA.shape[1]
    R[1, 3] = R[3, 1] = R[1, 3] + slip
    width = size - (half == "lower" and diagonal != "1")
    summary = {"M": [f"{x:.2f}" for x in DATA.mean()], "SD": [f"{x:.2f}" for x in DATA.std()]}
    before, after = (summary if margins == side else {} for side in ("left", "right"))
    rows = [["Variable", *before, *counted("", width), *after]]
    for i, name in enumerate(DATA.columns):
        cells = [f"{r:.2f}" + "**" * int(abs(r) > 0.3) for r in R[i, :width]]
        cells = [diagonal if i == j else cell * ((j < i) == (half == "lower")) for j, cell in enumerate(cells)]
        rows.append([f"{i + 1}. {name}", *(x[i] for x in before.values()), *cells, *(x[i] for x in after.values())])
    rows += [[label, *values[:width]] for label, values in summary.items() if margins == "below"]
    return f"{title}\n{aligned(rows)}"


@pytest.mark.parametrize("margins", ["none", "left", "right"])
@pytest.mark.parametrize("diagonal", ["1", "—", ""])
@pytest.mark.parametrize("half", ["lower", "upper"])
def test_a_triangle_of_correlations_is_read_in_place(half, diagonal, margins):
    text = correlations("Correlations", half, diagonal, margins)
    result = check_table("factor", text, data=DATA)
    assert result.ok
    assert found(result, "cells_checked") >= 15 + 12 * (margins != "none")
    assert check_table("factor", text).verdict != "fail"
    verdict, wrong = outcome(check_table("factor", correlations("Table 1", half, diagonal, margins, 0.2), data=DATA))
    assert (verdict, wrong) == ("fail", [f"{DATA.corr().iloc[1, 3] + 0.2:.2f}"])


@pytest.mark.parametrize("title", ["Means, standard deviations, and correlations", "Correlation matrix", "Table 1"])
@pytest.mark.parametrize("label", ["M", "Median"])
def test_rows_below_a_triangle_are_neither_correlations_nor_loadings(title, label):
    text = correlations(title, "lower", "1", "below").replace("\nM     ", f"\n{label:6}").replace("**", "  ")
    assert check_table("factor", text, data=DATA).ok
    assert check_table("factor", text).verdict != "fail"


def test_correlations_are_not_the_structure_of_as_many_factors():
    data = analyses.sample(342, size=4, factors=2)
    for digits in (2, 3):
        text = "Correlations\n" + grid(data.corr().to_numpy(), data.columns, counted("", 4), 3)
        result = check_table("factor", text, matrix=data.corr().round(digits))
        assert (result.verdict, result.to_json()["convention"]) == ("pass", "correlation matrix")


def test_correlations_with_communalities_on_the_diagonal_need_not_be_definite():
    assert check_table("factor", "Correlations\na .30\nb .60 .30\nc .50 .55 .30\n").verdict == "undecided"


def canonical():
    r, X, Y = analyses.canonical(DATA, 3)
    structure = DATA[SETS["y"]].corr().to_numpy() @ (Y * DATA[SETS["y"]].std().to_numpy()[:, None])
    return r, X, structure


def test_the_variance_that_variates_extract_is_checked():
    structure = canonical()[2]
    shares = 100 * (structure**2).mean(axis=0)
    for slip, verdict in ((0, "pass"), (4, "fail")):
        body = np.vstack([structure, np.add(shares, [slip, 0, 0])])
        text = "Canonical loadings\n" + grid(body, [*SETS["y"], "% of variance"], counted("CV", 3))
        assert check_table("cca", text, data=DATA, **SETS).verdict == verdict


@pytest.mark.parametrize("inputs", [{}, {"data": DATA, **SETS}], ids=["alone", "with data"])
def test_a_bare_lambda_may_be_wilks_and_an_unknown_row_is_not_what_the_title_says(inputs):
    r = canonical()[0]
    for slip, verdict in ((0, "pass"), (0.04, "fail")):
        wilks = np.add(np.cumprod(1 - r[::-1] ** 2)[::-1], [slip, 0, 0])
        body = [r, r**2 / (1 - r**2), wilks, [0, 0, 0.412]]
        text = "Canonical correlations\n" + grid(body, ["Rc", "Eigenvalue", "Lambda", "p"], counted("Root", 3))
        assert check_table("cca", text, **inputs).verdict == verdict


def test_a_negative_canonical_correlation_does_not_pass():
    text = "Function   Canonical correlation   R²\n1   -0.773   0.598\n2    0.638   0.408\n"
    assert check_table("cca", text).verdict == "undecided"
    assert check_table("cca", text.replace("-", " ")).ok


def test_raw_weights_are_in_doubt_even_where_most_variances_are_near_one():
    _, X, Y = analyses.canonical(DATA / DATA.std() * [1, 1, 1, 1, 1, 3], 3)
    text = "Raw canonical coefficients\n" + grid(np.vstack([X, Y]), DATA.columns, counted("CV", 3))
    assert check_table("cca", text, matrix=DATA.corr().round(4), **SETS).verdict == "undecided"


def test_raw_weights_are_not_held_to_a_correlation_matrix():
    r, X, _ = canonical()
    standardised = X[:, :1] * DATA[SETS["x"]].std().to_numpy()[:, None]
    weights = grid(standardised / [[1], [1], [3]], SETS["x"], ["CV1"])
    for kind, verdict in (("Raw", "undecided"), ("Unstandardized", "undecided"), ("Standardized", "fail")):
        text = f"Canonical correlations\n{r.round(4)}\n\n{kind} canonical coefficients\n{weights}"
        assert check_table("cca", text, matrix=DATA.corr().round(4), **SETS).verdict == verdict


def test_a_standardised_coefficient_is_no_standard_deviation():
    rows = [
        ["Variable", "Std. coef.", "rs2 (%)"],
        ["a", ".174", "12.58"],
        ["b", ".937", "76.71"],
        ["c", ".357", "10.88"],
    ]
    assert check_table("cca", aligned(rows)).verdict == "undecided"


def test_a_numbered_subheading_is_no_variable():
    _, X, Y = analyses.canonical(DATA, 3)
    lines = grid(np.vstack([X, Y]), DATA.columns, counted("CV", 3), 4).splitlines()
    text = "\n".join(["Raw canonical coefficients", *lines[:4], "Set 2", *lines[4:], ""])
    result = check_table("cca", text, data=DATA, **SETS)
    assert (result.verdict, found(result, "cells_checked")) == ("pass", 18)


def test_a_footer_of_eigenvalues_does_not_make_factors_orthogonal():
    loadings = np.array([[0.77, 0.34], [0.76, -0.39], [0.70, 0.43], [0.67, -0.52], [0.58, 0.59], [0.57, 0.59]])
    sums = (loadings**2).sum(axis=0)
    body = np.vstack([loadings, sums, 100 * sums / 6])
    text = "Unrotated factor loadings\n" + grid(body, [*DATA.columns, "Eigenvalue", "% of variance"], ["F1", "F2"], 2)
    assert check_table("factor", text).ok


def test_a_title_that_ends_in_a_number_leaves_the_header_of_one_column():
    rows = [[name, f"{value:.3f}"] for name, value in zip(SETS["y"], canonical()[2][:, 0], strict=True)]
    result = check_table("cca", "Canonical loadings: Set 2\n" + aligned([["Variable", "1"], *rows]), data=DATA, **SETS)
    assert result.ok
    assert "row Variable" not in str(result)


def test_a_lambda_beside_the_first_correlation_alone_is_not_taken_for_its_root():
    text = "Function   Canonical correlation   Eigenvalue   Lambda\n1   .667   .801   .312\n"
    assert check_table("cca", text).ok


@pytest.mark.parametrize(("weakest", "may_fail"), [(0.004, False), (0.2, True)])
def test_rounding_can_reverse_one_variate_of_a_pair_that_is_nearly_uncorrelated(weakest, may_fail):
    X, Y = (np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0] for seed in (1, 2))
    between = X * [0.8, 0.6, weakest] @ Y.T
    matrix = pd.DataFrame(np.block([[np.eye(3), between], [between.T, np.eye(3)]]), DATA.columns, DATA.columns)
    for loadings in (np.vstack([X, Y * [1, 1, -1]]), np.vstack([X * [1, 1, -1], Y])):
        text = "Canonical loadings\n" + grid(loadings, DATA.columns, counted("CV", 3))
        assert (check_table("cca", text, matrix=matrix.round(2), **SETS).verdict == "fail") is may_fail


def test_shares_keep_their_own_measure_against_a_coarse_matrix():
    data = analyses.sample(1160, rows=314, size=6, factors=3)
    r = analyses.canonical(data, 4)[0]
    shares = 100 * (roots := r**2 / (1 - r**2)) / roots.sum()
    rows = [["Root", "Rc", "Canonical R2", "Eigenvalue", "% of variance", "Cumulative %"]]
    for j in (0, 1):
        coarse = [f"{value:.2f}" for value in (r[j], r[j] ** 2, roots[j])]
        rows.append([str(j + 1), *coarse, f"{shares[j]:.1f}", f"{shares.cumsum()[j]:.1f}"])
    sets = {"x": list(data.columns[:4]), "y": list(data.columns[4:])}
    assert check_table("cca", aligned(rows), matrix=data.corr().round(2), **sets).ok


def test_the_meaning_that_rounding_explains_is_preferred_to_the_nearest():
    data = analyses.sample(6302, rows=380, size=6, factors=3)
    _, X, Y = analyses.canonical(data / data.std(), 2)
    sets = {"x": list(data.columns[:2]), "y": list(data.columns[2:])}
    blocks = (grid(weights[:, :2], sets[side], counted("CV", 2)) for side, weights in (("x", X), ("y", Y)))
    text = "\n\n".join(f"Standardized canonical coefficients\n{block}" for block in blocks)
    assert check_table("cca", text, matrix=data.corr().round(2), **sets).ok
