"""Linear shrinkage of a covariance matrix towards a multiple of the identity."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from verify.evidence import InputError
from verify.methods.inputs import Floats, nonnegative, real_matrix, symmetric_matrix
from verify.methods.pca import centered


@dataclass(frozen=True)
class LedoitWolf:
    covariance: Floats
    #: min(1, noise / dispersion); 0 where the sample covariance is the target already.
    shrinkage: float
    #: tau = tr S / p; the target is tau I.
    target: float


def shrink(S: ArrayLike, intensity: float, target: float | None = None) -> Floats:
    """(1 - intensity) S + intensity * target * I. The default target, tr S / p, keeps the trace."""
    matrix = symmetric_matrix(S)
    if not 0 <= intensity <= 1:
        raise InputError(f"the intensity must be from 0 to 1, not {intensity}")
    if target is None:
        target = float(np.trace(matrix)) / len(matrix)
    else:
        nonnegative(target, "the target")
    return (1 - intensity) * matrix + intensity * target * np.eye(len(matrix))


def ledoit_wolf(X: ArrayLike) -> LedoitWolf:
    """Ledoit and Wolf's (2004) estimate, from the centred rows x_t and their covariance S with divisor T.

    dispersion = |S - tau I|^2 / p and noise = sum_t |x_t x_t' - S|^2 / (p T^2), in the Frobenius norm.
    """
    data, _ = centered(real_matrix(X, "X"))
    rows, columns = data.shape
    unit = 2.0 ** np.frexp(np.abs(data).max())[1]  # Fourth powers of the data as given could overflow.
    data = data / unit
    sample = data.T @ data / rows
    level = float(np.trace(sample)) / columns
    dispersion = ((sample - level * np.eye(columns)) ** 2).sum()
    noise = max(0.0, ((data**2).sum(axis=1) ** 2).mean() - (sample**2).sum()) / rows
    intensity = float(min(noise, dispersion) / dispersion) if dispersion else 0.0
    return LedoitWolf(shrink(sample, intensity) * unit * unit, intensity, level * unit * unit)
