"""Calls to a target, in a process of its own, with a watch on everything it does besides answering."""

import pickle
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from verify.conformance.model import Case, Suite
from verify.conformance.targets.answers import as_arrays, changed_arguments, laid_out, refilled
from verify.conformance.targets.errors import OutOfScope, ProgramEnded
from verify.conformance.targets.guarding import GuardedWorker
from verify.conformance.targets.program import Program
from verify.evidence import InputError
from verify.workers import inherited

_MESSAGE_LENGTH = 300
_MOST_ENTRIES_HELD = 100_000

Ending = Literal["answer", "exception", "out of scope", "crash", "time", "memory"]


@dataclass(frozen=True)
class Reply:
    ending: Ending
    #: What happened in place of an answer.
    message: str = ""
    arrays: dict[str, Any] | str = field(default_factory=dict)
    #: The arguments that the call changed.
    changed: list[str] = field(default_factory=list)
    #: Whether the call changed the arrays that the call before had returned.
    overwrote: bool = False
    printed: bool = False
    seconds: float = 0.0

    @property
    def ran_out(self) -> bool:
        return self.ending in ("time", "memory")


class _Watched:
    """The worker's side."""

    def __init__(self, suite: Suite, function: Callable[..., Any], seed: int, worker: GuardedWorker) -> None:
        self.suite, self.function, self.seed, self.worker = suite, function, seed, worker
        self.started = False
        self.arguments: list[Any] = []
        #: Held, so that no argument gets an earlier one's address by chance, which a script could not repeat.
        self.held: list[Any] = []
        self.returned: Any = None
        self.most_entries = 0

    def start(self) -> None:
        self.started = True
        self.worker.capture("stdout")
        if isinstance(self.function, Program):
            try:
                self.function.start()
            except (ProgramEnded, OSError) as error:
                raise InputError(f"cannot run the command: {error}") from None

    def close(self) -> None:
        if isinstance(self.function, Program):
            self.function.close()

    def call(self, case: Case) -> Reply:
        if not self.started:
            self.start()
        self.arguments = refilled(self.arguments, [laid_out(value, case.layout) for value in case.inputs.values()])
        self.held += [argument for argument in self.arguments if np.size(argument) <= _MOST_ENTRIES_HELD]
        earlier_answer = partial(as_arrays, self.returned, self.most_entries)
        as_it_was = pickle.dumps(earlier_answer())
        # A target that draws from the global generators then fails, or passes, the same way on every run.
        random.seed(self.seed)
        np.random.seed(self.seed % 2**32)
        started = time.perf_counter()
        ending, message = self._attempt()
        seconds = time.perf_counter() - started
        with suppress(ValueError):  # The target may have closed it.
            sys.stdout.flush()
        changed = changed_arguments(case.inputs, self.arguments)
        overwrote = not changed and pickle.dumps(earlier_answer()) != as_it_was
        self.most_entries = self.suite.most_entries(case)
        arrays = as_arrays(self.returned, self.most_entries)
        return Reply(ending, " ".join(message[:_MESSAGE_LENGTH].split()), arrays, changed, overwrote, seconds=seconds)

    def _attempt(self) -> tuple[Ending, str]:
        self.returned = None
        try:
            self.returned = self.function(*self.arguments)
        except MemoryError:
            raise  # The process is replaced, since it may be holding on to all there is.
        except OutOfScope as error:
            return "out of scope", str(error)
        except ProgramEnded as error:
            return "crash", f"crashed: {error}"
        except SystemExit as error:
            return "crash", f"tried to end the interpreter, with exit status {error.code}"
        except BaseException as error:
            return "exception", f"raised {type(error).__name__}: {error}"
        return "answer", ""


class Caller:
    """The judge's side."""

    def __init__(self, worker: GuardedWorker, job: Callable[..., Callable[[], Any]], restartable: bool) -> None:
        self.worker, self.job = worker, job
        #: A program gets one process for the whole run, unless it dies.
        self.restartable = restartable
        #: The calls that the present process has served. The list is replaced, never changed.
        self.history: list[Case] = []

    def call(self, case: Case, time_limit: float) -> Reply:
        self.worker.time_limit, printed = time_limit, self.worker.printed
        try:
            outcome = self.worker.run(self.job("call", case))
        except InputError as error:  # A program that does not come up a second time.
            self.restart()
            return Reply("crash", str(error))
        self.history = [] if outcome.stopped else [*self.history, case]
        reply: Reply = Reply(outcome.stopped, outcome.reason) if outcome.stopped else outcome.value
        return replace(reply, printed=self.worker.printed > printed)

    def restart(self) -> None:
        self.worker.stop()
        self.history = []


@contextmanager
def caller_for(suite: Suite, function: Callable[..., Any], seed: int, start_limit: float) -> Iterator[Caller]:
    with GuardedWorker(start_limit) as worker, inherited(_Watched(suite, function, seed, worker)) as job:
        if (outcome := worker.run(job("start"))).stopped:
            raise InputError(f"the command {outcome.reason} before it printed 'verify: ready'")
        yield Caller(worker, job, restartable=not isinstance(function, Program))
        worker.time_limit = start_limit
        worker.run(job("close"))
