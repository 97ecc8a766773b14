"""A user's own theorem file: what passes, what fails, and what is undecided."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from verify import InputError, check_theorem

HEADER = """
from hypothesis import given, strategies as st
from sympy import *
from verify import Step, Theorem, confirm
from verify.strategies import *
t = Theorem("t", "let S: symmetric(n)")
"""


@pytest.fixture
def run(tmp_path):
    def check(body, **options):
        (tmp_path / "mine.py").write_text(HEADER + body)
        return check_theorem(tmp_path / "mine.py", **({"examples": 40} | options))

    return check


def test_all_three_kinds_of_evidence_reach_the_claim(run):
    result = run("""
top = t.claim("top", "eigvals(S)[0] >= S[0, 0]")
@t.example
def plain(): t.exact(S=diag(2, 1)).check(top, top.attained)
@t.property
@given(symmetric_matrices())
def random(S): t.floats(S=S).check(top)
@t.edge_case(digits=70)
def tie(): t.precise(S=with_spectrum([1, 1, 0])).check(top)
""")
    details = {each.kind: each for each in result["t.top"].evidence}
    assert (result.verdict, result["t.top"].verdict, details["float"].cases) == ("pass", "unrefuted", 40)
    assert "70 digits" in details["precise"].detail
    assert any(each.detail.startswith("attained") for each in result["t.top"].evidence)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ('t.claim("c", "assume trace(S @ S) < 0;  S == S")', "undecided"),
        ('t.claim("c", "assume n == 1 and trace(S) == 7;  log(trace(S)) > 1")', "undecided"),
        ('t.claim("c", "inv(S) @ S == eye(n)")', "fail"),
        ('t.claim("c", "assume n > 1;  is_projector(eigproj(S, 1))")', "fail"),
        ('t.misstatement("c", "S == S.T")', "fail"),
        ('t.misstatement("c", "is_psd(S)")', "pass"),
        ('t.misstatement("c", "is_psd(S)").refuted_by(S=eye(2))', "fail"),
        ('t.misstatement("c", "is_psd(S)").refuted_by(S=[[0, 1], [0, 0]])', "fail"),
        ("@t.example\ndef nothing(): t.exact(S=eye(2))", "undecided"),
        ('@t.example\ndef wrong(): t.exact(S=eye(2)).check("trace(S) == 2 + 1e-90")', "fail"),
        ('@t.example\ndef some(): t.exact(S=diag(Symbol("a"), 1)).check("det(S) >= 0")', "undecided"),
        ('@t.example\ndef outside(): t.exact(S=[[1, 2], [3, 4]]).check("S == S.T")', "fail"),
        (
            '@t.edge_case\ndef hair(): t.precise(S=with_spectrum([1, 1 + Rational(1, 10**80)])).check("S == eye(2)")',
            "fail",
        ),
        ('@t.property\n@given(symmetric_matrices())\ndef hair(S): t.floats(S=S).check("S == (1 + 1e-25) * S")', "fail"),
        ('@t.simulation\ndef coin(rng): confirm(rng.random() > 1, "it lands on its edge")', "fail"),
        ("@t.example\ndef slip(): undefined_name", "error"),
        ('@t.example\ndef many(): confirm([False, False], "both")', "error"),
        ('at = t.exact(S=2)\n@t.example\ndef shared(): t.exact(S=1).check("S == 1"); at.check("S == 3")', "fail"),
        ('@t.example\ndef cancels(): t.floats(S=1e-20).check("(1 + S) - 1 < S / 2")', "fail"),
        ('@t.example\ndef tiny(): t.precise(S=1).check("S + exp(-2000) == S")', "fail"),
        ('t.claim("a", "is_psd(S)")\nt = Theorem("t")\nt.claim("b", "1 < 2")', "fail"),
        ('t.claim("c", "let V: orthonormal(n, r);  sum(eigvals(S)[:r]) <= r * eigvals(S)[0]")', "pass"),
        ('t.apart().claim("c", "1 < 2").proof(Step("1 == 2"))', "fail"),
        ('t.misstatement("c", "obtain Q, D from spectral(S);  Q.T @ Q == eye(n)").refuted_by(S=1, Q=2)', "fail"),
        ('@t.example\ndef basis(): t.exact(S=diag(2, 1)).check("obtain Q, D from spectral(S); Q == eye(2)")', "fail"),
        ('t.claim("c", "S == S")\n@t.example\ndef c(): t.exact(S=Symbol("a")).check("S > 0")', "undecided"),
        ('t.claim("c", "1 < 2")\n@t.example\ndef c():\n    import os; os._exit(0)', "undecided"),
        ('@t.example\ndef c(): t.floats(A=[[1, 2, 3], [4, 5, 6], [7, 8, 9]]).check("svdvals(A)[2] > 0")', "fail"),
        ('@t.example\ndef c(): t.floats(A=Matrix(3, 3, range(1, 10)) / 10).check("det(A) != 0")', "fail"),
        ('@t.example\ndef c(): t.floats(S=ones(3)).check("eigvals(S)[2] != 0")', "fail"),
        ('@t.example\ndef c(): t.floats(x="1e-20").check("log(1 + x) < x / 2")', "fail"),
        ('@t.example\ndef c(): t.floats(x=1).check("sin(pi * x) > 0")', "fail"),
        ('@t.example\ndef c(): a = Symbol("a"); confirm(And(a > 1, a**2 < 1), "both")', "error"),
        ('t.given("let W: orthonormal(n, n - r)").claim("c", "eigvals(S)[0] >= eigvals(S)[1]")', "pass"),
        ("@t.example\ndef crash():\n    import os; os._exit(0)", "undecided"),
        ('c = t.claim("c", "is_psd(S @ S)")\n@t.example\ndef slack(): t.exact(S=eye(2)).check(c.attained)', "error"),
        ('c = t.claim("c", "trace(S @ S) >= 0")\n@t.example\ndef slack(): t.exact(S=eye(2)).check(c.attained)', "fail"),
        (
            't.claim("a", "eigvals(S)[0] >= S[0, 0]")\n'
            't.claim("b", "eigvals(S)[0] + 1 > S[0, 0]").proof(Step("", by="a"))',
            "undecided",
        ),
    ],
)
def test_the_verdict_of_a_run(run, body, verdict):
    assert run(body).verdict == verdict


def test_an_example_about_a_basis_is_not_proved_by_one_choice(run):
    body = '@t.example\ndef c(): t.exact(S=diag(2, 1)).check("obtain Q, D from spectral(S); {}")'
    assert run(body.format("Q @ Q == eye(2)"))["t.c"].verdict == "unrefuted"
    assert run(body.format("D == S"))["t.c"].verdict == "proved"


def test_a_theorem_made_by_an_imported_function_is_run(run, tmp_path):
    (tmp_path / "maker.py").write_text("import verify\ndef make(text): verify.Theorem('made').claim('c', text)")
    assert run('import maker; maker.make("1 > 2"); t.claim("c", "1 < 2")').verdict == "fail"


def test_a_false_step_is_named_with_a_counterexample(run):
    finding = run("""
