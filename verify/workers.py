"""The one place that runs a job in another process, under limits of time and memory.

A job is a callable without arguments. If it is a generator, each value it yields replaces the one
before, so that a job that is stopped still delivers the best it had.
"""

import gc
import inspect
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, Literal, Self, TypeVar

import psutil

from verify.evidence import OUR_FAULT, InputError, allowed_seconds, whole_number

Job = Callable[[], Any]
Key = TypeVar("Key")

_POLL_SECONDS = 0.05
_ORPHAN_GRACE_SECONDS = 5
_RING_AGAIN_SECONDS = 0.25
#: Timers refuse many more seconds than this.
_FOR_EVER = 10**8


@dataclass(frozen=True)
class Outcome:
    #: What the job returned or last yielded; None if it got to neither.
    value: Any
    stopped: Literal["time", "memory", "crash"] | None = None
    #: Why it was stopped, as a clause: "ran out of time after 20 s".
    reason: str = ""


class Worker:
    """A process that runs jobs one after another, and is replaced when one has to be stopped.

    Jobs are pickled, unless `inherited`. What one prints goes to standard error, and its `InputError` is raised again
    here. Any other exception is a fault of ours, which costs only that job.
    """

    def __init__(self, time_limit: float = math.inf, megabytes: float = math.inf) -> None:
        self.time_limit = allowed_seconds(time_limit)
        #: How far the process may grow beyond its size at birth.
        self.megabytes = megabytes
        self._process: psutil.Process | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def run(self, job: Job) -> Outcome:
        self.submit(job)
        while (outcome := self.poll()) is None:
            wait([self.pipe], _POLL_SECONDS)
        return outcome

    def submit(self, job: Job) -> None:
        if self._process is None:
            self._start()
        self._latest: Any = None
        self._deadline = time.monotonic() + self.time_limit
        self.pipe.send((job, self.time_limit))

    def poll(self) -> Outcome | None:
        """The outcome of the submitted job, or None while it is running within its limits."""
        assert self._process is not None
        try:
            while self.pipe.poll():
                match self.pipe.recv():
                    case "value", value:
                        self._latest = value
                    case "done", _:
                        return Outcome(self._latest)
                    case "refused", message:
                        raise InputError(message)
                    case "exhausted", _:
                        return self._abandon("memory", "ran out of memory")
                    case "failed", trace:
                        warnings.warn(f"{OUR_FAULT}:\n{trace}", RuntimeWarning, stacklevel=1)
                        return self._abandon("crash", f"met {OUR_FAULT} ({trace.splitlines()[-1]})")
            grown = (self._process.memory_info().rss - self._born_bytes) / 2**20
        except (EOFError, ConnectionError, psutil.NoSuchProcess):
            self._child.join(1)
            code = self._child.exitcode or 0
            cause = signal.Signals(-code).name if code < 0 else f"exit status {code}"
            return self._abandon("crash", f"crashed the interpreter ({cause})")
        if time.monotonic() > self._deadline:
            return self._abandon("time", f"ran out of time after {self.time_limit:.3g} s")
        if grown > self.megabytes:
            return self._abandon("memory", f"needed more than {self.megabytes:g} MB")
        return None

    def stop(self) -> None:
        """End the process and whatever it started. The next job gets a new one."""
        if self._process is None:
            return
        with suppress(psutil.NoSuchProcess):
            for descendant in self._process.children(recursive=True):
                descendant.kill()
        self._child.kill()
        self._child.join()
        self.pipe.close()
        self._process = None

    def _abandon(self, why: Literal["time", "memory", "crash"], reason: str) -> Outcome:
        self.stop()
        return Outcome(self._latest, why, reason)

    def _start(self) -> None:
        # A fork inherits the imported libraries, which take longer to load than most jobs take to run.
        context = multiprocessing.get_context("fork")
        self.pipe, far_end = context.Pipe()
        self._child = context.Process(target=_serve, args=(far_end, self.pipe))
        self._child.start()
        far_end.close()
        self._process = psutil.Process(self._child.pid)
        self._born_bytes = psutil.Process().memory_info().rss


