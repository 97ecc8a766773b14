"""`f(X, y)`: Fisher's discriminant directions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import mpmath
import numpy as np

from verify.conformance import truth
from verify.conformance.inputs.designs import Draw, Structure
from verify.conformance.measures import departure_from_orthonormal, eigen_residuals, lengths, pair_slack, silent_drop
from verify.conformance.model import Answer, Array, Convention, Inputs, Known, Measure, Rules, Suite, needs
from verify.conformance.targets.errors import OutOfScope
from verify.conformance.targets.estimators import attributes, sized
from verify.methods.discriminant import scatter_factors
from verify.methods.inputs import EPS


@dataclass(frozen=True, kw_only=True)
class Truth(Known):
    #: The eigenvalues that are clearly not zero, over the largest.
    spectrum: Array
    #: Takes directions to coordinates in which Sw = I, and Sb = between.T @ between has largest eigenvalue 1.
    coordinates: Array
    between: Array
    #: The largest eigenvalue that is left without the weak directions of Sw, where that is much lower.
    dropped: float | None


def solve(inputs: Inputs, rules: Rules, convention: Convention) -> Truth | None:
    X, y = inputs["X"], inputs["y"]
    classes, sizes = np.unique(y, return_counts=True)
    columns = truth.independent_columns(X)
    if len(classes) < 2 or not columns:
        return None
    with mpmath.workdps(truth.DIGITS):
        # Each eigenvalue is c^2 / (1 - c^2) for a canonical correlation c of X with the class indicators.
        cosines = truth.correlations(X[:, columns], np.equal.outer(y, classes[1:]).astype(float))
        if cosines[0] > 1 - 1e-12:
            return None
        values = np.array([float(cosine**2 / (1 - cosine**2)) for cosine in cosines])
    residuals, means = scatter_factors(X, y)
    within, count = truth.span(residuals, columns), min(len(classes) - 1, X.shape[1])
    top = values[0] if values[0] > 1e-12 else 0.0
    spectrum = values[values > 1e-6 * top] / top if top else values[:0]
    between = np.linalg.solve(within.coordinates[:, columns].T, means[:, columns].T).T / np.sqrt(top or 1.0)
    # One scatter matrix may be found from the other and the total, which costs the ratio of their sizes.
    tolerance = rules.tolerance(max(X.shape), truth.offset(X), within.condition) * (2 + top + 1 / (top or 1.0))
    if len(columns) < X.shape[1]:
        tolerance = max(tolerance, rules.dependent_tolerance)
    degenerate = len(columns) < X.shape[1] or len(spectrum) < count or within.condition > truth.NEARLY_DEPENDENT
    degenerate |= bool(sizes.min() == 1)  # Such a class has no variance.
    dropped = float(np.linalg.norm(between[:, : within.kept], 2)) ** 2
    return Truth(
        tolerance=tolerance,
        count=count,
        fewest=len(spectrum),
        degenerate=degenerate,
        undefined=("directions", "ratios") if degenerate else (),
        expected={"ratios": (np.pad(values / values.sum(), (0, count - len(values))), tolerance)} if top else {},
        spectrum=spectrum,
        coordinates=within.coordinates,
        between=between,
        dropped=dropped if rules.eps == EPS and top and dropped < 0.9 else None,
    )


def _whitened(answer: Answer, known: Truth) -> Array:
    found = known.coordinates @ answer["directions"][:, : known.fewest]
    return np.asarray(found / lengths(found))


@needs("directions")
def directions(answer: Answer, known: Truth) -> Measure:
    """Direction i solves Sb a = value Sw a for the i-th largest value."""
    return eigen_residuals(known.between, _whitened(answer, known), known.spectrum), known.tolerance


@needs("directions")
def uncorrelated(answer: Answer, known: Truth) -> Measure:
    """The discriminants are uncorrelated within classes."""
    weaker = np.minimum.outer(known.spectrum, known.spectrum)
    return departure_from_orthonormal(_whitened(answer, known)), pair_slack(known.fewest) * known.tolerance / weaker


@needs("ratios")
def ratios(answer: Answer, known: Truth) -> Measure:
    """The ratios are each eigenvalue's share of their sum."""
    found = answer["ratios"]
    return (found - known.expected["ratios"][0][: len(found)], known.tolerance) if known.fewest else None


