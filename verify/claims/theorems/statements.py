"""The work on one claim of a theorem that its module does not do itself: prove it, search it, confirm its witness."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from verify.claims.binding import bound, exact_inputs
from verify.claims.cases import Case, Status
from verify.claims.judging import (
    Budget,
    check_symmetry,
    instance_evidence,
    judgements,
    refutation,
    sample_evidence,
    search_further,
    shortfall,
)
from verify.claims.refuter import USUAL_SIZE, Refuter, Witness
from verify.claims.tally import Tally
from verify.claims.theorems.routines import Options
from verify.claims.theorems.theorem import Statement
from verify.claims.values import explanation, listed
from verify.evidence import Evidence, Finding, InputError, Verdict
from verify.language.conditions import requirements
from verify.language.printing import as_text
from verify.proof.entries import holds_for_generic_entries
from verify.proof.search.prover import USUAL_EFFORT, Attempt, follow_with_help, prove

_GLANCE = 50
#: Balls have settled it by then; this only buys values that read better.
_SECONDS_FOR_CLOSED_FORMS = 1


@dataclass
class Scrutiny:
    """What the engine found on its own."""

    #: Set when nothing more can change the verdict: a refutation, a broken proof, or bad input.
    settled: Finding | None = None
    is_derived: bool = False
    facts: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    instance: Evidence | None = None
    searched: Tally = field(default_factory=Tally)
    evidence: list[Evidence] = field(default_factory=list)
    shortfall: str = "it was not reached"


def scrutinise(statement: Statement, options: Options, tested: int) -> Iterator[Scrutiny]:
    """`tested` is the number of random inputs on which the module's properties found it to hold."""
    try:
        if statement.is_misstatement:
            yield Scrutiny(_misstatement(statement, options))
        else:
            yield from _claim(statement, options, tested)
    except InputError as error:
        yield Scrutiny(Finding(statement.id, Verdict.ERROR, reason=f"{statement.id}: {error}"))


def _misstatement(statement: Statement, options: Options) -> Finding:
    claim = statement.claim
    if statement.witness is None:
        *_, last = judgements(claim, options.seed_for(claim.name), Budget())
        if last.finding.verdict is Verdict.REFUTED:
            return replace(last.finding, outcome=Verdict.PASS)
        outcome = Verdict.FAIL if last.finding.verdict is not Verdict.UNDECIDED else None
        return replace(last.finding, outcome=outcome, reason="it was expected to be refuted")
    case = Case(bound(claim, exact_inputs(statement.witness)), claim)
    ruling = case.settle(claim)
    if ruling.refutes and ruling.evaluation and not ruling.evaluation.is_exact:
        ruling = in_sympy if (in_sympy := case.exactly(claim, _SECONDS_FOR_CLOSED_FORMS)).refutes else ruling
    if ruling.status in (Status.FAILS, Status.NOT_SYMMETRIC):
        return replace(refutation(claim, Witness(case, ruling)).finding, outcome=Verdict.PASS)
    if ruling.status is Status.UNSURE:
        return Finding(claim.name, Verdict.UNDECIDED, reason="its counterexample could not be confirmed")
    why = (
        "the claim holds there"
        if ruling.status is Status.HOLDS
        else f"it misses a hypothesis: {explanation(ruling)[0]}"
    )
    return Finding(
        claim.name, Verdict.UNDECIDED, reason=f"the given input is no counterexample: {why}", outcome=Verdict.FAIL
    )


def _claim(statement: Statement, options: Options, tested: int) -> Iterator[Scrutiny]:
    claim, seed = statement.claim, options.seed_for(statement.id)
    if claim.is_closed and not statement.steps:
        yield Scrutiny(next(judgements(claim, seed, Budget())).finding)
        return
    if statement.steps:
        attempt: Attempt | None = follow_with_help(claim, statement.steps, statement.earlier, 4 * USUAL_EFFORT)
    else:
        attempt = prove(claim, USUAL_EFFORT // 8)
    found, refuter = Scrutiny(), Refuter(claim, seed)
    if attempt and not attempt.stuck_at:
        found.is_derived, found.facts, found.lemmas = True, list(attempt.plan.facts), list(attempt.plan.lemmas)
    elif not claim.sizes and not statement.steps and holds_for_generic_entries(claim, {}):
        found.is_derived = True
    else:
        check_symmetry(claim, seed)
    wanted = options.examples - tested if options.thorough else 0
    for round_ in range(4 + wanted // 25 if wanted > 0 else 8):
        if refuter.counterexample or (
            round_ and refuter.tally.count >= wanted and (not found.is_derived or refuter.instance())
        ):
            break
        refuter.sample(*((100, USUAL_SIZE) if round_ or wanted > 0 else (8, 2)))
    if not found.is_derived and not options.thorough:
        refuter.sample(_GLANCE, 3)
    elif not found.is_derived:
        effort = Budget(
            samples=options.examples // 2, large_samples=options.examples // 25, climbing=6 * options.examples
        )
        for _ in search_further(refuter, effort):
            pass
    if refuter.counterexample:
        found.settled = refutation(claim, refuter.simplest_counterexample()).finding
    if attempt and attempt.stuck_at:
        found.settled = _broken_proof(statement, attempt, seed, found.settled)
    instance = refuter.instance()
    found.instance = instance_evidence(claim, instance) if instance else None
    found.searched, found.evidence = refuter.tally, sample_evidence(refuter)
    found.shortfall = shortfall(claim, refuter, tested + refuter.tally.count, found.is_derived)
    yield found


def _broken_proof(statement: Statement, attempt: Attempt, seed: int, refuted: Finding | None) -> Finding:
    """Name the first step that fails, with a counterexample if it is false."""
    stuck = attempt.stuck_at
    assert stuck is not None
    is_a_step = stuck.step < len(statement.steps)
    where = f"step {stuck.step + 1}" if is_a_step else "the conclusion"
    extra = {"failed_step": stuck.step + 1 if is_a_step else "conclusion"}
    reason = f"{where} ({as_text(stuck.goal)}) does not follow from what stands before it"
    if is_a_step:
        step = replace(attempt.plan.stages[stuck.step], conclusions=(stuck.goal,))
        refuter = Refuter(step, seed)
        refuter.sample(300)
        refuter.climb(2000)
        if refuter.counterexample and refuter.counterexample.ruling.refutes:
            false_step = refutation(step, refuter.simplest_counterexample()).finding
            extra |= {"step_counterexample": false_step.counterexample}  # type: ignore[dict-item]
            at = listed(dict(false_step.counterexample or {}))
            reason = f"{where} ({as_text(stuck.goal)}) is false at {at}: {false_step.evidence[0].detail}"
        else:
            reason += "; no counterexample was found, so it may need a citation or a smaller step"
            if needs := list(dict.fromkeys(map(str, requirements(stuck.goal))))[:3]:
                reason += f". It can use an operation only once it is known that {' and '.join(needs)}"
    if refuted:
        return replace(refuted, reason=f"{refuted.reason}; in its proof, {reason}", extra={**refuted.extra, **extra})
    return Finding(
        statement.id, Verdict.UNDECIDED, reason=f"its proof fails: {reason}", outcome=Verdict.FAIL, extra=extra
    )
