"""One topic's lesson, put together from a run of its module."""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from verify.claims.theorems.loader import Topic
from verify.claims.theorems.run import Run
from verify.claims.theorems.theorem import Routine, Statement
from verify.claims.views import setting_blocks
from verify.document import Block, Formula, Heading, Reveal, Table, Text, Values
from verify.evidence import Finding, Verdict
from verify.language.claim import Claim
from verify.language.nodes import walk
from verify.language.printing import as_latex, as_text
from verify.language.templates import row_of

#: How many examples come before the proofs.
_FIRST = 2
#: How many claims without a proof in steps a lesson features at most.
_OPENING = 3
_INCONCLUSIVE = (Verdict.UNREFUTED, Verdict.UNDECIDED)


def paragraphs(text: str) -> list[Text]:
    return [Text(" ".join(part.split())) for part in inspect.cleandoc(text).split("\n\n") if part.strip()]


def main_claims(topic: Topic) -> list[Statement]:
    """Those at the top of the module's page, before its first function, and those that have a proof in steps."""
    claims = [each for each in topic.statements if not each.is_misstatement and topic.reports(each.id)]
    opening = [each for each in takewhile(lambda each: isinstance(each, Statement), topic.entries) if each in claims]
    featured = (opening or claims)[:_OPENING]
    return [each for each in claims if each in featured or len(each.steps) > 1 or topic.wanted]


def is_thorough(topic: Topic) -> bool:
    """Testing takes seconds. CI has tested what is built in, so only a named claim that has no proof needs them."""
    return not topic.is_built_in or (bool(topic.wanted) and not all(each.steps for each in main_claims(topic)))


def shown_entries(topic: Topic, is_brief: bool) -> list[Statement | Routine]:
    """What has to run for the lesson."""
    if not topic.is_built_in:
        return list(topic.entries)
    cited = {name for each in topic.statements for step in each.steps for name in re.findall(r"\w+", step.by)}
    statements = [each for each in topic.statements if each.is_misstatement or each.cited_as in cited]
    examples = topic.routines("example")[: _FIRST if is_brief and not topic.wanted else None]
    others = topic.routines("edge case", "exercise", "property" if is_thorough(topic) else "")
    return [*main_claims(topic), *statements, *examples, *others]


