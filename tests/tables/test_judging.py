"""Conventions, signs, ties, and the line between wrong and in doubt."""

import numpy as np
import pandas as pd
import pytest

from tests.tables import analyses, printers
from tests.tables.printers import counted, grid
from tests.tables.support import DATA, EMPLOYEE, EMPLOYEE_TABLE, VALUES, VECTORS, found, outcome
from verify import InputError, check_table
from verify.methods.rotation import varimax

NAMES, PCS = DATA.columns, counted("PC", 6)
SCORES = ((DATA - DATA.mean()) / DATA.std()).to_numpy() @ VECTORS


def vector(title, values, digits=5):
    return f"{title}\n[1] {' '.join(f'{value:.{digits}f}' for value in values)}\n\n"


def loadings(values, title="Loadings", digits=4, rows=NAMES, **style):
    return f"{title}\n{grid(values, rows, PCS[: values.shape[1]], digits, **style)}\n\n"


@pytest.mark.parametrize(
    ("matrix", "convention"),
    [
        (DATA.corr(), "correlation matrix;"),
        (DATA.cov(), "covariance matrix, divisor n - 1;"),
        (DATA.cov(ddof=0), "covariance matrix, divisor n;"),
        (DATA.corr() * 80 / 79, "standardised with divisor n, then covariance with n - 1"),
        (DATA.T @ DATA / 80, "not centred, divisor n;"),
    ],
)
def test_the_scaling_is_found(matrix, convention):
    result = check_table("pca", vector("Eigenvalues", analyses.eigen(matrix)[0]), data=DATA)
    assert result.ok
    assert found(result, "convention").startswith(convention)


@pytest.mark.parametrize(
    ("scale", "meaning"),
    [
        (lambda values: 1, "unit eigenvectors"),
        (np.sqrt, "eigenvectors times standard deviations"),
        (lambda values: np.sqrt(values) / DATA.std().to_numpy()[:, None], "correlations of variables with components"),
    ],
)
def test_the_three_meanings_of_loadings(scale, meaning):
    values, vectors = analyses.eigen(DATA.cov())
    result = check_table("pca", loadings(vectors * scale(values)), data=DATA)
    assert result.ok
    assert found(result, "convention").endswith(meaning)


def test_conventions_that_fit_equally_are_listed():
    result = check_table("pca", loadings(analyses.eigen(DATA.cov())[1]), data=DATA)
    assert "covariance matrix, divisor n; principal components; unit eigenvectors" in found(result, "equally_fitting")


def test_ascending_order_must_hold_for_values_and_vectors_together():
    both = f"Eigenvalues\n{VALUES[::-1]}\nEigenvectors\n{VECTORS[:, ::-1]}\n"
    assert "ascending order" in found(check_table("pca", both, data=DATA), "convention")
    assert check_table("pca", f"Eigenvalues\n{VALUES[::-1]}\nEigenvectors\n{VECTORS}\n", data=DATA).verdict != "pass"


def test_numbered_components_may_not_be_shuffled():
    assert check_table("pca", loadings(VECTORS[:, [0, 1, 2, 3, 5, 4]]), data=DATA).verdict == "fail"


def test_one_convention_must_explain_all_blocks():
    text = vector("Eigenvalues", analyses.eigen(DATA.cov())[0]) + loadings(VECTORS)
    result = check_table("pca", text, data=DATA)
    assert (result.verdict, len(outcome(result)[1])) == ("fail", 6)
    assert any("would fit: covariance matrix" in note for note in found(result, "notes"))


def test_signs_are_free_but_shared():
    def table(vector_signs, score_signs):
        return loadings(VECTORS[:, :2] * vector_signs) + loadings(
            SCORES[4:6, :2] * score_signs, "Scores", rows=DATA.index[4:6]
        )

    assert check_table("pca", table([1, -1], [1, -1]), data=DATA).ok
    wrong = found(check_table("pca", table([1, -1], [1, 1]), data=DATA), "wrong_cells")
    assert [(cell["row"], cell["column"]) for cell in wrong] == [("case5", "PC2"), ("case6", "PC2")]


