"""A worker for code that is not ours, which may print without end or start programs of its own."""

import os
import sys
import time
from contextlib import suppress
from multiprocessing.connection import wait

import psutil

from verify.evidence import OUR_FAULT
from verify.workers import Job, Outcome, Worker

#: How far a target may grow, while it is imported or called.
MEGABYTES = 2000
_LOOK_SECONDS = 0.05


class GuardedWorker(Worker):
    """Streams that a job has `capture`d go to a pipe, which is emptied as it fills. Its first `shown` bytes are passed
    on to standard error. The limit of memory also holds for each process that the job starts.
    """

    def __init__(self, time_limit: float, shown: int = 0) -> None:
        super().__init__(time_limit, MEGABYTES)
        self._shown = shown
        self._source, self._sink = os.pipe()
        os.set_blocking(self._source, False)
        #: Bytes, over all jobs.
        self.printed = 0

    def __exit__(self, *exception: object) -> None:
        self.stop()
        os.close(self._source)
        os.close(self._sink)

    def capture(self, *streams: str) -> None:
        """For a job to call, with "stdout" or "stderr"."""
        for stream in streams:
            descriptor = os.dup2(self._sink, {"stdout": 1, "stderr": 2}[stream])
            setattr(sys, stream, open(descriptor, "w", buffering=1, closefd=False, errors="replace"))  # noqa: SIM115

    def run(self, job: Job) -> Outcome:
        with suppress(ConnectionError):  # If the process died between two jobs, polling says how.
            self.submit(job)
        looked = time.monotonic()
        while (outcome := self.poll()) is None:
            wait([self.pipe, self._source], _LOOK_SECONDS)
            self._drain()
            if time.monotonic() > looked + _LOOK_SECONDS:  # Listing processes takes longer than most calls do.
                looked = time.monotonic()
                if self._largest_descendant() > self.megabytes:
                    return self._abandon("memory", f"needed more than {self.megabytes:g} MB")
        self._drain()
        if OUR_FAULT in outcome.reason:  # It must not pass for a crash of the target.
            raise RuntimeError(outcome.reason)
        return outcome

    def _drain(self) -> None:
        with suppress(BlockingIOError):
            text, room = os.read(self._source, 2**20), self._shown - self.printed
            self.printed += len(text)
            if room > 0:
                ending = "\n(The rest of what the target prints is not shown.)\n" if len(text) >= room else ""
                print(text[:room].decode(errors="replace"), end=ending, file=sys.stderr, flush=True)

    def _largest_descendant(self) -> float:
        """In megabytes. A fork starts at the size of its parent, which is not held against it."""
        assert self._process is not None
        with suppress(psutil.Error):
            sizes = [child.memory_info().rss for child in self._process.children(recursive=True)]
            return float(max(sizes, default=0) - self._process.memory_info().rss) / 2**20
        return 0.0
