"""Make a counterexample small enough to check by hand."""

import math
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from flint import fmpq

from verify.arithmetic.base import Matrix
from verify.arithmetic.inputs import exact_matrix
from verify.language.claim import Claim, Variable
from verify.sampling.draws import filled

_MOST_TRIALS = 500
_LARGE_SIDE = 6


def complexity(inputs: dict[str, Any]) -> tuple[int, int]:
    """The sizes first, then how long the entries are to write."""
    matrices = [A for name, A in inputs.items() if isinstance(A, np.ndarray) and name.isidentifier()]
    sizes = sum(value for value in inputs.values() if isinstance(value, int))
    return sizes, sum(_cost(entry) for A in matrices for entry in A.flat)


def weight(inputs: dict[str, Any]) -> int:
    """Trying a large input is the work of this many small ones."""
    return 1 + sum(A.size for A in inputs.values() if isinstance(A, np.ndarray)) // 500


def _cost(entry: Any) -> int:
    if type(entry) is not fmpq:
        return 20 * len(str(entry))
    return int(2 * entry.p.bit_length() + 4 * (entry.q.bit_length() - 1) + (entry < 0))


def shrunk(claim: Claim, inputs: dict[str, Any], still_fails: Callable[[dict[str, Any]], bool]) -> dict[str, Any]:
    trials, improved, least = 0, True, complexity(inputs)
    while improved:
        improved = False
        for step in (_smaller_sizes, _corners, _simpler_matrices, _simpler_entries):
            best = [inputs]  # A step reads the latest best as it goes, so that one pass can take many small gains.
            for simpler in step(claim, best):
                if (own := complexity(simpler)) < least:
                    if (trials := trials + min(weight(simpler), _MOST_TRIALS // 10)) > _MOST_TRIALS:
                        return best[0]
                    if still_fails(simpler):
                        best[0], improved, least = simpler, True, own
            inputs = best[0]
    return inputs


def _smaller_sizes(claim: Claim, best: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Drop one index of one size, or of all the sizes at once."""
    names = [size.name for size in claim.sizes]
    for lowered in [*([name] for name in names), names]:
        for index in reversed(range(min((best[0][name] for name in lowered), default=0))):
            smaller = best[0] | {name: best[0][name] - 1 for name in lowered}
            shapes = {v.name: [side.value(smaller) for side in v.node.dimensions] for v in claim.variables}
            if all(smaller[name] > 0 for name in lowered) and all(min(shape) > 0 for shape in shapes.values()):
                cut = {name: _without(smaller[name], index, shape) for name, shape in shapes.items()}
                if all(list(cut[name].shape) == shape for name, shape in shapes.items()):
                    yield smaller | cut


def _without(A: Matrix, index: int, shape: list[int]) -> Matrix:
    for axis, wanted in enumerate(shape):
        if A.shape[axis] > wanted:
            A = np.delete(A, min(index, A.shape[axis] - 1), axis)[(slice(None),) * axis + (slice(wanted),)]
    return A


def _rational_variables(claim: Claim, inputs: dict[str, Any]) -> list[Variable]:
    return [each for each in claim.variables if all(type(x) is fmpq for x in inputs[each.name].flat)]


def _corners(claim: Claim, best: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Where a large size is fixed, keep only the top left corner of each matrix, within zeros or an identity."""
    variables = [each for each in _rational_variables(claim, best[0]) if max(best[0][each.name].shape) > _LARGE_SIDE]
    for side, rest in product((1, 2, 3, 4, 6) if variables else (), (0, 1)):
        cut = {}
        for each in variables:
            A = best[0][each.name]
            cut[each.name] = exact_matrix(rest * np.eye(len(A), A.shape[1], dtype=int))
            cut[each.name][:side, :side] = A[:side, :side]
        yield best[0] | cut


def _simpler_matrices(claim: Claim, best: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    variables = _rational_variables(claim, best[0])
    yield best[0] | {each.name: _whole(best[0][each.name]) for each in variables}
    for each in variables:
        A = best[0][each.name]
        top = max(abs(A).flat) or 1
        rounded = [_rounded(A * n / top) for n in (1, 2, 5, 10)] + [_rounded(A * n) / n for n in (10, 100, 1000, 10**5)]
        for B in (A * 0, filled(len(A), A.shape[1], lambda i, j: i == j), _whole(A), -A, *rounded):
            yield best[0] | {each.name: B}


def _rounded(A: Matrix) -> Matrix:
    return filled(len(A), A.shape[1], lambda i, j: round(A[i, j]))


def _whole(A: Matrix) -> Matrix:
    common = fmpq(math.gcd(*(int(x.p) for x in A.flat)) or 1, math.lcm(*(int(x.q) for x in A.flat)))
    return np.asarray(A / common)


def _simpler_entries(claim: Claim, best: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for each in _rational_variables(claim, best[0]):
        for i, j in np.ndindex(best[0][each.name].shape):
            x = best[0][each.name][i, j]
            near = (fmpq(whole(x * n), n) for n in (2, 10, 100, 1000) for whole in (fmpq.floor, fmpq.ceil))
            values = dict.fromkeys(map(fmpq, (0, 1, -1, round(x / 2), round(x), -x, *near)))
            for value in (value for value in values if _cost(value) < _cost(best[0][each.name][i, j])):
                A = best[0][each.name].copy()
                A[i, j] = value
                if each.kind.symmetry and i != j:
                    A[j, i] = value * each.kind.symmetry
                yield best[0] | {each.name: A}
