"""`f(X, kmax)`: Bai and Ng's three criteria for 0 to kmax factors."""

from dataclasses import dataclass

import numpy as np

from verify import certified
from verify.conformance import truth
from verify.conformance.inputs import matrices
from verify.conformance.inputs.designs import Draw
from verify.conformance.model import Answer, Array, Convention, Inputs, Known, Measure, Rules, Suite, needs
from verify.methods.factor_count import penalties

_KEYS = {"ic1": ("k",), "ic2": ("k",), "ic3": ("k",)}
_CONSTANTS = ("none", "log(T p)", "log((T - 1) / T)", "any")
#: Where rounding could take this share of the last residual, kmax is too near the rank for the criteria to mean much.
_BLURRED = 0.01


@dataclass(frozen=True, kw_only=True)
class Truth(Known):
    any_constant: bool


def _spectrum(X: Array, preparation: str, strict: bool) -> tuple[Array, float] | None:
    """The eigenvalues of the prepared data's mean products, and the mean / spread that preparing them overcomes."""
    constant = truth.constant_columns(X)
    if preparation == "as given":
        return certified.svd(X).values ** 2 / len(X), 0.0
    if constant.all():
        return None
    if preparation == "centred":
        return truth.variances(X, strict), truth.offset(X)
    if constant.any() and not strict:  # Standardising it is 0 / 0; only --strict asks for a zero or a refusal.
        return None
    varying = X[:, ~constant]
    offset = max(truth.offset(column[:, None]) for column in varying.T)
    return truth.variances(varying, strict, standardize=True), offset


def solve(inputs: Inputs, rules: Rules, convention: Convention) -> Truth | None:
    X, kmax = inputs["X"], inputs["kmax"]
    rows, columns = X.shape
    found = _spectrum(X, convention["data"], rules.strict) if rows > 1 and kmax >= 0 and X.any() else None
    if found is None or kmax >= len(found[0]):
        return None
    residuals = np.cumsum(found[0][::-1])[::-1][: kmax + 1] / columns
    tolerance = rules.tolerance(max(X.shape), found[1])
    if tolerance * residuals[0] > _BLURRED * residuals[-1]:
        return None
    constants = dict(zip(_CONSTANTS, (0.0, np.log(X.size), np.log1p(-1 / rows), 0.0), strict=True))
    logs = np.log(residuals) + constants[convention["constant"]]
    each = tolerance * (residuals[0] / residuals) ** (0.5 if rules.strict else 1) + 16 * rules.eps * np.abs(logs)
    criteria = logs + np.outer(penalties(rows, columns), np.arange(kmax + 1))
    degenerate = bool(truth.constant_columns(X).any())
    return Truth(
        tolerance=tolerance,
        count=kmax + 1,
        fewest=kmax + 1,
        degenerate=degenerate,
        undefined=tuple(_KEYS) if degenerate and convention["data"] == "standardised" else (),
        expected={key: (values, each) for key, values in zip(_KEYS, criteria, strict=True)},
        any_constant=convention["constant"] == "any",
    )


def _criterion(key: str, answer: Answer, known: Truth) -> Measure:
    true, tolerances = known.expected[key]
    errors = answer[key] - true
    return (errors - errors[0], 2 * tolerances) if known.any_constant else (errors, tolerances)


@needs("ic1")
def ic1(answer: Answer, known: Truth) -> Measure:
    """ic1[r] = log V(r) + r (T + p) / (T p) log(T p / (T + p)), where V is the mean squared residual."""
    return _criterion("ic1", answer, known)


@needs("ic2")
def ic2(answer: Answer, known: Truth) -> Measure:
    """ic2[r] = log V(r) + r (T + p) / (T p) log min(T, p)."""
    return _criterion("ic2", answer, known)


@needs("ic3")
def ic3(answer: Answer, known: Truth) -> Measure:
    """ic3[r] = log V(r) + r log min(T, p) / min(T, p)."""
    return _criterion("ic3", answer, known)


def _with_limits(draw: Draw, X: Array) -> list[Inputs]:
    """Calls with the largest kmax that leaves a clear residual, and with a smaller one."""
    strengths = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    most = max(0, int(np.count_nonzero(strengths > draw.power(-14) * strengths[0])) - 1)
    limits = [most] if X.size > 10**5 else [most, draw.between(0, most)]
    return [{"X": X, "kmax": kmax} for kmax in dict.fromkeys(limits)]


ordinary, shapes, *families = matrices.families(_with_limits)

suite = Suite(
    name="factor_count",
    arguments={"X": ("T", "p"), "kmax": ()},
    keys=_KEYS,
    conventions={"data": ("centred", "standardised", "as given"), "constant": _CONSTANTS},
    solve=solve,
    checks=(ic1, ic2, ic3),
    ordinary=ordinary,
    shapes=shapes,
    families=families,
    build=lambda draw, structure: _with_limits(draw, matrices.built(draw, structure))[-1],
    centres=True,
)
