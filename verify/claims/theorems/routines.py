"""Run one decorated function of a theorem module, and keep what its checks found."""

import functools
import inspect
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from verify.claims.theorems.loader import located
from verify.claims.theorems.log import DIGITS, Log, Violation, keeping
from verify.claims.theorems.theorem import Routine
from verify.evidence import DEFAULT_SEED, Finding, Verdict, whole_number

EXAMPLES = 200


@dataclass(frozen=True)
class Options:
    seed: int = DEFAULT_SEED
    examples: int = EXAMPLES
    digits: int | None = None
    narrated: bool = False
    #: If not, a claim gets only a glance from the refuter.
    thorough: bool = True

    def __post_init__(self) -> None:
        whole_number("the seed", self.seed, 0)
        whole_number("examples", self.examples, 1, 10**6)
        whole_number("digits", DIGITS if self.digits is None else self.digits, 15, 5000)

    def seed_for(self, name: str) -> int:
        """So that no check depends on which others ran, or in which process."""
        return zlib.crc32(f"{self.seed} {name}".encode())


def run_routine(routine: Routine, options: Options) -> Log:
    log = Log(routine.id, routine.role, options.digits or routine.digits or DIGITS)
    log.transcript = [] if options.narrated and routine.role != "property" else None
    function: Any = routine.function
    try:
        with keeping(log):
            if routine.role in _RUNNERS:
                _RUNNERS[routine.role](function, log, options)
            else:
                function()
    except Violation as violation:
        own = log.records[routine.id]
        own.failure = own.failure or Finding(routine.id, Verdict.FAIL, reason=str(violation))
    except (Exception, SystemExit) as error:
        source = inspect.unwrap(function.hypothesis.inner_test if routine.role == "property" else function)
        verdict = Verdict.FAIL if isinstance(error, AssertionError) else Verdict.ERROR
        filename = source.__code__.co_filename
        reason = located(error, filename).replace(f"{Path.cwd()}/", "")
        log.records[routine.id].failure = Finding(routine.id, verdict, reason=reason)
    if not log.checks and not any(record.failure or record.doubts for record in log.records.values()):
        missed = "no input met the hypotheses, or " if routine.role == "property" else ""
        log.records[routine.id].doubts.append(f"{missed}it checked nothing: call .check(...) or confirm(...)")
    return log


def _run_property(test: Any, log: Log, options: Options) -> None:
    import hypothesis
    from hypothesis.errors import InvalidArgument, Unsatisfiable

    _draw_from_the_seed_alone()
    body = test.hypothesis.inner_test

    @functools.wraps(body)
    def counting(*args: Any, **kwargs: Any) -> None:
        before = log.checks
        body(*args, **kwargs)
        hypothesis.assume(log.checks > before)  # Only a new input that met some hypotheses is an example.

    # Our own shrinker works on the matrices, where Hypothesis's could only try other seeds.
    settings = hypothesis.settings(
        max_examples=options.examples,
        deadline=None,
        database=None,
        derandomize=False,
        phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
    )
    with suppress(InvalidArgument):  # The file has its own @settings, which stand.
        settings(test)
    test.hypothesis.inner_test = counting
    try:
        with suppress(Unsatisfiable):
            hypothesis.seed(options.seed_for(log.owner))(test)()
    finally:
        test.hypothesis.inner_test = body


def _draw_from_the_seed_alone() -> None:
    """Hypothesis mixes in constants from whatever source files are loaded, which differs from worker to worker.

    It has no public switch for that. This runs only in a worker, so the caller's own tests are not affected.
    """
    with suppress(ImportError, AttributeError):
        providers: Any = import_module("hypothesis.internal.conjecture.providers")
        providers._get_local_constants = providers.Constants
        providers.CONSTANTS_CACHE.cache.clear()


def _run_edge_case(function: Callable[[], None], log: Log, options: Options) -> None:
    import mpmath

    with mpmath.workdps(max(2 * log.digits, 2 * DIGITS)):  # Room to write 1 + 1e-30, however few digits are asked for.
        function()


def _run_simulation(function: Callable[[Any], None], log: Log, options: Options) -> None:
    import numpy as np
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # The other cores have their own jobs.
        function(np.random.default_rng(options.seed_for(log.owner)))


_RUNNERS = {"property": _run_property, "edge case": _run_edge_case, "simulation": _run_simulation}
