"""Whole runs, through their processes."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import hypothesis  # noqa: F401  Imported once here, and not in every forked run.
import numpy as np
import pytest
from click.testing import CliRunner

from tests.conformance import faulty, sound, targets
from verify import check_implementation
from verify.cli import main
from verify.conformance import OutOfScope


@cache
def run(name):
    return check_implementation("eigh", f"{targets.__file__}:{name}")


def failed(result):
    return [finding.id for finding in result.results if finding.verdict == "fail"]


def test_a_closure_passes_and_its_convention_is_named():
    result = check_implementation("eigh", lambda A: {"values": np.linalg.eigvalsh(A)[::-1], "vector": 0})
    result.assert_ok()
    assert "Convention: order descending." in repr(result)
    assert "returned the key 'vector'" in repr(result)
    assert "vectors" not in [finding.id for finding in result.results]


@pytest.mark.filterwarnings("ignore:invalid value")
def test_a_failure_is_small_explained_and_real():
    late = next(faulty.broken(m, a, b) for m, name, _, a, b in faulty.FAULTS if name == "K1 late centring")
    finding = check_implementation("pca", lambda X, r: {"variances": late(X, r)["variances"]})["variances"]
    assert "error grows with the square of the mean" in finding.reason
    assert finding.extra["family"] == "offset"
    assert finding.extra["ratio"] > 100
    X, r = np.array(finding.counterexample["X"], float), int(finding.counterexample["r"])
    assert X.size <= 8
    assert late(X, r)["variances"] != pytest.approx(sound.pca(X, r)["variances"], rel=1e-4)


@pytest.mark.parametrize(("name", "words"), [("absolute", "looks absolute"), ("row_order_only", "memory layout")])
def test_diagnosis(name, words):
    assert words in run(name)["values"].reason


def test_each_trouble_is_named_and_the_run_goes_on():
    result = run("troubled")
    assert failed(result) == ["runs", "output", "input_unchanged"]
    assert "crashed the interpreter (SIGSEGV)" in result["runs"].reason
    assert "values holds NaN" in result["output"].reason
    assert "A changed" in result["input_unchanged"].reason
    assert result.extra["notes"][0].startswith("printed to standard output")
    assert "drawn" in result.extra["families"]


def test_an_exit_is_a_crash():
    assert "tried to end the interpreter" in run("exits")["runs"].reason


@pytest.mark.parametrize("name", ["cached_by_identity", "reuses_its_answer"])
def test_state_is_blamed_and_nothing_else(name):
    assert failed(run(name)) == ["stateless"]


def test_nothing_checked_is_undecided():
    def declines(A):
        raise OutOfScope("never")

    assert check_implementation("eigh", declines).verdict == "undecided"


@pytest.mark.parametrize(
    ("source", "arguments", "cause"),
    [
        ("", "nonsense x:y", "the methods are angles, cca"),
        ("", "eigh", "name a method and a target"),
        ("", "eigh numpy", "adapters for eigh: numpy.eigh"),
        ("", "eigh absent.py:f", "there is no file absent.py"),
        ("", "eigh mine.py", "as in mine.py:eigh"),
        ("", "eigh mine:f", "has no attribute 'f'"),
        ("import absent", "eigh mine.py:f", "No module named 'absent'"),
        ("def f(:", "eigh mine.py:f", "SyntaxError"),
        ("import os; os._exit(3)", "eigh mine.py:f", "crashed the interpreter (exit status 3)"),
        ("f = 3", "eigh mine.py:f", "not a function"),
        ("def f(X, r): pass", "eigh mine.py:f", "cannot be called as f(A)"),
        ("", "eigh numpy.eigh --dtype float8", "there is no dtype 'float8'"),
        ("", "eigh numpy.eigh --tolerance nan", "the tolerance is a relative error"),
        ("", "eigh numpy.eigh --command true", "either a target or a command"),
        ("", "eigh --command 'A=1 true'", "no shell is used"),
        ("", "eigh --command true", "before it printed 'verify: ready'"),
        ("{}", "eigh numpy.eigh --baseline mine.py", "it has no 'format'"),
        ("", "eigh --export .", "is not empty"),
    ],
)
def test_bad_input(source, arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(source)
    done = CliRunner().invoke(main, f"impl {arguments}")
    assert (done.exit_code, cause in done.stderr) == (2, True), done.stderr


def test_the_command_keeps_standard_output_for_its_json(tmp_path):
    words = ["impl", "eigh", f"{targets.__file__}:troubled", "--json", "--junit", "out.xml"]
    done = subprocess.run([sys.executable, "-m", "verify", *words], capture_output=True, cwd=tmp_path)
    assert done.returncode == 1
    assert json.loads(done.stdout) == json.loads(json.dumps(run("troubled").to_json()))
    assert 'failures="3"' in (tmp_path / "out.xml").read_text()
    assert [path.name for path in tmp_path.iterdir()] == ["out.xml"]


def test_a_baseline_fails_only_on_what_is_new(tmp_path):
    faults, clean = tmp_path / "faults.json", tmp_path / "clean.json"
    assert not check_implementation("eigh", targets.absolute, seed=5, save_baseline=faults).ok
    again = check_implementation("eigh", targets.absolute, baseline=faults)
    assert (again.ok, again.seed, again["values"].verdict) == (True, 5, "fail")
    assert (
        "A new fault, on: memory order"
        in check_implementation("eigh", targets.row_order_only, baseline=faults)["values"].reason
    )
    fixed = check_implementation("eigh", targets.right, baseline=faults, save_baseline=clean)
    assert fixed.ok
    assert fixed.extra["fixed"][0].startswith("values, on: scaled")
    worse = check_implementation("eigh", targets.less_accurate, baseline=clean)
    assert (worse.verdict, worse["values"].verdict) == ("fail", "pass")
    assert "Lost digits" in worse["values"].reason


def test_a_stored_baseline_still_reads():
    stored = Path(__file__).with_name("baseline_format_1.json")
    result = check_implementation("eigh", lambda A: {"values": np.linalg.eigvalsh(A)[::-1]}, baseline=stored)
    assert [finding.id for finding in result.results if finding.standing == "fail"] == [
        "vectors",
        "orthonormality",
        "convention",
    ]


def test_the_pytest_helper(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        f"""
from verify.conformance import conformance_tests

