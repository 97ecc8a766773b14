"""`f(X, r)`: the r largest singular values, and their vectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify import certified
from verify.conformance.inputs import matrices
from verify.conformance.inputs.designs import Draw
from verify.conformance.measures import departure_from_orthonormal, eigen_residuals, lengths
from verify.conformance.model import Answer, Array, Convention, Inputs, Known, Measure, Rules, Suite, needs
from verify.conformance.targets.estimators import attributes, sized


@dataclass(frozen=True, kw_only=True)
class Truth(Known):
    #: X and its r largest singular values, over `unit`, the largest.
    data: Array
    spectrum: Array
    unit: float


def solve(inputs: Inputs, rules: Rules, convention: Convention) -> Truth | None:
    X, r = inputs["X"], inputs["r"]
    if not 1 <= r <= min(X.shape):
        return None
    spectrum = certified.svd(X).values[:r]
    unit, tolerance = float(spectrum[0]) if X.any() else 1.0, rules.tolerance(max(X.shape))
    return Truth(
        tolerance=tolerance,
        count=r,
        fewest=r,
        degenerate=not X.any(),
        expected={"s": (spectrum, tolerance * unit)},
        data=X / unit,
        spectrum=spectrum / unit,
        unit=unit,
    )


@needs("s")
def values(answer: Answer, known: Truth) -> Measure:
    """s holds the r largest singular values, in descending order."""
    return answer["s"] / known.unit - known.spectrum, known.tolerance


def _one_side(data: Array, vectors: Array, spectrum: Array) -> Array:
    return np.append(eigen_residuals(data, vectors, spectrum**2) / 2, lengths(data @ vectors) - spectrum)


@needs("u")
def left_vectors(answer: Answer, known: Truth) -> Measure:
    """Column i of u is a left singular vector for the i-th largest value."""
    return _one_side(known.data.T, answer["u"], known.spectrum), known.tolerance


@needs("vt")
def right_vectors(answer: Answer, known: Truth) -> Measure:
    """Row i of vt is a right singular vector for the i-th largest value."""
    return _one_side(known.data, answer["vt"].T, known.spectrum), known.tolerance


def orthonormality(answer: Answer, known: Truth) -> Measure:
    """The columns of u are orthonormal, and so are the rows of vt."""
    sides = [answer[key] if key == "u" else answer[key].T for key in ("u", "vt") if key in answer]
    return ([departure_from_orthonormal(side) for side in sides], known.tolerance) if sides else None


@needs("u", "vt")
def pairs(answer: Answer, known: Truth) -> Measure:
    """X v = s u and X'u = s v, so the two sides agree in sign and inside ties."""
    u, v, s = answer["u"], answer["vt"].T, known.spectrum
    return [lengths(known.data @ v - u * s), lengths(known.data.T @ u - v * s)], known.tolerance


def special_matrices(draw: Draw) -> Iterator[Inputs]:
    """A shortcut for symmetric, triangular, orthogonal or one-row matrices is wrong, or taken too readily."""
    square = draw.normal(5, 5)
    for X in (square + square.T, np.triu(square), np.diag([1.0, -3, 0, 2]), np.eye(4, k=1), square[:1], -np.eye(1)):
        yield from matrices.with_ranks(draw, X)
    for exponent in (-20, -34):
        for special in (square + square.T, np.triu(square), draw.basis(5, 5)):
            yield {"X": special + draw.power(exponent) * draw.normal(5, 5), "r": 5}


def fit(estimator: Any, X: Array, r: int) -> dict[str, Any]:
    model = sized(estimator, r)
    model.fit(X)
    return attributes(model, s="singular_values_", vt="components_")


ordinary, shapes, *families = matrices.families(matrices.with_ranks)

suite = Suite(
    name="svd",
    arguments={"X": ("T", "p"), "r": ()},
    keys={"s": ("k",), "u": ("T", "k"), "vt": ("k", "p")},
    solve=solve,
    checks=(values, left_vectors, right_vectors, orthonormality, pairs),
    ordinary=ordinary,
    shapes=shapes,
    families=(special_matrices, *families),
    build=lambda draw, structure: {"X": (X := matrices.built(draw, structure)), "r": min(structure.other, *X.shape)},
    estimator=fit,
)
