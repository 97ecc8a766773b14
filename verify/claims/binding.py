"""Fit values that a person gave to the variables and sizes of a claim."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from flint import fmpq

from verify.arithmetic.base import LARGEST_SIZE, Matrix, Unsure
from verify.arithmetic.inputs import exact_matrix
from verify.claims.cases import Case
from verify.evidence import InputError
from verify.language.claim import Claim, Variable
from verify.language.evaluation import Undefined
from verify.language.kinds import KINDS
from verify.language.nodes import defined, from_size, number
from verify.language.parser import parse_expression


def constant(name: str, text: str, largest: int = LARGEST_SIZE) -> Matrix:
    """The exact value of an expression without variables."""
    node, case = parse_expression(text, Claim()), Case({})
    if node.shape is None or any((side.constant or 0) > largest for side in node.shape):
        raise InputError(f"{name} must be a number or a matrix of at most {largest} rows and columns")
    try:
        A = case.balls().value(node)
        return exact_matrix(A if case.balls().is_exact else case.exact().value(node))
    except Undefined as error:
        raise InputError(f"{name} is not defined: it needs that {error.requirement}") from None
    except Unsure as error:
        raise InputError(f"{name} cannot be computed exactly: {error}") from None


def exact_inputs(given: Mapping[str, Any]) -> dict[str, Any]:
    """Each value as an exact matrix, and each free symbol under its own name."""
    inputs = {}
    for name, value in given.items():
        try:
            inputs[name] = exact_matrix(value)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    irrational = [x for A in inputs.values() for x in A.flat if type(x) is not fmpq]
    return {symbol.name: exact_matrix(symbol) for x in irrational for symbol in x.free_symbols} | inputs


def sizes_in(claim: Claim, values: Mapping[str, Any]) -> dict[str, int]:
    """The sizes that were given, and those that the shapes of the given matrices imply."""
    sizes = {size.name: _as_size(size.name, values[size.name]) for size in claim.sizes if size.name in values}
    given = [each for each in claim.variables if each.name in values]
    for each in given:
        for side, length in zip(each.node.dimensions, values[each.name].shape, strict=True):
            if from_size(side).op == "size":
                sizes.setdefault(str(side), length)
    for each in given:
        try:
            wanted = tuple(side.value(sizes) for side in each.node.dimensions)
        except KeyError as missing:
            raise InputError(f"give the size {missing.args[0]}") from None
        if values[each.name].shape != wanted or 0 in wanted:
            shapes = (*values[each.name].shape, each.declared_as, *wanted)
            raise InputError("{} is {} x {}, but as {} it must be {} x {}".format(each.name, *shapes))
    return sizes


def _as_size(name: str, value: Any) -> int:
    if isinstance(value, int):
        return value
    entry: Any = value[0, 0] if value.size == 1 else None
    if type(entry) is not fmpq or entry.q != 1 or not 1 <= entry <= LARGEST_SIZE:
        raise InputError(f"{name} is a size: a whole number from 1 to {LARGEST_SIZE}")
    return int(entry.p)


def bound(claim: Claim, values: Mapping[str, Any]) -> dict[str, Any]:
    """The inputs of an evaluation; every variable and size of the claim must be there."""
    inputs = {**values, **sizes_in(claim, values)}
    if missing := [name for name in claim.free_names if name not in inputs]:
        raise InputError(f"{claim.name} needs a value for {', '.join(missing)}")
    for node in (node for node in claim.named if node.op == "obtained" and node.name in values):
        if values[node.name].shape != (shape := tuple(side.value(inputs) for side in node.dimensions)):
            raise InputError("{} must be {} x {}".format(node.name, *shape))
    return inputs


def concrete_scope(scope: Claim, values: Mapping[str, Any]) -> Claim:
    """The setting at these values' sizes, without its hypotheses, and with the values that it does not declare."""
    sizes = sizes_in(scope, values)
    fixed = scope.rewritten({size: number(sizes[size.name]) for size in scope.sizes if size.name in sizes})
    if computed := [node.name for node in scope.named if node.op == "defined" and node.name in values]:
        raise InputError(f"{computed[0]} is defined by the theorem, and cannot be given a value")
    extra = [
        Variable(name, KINDS["matrix"], tuple(map(number, np.shape(A))))
        for name, A in values.items()
        if name not in scope.names
    ]
    named = (*(defined(name, number(value)) for name, value in sizes.items()), *fixed.named)
    return replace(fixed, variables=(*fixed.variables, *extra), named=named, hypotheses=())
