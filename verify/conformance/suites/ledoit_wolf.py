"""`f(X)`: Ledoit and Wolf's shrunk covariance matrix."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from verify import certified
from verify.conformance import truth
from verify.conformance.inputs import matrices
from verify.conformance.inputs.designs import Draw
from verify.conformance.model import Answer, Array, Convention, Inputs, Known, Measure, Rules, Suite, needs
from verify.conformance.targets.estimators import attributes, sized
from verify.methods.shrinkage import shrink


@dataclass(frozen=True, kw_only=True)
class Truth(Known):
    #: The largest variance, which the covariance's errors are measured against.
    unit: float


def _fourth_moment(X: Array) -> Fraction:
    """The mean of |x_t - mean|^4, exactly."""
    mantissas, exponents = np.frexp(X)
    least = int(exponents.min())
    whole = np.ldexp(mantissas, 53).astype(np.int64).astype(object) << (exponents - least).astype(object)
    squares = ((len(X) * whole - whole.sum(axis=0)) ** 2).sum(axis=1)
    return Fraction((squares**2).sum(), len(X) ** 5) * Fraction(16) ** (least - 53)


def solve(inputs: Inputs, rules: Rules, convention: Convention) -> Truth | None:
    X = inputs["X"]
    rows, columns = X.shape
    if rows < 2:
        return None
    products, denominator = certified.moments(X).covariance_ratio(0)
    sample, constant = (products / denominator).astype(float), truth.constant_columns(X)
    unit = float(sample.max()) or float(np.abs(X).max()) ** 2 or 1.0
    squares, fourth = Fraction((products**2).sum(), denominator**2), _fourth_moment(X)
    dispersion = squares - Fraction(products.trace(), denominator) ** 2 / columns
    intensity = float(min((fourth - squares) / rows / dispersion, 1)) if dispersion else 0.0
    tolerance = rules.tolerance(max(X.shape), truth.offset(X))
    # The intensity is a quotient of two differences, either of which may cancel.
    loose = min(tolerance * float((fourth / rows + squares) / dispersion), 1.0) if dispersion else 1.0
    distance = float(dispersion / Fraction(unit) ** 2) ** 0.5
    expected = {"covariance": (shrink(sample, intensity), (tolerance + loose * distance) * unit)}
    return Truth(
        tolerance=tolerance,
        degenerate=bool(constant.any()),
        undefined=("covariance", "shrinkage") if constant.all() else ("shrinkage",) if loose == 1 else (),
        expected=expected | {"shrinkage": (intensity, loose)},
        unit=unit,
    )


@needs("covariance")
def covariance(answer: Answer, known: Truth) -> Measure:
    """The covariance is (1 - shrinkage) S + shrinkage (tr S / p) I, for the centred S with divisor T."""
    true, tolerance = known.expected["covariance"]
    return (answer["covariance"] - true) / known.unit, tolerance / known.unit


@needs("shrinkage")
def shrinkage(answer: Answer, known: Truth) -> Measure:
    """The shrinkage is Ledoit and Wolf's, capped at 1."""
    true, tolerance = known.expected["shrinkage"]
    return answer["shrinkage"] - true, tolerance


def ordinary(draw: Draw) -> Iterator[Inputs]:
    for rows, columns in ((12, 4), (64, 5), (25, 3)):
        yield {"X": draw.data(rows, columns) * np.linspace(0.5, 2, columns)}
    half = draw.data(10, 3)
    yield {"X": np.stack([half, -half], axis=1).reshape(20, 3)}  # Its mean stays 0 when it is rounded to integers.


def nearly_spherical(draw: Draw) -> Iterator[Inputs]:
    """The shrinkage is not capped at 1, or the distance to the target is divided by when it is zero."""
    for values in ([1.1, 1, 0.9], [1.01, 1, 1, 1], [1.6, 1, 0.8]):
        yield {"X": draw.spectral(10, len(values), values)}


def fit(estimator: Any, X: Array) -> dict[str, Any]:
    model = sized(estimator)
    model.fit(X)
    return attributes(model, covariance="covariance_", shrinkage="shrinkage_")


_, shapes, *families = matrices.families(lambda draw, X: [{"X": X}])

suite = Suite(
    name="ledoit_wolf",
    arguments={"X": ("T", "p")},
    keys={"covariance": ("p", "p"), "shrinkage": ()},
    solve=solve,
    checks=(covariance, shrinkage),
    ordinary=ordinary,
    shapes=shapes,
    families=(nearly_spherical, *families),
    build=lambda draw, structure: {"X": matrices.built(draw, structure)},
    centres=True,
    reach=240,
    estimator=fit,
)
