"""`check_claim` and `replay_certificate`: each claim is judged in its own process, under limits of time and memory."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

from verify.claims import certificates
from verify.claims.judging import Budget, Judgement, assumptions, instance_evidence, judgements, proof_evidence
from verify.claims.variations import necessity as weakened
from verify.claims.variations import repairs
from verify.claims.views import claim_blocks, summary_blocks
from verify.evidence import DEFAULT_SEED, Evidence, Finding, InputError, Result, Verdict, whole_number
from verify.language.claim import Claim
from verify.language.parser import parse_claim, parse_claims
from verify.language.source import MOST_CHARACTERS
from verify.proof.algebra import Invalid
from verify.saving import save_text
from verify.workers import Outcome, run_each

TIME_LIMIT = 20.0
_MEGABYTES = 700
_calls = count()
_FILE_NAME = re.compile(r"[\w./~-]+\.[a-z]{2,}|.*\.claims?")


def check_claim(
    *claims: str | os.PathLike[str],
    seed: int = DEFAULT_SEED,
    time_limit: float = TIME_LIMIT,
    jobs: int | None = None,
    necessity: bool = False,
    certificate: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int | None], None] | None = None,
) -> Result:
    """Refute each claim exactly, or prove it for every size. Each is claim text, or names a file of claims.

    `necessity` also drops or weakens each hypothesis of a claim that stands. `certificate` is where to save the proofs.
    Bad input raises `InputError`; among several claims, a bad one gets the verdict `error` and the others are judged.
    """
    seed = whole_number("the seed", seed, 0)
    if next(_calls):  # Each call's workers would import these anew; a single call may need none of them.
        for library in ("clarabel", "scipy.optimize", "verify.arithmetic.exact"):
            import_module(library)
    parsed = _named_apart([each for source in claims for each in _read(source)])
    good = [claim for claim in parsed if isinstance(claim, Claim)]
    outcomes = {}
    work = {claim: partial(_judge, claim, seed, necessity) for claim in good}
    for claim, outcome in run_each(work, jobs, time_limit, _MEGABYTES):
        outcomes[claim.name] = _judgement_of(claim, outcome)
        if progress:
            progress(len(outcomes), len(good))
    judged = [outcomes[each.name] if isinstance(each, Claim) else _refusal(each.__notes__[0], each) for each in parsed]
    if len(judged) == 1 and judged[0].finding.verdict is Verdict.ERROR:
        raise InputError(judged[0].finding.reason)
    notes = [_save_proofs(judged, Path(certificate))] if certificate else []
    return _result("verify claim", [each if isinstance(each, Claim) else None for each in parsed], judged, seed, notes)


def _save_proofs(judged: Sequence[Judgement], path: Path) -> str:
    if not (proofs := [each.certificate for each in judged if each.certificate]):
        return "No proof, so no certificate was saved."
    save_text(path, certificates.as_file(proofs))
    return f"Saved {len(proofs)} proof{'s' * (len(proofs) > 1)} in {path}."


def replay_certificate(
    *paths: str | os.PathLike[str], time_limit: float = TIME_LIMIT, jobs: int | None = None
) -> Result:
    """Check saved proofs against their claims' own text: `proved` for each that holds, `fail` for one that does not."""
    saved = [each for path in paths for each in certificates.read(Path(path))]
    work = {place: partial(_replay, each) for place, each in enumerate(saved)}
    outcomes = dict(run_each(work, jobs, time_limit, _MEGABYTES))
    claims, judged = list[Claim | None](), []
    for place, each in enumerate(saved):
        name = str(each.get("id", "claim"))
        try:
            claims.append(claim := replace(parse_claim(each["claim"]), name=name))
            judged.append(_judgement_of(claim, outcomes[place]))
        except InputError as error:
            claims.append(None)
            judged.append(Judgement(Finding(name, Verdict.FAIL, reason=f"its claim cannot be read: {error}")))
    return _result("verify replay", claims, judged, DEFAULT_SEED, [])


def _result(title: str, claims: Sequence[Claim | None], judged: list[Judgement], seed: int, notes: list[str]) -> Result:
    findings = [each.finding for each in judged]
    blocks = [block for pair in zip(claims, judged, strict=True) for block in claim_blocks(*pair, len(judged) > 1)]
    return Result(title, findings, [*blocks, *summary_blocks(findings, notes)], seed)


def _read(source: str | os.PathLike[str]) -> list[Claim | InputError]:
    if isinstance(source, str) and not (_FILE_NAME.fullmatch(source) or os.path.exists(source)):
        return parse_claims(source)
    path = Path(source)
    try:
        with path.open(encoding="utf-8-sig") as file:
            return parse_claims(file.read(MOST_CHARACTERS + 1), str(path), path.stem)
    except (OSError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text; save it as UTF-8"
        refusal = InputError(f"cannot read {path}: {cause}")
    except InputError as error:
        refusal = error
    refusal.add_note(path.stem)
    return [refusal]


def _named_apart(parsed: list[Claim | InputError]) -> list[Claim | InputError]:
    if not parsed:
        raise InputError("there is no claim to check")
    taken: set[str] = set()
    for place, claim in enumerate(parsed):
        if isinstance(claim, Claim):
            parsed[place] = claim = replace(claim, name=f"{claim.name} ({place + 1})") if claim.name in taken else claim
            taken.add(claim.name)
    return parsed


def _refusal(name: str, error: Exception) -> Judgement:
    return Judgement(Finding(name, Verdict.ERROR, reason=str(error)))


def _judge(claim: Claim, seed: int, necessity: bool) -> Iterator[Judgement]:
    yield Judgement(Finding(claim.name, Verdict.UNDECIDED, assuming=assumptions(claim)))
    try:
        for judgement in judgements(claim, seed, Budget()):
            yield judgement
    except InputError as error:
        yield _refusal(claim.name, error)
        return
    verdict, found = judgement.finding.verdict, list[dict[str, Any]]()
    if verdict is Verdict.REFUTED or (necessity and verdict is not Verdict.UNDECIDED):
        key = "repairs" if verdict is Verdict.REFUTED else "necessity"
        for variation in repairs(claim, seed, judgement.witness) if key == "repairs" else weakened(claim, seed):
            found = [*found, variation]
            yield replace(judgement, finding=replace(judgement.finding, extra={**judgement.finding.extra, key: found}))


def _replay(certificate: dict[str, Any]) -> Judgement:
    try:
        claim, case, facts = certificates.replayed(certificate)
    except (Invalid, InputError) as error:
        return Judgement(Finding("", Verdict.FAIL, reason=f"the certificate is rejected: {error}"))
    proof = proof_evidence(facts) if certificate["method"] == "kernel" else Evidence("exact", "computed again, exactly")
    return Judgement(Finding("", Verdict.PROVED, [proof, instance_evidence(claim, case)], "", assumptions(claim)))


def _judgement_of(claim: Claim, outcome: Outcome) -> Judgement:
    judgement: Judgement = outcome.value or Judgement(Finding("", Verdict.UNDECIDED))
    finding = replace(judgement.finding, id=claim.name)
    if outcome.stopped and finding.verdict in (Verdict.UNDECIDED, Verdict.UNREFUTED):
        reason = "; ".join(filter(None, [finding.reason, f"the check {outcome.reason}"]))
        verdict = finding.verdict if outcome.stopped == "time" else Verdict.UNDECIDED
        finding = replace(finding, verdict=verdict, reason=reason)
    elif outcome.stopped:
        finding = replace(finding, extra={**finding.extra, "stopped": f"the search for more to say {outcome.reason}"})
    return replace(judgement, finding=finding)
