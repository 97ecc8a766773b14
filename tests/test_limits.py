"""Input that asks for endless work, under a cap on memory. The parser's own limits are tested with the parser."""

import math
import os
import resource
from functools import partial

import numpy as np
import pytest

import verify
from verify import InputError

capped = partial(resource.setrlimit, resource.RLIMIT_AS, (3 * 2**30, 3 * 2**30))


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """Each thread of BLAS reserves addresses, which the cap would count."""
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")


def doubling(first, step):
    """A short text that, with its names written out, has 2**45 terms."""
    return "; ".join([first, *(f"let a{i + 1} = {step.format(f'a{i}')}" for i in range(45))])


@pytest.mark.parametrize(
    "text",
    [
        doubling("let a0: matrix(n, n)", "{0} @ {0}") + "; show eigvals(a45 + a45.T)[0] >= 0",
        doubling("let a0 = 3 / 2", "{0} * {0}") + "; show a45 > 0",
        doubling("let x: real; let a0 = x > 0", "{0} and {0}") + "; assume a45; show x > -1",
        "show ((10**2000 + 1)**2000 + 1)**2000 > 1",
    ],
    ids=range(4),
)
def test_a_short_claim_that_asks_for_endless_work_is_stopped(cli, text):
    done = cli("claim", text, "--time-limit", 1, "--json", preexec_fn=capped)
    assert (done.returncode, done.json["verdict"]) == (3, "undecided")


def test_deep_products_are_printed(cli):
    assert cli("claim", "let x: real; show " + "2 * (" * 45 + "x" + " + 1)" * 45 + " > 0").returncode == 1


@pytest.mark.parametrize("command", ["claim", "replay"])
def test_a_file_is_read_no_further_than_its_limit(cli, tmp_path, command):
    (tmp_path / "huge.claim").touch()
    os.truncate(tmp_path / "huge.claim", 2**33)
    done = cli(command, "huge.claim", preexec_fn=capped)
    assert (done.returncode, "limit" in done.stderr) == (2, True)


def test_a_students_value_cannot_ask_for_endless_work(cli):
    done = cli("explain", "pca", "--with", "X = [[((10**2000 + 1)**2000 + 1)**2000]]", preexec_fn=capped)
    assert (done.returncode, "too much for a lesson" in done.stderr) == (2, True)


def test_a_lesson_that_runs_out_of_time_is_undecided():
    assert verify.explain("gap", figures=False, time_limit=1e-4).verdict == "undecided"


@pytest.mark.parametrize(
    "matrix", [np.broadcast_to(1.0, (10**5, 10**5)), [[1]] * 2001, [["1e999999999"]]], ids=range(3)
)
def test_an_exact_matrix_past_a_limit_is_refused(matrix):
    with pytest.raises(InputError, match="limit"):
        verify.exact.rank(matrix)


@pytest.mark.parametrize(
    "option", [{"jobs": -1}, {"jobs": 1.5}, {"time_limit": 0}, {"time_limit": math.nan}, {"seed": None}]
)
@pytest.mark.parametrize(
    ("job", "subject"), [("check_claim", "show 1 < 2"), ("check_theorem", "gap"), ("explain", "gap")]
)
def test_python_refuses_the_options_that_the_command_does(job, subject, option):
    with pytest.raises(InputError, match="must be"):
        getattr(verify, job)(subject, **option)


@pytest.mark.parametrize("option", [{"examples": 0}, {"examples": 10**6 + 1}, {"digits": 14}, {"digits": 5001}])
def test_the_limits_of_a_theorem_run(option):
    with pytest.raises(InputError, match="whole number from"):
        verify.check_theorem("gap", **option)
