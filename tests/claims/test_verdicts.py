import contextlib
import io
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

from verify import InputError, check_claim
from verify.claims import certificates
from verify.claims.judging import Budget, judgements
from verify.language.parser import parse_claim, parse_claims
from verify.proof.search.prover import prove, prove_by_lemma

HERE = Path(__file__).parent


def claims_in(name):
    return [pytest.param(claim, id=claim.name) for claim in parse_claims((HERE / name).read_text())]


def judged(claim, **budget):
    *_, last = judgements(parse_claim(claim) if isinstance(claim, str) else claim, 0, replace(Budget(), **budget))
    return last


@pytest.mark.parametrize("claim", claims_in("provable.claim"))
def test_true_claims_are_proved_and_their_certificates_replay(claim):
    judgement = judged(claim)
    assert judgement.finding.verdict == "proved"
    replayed, _, facts = certificates.replayed(json.loads(json.dumps(judgement.certificate)))
    assert (replayed.conclusions, facts) == (claim.conclusions, judgement.finding.extra.get("facts", []))


@pytest.mark.parametrize("claim", claims_in("refutable.claim"))
def test_false_claims_are_refuted_and_never_proved(claim):
    finding = judged(claim).finding
    assert finding.verdict == "refuted"
    assert set(claim.free_names) <= set(finding.counterexample)
    assert (prove(claim, 30_000), prove_by_lemma(claim, 30_000)) == (None, None)


@pytest.mark.parametrize(
    "text",
    [
        "let A, B: matrix(n, n); show (A @ B).T == A.T @ B.T",
        "let x: vector(n); let S: pd(n); show x.T @ inv(S) @ x / 2 == norm(x)**2 - x[0] * det(S)",
        "let X: matrix(T, p); let sum = cov(X, 1); show pinv(sum) == hadamard(sum, corr(X))",
        "let A: psd(n); show block([[eigproj(A, 1), sqrtm(A)]]) @ ones(2 * n, 1) == svdvals(A) + diag(A)",
        'let A: matrix(m, n); let t: positive; show max(abs(A)) + t**-1 <= norm(A, "nuc") - rank(kron(A, A))',
        "let A: matrix(m, n); show norm(A[1:, :], 2) > norm(vec(A))",
    ],
)
def test_the_sympy_lines_give_the_same_two_sides(text):
    import sympy

    judgement, printed = judged(text), {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(judgement.finding.extra["sympy"], {"print": printed.__setitem__})
    for side in ("left", "right"):
        ours = sympy.Array(
            sympy.sympify(json.loads(json.dumps(judgement.sides[side], ensure_ascii=False).replace("≈", "")))
        )
        theirs = printed[side] if printed[side].is_Matrix else [printed[side]]
        assert [complex(x) for x in theirs] == pytest.approx(
            [complex(x) for x in sympy.flatten([ours.tolist() if ours.shape else ours[()]])], rel=1e-6
        )


@pytest.mark.parametrize(
    "text",
    [
        "let X: matrix(m, n); show rank(X @ X.T) == rank(X)",
        "let S: psd(n); show sqrtm(S @ S @ S @ S) == S @ S or n < 0",
        "let S: symmetric(n); show sum(exp(0) * eigvals(S)) >= trace(S) and prod(eigvals(S)) <= det(S)",
        "let x: positive; show log(x) <= x - 1",
        "let x: real; show 1 + exp(-x * x) > 1",
        "let A: matrix(m, n); show svdvals(A)[0]**2 == eigvals(A.T @ A)[0]",
    ],
)
def test_rounding_never_refutes(text):
    assert judged(text, samples=300, climbing=1000).finding.verdict in ("unrefuted", "proved", "undecided")


@pytest.mark.parametrize(
    "text",
    [
        "let S: pd(n); assume trace(S) < 0; show S == S",
        "let K: skew(n); assume is_pd(K); show K == zeros(n, n)",
        "let x: real; assume x * x == -1; show x == 5",
        "let A: matrix(n, n); show inv(A - A) == A",
        "let X: matrix(1, p); show is_psd(cov(X, 1))",
        "assume 1 > 2; show 1 == 1",
        "let x: real; assume exp(x) + exp(-200) <= exp(x); show x > 5",
        "let x: real; assume x == 3 or x == 4; show log(x) > 1",
    ],
)
def test_a_claim_that_speaks_of_next_to_nothing_is_undecided(text):
    assert judged(text, samples=200, climbing=500).finding.verdict == "undecided"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("show 0.1 * 3 == 0.3", "proved"),
        ("show log(8) == 3 * log(2) and exp(log(5)) == 5", "proved"),
        ("show sqrtm([[2, 1], [1, 2]]) @ [1, 1] == sqrt(3) * [1, 1]", "proved"),
        ("show sum(eigvals([[1, 2, 0], [2, 0, 1], [0, 1, 3]])) == 4", "proved"),
        ("show rank([[sqrt(2), 2], [1, sqrt(2)]]) == 1", "proved"),
        ("show is_pd([[sqrt(2), 2], [2, sqrt(8)]])", "refuted"),
        ("show sin(2) == 2 * sin(1) * cos(1) and 2²⁻⁰ == 4 and 2²⁻¹ == 2", "proved"),
        ("show is_projector(eigproj([[4, 1, 2], [1, 3, 0], [2, 0, 5]], 1))", "proved"),
        ("show expm([[1, 1, 0], [0, 1, 1], [0, 0, 1]]) == exp(1) * [[1, 1, 0.5], [0, 1, 1], [0, 0, 1]]", "proved"),
        ("obtain Q, D from spectral([[2, 1], [1, 2]]); show D == diag(3, 1)", "proved"),
        ("show sqrt(2) * sqrt(3) < sqrt(6)", "refuted"),
        ("show exp(pi * sqrt(163)) == 262537412640768744", "refuted"),
        ("show sqrt(2) + 1e-1500 == sqrt(2)", "refuted"),
    ],
)
def test_claims_about_numbers_are_decided_exactly(text, verdict):
    assert judged(text).finding.verdict == verdict


