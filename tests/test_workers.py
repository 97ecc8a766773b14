import os
import signal
import time
from functools import partial

import pytest

from verify import InputError
from verify.saving import save_text
from verify.workers import Worker, patience, run_each


def partly_done():
    yield "first"
    yield "second"
    time.sleep(60)


def hoard():
    kept = []
    while len(kept) < 400:
        kept.append(b"x" * 2**22)
        time.sleep(0.002)


def test_a_job_that_is_stopped_keeps_what_it_had_and_the_next_job_runs():
    with Worker(time_limit=1) as worker:
        outcome = worker.run(partly_done)
        assert (outcome.value, outcome.stopped) == ("second", "time")
        assert worker.run(partial(abs, -3)).value == 3


def test_a_crash_and_a_hoard_of_memory_are_reported_as_such():
    jobs = {"crash": lambda: os.kill(os.getpid(), signal.SIGKILL), "hoard": hoard, "fine": lambda: 1}
    outcomes = dict(run_each(jobs, 2, megabytes=100))
    assert {name: outcome.stopped for name, outcome in outcomes.items()} == {
        "crash": "crash",
        "hoard": "memory",
        "fine": None,
    }
    assert "SIGKILL" in outcomes["crash"].reason


def test_bad_input_in_a_job_is_bad_input_here():
    def refuse():
        raise InputError("no such thing")

    with pytest.raises(InputError, match="no such thing"):
        list(run_each({0: refuse}))


def test_a_fault_of_ours_or_a_refused_allocation_costs_only_its_own_job():
    def faulty():
        yield "so far"
        raise KeyError("slip")

    with pytest.warns(RuntimeWarning, match="KeyError"):
        outcomes = dict(run_each({"faulty": faulty, "greedy": lambda: bytearray(2**60), "fine": lambda: 1}, 1))
    assert {name: (outcome.value, outcome.stopped) for name, outcome in outcomes.items()} == {
        "faulty": ("so far", "crash"),
        "greedy": (None, "memory"),
        "fine": (1, None),
    }


def test_patience_ends_a_loop_that_swallows_exceptions():
    def stubborn():
        while True:
            try:
                sum(range(1000))
            except Exception:
                continue

    with pytest.raises(TimeoutError), patience(0.05):
        stubborn()


def test_patience_is_not_lost_in_a_finaliser():
    def spin():
        while True:
            pass

    class Slow:
        __del__ = staticmethod(spin)

    def job():
        Slow()
        spin()

    with pytest.raises(TimeoutError), patience(0.05):
        job()


def test_a_failed_write_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    target = tmp_path / "page.html"
    target.write_text("as it was")

    def full_disk(self, text, **options):
        self.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(type(target), "write_text", full_disk)
    with pytest.raises(InputError, match="No space left"):
        save_text(target, "new")
    assert target.read_text() == "as it was"
    assert list(tmp_path.iterdir()) == [target]
