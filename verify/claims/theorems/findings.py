"""Weigh all that was found about each claim of a topic."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from verify.claims.judging import proof_evidence
from verify.claims.tally import ENOUGH_CASES
from verify.claims.theorems.loader import Topic
from verify.claims.theorems.log import Record
from verify.claims.theorems.statements import Scrutiny
from verify.claims.theorems.theorem import Routine, Statement
from verify.evidence import Evidence, Finding, Verdict


def findings(topic: Topic, records: Mapping[str, Record], scrutinies: Mapping[str, Scrutiny]) -> list[Finding]:
    """One for each entry that was worked on; and for a property, only if it has something of its own to say."""
    weighed: dict[str, Finding] = {}
    for statement in (each for each in topic.statements if each.id in scrutinies):
        record = records.get(statement.id, Record())
        finding = _of_statement(statement, record, scrutinies[statement.id], weighed)
        if record.unfinished and finding.standing is Verdict.PASS:
            finding = replace(finding, outcome=Verdict.UNDECIDED, reason=f"in its function, {record.unfinished[0]}")
        weighed[statement.id] = finding
    claims = {each.id for each in topic.statements}
    for routine in (each for each in topic.entries if isinstance(each, Routine) and each.id in records):
        finding = _of_routine(routine, records[routine.id])
        # A function with the name of a claim can tell against it, but its success is not the claim's.
        if routine.id not in scrutinies and (routine.id not in claims or finding.standing is not Verdict.PASS):
            weighed[routine.id] = finding
    ordered = dict.fromkeys(each.id for each in topic.entries)
    shown = (weighed[name] for name in ordered if name in weighed)
    # Whatever went wrong may have kept evidence from the claims that were asked for, so it is always reported.
    return [each for each in shown if topic.reports(each.id) or each.standing is not Verdict.PASS]


def _evidence(record: Record) -> Iterator[Evidence]:
    if checked := [*record.exact, *record.parametric]:
        yield Evidence("exact", "; ".join(dict.fromkeys(checked)), len(checked))
    if record.attained:
        yield Evidence("exact", f"attained at {record.attained[0]}")
    if record.floats.count:
        again = f"; {record.evaluated_again} of them were evaluated again, certified" * bool(record.evaluated_again)
        yield Evidence("float", record.floats.describe() + again, record.floats.count)
    if record.precise:
        yield Evidence("precise", f"held to {min(record.precise)} digits in mpmath", len(record.precise))
    for kind in dict.fromkeys(each.kind for each in record.confirmed):
        details = [each.detail for each in record.confirmed if each.kind == kind]
        yield Evidence(kind, "; ".join(list(dict.fromkeys(details))[:12]), len(details))


def _cases(record: Record) -> dict[str, int]:
    counts = Counter[str]()
    for item in _evidence(record):
        counts[item.kind] += item.cases or 0
    return dict(+counts)


def _with_outcome(finding: Finding, extra: dict[str, Any]) -> Finding:
    """A run passes, fails or is undecided, whatever the verdicts of its claims are called."""
    outcome = (
        finding.outcome or (Verdict.PASS, Verdict.FAIL, Verdict.ERROR, Verdict.UNDECIDED)[finding.verdict.exit_status]
    )
    return replace(finding, outcome=outcome, extra={**finding.extra, **extra})


def _of_statement(statement: Statement, record: Record, found: Scrutiny, above: Mapping[str, Finding]) -> Finding:
    margin = 0.0 if record.attained else min(record.floats.margin, found.searched.margin)
    extra: dict[str, Any] = {
        "statement": "\n".join(statement.claim.lines()),
        "expected": "refuted" if statement.is_misstatement else "holds",
        **({"repair": statement.repair.id} if statement.repair else {}),
        **({"margin": margin} if margin < float("inf") else {}),
    }
    evidence = [*_evidence(record), *found.evidence]
    extra["cases"] = _cases(record) | ({"searched": found.searched.count} if found.searched.count else {})
    if record.failure:
        broken_step = {
            key: value for key, value in (found.settled.extra if found.settled else {}).items() if "step" in key
        }
        return _with_outcome(record.failure, extra | broken_step)
    if found.settled:
        return _with_outcome(replace(found.settled, evidence=[*found.settled.evidence, *evidence]), extra)
    unproved = [name for name in found.lemmas if name not in above or above[name].verdict is not Verdict.PROVED]
    if found.is_derived and found.instance and not unproved:
        inherited = (fact for name in found.lemmas for fact in above[name].extra.get("facts", ()))
        facts = list(dict.fromkeys([*found.facts, *inherited]))
        evidence += [proof_evidence(facts, len(statement.steps), found.lemmas), found.instance]
        return _with_outcome(Finding(statement.id, Verdict.PROVED, evidence), extra | {"facts": facts})
    if unproved:
        reason = f"its proof cites {unproved[0]}, which is not proved"
        return _with_outcome(Finding(statement.id, Verdict.UNDECIDED, evidence, reason), extra)
    reason = found.shortfall or next(iter(record.doubts), "")
    return _with_outcome(
        Finding(statement.id, Verdict.UNDECIDED if reason else Verdict.UNREFUTED, evidence, reason), extra
    )


def _of_routine(routine: Routine, record: Record) -> Finding:
    extra = {"statement": routine.says, "expected": "holds", "cases": _cases(record)}
    if record.failure:
        return _with_outcome(record.failure, extra)
    reason = next(iter(record.doubts), "")
    if routine.role == "property" and not reason and record.checks < ENOUGH_CASES:
        reason = f"only {record.checks} distinct inputs met the hypotheses, and {ENOUGH_CASES} are needed"
    is_concrete = routine.role in ("example", "exercise") and record.checks == len(record.exact) > 0
    verdict = Verdict.UNDECIDED if reason else Verdict.PROVED if is_concrete else Verdict.UNREFUTED
    return _with_outcome(Finding(routine.id, verdict, list(_evidence(record)), reason), extra)
