"""`verify certify`, the digits it prints, and its comparison with another program's result."""

import json
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas
import pytest
from click.testing import CliRunner
from sklearn.decomposition import PCA

from tests.certified import oracles
from verify.certified import certify, floating, summary
from verify.certified.printing import certain, certain_decimals
from verify.cli import main
from verify.datafiles import layout

ROWS = np.random.default_rng(0).integers(0, 400, (30, 4)) / 4


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pandas.DataFrame(ROWS, columns=list("abcd")).to_csv("data.csv", index=False)
    return tmp_path


def run(line):
    return CliRunner().invoke(main, ["certify", *line.split()], catch_exceptions=False)


def test_every_format_gives_the_same_answer():
    frame = pandas.read_csv("data.csv")
    frame.to_excel("data.xlsx")
    frame.to_parquet("data.parquet")
    frame.to_csv("data.txt", sep=";", decimal=",")
    np.save("data.npy", ROWS)
    answers = [json.loads(run(f"pca data.{kind} --json").stdout) for kind in ("csv", "xlsx", "parquet", "txt", "npy")]
    assert all(answer["values"] == answers[0]["values"] and answer["verdict"] == "pass" for answer in answers)
    assert np.allclose(answers[0]["values"], np.linalg.eigvalsh(np.cov(ROWS.T))[::-1], rtol=1e-13)


def test_a_tall_file_is_streamed_for_its_singular_values(monkeypatch):
    whole = json.loads(run("svd data.csv --digits 20 --json").stdout)
    monkeypatch.setattr(layout, "CHUNK_CELLS", 16)
    streamed = json.loads(run("svd data.csv --digits 20 --json").stdout)
    assert (streamed["certain"], streamed["rows"]) == (whole["certain"], 30)
    assert streamed["vectors"] == {"v": whole["vectors"]["v"]}
    np.savez("theirs.npz", **np.linalg.svd(ROWS)._asdict())
    assert run("svd data.csv --against theirs.npz").exit_code == 0


def test_left_vectors_too_long_to_report_get_no_digits(monkeypatch):
    whole = json.loads(run("svd data.csv --digits 20 --json").stdout)
    monkeypatch.setattr(summary, "JSON_ENTRIES", 29)
    streamed = json.loads(run("svd data.csv --digits 20 --json").stdout)
    assert (streamed["certain"], list(streamed["vectors"])) == (whole["certain"], ["v"])
    assert run("svd data.csv --digits 500").exit_code == 0


def _rounds_to(truth, text):
    return abs(oracles.fraction(truth) - Fraction(text)) <= Fraction(10) ** Decimal(text).as_tuple().exponent / 2


@pytest.mark.parametrize("digits", ["", "--digits 40"])
def test_printed_digits_are_right(digits):
    answer = json.loads(run(f"pca data.csv --ddof 0 --json {digits}").stdout)
    with mpmath.workdps(80):
        values, vectors = mpmath.eigsy(oracles.to_mpmath(oracles.covariance(ROWS, 0).tolist()))
        for index, (text, entries) in enumerate(zip(answer["certain"], answer["vectors"]["components"], strict=True)):
            truth = vectors[:, 3 - index] * mpmath.sign(max(vectors[:, 3 - index], key=abs))
            assert len(text) > (40 if digits else 13)
            assert _rounds_to(values[3 - index], text)
            assert all(map(_rounds_to, truth, entries))
            error = abs(oracles.fraction(values[3 - index]) - Fraction(answer["values"][index]))
            assert error <= Fraction(answer["radii"][index])


def test_printed_weights_are_right():
    rough, fine = (
        json.loads(run(f"cca data.csv --x A,b --y c,d --json {more}").stdout) for more in ("", "--digits 40")
    )
    for side in ("x_weights", "y_weights"):
        for short, long in zip(np.ravel(rough["vectors"][side]), np.ravel(fine["vectors"][side]), strict=True):
            assert len(short) > 12
            assert _rounds_to(Fraction(long), short)


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        ("1.2341", "1.2344", "1.234"),
        ("1.2344", "1.2346", "1.23"),
        ("0.99999", "1.00001", "1.000"),
        ("-2.00001e-9", "-2e-9", "-2.0000e-9"),
        ("123456", "123459", "1.2346e+5"),
        ("-1e-9", "3.01e-9", "0 ± 3.1e-9"),
        ("1.44", "2.61", "1.4e+0 to 2.7e+0"),
        ("0", "0", "0"),
        ("0", "0.5", "0 ± 5.0e-1"),
        ("-0.5", "0", "0 ± 5.0e-1"),
        ("0.25", "0.25", "0.25000000000000000"),
    ],
)
def test_certain_digits(low, high, text):
    assert certain(Fraction(low), Fraction(high), 17) == text


