"""What a baseline excuses, and what it does not."""

import json
from pathlib import Path

import pytest

from verify import Finding, InputError, Verdict
from verify.conformance.verdicts import baseline

FACTS = {
    "method": "eigh",
    "target": "mine",
    "seed": 7,
    "dtypes": ["int16"],
    "strict": True,
    "convention": {"order": "ascending"},
    "families": ["ordinary", "scaled", "large"],
}
UNDECIDED = Finding("coverage", Verdict.UNDECIDED)


def finding(*failed, check="values", **digits):
    extra = {"failed_families": list(failed), "digits_by_family": digits}
    return Finding(check, Verdict.FAIL if failed else Verdict.PASS, extra=extra)


@pytest.fixture
def compare(tmp_path):
    def compare(before, now, **facts):
        baseline.save(tmp_path / "saved.json", before, FACTS)
        findings, fixed = baseline.load(tmp_path / "saved.json", "eigh").applied(now, FACTS | facts)
        return {found.id: found.standing for found in findings}, fixed

    return compare


@pytest.mark.parametrize(
    ("before", "now", "standing", "fixed"),
    [
        (finding(), finding(), "pass", []),
        (finding(), finding("scaled"), "fail", []),
        (finding("scaled"), finding("scaled"), "pass", []),
        (finding("scaled"), finding("scaled", "large"), "fail", []),
        (finding("scaled", "large", "ordinary"), finding("scaled"), "pass", ["values, on: ordinary, large"]),
        (finding("not tried"), finding(), "pass", []),
        (finding(scaled=12), finding(scaled=10.5), "pass", []),
        (finding(scaled=12, large=3), finding(scaled=10.4, large=9), "fail", []),
        (finding(scaled=3, large=12), finding(scaled=9, large=10.4), "fail", []),
        (finding(scaled=16), finding(scaled=13.5), "pass", []),
        (finding(scaled=16), finding(scaled=13.4), "fail", []),
        (finding(scaled=12), finding(large=2), "pass", []),
        (finding("scaled", scaled=6), finding("scaled", scaled=2), "fail", []),
    ],
)
def test_only_a_new_fault_or_lost_digits_fail(compare, before, now, standing, fixed):
    assert compare([before], [now]) == ({"values": standing}, fixed)


def test_checks_that_come_and_go(compare):
    before = [finding(check="invariance"), finding(check="vectors"), finding(check="output"), UNDECIDED]
    now = [finding(check="runs", large=3), finding("scaled"), UNDECIDED]
    assert compare(before, now)[0] == {
        "runs": "pass",
        "values": "fail",
        "coverage": "undecided",
        "vectors": "fail",
        "output": "fail",
    }


@pytest.mark.parametrize(("failed", "counts"), [((), True), (("scaled",), True), (("ordinary",), False)])
def test_a_changed_convention_fails_unless_it_was_a_guess(compare, failed, counts):
    standings, _ = compare([finding(*failed)], [finding(*failed)], convention={"order": "descending"})
    assert standings == {"values": "pass"} | ({"convention": "fail"} if counts else {})


def test_the_settings_are_kept(tmp_path):
    baseline.save(tmp_path / "saved.json", [], FACTS)
    saved = baseline.load(tmp_path / "saved.json", "eigh")
    assert (saved.seed, saved.dtypes, saved.strict) == (7, ("int16",), True)
    stored = baseline.load(Path(__file__).with_name("baseline_format_1.json"), "eigh")
    assert (stored.dtypes, stored.strict) == ((), False)


def test_a_huge_file_is_not_read_to_its_end(tmp_path):
    with open(tmp_path / "sparse.json", "wb") as file:
        file.truncate(2**40)
    with pytest.raises(InputError, match="larger than 1 MB"):
        baseline.load(tmp_path / "sparse.json", "eigh")


GOOD = {"format": 1, **FACTS, "checks": {}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{}", "it has no 'format'"),
        ("[]", "is not a baseline"),
        (json.dumps(GOOD | {"format": 2}), "its format is 2, and this version reads 1"),
        (json.dumps(GOOD | {"method": "svd"}), "for eigh: it is for 'svd'"),
        (json.dumps(GOOD | {"checks": {"values": {"failed": [], "digits": {"large": float("nan")}}}}), "NaN"),
        pytest.param("[" * 10**5, "nested too deeply", id="deep"),
        (None, "cannot read .*No such file"),
    ],
)
def test_a_bad_baseline_is_refused_with_the_cause(text, cause, tmp_path):
    if text:
        (tmp_path / "saved.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        baseline.load(tmp_path / "saved.json", "eigh")
