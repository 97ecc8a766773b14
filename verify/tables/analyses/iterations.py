"""Iterations that tables are printed from and `verify.methods` has no use for, stopped where their programs stop."""

from dataclasses import dataclass

import numpy as np

from verify.evidence import InputError
from verify.methods.factoring import Factors
from verify.methods.inputs import Floats
from verify.methods.rotation import Rotated, orthomax_steps

#: scikit-learn's randomised SVD is exact while there are at most this many more variables than factors.
_OVERSAMPLING = 10
_RANDOMISED_ERROR = 2e-4


@dataclass(frozen=True)
class NoisyFactors(Factors):
    #: The uniquenesses that the last step started from, which are not quite what its loadings leave.
    noise: Floats
    #: How far the program may be from these figures, relative to the largest.
    slack: float


def quartimax(loadings: Floats, kaiser: bool, tolerance: float = 0.0, steps: int = 2000) -> Rotated:
    """Maximise the sum of fourth powers."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True) if kaiser else np.abs(loadings).max()
    turn = orthomax_steps(loadings / np.where(lengths > 0, lengths, 1.0), tolerance, steps, weight=0)
    return Rotated(loadings @ turn, turn)


def sklearn_factors(matrix: Floats, count: int, rows: int) -> NoisyFactors:
    """`FactorAnalysis`: from noise variances of 1, until the log-likelihood of all the rows gains under 0.01."""
    noise, previous = np.ones(len(matrix)), -np.inf
    for _ in range(1000):
        roots = np.sqrt(noise)[:, None] + 1e-12
        values, vectors = (part[..., ::-1] for part in np.linalg.eigh(matrix / roots / roots.T))
        loadings = roots * vectors[:, :count] * np.sqrt(np.maximum(values[:count] - 1, 0))
        likelihood = -rows / 2 * (np.log(values[:count]).sum() + values[count:].sum() + np.log(noise).sum())
        if not likelihood - previous >= 0.01:
            break
        noise, previous = np.maximum(matrix.diagonal() - np.square(loadings).sum(axis=1), 1e-12), likelihood
    reduced = np.linalg.eigvalsh(matrix - np.diag(noise))[::-1].astype(np.float64)
    return NoisyFactors(loadings, reduced, noise, _RANDOMISED_ERROR * (len(matrix) > count + _OVERSAMPLING))


def sklearn_variates(joint: Floats, split: int) -> tuple[Floats, Floats]:
    """`CCA`: the correlations, and the weights of X above those of Y, for variables with correlations `joint`.

    Each pair comes from alternating regressions on what the earlier pairs leave, with weights of length 1 there.
    """
    # The columns of each say how a set's deflated variables combine the original ones.
    left, right = np.hsplit(np.eye(len(joint)), [split])
    correlations, weights = [], []
    for _ in range(min(split, len(joint) - split)):
        to_x, to_y = (
            np.linalg.pinv(own.T @ joint @ own, 1e-12, hermitian=True) @ own.T @ joint @ other
            for own, other in ((left, right), (right, left))
        )
        a, b = np.full(split, np.inf), np.eye(len(to_y))[0]
        for _ in range(500):
            before, a = a, _unit(to_x @ b)
            b = _unit(to_y @ a)
            if np.square(a - before).sum() < 1e-6:
                break
        x, y = left @ a, right @ b
        correlations.append(x @ joint @ y / np.sqrt((x @ joint @ x) * (y @ joint @ y)))
        weights.append(x + y)
        left, right = (own - np.outer(v, v @ joint @ own) / (v @ joint @ v) for own, v in ((left, x), (right, y)))
    if not np.isfinite(correlations).all():
        raise InputError("the regressions break down where the sets are uncorrelated")
    return np.array(correlations), np.array(weights).T


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)
