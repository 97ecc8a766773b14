"""The verdict on one claim. A job yields its finding whenever that improves, so a time limit loses little."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from verify.claims import certificates
from verify.claims.cases import Case, Status
from verify.claims.refuter import USUAL_SIZE, Refuter, Witness
from verify.claims.reproduction import script
from verify.claims.tally import ENOUGH_CASES
from verify.claims.values import Written, culprit, explanation, input_values, listed, sides_of
from verify.evidence import Evidence, Finding, InputError, Verdict
from verify.language.claim import Claim, requirements_of
from verify.language.nodes import all_of
from verify.language.printing import as_text
from verify.proof.entries import holds_for_generic_entries
from verify.proof.search.prover import USUAL_EFFORT, Attempt, prove, prove_by_lemma

_LARGEST_GENERIC_SIZE = 3


@dataclass(frozen=True)
class Budget:
    """How much work each stage may do."""

    first_samples: int = 120
    samples: int = 900
    #: At sizes up to twice the usual ones, and near the numbers in the claim.
    large_samples: int = 40
    climbing: int = 9000
    proving: int = USUAL_EFFORT


@dataclass(frozen=True)
class Judgement:
    finding: Finding
    #: The two sides at the counterexample.
    sides: dict[str, Written] = field(default_factory=dict)
    #: The counterexample, as exact inputs.
    witness: dict[str, Any] = field(default_factory=dict)
    certificate: dict[str, Any] | None = None


def judgements(claim: Claim, seed: int, budget: Budget) -> Iterator[Judgement]:
    """The last one stands. Raises `InputError` if the claim turns out not to make sense."""
    if not claim.free_names:
        _check_defined(claim)
    if claim.is_closed:
        yield _closed(claim, budget)
        return
    check_symmetry(claim, seed)
    refuter, attempt = Refuter(claim, seed), None
    refuter.sample(budget.first_samples)
    if not refuter.counterexample:
        attempt = prove(claim, budget.proving // 5) or prove_by_lemma(claim, budget.proving // 3)
        if attempt and (proved := _proved(claim, refuter, attempt)):
            yield proved
            return
        for _ in search_further(refuter, budget):
            if not refuter.counterexample:
                yield _tested(claim, refuter, attempt is not None)
    if refuter.counterexample:
        yield Judgement(_finding(claim, Verdict.UNDECIDED, [], "a counterexample was found, but not written out"))
        yield refutation(claim, refuter.counterexample)
        yield refutation(claim, refuter.simplest_counterexample())
        return
    attempt = attempt or prove(claim, budget.proving)
    if attempt:
        yield _proved(claim, refuter, attempt) or _tested(claim, refuter, True)
    else:
        yield from _with_generic_entries(claim, refuter)


def search_further(refuter: Refuter, budget: Budget) -> Iterator[None]:
    """Pauses after each stage."""
    for _ in range(2):
        refuter.sample(budget.samples // 2)
        refuter.climb(budget.climbing // 2)
        yield
    has_matrices = any(not each.node.is_scalar for each in refuter.claim.variables)
    refuter.sample(budget.large_samples * (1 if has_matrices else 5), 2 * USUAL_SIZE if has_matrices else 40, False)
    refuter.climb(25 * budget.large_samples, (8, 2 * USUAL_SIZE))
    yield


def check_symmetry(claim: Claim, seed: int) -> None:
    """An argument that can be nonsymmetric is bad input, even if the claim is false before it ever is."""
    roots = [*claim.conditions, *claim.presupposed, *claim.goals]
    if needs := [need for need in requirements_of(roots) if need.is_symmetry]:
        reached = [replace(need, guards=tuple(g for g in need.guards if g not in claim.goals)) for need in needs]
        refuter = Refuter(replace(claim, conclusions=(all_of(need.formula for need in reached),)), seed)
        refuter.sample(100, 4)
        if witness := refuter.counterexample:
            culprits = [need for need in reached if need.formula is witness.ruling.node]
            raise _not_symmetric(claim, witness.case, (witness.ruling.undefined or [*culprits, *needs][0]).node)


def _not_symmetric(claim: Claim, case: Case, operation: Any) -> InputError:
    where = f" at {listed(input_values(replace(claim, named=()), case))}" if claim.variables else ""
    name = operation.data[0].partition(":")[0] if operation.op == "obtained" else operation.op
    advice = "declare or assume that it is, or use svdvals"
    return InputError(f"{name} takes a symmetric matrix, and {as_text(operation.args[0])} is not one{where}; {advice}")


def _finding(claim: Claim, verdict: Verdict, evidence: Sequence[Evidence], reason: str = "", **more: Any) -> Finding:
    return Finding(claim.name, verdict, evidence, reason, assumptions(claim), **more)


def assumptions(claim: Claim) -> list[str]:
    return [] if claim.is_closed else [str(need) for need in claim.implied]


def _check_defined(claim: Claim) -> None:
    ruling = Case({}, claim).screen(claim)
    if ruling.undefined and ruling.status is Status.OUTSIDE and Case({}, claim).settle(claim).status is Status.OUTSIDE:
        raise InputError(explanation(ruling)[0])


def _closed(claim: Claim, budget: Budget) -> Judgement:
    case = Case({}, claim)
    ruling = case.settle(claim)
    if ruling.status in (Status.FAILS, Status.NOT_SYMMETRIC):
        return refutation(claim, Witness(case, ruling))
    if ruling.status is Status.HOLDS:
        evidence = [Evidence("exact", "nothing is free, and exact arithmetic decides it")]
        return Judgement(_finding(claim, Verdict.PROVED, evidence), certificate=certificates.written(claim, case))
    if ruling.status is Status.OUTSIDE:
        return Judgement(_finding(claim, Verdict.UNDECIDED, [], f"a hypothesis is not met: {explanation(ruling)[0]}"))
    if (attempt := prove(claim, budget.proving)) and case.settle(claim.speaks_of).status is Status.HOLDS:
        finding = _finding(claim, Verdict.PROVED, [proof_evidence(list(attempt.plan.facts))])
        return Judgement(finding, certificate=certificates.written(claim, case, attempt))
    reason = "two numbers could not be told apart, nor shown equal, at any precision that was tried"
    return Judgement(_finding(claim, Verdict.UNDECIDED, [], reason))


def refutation(claim: Claim, witness: Witness) -> Judgement:
    case, ruling = witness.case, witness.ruling
    assert ruling.certain
    assert ruling.evaluation is not None
    if ruling.status is Status.NOT_SYMMETRIC:
        assert ruling.undefined is not None
        raise _not_symmetric(claim, case, ruling.undefined.node)
    assert ruling.node is not None
    (reason, sides), inputs = explanation(ruling), input_values(claim, case)
    evidence = [Evidence("exact" if ruling.evaluation.is_exact else "certified", listed(sides) or reason)]
    nodes = {} if ruling.undefined else sides_of(culprit(ruling.evaluation, ruling.node), ruling.evaluation)
    code = script(claim, case, inputs, nodes) if nodes else ""
    finding = _finding(claim, Verdict.REFUTED, evidence, reason, counterexample=inputs, extra={"sympy": code})
    # `and` stops at the first part that fails, so what only later parts need was not assumed.
    reached = replace(claim, conclusions=claim.goals[: claim.goals.index(ruling.node) + 1])
    return Judgement(replace(finding, assuming=assumptions(reached)), sides, case.inputs)


def proof_evidence(facts: Sequence[str], steps: int = 0, lemmas: Sequence[str] = ()) -> Evidence:
    detail = (
        f"{steps} step{'s' * (steps > 1)}, replayed by the kernel" if steps else "the kernel replayed a certificate"
    )
    detail += " for every size" + (f"; uses {', '.join(lemmas)}" if lemmas else "")
    return Evidence("proof", detail + (f"; rests on {'; '.join(facts)}" if facts else ""))


def instance_evidence(claim: Claim, case: Case) -> Evidence:
    values = listed(input_values(replace(claim, named=()), case))
    return Evidence("exact", f"the hypotheses can be met: {values}" if values else "the hypotheses are met")


def sample_evidence(refuter: Refuter) -> list[Evidence]:
    tally = refuter.tally
    return [Evidence("exact" if tally.exact == tally.count else "certified", tally.describe(), tally.count)] * (
        tally.count > 0
    )


def _proved(claim: Claim, refuter: Refuter, attempt: Attempt | None) -> Judgement | None:
    """Without an attempt, the proof is by generic entries."""
    if (case := refuter.instance()) is None:
        return None
    facts = list(attempt.plan.facts) if attempt else []
    proof = proof_evidence(facts) if attempt else Evidence("proof", "an identity in the entries, expanded exactly")
    finding = _finding(claim, Verdict.PROVED, [proof, instance_evidence(claim, case)], extra={"facts": facts})
    return Judgement(finding, certificate=certificates.written(claim, case, attempt))


def shortfall(claim: Claim, refuter: Refuter, count: int, derivable: bool) -> str:
    """Why `count` inputs without a counterexample do not make the claim unrefuted; empty if they do."""
    if refuter.doubts:
        where = listed(input_values(replace(claim, named=()), refuter.doubts[0]))
        return f"it seems to fail at {where}, but exact arithmetic could not confirm that"
    if count == 0:
        follows = ", although the conclusion follows from them" if derivable else ""
        return f"no nontrivial input was found that meets the hypotheses{follows}; they may contradict each other"
    return f"only {count} distinct inputs met the hypotheses, and {ENOUGH_CASES} are needed" * (count < ENOUGH_CASES)


def _tested(claim: Claim, refuter: Refuter, derivable: bool, *more: Evidence) -> Judgement:
    reason = shortfall(claim, refuter, refuter.tally.count, derivable)
    verdict = Verdict.UNDECIDED if reason else Verdict.UNREFUTED
    return Judgement(_finding(claim, verdict, [*sample_evidence(refuter), *more], reason or "no proof was found"))


def _with_generic_entries(claim: Claim, refuter: Refuter) -> Iterator[Judgement]:
    names = [size.name for size in claim.sizes]
    for largest in range(1, _LARGEST_GENERIC_SIZE + 1 if 0 < len(names) <= 4 else 2):
        every = (dict(zip(names, values, strict=True)) for values in product(range(1, largest + 1), repeat=len(names)))
        allowed = [sizes for sizes in every if refuter.candidates.allows(sizes)]
        if not all(holds_for_generic_entries(claim, sizes) for sizes in allowed):
            return
        if not names and allowed and (proved := _proved(claim, refuter, None)):
            yield proved
        elif names and allowed:
            partial = Evidence("proof", f"proved with generic entries for {', '.join(names)} <= {largest}")
            yield _tested(claim, refuter, False, partial)
