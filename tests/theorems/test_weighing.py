"""From the records of a theorem's run to its verdicts, with the records written out."""

import pytest

from verify import Evidence, Finding, Theorem, Verdict
from verify.claims.tally import Tally
from verify.claims.theorems.findings import findings
from verify.claims.theorems.loader import Topic
from verify.claims.theorems.log import Record
from verify.claims.theorems.routines import Options
from verify.claims.theorems.statements import Scrutiny, scrutinise
from verify.claims.theorems.theorem import Routine

MET = Evidence("exact", "the hypotheses are met")
BROKEN = Finding("t.b", Verdict.REFUTED, [Evidence("exact", "left = 0")], "it is false")


def derived(**changes):
    return Scrutiny(**{"is_derived": True, "instance": MET, "shortfall": ""} | changes)


def weighed(records, scrutinies, wanted=(), role=None):
    theorem = Theorem("t", "let x: real")
    theorem.claim("a", "x == x")
    theorem.claim("b", "x <= x")

    def c():
        """A routine."""

    if role:
        c.hypothesis = None
        getattr(theorem, role)(c)
    return {each.id: each for each in findings(Topic("t", "", theorem.entries, wanted), records, scrutinies)}


@pytest.mark.parametrize(
    ("record", "scrutiny", "verdict", "standing"),
    [
        (Record(), derived(), "proved", "pass"),
        (Record(doubts=["one input"]), derived(), "proved", "pass"),
        (Record(unfinished=["it crashed"]), derived(), "proved", "undecided"),
        (Record(failure=BROKEN), derived(), "refuted", "fail"),
        (Record(), derived(settled=BROKEN), "refuted", "fail"),
        (Record(), derived(instance=None, shortfall="no input"), "undecided", "undecided"),
        (Record(), derived(is_derived=False), "unrefuted", "pass"),
        (Record(doubts=["one input"]), derived(is_derived=False), "undecided", "undecided"),
        (Record(), Scrutiny(), "undecided", "undecided"),
        (Record(), derived(lemmas=["t.missing"]), "undecided", "undecided"),
        (Record(), Scrutiny(Finding("t.b", Verdict.ERROR)), "error", "error"),
        (Record(), Scrutiny(Finding("t.b", Verdict.REFUTED, outcome=Verdict.PASS)), "refuted", "pass"),
    ],
)
def test_the_verdict_on_a_claim(record, scrutiny, verdict, standing):
    finding = weighed({"t.b": record}, {"t.b": scrutiny})["t.b"]
    assert (finding.verdict, finding.standing, finding.extra["expected"]) == (verdict, standing, "holds")
    assert ("proof" in [each.kind for each in finding.evidence]) is (verdict == "proved")
    assert verdict != "undecided" or finding.reason


def test_a_proof_stands_only_on_proved_lemmas_and_inherits_their_facts():
    citing = derived(lemmas=["t.a"], facts=["Weyl"])
    finding = weighed({}, {"t.a": derived(facts=["the SVD", "Weyl"]), "t.b": citing})["t.b"]
    assert (finding.verdict, finding.extra["facts"]) == ("proved", ["Weyl", "the SVD"])
    assert finding.evidence[0].detail.endswith("uses t.a; rests on Weyl; the SVD")
    assert weighed({}, {"t.a": derived(is_derived=False), "t.b": citing})["t.b"].verdict == "undecided"


@pytest.mark.parametrize(
    ("role", "record", "verdict"),
    [
        ("example", Record(exact=["a"]), "proved"),
        ("exercise", Record(exact=["a"]), "proved"),
        ("example", Record(exact=["a"], parametric=["b"]), "unrefuted"),
        ("example", Record(exact=["a"], confirmed=[MET]), "unrefuted"),
        ("example", Record(exact=["a"], doubts=["b"]), "undecided"),
        ("example", Record(exact=["a"], failure=Finding("t.c", Verdict.FAIL)), "fail"),
        ("edge_case", Record(exact=["a"]), "unrefuted"),
        ("simulation", Record(exact=["a"]), "unrefuted"),
        ("property", Record(floats=Tally(29)), "undecided"),
        ("property", Record(floats=Tally(30)), "unrefuted"),
    ],
)
def test_the_verdict_on_a_function(role, record, verdict):
    assert weighed({"t.c": record}, {}, role=role)["t.c"].verdict == verdict


