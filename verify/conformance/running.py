"""`check_implementation`.

Three processes take part. The caller's never runs the target's code. A host imports the target and judges it, and
forks the process that makes the calls, so that a crash or a new start costs a fork and not another import.
"""

import math
import tempfile
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from verify.conformance.inputs.cases import cases_for
from verify.conformance.model import Suite
from verify.conformance.options import TIME_LIMIT, Options, dtype_names
from verify.conformance.suites import suite_for
from verify.conformance.targets.calling import caller_for
from verify.conformance.targets.guarding import GuardedWorker
from verify.conformance.targets.naming import Target, target_for
from verify.conformance.verdicts import baseline as baselines
from verify.conformance.verdicts import findings
from verify.conformance.verdicts.judging import Judge
from verify.conformance.writing import reporting
from verify.evidence import DEFAULT_SEED, Finding, InputError, Result
from verify.workers import inherited

#: Loading a large library can take longer than any one call should.
_LEAST_LOADING_SECONDS = 30.0
_BYTES_SHOWN = 100_000


def check_implementation(
    method: str,
    target: Any = None,
    *,
    command: str | Sequence[str] | None = None,
    seed: int = DEFAULT_SEED,
    dtype: str | type | Iterable[str | type] = (),
    strict: bool = False,
    tolerance: float | None = None,
    time_limit: float = TIME_LIMIT,
    baseline: str | Path | None = None,
    save_baseline: str | Path | None = None,
    repro: str | Path | None = None,
) -> Result:
    """Judge an implementation of `method`, with one finding a check.

    `target` is a function, a scikit-learn style estimator, a built-in adapter's name, "module:name" or "file.py:name";
    `command` is a program in its place. The other arguments are the options of `verify impl`.
    """
    suite = suite_for(method)
    chosen = target_for(suite, target, command)
    saved = baselines.load(baseline, suite.name) if baseline else None
    if tolerance is None:
        tolerance = chosen.adapter.tolerance if chosen.adapter else 0.0
    dtypes = dtype_names(dtype)
    if saved:  # A run that asked less than the baseline's would miss regressions, and call its faults fixed.
        seed, dtypes, strict = saved.seed, dtype_names(saved.dtypes + dtypes), saved.strict or strict
    options = Options(seed, dtypes, bool(strict), tolerance, time_limit)
    found, facts = _Host(suite, chosen, options, Path(repro).absolute() if repro else None).run()
    if save_baseline:
        baselines.save(save_baseline, found, facts)
    if saved:
        found, facts["fixed"] = saved.applied(found, facts)
    title = f"{suite.name}: {chosen.label}"
    return Result(title, found, reporting.blocks(title, found, facts), options.seed, facts)


class _Host:
    def __init__(self, suite: Suite, target: Target, options: Options, repro: Path | None) -> None:
        self.suite, self.target, self.options, self.repro = suite, target, options, repro
        self.loading_limit = max(options.time_limit, _LEAST_LOADING_SECONDS)
        self.worker = GuardedWorker(self.loading_limit, _BYTES_SHOWN)
        self.function: Callable[..., Any]

    def run(self) -> tuple[list[Finding], dict[str, Any]]:
        """The findings, and the facts about the run. The other methods run in the worker."""
        with tempfile.TemporaryDirectory() as scratch, inherited(self) as job, self.worker as worker:
            if (outcome := worker.run(job("load", scratch))).stopped:
                raise InputError(f"cannot import {self.target.label}: it {outcome.reason}")
            worker.time_limit = worker.megabytes = math.inf  # From here on, each call has limits of its own.
            if (outcome := worker.run(job("judge"))).stopped:
                raise InputError(f"cannot check {self.target.label}: once imported, it {outcome.reason}")
        found: tuple[list[Finding], dict[str, Any]] = outcome.value
        return found

    def load(self, scratch: str) -> None:
        self.worker.capture("stdout", "stderr")
        tempfile.tempdir = scratch  # What a killed process leaves there is removed with it.
        warnings.simplefilter("ignore")  # Under pytest, a warning may have been made an error.
        self.function = self.target.load(self.suite)
        print(end="", flush=True)  # Otherwise each fork would print what is left again.

    def judge(self) -> tuple[list[Finding], dict[str, Any]]:
        suite, options = self.suite, self.options
        warnings.simplefilter("ignore")
        with threadpool_limits(1), np.errstate(all="ignore"):  # Threads only slow small matrices down.
            cases = cases_for(suite, options)
            with caller_for(suite, self.function, options.seed, self.loading_limit) as caller:
                judge = Judge(suite, caller, options)
                judge.run(cases)
                checked = findings.checked(judge)
        answered = any(trial.answer for trial in judge.trials)
        facts = {
            "method": suite.name,
            "target": self.target.label,
            "version": self.target.adapter.version() if self.target.adapter else "",
            "seed": options.seed,
            "dtypes": list(options.dtypes),
            "strict": options.strict,
            "tolerance": options.tolerance,
            "convention": dict(judge.convention) if answered else {},
            "inputs": len(judge.trials),
            "families": list(dict.fromkeys(trial.case.family for trial in judge.trials)),
            "notes": findings.notes(judge),
        }
        if self.repro:
            from verify.conformance.writing import repro

            failed = [(item.finding, item.witness) for item in checked if item.witness]
            facts["repro"] = [str(repro.write(self.repro, suite, self.target, options, *item)) for item in failed]
        return [item.finding for item in checked], facts