@dataclass
class Lesson:
    topic: Topic
    run: Run
    #: Each main claim, worked through on the example.
    workings: Mapping[str, Sequence[Block]]
    refuted_by_example: Sequence[Finding]
    figures: Sequence[Block]
    is_students_own: bool
    is_brief: bool

    def __post_init__(self) -> None:
        # A quick search can refute a claim, but finding nothing in it is no verdict.
        glanced = [] if self.run.options.thorough else [each.id for each in self.topic.statements if not each.steps]
        found = self.run.findings(self.topic)
        kept = [
            each
            for each in found
            if each.id not in glanced or each.verdict not in _INCONCLUSIVE or each.standing is Verdict.FAIL
        ]
        self.findings = {each.id: each for each in (*kept, *self.refuted_by_example)}
        self._mentioned: set[str] = set()

    def blocks(self) -> Iterator[Block]:
        headline, *introduction = paragraphs(self.topic.about) or [Text("")]
        yield Heading(f"{self.topic.name}: {headline.text}".removesuffix(": "), 1)
        yield from introduction
        main = main_claims(self.topic)
        others = [each for each in self.topic.statements if each not in main and self.topic.reports(each.id)]
        examples = [*self._routines("example"), *self._routines("simulation")]
        first = [] if self.is_students_own else examples[:_FIRST]
        sections: dict[str, list[Block]] = {
            "The statement": [*self._statements(main), *notation(main)],
            "A worked example": [block for each in first for block in self._routine(each)],
            "In pictures": list(self.figures),
            "Why it is true" if any(each.steps for each in main) else "On an example": list(self._proofs(main)),
            "At a tie, and in high precision": [
                block for each in self._routines("edge case") for block in self._routine(each)
            ],
            "What goes wrong": [block for each in others if each.is_misstatement for block in self._misstatement(each)],
            "Further": list(
                self._further([each for each in others if not each.is_misstatement], examples[len(first) :])
            ),
            "Exercises": [
                block for pair in enumerate(self._routines("exercise"), 1) for block in self._exercise(*pair)
            ],
        }
        unmentioned = [each for each in self.findings.values() if each.id not in self._mentioned]
        sections["Also amiss"] = [block for each in unmentioned for block in self._trouble(each, f"{each.id} ")]
        for title, blocks in sections.items():
            if blocks:
                yield Heading(title)
                yield from blocks

    def _routines(self, *roles: str) -> list[Routine]:
        return [each for each in self.topic.routines(*roles) if self.topic.reports(each.id)]

    def _statements(self, statements: Sequence[Statement]) -> Iterator[Block]:
        """What all of them share is said once."""

        def common(part: str) -> tuple[Any, ...]:
            lists = [getattr(each.claim, part) for each in statements]
            return tuple(item for first in lists[:1] for item in first if all(item in other for other in lists))

        shared = Claim(variables=common("variables"), named=common("named"), hypotheses=common("hypotheses"))
        yield from setting_blocks(shared)
        for statement in statements:
            yield Heading(statement.id, 3)
            yield from paragraphs(statement.says)
            yield from setting_blocks(statement.claim, shared)
            for place, goal in enumerate(statement.claim.goals):
                word = "and" if place else "then"
                yield Formula(f"{word} {as_text(goal)}", rf"\text{{{word.capitalize()}}}\quad {as_latex(goal)}")

    def _proofs(self, statements: Sequence[Statement]) -> Iterator[Block]:
        for statement in sorted(statements, key=lambda each: not each.steps):
            yield Heading(statement.id, 3)
            yield from self.workings[statement.id]
            finding = self.findings.get(statement.id)
            if finding and finding.verdict is Verdict.PROVED:
                facts = finding.extra.get("facts")
                how = "Proved for every size" + ("." if statement.steps else ", by the prover alone.")
                yield Text(how + (f" It rests on: {'; '.join(facts)}." if facts else ""), "good")
            elif finding is None or finding.standing is Verdict.PASS:
                yield Text(
                    f"An example is no proof, and none is given here. `verify theorems` tests {statement.id}.", "unsure"
                )
            yield from self._trouble(finding)

    def _trouble(self, finding: Finding | None, subject: str = "") -> Iterator[Block]:
        if finding and finding.standing is not Verdict.PASS:
            self._mentioned.add(finding.id)
            yield Text(f"✗ {subject}{finding.verdict}: {finding.reason}", finding.standing.tone)
            yield Values(finding.counterexample or {})

    def _routine(self, routine: Routine) -> Iterator[Block]:
        yield Heading(routine.id, 3)
        yield from paragraphs(routine.says)
        if routine not in self.run.logs:
            yield Text(f"`verify theorems {routine.id}` runs this experiment.", "faint")
            return
        yield from self._checks(routine)
        if routine.role == "edge case" and any(record.precise for record in self.run.logs[routine].records.values()):
            yield Text(f"Checked in mpmath, to {self.run.logs[routine].digits} digits.", "faint")

    def _checks(self, routine: Routine) -> Iterator[Block]:
        transcript = self.run.logs[routine].transcript or []
        for place, block in enumerate(transcript):
            if routine.role != "edge case" or block not in transcript[:place]:  # A loop says the same each time.
                yield block
        yield from self._trouble(self.findings.get(routine.id))

    def _misstatement(self, statement: Statement) -> Iterator[Block]:
        yield Heading(statement.id, 3)
        yield from paragraphs(statement.says)
        finding = self.findings.get(statement.id)
        if finding and finding.counterexample is not None:
            for goal in statement.claim.goals:
                yield Formula(f"not always: {as_text(goal)}", rf"\text{{Not always:}}\quad {as_latex(goal)}")
            yield Values(finding.counterexample)
            yield Text(f"✗ Here {finding.evidence[0].detail}.")
        if statement.repair:
            yield Text(f"The correct statement is {statement.repair.id}.", "faint")
        yield from self._trouble(finding)

    def _further(self, statements: Sequence[Statement], examples: Sequence[Routine]) -> Iterator[Block]:
        entries: list[Statement | Routine] = [*statements, *examples]
        if self.is_brief and entries and self.topic.is_built_in:
            yield Table(["", ""], [[each.id, " ".join(p.text for p in paragraphs(each.says)[:1])] for each in entries])
            yield Text(f"`verify explain {entries[0].id}` goes through one of these.", "faint")
            return
        if statements:
            yield Reveal(f"More claims ({len(statements)})", list(self._statements(statements)))
        if examples:
            yield Reveal(
                f"More examples ({len(examples)})", [block for each in examples for block in self._routine(each)]
            )

    def _exercise(self, number: int, routine: Routine) -> Iterator[Block]:
        question, *answer = paragraphs(routine.says) or [Text(routine.id)]
        yield Text(f"{number}. {question.text}")
        yield Reveal("Solution", [*answer, *self._checks(routine)])


def notation(statements: Sequence[Statement]) -> Iterator[Block]:
    nodes = walk(*(node for each in statements for node in (*each.claim.conclusions, *each.claim.conditions)))
    if readings := dict.fromkeys(row.reads for node in nodes if (row := row_of(node)) and row.reads):
        yield Text(f"Notation: {'; '.join(readings)}.", "faint")


def usual_inputs(run: Run, topic: Topic, statement: Statement) -> dict[str, Any]:
    """Those of the first example that checks the claim, or else those of the first example."""
    logs = [run.logs[each] for each in topic.routines("example", "exercise") if each in run.logs]
    for key in (statement.id, ""):
        with suppress(StopIteration):
            return next(log.inputs[key] for log in logs if key in log.inputs)
    return {}
