"""Find the lines for each obligation of a proof, and have the kernel replay them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from verify.language.claim import Claim
from verify.proof.algebra import Invalid
from verify.proof.kernel import Line
from verify.proof.outline import Obligation, Outline, Step, outline, replay
from verify.proof.search import hints
from verify.proof.search.branch import Branch
from verify.proof.search.equations import Effort, OutOfEffort
from verify.proof.search.rewriting import System
from verify.proof.search.tactics import reach
from verify.proof.translation import Translation

#: About a second of work.
USUAL_EFFORT = 400_000


@dataclass
class Attempt:
    steps: Sequence[Step]
    plan: Outline
    #: The lines for each obligation that was met. They have been replayed if that is all of them.
    proofs: list[list[Line]]
    #: The most effort that any of them took.
    hardest: int = 0

    @property
    def stuck_at(self) -> Obligation | None:
        return next(iter(self.plan.obligations[len(self.proofs) :]), None)


def follow(
    claim: Claim, steps: Sequence[Step], earlier: Mapping[str, Claim] | None = None, effort: int = USUAL_EFFORT
) -> Attempt:
    """Prove each step in turn, with that much effort for each obligation, and then the claim."""
    attempt = Attempt(steps, outline(claim, steps, earlier), [])
    translation, budget = Translation(), Effort(effort)
    branch = Branch(translation, System(budget))
    with suppress(OutOfEffort, Invalid):
        for obligation in attempt.plan.obligations:
            goal = translation.formula(obligation.goal)
            branch.knowledge.assume(*map(translation.formula, obligation.granted), *translation.axioms)
            branch.lines, budget.left = [], effort
            if not reach(branch, goal):
                break
            branch.knowledge.assume(goal)
            attempt.proofs.append(branch.lines)
            attempt.hardest = max(attempt.hardest, effort - budget.left)
    if attempt.stuck_at is None:
        replay(attempt.plan, attempt.proofs)
    return attempt


def follow_with_help(claim: Claim, steps: Sequence[Step], earlier: Mapping[str, Claim], effort: int) -> Attempt:
    """Where a step is stuck, cite for it the facts that `prove` would have tried by itself."""
    attempt = follow(claim, steps, earlier, effort)
    while (stuck := attempt.stuck_at) and steps:
        place = min(stuck.step, len(steps) - 1)
        stage = replace(attempt.plan.stages[place], conclusions=(stuck.goal,))
        citations = "; ".join([attempt.steps[place].by, *hints.citations(stage)])
        helped = [replace(step, by=citations) if i == place else step for i, step in enumerate(attempt.steps)]
        if len((better := follow(claim, helped, earlier, effort // 4)).proofs) <= len(attempt.proofs):
            break
        attempt = better
    return attempt


def prove(claim: Claim, effort: int = USUAL_EFFORT) -> Attempt | None:
    """A proof without steps: from the hypotheses, and from such facts as look as if they apply."""

    def citing(citations: Sequence[str], effort: int) -> Attempt | None:
        attempt = follow(claim, [Step("", by="; ".join(citations))] if citations else [], effort=effort)
        return None if attempt.stuck_at else attempt

    citations = hints.citations(claim)
    if not citations or not (found := citing(citations, effort)):
        return citing([], effort)
    for name in dict.fromkeys(each.partition("(")[0] for each in citations):  # Name only the facts that are needed.
        fewer = [each for each in citations if not each.startswith(f"{name}(")]
        if shorter := citing(fewer, 2 * found.hardest + effort // 20):
            citations, found = fewer, shorter
    return found


def prove_by_lemma(claim: Claim, effort: int) -> Attempt | None:
    attempts = (follow(claim, steps, effort=effort) for steps in hints.plans(claim))
    return next((each for each in attempts if not each.stuck_at), None)
