"""`verify theorems`, `verify explain`, and start-up."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import verify
from tests.benchmarks.timing import (
    VERIFY,
    Figure,
    command_seconds,
    import_seconds,
    pytest_seconds,
    seconds,
    seconds_and_megabytes,
)

FOUR = ["pca", "factor", "gap", "cca"]


def figures():
    ours, peer = command_seconds([*VERIFY, "--help"]), import_seconds("sympy")
    yield Figure(
        "`verify --help`", f"{ours:.2f} s, {ours / peer:.2f} x the import", "0.5 x importing SymPy", ours < peer / 2
    )
    for job, arguments, most_seconds, most_megabytes in (
        ("The four theorems", FOUR, 20, 500),
        ("Every theorem", [], 60, 1024),
    ):
        time, memory = seconds_and_megabytes([*VERIFY, "theorems", *arguments, "--jobs", "2"], must_pass=True)
        met = time <= most_seconds and memory < most_megabytes
        yield Figure(job, f"{time:.0f} s, {memory:.0f} MB", f"about {most_seconds} s, under {most_megabytes} MB", met)
    yield Figure("The four theorems from Python", f"{seconds(lambda: verify.check_theorem(*FOUR), 1):.0f} s")
    with tempfile.TemporaryDirectory() as folder:
        (tests := Path(folder, "test_four.py")).write_text(f"import verify\ntest = verify.theorem_tests(*{FOUR})")
        yield Figure("The four theorems under pytest", f"{pytest_seconds(tests):.0f} s")
    time, memory = seconds_and_megabytes([*VERIFY, "theorems", *FOUR, "--jobs", "2", "--examples", "2000"])
    yield Figure("The four theorems at ten times the examples", f"{time:.0f} s, {memory:.0f} MB")

    peer = import_seconds("sympy, scipy.linalg, hypothesis")
    for name in FOUR:
        ours = command_seconds([*VERIFY, "explain", name], 3)
        target = "3 x importing SymPy, SciPy, Hypothesis"
        yield Figure(
            f"The lesson on `{name}`", f"{ours:.2f} s, {ours / peer:.1f} x the imports", target, ours <= 3 * peer
        )
    for rows, columns in ((3, 2), (30, 20)):
        X = np.random.default_rng(0).integers(-9, 10, (rows, columns))
        time = seconds(partial(verify.explain, "pca", {"X": X}, figures=False), 3)
        yield Figure(f"The lesson on `pca` from Python, with a {rows} x {columns} matrix", f"{time:.1f} s")
    with tempfile.TemporaryDirectory() as folder:
        time = command_seconds([*VERIFY, "explain", "--all", "--html", folder], 1)
        largest = max(page.stat().st_size for page in Path(folder).iterdir()) / 10**6
    yield Figure(
        "The whole course as pages", f"{time:.0f} s; largest page {largest:.2f} MB", "a page under 1 MB", largest < 1
    )
