"""A claim: for all values of its variables that meet the hypotheses, the conclusions hold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from verify.language.conditions import Requirement, own_requirements, requirements, simplified
from verify.language.decompositions import DECOMPOSITIONS
from verify.language.kinds import KINDS, Kind
from verify.language.nodes import (
    TRUE,
    Node,
    all_of,
    apply,
    conjuncts,
    from_size,
    implication,
    number,
    substitute,
    variable,
    walk,
)
from verify.language.printing import as_latex, as_text
from verify.language.signatures import shape_from
from verify.language.templates import instantiate, siblings


@dataclass(frozen=True)
class Variable:
    name: str
    kind: Kind
    sizes: tuple[Node, ...]

    @cached_property
    def node(self) -> Node:
        sizes = {
            letter: node.size for letter, node in zip(self.kind.sizes.split(), self.sizes, strict=True) if node.size
        }
        return variable(self.name, shape_from(self.kind.shape, sizes), self.kind.symmetry == 1)

    def about(self, text: str) -> Node:
        """One of the kind's texts, about this variable."""
        takes = "; ".join([f"A: {self.kind.shape}", *(f"{letter}: size" for letter in self.kind.sizes.split())])
        return instantiate(text, takes, (self.node, *self.sizes))

    def of_kind(self, name: str) -> "Variable":
        """With the same shape."""
        return Variable(
            self.name, KINDS[name], tuple(map(from_size, self.node.dimensions))[: len(KINDS[name].sizes.split())]
        )

    @cached_property
    def conditions(self) -> tuple[Node, ...]:
        positive = [apply(":>=", size, number(1)) for size in self.sizes]
        return tuple(conjuncts(simplified(all_of([*positive, self.about(self.kind.relations)]))))

    @property
    def declared_as(self) -> str:
        return self.kind.name + (f"({', '.join(map(as_text, self.sizes))})" if self.sizes else "")


@dataclass(frozen=True)
class Hypothesis:
    node: Node
    label: str = ""


