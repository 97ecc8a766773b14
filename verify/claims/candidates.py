"""Random inputs for a claim, growing in size, with the plans that met its hypotheses tried again."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from flint import fmpq

from verify.arithmetic.base import LARGEST_SIZE, Matrix
from verify.arithmetic.inputs import is_rational
from verify.claims.cases import Case, Status
from verify.language.claim import Claim, Variable, requirements_of
from verify.language.decompositions import CHOICE_SHAPE
from verify.language.evaluation import choice_key
from verify.language.nodes import Node, conjuncts, walk
from verify.sampling.draws import MIXTURE, RandomDraw
from verify.sampling.structures import STRUCTURES, Scene, is_of_kind

#: The largest side of a matrix that the search builds to get near a number in the claim.
LARGEST_SIDE = 40
_SCALES = [fmpq(1)] * 14 + [fmpq(1, 2), fmpq(1, 10), fmpq(1, 10), fmpq(1, 1000), fmpq(10), fmpq(1000)]
_SCALES = 4 * _SCALES + [fmpq(10) ** power for power in (12, -12, 60, -60)]
_LARGE_SIZES = {64, 200, 700, LARGEST_SIZE}
#: Beyond this side, only matrices with few distinct entries stay cheap in exact arithmetic.
_PLAIN_SIDE, _PLAIN_STYLES = 16, ("identity", "diagonal", "ones", "signs")


class Candidates:
    def __init__(self, claim: Claim, rng: Random) -> None:
        self.claim, self.rng = claim, rng
        nodes = list(walk(*claim.conditions, *claim.presupposed, *claim.conclusions))
        needs = [] if claim.owes_definedness else requirements_of(claim.goals[:1])
        parts = [part for node in (*claim.premises, *(need.formula for need in needs)) for part in conjuncts(node)]
        self._on_sizes = Claim(conclusions=tuple(filter(_is_about_sizes, parts)))
        self._sides = {side for node in nodes for side in node.shape or () if side.constant is None}
        self._choices = dict.fromkeys(choice_key(node) for node in nodes if node.op == "obtained")
        constants = sorted({node.data for node in nodes if node.op == "number"} - {0})[-8:]
        self._numbers = _numbers_near(constants)
        whole = {int(near.floor()) + step for c in constants for near in (c, c * c, 1 / c) for step in (-1, 0, 1, 2)}
        self._special_sizes = sorted(size for size in whole | _LARGE_SIZES if 6 < size <= LARGEST_SIZE)
        self._allowed: dict[tuple[int, ...], bool] = {}
        self._plan = 0
        self._good_plans: list[int] = []

    def sizes(self, largest: int) -> dict[str, int] | None:
        """Sizes up to `largest` that meet the hypotheses; or beyond it, if they ask for that."""
        names = [size.name for size in self.claim.sizes]
        for attempt in range(200):
            most = largest + max(attempt // 8 - 2, 0)
            pool = [*range(1, most + 1), most, *(self._special_sizes * 2 if most > 6 else ())]
            shared = self.rng.choice(pool)
            sizes = {name: shared if self.rng.random() < 0.3 else self.rng.choice(pool) for name in names}
            longest = max(LARGEST_SIDE, 4 * largest) if attempt < 120 else 6 * LARGEST_SIDE
            if all(side.value(sizes) <= longest for side in self._sides) and self.allows(sizes):
                return sizes
        return None

    def allows(self, sizes: dict[str, int]) -> bool:
        """Whether the hypotheses that speak of sizes alone may hold."""
        if (key := tuple(sizes.values())) not in self._allowed:
            ruling = Case(sizes).screen(self._on_sizes)
            self._allowed[key] = ruling.status is Status.HOLDS or ruling.status is Status.UNSURE or not ruling.certain
        return self._allowed[key]

    def draw(self, sizes: dict[str, Any], starving: bool) -> dict[str, Any]:
        """Values for the variables that `sizes` does not give.

        A plan fixes the style and structure of each variable, and leaves its numbers free.
        """
        rng = self.rng
        reuse = starving and self._good_plans and rng.random() < 0.7
        self._plan = rng.choice(self._good_plans) if reuse else rng.getrandbits(32)
        plan, inputs = Random(self._plan), dict[str, Any](sizes)
        scene = Scene(rng, Random(self._plan + 1))
        shared_style, shared_structure = plan.choice(MIXTURE), plan.choice(STRUCTURES)
        structured = plan.choice((0, 0.5, 0.5, 1))
        scene.earlier += [sizes[each.name] for each in self.claim.variables if each.name in sizes]
        scene.earlier = list(filter(is_rational, scene.earlier))
        missing = [each for each in self.claim.variables if each.name not in sizes]
        for variable in plan.sample(missing, len(missing)):
            style = shared_style if plan.random() < 0.5 else plan.choice(MIXTURE)
            structure = shared_structure if plan.random() < 0.5 else plan.choice(STRUCTURES)
            scale, is_structured, uses_constants = plan.choice(_SCALES), plan.random() < structured, plan.random()
            draw = RandomDraw(
                rng, style, self._numbers if uses_constants < (0.4 if variable.node.is_scalar else 0.1) else ()
            )
            rows, columns = (side.value(sizes) for side in variable.node.dimensions)
            if max(rows, columns) > _PLAIN_SIDE:
                draw, is_structured = RandomDraw(rng, rng.choice(_PLAIN_STYLES)), False
            for attempt in range(6):
                if is_structured and attempt < 2:
                    A = structure(scene, draw, variable.kind, rows, columns)
                else:
                    A = variable.kind.recipe(
                        draw if attempt < 4 else replace(draw, style="wide"), *sizes_of(variable, sizes)
                    )
                inputs[variable.name] = A * scale if scale != 1 and is_of_kind(variable, A * scale, sizes) else A
                if is_of_kind(variable, inputs[variable.name], sizes):
                    break
            scene.earlier.append(inputs[variable.name])
        return inputs | self.choices()

    def choices(self) -> dict[str, Matrix]:
        return {key: RandomDraw(self.rng, "small").entries(*CHOICE_SHAPE) for key in self._choices}

    def last_plan_worked(self) -> None:
        self._good_plans.append(self._plan)


def sizes_of(variable: Variable, sizes: dict[str, int]) -> list[int]:
    return [node.size.value(sizes) for node in variable.sizes if node.size]


def _is_about_sizes(node: Node) -> bool:
    return all(part.op not in ("variable", "obtained") for part in walk(node))


def _numbers_near(constants: Sequence[fmpq]) -> list[fmpq]:
    """Where a claim's own numbers put its edges: at them, at their ratios, and just to either side."""
    edges = {c / d for c in (*constants, fmpq(1)) for d in (*constants, fmpq(1))} | {c * c for c in constants}
    nudges = (1, 1, 1, -1, fmpq(1001, 1000), fmpq(999, 1000), 2, -2)
    return [edge * nudge for edge in sorted(edges) for nudge in nudges]
