"""Rotations of a p x r matrix of loadings: varimax, promax and quartimin, and where programs stop them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from verify.evidence import InputError
from verify.methods.inputs import EPS, Floats, one_of, real_matrix

#: "optimum" iterates until no planar turn helps; the others reproduce a program's default.
Stop = Literal["optimum", "r", "spss", "sklearn"]
Normalize = Literal["none", "target", "fit"]

_MAX_SWEEPS = 1000


@dataclass(frozen=True)
class Rotated:
    #: L @ rotation; after an oblique rotation, the pattern.
    loadings: Floats
    rotation: Floats

    @property
    def phi(self) -> Floats:
        """The factors' correlations: loadings @ phi @ loadings.T = L @ L.T."""
        inverse = np.linalg.inv(self.rotation).astype(np.float64)
        return inverse @ inverse.T


@dataclass(frozen=True)
class Turn:
    """Columns (i, j) times [[cos, -sin], [sin, cos]] of the angle; the criterion then rises by `gain`."""

    i: int
    j: int
    angle: float
    gain: float


def varimax_criterion(L: ArrayLike, *, kaiser: bool = False) -> float:
    """The sum over columns of the variance (divisor p) of the squared loadings; `kaiser` first makes rows unit."""
    return float((_weighted(L, kaiser) ** 2).var(axis=0).sum())


def best_planar_turn(L: ArrayLike, *, kaiser: bool = False) -> Turn:
    """The turn of two columns that raises the varimax criterion most. With one column, there is none: its gain is 0."""
    loadings = _weighted(L, kaiser)
    turns = (_planar_turn(loadings, i, j) for i, j in combinations(range(loadings.shape[1]), 2))
    return max(turns, key=lambda turn: turn.gain, default=Turn(0, 0, 0.0, 0.0))


def varimax(L: ArrayLike, *, kaiser: bool = True, stop: Stop = "optimum") -> Rotated:
    """Rotate towards the varimax criterion's maximum. Columns keep the order and signs that the iteration leaves.

    The optimum is local: no turn of two columns improves it. With more than two columns there may be others.
    """
    one_of(stop, "stop", _STOPS)
    loadings, weighted = real_matrix(L, "L"), _weighted(L, kaiser)
    rotation = _STOPS[stop](weighted / (np.abs(weighted).max() or 1.0) if stop != "spss" else weighted)
    return Rotated(loadings @ rotation, rotation)


def promax(
    L: ArrayLike, power: float = 4, *, kaiser: bool = True, normalize: Normalize = "none", stop: Stop = "optimum"
) -> Rotated:
    """Varimax with `kaiser` and `stop`, then `promax_step` with `power` and `normalize`."""
    orthogonal = varimax(L, kaiser=kaiser, stop=stop)
    oblique = promax_step(orthogonal.loadings, power, normalize=normalize)
    return Rotated(oblique.loadings, orthogonal.rotation @ oblique.rotation)


def promax_step(L: ArrayLike, power: float = 4, *, normalize: Normalize = "none") -> Rotated:
    """The oblique transformation that best fits the signed powers of loadings that are already rotated.

    Rows may be scaled to length 1: not at all (R's `promax`), in the target only (SPSS, SAS), or in the whole fit
    (psych's `kaiser`).
    """
    if not power > 1:
        raise InputError(f"the power of promax must be above 1, not {power}")
    one_of(normalize, "normalize", get_args(Normalize))
    loadings, base = real_matrix(L, "L"), _weighted(L, normalize != "none")
    base = base / (np.abs(base).max() or 1.0)
    target = base * np.abs(base) ** (power - 1)
    fit = np.linalg.lstsq(base if normalize == "fit" else loadings, target)[0]
    fit = fit / np.maximum(np.abs(fit).max(axis=0), np.finfo(float).tiny)
    if np.linalg.matrix_rank(fit) < len(fit):
        raise InputError("promax needs loadings whose columns, and whose columns' powers, are linearly independent")
    fit = fit * np.linalg.norm(np.linalg.inv(fit), axis=1)
    return Rotated(loadings @ fit, fit)


