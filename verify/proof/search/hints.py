"""What might help with a claim, going by the operations in it: facts to cite, and lemmas to show first."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from verify.evidence import InputError
from verify.language.claim import Claim
from verify.language.nodes import Node, all_of, conjuncts, walk
from verify.language.printing import ATOM, as_text
from verify.language.sizes import NOUGHT, ONE
from verify.proof.algebra import Invalid
from verify.proof.outline import Step, outline

_MOST_CITATIONS = 10
_MOST_PLANS = 3


def citations(claim: Claim) -> list[str]:
    admissible = (each for each in dict.fromkeys(_facts(claim)) if _is_admissible(claim, [Step("", by=each)]))
    return list(islice(admissible, _MOST_CITATIONS))


def plans(claim: Claim) -> list[list[Step]]:
    """Each is the steps of a well-known lemma, from which an inequality may follow."""
    nodes = list(walk(*claim.conclusions))
    if not any(node.op in (":<", ":<=", ":>", ":>=", "is_psd") for node in nodes):
        return []
    proposed = (*_rayleigh(claim, nodes), *_cauchy_schwarz(nodes), *_below_the_trace(claim, nodes))
    return list(islice((steps for steps in proposed if _is_admissible(claim, steps)), _MOST_PLANS))


def _is_admissible(claim: Claim, steps: Sequence[Step]) -> bool:
    try:
        outline(claim, steps)
    except (InputError, Invalid):
        return False
    return True


def _arguments(nodes: Sequence[Node], *operations: str) -> list[Node]:
    return list(dict.fromkeys(node.args[0] for node in nodes if node.op in operations))


def _facts(claim: Claim) -> Iterator[str]:
    nodes = list(walk(*claim.conclusions, *claim.conditions))
    for A in _arguments(nodes, "rank"):
        yield from (f"independent({as_text(A)})", f"independent({as_text(A, ATOM)}.T)")
        yield f"rank_of_transpose({as_text(A)})"
    for S in _arguments(nodes, "sqrtm"):
        equations = [part for part in conjuncts(all_of(claim.conclusions)) if part.op == ":=="]
        yield from (f"unique_root({as_text(part.args[0])}, {as_text(part.args[1])})" for part in equations)
        others = [each for each in claim.variables if each.node.shape == S.shape and each.node is not S]
        yield from (f"root_commutes({as_text(S)}, {each.name})" for each in others)
    yield from (f"determinant({as_text(A)})" for A in _arguments(nodes, "det") if _arguments(nodes, ":!="))
    definite = [each.node for each in claim.variables if each.kind.name == "pd"]
    inverted = [*_arguments(nodes, "inv"), *_arguments(nodes, "is_invertible")]
    yield from (f"definite({as_text(S)})" for S in (*definite, *inverted) if not S.is_scalar)


def _rayleigh(claim: Claim, nodes: Sequence[Node]) -> Iterator[list[Step]]:
    """A symmetric matrix lies between its extreme eigenvalues. It helps if those are all that the claim mentions."""

    def unnamed(node: Node) -> Node:
        return unnamed(node.args[0]) if node.op == "defined" else node

    matrices = _arguments(nodes, "eigvals")
    parts = [node for node in nodes if node.op == ":slice" and unnamed(node.args[0]).op == "eigvals"]
    if len(matrices) != 1 or not parts:
        return
    S, n = as_text(matrices[0], ATOM), matrices[0].dimensions[0]
    if all(part.is_scalar and part.args[1].size in (NOUGHT, n - ONE) for part in parts):
        Q, D = (_fresh(letter, claim) for letter in "QD")
        top, bottom = f"eigvals({S})[0] * eye({n})", f"eigvals({S})[-1] * eye({n})"
        turned = f"is_psd({Q} @ ({top} - {D}) @ {Q}.T); is_psd({Q} @ ({D} - {bottom}) @ {Q}.T)"
        yield [
            Step(f"obtain {Q}, {D} from spectral({S}); {turned}", by=f"extremes({S})"),
            Step(f"is_psd({top} - {S}); is_psd({S} - {bottom})"),
        ]


def _fresh(name: str, claim: Claim) -> str:
    return _fresh(f"{name}_", claim) if name in claim.readable_names else name


def _cauchy_schwarz(nodes: Sequence[Node]) -> Iterator[list[Step]]:
    normed = sorted(_arguments(nodes, "norm:column", 'norm:"fro"'), key=lambda node: node.depth)[:_MOST_PLANS]
    for pair in (pair for pair in combinations(normed, 2) if pair[0].shape == pair[1].shape):
        A, B = (as_text(node, ATOM) for node in pair)
        inner, lengths = f"trace({A}.T @ {B})", f'norm({A}, "fro") * norm({B}, "fro")'
        yield [
            Step(f"{inner}**2 <= trace({A}.T @ {A}) * trace({B}.T @ {B})"),
            Step(f"-{lengths} <= {inner} <= {lengths}"),
        ]


def _below_the_trace(claim: Claim, nodes: Sequence[Node]) -> Iterator[list[Step]]:
    """No eigenvalue of a PSD matrix exceeds its trace, which bounds a product with it."""
    factors = _arguments(nodes, ":@")
    traced = _arguments(nodes, "trace")
    matrices = [v.node for v in claim.variables if v.kind.name in ("psd", "pd") and v.node in traced]
    candidates = [(as_text(S), S) for S in matrices if S in factors]
    normed = [A for A in _arguments(nodes, 'norm:"fro"', ":**norm") if A in factors]
    candidates += [(f"{as_text(A, ATOM)}.T @ {as_text(A, ATOM)}", A) for A in normed]
    for S, source in candidates[:1]:
        yield [Step(f"is_psd(trace({S}) * eye({source.dimensions[1]}) - {S})")]
