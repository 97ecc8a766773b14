"""What a method under test is made of: families of inputs, what is known about each input, and checks."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, TypeVar

import numpy as np

from verify.conformance.inputs.designs import Draw, Structure
from verify.methods.inputs import EPS

#: As in LAPACK's tests, an error is divided by n eps (and any condition number), and compared with one threshold.
THRESHOLD = 100
#: Scales from 2^-300 to 2^300 are ordinary.
FULL_REACH = 300

Array = np.ndarray[Any, Any]
Inputs = dict[str, Any]
Answer = dict[str, Array]
Convention = Mapping[str, str]
#: Errors, relative to the problem's scale, and their tolerances. None where the check does not apply.
Measure = tuple[Any, Any] | None
#: A function of (answer, known). Its name is the check's id, and its docstring is shown to users.
Check = Callable[[Answer, Any], Measure]
#: Its name is the family's name, and its docstring says what a failure that is confined to it suggests.
Family = Callable[[Draw], Iterator[Inputs]]

_Check = TypeVar("_Check", bound=Check)


@dataclass(frozen=True)
class Rules:
    """How much is asked of an answer."""

    eps: float = EPS
    strict: bool = False

    def tolerance(self, n: int, offset: float = 0.0, condition: float = 1.0) -> float:
        """`offset` is mean / spread; `condition` is that of data whose covariance must be inverted."""
        return THRESHOLD * min(n, 1000) * self.eps * (1 + offset) * condition * (1.0 if self.strict else condition)

    @property
    def dependent_tolerance(self) -> float:
        """Dependent columns leave pivots of rounding size, whose square roots a covariance method carries along."""
        return float(THRESHOLD * np.sqrt(self.eps))


@dataclass(frozen=True, kw_only=True)
class Known:
    """The truth about one input, under one convention. Plain data only, since it is written into scripts."""

    tolerance: float
    #: The length of the answer's axis "k": how many values or vectors it holds.
    count: int = 0
    #: How many of them are determined. The answer may stop there.
    fewest: int = 0
    #: Whether an exception is a refusal, and no fault.
    degenerate: bool = False
    #: Keys in which NaN is a refusal too.
    undefined: tuple[str, ...] = ()
    #: For each key that has one right value: that value, and the absolute tolerance of its entries.
    expected: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Suite:
    """Everything about one method. A module of `suites` that defines `suite` adds a method."""

    name: str
    #: The arguments in order, each with the names of its axes; a whole number has none.
    arguments: Mapping[str, tuple[str, ...]]
    #: The answer's keys, likewise. The first `required` must be there.
    keys: Mapping[str, tuple[str, ...]]
    required: int = 1
    #: The first option of each is the default, and wins a tie.
    conventions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: None for an input that the method is not defined on.
    solve: Callable[[Inputs, Rules, Convention], Known | None]
    checks: Sequence[Check]
    #: Benign inputs. The convention is found on them, and scales, offsets, layouts and types are varied on them.
    ordinary: Family
    #: Benign inputs of the shapes that often get code of their own. Scales, offsets and layouts are varied on them too.
    shapes: Family
    families: Sequence[Family]
    #: Builds an input from a structure that Hypothesis drew.
    build: Callable[[Draw, Structure], Inputs]
    #: Whether the method removes column means.
    centres: bool = False
    #: Scales run to 2^+-reach. It is less where the usual algorithms take fourth or higher powers, which leave the
    #: range of floats; a failure at the full reach is then only noted, unless the run is strict.
    reach: int = FULL_REACH
    #: Calls a scikit-learn style estimator as `f(estimator, *arguments)`.
    estimator: Callable[..., dict[str, Any]] | None = None
    #: Something about a right answer that is worth reporting.
    remark: Callable[[Answer, Any], str] | None = None

    @property
    def matrices(self) -> list[str]:
        return [name for name, axes in self.arguments.items() if len(axes) == 2]

    @property
    def candidate_conventions(self) -> list[Convention]:
        return [dict(zip(self.conventions, choice, strict=True)) for choice in product(*self.conventions.values())]

    def known(self, case: "Case", strict: bool, convention: Convention) -> Known | None:
        exact = self.changed(case.inputs, lambda matrix: matrix.astype(np.float64))
        return self.solve(exact, Rules(case.eps, strict), convention)

    def sizes(self, inputs: Inputs) -> dict[str, int]:
        shapes = (zip(axes, np.shape(inputs[name]), strict=True) for name, axes in self.arguments.items())
        return {axis: size for shape in shapes for axis, size in shape}

    def answer_shapes(self, inputs: Inputs) -> dict[str, tuple[Any, ...]]:
        """The axis "k" keeps its name, since its length depends on the truth."""
        sizes = self.sizes(inputs)
        return {key: tuple(sizes.get(axis, axis) for axis in axes) for key, axes in self.keys.items()}

    def most_entries(self, case: "Case") -> int:
        """A size that no array of a right answer comes near."""
        k, shapes = min(case.first.shape), self.answer_shapes(case.inputs).values()
        return 10_000 + 2 * max(math.prod(k if size == "k" else size for size in shape) for shape in shapes)

    def changed(self, inputs: Inputs, change: Callable[[Array], Array]) -> Inputs:
        """The inputs with `change` applied to each matrix."""
        return inputs | {name: change(inputs[name]) for name in self.matrices}

    def taken(self, inputs: Inputs, axis: str, positions: Array) -> Inputs:
        """The inputs with only these positions along one named axis, in every argument that has it."""
        taken = dict(inputs)
        for name, axes in self.arguments.items():
            for place in (place for place, other in enumerate(axes) if other == axis):
                taken[name] = np.take(taken[name], positions, axis=place)
        return taken


@dataclass(frozen=True, eq=False)
class Case:
    family: str
    inputs: Inputs
    #: How the matrices lie in memory: "C", "F", "strided" or "reversed".
    layout: str = "C"
    #: Whether a failure is only noted.
    advisory: bool = False

    @property
    def entries(self) -> int:
        return sum(np.size(value) for value in self.inputs.values())

    @property
    def first(self) -> Array:
        return np.asarray(next(iter(self.inputs.values())))

    @property
    def very_tall(self) -> bool:
        return len(self.first) > 10_000

    @property
    def oversized(self) -> bool:
        """Whether a sound method may run out of time or memory, on a T x T matrix or with a p x p one."""
        return self.very_tall or self.first.shape[1] > 200

    @property
    def eps(self) -> float:
        return float(np.finfo(np.float32).eps) if self.first.dtype == np.float32 else EPS

    def __str__(self) -> str:
        parts = [
            f"{name} is {' x '.join(map(str, np.shape(value)))}" if np.ndim(value) else f"{name} = {value}"
            for name, value in self.inputs.items()
            if np.ndim(value) != 1
        ]
        if self.first.dtype != np.float64:
            parts.append(str(self.first.dtype))
        if self.layout != "C":
            parts.append(f"{self.layout} layout")
        return ", ".join(parts)


def convention_text(convention: Convention) -> str:
    return ", ".join(f"{name} {option}" for name, option in convention.items())


def needs(*keys: str) -> Callable[[_Check], _Check]:
    """Mark a check as one that runs when the answer has all these keys."""

    def mark(check: _Check) -> _Check:
        vars(check)["needs"] = keys
        return check

    return mark


def needed_keys(check: Check) -> tuple[str, ...]:
    return tuple(vars(check).get("needs", ()))