@pytest.mark.parametrize(
    "text",
    [
        "show inv([[1, 2], [2, 4]]) == eye(2)",
        "show eigproj(eye(2), 1) == eye(2)",
        "obtain K from left_inverse([[1, 1], [1, 1]]); show K == K",
        "let A: matrix(n, n); assume A @ A == A; let e = eigvals(A); show A @ A @ A == A",
        "show eigvals([[1, 2], [3, 4]])[0] > 0",
        "let A: matrix(n, n); show sqrtm(A) @ sqrtm(A) == A",
        "let A, B: pd(n); show eigvals(A @ B)[0] < 0",
        "let A: matrix(n, n); assume eigvals(A)[0] > 0; show A == A",
    ],
)
def test_a_claim_that_makes_no_sense_is_bad_input(text):
    with pytest.raises(InputError, match=r"not defined|symmetric"):
        check_claim(text)


def test_a_hypothesis_can_make_an_argument_symmetric_wherever_it_stands():
    text = "let A: matrix(n, n); let mu = eigvals(A); assume A == A.T; show sum(mu) == trace(A)"
    assert judged(text).finding.verdict == "proved"


def test_implied_hypotheses_are_listed_and_stated_ones_are_not():
    finding = judged("let A: pd(n); let B: matrix(n, n); show inv(A + B) @ (A + B) == inv(A) @ A").finding
    assert (finding.verdict, finding.assuming) == ("proved", ["A + B is invertible"])


def test_generic_entries_prove_only_the_sizes_they_name():
    general = judged("let A, B: matrix(n, n); show det(A @ B) == det(A) * det(B)", samples=100).finding
    assert (general.verdict, general.evidence[-1].detail) == ("unrefuted", "proved with generic entries for n <= 3")
    assert (
        judged("let A: matrix(2, 2); show A @ A == trace(A) * A - det(A) * eye(2)", samples=50).finding.verdict
        == "proved"
    )


