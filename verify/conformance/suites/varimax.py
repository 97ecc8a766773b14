"""`f(L)`: the orthogonal rotation of the loadings that maximises the varimax criterion."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from verify.conformance import truth
from verify.conformance.inputs import loadings
from verify.conformance.inputs.designs import Draw
from verify.conformance.measures import departure_from_orthonormal
from verify.conformance.model import Answer, Array, Convention, Inputs, Measure, Rules, Suite, needs
from verify.conformance.targets.estimators import attributes, sized
from verify.methods.rotation import best_planar_turn, varimax, varimax_criterion

#: Every varimax is an iteration that stops somewhere. A gain this small is a turn of about 2e-4 radians.
_CONVERGED = 1e-7
_MOST_ENTRIES_TO_SEARCH = 80


@dataclass(frozen=True, kw_only=True)
class Truth(truth.Loadings):
    kaiser: bool
    #: The mean fourth power of the rows' lengths, which bounds the criterion; None where that is not defined.
    ceiling: float | None
    gain_tolerance: float


def solve(inputs: Inputs, rules: Rules, convention: Convention) -> Truth | None:
    known = truth.loadings(inputs["L"], rules, "loadings @ loadings.T")
    if known is None:
        return None
    kaiser = convention["normalisation"] == "Kaiser"
    ceiling: float | None = 1.0 if kaiser else float(((known.given**2).sum(axis=1) ** 2).mean())
    if kaiser and known.degenerate:  # A row of zeros cannot be normalised.
        known, ceiling = replace(known, undefined=("loadings", "rotation")), None
    gain_tolerance = known.tolerance if rules.strict else max(known.tolerance, _CONVERGED)
    return Truth(**vars(known), kaiser=kaiser, ceiling=ceiling, gain_tolerance=gain_tolerance)


@needs("loadings")
def communalities(answer: Answer, known: Truth) -> Measure:
    """The loadings are a rotation of L: loadings @ loadings.T = L @ L.T."""
    found = answer["loadings"] / known.unit
    return found @ found.T - known.given @ known.given.T, known.tolerance


@needs("loadings")
def optimality(answer: Answer, known: Truth) -> Measure:
    """No turn of two columns raises the varimax criterion."""
    if known.ceiling is None:
        return None
    found = np.clip(answer["loadings"] / known.unit, -1e9, 1e9)
    return best_planar_turn(found, kaiser=known.kaiser).gain / known.ceiling, known.gain_tolerance


@needs("rotation")
def orthogonality(answer: Answer, known: Truth) -> Measure:
    """The rotation is an orthogonal matrix."""
    return departure_from_orthonormal(answer["rotation"]), known.tolerance


@needs("loadings", "rotation")
def rotation(answer: Answer, known: Truth) -> Measure:
    """loadings = L @ rotation, in the same order and with the same signs."""
    return answer["loadings"] / known.unit - known.given @ answer["rotation"], known.tolerance


def lower_maximum(answer: Answer, known: Truth) -> str:
    factors = known.given.shape[1]
    if factors < 3 or known.ceiling is None or known.given.size > _MOST_ENTRIES_TO_SEARCH:
        return ""
    starts = (known.given, known.given @ Draw(np.random.default_rng(0)).basis(factors, factors))
    rivals = [answer["loadings"] / known.unit, *(varimax(start, kaiser=known.kaiser).loadings for start in starts)]
    found, *others = (varimax_criterion(rival, kaiser=known.kaiser) / known.ceiling for rival in rivals)
    is_lower = max(others) > found + max(1e-4, known.gain_tolerance)
    return "stopped at a local maximum below another one" if is_lower else ""


def fit(estimator: Any, L: Array) -> dict[str, Any]:
    model = sized(estimator)
    return {"loadings": model.fit_transform(L)} | attributes(model, rotation="rotation_")


suite = Suite(
    name="varimax",
    arguments={"L": ("p", "m")},
    keys={"loadings": ("p", "m"), "rotation": ("m", "m")},
    conventions={"normalisation": ("Kaiser", "none")},
    solve=solve,
    checks=(communalities, optimality, orthogonality, rotation),
    ordinary=loadings.ordinary,
    shapes=loadings.shapes,
    families=loadings.FAMILIES,
    build=loadings.build,
    reach=240,
    estimator=fit,
    remark=lower_maximum,
)
