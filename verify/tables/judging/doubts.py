"""How far a cell may be from its expected value and still be honest: the input's rounding, and stopping rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from verify.evidence import InputError
from verify.methods.inputs import Floats
from verify.tables.analyses.conventions import Convention
from verify.tables.analyses.solver import Solver
from verify.tables.fitting.arranging import in_frame
from verify.tables.fitting.search import Fit

_RANDOM_CORNERS = 12
_MOST_DERIVATIVES = 300
_MOST_AIMED_CORNERS = 30
_STEP = 1e-3


@dataclass(frozen=True)
class Reach:
    """For the cells of a fit, one item after another."""

    #: Some matrix that rounds to the printed one moves the expected value this far towards the printed value.
    attained: Floats
    #: None moves it further than this. It is a first-order figure with a margin for curvature, not a proof.
    limit: Floats
    #: The typical size of the change, either way.
    swing: Floats


def flat(fit: Fit, attribute: Callable[..., np.ndarray]) -> Floats:
    return np.concatenate([np.zeros(0), *map(attribute, fit.matches.values())])


def changes(fit: Fit, solver: Solver, convention: Convention) -> Floats:
    """How every expected value differs under another input or convention; NaN where that has no solution."""
    try:
        frames = solver.frames(convention)
    except InputError:
        return flat(fit, lambda match: match.expected * np.nan)
    return flat(fit, lambda match: in_frame(match, frames[fit.slots[match.item]]).expected - match.expected)


def reach_of_rounding(fit: Fit, solver: Solver) -> Reach:
    """The matrices that round to the printed one form a box. Try its corners: random ones, then the most promising."""
    source = solver.source
    assert source.rounding is not None
    rows, columns = np.nonzero(np.triu(source.rounding))
    halves = source.rounding[rows, columns]

    def moved(point: Floats) -> Floats:
        change = np.zeros(source.covariance.middle.shape)
        change[rows, columns] = change[columns, rows] = point * halves
        return changes(fit, Solver(source.moved(change), solver.split, certify=False), fit.convention)

    excess = flat(fit, lambda match: match.excess)
    towards = np.sign(flat(fit, lambda match: match.item.printed - match.expected))
    corners = np.random.default_rng(0).choice([-1.0, 1.0], (_RANDOM_CORNERS, len(halves)))
    ahead, behind = (np.array([moved(side * corner) for corner in corners]) for side in (1, -1))
    tried = np.vstack([ahead, behind])
    attained, sizes = np.nan_to_num(tried * towards).max(axis=0), np.nan_to_num(np.abs(tried))
    suspects = np.flatnonzero(excess > attained)
    if not suspects.size or len(halves) > _MOST_DERIVATIVES or 2 * len(suspects) > len(excess):
        # The sum of the slopes' sizes is at most the root of their number times their root sum of squares.
        linear = 2 * np.sqrt(len(halves) * np.square(tried).mean(axis=0))
        directions, slopes = corners, ahead - behind
    else:
        directions = np.eye(len(halves))
        slopes = np.array([moved(_STEP * step) for step in directions]) / _STEP
        linear = np.abs(slopes).sum(axis=0)
    limit = np.maximum(linear, sizes.max(axis=0)) * 1.1 + 2 * np.abs(ahead + behind).max(axis=0)
    for cell in [cell for cell in suspects if not excess[cell] > 3 * limit[cell]][:_MOST_AIMED_CORNERS]:
        change = moved(np.sign(np.nan_to_num(slopes[:, cell]) @ directions * towards[cell])) * towards
        attained = np.fmax(attained, change)
        limit[cell] = max(limit[cell], 2 * change[cell] - linear[cell])
    return Reach(attained, np.nan_to_num(limit, nan=np.inf), 2 * np.median(sizes, axis=0))


def reach_of_stopping(fit: Fit, solver: Solver, siblings: Sequence[Convention], excess: Floats) -> Floats:
    """How far each cell may be off because an iteration was stopped elsewhere than we think, or aimed elsewhere.

    Such an error spreads over all the cells, so those that agree show how small it must be.
    """
    iterated = flat(fit, lambda match: np.full(len(match.expected), match.frame.iterated) & ~match.item.blank) > 0
    units = flat(fit, lambda match: match.item.units)
    near = iterated & (excess > 0) & (excess < 2 * units)
    if near.sum() > 1:
        return np.where(iterated, 10 * units, 0)
    share = min(0.5, 3 / max(int(iterated.sum()), 1))
    moves = np.nan_to_num(np.abs([changes(fit, solver, sibling) for sibling in siblings] or [0 * units])).max(axis=0)
    agreeing = iterated & (excess <= 0) & (moves > 0)
    scale = min(2.0, share * float(np.median(units[agreeing] / moves[agreeing]))) if agreeing.any() else 2.0
    allowance = np.maximum(scale * moves, share * units) + 10 * flat(fit, lambda match: match.unsigned.radius)
    return np.where(iterated, allowance, 0)
