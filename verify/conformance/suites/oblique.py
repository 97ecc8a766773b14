"""`f(L)`: an oblique rotation by any criterion, as a pattern and the factors' correlations."""

from dataclasses import replace
from typing import Any

import numpy as np

from verify.conformance import truth
from verify.conformance.inputs import loadings
from verify.conformance.model import Answer, Array, Convention, Inputs, Measure, Rules, Suite, needs
from verify.conformance.targets.estimators import attributes, sized

#: Promax takes fourth powers and then inverts a cross-product, so mild dependence already defeats it.
_NEARLY_DEPENDENT = 30


def solve(inputs: Inputs, rules: Rules, convention: Convention) -> truth.Loadings | None:
    known = truth.loadings(inputs["L"], rules, "loadings @ phi @ loadings.T")
    if known and (known.degenerate or np.linalg.cond(known.given) > _NEARLY_DEPENDENT):
        return replace(known, degenerate=True, undefined=("loadings", "phi"))
    return known


def _allowance(phi: Array, known: truth.Loadings) -> float:
    """phi is an inverse, so its condition counts; but on an ordinary input a singular phi excuses nothing."""
    tolerance = known.tolerance * float(np.nan_to_num(np.linalg.cond(phi), nan=np.inf))
    return tolerance if known.degenerate else min(tolerance, max(known.tolerance, 1e-2))


@needs("phi")
def phi(answer: Answer, known: truth.Loadings) -> Measure:
    """phi is a correlation matrix: symmetric, with ones on its diagonal and no negative eigenvalue."""
    found = answer["phi"]
    negative = np.minimum(np.linalg.eigvalsh(found / 2 + found.T / 2), 0)
    return np.concatenate([(found - found.T).flat, found.diagonal() - 1, negative]), _allowance(found, known)


@needs("loadings", "phi")
def common_part(answer: Answer, known: truth.Loadings) -> Measure:
    """loadings @ phi @ loadings.T = L @ L.T, so the two keys have one order and one set of signs."""
    found = answer["loadings"] / known.unit
    return found @ answer["phi"] @ found.T - known.given @ known.given.T, _allowance(answer["phi"], known)


def fit(estimator: Any, L: Array) -> dict[str, Any]:
    model = sized(estimator)
    return {"loadings": model.fit_transform(L)} | attributes(model, phi="phi_")


suite = Suite(
    name="oblique",
    arguments={"L": ("p", "m")},
    keys={"loadings": ("p", "m"), "phi": ("m", "m")},
    required=2,
    solve=solve,
    checks=(phi, common_part),
    ordinary=loadings.ordinary,
    shapes=loadings.shapes,
    families=loadings.FAMILIES,
    build=loadings.build,
    reach=120,
    estimator=fit,
)
