"""Say what a failure looks like, from experiments on the failing input and from the pattern of the wrong numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from verify.conformance.inputs.cases import ORDINARY, suspicion
from verify.conformance.model import Array, Inputs
from verify.conformance.verdicts.judging import Judge
from verify.conformance.verdicts.trials import Reading, Trial


@dataclass(frozen=True)
class _Failure:
    """A failing trial, whose check can be read again on other inputs."""

    judge: Judge
    check: str
    trial: Trial

    def reading(self, inputs: Inputs, layout: str | None = None) -> Reading | None:
        case = self.trial.case
        other = self.judge.attempt(replace(case, inputs=inputs, layout=layout or case.layout))
        return other.readings.get(self.check) if other else None

    def with_matrices(self, change: Callable[[Array], Array]) -> Reading | None:
        return self.reading(self.judge.suite.changed(self.trial.case.inputs, change))


def diagnosis(judge: Judge, check: str, trial: Trial) -> str:
    if trial.costly:
        return suspicion(judge.suite, trial.case.family)
    failure = _Failure(judge, check, trial)
    explanations = (test(failure) for test in (_layout, _type, _offset, _scale, _pattern, _precision, _family))
    return next((text for text in explanations if text), "")


def _passed(reading: Reading | None) -> bool:
    return reading is not None and not reading.failed


def _layout(failure: _Failure) -> str:
    case = failure.trial.case
    if case.layout != "C" and _passed(failure.reading(case.inputs, "C")):
        return "The same values pass when they are contiguous and in row order: the memory layout matters."
    return ""


def _type(failure: _Failure) -> str:
    dtype = failure.trial.case.first.dtype
    if dtype != np.float64 and _passed(failure.with_matrices(lambda matrix: matrix.astype(np.float64))):
        return f"The same values pass as float64: arithmetic in {dtype} overflows, truncates or loses digits."
    return ""


def _offset(failure: _Failure) -> str:
    if not failure.judge.suite.centres or failure.trial.case.first.dtype.kind != "f":
        return ""

    def with_mean(times: float) -> Reading | None:
        def moved(matrix: Array) -> Array:
            residuals = matrix - matrix.mean(axis=0)
            return np.asarray(residuals + times * np.abs(residuals).max(), matrix.dtype)

        return failure.with_matrices(moved)

    if failure.trial.case.first.mean(axis=0).any() and _passed(with_mean(0)):
        # Means, in units of the spread, at which an error that grows with their square is clear and not yet total.
        low, high = failure.trial.case.eps**-0.09, 1.1 * failure.trial.case.eps**-0.3
        at_one, at_low, at_high = (reading.error if reading else None for reading in map(with_mean, (1.0, low, high)))
        if at_one and at_one > 1e-3:
            return "The same data pass once their means are removed: the means are not removed, or wrongly."
        if at_low and at_high and at_high / at_low > (high / low) ** 1.4:
            return "The error grows with the square of the mean: the data look multiplied before they are centred."
        if failure.trial.case.family.startswith("offset"):
            return "The same data pass once their means are removed: a large mean costs more digits than it should."
    return ""


def _scale(failure: _Failure) -> str:
    first = failure.trial.case.first
    exponent = int(np.frexp(np.abs(first).max())[1])
    is_far_from_one = first.dtype.kind == "f" and abs(exponent) > 4
    if is_far_from_one and _passed(failure.with_matrices(lambda matrix: np.ldexp(matrix, -exponent))):
        cause = "a threshold or an added constant looks absolute"
        overflow = ", or a power of the data leaves the range of floats" if abs(exponent) > 50 else ""
        return f"The same input passes when it is multiplied by 2^{-exponent}: {cause}{overflow}."
    return ""


def _pattern(failure: _Failure) -> str:
    found, true = failure.trial.sides(failure.check) or (np.empty(0), np.empty(0))
    if found.shape != true.shape or len(true) < 2:
        return ""
    guesses = {
        "are the right ones in the wrong order": np.sort(true)[np.argsort(np.argsort(found))],
        "are the square roots of the right ones": np.sqrt(np.abs(true)),
        "are the squares of the right ones": true**2,
        f"are {found[0] / true[0]:.6g} times the right ones": true * found[0] / true[0],
        f"are the right ones plus {found[0] - true[0]:.6g}": true + found[0] - true[0],
    }
    miss = np.abs(found - true).max()
    return next(
        (
            f"Before the input is shrunk, the numbers {how}."
            for how, guess in guesses.items()
            if np.abs(found - guess).max() < 1e-4 * miss
        ),
        "",
    )


def _precision(failure: _Failure) -> str:
    ordinary = [trial for trial in failure.judge.trials if trial.case.family == ORDINARY]
    errors = [trial.readings[failure.check].error for trial in ordinary if failure.check in trial.failures]
    if errors and all(error is not None and error < 1e-4 for error in errors):
        return "Even ordinary inputs are only nearly right: look for float32, rounding, a ridge or an early stop."
    return ""


def _family(failure: _Failure) -> str:
    return "" if failure.check == "input_unchanged" else suspicion(failure.judge.suite, failure.trial.case.family)