def run_each(
    jobs: Mapping[Key, Job], processes: int | None = None, time_limit: float = math.inf, megabytes: float = math.inf
) -> Iterator[tuple[Key, Outcome]]:
    """Run any callables side by side, on every core by default, and yield (key, outcome) as each one ends."""
    count = min(_cores() if processes is None else whole_number("jobs", processes, 1), len(jobs))
    with ExitStack() as stack:
        waiting = deque((key, stack.enter_context(inherited(job))("__call__")) for key, job in jobs.items())
        idle = [stack.enter_context(Worker(time_limit, megabytes)) for _ in range(count)]
        busy: dict[Worker, Key] = {}
        while waiting or busy:
            while waiting and idle:
                worker = idle.pop()
                busy[worker], job = waiting.popleft()
                worker.submit(job)
            wait([worker.pipe for worker in busy], _POLL_SECONDS)
            for worker in list(busy):
                if (outcome := worker.poll()) is not None:
                    idle.append(worker)
                    yield busy.pop(worker), outcome


def _cores() -> int:
    """Those that this process may use, which in a container can be few of the machine's."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


_inherited: dict[int, Any] = {}


@contextmanager
def inherited(holder: object) -> Iterator[Callable[..., Callable[[], Any]]]:
    """Yield `job(method, *arguments)`, which a forked worker runs on its own copy of `holder`, never pickled."""
    _inherited[id(holder)] = holder
    try:
        yield lambda method, *arguments: partial(_run, id(holder), method, arguments)
    finally:
        del _inherited[id(holder)]


def _run(reference: int, method: str, arguments: tuple[Any, ...]) -> Any:
    return getattr(_inherited[reference], method)(*arguments)


def _serve(pipe: Connection, parents_end: Connection) -> None:
    parents_end.close()
    gc.freeze()  # Collecting would walk, and so copy, all that was inherited.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C, and stops us.
    os.dup2(2, 1)  # Standard output belongs to the report.
    sys.stdout = sys.stderr
    with suppress(EOFError, ConnectionError):
        while True:
            job, time_limit = pipe.recv()
            _die_after(time_limit + _ORPHAN_GRACE_SECONDS)
            try:
                returned = job()
                for value in returned if inspect.isgenerator(returned) else [returned]:
                    pipe.send(("value", value))
                pipe.send(("done", None))
            except InputError as error:
                pipe.send(("refused", str(error)))
            except MemoryError:
                pipe.send(("exhausted", None))
            except Exception:
                pipe.send(("failed", traceback.format_exc()))
            _die_after(math.inf)


def _die_after(seconds: float) -> None:
    """Keep a hung job from outliving a parent that was killed."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(math.ceil(seconds) if seconds < _FOR_EVER else 0)


class _TimeIsUp(BaseException):
    """Not an `Exception`, which a library might swallow."""


@contextmanager
def patience(seconds: float) -> Iterator[None]:
    """Raise `TimeoutError` out of Python code after that much CPU time, so that a job can try something else."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Only the main thread receives signals.
        return

    def ring(*_: object) -> None:
        raise _TimeIsUp

    handler, hook = signal.signal(signal.SIGVTALRM, ring), sys.unraisablehook
    # Python drops an exception that lands in a finaliser or a callback of the collector, so the timer keeps ringing.
    sys.unraisablehook = lambda dropped: None if dropped.exc_type is _TimeIsUp else hook(dropped)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, min(seconds, _FOR_EVER), _RING_AGAIN_SECONDS)
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except _TimeIsUp:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)  # It may have rung just as it was being stopped.
        raise TimeoutError from None
    finally:
        signal.signal(signal.SIGVTALRM, handler)
        sys.unraisablehook = hook