def test_certain_decimals():
    assert certain_decimals(Fraction("-0.12345"), Fraction("2e-5"), 8) == "-0.123"
    assert certain_decimals(Fraction("0.1249"), Fraction("2e-4"), 2) == "0.1"
    assert certain_decimals(Fraction("1.9"), Fraction("0.2"), 8) == "2"
    assert certain_decimals(Fraction(2, 3), Fraction(0), 2) == "0.67"
    assert certain_decimals(Fraction("0.5"), Fraction("0.6"), 8) is None


def test_ties_are_named_and_their_vectors_withheld(folder):
    (folder / "matrix.txt").write_text("2\n1 2\n1 1 2\n")
    result = run("eigh matrix.txt")
    assert result.exit_code == 0
    assert result.stdout.count("tied within the bounds (2-3)") == 2
    assert "mirrored" in result.stdout
    vectors = json.loads(run("eigh matrix.txt --json").stdout)["vectors"]["vectors"]
    assert (vectors[0][0][:12], vectors[1:]) == ("0.5773502691", [None, None])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eigh data.csv", "not square"),
        ("eigh bad.csv", "row 2, column b is 2, but bad.csv, row 3, column a is 3"),
        ("svd gap.csv", "gap.csv, row 3, column b: the value is missing"),
        ("pca gap.csv", "gap.csv, row 3, column b: the value is missing"),
        ("pca absent.csv", "cannot read absent.csv"),
        ("cca data.csv --x a", "needs the columns of both blocks"),
        ("cca data.csv --x a,b --y b", "chosen twice"),
        ("svd data.csv --ddof 0", "--ddof does not apply to svd"),
        ("eigh bad.csv --header", "do not apply to eigh"),
        ("pca data.csv --digits 5000", "digits must be"),
        ("pca data.csv --against bad.csv", "vectors of length 4"),
        ("pca data.csv --against broken.json", "not valid JSON"),
        ("pca data.csv --tolerance 0.1", "needs a result to compare"),
    ],
)
def test_bad_input_exits_2(folder, line, message):
    (folder / "bad.csv").write_text("a,b\n1,2\n3,4\n")
    (folder / "gap.csv").write_text("a,b\n1,2\n3,\n5,7\n")
    (folder / "broken.json").write_text("{")
    result = run(line)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_no_bound_is_undecided(monkeypatch):
    monkeypatch.setattr(floating, "_guess", lambda solver, matrix: (np.ones(4), np.ones((4, 4))))
    assert run("pca data.csv").exit_code == 3


def test_against_files(folder):
    fitted = PCA().fit(ROWS)
    table = np.c_[fitted.explained_variance_, fitted.components_]
    np.savetxt("rounded.csv", table, fmt="%.4f", delimiter=",")
    np.savez("full.npz", variances=table[:2, 0], components=table[:2, 1:], mean=fitted.mean_)
    (folder / "biased.json").write_text(json.dumps({"variances": (table[:, 0] * 29 / 30).tolist()}))
    (folder / "own.json").write_text(run("pca data.csv --json --digits 60").stdout)
    pandas.DataFrame({"PC": [1, 2, 3, 4], "variance": table[:, 0]}).to_csv("numbered.csv", index=False)
    assert run("pca data.csv --against numbered.csv").exit_code == 0
    assert run("pca data.csv --against own.json").exit_code == 0
    assert run("pca data.csv --against rounded.csv").exit_code == 0
    full = json.loads(run("pca data.csv --against full.npz --json").stdout)
    assert (full["verdict"], full["unchecked"]) == ("pass", ["mean"])
    assert min(full["results"][1]["digits"] + full["results"][2]["digits"]) >= 13
    biased = run("pca data.csv --against biased.json")
    assert (biased.exit_code, "try --ddof 0" in biased.stdout) == (1, True)
    assert run("pca data.csv --against biased.json --ddof 0").exit_code == 0
    table[2, 3] += 0.001
    np.savetxt("typo.csv", table, fmt="%.4f", delimiter=",")
    assert json.loads(run("pca data.csv --against typo.csv --json").stdout)["results"][2]["reason"].endswith("number 3")


def test_a_computation_that_runs_out_of_time_is_undecided():
    data = np.random.default_rng(0).normal(size=(300, 200))
    assert certify("svd", data, digits=300, time_limit=0.01).verdict == "undecided"
