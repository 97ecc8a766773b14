"""Make a failing input small and plain. Each candidate gets its own truth, so it fails in its own right."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from verify.conformance.model import THRESHOLD, Array, Inputs, Suite
from verify.conformance.verdicts.judging import Judge
from verify.conformance.verdicts.trials import Trial

_ATTEMPTS = 70
_SECONDS = 2.0
#: A failure that ends just past the tolerance looks like rounding.
_CLEAR_RATIO = 100 * THRESHOLD


def shrunk(judge: Judge, trial: Trial, check: str) -> Trial:
    if trial.costly:
        return trial
    least = min(trial.readings[check].ratio / 2, _CLEAR_RATIO)
    attempts, deadline = 0, time.monotonic() + _SECONDS
    improved = True
    while improved:
        improved = False
        for inputs in _simpler(judge.suite, trial.case.inputs):
            attempts += 1
            if attempts > _ATTEMPTS or time.monotonic() > deadline:
                return trial
            other = judge.attempt(replace(trial.case, inputs=inputs))
            if other and _fails_alike(trial, other, check) and other.readings[check].ratio >= least:
                trial, improved = other, True
                break
    return trial


def _fails_alike(trial: Trial, other: Trial, check: str) -> bool:
    same_standing = other.known.degenerate <= trial.known.degenerate
    return check in other.failures and same_standing and other.reply.message[:20] == trial.reply.message[:20]


def _simpler(suite: Suite, inputs: Inputs) -> Iterator[Inputs]:
    for name in (name for name, axes in suite.arguments.items() if not axes):
        yield from (inputs | {name: lower} for lower in sorted({1, inputs[name] - 1}) if 0 < lower < inputs[name])
    for axis, size in suite.sizes(inputs).items():
        every = np.arange(size)
        halves = [every[: size // 2], every[size // 2 :], every[: 3 * size // 4]] if size > 3 else []
        for positions in halves + ([every[:-1], every[1:]] if size > 1 else []):
            yield suite.taken(inputs, axis, positions)
    for digits in (1, 2, 4):
        rounded = suite.changed(inputs, partial(_rounded, digits=digits))
        if any(not np.array_equal(rounded[name], inputs[name]) for name in suite.matrices):
            yield rounded


def _rounded(matrix: Array, digits: int) -> Array:
    """To that many decimal digits of the widest column's range, so that a large mean survives."""
    spread = float(np.ptp(matrix.astype(float), axis=0).max() or np.abs(matrix).max())
    if matrix.dtype.kind != "f" or not spread:
        return matrix
    places = digits - 1 - int(np.floor(np.log10(spread)))
    return np.array([[round(entry, places) + 0.0 for entry in row] for row in matrix.tolist()], matrix.dtype)