@needs("directions")
def rank(answer: Answer, known: Truth) -> Measure:
    """A weak direction that float64 resolves is used or refused, and not silently dropped."""
    return silent_drop(((known.between @ _whitened(answer, known)[:, :1]) ** 2).sum(), 1.0, known.dropped)


def _classes(draw: Draw, sizes: Sequence[int], p: int, values: Sequence[float] | Array, condition: float = 2) -> Inputs:
    """Shuffled classes of these sizes whose nonzero eigenvalues are `values`."""
    y = draw.rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    noise = draw.normal(len(y), p) * (1 + y[:, None] * draw.rng.random(p))
    within = np.linalg.svd(scatter_factors(noise, y)[0], full_matrices=False)[0]
    means = draw.normal(len(sizes), len(values))[y]
    between = np.linalg.qr(means - means.mean(axis=0))[0] * np.sqrt(values)
    X = (within + between @ draw.basis(p, len(values)).T) * np.sqrt(len(y))
    return {"X": 2 * X @ draw.mixing(p, condition) + draw.normal(p), "y": y}


def ordinary(draw: Draw) -> Iterator[Inputs]:
    yield _classes(draw, [4, 7, 11], 3, [2, 0.7])
    yield _classes(draw, [5, 9], 3, [1.5])
    yield _classes(draw, [6, 20, 9, 13], 5, [3, 1, 0.4])
    yield _classes(draw, [8, 4, 6, 12, 5], 2, [2, 0.5])


def labels(draw: Draw) -> Iterator[Inputs]:
    """The labels are taken to be 0 to K - 1, or to fit a byte, or the classes to be sorted."""
    plain = _classes(draw, [4, 8, 6], 3, [2, 0.5])
    yield plain | {"y": plain["y"] + 1}
    yield plain | {"y": np.array([7, 2, 40])[plain["y"]]}
    yield plain | {"y": np.array([256, 0, 3])[plain["y"]]}


def tied_spectrum(draw: Draw) -> Iterator[Inputs]:
    """Equal values are mishandled: a general eigensolver, for one, gives vectors in a tie that are not orthogonal."""
    yield _classes(draw, [5, 5, 5], 2, [1, 1])
    yield _classes(draw, [4, 6, 8, 5, 7], 5, [2, 1, 1, 1])


def small_gaps(draw: Draw) -> Iterator[Inputs]:
    """An iteration may stop too early."""
    for exponent in (-7, -12):
        yield _classes(draw, [5, 7, 6, 4], 4, [1 + draw.power(exponent), 1, 0.3])


def separation(draw: Draw) -> Iterator[Inputs]:
    """Classes that are very far apart, or hardly apart along some direction, meet a cut-off."""
    for values in ([draw.power(14), 50], [1e-3, 4e-4], [1, draw.power(-16)]):
        yield _classes(draw, [5, 7, 6], 3, values)


def blocks(draw: Draw) -> Iterator[Inputs]:
    """A stationary point is taken for the optimum: the first column is a discriminant, but not the leading one."""
    y = np.repeat(np.arange(4), 8)
    means = np.array([[1, 3, 0], [-1, 3, 0], [1, -3, 0], [-1, -3, 0]]) + np.outer([1, -1, -1, 1], [0, 0, 2])
    yield {"X": np.tile(draw.contrasts(8, 3), (4, 1)) + means[y], "y": y}


def shapes(draw: Draw) -> Iterator[Inputs]:
    """One column, small classes, or many classes are mishandled."""
    for sizes, p in (([2, 3], 1), ([3, 4, 2], 1), ([2, 30, 3], 4), ([6] * 12, 14), ([700, 300, 103], 3)):
        yield _classes(draw, sizes, p, np.geomspace(2, 0.5, min(len(sizes) - 1, p)))


