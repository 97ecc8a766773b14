"""Nearby claims: a false one with one more hypothesis, and a true one with one less."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import Any

from verify.claims.cases import Case, Status
from verify.claims.judging import Budget, judgements
from verify.evidence import Finding, InputError, Verdict
from verify.language.claim import Claim, Hypothesis
from verify.language.nodes import all_of, apply, conjuncts
from verify.language.parser import extend
from verify.language.printing import as_text
from verify.language.sizes import ONE

_BRIEF = Budget(first_samples=60, samples=160, large_samples=0, climbing=1200, proving=100_000)
_MOST_REPAIRS = 3
_MOST_VARIABLES = 6


def _verdict_on(claim: Claim, seed: int, shrink: bool) -> Finding:
    for judgement in judgements(claim, seed, _BRIEF):
        if judgement.finding.verdict is Verdict.REFUTED and not shrink:
            break
    return judgement.finding


def repairs(claim: Claim, seed: int, witness: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Added hypotheses that rule out the counterexample, and leave the claim proved or unrefuted."""
    # A brief search that misses the claim's own counterexamples says nothing by missing those of a repair.
    is_telling = cache(lambda: _verdict_on(claim, seed, shrink=False).verdict is Verdict.REFUTED)
    found: list[str] = []
    for words, text in _extra_hypotheses(claim):
        if len(found) == _MOST_REPAIRS or any(each in text for each in found):
            continue
        repaired = extend(claim, f"assume {text}")
        if Case(witness, repaired).screen(repaired).status is not Status.OUTSIDE:
            continue
        finding = _verdict_on(repaired, seed, shrink=False)
        if finding.verdict is Verdict.PROVED or (finding.verdict is Verdict.UNREFUTED and is_telling()):
            found.append(text)
            yield {
                "hypothesis": words,
                "assume": text,
                "verdict": finding.verdict,
                "detail": finding.evidence[0].detail,
            }


def _extra_hypotheses(claim: Claim) -> Iterator[tuple[str, str]]:
    matrices = [each for each in claim.variables if ONE not in each.node.dimensions][:_MOST_VARIABLES]
    square = [each for each in matrices if len(set(each.node.dimensions)) == 1]
    oblong = {each.node.dimensions: each for each in matrices if each not in square}
    for (rows, columns), each in {frozenset(shape): (shape, each) for shape, each in oblong.items()}.values():
        yield f"{each.name} is square", f"{rows} == {columns}"
    for first, second in combinations(square, 2):
        if first.node.shape == second.node.shape:
            yield (
                f"{first.name} and {second.name} commute",
                f"{first.name} @ {second.name} == {second.name} @ {first.name}",
            )
    always_invertible = ("invertible", "orthogonal", "pd")
    for adjective, predicate, lacking in (
        ("symmetric", "is_symmetric", [each.name for each in square if not each.kind.symmetry]),
        ("invertible", "is_invertible", [each.name for each in square if each.kind.name not in always_invertible]),
    ):
        yield from ((f"{name} is {adjective}", f"{predicate}({name})") for name in lacking)
        if len(lacking) > 1:
            yield f"{' and '.join(lacking)} are {adjective}", " and ".join(f"{predicate}({name})" for name in lacking)
    for each in (each for each in square if each.kind.symmetry == 1):
        values, size = f"eigvals({each.name})", each.node.dimensions[0]
        if_single = "" if size.constant else f"{size} == 1 or "
        yield f"{each.name} has distinct eigenvalues", f"{if_single}min({values}[:-1] - {values}[1:]) > 0"
    for each in (each for each in square if each.kind.name in ("symmetric", "diagonal")):
        yield f"{each.name} is positive semidefinite", f"is_psd({each.name})"
    for each in oblong.values():
        yield f"{each.name} has independent columns", f"rank({each.name}) == {each.node.dimensions[1]}"


def necessity(claim: Claim, seed: int) -> Iterator[dict[str, Any]]:
    """What becomes of a true claim when each hypothesis is dropped or weakened."""
    for change, weaker in _weakenings(claim):
        try:
            finding = _verdict_on(weaker, seed, shrink=True)
        except InputError as error:
            yield {"change": change, "verdict": Verdict.ERROR, "detail": str(error)}
            continue
        detail = finding.reason if finding.verdict is Verdict.UNDECIDED else finding.evidence[0].detail
        added = [each for each in finding.assuming if each not in map(str, claim.implied)]
        entry = {"change": change, "verdict": finding.verdict, "detail": detail, "assuming": added}
        yield entry | ({} if finding.counterexample is None else {"counterexample": finding.counterexample})


def _weakenings(claim: Claim) -> Iterator[tuple[str, Claim]]:
    parts = [part for each in claim.hypotheses for part in conjuncts(each.node)]
    for part in parts:
        others = [other for other in parts if other is not part]
        yield f"without {as_text(part)}", replace(claim, hypotheses=(Hypothesis(all_of(others)),) * bool(others))
        if part.op in (":<", ":>"):
            weak = apply(f"{part.op}=", *part.args)
            yield f"with only {as_text(weak)}", replace(claim, hypotheses=(Hypothesis(all_of([*others, weak])),))
    for place, each in enumerate(claim.variables):
        if each.kind.wider:
            wider = claim.widened(each)
            yield f"with {each.name}: {wider.variables[place].declared_as}", wider
