"""The record of the inputs on which a claim held."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from verify.arithmetic.base import Unsure
from verify.claims.margins import ORDERS, Wish, relative_margin
from verify.language.claim import Claim
from verify.language.evaluation import Evaluation, Undefined
from verify.language.nodes import conjuncts

#: With fewer distinct, nontrivial inputs than this, a claim that was neither proved nor refuted is undecided.
ENOUGH_CASES = 30


def fingerprint(values: Iterable[Any]) -> int:
    return hash(str([value.tolist() if isinstance(value, np.ndarray) else value for value in values]))


@dataclass
class Tally:
    count: int = 0
    #: How many were decided in exact arithmetic alone.
    exact: int = 0
    #: The least and greatest value of each size.
    sizes: dict[str, tuple[int, int]] = field(default_factory=dict)
    #: The least room that an inequality had, relative to its larger side.
    margin: float = math.inf
    _seen: set[int] = field(default_factory=set)

    def add(self, claim: Claim, evaluation: Evaluation, exactly: bool = False) -> bool:
        """Count an input on which the claim held, unless it is a repeat or trivial. Say whether it counted."""
        values = [evaluation.inputs[name] for name in claim.free_names]
        matrices = [value for value in values if isinstance(value, np.ndarray)]
        if not matrices:  # Then what `obtain` chose is all that tells two inputs apart.
            values += [A for name, A in evaluation.inputs.items() if not name.isidentifier()]
        key = fingerprint(values)
        if key in self._seen or (matrices and not any(x != 0 for A in matrices for x in A.flat)):
            return False
        premises = [goal.args[0] for goal in claim.goals if goal.op == "implies"]
        if premises and not any(map(evaluation.value, premises)):
            return False
        self._seen.add(key)
        self.count += 1
        self.exact += exactly
        for size, value in zip(claim.sizes, values, strict=False):
            assert isinstance(value, int)
            least, most = self.sizes.get(size.name, (value, value))
            self.sizes[size.name] = min(least, value), max(most, value)
        for part in (part for goal in claim.goals for part in conjuncts(goal) if part.op in ORDERS):
            if part.args[0].size is None or part.args[1].size is None:
                with suppress(Undefined, Unsure, ZeroDivisionError), evaluation.arithmetic.working():
                    greater, lesser = Wish(part, True).sides(evaluation)
                    margin = relative_margin(greater, lesser) if evaluation.is_certain(part) else 0.0
                    self.margin = min(self.margin, margin)
        return True

    def merge(self, other: "Tally") -> None:
        self._seen |= other._seen
        self.count, self.exact = len(self._seen), self.exact + other.exact
        self.margin = min(self.margin, other.margin)
        for name, (least, most) in other.sizes.items():
            known = self.sizes.get(name, (least, most))
            self.sizes[name] = min(least, known[0]), max(most, known[1])

    def describe(self) -> str:
        sizes = ", ".join(f"{name} = {a}" + f" to {b}" * (a != b) for name, (a, b) in self.sizes.items())
        margin = f"; closest relative margin {self.margin:.2g}" if math.isfinite(self.margin) else ""
        return f"held on {self.count} distinct inputs" + (f" with {sizes}" if sizes else "") + margin
