"""`f(X, Y)`: canonical correlations and weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.conformance import truth
from verify.conformance.inputs.designs import Draw, Structure
from verify.conformance.measures import departure_from_orthonormal, eigen_residuals, lengths, pair_slack, silent_drop
from verify.conformance.model import Answer, Array, Convention, Inputs, Known, Measure, Rules, Suite, needs
from verify.conformance.targets.estimators import sized
from verify.methods.inputs import EPS
from verify.methods.pca import centered

_KEYS = {"correlations": ("k",), "x_weights": ("p", "k"), "y_weights": ("q", "k")}
_SCALES = (
    "for variates of variance 1 (divisor T - 1)",
    "for variates of variance 1 (divisor T)",
    "for variates of length 1",
    "of length 1",
    "of any scale",
)


@dataclass(frozen=True, kw_only=True)
class Truth(Known):
    spectrum: Array
    #: For each key of weights, the matrix that takes them to variates, in an orthonormal basis of that block.
    coordinates: dict[str, Array]
    #: The products of the two bases.
    coherence: Array
    #: One block's weights may be found from the other's, by dividing by the correlation.
    weight_tolerance: float
    scale: str
    variate_length: float | None
    #: The first correlation without the blocks' weak directions, where that is much lower.
    dropped: float | None
    strict: bool


def solve(inputs: Inputs, rules: Rules, convention: Convention) -> Truth | None:
    X, Y = inputs["X"], inputs["Y"]
    x_columns, y_columns = truth.independent_columns(X), truth.independent_columns(Y)
    if not (x_columns and y_columns):
        return None
    spectrum = np.array(truth.correlations(X[:, x_columns], Y[:, y_columns]), dtype=float)
    x, y = truth.span(centered(X)[0], x_columns), truth.span(centered(Y)[0], y_columns)
    condition, coherence = max(x.condition, y.condition), x.basis.T @ y.basis
    tolerance = rules.tolerance(max(*X.shape, Y.shape[1]), max(truth.offset(X), truth.offset(Y)), condition)
    dependent = len(x_columns) < X.shape[1] or len(y_columns) < Y.shape[1]
    if dependent:
        tolerance = max(tolerance, rules.dependent_tolerance)
    degenerate = dependent or condition > truth.NEARLY_DEPENDENT
    dropped = float(np.linalg.norm(coherence[: x.kept, : y.kept], 2))
    weakest = 1.0 if rules.strict else spectrum[spectrum > np.sqrt(rules.eps)].min(initial=1.0)
    each = tolerance if rules.strict else tolerance / np.maximum(spectrum, np.sqrt(tolerance))
    return Truth(
        tolerance=tolerance,
        count=min(X.shape[1], Y.shape[1]),
        fewest=len(spectrum),
        degenerate=degenerate,
        undefined=tuple(_KEYS) if degenerate else (),
        expected={"correlations": (spectrum, each)},
        spectrum=spectrum,
        coordinates={"x_weights": x.coordinates, "y_weights": y.coordinates},
        coherence=coherence,
        weight_tolerance=tolerance / weakest**2,
        scale=convention["weights"],
        variate_length=dict(zip(_SCALES, np.sqrt([len(X) - 1, len(X), 1]), strict=False)).get(convention["weights"]),
        dropped=dropped if rules.eps == EPS and dropped < spectrum[0] - 0.1 else None,
        strict=rules.strict,
    )


def _variates(answer: Answer, known: Truth) -> dict[str, Array]:
    found = {key: block @ answer[key][:, : known.fewest] for key, block in known.coordinates.items() if key in answer}
    return {key: columns / lengths(columns) for key, columns in found.items()}


@needs("correlations")
def correlations(answer: Answer, known: Truth) -> Measure:
    """The correlations are the canonical ones, in descending order."""
    found = answer["correlations"]
    true = np.pad(known.spectrum, (0, len(found) - known.fewest))
    # An eigenproblem in the covariances has their squares for its values.
    return found - true if known.strict else found * np.abs(found) - true**2, known.tolerance


def weights(answer: Answer, known: Truth) -> Measure:
    """In each block, weights i give a canonical variate for correlation i."""
    across = {"x_weights": known.coherence.T, "y_weights": known.coherence}
    errors = [eigen_residuals(across[key], found, known.spectrum**2) for key, found in _variates(answer, known).items()]
    return (errors, known.weight_tolerance) if errors else None


def uncorrelated(answer: Answer, known: Truth) -> Measure:
    """The variates of one block are uncorrelated."""
    errors = [departure_from_orthonormal(found) for found in _variates(answer, known).values()]
    return (np.max(errors, axis=0), pair_slack(known.fewest) * known.weight_tolerance) if errors else None


@needs("x_weights", "y_weights")
def pairs(answer: Answer, known: Truth) -> Measure:
    """Variates i of the two blocks have correlation i, with its sign, and none with the other pairs."""
    left, right = _variates(answer, known).values()
    return left.T @ known.coherence @ right - np.diag(known.spectrum), known.weight_tolerance


def weight_scale(answer: Answer, known: Truth) -> Measure:
    """The weights keep the scale that they have on ordinary inputs."""
    given = {key: answer[key][:, : known.fewest] for key in known.coordinates if key in answer}
    if known.scale == "of any scale" or not given:
        return None
    if known.variate_length is not None:
        given = {key: known.coordinates[key] @ columns / known.variate_length for key, columns in given.items()}
    return [lengths(columns) - 1 for columns in given.values()], known.weight_tolerance


@needs("correlations")
def rank(answer: Answer, known: Truth) -> Measure:
    """A weak direction that float64 resolves is used or refused, and not silently dropped."""
    return silent_drop(answer["correlations"][0], known.spectrum[0], known.dropped)


def _related(draw: Draw, rows: int, p: int, q: int, by: Sequence[float] | Array, condition: float = 2) -> Inputs:
    """Blocks with these min(p, q) correlations; there are more rows than p + q."""
    X, Y = np.split(draw.basis(rows, p + q, centred=True) * np.sqrt(rows), [p], axis=1)
    Y[:, : len(by)] = X[:, : len(by)] * by + Y[:, : len(by)] * np.sqrt(1 - np.square(by))
    return {
        "X": 3 * X @ draw.mixing(p, condition) + draw.normal(p),
        "Y": Y @ draw.mixing(q, condition) + draw.normal(q),
    }


def ordinary(draw: Draw) -> Iterator[Inputs]:
    for rows, p, q in ((12, 2, 2), (20, 4, 2), (31, 3, 5), (64, 3, 3)):
        yield _related(draw, rows, p, q, np.linspace(0.9, 0.3, min(p, q)) + draw.rng.uniform(-0.05, 0.05))


def blocks(draw: Draw) -> Iterator[Inputs]:
    """A stationary point is taken for the optimum: the first column is a canonical variate, but not the leading one."""
    a, b, c, d, e = draw.contrasts(64, 5).T
    yield {"X": np.column_stack([a, b]), "Y": np.column_stack([3 * a + 4 * c, 12 * b + 5 * d])}
    yield {"X": np.column_stack([e, 9 * a, b]), "Y": np.column_stack([-3 * a + 4 * c, -12 * b + 5 * d])}


def tied_correlations(draw: Draw) -> Iterator[Inputs]:
    """Inside a tie the variates must be uncorrelated, and the two blocks must be turned alike."""
    a, b, c, d = draw.contrasts(16, 4).T
    yield {"X": np.column_stack([a + b, b]), "Y": np.column_stack([3 * a + 4 * c, 3 * b + 4 * d])}
    yield _related(draw, 15, 3, 3, [0.7] * 3)
    yield _related(draw, 24, 5, 4, [0.9, 0.5, 0.5, 0.5])


def small_gaps(draw: Draw) -> Iterator[Inputs]:
    """An iteration may stop too early: a correlation can be nearly right while its weights are far off."""
    for exponent in (-7, -10, -13):
        yield _related(draw, 14, 3, 3, [0.8 + draw.power(exponent), 0.8, 0.4])


def extreme_correlations(draw: Draw) -> Iterator[Inputs]:
    """Correlations of 0 or 1 are clipped, dropped or divided by."""
    for by in ([1, 0.5], [1, 1], [1 - draw.power(-20), 0.02], [0.8, 0], [0.8, draw.power(-12)], [0.5, draw.power(-17)]):
        yield _related(draw, 10, 2, 3, by)
    a, b, c, d = draw.contrasts(8, 4).T
    yield {"X": np.column_stack([a, a + b]), "Y": np.column_stack([3 * a + 4 * c, d])}
    yield {"X": (X := draw.data(9, 3)), "Y": X.copy()}


def shapes(draw: Draw) -> Iterator[Inputs]:
    """Single columns, few rows or many are mishandled."""
    for rows, p, q in ((3, 1, 1), (9, 1, 3), (9, 4, 1), (7, 4, 4), (90, 12, 15), (1103, 3, 2)):
        yield {"X": draw.data(rows, p), "Y": draw.data(rows, q)}
    yield {"X": draw.whole(30, 3), "Y": np.abs(draw.whole(30, 2, largest=1))}


def nearly_uncorrelated(draw: Draw) -> Iterator[Inputs]:
    """A block whose columns are close to uncorrelated is not whitened."""
    for exponent in (-16, -30):
        yield _related(draw, 12, 3, 2, [0.9, 0.5], condition=1 + draw.power(exponent))


def weak_directions(draw: Draw) -> Iterator[Inputs]:
    """A ridge or a cut-off loses a direction that is weak only in its units, or in its angle to another column."""
    for exponent in (-6, -11, -15, -19, -24, -28, -34):
        a, b, c = draw.basis(8, 3, centred=True).T
        signal, weak = (a + 8 * b + 4 * c)[:, None], draw.power(exponent) * b
        yield {"X": np.column_stack([a, weak]), "Y": signal}
        if exponent != -28:  # There, rounding in a covariance can look like a cut-off.
            yield {"X": np.column_stack([a, a + weak]), "Y": signal}
            yield {"X": signal, "Y": np.column_stack([a, a + weak])}
    yield _related(draw, 12, 3, 3, [0.9, 0.6, 0.3], condition=draw.power(9))
    plain = _related(draw, 12, 2, 2, [0.9, 0.5])
    yield {"X": plain["X"] * draw.power(-30), "Y": plain["Y"] * draw.power(30)}


def dependent_columns(draw: Draw) -> Iterator[Inputs]:
    """The rank is not checked, so rounding noise becomes a direction."""
    X, Y = draw.whole(16, 4, largest=9), draw.whole(16, 2, largest=9)
    if not draw.strict:
        # Otherwise the eigenproblem in the covariances is 0 / 0 along the dependence, which needs an SVD to see.
        X[:, :2] = draw.contrasts(16, 2) * [3, 7]
        Y = 16 * Y - np.sign(X[:, :2]) @ (np.sign(X[:, :2]).T @ Y)
        X[:, 0] += X[:, 1]
    yield {"X": X[:, [0, 1, 2, 3, 0]], "Y": Y}
    yield {"X": Y, "Y": np.column_stack([X, X[:, 0] - 2 * X[:, 1]])}
    yield {"X": np.insert(X, 1, 2.0, axis=1), "Y": Y}


def build(draw: Draw, structure: Structure) -> Inputs:
    p, q = structure.columns, structure.other
    by = 0.05 + 0.9 * draw.spectrum(structure.pattern, min(p, q))
    return _related(draw, p + q + 1 + structure.spare_rows, p, q, by, condition=draw.between(1, 8))


def fit(estimator: Any, X: Array, Y: Array) -> dict[str, Any]:
    """Estimators differ in what their weights apply to, so everything is read from the variates."""
    model = sized(estimator, min(X.shape[1], Y.shape[1]))
    model.fit(X, Y)
    variates = [np.reshape(side, (len(X), -1)).astype(float) for side in model.transform(X, Y)]
    left, right = (side - side.mean(axis=0) for side in variates)
    answer = {"correlations": (left / lengths(left) * right / lengths(right)).sum(axis=0)}
    for key, block, side in (("x_weights", X, left), ("y_weights", Y, right)):
        answer[key] = np.linalg.lstsq(block - block.mean(axis=0, dtype=float), side)[0]
    return answer


suite = Suite(
    name="cca",
    arguments={"X": ("T", "p"), "Y": ("T", "q")},
    keys=_KEYS,
    conventions={"weights": _SCALES},
    solve=solve,
    checks=(correlations, weights, uncorrelated, pairs, weight_scale, rank),
    ordinary=ordinary,
    shapes=shapes,
    families=(
        blocks,
        tied_correlations,
        small_gaps,
        extreme_correlations,
        shapes,
        nearly_uncorrelated,
        weak_directions,
        dependent_columns,
    ),
    build=build,
    centres=True,
    estimator=fit,
)
