"""Each claim of each built-in theorem is a test of its own."""

import re
from pathlib import Path

import verify
from theorems import FIRST
from verify.claims.theorems.loader import load

# A quarter of the default, to keep CI short. The benchmark runs them all at the default, and stops if one fails.
test_claim = verify.theorem_tests(examples=50)


def test_the_generated_pages_are_current():
    pages = [(Path(__file__).parents[2] / "docs" / name).read_text() for name in ("catalogue.md", "misstatements.md")]
    topics = load()
    assert re.findall(r"^\| `([^`]+)` \|", pages[0], re.MULTILINE) == [name for each in topics for name in each.listed]
    for statement in (statement for topic in topics for statement in topic.statements):
        assert "<br>".join(f"`{line}`" for line in statement.claim.lines()) in pages[0]
        assert (f"## {statement.id}\n" in pages[1]) is statement.is_misstatement


def test_the_four_theorems_come_out_proved():
    named = {"trace-max", "recon-min", "eckart-young", "equivalence"}
    named |= {"link", "orthogonal", "bound", "whiten", "svd", "le-one"}
    findings = [each for name in FIRST for each in verify.explain(name, figures=False).results]
    proved = [each for each in findings if each.id.partition(".")[2] in named and each.verdict == "proved"]
    assert len(proved) == len(named)
    assert all(each.extra["facts"] for each in proved)