t.claim("c", "trace(S @ S) >= 0").proof(Step("S == S.T"), Step("is_psd(S)"), Step("trace(S) >= 5"))
""")["t.c"]
    assert (finding.standing, finding.extra["failed_step"]) == ("fail", 2)
    assert finding.extra["step_counterexample"] == {"S": [["-1"]], "n": "1"}


def test_a_true_step_that_does_not_follow_is_named_too(run):
    finding = run('t.claim("c", "trace(S @ S) >= 0").proof(Step("eigvals(S)[0] >= S[0, 0]"))')["t.c"]
    assert (finding.standing, finding.extra["failed_step"]) == ("fail", 1)
    assert "no counterexample was found" in finding.reason


@pytest.mark.parametrize(
    "line",
    [
        "def broken(:",
        "import no_such_module",
        't.claim("c", "S * S == S")',
        't.claim("c", "S == S").fails_without("x")',
    ],
)
def test_a_broken_file_names_its_line(run, line):
    with pytest.raises(InputError, match=r"mine\.py, line 7: "):
        run(line)


@pytest.mark.parametrize(
    "claim_and_steps",
    [
        '"let A: pd(n);  A @ inv(A) == eye(n)").proof(Step("inv(A) @ A == eye(n)"))',
        '"is_psd(eigvals(S)[0] * eye(n) - S)").proof(Step("obtain Q, D from spectral(S)", by="extremes(S)"),'
        ' Step("is_psd(Q @ (eigvals(S)[0] * eye(n) - D) @ Q.T)"))',
        '"obtain Q, D from spectral(S);  S @ Q[:, 0] == eigvals(S)[0] * Q[:, 0]")'
        '.proof(Step("", by="diagonal_column(eigvals(S), 1)"))',
        '"let Q: orthogonal(n);  det(Q)**2 == 1").proof(Step("det(Q.T) * det(Q) == 1", by="det_of_product(Q.T, Q)"))',
    ],
)
def test_a_teachers_natural_steps_are_accepted(run, claim_and_steps):
    assert run(f't.claim("c", {claim_and_steps}')["t.c"].verdict == "proved"


def test_a_step_may_use_a_name_of_the_setting_that_its_claim_does_not(run):
    assert run('t.given("let G = S @ S").claim("c", "trace(S @ S) >= 0").proof(Step("is_psd(G)"))').verdict == "pass"


def test_a_slip_inside_a_long_text_names_the_line_of_the_file(run):
    with pytest.raises(InputError, match=r"mine\.py, line 9: hermitian is not a kind"):
        run('t.claim("c", """\n    let x: real\n    let A: hermitian(n)\n""")')


def test_two_claims_cannot_share_an_id(run):
    with pytest.raises(InputError, match=r"two claims named t\.c"):
        run('t.claim("c", "is_psd(S)")\nTheorem("t").claim("c", "1 < 2")')


def test_an_unknown_name_lists_the_nearest(cli):
    for name, nearest in (("pcs", "pca"), ("gap.bond", "gap.bound")):
        done = cli("theorems", name)
        assert done.returncode == 2
        assert nearest in done.stderr


def test_one_seed_gives_one_result_with_one_worker_or_two():
    assert (
        check_theorem("factor", jobs=1, examples=35).to_json() == check_theorem("factor", jobs=2, examples=35).to_json()
    )


def test_ctrl_c_stops_the_workers_and_prints_what_had_finished(tmp_path):
    (tmp_path / "slow.py").write_text(
        HEADER
        + "import pathlib, time\n"
        + '@t.example\ndef quick(): t.exact(S=eye(2)).check("trace(S) == 2")\n'
        + '@t.example\ndef slow(): pathlib.Path("started").touch(); time.sleep(100)\n'
    )
    command = [sys.executable, "-m", "verify", "theorems", "slow.py", "--jobs", "1"]
    # A test run in the background inherits a Ctrl-C that is ignored.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = psutil.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=listen
    )
    while not (tmp_path / "started").exists():
        assert process.poll() is None
        time.sleep(0.05)
    workers = process.children()
    os.killpg(process.pid, signal.SIGINT)
    output = process.communicate(timeout=20)[0]
    assert process.returncode == 130
    assert "t.quick" in output
    assert "interrupted" in output
    assert workers
    assert not any(worker.is_running() for worker in workers)


def test_pytest_finds_a_theorem_file_beside_the_test(tmp_path):
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "mine.py").write_text(HEADER + 't.claim("c", "1 < 2")')
    (tmp_path / "tests" / "test_mine.py").write_text('import verify\ntest = verify.theorem_tests("mine.py")')
    assert b"1 passed" in subprocess.check_output([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path)
