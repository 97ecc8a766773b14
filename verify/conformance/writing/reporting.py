"""The report of a run."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from verify.conformance.model import THRESHOLD, convention_text
from verify.document import Block, Heading, Table, Text, Values
from verify.evidence import Finding, Verdict

_MOST_ENTRIES = 50


def blocks(title: str, findings: Sequence[Finding], facts: Mapping[str, Any]) -> list[Block]:
    report: list[Block] = [Heading(title, 1), Text(_settings(facts), "faint")]
    if facts["convention"]:
        report.append(Text(f"Convention: {convention_text(facts['convention'])}."))
    caption = f"A ratio over {THRESHOLD} fails. Digits are those on ordinary inputs, and the fewest on any."
    report.append(
        Table(["check", "verdict", "inputs", "worst ratio", "digits", "fewest"], [*map(_row, findings)], caption, "llr")
    )
    report += [Text(f"Note: it {note}", "faint") for note in facts["notes"]]
    failed = [finding for finding in findings if finding.standing is not Verdict.PASS]
    for place, finding in enumerate(failed):
        report += _failure(finding, failed[:place])
    for lead, key in (("Fixed since the baseline", "fixed"), ("Scripts that show the faults", "repro")):
        if facts.get(key):
            report += [Heading(lead), *(Text(line) for line in facts[key])]
    verdict = Verdict.overall(finding.standing for finding in findings)
    gap = [] if isinstance(report[-1], Table) else [Text("")]
    return [*report, *gap, Text(f"{verdict}: {_tally(findings)}", verdict.tone)]


def _settings(facts: Mapping[str, Any]) -> str:
    strictness = "strict" if facts["strict"] else ""
    tolerance = f"declared tolerance {facts['tolerance']:g}" if facts["tolerance"] else ""
    parts = [f"{facts['inputs']} inputs", f"seed {facts['seed']}", *facts["dtypes"], strictness, tolerance]
    return ", ".join(filter(None, [*parts, facts["version"]]))


def _is_known_fault(finding: Finding) -> bool:
    return finding.verdict is Verdict.FAIL and finding.standing is Verdict.PASS


def _row(finding: Finding) -> list[str | Text]:
    verdict = (
        Text("known fault", "unsure") if _is_known_fault(finding) else Text(finding.standing, finding.standing.tone)
    )
    count = str(finding.evidence[0].cases) if finding.evidence else ""
    if not (by_family := finding.extra.get("digits_by_family")):
        return [finding.id, verdict, count, "", "", ""]
    ratio, ordinary = finding.extra.get("worst", finding.extra)["ratio"], finding.extra["digits"]
    return [
        finding.id,
        verdict,
        count,
        f"{ratio:.3g}",
        f"{ordinary:.1f}" if ordinary is not None else "",
        f"{min(by_family.values()):.1f}",
    ]


def _failure(finding: Finding, earlier: Sequence[Finding]) -> Iterator[Block]:
    yield Heading(f"{finding.id}: {finding.standing}")
    if description := finding.extra.get("description"):
        yield Text(description, "faint")
    yield Text(finding.reason)
    if finding.counterexample:
        yield Text(f"It fails on: {', '.join(finding.extra['failed_families'])}.")
        if same := [other.id for other in earlier if other.counterexample == finding.counterexample]:
            yield Text(f"The input is the same as for {same[0]}.")
        elif sum(np.size(value) for value in finding.counterexample.values()) <= _MOST_ENTRIES:
            yield Values(finding.counterexample)
        if sides := finding.extra.get("comparison"):
            yield Values(sides)


def _tally(findings: Sequence[Finding]) -> str:
    failed = [finding.id for finding in findings if finding.standing is Verdict.FAIL]
    passed = sum(finding.standing is finding.verdict is Verdict.PASS for finding in findings)
    tally = (
        f"{len(failed)} of {len(findings)} checks failed ({', '.join(failed)})" if failed else f"{passed} checks passed"
    )
    if known := sum(map(_is_known_fault, findings)):
        tally += f", {known} with a known fault"
    if any(finding.standing is Verdict.UNDECIDED for finding in findings):
        tally += ", but not every input could be judged"
    return tally