def test_a_fact_is_not_proved_from_itself():
    assert judged("let M: pd(k); show is_invertible(M)", samples=100).finding.verdict == "unrefuted"


def test_a_counterexample_is_small():
    found = judged("let A, B: symmetric(n); show is_symmetric(A @ B)").finding.counterexample
    assert found["n"] == "2"
    assert {entry for name in "AB" for row in found[name] for entry in row} <= {"0", "1"}


@pytest.mark.parametrize(
    ("text", "repair"),
    [
        ("let A, B: symmetric(n); show is_symmetric(A @ B)", "A and B commute"),
        ("let A: matrix(n, n); show A @ pinv(A) == eye(n)", "A is invertible"),
        ("let A, B: matrix(n, n); show trace(A @ B.T) == trace(A @ B)", "A is symmetric"),
        ("let V: orthonormal(p, r); show det(V @ V.T) == 1", "V is square"),
        ("let S: pd(n); show eigvals(S)[0] > eigvals(S)[1]", "S has distinct eigenvalues"),
    ],
)
def test_a_refuted_claim_gets_its_repair(text, repair):
    assert check_claim(text).results[0].extra["repairs"][0]["hypothesis"] == repair


def test_a_repair_does_not_ask_whether_a_fixed_size_is_one():
    (repair,) = check_claim("let S: symmetric(2); show eigvals(S)[0] > eigvals(S)[1]").results[0].extra["repairs"]
    assert repair["assume"] == "min(eigvals(S)[:-1] - eigvals(S)[1:]) > 0"


@pytest.mark.parametrize(("size", "most"), [(30, 4), (60, 18)])
def test_a_counterexample_of_a_large_fixed_size_is_nearly_empty(size, most):
    found = judged(f"let A, B: symmetric({size}); show A @ B == B @ A").finding.counterexample
    assert sum(entry != "0" for name in "AB" for row in found[name] for entry in row) <= most


def test_no_repair_is_offered_that_the_counterexample_meets():
    finding = check_claim("let S: pd(p); let t: positive; show is_psd(thresholded(S, t))").results[0]
    assert (finding.verdict, finding.extra.get("repairs")) == ("refuted", None)


def test_a_counterexample_near_an_edge_has_short_entries():
    text = "let R: correlation(3); assume R[0, 1] > 0.7 and R[1, 2] > 0.7; show R[0, 2] > 0"
    assert max(len(entry) for row in judged(text).finding.counterexample["R"] for entry in row) <= 9


def test_necessity_tells_needed_hypotheses_from_idle_ones():
    text = "let S: pd(n); let t: real; assume t > 0; show is_psd(t * S)"
    verdicts = {
        each["change"]: each["verdict"] for each in check_claim(text, necessity=True).results[0].extra["necessity"]
    }
    assert verdicts == {"without t > 0": "refuted", "with only t >= 0": "proved", "with S: psd(n)": "proved"}


def test_a_claim_that_runs_out_of_time_is_undecided():
    finding = check_claim("show det(expm(ones(1500, 1500))) > 0", time_limit=1).results[0]
    assert finding.verdict == "undecided"
    assert "ran out of time" in finding.reason or "MB" in finding.reason


def test_a_search_that_crashes_does_not_leave_a_claim_unrefuted(monkeypatch):
    monkeypatch.setattr("verify.claims.judging.holds_for_generic_entries", lambda *_: os._exit(9))
    assert check_claim("let v: vector(n); show max(v) >= min(v)").verdict == "undecided"


def test_a_result_cannot_be_asserted_by_mistake():
    result = check_claim("show 1 > 2")
    with pytest.raises(TypeError):
        bool(result)
    with pytest.raises(AssertionError, match="refuted"):
        result.assert_ok()