def test_the_same_vectors_may_be_printed_again_reversed():
    assert check_table("pca", loadings(VECTORS) + loadings(-VECTORS), data=DATA).ok


def test_canonical_signs_flip_in_pairs():
    _, x_weights, y_weights = analyses.canonical(DATA, 2)

    def verdict(x_signs, y_signs):
        text = loadings(x_weights * x_signs, "$xcoef", rows=NAMES[:2]) + loadings(
            y_weights * y_signs, "$ycoef", rows=NAMES[2:]
        )
        return check_table("cca", text, data=DATA, x=NAMES[:2], y=NAMES[2:]).verdict

    assert (verdict([1, -1], [1, -1]), verdict([1, -1], [1, 1])) == ("pass", "fail")


@pytest.mark.parametrize("columns", [3, 5])
def test_a_tie_leaves_a_rotation_free_and_nothing_else(columns):
    matrix = pd.DataFrame(0.5 + 0.5 * np.eye(5), NAMES[:5], NAMES[:5])
    vectors = analyses.eigen(matrix)[1]
    vectors[:, 1:] = vectors[:, 1:] @ np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4)))[0]
    assert check_table("pca", loadings(vectors[:, :columns], rows=NAMES[:5]), matrix=matrix, exact=True).ok
    vectors[3, 2] += 0.01
    result = check_table("pca", loadings(vectors[:, :columns], rows=NAMES[:5]), matrix=matrix, exact=True)
    assert outcome(result) == ("fail", [f"{vectors[3, 2]:.4f}"])


def test_wide_data_has_a_last_component_of_noise():
    _, singular, rows = np.linalg.svd(DATA[:4] - DATA[:4].mean(), full_matrices=False)
    result = check_table("pca", f"Standard deviations\n{singular / 3**0.5}\n{loadings(rows.T)}", data=DATA[:4])
    assert (result.verdict, found(result, "cells_checked")) == ("pass", 28)


def test_a_cell_agrees_within_half_its_last_unit_and_no_further():
    matrix = pd.DataFrame(np.diag([3.1415, 2.71828, 1.00051]))
    assert check_table("pca", "Eigenvalues 3.141 2.71828 1.001", matrix=matrix, exact=True).ok
    assert check_table("pca", "Eigenvalues 3.142 2.71828 1.001", matrix=matrix, exact=True).ok
    assert outcome(check_table("pca", "Eigenvalues 3.142 2.71828 1.000", matrix=matrix, exact=True)) == (
        "fail",
        ["1.000"],
    )


def test_summary_prcomp_rounds_twice():
    matrix = np.diag([0.623448, 0.376552])
    text = "                          {}1    {}2\nProportion of Variance 0.6235 0.3766\n"
    assert check_table("pca", text.format("PC", "PC"), matrix=matrix, exact=True).ok
    assert outcome(check_table("pca", text.format(" F", " F"), matrix=matrix, exact=True)) == ("fail", ["0.6235"])


def test_a_blank_is_below_the_cut_off():
    hidden = np.abs(VECTORS[:, :3]) > 0.2
    place = np.unravel_index(np.abs(VECTORS[:, :3]).argmax(), hidden.shape)
    table = VECTORS[:, :3].copy()
    table[place] = np.nan
    assert outcome(check_table("pca", loadings(table, cutoff=0.1), data=DATA)) == ("fail", [""])
    coarse = loadings(VECTORS[:, :3], cutoff=0.3)
    assert check_table("pca", coarse + "Loadings below 0.3 are not shown.\n", data=DATA).ok
    assert check_table("pca", coarse, data=DATA).ok
    assert check_table("pca", coarse, data=DATA, cutoff=0.1).verdict == "fail"


def test_a_program_s_stopping_rule_passes_with_a_note():
    stopped = varimax(analyses.loadings(DATA.corr(), 2), stop="r").loadings
    result = check_table("factor", loadings(stopped, digits=6), data=DATA)
    assert result.ok
    assert "stopped by R's rule" in found(result, "convention")
    assert any("short of the optimum" in note for note in found(result, "notes"))


