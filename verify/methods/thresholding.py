"""Sparse covariance estimates: thresholding, and POET, which thresholds what the factors leave."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from verify.evidence import InputError
from verify.methods.inputs import Floats, count, nonnegative, real_matrix, symmetric_matrix
from verify.methods.pca import centered, pca


@dataclass(frozen=True)
class POET:
    #: loadings @ loadings.T + residual. It need not be positive semidefinite.
    covariance: Floats
    #: p x r
    loadings: Floats
    #: The covariance of what the factors leave, thresholded.
    residual: Floats


def threshold(S: ArrayLike, level: ArrayLike, *, soft: bool = False) -> Floats:
    """Zero the off-diagonal entries smaller in size than `level`: one number, or a matrix with one for each entry.

    With `soft`, the others move towards 0 by the level too.
    """
    matrix = symmetric_matrix(S)
    levels = symmetric_matrix(level if np.ndim(level) else np.full(matrix.shape, level), "level")
    if levels.shape != matrix.shape:
        raise InputError(f"level must be one number or of S's shape, {matrix.shape}, and has shape {levels.shape}")
    if levels.min() < 0:
        raise InputError(f"a level cannot be negative, and one is {levels.min():g}")
    np.fill_diagonal(levels, 0)
    return np.where(np.abs(matrix) < levels, 0.0, matrix - soft * np.sign(matrix) * levels)


def poet(X: ArrayLike, r: int, level: float, *, soft: bool = False) -> POET:
    """Fan, Liao and Mincheva's (2013) estimate with r factors, from centred data with divisor T.

    `level` applies to the residuals' correlations: 0 gives the sample covariance, and above 1 a diagonal residual.
    """
    data, _ = centered(real_matrix(X, "X", min_rows=2))
    r = count(r, "r", low=0, high=min(data.shape))
    nonnegative(level, "the level")
    fit = pca(data, ddof=0)
    loadings, rest = fit.loadings[:, :r], fit.loadings[:, r:]
    spreads = np.linalg.norm(rest, axis=1)
    residual = threshold(rest @ rest.T, level * np.outer(spreads, spreads), soft=soft)
    return POET(loadings @ loadings.T + residual, loadings, residual)