def quartimin(L: ArrayLike, *, kaiser: bool = False) -> Rotated:
    """Direct oblimin with delta 0, by gradient projection from the identity, stopped as R's GPArotation stops."""
    loadings, start = real_matrix(L, "L"), _weighted(L, kaiser)
    if np.linalg.matrix_rank(start) < start.shape[1]:
        raise InputError("quartimin needs loadings whose columns are linearly independent")

    def criterion(axes: Floats) -> tuple[float, Floats]:
        inverse = np.linalg.inv(axes)
        pattern = start @ inverse.T
        others = np.square(pattern).sum(axis=1, keepdims=True) - np.square(pattern)
        gradient = -(pattern.T @ (pattern * others) @ inverse).T
        return float((np.square(pattern) * others).sum() / 4), gradient - axes * (axes * gradient).sum(axis=0)

    axes, length = np.eye(start.shape[1]), 1.0
    value, slope = criterion(axes)
    for _ in range(_MAX_SWEEPS):
        if (steepness := float(np.linalg.norm(slope))) < 1e-5:
            break
        length *= 2
        for _ in range(11):
            trial = axes - length * slope
            trial /= np.linalg.norm(trial, axis=0)
            lower, next_slope = criterion(trial)
            if value - lower > steepness**2 * length / 2:
                break
            length /= 2
        axes, value, slope = trial, lower, next_slope
    rotation = np.linalg.inv(axes).T.astype(np.float64)
    return Rotated(loadings @ rotation, rotation)


def _weighted(L: ArrayLike, kaiser: bool) -> Floats:
    loadings = real_matrix(L, "L")
    if not kaiser:
        return loadings
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    return loadings / np.where(lengths > 0, lengths, 1.0)


def _planar_turn(loadings: Floats, i: int, j: int) -> Turn:
    # With w = (x + iy)^2, a turn by t changes the criterion by Re(moment * (exp(-4it) - 1)).
    squares = (loadings[:, i] + 1j * loadings[:, j]) ** 2
    squares = squares - squares.mean()
    moment = complex(squares @ squares) / (4 * len(squares))
    angle = float(np.angle(moment)) / 4
    return Turn(i, j, angle, 2 * abs(moment) * float(np.sin(2 * angle)) ** 2)


def _sweeps(start: Floats) -> Iterator[tuple[Floats, float]]:
    """Kaiser's method: after each cycle through the pairs of columns, the rotation so far and the cycle's gain."""
    rows, columns = start.shape
    stacked = np.vstack([start, np.eye(columns)])
    for _ in range(_MAX_SWEEPS):
        gain = 0.0
        for i, j in combinations(range(columns), 2):
            turn = _planar_turn(stacked[:rows], i, j)
            cos, sin = np.cos(turn.angle), np.sin(turn.angle)
            stacked[:, [i, j]] = stacked[:, [i, j]] @ np.array([[cos, -sin], [sin, cos]])
            gain += turn.gain
        yield stacked[rows:], gain


def _sweep_until(start: Floats, least_gain: float) -> Floats:
    for rotation, gain in _sweeps(start):  # noqa: B007
        if gain <= least_gain:
            break
    return rotation


def orthomax_steps(start: Floats, tolerance: float, limit: int, weight: float = 1.0) -> Floats:
    """Step to the gradient's orthogonal factor until its nuclear norm stalls. This can stall far from a maximum.

    A `weight` of 1 gives varimax, and 0 quartimax.
    """
    rotation, previous = np.eye(start.shape[1]), 0.0
    for _ in range(limit):
        turned = start @ rotation
        left, singular, right = np.linalg.svd(start.T @ (turned**3 - weight * turned * (turned**2).mean(axis=0)))
        rotation = left @ right
        if singular.sum() <= previous * (1 + tolerance):
            break
        previous = singular.sum()
    return rotation


_STOPS: dict[str, Callable[[Floats], Floats]] = {
    "optimum": lambda start: _sweep_until(start, (100 * EPS) ** 2),
    "r": lambda start: orthomax_steps(start, 1e-5, 1000),
    "spss": lambda start: _sweep_until(start, 1e-5),
    "sklearn": lambda start: orthomax_steps(start, 1e-6, 100),
}