@dataclass(frozen=True)
class Claim:
    name: str = "claim"
    sizes: tuple[Node, ...] = ()
    variables: tuple[Variable, ...] = ()
    #: What `let x = ...` and `obtain` have named.
    named: tuple[Node, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    conclusions: tuple[Node, ...] = ()
    #: In a theorem, being defined is part of the conclusion. In a user's claim it is one more hypothesis.
    owes_definedness: bool = False
    #: Names from a theorem's setting that the claim does not use, but its proof may.
    spare: tuple[Node, ...] = ()

    @property
    def names(self) -> dict[str, Node]:
        return {node.name: node for node in (*self.sizes, *(each.node for each in self.variables), *self.named)}

    @property
    def readable_names(self) -> dict[str, Node]:
        return {node.name: node for node in self.spare} | self.names

    @property
    def free_names(self) -> list[str]:
        """What an input gives a value to: the sizes, then the variables."""
        return [size.name for size in self.sizes] + [each.name for each in self.variables]

    @cached_property
    def chosen(self) -> tuple[Node, ...]:
        """What it uses of `obtain`, without the diagonal of values, which alone is no matter of choice."""
        used = (node for node in walk(*self.conditions, *self.conclusions) if node.op == "obtained")
        return tuple(node for node in used if list(DECOMPOSITIONS[node.data[0]].gives)[node.data[2]] != "D")

    @property
    def is_closed(self) -> bool:
        return not self.free_names and not self.chosen

    @cached_property
    def conditions(self) -> tuple[Node, ...]:
        """What the kinds and the `assume` lines say."""
        of_kinds = (condition for each in self.variables for condition in each.conditions)
        return tuple(dict.fromkeys([*of_kinds, *(part for h in self.hypotheses for part in conjuncts(h.node))]))

    @cached_property
    def presupposed(self) -> tuple[Node, ...]:
        """Expressions that must be defined for the claim to speak of an input, whatever the conclusion."""
        return () if self.owes_definedness else tuple(node for node in self.named if node.shape is not None)

    @cached_property
    def goals(self) -> tuple[Node, ...]:
        """The conclusions, split at each `and`."""
        return conjuncts(all_of(self.conclusions), through_chains=False)

    @cached_property
    def premises(self) -> tuple[Node, ...]:
        """All that is known of an input that the claim speaks of, before its conclusion is looked at."""
        granted = []
        for need in (need for need in self._needs_of_setting if not need.is_symmetry):
            symmetric = [each.condition for each in own_requirements(need.node) if each.is_symmetry]
            granted.append(implication([*need.guards, *symmetric], need.condition))  # PSD must not grant symmetry.
        return tuple(dict.fromkeys([*granted, *self.conditions]))

    @cached_property
    def _needs_of_setting(self) -> list[Requirement]:
        return requirements_of([*(h.node for h in self.hypotheses), *self.presupposed])

    @cached_property
    def duties(self) -> tuple[tuple[bool, Node], ...]:
        """In order, each statement with whether it must be shown (true) or may be assumed from there on (false)."""
        listed = [(True, need.formula) for need in self._needs_of_setting if need.is_symmetry]
        for goal in self.goals:
            listed += [(need.is_symmetry or self.owes_definedness, need.formula) for need in requirements(goal)]
            listed.append((True, goal))
        return tuple(dict.fromkeys(listed))

    @cached_property
    def implied(self) -> tuple[Requirement, ...]:
        """The hypotheses that partial operations add, without those that a kind or an `assume` states."""
        stated = {*self.conditions, *(part for v in self.variables for part in conjuncts(v.about(v.kind.consequences)))}
        roots = [*self.presupposed, *(h.node for h in self.hypotheses), *(() if self.owes_definedness else self.goals)]
        needs = [need for need in requirements_of(roots) if not need.is_symmetry]
        return tuple({str(need): need for need in needs if not set(conjuncts(need.condition)) <= stated}.values())

    @cached_property
    def speaks_of(self) -> "Claim":
        """A claim that holds just where this one's hypotheses do, the implied ones included."""
        return replace(self, conclusions=tuple(statement for owed, statement in self.duties if not owed))

    @cached_property
    def hypotheses_only(self) -> "Claim":
        return replace(self, conclusions=())

    @cached_property
    def conclusions_only(self) -> "Claim":
        return Claim(self.name, conclusions=self.conclusions, owes_definedness=self.owes_definedness)

    def without_unused(self) -> "Claim":
        """Theorems share their declarations, and a claim need not mention them all."""
        used = set(walk(*self.conclusions, *(h.node for h in self.hypotheses)))
        variables = tuple(each for each in self.variables if each.node in used)
        used.update(walk(*(size for each in variables for size in each.sizes)))
        # A variable that is left out may still bound the sizes, as `orthonormal(p, r)` does, even through a third.
        dropped = dict.fromkeys(part for each in self.variables if each not in variables for part in each.conditions)
        bounds = {part: {node for node in walk(part) if node.op in ("size", "variable")} for part in dropped}
        bounds = {part: free for part, free in bounds.items() if free <= set(self.sizes)}
        used.update(size for size in self.sizes if not _can_always_be_met(size, bounds, self.sizes))
        stated = {part for h in self.hypotheses for part in conjuncts(h.node)}
        inherited = [Hypothesis(part) for part, free in bounds.items() if free <= used and part not in stated]
        used.update(other for node in list(used) if node.op == "obtained" for other in siblings(node))
        sizes, named = (tuple(node for node in nodes if node in used) for nodes in (self.sizes, self.named))
        unused = {node for node in (*self.sizes, *(each.node for each in self.variables)) if node not in used}
        spare = tuple(node for node in self.named if node not in used and unused.isdisjoint(walk(node)))
        hypotheses = (*inherited, *self.hypotheses)
        return replace(self, sizes=sizes, variables=variables, named=named, hypotheses=hypotheses, spare=spare)

    def rewritten(self, bindings: Mapping[Node, Node]) -> "Claim":
        """With sizes or variables replaced. Other variables keep their names and follow the new sizes."""
        bindings = dict(bindings)
        variables = []
        for old in self.variables:
            if old.node not in bindings:
                variables.append(replace(old, sizes=tuple(substitute(size, bindings) for size in old.sizes)))
                bindings[old.node] = variables[-1].node
        return replace(
            self,
            sizes=tuple(size for size in self.sizes if size not in bindings),
            variables=tuple(variables),
            named=tuple(substitute(node, bindings) for node in self.named),
            spare=tuple(substitute(node, bindings) for node in self.spare),
            hypotheses=tuple(Hypothesis(substitute(h.node, bindings), h.label) for h in self.hypotheses),
            conclusions=tuple(substitute(node, bindings) for node in self.conclusions),
        )

    def widened(self, old: Variable) -> "Claim":
        """With one variable of the next wider kind."""
        new = old.of_kind(old.kind.wider)
        wider = self.rewritten({old.node: new.node})
        return replace(wider, variables=tuple(new if each is old else each for each in self.variables))

    def as_formula(self) -> Node:
        """The whole claim as one statement about its variables, for a proof to cite."""
        assert self.owes_definedness
        positive = [apply(":>=", size, number(1)) for size in self.sizes]
        symmetric = [apply("is_symmetric", each.node) for each in self.variables if each.kind.symmetry == 1]
        shown = all_of(statement for _, statement in self.duties)
        return implication([node for node in (*positive, *symmetric, *self.premises) if node is not TRUE], shown)

    def lines(self) -> list[str]:
        """The claim as it was understood, in the language itself."""
        grouped: dict[str, list[str]] = {}
        for each in self.variables:
            grouped.setdefault(each.declared_as, []).append(each.name)
        lines = [f"let {', '.join(names)}: {kind}" for kind, names in grouped.items()]
        in_shapes = set(walk(*(size for each in self.variables for size in each.sizes)))
        if loose := [size.name for size in self.sizes if size not in in_shapes]:
            lines.append(f"let {', '.join(loose)}: size")
        lines += filter(None, map(naming_line, self.named))
        lines += [f"assume {h.label + ': ' if h.label else ''}{as_text(h.node)}" for h in self.hypotheses]
        return lines + [f"show {as_text(node)}" for node in self.conclusions]


def _can_always_be_met(size: Node, bounds: Mapping[Node, set[Node]], sizes: Iterable[Node]) -> bool:
    """Whether, evidently, some value of this size meets its bounds whatever the other sizes are."""
    its = [part for part, free in bounds.items() if size in free]
    values = [number(1), *(other for other in sizes if other is not size)]
    return not its or (len(its) == 1 and any(simplified(substitute(its[0], {size: v})) is TRUE for v in values))


def requirements_of(nodes: Iterable[Node]) -> list[Requirement]:
    return list(dict.fromkeys(need for node in nodes for need in requirements(node)))


def naming_line(node: Node) -> str:
    """The `let` or `obtain` behind a name; nothing for the later names of one `obtain`."""
    if node.op == "defined":
        return f"let {node.name} = {as_text(node.args[0])}"
    key, names, place = node.data
    call = f"{key.partition(':')[0]}({', '.join(map(as_text, node.args))})"
    return "" if place else f"obtain {', '.join(names)} from {call}"


def naming_formula(node: Node) -> tuple[str, str] | None:
    """The same line as text and as LaTeX."""
    if not (text := naming_line(node)):
        return None
    if node.op == "defined":
        return text, rf"{as_latex(node)} \coloneq {as_latex(node.args[0])}"
    names, arguments = (r",\,".join(map(as_latex, nodes)) for nodes in (siblings(node), node.args))
    function = node.data[0].partition(":")[0].replace("_", " ")
    return text, rf"{names} \;\text{{from {function}}}\left({arguments}\right)"
