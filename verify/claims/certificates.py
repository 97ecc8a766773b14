"""A certificate: the claim's text, a proof, and one input that meets the hypotheses. Replaying it runs no search."""

import json
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify.claims.binding import bound, constant
from verify.claims.cases import Case, Status
from verify.evidence import InputError
from verify.language.claim import Claim
from verify.language.parser import parse_claim
from verify.proof.algebra import Invalid
from verify.proof.certificate import decode, encode
from verify.proof.entries import holds_for_generic_entries
from verify.proof.outline import Step, outline, replay

if TYPE_CHECKING:
    from verify.proof.search.prover import Attempt

FORMAT = 1
_MOST_BYTES = 100 * 2**20


def written(claim: Claim, instance: Case, attempt: "Attempt | None" = None) -> dict[str, Any]:
    inputs = {size.name: str(instance.inputs[size.name]) for size in claim.sizes}
    for each in claim.variables:
        inputs[each.name] = str([[str(x) for x in row] for row in instance.inputs[each.name]]).replace("'", "")
    method = "kernel" if attempt else "arithmetic" if claim.is_closed else "entries"
    certificate: dict[str, Any] = {
        "id": claim.name,
        "claim": "\n".join(claim.lines()),
        "instance": inputs,
        "method": method,
    }
    if attempt:
        certificate |= {"cites": [step.by for step in attempt.steps], **encode(attempt.proofs)}
        if any(lemmas := [step.statement for step in attempt.steps]):
            certificate["lemmas"] = lemmas
    return certificate


def as_file(certificates: list[dict[str, Any]]) -> str:
    return json.dumps({"format": FORMAT, "certificates": certificates}) + "\n"


def read(path: Path) -> list[dict[str, Any]]:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise InputError(f"{path} is over the limit of {_MOST_BYTES // 2**20} MB")
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    match content:
        case {"format": 1, "certificates": [*found]} if found:
            if all(isinstance(each, dict) and isinstance(each.get("claim"), str) for each in found):
                return found
        case {"format": int(version)} if version > FORMAT:
            raise InputError(f"{path} has format {version}, and this version reads format {FORMAT}: upgrade Eigenproof")
    raise InputError(f"{path} is not a certificate file, as `verify claim --certificate FILE` writes")


def replayed(certificate: dict[str, Any]) -> tuple[Claim, Case, list[str]]:
    """The claim, its instance and the facts that it rests on. Raises `Invalid` if the certificate does not prove it."""
    claim, facts = parse_claim(certificate["claim"]), list[str]()
    case = Case(_instance(claim, certificate.get("instance")), claim)
    match certificate:
        case {"method": "kernel"}:
            plan = outline(claim, _steps(certificate.get("cites"), certificate.get("lemmas", [])))
            replay(plan, decode(certificate))
            facts = list(plan.facts)
        case {"method": "entries"} if not claim.sizes and holds_for_generic_entries(claim, {}):
            pass
        case {"method": "arithmetic"} if claim.is_closed and case.settle(claim).status is Status.HOLDS:
            pass
        case _:
            raise Invalid("its method does not prove this claim")
    if case.settle(claim.speaks_of).status is not Status.HOLDS:
        raise Invalid("its instance does not meet the hypotheses")
    return claim, case, facts


def _steps(cites: Any, lemmas: Any) -> list[Step]:
    if not all(isinstance(texts, list) and all(isinstance(each, str) for each in texts) for texts in (cites, lemmas)):
        raise Invalid("its citations and lemmas are not lists of text")
    return [Step(lemma, by=by) for lemma, by in zip_longest(lemmas, cites, fillvalue="")]


def _instance(claim: Claim, texts: Any) -> dict[str, Any]:
    names = set(claim.free_names)
    if not isinstance(texts, dict) or texts.keys() != names or not all(isinstance(t, str) for t in texts.values()):
        raise Invalid("its instance does not give just the variables and sizes of the claim")
    try:
        values = {name: constant(name, text) for name, text in texts.items()}
        return bound(claim, values)
    except InputError as error:
        raise Invalid(f"its instance does not fit: {error}") from None