def test_an_iteration_stopped_by_an_unknown_rule_does_not_fail():
    for tolerance in (0.02, 0.005, 0.0002):
        table = analyses.varimax(analyses.principal_axes(DATA.corr(), 2, tolerance)[0])
        for digits in (2, 3, 5):
            assert check_table("factor", loadings(table, digits=digits), data=DATA).verdict != "fail"


@pytest.mark.parametrize("angle", [0.01, 0.3])
def test_an_unknown_rotation_is_undecided(angle):
    turn = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    table = analyses.varimax(analyses.loadings(DATA.corr(), 2)) @ turn
    text = vector("Eigenvalues", VALUES) + loadings(table, digits=3) + vector("SS loadings", (table**2).sum(axis=0), 2)
    assert check_table("factor", text, data=DATA).verdict == "undecided"


def test_a_method_that_is_named_and_not_implemented_is_undecided():
    text = printers.spss_components(DATA).replace("Varimax", "Equamax")
    result = check_table("factor", text, data=DATA)
    assert (result.verdict, result.results[0].reason) == (
        "undecided",
        "the table names a kind of rotation that is not implemented",
    )


def test_a_table_of_other_data_is_undecided():
    result = check_table("pca", printers.sas_princomp(analyses.sample(9)), data=DATA)
    assert (outcome(result), found(result, "convention")) == (("undecided", []), None)


def test_a_table_is_held_to_what_is_stated():
    text = printers.princomp(DATA)
    assert check_table("pca", text, data=DATA, program="r-princomp").ok
    assert len(outcome(check_table("pca", text, data=DATA, program="r-prcomp"))[1]) == 6
    assert check_table("pca", text, data=DATA, divisor="n-1").verdict == "fail"
    raw = loadings(analyses.varimax(analyses.loadings(DATA.corr(), 2), kaiser=False))
    assert "without Kaiser" in found(check_table("factor", raw, data=DATA), "convention")
    assert check_table("factor", raw + "Varimax with Kaiser Normalization.\n", data=DATA).verdict == "fail"


def test_solutions_side_by_side():
    first = analyses.loadings(DATA.corr(), 2)
    result = check_table(
        "factor", grid(np.hstack([first, analyses.varimax(first)]), NAMES, ["F1", "F2", "F1*", "F2*"]), data=DATA
    )
    assert (result.verdict, found(result, "cells_checked")) == ("pass", 24)


def test_rows_are_matched_by_label_and_else_by_position():
    order = [3, 0, 5, 1, 2, 4]
    assert check_table("pca", loadings(VECTORS[order], rows=NAMES[order].str.upper()), data=DATA).ok
    described = ["Mean stature", "Percent fat", "Arm", "Hand", "Total time", "Leap"]
    assert found(check_table("pca", loadings(VECTORS, rows=described), data=DATA), "cells_checked") == 36
    assert check_table("pca", loadings(VECTORS[[1, 0, 2, 3, 4, 5]], rows=described), data=DATA).verdict == "undecided"


def test_names_that_look_like_other_labels():
    assert (
        found(
            check_table(
                "factor", printers.psych(renamed := DATA.rename(columns={"grip": "U2", "reach": "Na"})), data=renamed
            ),
            "cells_checked",
        )
        == 38
    )
    items = analyses.sample(size=13)
    numbered = [f"{name} {number}" for number, name in enumerate(items.columns, 1)]  # As psych sorts them.
    assert check_table("pca", loadings(analyses.eigen(items.corr())[1][:, :2], rows=numbered), data=items).ok


def test_a_row_of_totals_is_not_taken_for_variances():
    table = np.vstack([VECTORS[:, :2], VECTORS[:, :2].sum(axis=0)])
    assert check_table("pca", loadings(table, rows=[*NAMES, "Total"]), data=DATA).ok


def test_a_sentence_under_a_table_is_not_a_row_of_it():
    text = printers.psych(DATA) + "\nRMSEA index =  0  and the 90 % confidence intervals are  0 0.034\n"
    assert check_table("factor", text, data=DATA).ok


def test_a_table_of_some_variables_is_an_excerpt_or_their_own_analysis():
    assert check_table("pca", loadings(VECTORS[:3], rows=NAMES[:3]), data=DATA).ok
    assert check_table("pca", loadings(analyses.eigen(DATA.iloc[:, :3].corr())[1], rows=NAMES[:3]), data=DATA).ok


