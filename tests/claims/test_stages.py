"""What each stage of judging may conclude from what the others found. The searches here are short."""

from dataclasses import replace

import pytest

from verify import InputError
from verify.arithmetic.inputs import exact_matrix
from verify.claims import certificates
from verify.claims.cases import Case, Ruling, Status
from verify.claims.judging import Budget, judgements, shortfall
from verify.claims.refuter import Refuter
from verify.language.parser import parse_claim
from verify.proof.algebra import Invalid
from verify.proof.search.prover import prove

SHORT = Budget(first_samples=25, samples=60, large_samples=2, climbing=0, proving=20_000)


def last(text, **budget):
    *_, judgement = judgements(parse_claim(text), 0, replace(SHORT, **budget))
    return judgement


@pytest.mark.parametrize(
    ("text", "verdict", "kinds", "words"),
    [
        ("show 1 < 2", "proved", ["exact"], "nothing is free"),
        ("show 2 < 1", "refuted", ["exact"], "left = 2, right = 1"),
        ("obtain Q, D from spectral(eye(1)); show D < 1", "refuted", ["exact"], "D < 1 is false"),
        ("let A: matrix(n, n); assume A == A.T; show eigvals(A)[0] > 0", "refuted", ["exact"], "> 0 is false"),
        ("let A: matrix(2, 2); show det(inv(A)) * det(A) == 1", "proved", ["proof", "exact"], "in the entries"),
        ("let x: real; show (2).T * x == x + x", "proved", ["proof", "exact"], "for every size"),
        ("let x: unit(1); show sin(exp(10000 + x**2)) == 0", "undecided", [], "no nontrivial input"),
        ("let A: matrix(n, n); show A != A.T or sum(eigvals(A)) == trace(A)", "proved", ["proof", "exact"], "size"),
        ("show sqrt(2) < 1", "refuted", ["certified"], "left ≈ 1.414214"),
        ("assume 2 < 1; show 1 < 2", "undecided", [], "a hypothesis is not met: 2 < 1 is false"),
        ("let x: real; show x * x >= 0", "proved", ["proof", "exact"], "the hypotheses can be met: x = "),
        ("let x: real; show x * x > 0", "refuted", ["exact"], "left = 0, right = 0"),
        ("let x: real; assume x * x < 0; show x == 1", "undecided", [], "although the conclusion follows"),
        ("let x: real; assume exp(x) < exp(x - 1); show x == 1", "undecided", [], "hypotheses; they may contradict"),
        ("let x: real; assume x == 3; show log(x) > 1", "undecided", ["certified"], "only 1 distinct inputs"),
        ("let v: vector(n); show max(v) >= min(v)", "unrefuted", ["exact"], "no proof was found"),
        ("let v: vector(n); show exp(max(v)) > max(v)", "unrefuted", ["certified"], "distinct inputs with n = 1 to"),
        ("let A: matrix(2, 2); show det(2 * A) == 4 * det(A)", "proved", ["proof", "exact"], "in the entries"),
        ("let A: matrix(2, 2); assume A != A; show det(2 * A) == 4 * det(A)", "undecided", [], "may contradict"),
        ("let A: matrix(n, n); show det(2 * A) == 2**n * det(A)", "unrefuted", ["exact", "proof"], "for n <= 3"),
        ("let A: pd(n); show A @ inv(A) == eye(n)", "proved", ["proof", "exact"], "for every size"),
        (
            "let A: matrix(m, n); show rank(A.T) + 1 > rank(A)",
            "proved",
            ["proof", "exact"],
            "rests on the rules of rank",
        ),
    ],
)
def test_the_verdict_and_its_evidence(text, verdict, kinds, words):
    judgement = last(text)
    finding = judgement.finding
    assert (finding.id, finding.verdict, [each.kind for each in finding.evidence]) == ("claim", verdict, kinds)
    assert words in " ".join([finding.reason, *(each.detail for each in finding.evidence)])
    assert (finding.counterexample is not None, judgement.certificate is not None) == (
        verdict == "refuted",
        verdict == "proved",
    )
    assert verdict != "proved" or certificates.replayed(judgement.certificate)[2] == finding.extra.get("facts", [])


def test_a_counterexample_that_the_first_search_misses_still_stands():
    assert last("let v: vector(n); show max(v) == v[0]", first_samples=1).finding.verdict == "refuted"


def test_generic_entries_name_only_the_sizes_that_they_proved():
    text = "let A: matrix(n, n); show (n - 1) * (det(A + eye(n)) - det(A) - trace(A) - 1) == 0"
    assert last(text, first_samples=0, samples=0, large_samples=0).finding.evidence[-1].detail.endswith("n <= 2")


def test_generic_entries_prove_nothing_if_the_least_size_fails():
    text = "let A: matrix(n, n); show (n - 2) * (n - 3) * det(A) == 0"
    assert not last(text, first_samples=0, samples=0, large_samples=0).finding.evidence


def test_a_proof_that_the_first_attempt_misses_is_found_after_the_search():
    text = "let A, B: psd(n); show trace(A @ B) >= 0"
    assert last(text, proving=2 * prove(parse_claim(text)).hardest).certificate["method"] == "kernel"