def nearly_uncorrelated(draw: Draw) -> Iterator[Inputs]:
    """Columns that are close to uncorrelated within classes are not whitened."""
    for exponent in (-16, -30):
        yield _classes(draw, [4, 6, 5], 3, [2, 0.7], condition=1 + draw.power(exponent))


def weak_directions(draw: Draw) -> Iterator[Inputs]:
    """A ridge or a cut-off loses a direction that is weak only in its units, or in its angle to another column."""
    y = np.repeat([0, 1], 4)
    for exponent in (-6, -11, -15, -19, -24, -28):
        within = np.linalg.qr(scatter_factors(draw.normal(8, 2), y)[0])[0]
        a, b = (within + np.outer(y, [0.25, 1])).T
        yield {"X": np.column_stack([a, draw.power(exponent) * b]), "y": y}
        if exponent != -28:  # There, rounding in a scatter matrix can look like a cut-off.
            yield {"X": np.column_stack([a, a + draw.power(exponent) * b]), "y": y}
    yield _classes(draw, [4, 5, 6], 3, [2, 1], condition=draw.power(9))


def lone_member(draw: Draw) -> Iterator[Inputs]:
    """A class of one row is dropped, or given a variance."""
    yield _classes(draw, [6, 1, 8], 3, [2, 0.7])


def degenerate(draw: Draw) -> Iterator[Inputs]:
    """Class means that coincide or lie on a line, or dependent columns, give a wrong answer in place of a refusal."""
    y, within = np.repeat(np.arange(3), 8), np.tile(draw.contrasts(8, 3), (3, 1))
    yield {"X": within, "y": y}
    yield {"X": within + np.outer(y, [1, 2, 0]), "y": y}
    X = within + np.array([[0, 1, 0], [3, 0, 0], [1, 2, 0]])[y]
    yield {"X": np.insert(X, 1, 2.0, axis=1), "y": y}
    # Repeating a column that separates the classes makes Sb and Sw singular together, which needs an SVD to see.
    yield {"X": X[:, [0, 1, 2, 0 if draw.strict else 2]], "y": y}


def build(draw: Draw, structure: Structure) -> Inputs:
    p, classes = structure.columns, structure.other + 1
    sizes = 2 + draw.rng.multinomial(p + structure.spare_rows, np.full(classes, 1 / classes))
    values = 0.02 + 2 * draw.spectrum(structure.pattern, min(classes - 1, p))
    return _classes(draw, list(sizes), p, values, condition=draw.between(1, 8))


def _weakest_direction(X: Array, y: Array) -> float:
    """The least standard deviation within classes of a unit combination of the standardised columns."""
    within = np.vstack([X[y == label] - X[y == label].mean(axis=0) for label in np.unique(y)])
    return float(np.linalg.svd(np.nan_to_num(within / lengths(within)), compute_uv=False)[-1])


def fit(estimator: Any, X: Array, y: Array) -> dict[str, Any]:
    count = min(len(np.unique(y)) - 1, X.shape[1])
    model = sized(estimator, count)
    if getattr(model, "solver", None) == "svd" and _weakest_direction(X, y) < 2 * getattr(model, "tol", 0):
        raise OutOfScope("a direction is under the cut-off that `tol` declares")
    model.fit(X, y)
    found = attributes(model, directions="scalings_", ratios="explained_variance_ratio_")
    return {key: value[..., :count] for key, value in found.items()}


suite = Suite(
    name="lda",
    arguments={"X": ("T", "p"), "y": ("T",)},
    keys={"directions": ("p", "k"), "ratios": ("k",)},
    solve=solve,
    checks=(directions, uncorrelated, ratios, rank),
    ordinary=ordinary,
    shapes=shapes,
    families=(
        labels,
        tied_spectrum,
        small_gaps,
        separation,
        blocks,
        shapes,
        nearly_uncorrelated,
        weak_directions,
        lone_member,
        degenerate,
    ),
    build=build,
    centres=True,
    estimator=fit,
)
