"""Common factors of a covariance or correlation matrix: principal axes, least squares and maximum likelihood."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from verify.methods.inputs import Floats, count, one_of, positive_definite, symmetric_matrix, unit_diagonal
from verify.methods.pca import leading_signs

#: "once" does not iterate, "optimum" iterates to the fixed point, and the others reproduce a program's default.
Stop = Literal["once", "optimum", "psych", "spss", "sas", "statsmodels"]

#: For each rule, the most steps, and whether a change of the communalities is small enough to stop at.
_STOPS: dict[str, tuple[int, Callable[[Floats], bool]]] = {
    "once": (1, lambda change: True),
    "optimum": (2000, lambda change: np.abs(change).max() < 1e-11),
    "psych": (50, lambda change: abs(change.sum()) <= 1e-3),
    "spss": (1000, lambda change: np.abs(change).max() < 1e-3),
    "sas": (30, lambda change: np.abs(change).max() < 1e-3),
    "statsmodels": (50, lambda change: bool(np.linalg.norm(change) < 1e-8)),
}
#: R's `factanal` and psych keep uniquenesses above this.
LEAST_UNIQUENESS = 0.005


@dataclass(frozen=True)
class Factors:
    #: p x r, unrotated, each column with its largest entry positive.
    loadings: Floats
    #: All p eigenvalues, descending, of the matrix with communalities on its diagonal.
    reduced_eigenvalues: Floats

    @property
    def communalities(self) -> Floats:
        return np.asarray(np.square(self.loadings).sum(axis=1))


def squared_multiple_correlations(S: ArrayLike) -> Floats:
    """The share of each variable's variance that a regression on all the others explains."""
    return 1 - 1 / np.diag(np.linalg.inv(unit_diagonal(positive_definite(S))))


def principal_axes(S: ArrayLike, r: int, *, start: Literal["smc", "one"] = "smc", stop: Stop = "optimum") -> Factors:
    """Put communalities on the diagonal, take r principal components, and repeat with their communalities.

    A communality may pass the variable's variance (a Heywood case); it is not held back.
    """
    reduced = symmetric_matrix(S)
    r = count(r, "r", high=len(reduced))
    one_of(start, "start", ("smc", "one"))
    one_of(stop, "stop", _STOPS)
    # The programs' thresholds are absolute. Ours is not, or small units would end the iteration at once.
    unit = (float(np.abs(reduced).max()) or 1.0) if stop == "optimum" else 1.0
    limit, is_settled = _STOPS[stop]
    communalities = np.diag(reduced) * (squared_multiple_correlations(reduced) if start == "smc" else 1.0)
    for _ in range(limit):
        np.fill_diagonal(reduced, communalities)
        values, vectors = np.linalg.eigh(reduced)
        loadings = vectors[:, : -r - 1 : -1] * np.sqrt(np.maximum(values[: -r - 1 : -1], 0))
        previous, communalities = communalities, np.square(loadings).sum(axis=1)
        if is_settled((communalities - previous) / unit):
            break
    return Factors(loadings * leading_signs(loadings), values[::-1])


def least_squares_factors(S: ArrayLike, r: int) -> Factors:
    """Minimum residuals, on the correlation matrix. Without a Heywood case this is the limit of principal axes."""

    def misfit(R: Floats, uniquenesses: Floats) -> _Misfit:
        values, vectors = np.linalg.eigh(R - np.diag(uniquenesses))
        kept = np.maximum(values, 0) * (np.arange(len(R)) >= len(R) - r)
        return _Misfit(float(np.square(values - kept).sum() / 2), values - kept, vectors, vectors * np.sqrt(kept))

    return _minimised(S, r, misfit, lambda uniquenesses, step: uniquenesses + step)


def likelihood_factors(S: ArrayLike, r: int) -> Factors:
    """Gaussian maximum likelihood on the correlation matrix: the local maximum reached from Joreskog's start."""

    def misfit(R: Floats, uniquenesses: Floats) -> _Misfit:
        roots = np.sqrt(uniquenesses)[:, None]
        values, vectors = np.linalg.eigh(R / roots / roots.T)
        kept = np.maximum(values - 1, 0) * (np.arange(len(R)) >= len(R) - r)
        rest = values - kept
        return _Misfit(float((rest - np.log(rest) - 1).sum()), rest - 1, vectors, roots * vectors * np.sqrt(kept))

    return _minimised(S, r, misfit, lambda uniquenesses, step: uniquenesses * np.exp(np.clip(step, -1, 1)))


@dataclass(frozen=True)
class _Misfit:
    size: float
    #: What the factors leave of each eigenvalue. These three ascend, as LAPACK gives them.
    residuals: Floats
    vectors: Floats
    loadings: Floats


def _minimised(
    S: ArrayLike, r: int, misfit: Callable[[Floats, Floats], _Misfit], moved: Callable[[Floats, Floats], Floats]
) -> Factors:
    """Gauss-Newton steps on the uniquenesses. Both criteria have the same gradient and curvature in their residuals."""
    R = unit_diagonal(positive_definite(S))
    r = count(r, "r", high=len(R) - 1)
    uniquenesses = np.maximum((1 - r / (2 * len(R))) * (1 - squared_multiple_correlations(R)), LEAST_UNIQUENESS)
    now = misfit(R, uniquenesses)
    for _ in range(500):
        descent = np.square(now.vectors) @ now.residuals
        free = ((uniquenesses > LEAST_UNIQUENESS) | (descent > 0)) & ((uniquenesses < 1) | (descent < 0))
        rest = now.vectors[free, :-r]
        step = np.zeros(len(R))
        step[free] = np.linalg.solve(np.square(rest @ rest.T) + 1e-6 * np.eye(len(rest)), descent[free])
        for halvings in range(30):
            trial = np.clip(moved(uniquenesses, step / 2**halvings), LEAST_UNIQUENESS, 1)
            if (then := misfit(R, trial)).size < now.size:
                break
        else:
            break
        uniquenesses, now = trial, then
    loadings = now.loadings[:, : -r - 1 : -1]
    np.fill_diagonal(R, np.square(loadings).sum(axis=1))
    return Factors(loadings * leading_signs(loadings), np.linalg.eigvalsh(R)[::-1].astype(np.float64))
