"""The search for a counterexample. It counts its work, so one seed gives one result on any machine."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

from verify.arithmetic.base import Unsure
from verify.claims.candidates import Candidates
from verify.claims.cases import Case, Ruling, Status
from verify.claims.climbing import Climb
from verify.claims.margins import ORDERS, Wish, wishes
from verify.claims.shrinking import complexity, shrunk, weight
from verify.claims.solving import Solver
from verify.claims.tally import Tally, fingerprint
from verify.language.claim import Claim, requirements_of
from verify.language.evaluation import Undefined
from verify.language.nodes import Node, all_of

USUAL_SIZE = 6
_MOST_DOUBTS = 2
_AUDITS = 4
_PLAIN_BITS = 7
_HEAVIEST_FIXED_INPUT = 12


@dataclass(frozen=True)
class Witness:
    """An input with its certain ruling."""

    case: Case
    ruling: Ruling


@dataclass
class Refuter:
    claim: Claim
    seed: int
    tally: Tally = field(default_factory=Tally)
    counterexample: Witness | None = None
    #: Inputs that seem to break the claim, but which exact arithmetic could not confirm.
    doubts: list[Case] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._rng = Random(self.seed)
        self.candidates, self._solver = Candidates(self.claim, self._rng), Solver(self.claim.variables, self._rng)
        self._seen: set[int] = set()
        self._instances: list[Case] = []
        self._tried, self._audits = 0, _AUDITS
        self._trusts_guesses, self._tried_unplain = True, False

    def sample(self, count: int, largest: int = USUAL_SIZE, growing: bool = True) -> None:
        """Try about that many inputs, from size 1 up to `largest`."""
        work = 0.0
        while work < count and not self.counterexample:
            size = min(1 + int(largest * 1.2 * (work / count) ** 0.8), largest) if growing else largest
            if (sizes := self.candidates.sizes(size)) is None:
                return
            inputs = self.candidates.draw(sizes, starving=3 * self.tally.count < self._tried)
            solved_before = self._solver.evaluations
            if equations := self._equations():
                inputs = self._solver.solved(inputs, equations)
            if self._try(inputs):
                self.candidates.last_plan_worked()
            # Where the sizes are fixed, there is no smaller input to turn to.
            each = weight(inputs) if self.claim.sizes else min(weight(inputs), _HEAVIEST_FIXED_INPUT)
            work += each * (1 + (self._solver.evaluations - solved_before) / 12)

    def climb(self, evaluations: int, largest: Sequence[int] = (1, 2, 2, 2, 3, 3, 3, 4, 4, 5, USUAL_SIZE)) -> None:
        """Spend about that many float evaluations on pushing inequalities towards failure."""
        spent = 0
        while spent < evaluations and not self.counterexample and self.claim.variables:
            if (sizes := self.candidates.sizes(self._rng.choice(largest))) is None:
                return
            kept, failure = self._hypotheses(), self._failure()
            aim = failure.pop() if failure else None
            climb = Climb(self.claim, sizes | self.candidates.choices(), kept + failure, aim, self._rng)
            for inputs in climb.run(most_evaluations=min(evaluations // 6, 40 * len(climb.start) + 60)):
                spent += 4
                self._try(self._solver.solved(inputs, climb.equations) if Case(inputs).is_rational else inputs)
                if self.counterexample:
                    return
            spent += climb.evaluations + 30

    def simplest_counterexample(self) -> Witness:
        """Look a little longer among inputs that are no larger, and shrink the simplest."""
        assert self.counterexample
        found = [self.counterexample]
        largest = max((found[0].case.inputs[size.name] for size in self.claim.sizes), default=1)
        is_small = largest <= USUAL_SIZE and weight(found[0].case.inputs) < 3
        for _ in range(6 if self.claim.variables and is_small else 0):
            self.counterexample = None
            self.sample(25, largest, growing=False)
            found += filter(None, [self.counterexample])
        best = min(found, key=lambda each: (not self._is_all_defined(each.case), complexity(each.case.inputs)))
        wholly_defined = self._is_all_defined(best.case)

        def still_fails(inputs: dict[str, Any]) -> bool:
            ruling = (case := Case(inputs, self.claim)).screen(self.claim)
            as_certain = ruling.certain or not best.case.screen(self.claim).certain
            return ruling.status is Status.FAILS and as_certain and (not wholly_defined or self._is_all_defined(case))

        case = Case(shrunk(self.claim, best.case.inputs, still_fails), self.claim)
        self.counterexample = Witness(case, ruling) if (ruling := case.settle(self.claim)).refutes else best
        return self.counterexample

    def instance(self) -> Case | None:
        """An input that certainly meets every hypothesis, the implied ones too."""
        simplest = sorted(self._instances, key=lambda case: complexity(case.inputs))
        checked = (
            case
            for case in simplest
            if (ruling := case.screen(self.claim.speaks_of)).certain and ruling.status is Status.HOLDS
        )
        settled = (case for case in simplest[:2] if case.settle(self.claim.speaks_of).status is Status.HOLDS)
        return next(checked, None) or next(settled, None)

    def _hypotheses(self) -> list[Wish]:
        return [wish for each in self.claim.hypotheses for wish in wishes(each.node, True, self._rng.choice)]

    def _failure(self) -> list[Wish]:
        return wishes(all_of(self.claim.goals), False, self._rng.choice)

    def _equations(self) -> list[Node]:
        """What must be equal for the claim to fail; and now and then the edge of an inequality that allows it."""
        return [
            wish.node
            for wish in (*self._hypotheses(), *self._failure())
            if wish.is_equation
            or (wish.node.op in ORDERS and ("=" in wish.node.op) == wish.truth and self._rng.random() < 0.15)
        ]

    def _try(self, inputs: dict[str, Any]) -> bool:
        """Say whether the input was new and met the hypotheses."""
        key = fingerprint(inputs[name] for name in sorted(inputs))
        if key in self._seen:
            return False
        self._seen.add(key)
        self._tried += 1
        case = Case(inputs, self.claim)
        ruling = case.screen(self.claim)
        if ruling.status is Status.HOLDS and not ruling.certain and self._audits:
            # Sides that differ by less than the usual precision would do so everywhere, so a few audits tell.
            ruling = case.screen(self.claim, wary=True)
            self._audits -= 1
            self._trusts_guesses &= ruling.status is Status.HOLDS
        if ruling.status in (Status.FAILS, Status.NOT_SYMMETRIC) and not ruling.certain:
            ruling = self._confirmed(case)
        if ruling.status in (Status.FAILS, Status.NOT_SYMMETRIC):
            self.counterexample = Witness(case, ruling)
        if (
            ruling.status is not Status.HOLDS
            or ruling.evaluation is None
            or not (ruling.certain or self._trusts_guesses)
        ):
            return False
        if len(self._instances) < 20:
            self._instances.append(case)
        return self.tally.add(self.claim, ruling.evaluation, exactly=ruling.certain and ruling.evaluation.is_exact)

    def _confirmed(self, case: Case) -> Ruling:
        """A suspect with large entries may be rounding's doing, and only a plain one casts doubt on the claim."""
        is_plain = case.height <= _PLAIN_BITS
        if len(self.doubts) >= _MOST_DOUBTS or (not is_plain and self._tried_unplain):
            return Ruling(Status.UNSURE)
        ruling = case.screen(self.claim, wary=True)
        if not ruling.certain and ruling.status is not Status.HOLDS:
            ruling = case.exactly(self.claim)
        if ruling.status is Status.UNSURE:
            self._tried_unplain |= not is_plain
            self.doubts += [case] * is_plain
        return ruling

    def _is_all_defined(self, case: Case) -> bool:
        with suppress(Undefined, Unsure):
            return all(case.balls().value(need.condition) for need in requirements_of(self.claim.goals))
        return False
