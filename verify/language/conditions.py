"""What must hold for an expression to be defined, and what is evident from its form alone."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache

from verify.language.nodes import TRUE, Node, all_of, apply, conjuncts, implication
from verify.language.operations import OPERATIONS
from verify.language.printing import as_text
from verify.language.sizes import ONE
from verify.language.templates import domain, expansion, named_arguments, row_of


@dataclass(frozen=True)
class Requirement:
    #: The operation that needs it.
    node: Node
    condition: Node
    is_symmetry: bool = False
    #: `and` and `or` go from left to right, so the operation is reached only where these hold.
    guards: tuple[Node, ...] = ()

    @property
    def formula(self) -> Node:
        return implication(self.guards, self.condition)

    def __str__(self) -> str:
        where = f" where {as_text(all_of(self.guards))}" if self.guards else ""
        row = row_of(self.node)
        assert row is not None
        if self.is_symmetry:
            return f"{as_text(self.node.args[0])} is symmetric{where}"
        if not row.words:
            return as_text(self.condition) + where
        names = named_arguments(row.takes, self.node.args) | {"Y": self.node}
        return row.words.format_map({name: as_text(node) for name, node in names.items()}) + where


@cache
def own_requirements(node: Node) -> tuple[Requirement, ...]:
    """Those of this one operation, without the ones that are evident."""
    row, found = row_of(node), []
    if row and row.needs_symmetry and not is_evidently_symmetric(node.args[0]):
        found.append(Requirement(node, apply("is_symmetric", node.args[0]), is_symmetry=True))
    if (condition := simplified(domain(node))) is not TRUE:
        found.append(Requirement(node, condition))
    return tuple(found)


@cache
def requirements(node: Node) -> tuple[Requirement, ...]:
    """Those of the whole expression, in the order in which evaluation meets them."""
    found: dict[Requirement, None] = {}
    guards: tuple[Node, ...] = ()
    for arg in node.args:
        for each in requirements(arg):
            if each not in found:
                found[replace(each, guards=guards + each.guards) if guards else each] = None
        if node.op in (":and", "implies", ":or"):
            guards += (apply(":not", arg) if node.op == ":or" else arg,)
    return (*found, *own_requirements(node))


def simplified(condition: Node) -> Node:
    """The condition without the parts that follow from sizes being positive."""
    if condition.op == ":or":
        options = [simplified(option) for option in condition.args if _evident_truth(option) is not False]
        if TRUE in options or len(options) == 1:
            return TRUE if TRUE in options else options[0]
        return apply(":or", *options) if options else condition
    return all_of(part for part in conjuncts(condition) if not _evident_truth(part))


def _evident_truth(node: Node) -> bool | None:
    if node.op not in (":<", ":<=", ":>", ":>=", ":==", ":!="):
        return None
    left, right = node.args[::-1] if ">" in node.op else node.args
    if left.op == right.op == "number":
        sign = int(right.data > left.data) - int(right.data < left.data)
        return {":==": sign == 0, ":!=": sign != 0}.get(node.op, sign > 0 or (sign == 0 and "=" in node.op))
    if left.size is None or right.size is None:
        return None
    room = right.size - left.size
    if node.op in (":==", ":!="):
        differs = room.at_least(1) or (-room).at_least(1)
        return differs == (node.op == ":!=") if differs or room.constant == 0 else None
    room = room if "=" in node.op else room - ONE
    return True if room.at_least(0) else False if (-room).at_least(1) else None


def is_evidently_symmetric(node: Node) -> bool:
    """Whether transposing gives the same expression. Balls could never show that, and floats only nearly."""
    return _outline(node, False) == _outline(node, True)


@cache
def _outline(node: Node, transposed: bool) -> tuple[Hashable, ...]:
    """The factors of a product, each as a small number that equal expressions share."""
    row = OPERATIONS.get(node.op)
    square_fill = node.op in ("ones", "zeros") and node.dimensions[0] is node.dimensions[1]
    if node.is_scalar or square_fill or (row and row.transposing == "symmetric"):
        return (node,)
    if node.op == "variable" and node.data[1]:
        return (node,)
    if (body := expansion(node)) is not None:
        return _outline(body, transposed)
    if node.op == ":T":
        return _outline(node.args[0], not transposed)
    if node.op == ":@":
        first, second = node.args[::-1] if transposed else node.args
        factors = _outline(first, transposed) + _outline(second, transposed)
        return factors if len(factors) < 1000 else (_label(factors),)  # Repeated squaring must not explode.
    if node.op in (":beside", ":above"):
        return (_label(_cells(node, transposed)),)
    if not row or row.transposing != "commutes":
        return ((node, transposed),)
    parts = [_label(_outline(arg, transposed)) for arg in node.args]
    return (_label((node.op, frozenset(Counter(parts).items()) if node.op == ":+" else tuple(parts))),)


def _cells(node: Node, transposed: bool) -> frozenset[Hashable]:
    """Each block with the place where it starts."""
    cells: set[Hashable] = set()
    waiting = [(node, ONE, ONE)]
    while waiting:
        part, row, column = waiting.pop()
        if part.op in (":beside", ":above"):
            height, width = part.args[0].dimensions
            after = (row, column + width) if part.op == ":beside" else (row + height, column)
            waiting += [(part.args[0], row, column), (part.args[1], *after)]
        else:
            cells.add((_outline(part, transposed), (column, row) if transposed else (row, column)))
    return frozenset(cells)


_LABELS: dict[Hashable, int] = {}


def _label(outline: Hashable) -> int:
    return _LABELS.setdefault(outline, len(_LABELS))
