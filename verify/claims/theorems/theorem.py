"""`Theorem`: what a theorem module declares. Nothing runs until the module is checked."""

import inspect
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar, overload

from verify.evidence import InputError
from verify.language.claim import Claim
from verify.language.parser import extend

if TYPE_CHECKING:
    from verify.claims.theorems.instance import Instance
    from verify.proof.outline import Step

Function = TypeVar("Function", bound=Callable[..., Any])
#: By the module that was loading, so that a theorem is run even if no name is left pointing to it.
DECLARED: dict[str, list["Theorem"]] = defaultdict(list)


@dataclass(eq=False)
class Statement:
    """One claim of a theorem, expected to hold or, as a misstatement, to be refuted."""

    theorem: "Theorem"
    claim: Claim
    says: str
    is_misstatement: bool = False
    repair: "Statement | None" = None
    witness: dict[str, Any] | None = None
    steps: tuple["Step", ...] = ()

    @property
    def id(self) -> str:
        return self.claim.name

    @property
    def attained(self) -> "Attained":
        """For `check`: that this claim's inequalities are equalities at the given input."""
        return Attained(self)

    def proof(self, *steps: "Step") -> None:
        """Steps that lead from the hypotheses to the conclusion. They may cite claims that stand above this one."""
        from verify.proof.outline import outline

        outline(self.claim, steps, self.earlier)  # So that a slip in a step is reported at this line.
        self.steps = steps

    @property
    def earlier(self) -> dict[str, Claim]:
        """By the names that a proof cites them under."""
        statements = [each for each in self.theorem.entries if isinstance(each, Statement)]
        above = (each for each in statements[: statements.index(self)] if not each.is_misstatement)
        return {each.cited_as: each.claim for each in above}

    @property
    def cited_as(self) -> str:
        return self.id.partition(".")[2].replace("-", "_").replace(".", "_")

    def refuted_by(self, **inputs: Any) -> "Statement":
        """The exact counterexample to a misstatement. Without one, a counterexample is searched for."""
        if not self.is_misstatement:
            raise InputError(f"{self.id} is expected to hold: declare it with misstatement(...) to refute it")
        self.witness = inputs
        return self

    def fails_without(self, hypothesis: str, id: str = "", says: str = "", /, **inputs: Any) -> "Statement":
        """The misstatement that drops the hypotheses with these labels, or widens the kinds of these variables."""
        claim = self.claim
        for name in (each.strip() for each in hypothesis.split(",")):
            variables = [each for each in claim.variables if each.name == name and each.kind.wider]
            labels = [each.label for each in claim.hypotheses if each.label]
            if name in labels:
                claim = replace(claim, hypotheses=tuple(each for each in claim.hypotheses if each.label != name))
            elif variables:
                claim = claim.widened(variables[0])
            else:
                known = [*labels, *(each.name for each in claim.variables if each.kind.wider)]
                raise InputError(f"{self.id} has no hypothesis {name!r}; it has {', '.join(known) or 'none'}")
        name = f"{self.theorem.name}.{id}" if id else f"{self.id}.without-{hypothesis.replace(', ', '-')}"
        words = says or f"It is sometimes stated without the hypothesis on {hypothesis}."
        return self.theorem.add(Statement(self.theorem, replace(claim, name=name), words, True, self, inputs or None))


@dataclass(frozen=True)
class Attained:
    statement: Statement


@dataclass(frozen=True, eq=False)
class Routine:
    """A decorated function of a theorem module."""

    id: str
    role: str
    function: Callable[..., Any]
    digits: int | None = None

    @property
    def says(self) -> str:
        return inspect.getdoc(self.function) or ""


