"""A method small enough to judge by eye, and a caller without processes. `f(X)` returns each row's sum."""

from dataclasses import replace

import numpy as np

from verify.conformance.model import Case, Known, Suite, needs
from verify.conformance.options import Options
from verify.conformance.targets.calling import Reply
from verify.conformance.verdicts.judging import Judge

TOLERANCE = 2.0**-30


def solve(inputs, rules, convention):
    """Undefined with a NaN, degenerate with a zero. The other convention has the other sign."""
    X = inputs["X"]
    if np.isnan(X).any():
        return None
    sums = X.sum(axis=1) * {"plus": 1, "minus": -1}[convention["sign"]]
    tolerance = TOLERANCE / 1024 if rules.strict else TOLERANCE
    return Known(tolerance=tolerance, degenerate=not X.all(), expected={"sums": (sums, tolerance)})


@needs("sums")
def sums(answer, known):
    """Each row is added up."""
    return answer["sums"] - known.expected["sums"][0], known.tolerance


@needs("again")
def again(answer, known):
    """And once more."""
    return answer["again"] - known.expected["sums"][0], known.tolerance


SUITE = Suite(
    name="sums",
    arguments={"X": ("T", "p")},
    keys={"sums": ("T",), "again": ("T",)},
    conventions={"sign": ("plus", "minus")},
    solve=solve,
    checks=(sums, again),
    ordinary=None,
    shapes=None,
    families=(),
    build=None,
)


def case(family="ordinary", value=1.0, shape=(1, 1), **more):
    return Case(family, {"X": np.full(shape, float(value))}, **more)


def answer(case, error=0.0, **more):
    return Reply("answer", arrays={"sums": case.first.sum(axis=1) + error}, **more)


class Scripted:
    """`behaviour(case, history)` gives the reply; the history is what the present "process" has served."""

    def __init__(self, behaviour, restartable):
        self.behaviour, self.restartable = behaviour, restartable
        self.history, self.limits, self.restarts = [], [], 0

    def call(self, case, time_limit):
        reply = self.behaviour(case, self.history)
        self.history = [] if reply.ran_out else [*self.history, case]
        self.limits.append(time_limit)
        return reply

    def restart(self):
        self.history, self.restarts = [], self.restarts + 1


def judge(behaviour, cases, restartable=False, remark=None, **options):
    found = Judge(replace(SUITE, remark=remark), Scripted(behaviour, restartable), Options(**options))
    found.run(cases)
    return found


def failures(judge):
    return [trial.failures for trial in judge.trials]
