"""The formulas of the quantities that take more than a line, or that others build on."""

import numpy as np

from verify.methods.factoring import LEAST_UNIQUENESS, squared_multiple_correlations
from verify.tables.analyses.frames import Frame
from verify.tables.balls import Ball


def _inverse(matrix: Ball) -> Ball:
    inverse = np.linalg.pinv(matrix.middle, hermitian=True)
    return Ball.around(inverse, 2 * np.abs(inverse) @ (matrix @ np.eye(len(matrix))).radius @ np.abs(inverse))


def loadings(f: Frame) -> Ball:
    return f.basis * f.values.sqrt() if f.kind == "principal" else f.basis


def kept(f: Frame) -> Ball:
    return f.get(loadings)[:, : f.retained]


def structure(f: Frame) -> Ball:
    return f.get(loadings) if f.phi is None else f.basis @ f.phi


def correlations(f: Frame) -> Ball:
    return f.get(structure) / f.scaled.deviations


def communalities(f: Frame) -> Ball:
    return f.get(kept).squared().sum(1)


def standard_communalities(f: Frame) -> Ball:
    return f.get(communalities) / f.scaled.matrix.diagonal()


def complexity(f: Frame) -> Ball:
    squares = f.get(kept).squared()
    return squares.sum(1).squared() / squares.squared().sum(1)


def score_weights(f: Frame) -> Ball:
    if f.kind == "principal":
        return f.basis / f.values.sqrt()
    return _inverse(f.get(model_covariance) if f.noise else f.scaled.matrix) @ f.get(structure)


def trace(f: Frame) -> Ball:
    return f.scaled.matrix.diagonal().sum()


def size(f: Frame) -> Ball:
    return Ball.around(len(f.basis))


def common(f: Frame) -> Ball:
    return f.common if f.common is not None else f.values.sum() if f.kind == "initial" else trace(f)


def ones(f: Frame) -> Ball:
    return Ball.around(np.ones(f.width))


def eliminating(f: Frame) -> Ball:
    assert f.phi is not None
    return f.basis.squared().sum() / _inverse(f.phi).diagonal()


def phi(f: Frame) -> Ball:
    return Ball.around(np.eye(f.width), 1e-10) if f.phi is None else f.phi


def by_set(f: Frame, of_x: Ball, of_y: Ball) -> Ball:
    in_x = (np.arange(len(f.basis)) < f.scaled.split)[:, None]
    return Ball(np.where(in_x, of_x.middle, of_y.middle), np.where(in_x, of_x.radius, of_y.radius))


def with_x(f: Frame) -> Ball:
    return f.scaled.matrix[:, : f.scaled.split] @ f.basis[: f.scaled.split] / f.scaled.deviations


def with_y(f: Frame) -> Ball:
    return f.scaled.matrix[:, f.scaled.split :] @ f.basis[f.scaled.split :] / f.scaled.deviations


def unit_length(f: Frame, weights: Ball) -> Ball:
    split = f.scaled.split
    return by_set(f, *(weights / part.squared().sum().sqrt() for part in (weights[:split], weights[split:])))


def standardised(f: Frame) -> Ball:
    return f.basis * f.scaled.deviations


def roots(correlations: Ball) -> Ball:
    return correlations.squared() / (1 - correlations.squared())


def from_each_on(values: Ball) -> Ball:
    return values[::-1].cumsum()[::-1]


def wilks(correlations: Ball) -> Ball:
    """Of each canonical correlation with those after it."""
    return (1 - correlations.squared())[::-1].cumprod()[::-1]


def covariance_n(f: Frame) -> Ball:
    n = f.scaled.source.count
    return f.scaled.matrix * (n - 1) / n if n else f.scaled.matrix


def smc(f: Frame) -> Ball:
    return Ball.around(squared_multiple_correlations(f.scaled.matrix.middle), 1e-9)


def mean(f: Frame) -> Ball:
    return f.scaled.source.mean or _unknown(f)


def centred_means(f: Frame) -> Ball:
    return Ball.around(np.zeros(len(f.basis)), 1e-11)


def _unknown(f: Frame) -> Ball:
    return Ball.around(np.zeros(len(f.basis)), np.inf)


def spreads(f: Frame) -> Ball:
    """A correlation matrix has lost them."""
    return _unknown(f) if f.scaled.source.is_correlations else f.scaled.deviations[:, 0]


def bounded_uniquenesses(f: Frame) -> Ball:
    free = f.get(uniquenesses)
    return Ball(np.maximum(free.middle, LEAST_UNIQUENESS), free.radius)


def uniquenesses(f: Frame) -> Ball:
    return f.noise or f.scaled.matrix.diagonal() - f.get(communalities)


def model_covariance(f: Frame) -> Ball:
    """What the retained components or factors and their noise imply."""
    identity = np.eye(len(f.basis))
    if f.kind != "principal":
        return f.basis @ f.basis.T + f.get(uniquenesses) * identity
    # Probabilistic PCA's noise is the mean of the discarded eigenvalues, and n rows give only n of those.
    discarded = f.values[f.retained : f.scaled.source.count or None]
    vectors, noise = f.basis[:, : f.retained], discarded.sum() / max(len(discarded), 1)
    return (vectors * (f.values[: f.retained] - noise)) @ vectors.T + noise * identity
