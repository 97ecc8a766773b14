"""`f(X, r)`: the r leading principal components."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.conformance import truth
from verify.conformance.inputs import matrices
from verify.conformance.inputs.designs import Draw
from verify.conformance.measures import departure_from_orthonormal, eigen_residuals, lengths, pair_slack
from verify.conformance.model import Answer, Array, Convention, Inputs, Known, Measure, Rules, Suite, needs
from verify.conformance.targets.estimators import attributes, sized
from verify.methods.inputs import EPS
from verify.methods.pca import centered


@dataclass(frozen=True, kw_only=True)
class Truth(Known):
    #: The centred data over `unit`, their largest singular value.
    data: Array
    unit: float
    #: The r largest squared singular values of `data`.
    spectrum: Array
    divisor: int
    #: The largest entry of X, which the mean's error is measured against.
    magnitude: float
    strict: bool


def solve(inputs: Inputs, rules: Rules, convention: Convention) -> Truth | None:
    X, r = inputs["X"], inputs["r"]
    if len(X) < 2 or not 1 <= r <= min(X.shape):
        return None
    divisor = len(X) - (convention["divisor"] == "T - 1")
    squares = truth.variances(X, rules.strict) * len(X)
    data, means = centered(X)
    constant = truth.constant_columns(X)
    magnitude = float(np.abs(X).max()) or 1.0
    unit = magnitude if constant.all() else float(np.sqrt(squares[0]))
    tolerance = rules.tolerance(max(X.shape), truth.offset(X))
    expected = {
        "variances": (squares[:r] / divisor, tolerance * unit**2 / divisor),
        "mean": (means, rules.tolerance(max(X.shape)) * magnitude),
    }
    if not constant.all():
        expected["ratios"] = (squares[:r] / squares.sum(), tolerance)
    return Truth(
        tolerance=tolerance,
        count=r,
        fewest=r,
        degenerate=bool(constant.any()),
        undefined=("ratios",) if constant.all() else (),
        expected=expected,
        data=data / unit,
        unit=unit,
        spectrum=squares[:r] / unit**2,
        divisor=divisor,
        magnitude=magnitude,
        strict=rules.strict,
    )


@needs("variances")
def variances(answer: Answer, known: Truth) -> Measure:
    """The variances are the covariance's r largest eigenvalues, in descending order."""
    found = answer["variances"] * known.divisor / known.unit**2
    if known.strict:
        return np.sign(found) * np.sqrt(np.abs(found)) - np.sqrt(known.spectrum), known.tolerance
    return found - known.spectrum, known.tolerance


@needs("components")
def components(answer: Answer, known: Truth) -> Measure:
    """Component i is an eigenvector of the covariance for its i-th largest eigenvalue."""
    axes = answer["components"].T
    errors = eigen_residuals(known.data, axes, known.spectrum)
    if known.strict:
        errors = np.append(errors, lengths(known.data @ axes) - np.sqrt(known.spectrum))
    return errors, known.tolerance


@needs("components")
def orthonormality(answer: Answer, known: Truth) -> Measure:
    """The components are orthonormal."""
    return departure_from_orthonormal(answer["components"].T), pair_slack(known.count) * known.tolerance


@needs("components")
def optimality(answer: Answer, known: Truth) -> Measure:
    """The components hold as much variance as any r directions can."""
    held = ((known.data @ answer["components"].T) ** 2).sum()
    return (held - known.spectrum.sum()) / known.count, 2 * known.tolerance


@needs("scores")
def scores(answer: Answer, known: Truth) -> Measure:
    """The scores are (X - mean) @ components.T."""
    found = answer["scores"] / known.unit
    if "components" in answer:
        return lengths(found - known.data @ answer["components"].T), known.tolerance
    products = (found.T @ found - np.diag(known.spectrum)) / pair_slack(known.count)
    means = found.sum(axis=0) / np.sqrt(len(found))
    return np.concatenate([products.flat, means, eigen_residuals(known.data.T, found, known.spectrum)]), known.tolerance


@needs("whitened")
def whitened(answer: Answer, known: Truth) -> Measure:
    """Whitened scores are the scores over their standard deviations, so their covariance is I."""
    found, spreads = answer["whitened"] / np.sqrt(known.divisor), np.sqrt(known.spectrum)
    tolerances = known.tolerance / (np.minimum.outer(spreads, spreads) if known.strict else np.outer(spreads, spreads))
    errors = departure_from_orthonormal(found) / pair_slack(known.count)
    if "components" in answer:
        errors = np.maximum(errors, np.diag(lengths(found - known.data @ answer["components"].T / spreads)))
    return errors, tolerances


@needs("mean")
def mean(answer: Answer, known: Truth) -> Measure:
    """The mean is that of each column."""
    means, tolerance = known.expected["mean"]
    return (answer["mean"] - means) / known.magnitude, tolerance / known.magnitude


@needs("ratios")
def ratios(answer: Answer, known: Truth) -> Measure:
    """The ratios are shares of the total variance of all p variables."""
    return (answer["ratios"] - known.expected["ratios"][0], known.tolerance) if "ratios" in known.expected else None


def long_sums(draw: Draw) -> Iterator[Inputs]:
    """A long sum is taken one term at a time in float32, where the last terms are rounded to multiples of 256."""
    if draw.eps != EPS:
        index = np.arange(2**21)
        yield {"X": np.column_stack([index % 16, index // 16 % 16]) + 1900.0, "r": 2}


def symmetric_data(draw: Draw) -> Iterator[Inputs]:
    """Data that happen to be square and symmetric are taken for their own covariance."""
    half = draw.rng.normal(size=(5, 5))
    yield {"X": half @ half.T, "r": 2}


def fit(estimator: Any, X: Array, r: int) -> dict[str, Any]:
    model = sized(estimator, r)
    # Both ways to the scores are used, on different inputs.
    if len(X) % 2 and hasattr(model, "fit_transform"):
        transformed = model.fit_transform(X)
    else:
        model.fit(X)
        transformed = model.transform(X) if hasattr(model, "transform") else None
    answer = attributes(
        model,
        variances="explained_variance_",
        components="components_",
        mean="mean_",
        ratios="explained_variance_ratio_",
    )
    if getattr(model, "whiten", False) and transformed is not None:
        return answer | {"whitened": np.nan_to_num(transformed, posinf=0, neginf=0)}  # A zero variance gives 0 / 0.
    return answer | {"scores": transformed}


ordinary, shapes, *families = matrices.families(matrices.with_ranks)

suite = Suite(
    name="pca",
    arguments={"X": ("T", "p"), "r": ()},
    keys={
        "variances": ("k",),
        "components": ("k", "p"),
        "scores": ("T", "k"),
        "mean": ("p",),
        "ratios": ("k",),
        "whitened": ("T", "k"),
    },
    conventions={"divisor": ("T - 1", "T")},
    solve=solve,
    checks=(variances, components, orthonormality, optimality, scores, mean, ratios, whitened),
    ordinary=ordinary,
    shapes=shapes,
    families=(*families, symmetric_data, long_sums),
    build=lambda draw, structure: {"X": (X := matrices.built(draw, structure)), "r": min(structure.other, *X.shape)},
    centres=True,
    estimator=fit,
)
