"""Errors that several checks measure."""

import numpy as np

from verify.conformance.model import Array, Measure


def pair_slack(count: int) -> Array:
    """How many tolerances each product of two eigenvectors is allowed. A vector's own length gets one.

    LAPACK's MRRR eigensolver, SciPy's default, is sound, yet leaves pairs up to about 400 n eps from orthogonal.
    """
    return np.where(np.eye(count), 1, 20)


def departure_from_orthonormal(columns: Array) -> Array:
    return np.asarray(np.abs(columns.T @ columns - np.eye(columns.shape[1])))


def lengths(columns: Array) -> Array:
    # Scaled first, since weights for data of size 2^-300 are of size 2^300.
    largest = np.abs(columns).max(axis=0, initial=np.finfo(float).tiny)
    return np.asarray(np.linalg.norm(columns / largest, axis=0) * largest)


def eigen_residuals(factor: Array, vectors: Array, values: Array) -> Array:
    """How far each column is from an eigenvector of factor.T @ factor with that eigenvalue."""
    return lengths(factor.T @ (factor @ vectors) - vectors * values)


def silent_drop(found: float, true: float, dropped: float | None) -> Measure:
    """An error only if `found` is what remains without the weak directions. Mere inaccuracy does not land there."""
    if dropped is None:
        return None
    return abs(found - true) * (abs(found - dropped) < 1e-4 * (true - dropped)), 0.01
