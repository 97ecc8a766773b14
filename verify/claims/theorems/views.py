"""A run of theorems as a report."""

from collections import Counter
from collections.abc import Iterator, Sequence

from verify.claims.theorems.loader import Topic
from verify.claims.theorems.theorem import Statement
from verify.document import Block, Heading, Table, Text, Values
from verify.evidence import Finding, Verdict

_COLUMNS = ("exact", "float", "precise", "certified", "simulation", "searched")


def title(topic: Topic) -> str:
    headline = topic.about.strip().partition("\n")[0]
    return f"{topic.name}: {headline}" if headline else topic.name


def run_blocks(done: Sequence[tuple[Topic, Sequence[Finding]]]) -> Iterator[Block]:
    for topic, findings in done:
        kinds = [kind for kind in _COLUMNS if any(_cases(each, kind) for each in findings)]
        rows: list[list[str | Text]] = [
            [each.id, _verdict(each), *(_cases(each, k) for k in kinds), _margin(each), _proof(each)]
            for each in findings
        ]
        yield Heading(title(topic))
        yield Table(["claim", "verdict", *kinds, "margin", "proof"], rows, align="ll" + "r" * (len(kinds) + 1) + "l")
    yield Text(
        "Numbers count the cases that met the hypotheses. The margin is the least relative room in an inequality.",
        "faint",
    )
    everything = [each for _, findings in done for each in findings]
    for finding in (each for each in everything if each.standing is not Verdict.PASS):
        yield Heading(f"{finding.id}: {_verdict(finding).text}", 3)
        yield Text(finding.reason, finding.standing.tone)
        if finding.counterexample:
            yield Values(finding.counterexample)
            yield Text(finding.evidence[0].detail)
    if len(done) > 1:
        yield Heading("By module")
        columns = ["module", "run", "proved", "unrefuted", "refuted as expected", "amiss"]
        yield Table(columns, [[topic.name, *_summary(findings)] for topic, findings in done], align="llr")
    overall = Verdict.overall(each.standing for each in everything)
    met = sum(each.standing is Verdict.PASS for each in everything)
    yield Text(f"{overall}: {met} of {len(everything)} claims came out as expected", overall.tone)


def _verdict(finding: Finding) -> Text:
    if finding.standing is Verdict.PASS:
        expected = ", as expected" if finding.verdict is Verdict.REFUTED else ""
        return Text(finding.verdict + expected, "good" if finding.verdict is Verdict.PROVED else "plain")
    if "failed_step" in finding.extra and finding.verdict is not Verdict.REFUTED:
        return Text("its proof fails", "bad")
    if finding.standing is Verdict.UNDECIDED:
        return Text(finding.standing, "unsure")
    is_unexpected_success = finding.standing is Verdict.FAIL and finding.verdict.exit_status != 1
    return Text("not refuted" if is_unexpected_success else finding.verdict, finding.standing.tone)


def _cases(finding: Finding, kind: str) -> str:
    """A counterexample, or a claim about concrete numbers, is one exact case."""
    is_settled = finding.verdict is Verdict.REFUTED or (
        finding.verdict is Verdict.PROVED and not finding.extra["cases"]
    )
    return str(finding.extra["cases"].get(kind) or (int(is_settled) if kind == "exact" else 0) or "")


def _margin(finding: Finding) -> str:
    if any(each.detail.startswith("attained") for each in finding.evidence):
        return "attained"
    return f"{finding.extra['margin']:.2g}" if "margin" in finding.extra else ""


def _proof(finding: Finding) -> str:
    details = [each.detail for each in finding.evidence if each.kind == "proof"]
    return "" if not details else details[0].partition(",")[0] if details[0][0].isdigit() else "found"


def _summary(findings: Sequence[Finding]) -> list[str | Text]:
    overall = Verdict.overall(each.standing for each in findings)
    counts = Counter(each.verdict if each.standing is Verdict.PASS else None for each in findings)
    kinds = (Verdict.PROVED, Verdict.UNREFUTED, Verdict.REFUTED, None)
    return [Text(overall, overall.tone), *(str(counts[kind] or "") for kind in kinds)]


def listing(topics: Sequence[Topic]) -> list[dict[str, str]]:
    return [
        {
            "id": name,
            "module": topic.name,
            "kind": _kind(entry),
            "says": " ".join(entry.says.partition("\n\n")[0].split()),
        }
        for topic in topics
        for name, entry in topic.listed.items()
    ]


def _kind(entry: object) -> str:
    if isinstance(entry, Statement):
        return "misstatement" if entry.is_misstatement else "claim"
    return str(getattr(entry, "role", ""))
