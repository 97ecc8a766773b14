"""What the benchmarks share. Each `bench_*.py` beside this file has `figures()`, which yields `Figure`s."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

import psutil

VERIFY = [sys.executable, "-m", "verify"]


@dataclass
class Figure:
    job: str
    measured: str
    target: str = ""
    met: bool | None = None


def seconds(call, repeats=5):
    """The median wall time of `call()`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def command_seconds(arguments, repeats=5):
    return seconds(lambda: subprocess.run(arguments, capture_output=True, check=False), repeats)


def pytest_seconds(path):
    """The time of a test file that must pass."""
    return seconds(lambda: subprocess.run([sys.executable, "-m", "pytest", path], capture_output=True, check=True), 1)


def import_seconds(modules, repeats=5):
    return command_seconds([sys.executable, "-c", f"import {modules}"], repeats)


def seconds_and_megabytes(arguments, must_pass=False):
    """Wall time and peak memory of a command with its workers; pages they share count once."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        except psutil.Error:
            continue
        time.sleep(0.05)
    if must_pass and process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return time.perf_counter() - start, peak / 2**20
