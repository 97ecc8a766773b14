"""`verify impl` through each interface, against importing the library that it tests and that library's own checks."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.timing import VERIFY, Figure, command_seconds, import_seconds, seconds, seconds_and_megabytes
from tests.conformance.faulty import FAULTS, broken
from tests.conformance.sound import SOUND
from verify import check_implementation

ESTIMATOR = "from sklearn.decomposition import PCA; model = PCA(svd_solver='full')"
CHECK_ESTIMATOR = "from sklearn.utils.estimator_checks import check_estimator; check_estimator(model)"
PYTHON = "import verify; verify.check_implementation('pca', model).assert_ok()"
PYTEST = "from verify.conformance import conformance_tests; test_pca = conformance_tests('pca', model)"
DELAY = 0.02


def figures():
    yield from commands()
    yield from interfaces()
    yield from methods()


def commands():
    peer = import_seconds("sklearn.decomposition", repeats=3)
    for target in ("sklearn.PCA-full", "sklearn.PCA", "numpy.svd"):
        words = [*VERIFY, "impl", "pca", target]
        taken, (_, megabytes) = command_seconds(words, repeats=3), seconds_and_megabytes(words)
        measured = f"{taken:.2f} s, {taken / peer:.1f} x importing sklearn.decomposition; {megabytes:.0f} MB"
        yield Figure(f"`verify impl pca {target}`", measured, "5 x, 500 MB", taken <= 5 * peer and megabytes < 500)
    taken = command_seconds([*VERIFY, "impl", "pca", "r.prcomp"], repeats=1)
    yield Figure("`verify impl pca r.prcomp`, which goes through `--command`", f"{taken:.2f} s")


def interfaces():
    """Each in a new interpreter. `check_estimator` tests an interface, and not whether the numbers are right."""
    peer = command_seconds([sys.executable, "-c", f"{ESTIMATOR}; {CHECK_ESTIMATOR}"], repeats=3)
    with tempfile.TemporaryDirectory() as folder:
        test = Path(folder, "test_pca.py")
        test.write_text(f"{ESTIMATOR}; {PYTEST}")
        runs = {"Python": ["-c", f"{ESTIMATOR}; {PYTHON}"], "pytest": ["-m", "pytest", str(test)]}
        for interface, words in runs.items():
            taken = command_seconds([sys.executable, *words], repeats=3)
            measured = f"{taken:.2f} s, {taken / peer:.1f} x scikit-learn's `check_estimator`"
            yield Figure(f"scikit-learn's `PCA`, checked from {interface}", measured, "0.5 x", taken <= peer / 2)


def methods():
    sound = {method: functions[0] for method, functions in SOUND.items()}
    faulty = {method: broken(method, right, wrong) for method, _, _, right, wrong in reversed(FAULTS)}
    for kind, targets in (("sound", sound), ("faulty, with shrinking", faulty)):
        times = {method: checking_seconds(method, target) for method, target in targets.items()}
        slowest = max(times, key=times.get)
        measured = f"median {statistics.median(times.values()):.2f} s, at most {times[slowest]:.2f} s ({slowest})"
        yield Figure(f"`check_implementation` on each of the {len(times)} methods, {kind}", measured)
    taken = checking_seconds("pca", lambda X, r: time.sleep(DELAY) or faulty["pca"](X, r))
    yield Figure(f"A faulty `pca` that takes {DELAY * 1000:g} ms a call", f"{taken:.2f} s")


def checking_seconds(method, target):
    return seconds(lambda: check_implementation(method, target), repeats=1)
