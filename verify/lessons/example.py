"""The input that a lesson follows through its proofs: the module's own example, or the student's."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

from verify.arithmetic.inputs import exact_matrix
from verify.claims.binding import constant, exact_inputs, sizes_in
from verify.claims.candidates import Candidates
from verify.claims.cases import Case, Status
from verify.claims.margins import wishes
from verify.claims.shrinking import complexity
from verify.claims.solving import Solver
from verify.claims.values import explanation, listed
from verify.evidence import InputError
from verify.language.claim import Claim, Hypothesis
from verify.language.nodes import Node, conjuncts, walk
from verify.language.printing import as_text
from verify.language.source import Source, statements
from verify.workers import run_each

LARGEST_SIDE = 30
_SECONDS_FOR_A_VALUE, _MEGABYTES_FOR_A_VALUE = 5, 300
_DATA_FILE = re.compile(r".+\.(csv|tsv|txt|xlsx|npy|parquet)", re.IGNORECASE)
_ATTEMPTS = 150
_ENOUGH = 16
_COST_OF_A_ZERO = 25


def students_values(given: str | Sequence[str] | Mapping[str, Any]) -> dict[str, Any]:
    """From assignments, "X = [[1, 2], [3, 4]]; r = 1" or "X = data.csv", or from values by name."""
    if isinstance(given, Mapping):
        values = exact_inputs(given)
    elif not isinstance(given, str | Sequence) or not all(isinstance(each, str) for each in given):
        raise InputError('say which variable this is: {"X": array}, or "X = [[1, 2], [3, 4]]"')
    else:
        texts = {}
        for span in statements(Source(given if isinstance(given, str) else "\n".join(given), "--with")):
            if not (parts := re.fullmatch(r"(?:let +)?(\w+) *=(?!=) *(.+)", span.text)):
                raise span.error('write NAME = VALUE, as in "X = [[1, 2], [3, 4], [5, 7]]"')
            texts[parts[1]] = parts[2]
        values = _computed(texts)
    if large := [name for name, A in values.items() if max(A.shape) > LARGEST_SIDE]:
        raise InputError(f"{large[0]} is too large for a lesson: the limit is {LARGEST_SIDE} rows and columns")
    return values


def _computed(texts: Mapping[str, str]) -> dict[str, Any]:
    """In a worker, since a short expression can ask for any amount of work."""
    work = {name: partial(_value, name, text) for name, text in texts.items()}
    values = {}
    for name, outcome in run_each(work, 1, _SECONDS_FOR_A_VALUE, _MEGABYTES_FOR_A_VALUE):
        if outcome.stopped:
            raise InputError(f"{name} is too much for a lesson: computing it {outcome.reason}")
        values[name] = outcome.value
    return values


def _value(name: str, text: str) -> Any:
    if not _DATA_FILE.fullmatch(text := text.strip("\"'")):
        return constant(name, text, LARGEST_SIDE)
    from verify.datafiles import read_data

    return exact_matrix(read_data(text).require_complete().fractions())


def example_for(claim: Claim, usual: Mapping[str, Any], own: Mapping[str, Any]) -> Case:
    """The student's `own` values, the module's `usual` ones where they still fit, and plain ones for the rest.

    Usual values that were declared after the student's may be chosen again. If nothing helps, raises `InputError`
    with the hypothesis that is missed.
    """
    names = [each.name for each in claim.variables]
    inputs = {name: value for name, value in own.items() if name in claim.names}
    inputs |= sizes_in(claim, inputs)
    last_own = max((place for place, name in enumerate(names) if name in own), default=-1)
    pinned = _fitting(claim, inputs, usual, names[: last_own + 1])
    _check_as_far_as_given(claim, pinned)
    fitted = _fitting(claim, pinned, usual, [*names, *(size.name for size in claim.sizes)])
    for start in (fitted, pinned):
        found, missed = _completed(claim, start)
        if found:
            return found
    if all(name in pinned for name in names):
        _check_as_far_as_given(claim, fitted)
    rest = ", ".join(name for name in claim.free_names if name not in pinned)
    raise InputError(f"with this input, no {rest} was found that meets {_hypothesis(claim, missed)}")


def _check_as_far_as_given(claim: Claim, inputs: dict[str, Any]) -> None:
    def is_given(node: Node) -> bool:
        return all(part.name in inputs for part in walk(node) if part.op in ("variable", "size"))

    variables = tuple(each for each in claim.variables if each.name in inputs and all(map(is_given, each.sizes)))
    hypotheses = tuple(map(Hypothesis, filter(is_given, claim.conditions)))
    ruling = Case(inputs, claim).screen(Claim(variables=variables, hypotheses=hypotheses))
    if ruling.status is Status.OUTSIDE:
        reason, sides = explanation(ruling)
        detail = f" ({listed(sides)})" if sides else ""
        raise InputError(f"this input misses {_hypothesis(claim, ruling.node, quoted=False)}: {reason}{detail}")


def _hypothesis(claim: Claim, node: Node | None, quoted: bool = True) -> str:
    for each in claim.variables:
        if node in each.conditions or (each.kind.symmetry and node is each.about("A == A.T")):
            return f"the hypothesis of {claim.name} that {each.name} is {each.declared_as}"
    label = "".join(f" '{each.label}'" for each in claim.hypotheses if each.label and node in conjuncts(each.node))
    return f"the hypothesis{label} of {claim.name}" + (f", {as_text(node)}" if node and quoted else "")


def _fitting(claim: Claim, inputs: Mapping[str, Any], usual: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    fitted = dict(inputs)
    for name in (name for name in names if name in usual and name not in inputs):
        with suppress(InputError):
            fitted = {name: usual[name]} | fitted | sizes_in(claim, {name: usual[name]} | fitted)
    return fitted


def _completed(claim: Claim, start: dict[str, Any]) -> tuple[Case | None, Node | None]:
    """A completion that meets the hypotheses, or else the furthest hypothesis that one got to."""
    rng = Random(0)
    candidates, missing = Candidates(claim, rng), [each for each in claim.variables if each.name not in start]
    equations = [w.node for h in claim.hypotheses for w in wishes(h.node, True, rng.choice) if w.is_equation]
    found, missed = list[Case](), set[Node | None]()
    for attempt in range(_ATTEMPTS if set(claim.free_names) - start.keys() else 1):
        sizes = {size.name: start.get(size.name, rng.randint(1 + (attempt < 50), 3)) for size in claim.sizes}
        if missing and not candidates.allows(sizes):
            continue
        drawn = {name: A for name, A in candidates.draw(start | sizes, starving=False).items() if name.isidentifier()}
        ruling = (case := Case(Solver(missing, rng).solved(drawn, equations), claim)).screen(claim.hypotheses_only)
        missed.add(ruling.node)
        if ruling.status is Status.HOLDS and all(any(case.inputs[each.name].flat) for each in missing):
            found.append(case)
        if len(found) == _ENOUGH:
            break

    def dullness(case: Case) -> int:
        """Long numbers are hard to follow, and with many zeros nothing happens."""
        zeros = sum(entry == 0 for each in missing for entry in case.inputs[each.name].flat)
        return complexity(case.inputs)[1] + _COST_OF_A_ZERO * zeros

    return min(found, key=dullness, default=None), next((n for n in claim.conditions[::-1] if n in missed), None)
