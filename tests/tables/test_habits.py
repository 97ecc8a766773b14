"""What people and programs do to correct numbers on their way to a paste."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.cross_decomposition import CCA
from sklearn.decomposition import FactorAnalysis

from tests.tables import analyses
from tests.tables.support import DATA, VALUES, VECTORS, found, outcome
from verify import check_table
from verify.cli import main

LOADINGS = pd.DataFrame(np.asarray(VECTORS)[:, :3], DATA.columns, ["PC1", "PC2", "PC3"])


def audit(text, **options):
    return check_table("pca", text + "\n", data=DATA, **options)


@pytest.mark.parametrize("rounding", [".3f", ".2g"])
def test_zeros_that_pad_rounded_numbers_are_not_digits(rounding):
    table = LOADINGS.map(lambda value: float(format(value, rounding)))
    text = "Eigenvectors\n" + table.to_string(float_format="%.6f")
    assert outcome(audit(text)) == ("pass", [])
    assert check_table("pca", text).verdict == "pass"
    table.iloc[1, 0] += 0.02
    assert outcome(audit(table.to_string(float_format="%.6f"))) == ("fail", [f"{table.iloc[1, 0]:.6f}"])


def test_one_round_number_among_others_is_not_padding():
    table = LOADINGS.round(5)
    table.iloc[1, 0] = round(table.iloc[1, 0], 1)
    assert outcome(audit(table.to_string(float_format="%.5f"))) == ("fail", [f"{table.iloc[1, 0]:.5f}"])


def test_only_a_named_program_may_round_twice():
    def verdict(text, *values):
        return check_table("pca", text, matrix=np.diag(values), exact=True).verdict

    tidy = "PC  std.dev  percent\n1    0.837    0.7002\n2    0.548    0.2999\n"
    assert verdict(tidy, 0.700148, 0.299852) == "pass"
    assert verdict(tidy.replace("std.dev", "     sd"), 0.700148, 0.299852) != "pass"
    kable = "|   |Eigenvalue|\n|:--|---------:|\n|PC1|  3.141594|\n|PC2|  1.234567|\n"
    assert verdict(kable, 3.14159349, 1.234567) == "pass"
    assert verdict(kable.replace("-:", "--"), 3.14159349, 1.234567) == "fail"


def test_single_precision_is_in_doubt_and_a_slip_in_it_is_wrong():
    singles = np.float32(VALUES)
    singles[0] += 3 * np.spacing(singles[0])
    text = "Eigenvalues\n" + " ".join(f"{value:.7f}" for value in singles)
    assert outcome(audit(text)) == ("undecided", [])
    assert audit(text.replace(f"{singles[0]:.7f}", f"{singles[0] + 0.01:.7f}")).verdict == "fail"


@pytest.mark.parametrize(
    ("title", "verdict"),
    [("> abs(p$rotation)", "undecided"), ("Absolute loadings", "undecided"), ("Loadings, abs(x) > .4 in bold", "fail")],
)
def test_sizes_without_signs_are_left_alone_only_if_the_title_says_so(title, verdict):
    assert audit(f"{title}\n{LOADINGS.abs().round(4)}").verdict == verdict


@pytest.mark.parametrize("separator", [None, "\t", ","])
def test_labels_may_follow_the_numbers(separator):
    table = LOADINGS.round(3).assign(feature=DATA.columns).iloc[[1, 0, *range(2, len(LOADINGS))]]

    def text():
        return table.to_csv(sep=separator, index=False) if separator else table.to_string(index=False)

    assert outcome(audit(text())) == ("pass", [])
    table.iloc[0, 1] += 0.1
    assert [(cell["row"], cell["column"]) for cell in found(audit(text()), "wrong_cells")] == [(DATA.columns[1], "PC2")]


def test_a_line_break_in_a_quoted_label_keeps_the_row_and_the_line_numbers():
    table = LOADINGS.round(3).rename(index={DATA.columns[2]: f"{DATA.columns[2]}\n(in cm)"})
    assert outcome(audit(table.to_csv(sep="\t"))) == ("pass", [])
    table.iloc[3, 0] += 0.1
    assert [cell["line"] for cell in found(audit(table.to_csv(sep="\t")), "wrong_cells")] == [6]


def test_a_slip_below_the_unstated_cut_off_does_not_condemn_the_blanks():
    table = LOADINGS.map(lambda value: f"{value:.3f}" if abs(value) >= 0.3 else "")
    table.iloc[LOADINGS.PC1.abs().argmax(), 0] = "0.142"
    assert outcome(audit("Loadings\n" + table.to_string())) == ("fail", ["0.142"])


@pytest.mark.parametrize("minus", ["- ", "– ", "\xad"])
@pytest.mark.parametrize("gap", [" ", "    "])
def test_a_minus_from_a_pdf_keeps_its_number(minus, gap):
    rows = [[name, *(f"{value:.3f}".replace("-", minus) for value in row)] for name, row in LOADINGS.iterrows()]
    result = audit("\n".join(map(gap.join, [LOADINGS.columns, *rows])))
    assert (result.verdict, found(result, "cells_checked")) == ("pass", LOADINGS.size)


def test_a_dash_that_completes_its_row_is_a_blank():
    rows = [[name, *(f"{v:.3f}" if abs(v) > 0.3 else "-" for v in row)] for name, row in LOADINGS.iterrows()]
    assert outcome(audit("\n".join(map(" ".join, [LOADINGS.columns, *rows])), cutoff=0.3)) == ("pass", [])


@pytest.mark.parametrize("minus", [r"\textminus ", r"\textendash{}"])
def test_a_minus_may_be_a_latex_command(minus):
    assert outcome(audit(LOADINGS.to_latex(float_format="%.3f").replace("-0", minus + "0"))) == ("pass", [])


def test_headings_may_carry_their_shares():
    table = LOADINGS.round(3).set_axis(["PC1 (45.1%)", "PC2 (25.0%)", "PC3 (9.9%)"], axis=1)
    result = audit(table.to_string())
    assert (result.verdict, found(result, "cells_checked")) == ("pass", LOADINGS.size)
    assert [entry["line"] for entry in found(result, "unchecked")] == [1]


@pytest.mark.parametrize(("label", "verdict"), [("Broken stick %", "pass"), ("Null %", "undecided")])
def test_a_column_for_comparison_is_not_the_tables_own(label, verdict):
    shares = 100 * np.asarray(VALUES) / len(VALUES)
    table = pd.DataFrame({"Eigenvalue": VALUES, "% variance": shares, label: shares + np.linspace(-3, 1, len(shares))})
    assert audit(table.round(2).to_string()).verdict == verdict


def test_a_slip_in_a_small_component_does_not_hide_behind_a_large_one():
    data = DATA * np.logspace(6, 0, DATA.shape[1])
    left, sizes, _ = np.linalg.svd(data - data.mean(), full_matrices=False)
    scores = pd.DataFrame(left * sizes, columns=[f"PC{j + 1}" for j in range(len(sizes))]).head()
    scores.iloc[2, -1] += 0.05
    assert check_table("pca", "Scores\n" + scores.to_string(float_format="%.2f"), data=data).verdict != "pass"


def test_factanal_prints_its_correlations_before_it_sets_the_signs():
    pattern, phi = analyses.promax(analyses.varimax(analyses.loadings(DATA.corr(), 2)), 4)
    names = ["Factor1", "Factor2"]

    def verdict(above, below, **stated):
        blocks = pd.DataFrame(pattern, DATA.columns, names), pd.DataFrame([[1, above], [below, 1]], names, names)
        text = "Loadings:\n{}\n\nFactor Correlations:\n{}\n".format(*(block.round(3) for block in blocks))
        return check_table("factor", text, data=DATA, **stated).verdict

    r = phi[0, 1]
    assert [verdict(r, r), verdict(-r, -r), verdict(r, -r)] == ["pass", "undecided", "fail"]
    assert verdict(-r, -r, rotation="promax") == "undecided"


def test_a_second_analysis_in_the_paste_is_not_a_slip():
    def summary(values):
        shares = np.asarray(values) / sum(values)
        rows = {"Standard deviation": np.sqrt(values), "Proportion": shares, "Cumulative": shares.cumsum()}
        return "Importance\n" + pd.DataFrame(rows, [f"PC{j + 1}" for j in range(len(shares))]).T.round(4).to_string()

    data = DATA * np.logspace(4, 0, DATA.shape[1])
    text = f"{summary(VALUES)}\n\n{summary(analyses.eigen(data.cov())[0])}"
    assert outcome(check_table("pca", text, data=data)) == ("undecided", [])
    assert outcome(check_table("pca", text, matrix=data.corr())) == ("undecided", [])


def test_a_matrix_does_not_tell_the_divisor():
    values = np.asarray(VALUES) * len(DATA) / (len(DATA) - 1)
    text = f"Eigenvalues\n{values.round(4)}\n\nEigenvectors\n{LOADINGS.round(4)}"
    assert outcome(check_table("pca", text, matrix=DATA.corr().round(2))) == ("undecided", [])
    text = (
        f"Eigenvalues\n{(VALUES + 0.1 * (np.arange(len(values)) == 0)).round(4)}\n\nEigenvectors\n{LOADINGS.round(4)}"
    )
    assert outcome(check_table("pca", text, matrix=DATA.corr().round(2)))[0] == "fail"


def test_a_stated_covariance_is_not_met_by_standardising_first():
    assert audit(LOADINGS.round(4).to_string(), scale="covariance").verdict == "fail"


def test_a_list_of_numpy_scalars_is_read():
    assert audit(repr(list(np.asarray(VALUES).round(5)))).verdict == "pass"


def test_the_readers_options_reach_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.txt").write_text("Eigenvalues\n" + " ".join(f"{value:.4f}" for value in VALUES))
    DATA.set_axis(range(2001, 2001 + DATA.shape[1]), axis=1).to_csv("years.csv", index=False)
    DATA.to_csv("bare.csv", index=False, header=False, sep=";", decimal=",")
    with pd.ExcelWriter("book.xlsx") as book:
        (DATA**2).to_excel(book, sheet_name="squares", index=False)
        DATA.to_excel(book, sheet_name="plain", index=False)
    (tmp_path / "case.toml").write_text('method = "pca"\nprinted = "table.txt"\ndata = "book.xlsx"\nsheet = "plain"')

    def status(arguments):
        return CliRunner().invoke(main, ["table", *arguments.split()], catch_exceptions=False).exit_code

    start = "PCA --printed table.txt --data "
    inputs = ["years.csv --header", "bare.csv --no-header --decimal comma", "book.xlsx --sheet plain", "book.xlsx"]
    assert [status(start + given) for given in inputs] + [status("case.toml")] == [0, 0, 0, 2, 0]
    assert status(start + "years.csv --no-header") != 0


@pytest.mark.parametrize("slip", [0, 0.3])
def test_standard_errors_beside_the_loadings_do_not_hide_a_column(slip):
    loadings = analyses.loadings(DATA.corr(), 2)
    loadings[2, 1] += slip
    rows = "".join(f"{name:9}{a:6.3f} (0.04)  {b:6.3f} (0.11)\n" for name, (a, b) in zip(DATA, loadings, strict=True))
    result = check_table("pca", f"Loadings\n           PC1    PC2\n{rows}", data=DATA)
    assert (result.verdict, found(result, "cells_checked")) == ("fail" if slip else "pass", 12)


@pytest.mark.parametrize(("options", "given"), [({"tol": 1e-12}, "data"), ({"scale": False}, "data"), ({}, "matrix")])
def test_scikit_learn_s_cca_does_not_fail_where_it_is_not_reproduced(options, given):
    x, y = DATA.columns[:2], DATA.columns[2:]
    model = CCA(**options).fit(DATA[x], DATA[y])
    text = f">>> cca.x_rotations_\n{model.x_rotations_}\n>>> cca.y_rotations_\n{model.y_rotations_}\n"
    assert check_table("cca", text, x=x, y=y, **{given: DATA if given == "data" else DATA.corr()}).verdict != "fail"


def test_scikit_learn_s_factors_are_in_doubt_without_the_data():
    loadings = FactorAnalysis(2, tol=1e-8).fit((DATA - DATA.mean()) / DATA.std(ddof=0)).components_.round(3)
    loadings[1, 2] += 0.02
    result = check_table("factor", f">>> fa.components_\n{loadings}\n", matrix=DATA.corr())
    assert result.verdict == "undecided"
    assert "scikit-learn" in found(result, "doubtful_cells")[0]["remark"]
