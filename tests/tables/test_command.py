import itertools
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.tables import printers
from tests.tables.support import DATA, EMPLOYEE, EMPLOYEE_TABLE
from verify import InputError, check_table
from verify.cli import main

SLIPPED = EMPLOYEE_TABLE.replace(".264", ".246")
CASE = 'method = "pca"\nmatrix = "../matrix.csv"\nprinted = "../{}.txt"\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    EMPLOYEE.to_csv("matrix.csv")
    DATA.to_csv("data.csv")
    Path("right.txt").write_text(EMPLOYEE_TABLE)
    Path("wrong.txt").write_text(SLIPPED)
    Path("book").mkdir()


def run(arguments, **options):
    return CliRunner().invoke(main, ["table", *arguments.split()], catch_exceptions=False, **options)


def test_json_names_the_wrong_cell_at_the_top_and_in_the_result():
    done = run("pca --matrix matrix.csv --printed wrong.txt --json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["verdict"], report["cells_checked"]) == (1, "fail", 15)
    cell = {"row": "salbegin", "column": "2", "printed": ".246", "expected": ".264"}
    assert [{key: wrong[key] for key in cell} for wrong in report["wrong_cells"]] == [cell]
    assert all(report[key] == report["results"][0][key] for key in ("convention", "cells_checked", "wrong_cells"))


def test_the_wrong_cell_is_marked_in_the_terminal_a_page_and_a_notebook():
    done = run("pca --matrix matrix.csv --printed - --html page.html", input=SLIPPED + "<script>\n")
    notebook = check_table("pca", SLIPPED, matrix=EMPLOYEE)._repr_html_()
    for shown in (done.stdout, Path("page.html").read_text(), notebook):
        assert (shown.count("✗ .246"), shown.count("✗ .")) == (1, 1)


def test_options_reach_the_audit():
    Path("canon.txt").write_text(printers.stata_canon(DATA))
    sets = "cca --data data.csv --printed canon.txt --x height,WEIGHT,reach --y grip,sprint,jump"
    assert run(sets + " --as stata-canon").exit_code == 0
    assert run(sets + " --as r-cancor").exit_code == 1
    assert run(sets + " --state divisor=n").exit_code == 1


def test_a_folder_checks_a_book_and_a_bad_case_does_not_stop_the_rest():
    Path("book/a.toml").write_text(CASE.format("right"))
    assert json.loads(run("book/a.toml --json").stdout)["cells_checked"] == 15
    Path("book/b.toml").write_text(CASE.format("wrong"))
    assert run("book").exit_code == 1
    Path("book/c.toml").write_text(CASE.format("absent"))
    done = run("book --json --junit book.xml")
    assert done.exit_code == 2
    assert [result["verdict"] for result in json.loads(done.stdout)["results"]] == ["pass", "fail", "error"]
    assert Path("book.xml").read_text().count("<testcase") == 3


def test_a_folder_gives_the_same_report_on_one_worker_or_two():
    for name, printed in zip("abcd", ("wrong", "right", "absent", "wrong"), strict=True):
        Path(f"book/{name}.toml").write_text(CASE.format(printed))
    assert run("book --jobs 1").stdout == run("book --jobs 2").stdout
    assert check_table("book", jobs=1).to_json() == check_table("book", jobs=2).to_json()


def test_a_table_that_runs_out_of_time_is_undecided(monkeypatch):
    monkeypatch.setattr("verify.tables.job.audit_case", lambda case: any(False for _ in itertools.count()))
    for name in "ab":
        Path(f"book/{name}.toml").write_text(CASE.format("wrong"))
    for arguments in ("pca --matrix matrix.csv --printed wrong.txt", "book/a.toml", "book"):
        done = run(arguments + " --time-limit 0.01")
        assert (done.exit_code, "ran out of time after 0.01 s" in done.stdout) == (3, True)


def test_python_refuses_options_beside_a_case_file():
    with pytest.raises(InputError, match="holds its own options"):
        check_table("book", program="r-prcomp")


def test_the_stored_sample_of_format_1():
    result = check_table(Path(__file__).with_name("employee.toml"))
    assert (result.verdict, result.to_json()["cells_checked"]) == ("pass", 15)


@pytest.mark.parametrize(
    ("arguments", "case", "message"),
    [
        ("pca --data data.csv", "", "needs the table to check"),
        ("pcx --printed right.txt", "", "must be one of pca, factor, cca"),
        ("pcx", "", "is not a method"),
        ("cca --data data.csv --printed right.txt", "", "needs the two sets"),
        ("pca --printed right.txt --state method=cca", "", "'method' cannot be stated"),
        ("pca right.txt", "", "unexpected 'right.txt'"),
        ("book", "", "holds no case file"),
        ("case.toml --as r-prcomp", "", "holds its own options"),
        ("case.toml", "method = ", "case.toml: Invalid value"),
        ("case.toml", "format = 2", "format 2 is not known"),
        ("case.toml", 'method = "pca"', "'printed' is missing"),
        ("case.toml", 'methd = "pca"', "unknown key 'methd'"),
        ("case.toml", "columns = 3", "columns must be a list of names"),
    ],
)
def test_bad_input_is_one_message(arguments, case, message):
    Path("case.toml").write_text(case)
    done = run(arguments)
    assert done.exit_code == 2
    assert message in done.stderr