test_known = conformance_tests("eigh", {targets.__file__ + ":absolute"!r}, expected_failures={{"values": "a ridge"}})
test_stale = conformance_tests("eigh", {targets.__file__ + ":row_order_only"!r}, expected_failures={{"runs": "old"}})

class TestInside:
    test_known = test_known
"""
    )
    words = [sys.executable, "-m", "pytest", "-q", "-rxf", "-W", "error", "-p", "no:cacheprovider"]
    said = subprocess.run(words, capture_output=True, text=True, cwd=tmp_path).stdout
    assert "XFAIL test_mine.py::test_known[values] - a ridge" in said
    assert "FAILED test_mine.py::test_stale[values]" in said
    assert "FAILED test_mine.py::test_stale[runs]" in said
    assert "XFAIL test_mine.py::TestInside::test_known[values] - a ridge" in said
    assert "4 skipped, 2 xfailed" in said


def test_a_file_inside_a_package_may_import_its_neighbours(tmp_path):
    package = tmp_path / "src" / "mine"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("from .core import eigh")
    (package / "solver.py").write_text("from numpy.linalg import eigvalsh")
    (package / "core.py").write_text("from .solver import eigvalsh\ndef eigh(A): return {'values': eigvalsh(A)}")
    assert check_implementation("eigh", f"{package}/core.py:eigh").ok


def test_a_run_asks_as_much_as_its_baseline_did(tmp_path):
    def floats_only(A):
        return targets.right(A if A.dtype.kind == "f" else 0 * A)

    saved = tmp_path / "baseline.json"
    assert check_implementation("eigh", targets.right, dtype="int16", strict=True, save_baseline=saved).ok
    result = check_implementation("eigh", floats_only, baseline=saved)
    assert result["values"].extra["failed_families"] == ["int16"]
    assert result.extra["strict"]
    assert not result.ok


def test_a_fault_of_one_shape_is_not_blamed_on_the_scale():
    result = check_implementation("eigh", lambda A: targets.right(A * (1 + (len(A) == 1))))
    assert result["values"].extra["family"] == "smallest"