def test_an_example_without_checks_proves_nothing():
    assert weighed({"t.c": Record()}, {}, role="example")["t.c"].verdict != "proved"


def test_a_function_named_after_a_claim_that_was_not_run_can_only_tell_against_it():
    theorem = Theorem("t", "let x: real")
    theorem.claim("c", "x == x")
    topic = Topic("t", "", [*theorem.entries, Routine("t.c", "example", print)])
    assert findings(topic, {"t.c": Record(exact=["a"])}, {}) == []
    assert findings(topic, {"t.c": Record(failure=BROKEN)}, {})[0].standing == "fail"


def test_what_was_not_asked_for_is_reported_only_if_it_went_wrong():
    assert list(weighed({}, {"t.a": derived(), "t.b": derived()}, ["t.a"])) == ["t.a"]
    assert list(weighed({}, {"t.a": derived(), "t.b": Scrutiny(BROKEN)}, ["t.a"])) == ["t.a", "t.b"]


def test_the_counts_and_the_margin_are_those_of_the_record():
    record = Record(["a", "b"], ["c"], [], Tally(40, margin=0.5), 3, [70, 50], [Evidence("simulation", "d")])
    finding = weighed({"t.b": record}, {"t.b": derived(searched=Tally(7, margin=0.25))})["t.b"]
    assert finding.extra["cases"] == {"exact": 3, "float": 40, "precise": 2, "simulation": 1, "searched": 7}
    assert finding.extra["margin"] == 0.25
    assert "held to 50 digits in mpmath" in [each.detail for each in finding.evidence]
    assert weighed({"t.b": Record(attained=["x = 1"])}, {"t.b": derived()})["t.b"].extra["margin"] == 0


@pytest.mark.parametrize(
    ("text", "witness", "verdict", "standing"),
    [
        ("x > 0", {"x": 0}, "refuted", "pass"),
        ("x > 0", None, "refuted", "pass"),
        ("x > 0", {"x": 1}, "undecided", "fail"),
        ("assume x < 0; x > 0", {"x": 0}, "undecided", "fail"),
        ("x * x >= 0", None, "proved", "fail"),
        ("x > 0", {"x": [1, 2]}, "error", "error"),
    ],
)
def test_a_misstatement_passes_only_if_it_is_refuted(text, witness, verdict, standing):
    statement = Theorem("t", "let x: real").misstatement("m", text)
    (found,) = scrutinise(statement.refuted_by(**witness) if witness else statement, Options(), 0)
    assert (found.settled.verdict, found.settled.standing) == (verdict, standing)


@pytest.mark.parametrize(
    ("text", "tested", "is_derived", "settled", "falls_short"),
    [
        ("x * x >= 0", 0, True, None, False),
        ("let A: matrix(2, 2); det(2 * A) == 4 * det(A)", 40, True, None, False),
        ("let A: matrix(n, n); det(2 * A) == 4 * det(A)", 40, False, "refuted", False),
        ("1 / x != 0", 40, False, "refuted", False),
        ("assume x == 3; log(x) > 1", 28, False, None, True),
        ("assume x == 3; log(x) > 1", 29, False, None, False),
        ("1 < 2", 0, False, "proved", True),
    ],
)
def test_what_the_engine_finds_on_its_own(text, tested, is_derived, settled, falls_short):
    (found,) = scrutinise(Theorem("t", "let x: real").claim("c", text), Options(examples=30), tested)
    assert (found.is_derived, found.settled and found.settled.verdict) == (is_derived, settled)
    assert settled or bool(found.shortfall) is falls_short
    assert found.instance or not is_derived
