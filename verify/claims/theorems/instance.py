"""A theorem at particular inputs, in one arithmetic."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from verify.arithmetic.base import Unsure
from verify.arithmetic.floats import Screen
from verify.claims.binding import bound, concrete_scope, exact_inputs, sizes_in
from verify.claims.candidates import Candidates
from verify.claims.cases import Case, Ruling, Status, rule
from verify.claims.judging import refutation
from verify.claims.margins import ORDERS
from verify.claims.refuter import Witness
from verify.claims.shrinking import shrunk
from verify.claims.theorems import log as logs
from verify.claims.theorems.log import Log, Record, Violation
from verify.claims.theorems.theorem import Attained, Statement
from verify.claims.values import explanation, listed, spectrum_text
from verify.document import Formula, Text, Values
from verify.evidence import InputError
from verify.language.claim import Claim, naming_formula
from verify.language.evaluation import Evaluation, Undefined
from verify.language.nodes import Node, all_of, apply, conjuncts, walk
from verify.language.parser import extend, parse_expression
from verify.language.printing import as_latex, as_text

#: How often mpmath's digits are doubled when a gap is too small for them.
_DOUBLINGS = 4
#: For how many inputs an equality that balls can only guess at is tried again at thousands of digits.
_AUDITS = 2
_CHOICES = 12

_extend = lru_cache(maxsize=4096)(extend)


class Instance:
    def __init__(self, scope: Claim, mode: str, given: dict[str, Any]) -> None:
        self._setting, self._mode, self._given = scope, mode, list(given)
        self._values = exact_inputs(given)
        self._case = Case(self._values | sizes_in(scope, self._values))
        self._rounded: dict[int, Evaluation] = {}
        if self._case.has_parameters and mode != "exact":
            raise InputError("free symbols need exact(...)")
        if mode == "exact" and not self._case.has_parameters:
            self._log.inputs.setdefault("", self._case.inputs)
        if mode == "exact" and given and self._log.transcript is not None:
            self._log.narrate(Values({name: self._written(name) for name in given}))
        if mode == "precise" and self._log.transcript is not None:
            self._log.narrate(
                Text("; ".join(filter(None, (spectrum_text(name, self._values[name]) for name in given))), "faint")
            )

    @property
    def _log(self) -> Log:
        """That of the function now running, which need not be the one that made this instance."""
        return logs.current()

    @cached_property
    def _scope(self) -> Claim:
        return concrete_scope(self._setting, self._values)

    def check(self, *items: str | Statement | Attained) -> "Instance":
        """Check claims of the theorem, and statements in the claim language, which may also `let` and `obtain`.

        A failure raises `AssertionError`. In a property, an input that misses a claim's hypotheses is passed over.
        """
        held = []
        for item in items:
            if isinstance(item, str):
                self._check_text(item)
            elif isinstance(item, Attained):
                self._check_attained(item.statement)
            elif self._applies(item.claim):
                self._judge(item.claim)
                held.append(item.id)
        if self._mode == "exact" and not self._case.has_parameters:
            self._log.inputs = dict.fromkeys(held, self._case.inputs) | self._log.inputs
        if held:
            self._log.narrate(Text(f"✓ holds here: {', '.join(held)}"))
        return self

    def value(self, text: str) -> Any:
        """An expression's value: a SymPy number or matrix, a float or array, or an mpmath number or matrix."""
        node = parse_expression(text, self._scope)
        self._require_values(node)
        evaluation = self._case.exact() if self._mode == "exact" else self._evaluation(self._log.digits)
        try:
            A = evaluation.value(node)
        except Undefined as error:
            raise InputError(f"{text} is not defined here: it needs that {error.requirement}") from None
        if node.shape is None or node.is_scalar:
            return A if node.shape is None else A[0, 0]
        if self._mode == "float":
            return A
        import mpmath
        import sympy

        return (sympy.Matrix if self._mode == "exact" else mpmath.matrix)(A.tolist())

    def _written(self, name: str) -> Any:
        A = self._values[name]
        return str(A[0, 0]) if A.size == 1 else [[str(x) for x in row] for row in A]

    def _require_values(self, *nodes: Node) -> None:
        if missing := [
            n.name for n in walk(*nodes) if n.op in ("variable", "size") and n.name not in self._case.inputs
        ]:
            raise InputError(f"give a value for {', '.join(missing)}")

    def _evaluation(self, digits: int) -> Evaluation:
        if digits not in self._rounded:
            if self._mode == "float":
                self._rounded[digits] = Evaluation(Screen(), self._case.inputs)
            else:
                from verify.arithmetic.precise import Precise

                self._rounded[digits] = Evaluation(Precise(digits), self._case.inputs)
        return self._rounded[digits]

    def _check_text(self, text: str) -> None:
        before, after = self._scope, _extend(self._scope, text)
        if after.hypotheses or after.variables != before.variables:
            raise InputError("a check may name, obtain and show, but not declare a variable or assume")
        self._scope = replace(after, conclusions=())
        self._log.narrate(
            *(Formula(*line) for node in after.named[len(before.named) :] if (line := naming_formula(node)))
        )
        for goal in after.conclusions:
            self._require_values(goal)
            used = set(walk(goal))
            # Symmetry is built into such a variable's tree, so it has to be true of the value.
            variables = (
                v.of_kind("symmetric" if v.kind.symmetry == 1 else "matrix") for v in after.variables if v.node in used
            )
            named = tuple(node for node in after.named if node in used)
            free = Claim(self._log.owner, (), tuple(variables), named, (), (goal,), owes_definedness=True)
            if self._applies(free):
                self._judge(free, as_text(goal))
                self._vary_choices(free)
                self._log.narrate(Formula(f"✓ {as_text(goal)}", rf"\checkmark\quad {as_latex(goal)}"))

    def _is_chosen(self, claim: Claim) -> bool:
        return any(node.name not in self._given for node in claim.chosen)

    def _vary_choices(self, claim: Claim) -> None:
        """What is said of an `obtain` must hold for any valid choice. For a theorem's claims the refuter tries them."""
        if not self._is_chosen(claim) or self._case.has_parameters:
            return
        candidates = Candidates(claim, Random(self._log.checks))
        for _ in range(1 if self._log.role == "property" else _CHOICES):
            case = Case(self._case.inputs | candidates.choices())
            if (ruling := case.screen(claim)).status is Status.FAILS and (ruling := case.settle(claim)).refutes:
                self._fail(claim, Witness(case, ruling))

    def _check_attained(self, statement: Statement) -> None:
        claim = statement.claim
        tight = [apply(":==", *part.args) for part in conjuncts(all_of(claim.goals)) if part.op in ORDERS]
        if not tight:
            raise InputError(f"{claim.name} has no inequality to attain")
        if self._applies(claim):
            self._judge(replace(claim, name=self._log.owner, conclusions=tuple(tight)), f"{claim.name} is attained")
            if self._mode == "exact":
                where = listed({name: self._written(name) for name in self._given})
                self._log.records[claim.name].attained.append(where)
            self._log.narrate(Text(f"✓ {claim.name} is attained here"))

    def _applies(self, claim: Claim) -> bool:
        """Decide the hypotheses on the exact inputs, whatever the arithmetic."""
        self._case.inputs.update(bound(claim, self._case.inputs))
        premises = claim.hypotheses_only
        ruling = self._case.screen(premises) if self._mode == "float" else self._case.settle(premises)
        if ruling.status is Status.HOLDS:
            return True
        if self._log.role == "property":
            return False
        if ruling.status is Status.UNSURE:
            self._log.records[self._log.owner].doubts.append(f"the hypotheses of {claim.name} could not be decided")
            return False
        reason, values = explanation(ruling)
        raise AssertionError(
            f"this input does not meet the hypotheses of {claim.name}: {reason}; {listed(values)}".rstrip("; ")
        )

    def _judge(self, claim: Claim, words: str = "") -> None:
        record = self._log.records[claim.name]
        if self._mode == "float":
            screened = rule(claim.conclusions_only, self._evaluation(0))
            if screened.status is Status.HOLDS and screened.certain:
                record.floats.add(claim, self._evaluation(0))
                return
        ruling = self._case.exactly(claim) if self._mode == "exact" else Ruling(Status.UNSURE)
        if ruling.status is Status.UNSURE and not self._case.has_parameters:
            ruling = self._case.screen(claim, wary=record.checks < _AUDITS)
            if ruling.status is not Status.HOLDS and not ruling.certain:
                ruling = self._case.exactly(claim)
        if ruling.status in (Status.FAILS, Status.NOT_SYMMETRIC):
            self._fail(claim, Witness(self._case, ruling))
        if ruling.status is not Status.HOLDS or not self._record(claim, ruling, record, words):
            record.doubts.append(f"{words or as_text(all_of(claim.conclusions))} could not be decided at one input")

    def _record(self, claim: Claim, ruling: Ruling, record: Record, words: str) -> bool:
        assert ruling.evaluation is not None
        if self._mode == "float":
            record.evaluated_again += record.floats.add(claim, ruling.evaluation)
            return True
        if self._mode == "exact":
            if ruling.certain:
                where = words or f"holds in {self._log.owner}"
                is_concrete = not self._case.has_parameters and not self._is_chosen(claim)
                (record.exact if is_concrete else record.parametric).append(where)
            return ruling.certain
        for digits in (self._log.digits * 2**doubled for doubled in range(_DOUBLINGS)):
            with suppress(Unsure, ZeroDivisionError):
                if rule(claim.conclusions_only, self._evaluation(digits)).status is Status.HOLDS:
                    record.precise.append(self._log.digits)
                    return True
        return False

    def _fail(self, claim: Claim, witness: Witness) -> None:
        record = self._log.records[claim.name]
        if self._log.role == "property" and claim.sizes:
            inputs = {name: self._case.inputs[name] for name in claim.free_names}
            case = Case(shrunk(claim, inputs, lambda simpler: Case(simpler, claim).screen(claim).refutes), claim)
            witness = Witness(case, smaller) if (smaller := case.screen(claim)).refutes else witness
        record.failure = refutation(claim, witness).finding
        raise Violation(f"{claim.name}: {record.failure.reason}; {record.failure.evidence[0].detail}")