def test_what_is_assumed_of_a_chosen_basis_is_said():
    finding = last("obtain Q, D from spectral(diag(2, 1)); let s = sqrt(Q[0, 0]); show Q[0, 0] >= 0").finding
    assert finding.assuming == ["Q[0, 0] >= 0"]


def test_a_claim_is_not_left_unrefuted_once_a_counterexample_is_known():
    stages = judgements(parse_claim("let v: vector(n); show n < 8"), 0, replace(SHORT, large_samples=20))
    assert [each.finding.verdict for each in stages][-4:] == ["unrefuted", "undecided", "refuted", "refuted"]


def test_a_refutation_assumes_only_what_was_reached():
    assert last("let x: real; show 1 / x > 1 and log(x) < 0").finding.assuming == ["x != 0"]
    assert last("let x: real; show 1 / x > 1").finding.assuming == ["x != 0"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("show 1 / 0 > 0", "not defined"),
        ("show sum(eigvals([[1, 2], [3, 4]])) > 0", "eigvals takes a symmetric matrix"),
        ("let A: matrix(n, n); show n < 0; show sum(eigvals(A)) > 0", "A is not one at A = "),
        ("let A: matrix(n, n); show n < 0 and sum(eigvals(A)) > 0", "A is not one at A = "),
    ],
)
def test_what_makes_no_sense_gets_no_verdict(text, cause):
    with pytest.raises(InputError, match=cause):
        last(text)


def test_what_exact_arithmetic_cannot_settle_is_neither_proved_nor_refuted(monkeypatch):
    monkeypatch.setattr(Case, "exactly", lambda *_: Ruling(Status.UNSURE))
    assert last("show log(4) == 2 * log(2)").finding.verdict == "undecided"
    assert last("show log(4) > 2 * log(2)").finding.verdict == "undecided"
    assert last("show 1 / (log(4) - 2 * log(2)) != 1").finding.verdict == "undecided"
    assert last("assume log(4) == 2 * log(2); show log(3) == log(3)").finding.verdict == "undecided"
    by_the_kernel = last("show log(3) == log(3)")
    assert (by_the_kernel.finding.verdict, by_the_kernel.certificate["method"]) == ("proved", "kernel")
    doubted = last("let x: positive; show log(x * x) > 2 * log(x) or x == 1").finding
    assert (doubted.verdict, "seems to fail at x = " in doubted.reason) == ("undecided", True)
    assert (
        last("let x: positive; assume log(4 * x) == log(4) + log(x) and x != 1; show x > 0").finding.verdict != "proved"
    )


def test_an_equality_that_is_off_by_a_hair_is_refuted():
    assert last("let x: real; show exp(x) + exp(x - 2000) == exp(x)").finding.verdict == "refuted"


def test_guesses_stop_counting_once_one_has_been_wrong():
    refuter = Refuter(parse_claim("let x: positive; assume exp(x) + exp(x - 2000) == exp(x); show x > 0"), 0)
    refuter.sample(40)
    assert (refuter.tally.count, refuter.instance()) == (0, None)


@pytest.mark.parametrize(("count", "is_enough"), [(0, False), (29, False), (30, True)])
def test_thirty_inputs_are_needed(count, is_enough):
    claim = parse_claim("let x: real; show x == x")
    assert (shortfall(claim, Refuter(claim, 0), count, False) == "") is is_enough


@pytest.mark.parametrize(
    ("text", "method", "instance"),
    [
        ("let x: real; show x == 1", "arithmetic", {"x": 1}),
        ("show 1 == 2", "arithmetic", {}),
        ("let x: real; show x * x == x", "entries", {"x": 1}),
        ("let A: matrix(n, n); show A == A.T", "entries", {"A": 1, "n": 1}),
        ("let x: real; assume x > 1; show x == x", "entries", {"x": 1}),
        ("let x: real; show x / x == 1", "entries", {"x": 0}),
        ("let v: vector(2); show v == v", "entries", {"v": 1}),
        ("let x: real; show x == x", "entries", {}),
        ("let x: real; show x == x", "entries", {"x": 1, "y": 1}),
        ("let x: real; show x == x", "entries", {"x": "1 / 0"}),
        ("let x: real; show x == x", "oracle", {"x": 1}),
    ],
)
def test_a_certificate_needs_a_method_that_fits_and_an_instance(text, method, instance):
    with pytest.raises(Invalid):
        certificates.replayed({"claim": text, "method": method, "instance": {k: str(v) for k, v in instance.items()}})


@pytest.mark.parametrize("entries", [[], [{"claim": 1}], [[]]])
def test_a_certificate_file_holds_claims(tmp_path, entries):
    (tmp_path / "proof.json").write_text(certificates.as_file([{"claim": "show 1 < 2"}]))
    assert certificates.read(tmp_path / "proof.json") == [{"claim": "show 1 < 2"}]
    (tmp_path / "proof.json").write_text(certificates.as_file(entries))
    with pytest.raises(InputError, match="not a certificate"):
        certificates.read(tmp_path / "proof.json")


def test_a_witness_never_shrinks_to_an_input_where_the_claim_is_not_all_defined():
    refuter = Refuter(parse_claim("let x: real; show x > 5 and 1 / x > 0"), 0)
    refuter.sample(50)
    assert refuter.simplest_counterexample().case.inputs["x"] == exact_matrix(1)
