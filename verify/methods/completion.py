"""Filling in what was not observed: by a matrix of small nuclear norm, or by an average of donors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.evidence import InputError
from verify.methods.inputs import Floats, count, nonnegative, real_matrix, real_vector, same_rows


@dataclass(frozen=True)
class Completion:
    matrix: Floats
    objective: float
    #: No matrix has an objective lower by more than this.
    gap: float


@dataclass(frozen=True)
class SyntheticControl:
    #: One for each donor: none negative, and they add up to 1.
    weights: Floats
    #: |donors @ weights - target|^2
    error: float
    #: No weights have an error lower by more than this.
    gap: float


def soft_svd(X: ArrayLike, penalty: float) -> Floats:
    """The minimiser of |X - M|^2 / 2 + penalty * |M|_*: each singular value less the penalty, stopped at 0."""
    nonnegative(penalty, "the penalty")
    return _shrunk(real_matrix(X), penalty)[0]


def complete(
    X: ArrayLike, observed: ArrayLike, penalty: float, *, tolerance: float = 1e-10, iterations: int = 20_000
) -> Completion:
    """Minimise half the squared error on the `observed` cells + penalty * |M|_*. Other cells of X may hold NaN.

    Each step fills the holes and takes a soft SVD, with momentum, until the duality gap is at most `tolerance` times
    the objective.
    """
    if not 0 < penalty < np.inf:
        raise InputError(f"the penalty must be positive and finite, not {penalty}: without it any filling is as good")
    data, seen = _observations(X, observed)
    unit = float(np.abs(data).max()) or 1.0
    data, penalty = data / unit, penalty / unit
    fit = ahead = np.zeros_like(data)
    run = 0
    for _ in range(count(iterations, "iterations")):
        previous, (fit, nuclear) = fit, _shrunk(np.where(seen, data, ahead), penalty)
        residual = seen * (data - fit)
        objective = float(np.sum(residual**2) / 2 + penalty * nuclear)
        # Any G on the observed cells with |G|_2 <= penalty puts the minimum at or above <G, X> - |G|^2 / 2.
        G = residual * penalty / max(penalty, float(np.linalg.norm(residual, 2)))
        gap = max(0.0, objective - float(np.sum(G * (data - G / 2))))
        if gap <= tolerance * objective:
            return Completion(fit * unit, objective * unit * unit, gap * unit * unit)
        run = 0 if np.sum((ahead - fit) * (fit - previous)) > 0 else run + 1  # Momentum restarts when it overshoots.
        ahead = fit + run / (run + 3) * (fit - previous)
    raise InputError(
        f"the duality gap is still {gap / objective:.3g} of the objective after {iterations} iterations: "
        "raise the penalty, iterations or tolerance"
    )


def synthetic_control(donors: ArrayLike, target: ArrayLike, *, tolerance: float = 1e-10) -> SyntheticControl:
    """The weighted average of the columns of `donors` that is closest to `target`. Rows are periods.

    The duality gap is at most `tolerance` times the error of the worst donor.
    """
    from scipy.optimize import nnls

    pool, treated = real_matrix(donors, "donors"), real_vector(target, "target")
    same_rows(donors=pool, target=treated)
    misses = pool - treated[:, None]
    unit = float(np.abs(misses).max()) or 1.0
    A = misses / unit
    # Along each ray u = s w, the least of |A u|^2 + (sum(u) - 1)^2 grows with |A w|, so the best ray is the best w.
    ray, _ = nnls(np.vstack([A, np.ones(A.shape[1])]), np.r_[np.zeros(len(A)), 1], maxiter=100 * A.shape[1])
    weights = ray / ray.sum()
    residual = A @ weights
    error = float(residual @ residual)
    gap = max(0.0, 2 * (error - float((A.T @ residual).min())))
    if not gap <= tolerance * (A**2).sum(axis=0).max():
        raise InputError(f"the best weights found leave a duality gap of {gap * unit * unit:.3g}: raise the tolerance")
    return SyntheticControl(weights, error * unit * unit, gap * unit * unit)


def _shrunk(X: Floats, penalty: float) -> tuple[Floats, float]:
    """The soft SVD, and its nuclear norm."""
    U, values, Vt = np.linalg.svd(X, full_matrices=False)
    kept = np.maximum(values - penalty, 0)
    return U * kept @ Vt, float(kept.sum())


def _observations(X: ArrayLike, observed: ArrayLike) -> tuple[Floats, NDArray[np.bool_]]:
    """X with zeros in its holes, and where it was observed."""
    marks = real_matrix(observed, "observed")
    if not np.isin(marks, (0, 1)).all():
        raise InputError("observed must hold only True and False, or 1 and 0")
    seen, cells = marks == 1, np.asarray(X, dtype=object)
    if cells.shape != seen.shape:
        raise InputError(f"X has shape {cells.shape} and observed has shape {seen.shape}")
    for axis, line in enumerate(("column", "row")):
        if (empty := np.flatnonzero(~seen.any(axis=axis))).size:
            raise InputError(f"{line} {empty[0]} has no observed entry, so nothing identifies it")
    return real_matrix(np.where(seen, cells, 0.0)), seen