def test_incomplete_rows_are_dropped_over_the_chosen_columns():
    holed = DATA.assign(extra=np.nan)
    holed.iloc[[1, 7], 0] = np.nan
    result = check_table("pca", printers.prcomp(DATA.drop(DATA.index[[1, 7]])), data=holed, columns=NAMES)
    assert result.ok
    assert "78 rows; 2 rows with missing values dropped" in repr(result)


def test_what_is_not_understood_is_listed_and_never_fails():
    table = grid(np.column_stack([VECTORS[:, :2], np.arange(6) / 7]), NAMES, ["PC1", "PC2", "Skew"])
    result = check_table("pca", table + "\nThe sampling adequacy was 0.81 in all 3 groups.\n", data=DATA)
    assert result.ok
    assert [(entry["line"], entry["cells"]) for entry in found(result, "unchecked")] == [(2, 6), (8, 0)]
    assert check_table("pca", "No numbers here.\n", data=DATA).verdict == "undecided"


@pytest.mark.parametrize(
    ("right", "slip", "remark"),
    [
        (".264", ".246", "two digits swapped"),
        (".917", " 917", "lost decimal point"),
        (".917", "9.17", "misplaced decimal point"),
        (" .104", "-.104", "wrong sign"),
        (".965", ".365", "one wrong digit"),
    ],
)
def test_a_slip_is_diagnosed(right, slip, remark):
    (wrong,) = found(check_table("pca", EMPLOYEE_TABLE.replace(right, slip), matrix=EMPLOYEE), "wrong_cells")
    assert (wrong["printed"], wrong["remark"]) == (slip.strip(), remark)
    assert float(wrong["expected"]) == pytest.approx(float(right), abs=0.004)


def test_truncation_is_diagnosed():
    wrong = found(check_table("pca", loadings(np.trunc(VECTORS * 1000) / 1000, digits=3), data=DATA), "wrong_cells")
    assert len(wrong) == (np.trunc(VECTORS * 1000) != np.round(VECTORS * 1000)).sum()
    assert {cell["remark"] for cell in wrong} == {"truncated, not rounded"}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Loadings\nPC1 PC2\nheight 0.5 0.2\nweight 0.7\nreach 0.1 0.3\n", {}, "line 4 of the paste has fewer numbers"),
        (loadings(VECTORS[:3], rows=["foo", "bar", "baz"]), {}, "line 3 .* called 'foo', 'bar', 'baz'"),
        (EMPLOYEE_TABLE.replace(".264", ".2.4"), {"matrix": EMPLOYEE}, "line 5 of the paste: '.2.4'"),
        (EMPLOYEE_TABLE.replace(" -.194", "(.194)"), {"matrix": EMPLOYEE}, "line 3 of the paste: the brackets"),
        (loadings(VECTORS), {"data": DATA.assign(grip=0.1)}, "column 'grip' is constant"),
        ("Variable,PC1,PC2\nheight,#VALUE!,0.2\nweight,0.5,0.1\n", {}, "line 2 of the paste: '#VALUE!'"),
        (loadings(VECTORS), {"data": DATA[:1]}, "fewer than two rows"),
        ("1.5 0.5", {"matrix": [[1, 0.45], [0.54, 1]]}, "row 1, column 2 is 0.45, but row 2, column 1 is 0.54"),
        ("1.5 0.5", {"matrix": np.eye(2), "data": DATA}, "not both"),
        ("1.5 0.5", {"program": "r-pca"}, "unknown program 'r-pca'; choose from r-prcomp"),
        ("1.5 0.5", {"divisor": "n+1"}, "divisor must be one of"),
        ("1.5 0.5", {"colour": "red"}, "'colour' cannot be stated"),
        ("missing.txt", {}, "cannot read missing.txt"),
    ],
)
def test_bad_input_names_the_place(text, options, message):
    with pytest.raises(InputError, match=message):
        check_table("pca", text, **({} if "matrix" in options else {"data": DATA}) | options)