@dataclass(eq=False)
class Theorem:
    """A name, and the declarations and hypotheses that its claims share, in the claim language."""

    name: str
    setting: str = ""
    entries: list[Statement | Routine] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        frame = inspect.currentframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        DECLARED[frame.f_globals.get("__name__", "") if frame else ""].append(self)
        self.scope = replace(extend(Claim(), self.setting, bare_shows=False), owes_definedness=True)
        if self.scope.conclusions:
            raise InputError("the setting of a theorem has no `show`: state each conclusion with .claim(...)")

    def given(self, more: str) -> "Theorem":
        """The same theorem in a narrower setting, for the claims that need it."""
        return Theorem(self.name, f"{self.setting}\n{more}", self.entries)

    def apart(self, setting: str = "") -> "Theorem":
        """The same theorem in a setting that shares nothing with this one."""
        return Theorem(self.name, setting, self.entries)

    def claim(self, id: str, text: str, says: str = "") -> Statement:
        """A claim that is expected to hold. Its text may declare and assume more; a bare expression is a conclusion."""
        return self.add(Statement(self, self._parsed(id, text), says))

    def misstatement(self, id: str, text: str, says: str = "", repair: Statement | None = None) -> Statement:
        """A claim that is expected to be refuted, and the correct claim that it is mistaken for."""
        return self.add(Statement(self, self._parsed(id, text), says, True, repair))

    def _parsed(self, id: str, text: str) -> Claim:
        claim = replace(extend(self.scope, text), name=f"{self.name}.{id}")
        if not claim.conclusions:
            raise InputError(f"{claim.name} has nothing to show")
        return claim.without_unused()

    def add(self, statement: Statement) -> Statement:
        if any(isinstance(each, Statement) and each.id == statement.id for each in self.entries):
            raise InputError(f"there are two claims named {statement.id}")
        self.entries.append(statement)
        return statement

    def exact(self, **inputs: Any) -> "Instance":
        """These inputs in SymPy. They may hold free symbols, and a check then covers every value of those."""
        return self._instance("exact", inputs)

    def floats(self, **inputs: Any) -> "Instance":
        """These inputs in float64. What floats cannot settle is evaluated again in certified arithmetic."""
        return self._instance("float", inputs)

    def precise(self, **inputs: Any) -> "Instance":
        """These inputs in mpmath."""
        return self._instance("precise", inputs)

    def _instance(self, mode: str, inputs: dict[str, Any]) -> "Instance":
        from verify.claims.theorems.instance import Instance

        return Instance(self.scope, mode, inputs)

    def _register(self, role: str, function: Function, digits: int | None = None) -> Function:
        """Its id is its name, with - for _ and . for __. With the id of a claim, it adds to that claim's evidence."""
        name = function.__name__.replace("__", ".").replace("_", "-")
        self.entries.append(Routine(f"{self.name}.{name}", role, function, digits))
        return function

    def example(self, function: Function) -> Function:
        """A worked example."""
        return self._register("example", function)

    def exercise(self, function: Function) -> Function:
        """The docstring asks a question and, after a blank line, answers it. The body checks the answer."""
        return self._register("exercise", function)

    def property(self, function: Function) -> Function:
        """A Hypothesis test, written under `@given`. The run chooses its seed and number of examples."""
        if not hasattr(function, "hypothesis"):
            raise InputError(f"{function.__name__} needs @given(...) between @{self.name}.property and its def")
        return self._register("property", function)

    @overload
    def edge_case(self, function: Function, /) -> Function: ...
    @overload
    def edge_case(self, /, *, digits: int) -> Callable[[Function], Function]: ...
    def edge_case(self, function: Any = None, /, *, digits: int | None = None) -> Any:
        """Repeated or nearly repeated eigenvalues. The function runs with mpmath's precision raised."""
        if function is None:
            return lambda function: self._register("edge case", function, digits)
        return self._register("edge case", function)

    def simulation(self, function: Function) -> Function:
        """A seeded experiment, which is evidence and never proof. It takes a `numpy.random.Generator`."""
        return self._register("simulation", function)

    def figure(self, function: Function) -> Function:
        """Returns a `Plot` or a `Slider` for the lesson."""
        return self._register("figure", function)
