"""One reply to one input, judged."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from verify.conformance.model import THRESHOLD, Answer, Array, Case, Known, Measure, Suite, needed_keys
from verify.conformance.options import VACUOUS
from verify.conformance.targets.answers import usable
from verify.conformance.targets.calling import Reply
from verify.methods.inputs import EPS

#: The checks that every method has, beside its own.
GENERAL_CHECKS = {
    "runs": "It answers every ordinary input: no exception, no crash, no hang.",
    "output": "The answer is a dict of real, finite arrays of the right shapes.",
    "input_unchanged": "The arguments are left as they were.",
    "stateless": "No answer depends on an earlier call, or is changed by a later one.",
    "invariance": "Reordering rows, columns or blocks does not turn a right answer into a wrong one.",
}
#: The ratio of a failure that has no size, such as an exception; LAPACK's tests use the same.
WORST_RATIO = 1 / EPS
#: How a worker, NumPy, SciPy and R say that an input is too big for them.
_TOO_BIG = re.compile(r"out of time|needed more than|memory|allocate|integer overflow in LAPACK", re.IGNORECASE)
#: With more entries than this, running out of time may be mere slowness.
_SMALL_ENTRIES = 2000


@dataclass(frozen=True)
class Reading:
    """What one check found on one input."""

    #: The error in units of its tolerance / THRESHOLD.
    ratio: float
    #: The largest relative error; None for a check that measures nothing.
    error: float | None = None
    detail: str = ""
    #: The check that failed, where the failure is filed under `stateless` or `invariance`.
    through: str = ""

    @property
    def failed(self) -> bool:
        return self.ratio > THRESHOLD

    @classmethod
    def of_flaw(cls, flaw: str) -> "Reading":
        return cls(WORST_RATIO if flaw else 0.0, detail=flaw)


@dataclass
class Trial:
    case: Case
    known: Known
    reply: Reply
    answer: Answer = field(default_factory=dict)
    readings: dict[str, Reading] = field(default_factory=dict)
    #: What is worth reporting and is no fault, as (what, an example).
    notes: list[tuple[str, str]] = field(default_factory=list)
    #: Why this input could not be judged, where that leaves the run undecided.
    doubt: str = ""
    #: The calls that must come first for it to fail.
    earlier: list[Case] = field(default_factory=list)

    @property
    def failures(self) -> list[str]:
        return [check for check, reading in self.readings.items() if reading.failed]

    @property
    def costly(self) -> bool:
        """Whether it takes too long to try inputs like this one again and again."""
        return self.reply.ran_out or self.case.very_tall

    def sides(self, check: str) -> tuple[Array, Array] | None:
        """What was returned and what is right, as vectors, if the check is of a key that has one right value."""
        key = next(iter(self.answer), "") if check == "values" else check
        if key not in self.answer or key not in self.known.expected:
            return None
        return np.ravel(self.answer[key]), np.ravel(self.known.expected[key][0])

    def refile(self, under: str) -> None:
        """Put the failures down to their common cause."""
        checks = self.failures
        first = replace(self.readings[checks[0]], through=self.readings[checks[0]].through or checks[0])
        self.readings = {check: found for check, found in self.readings.items() if check not in checks} | {under: first}


def descriptions(suite: Suite) -> dict[str, str]:
    return {check.__name__: check.__doc__ or "" for check in suite.checks} | GENERAL_CHECKS


def worst_ratio(measure: Measure, declared: float) -> tuple[float, float] | None:
    """The worst ratio and the largest error, over the entries whose tolerance means something."""
    if measure is None:
        return None
    errors = np.nan_to_num(np.abs(np.ravel(measure[0])), nan=np.inf)
    tolerances = np.broadcast_to(np.maximum(np.ravel(measure[1]), declared), errors.shape)
    judged = tolerances < VACUOUS
    if not judged.any():
        return None
    return float(min(THRESHOLD * (errors[judged] / tolerances[judged]).max(), WORST_RATIO)), float(errors[judged].max())


def judged(suite: Suite, case: Case, known: Known, reply: Reply, declared: float) -> Trial:
    if known.tolerance >= VACUOUS:  # No digit of the answer can be asked for.
        known = replace(known, degenerate=True, undefined=tuple(suite.keys))
    trial = Trial(case, known, reply)
    if reply.printed:
        trial.notes.append(("printed to standard output", ""))
    if reply.ending in ("answer", "exception"):
        changes = f"{' and '.join(reply.changed)} changed" if reply.changed else ""
        trial.readings["input_unchanged"] = Reading.of_flaw(changes)
    if reply.ending == "answer":
        _judge_answer(suite, trial, declared)
    else:
        _judge_silence(trial)
    if case.advisory:
        if trial.failures:
            trial.notes.append((f"failed at a scale beyond 2^±{suite.reach}, which counts only with --strict", ""))
        trial.readings, trial.doubt = {}, ""
    return trial


def _judge_silence(trial: Trial) -> None:
    case, reply = trial.case, trial.reply
    if reply.ending == "out of scope":
        trial.notes.append(("declared out of scope", reply.message))
    elif case.oversized and _TOO_BIG.search(reply.message):
        trial.notes.append(("could not manage a very large input", reply.message))
    elif reply.ending == "exception" and trial.known.degenerate:
        trial.notes.append(("refused a degenerate input", reply.message))
    elif reply.ran_out and case.entries > _SMALL_ENTRIES:
        remedy = "; allow more with --time-limit" if reply.ending == "time" else ""
        trial.doubt = f"It {reply.message} on the family '{case.family}' ({case}){remedy}."
    else:
        what = f"hung: {reply.message}" if reply.ending == "time" else reply.message
        trial.readings["runs"] = Reading(WORST_RATIO, detail=what)


def _judge_answer(suite: Suite, trial: Trial, declared: float) -> None:
    arrays, known = trial.reply.arrays, trial.known
    trial.answer, flaws = usable(arrays, suite.answer_shapes(trial.case.inputs), suite.required, known)
    overwriting = "it changed the answer of the call before" if trial.reply.overwrote else ""
    trial.readings["runs"] = Reading(0.0)
    trial.readings["output"] = Reading.of_flaw("; ".join(flaws))
    trial.readings["stateless"] = Reading.of_flaw(overwriting)
    for key in () if isinstance(arrays, str) else arrays:
        if key not in suite.keys:
            trial.notes.append((f"returned the key {key!r}, which {suite.name} does not have and is not checked", ""))
    if not flaws and (undefined := [key for key in suite.keys if key in arrays and key not in trial.answer]):
        trial.notes.append(("refused a degenerate input", f"NaN in {undefined[0]}"))
    for check in suite.checks:
        applies = all(key in trial.answer for key in needed_keys(check))
        if applies and (found := worst_ratio(check(trial.answer, known), declared)):
            trial.readings[check.__name__] = Reading(*found)
