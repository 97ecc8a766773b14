"""A run: find the convention, try every input, and tell a fault of one call from one that earlier calls left."""

import math
from collections.abc import Sequence

from verify.conformance.inputs.cases import ORDINARY, REORDERED
from verify.conformance.model import THRESHOLD, Case, Convention, Known, Suite
from verify.conformance.options import Options
from verify.conformance.targets.calling import Caller, Reply
from verify.conformance.verdicts.trials import Reading, Trial, judged

#: The time for an input on which running out of it is no fault.
_OPTIONAL_SECONDS = 5.0
#: A target is given up after this many calls in a row that each cost a process.
_PATIENCE = {"time": 4, "memory": 2, "crash": 12}
#: Failures are tried again in a new process until this many have shown that earlier calls are not their cause.
_CONFIRMATIONS = 5


class Judge:
    def __init__(self, suite: Suite, caller: Caller, options: Options) -> None:
        self.suite, self.caller, self.options = suite, caller, options
        self.convention = suite.candidate_conventions[0]
        self.trials: list[Trial] = []
        #: Inputs that were not tried, because the target ran out of time or memory, or kept crashing.
        self.left_out = 0
        self._time_limit = options.time_limit
        self._confirmed = 0
        #: Failures that did not recur in a new process: chance, unless the target turns out to keep state.
        self._passed_alone: list[Trial] = []

    @property
    def stateful(self) -> bool:
        return any("stateless" in trial.failures for trial in self.trials)

    def run(self, cases: Sequence[Case]) -> None:
        probed = self._probe([case for case in cases if case.family == ORDINARY])
        spared: set[str] = set()
        streak = 0
        for place, case in enumerate(cases):
            if case.family in spared:
                self.left_out += 1
            elif known := self.suite.known(case, self.options.strict, self.convention):
                before, reply = probed.get(case) or (self.caller.history, self._call(case))
                self._record(case, known, reply, before)
                if reply.ran_out:
                    spared.add(case.family)
                streak = streak + 1 if reply.ending in _PATIENCE and not _is_optional(case) else 0
                if streak >= _PATIENCE.get(reply.ending, math.inf):
                    self.left_out += len(cases) - place - 1
                    return

    def attempt(self, case: Case) -> Trial | None:
        """Judge one more input, without recording it."""
        known = self.suite.known(case, self.options.strict, self.convention)
        return self._judged(case, known, self._call(case)) if known else None

    def _judged(self, case: Case, known: Known, reply: Reply) -> Trial:
        return judged(self.suite, case, known, reply, self.options.tolerance)

    def _call(self, case: Case) -> Reply:
        limit = min(self._time_limit, _OPTIONAL_SECONDS) if _is_optional(case) else self._time_limit
        return self.caller.call(case, limit)

    def _probe(self, ordinary: Sequence[Case]) -> dict[Case, tuple[list[Case], Reply]]:
        """Find the convention. Gives each input's reply, after the calls that its process had served."""
        probed = {}
        for case in ordinary:
            probed[case] = self.caller.history, (reply := self._call(case))
            if reply.ran_out:
                break
        replies = {case: reply for case, (_, reply) in probed.items()}
        self.convention = min(self.suite.candidate_conventions, key=lambda option: self._misfit(option, replies))
        return probed

    def _misfit(self, convention: Convention, replies: dict[Case, Reply]) -> int:
        """Digits by which the answers miss the tolerance, in total. A declared one would hide the convention."""
        digits = 0.0
        for case, reply in replies.items():
            if known := self.suite.known(case, self.options.strict, convention):
                readings = judged(self.suite, case, known, reply, declared=0.0).readings.values()
                digits += sum(math.log10(reading.ratio / THRESHOLD) for reading in readings if reading.failed)
        return round(digits)

    def _record(self, case: Case, known: Known, reply: Reply, before: list[Case]) -> None:
        trial = self._judged(case, known, reply)
        if reply.ending == "time" and self._time_limit < self.options.time_limit:
            self.left_out += 1  # It did not get the time that was promised.
            return
        if reply.ending == "time" and trial.failures:
            # The verdict is in. Later calls get only as long as a call that works seems to need.
            slowest = max((earlier.reply.seconds for earlier in self.trials), default=0.0)
            self._time_limit = min(self._time_limit, max(1.0, 10 * slowest))
        elif reply.overwrote:
            trial.earlier = before[-1:]
        elif trial.failures and before:
            self._blame_earlier_calls(trial, before)
        if case.family == REORDERED and "stateless" not in trial.failures:
            self._compare_with_ordinary(trial)
        is_right = next(iter(self.suite.keys)) in trial.answer and not trial.failures and not case.advisory
        if is_right and self.suite.remark and (remark := self.suite.remark(trial.answer, known)):
            trial.notes.append((remark, ""))
        self.trials.append(trial)

    def _compare_with_ordinary(self, trial: Trial) -> None:
        if trial.answer and not any(other.failures for other in self.trials if other.case.family == ORDINARY):
            trial.readings["invariance"] = Reading(0.0)
            if trial.failures:
                trial.refile("invariance")

    def _blame_earlier_calls(self, trial: Trial, before: list[Case]) -> None:
        """File a failure under `stateless` if the input passes in a new process, and earlier calls bring it back."""
        if not self.caller.restartable or (self._confirmed >= _CONFIRMATIONS and not self.stateful):
            return
        if self._fails_after([], trial):
            self._confirmed += 1
            return
        self._passed_alone.append(trial)
        if not self.stateful and len(self._passed_alone) <= _CONFIRMATIONS:
            trial.earlier = self._causes(trial, before)
        while self._passed_alone and (trial.earlier or self.stateful):
            self._passed_alone.pop().refile("stateless")

    def _causes(self, trial: Trial, before: list[Case]) -> list[Case]:
        """The last few calls, if it fails after them and never without them. A target that draws at random has none."""
        for length in sorted({min(4**power, len(before)) for power in range(6)}):
            if self._fails_after(before[-length:], trial):
                by_chance = any(self._fails_after([], trial) for _ in range(_CONFIRMATIONS))
                return [] if by_chance else before[-length:]
        return []

    def _fails_after(self, earlier: list[Case], trial: Trial) -> bool:
        self.caller.restart()
        for case in earlier:
            self._call(case)
        return bool(self._judged(trial.case, trial.known, self._call(trial.case)).failures)


def _is_optional(case: Case) -> bool:
    return case.oversized or case.advisory
