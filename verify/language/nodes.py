"""The shape-checked tree. Nodes are interned, so equal expressions are one object and are evaluated once."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, reduce
from typing import Any

from flint import fmpq

from verify.language.operations import OPERATIONS
from verify.language.sizes import SCALAR, Least, Shape, Size


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """`op` is a key of the table of operations, or one of these, with `data` as shown:

    number (a fmpq), size (its name), variable (its name and whether it is symmetric), defined (the name given to
    its one argument), obtained (the decomposition's key, the names bound, and which of them this is).
    """

    op: str
    args: tuple["Node", ...]
    data: Any
    #: None for a truth value.
    shape: Shape | None
    #: Its value as a size, if it is made of sizes and integers alone.
    size: Size | None = field(init=False)
    depth: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", _size_of(self))
        object.__setattr__(self, "depth", 1 + max((arg.depth for arg in self.args), default=0))

    @property
    def is_scalar(self) -> bool:
        return self.shape == SCALAR

    @property
    def dimensions(self) -> Shape:
        assert self.shape is not None
        return self.shape

    @property
    def name(self) -> str:
        match self.op:
            case "variable":
                return str(self.data[0])
            case "obtained":
                return str(self.data[1][self.data[2]])
        return str(self.data)


interned = cache(Node)


def apply(op: str, *args: Node) -> Node:
    """Raises `signatures.Mismatch` if the shapes do not fit."""
    return interned(op, args, None, OPERATIONS[op].signature.result_shape(args))


def number(value: int | fmpq) -> Node:
    return apply(":-", number(-value)) if value < 0 else interned("number", (), fmpq(value), SCALAR)


def size_name(name: str) -> Node:
    return interned("size", (), name, SCALAR)


def variable(name: str, shape: Shape, symmetric: bool = False) -> Node:
    return interned("variable", (), (name, symmetric), shape)


def defined(name: str, body: Node) -> Node:
    return interned("defined", (body,), name, body.shape)


def obtained(data: tuple[str, tuple[str, ...], int], args: tuple[Node, ...]) -> Node:
    from verify.language.decompositions import DECOMPOSITIONS

    return interned("obtained", args, data, DECOMPOSITIONS[data[0]].shapes(args)[data[2]])


def all_of(conditions: Iterable[Node]) -> Node:
    """With no conditions, this is true."""
    distinct = tuple(dict.fromkeys(conditions))
    return distinct[0] if len(distinct) == 1 else apply(":and", *distinct)


def implication(premises: Iterable[Node], conclusion: Node) -> Node:
    premise = all_of(premises)
    return conclusion if premise is TRUE else apply("implies", premise, conclusion)


@cache
def conjuncts(node: Node, through_chains: bool = True) -> tuple[Node, ...]:
    if node.op in (":and", "defined") or (node.op == ":chain" and through_chains):
        return tuple(dict.fromkeys(part for arg in node.args for part in conjuncts(arg, through_chains)))
    return (node,)


def walk(*roots: Node) -> Iterator[Node]:
    """Each node once, arguments first."""
    seen: set[Node] = set()

    def visit(node: Node) -> Iterator[Node]:
        if node not in seen:
            seen.add(node)
            for arg in node.args:
                yield from visit(arg)
            yield node

    for root in roots:
        yield from visit(root)


def substitute(root: Node, bindings: Mapping[Node, Node]) -> Node:
    """Replace nodes, and work out the shapes again."""
    done = dict(bindings)

    def visit(node: Node) -> Node:
        if node not in done:
            args = tuple(map(visit, node.args))
            if args == node.args:
                done[node] = node
            elif node.op in OPERATIONS:
                done[node] = apply(node.op, *args)
            else:
                done[node] = defined(node.data, *args) if node.op == "defined" else obtained(node.data, args)
        return done[node]

    return visit(root)


@cache
def from_size(size: Size) -> Node:
    def atom(part: str | Least) -> Node:
        return (
            size_name(part) if isinstance(part, str) else apply("min:two", *map(from_size, (part.first, part.second)))
        )

    terms = []
    for monomial, count in size.terms:
        factors = ([] if monomial and abs(count) == 1 else [number(abs(count))]) + list(map(atom, monomial))
        term = reduce(lambda left, right: apply(":*", left, right), factors)
        terms.append(apply(":-", term) if count < 0 else term)
    return apply(":+", *terms) if len(terms) > 1 else terms[0] if terms else number(0)


def _bulk(size: Size) -> int:
    return sum(len(monomial) + count.bit_length() for monomial, count in size.terms)


def _size_of(node: Node) -> Size | None:
    if node.op == "number":
        return Size.of(int(node.data.p)) if node.data.q == 1 else None
    if node.op == "size":
        return Size.of(node.data)
    sizes = [arg.size for arg in node.args if arg.size is not None]
    if len(sizes) != len(node.args):
        return None
    match node.op:
        case ":+" | "defined":
            return reduce(Size.__add__, sizes)
        case ":-":
            return -sizes[0]
        case ":*" if _bulk(sizes[0]) * _bulk(sizes[1]) <= 4096:  # Repeated squaring must not explode.
            return sizes[0] * sizes[1]
        case "min:two":
            return sizes[0].least(sizes[1])
        case ":**" if (base := sizes[0].constant) is not None and (power := sizes[1].constant) is not None:
            return Size.of(base**power) if 0 <= power * max(base.bit_length(), 1) <= 4096 else None
    return None


TRUE = all_of(())
