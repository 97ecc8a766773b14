"""Targets that take all the time, memory or output they can get."""

import sys
import time

import hypothesis  # noqa: F401  Imported once here, and not in every forked run.
import numpy as np
import pytest

from tests.conformance.targets import right
from verify import InputError, check_implementation
from verify.conformance.targets import calling, guarding
from verify.conformance.targets.program import read_matrix

EAT = "import time; held = b'x' * 2**28; time.sleep(600)"


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(guarding, "MEGABYTES", 100)


def when_21(trouble):
    def target(A):
        if len(A) == 21:
            trouble()
        return right(A)

    return target


def test_endless_printing_is_a_hang_and_the_run_goes_on(capfd):
    def babble():
        while True:
            print("x" * 1000)
            print("y" * 1000, file=sys.stderr)

    result = check_implementation("eigh", when_21(babble), time_limit=1)
    assert "hung: ran out of time after 1 s" in result["runs"].reason
    assert "drawn" in result.extra["families"]
    printed = capfd.readouterr()
    assert printed.out == ""
    assert printed.err.endswith("(The rest of what the target prints is not shown.)\n")
    assert printed.err.count("y") in range(99_000, 100_001)


def test_slowness_on_a_large_input_is_undecided():
    result = check_implementation("eigh", lambda A: time.sleep(600 * (len(A) == 104)) or right(A), time_limit=1)
    assert result.verdict == "undecided"
    assert "not every input could be judged" in repr(result)


@pytest.mark.usefixtures("little_memory")
def test_memory_is_limited_in_a_call_in_an_import_and_in_a_program(tmp_path):
    assert "needed more than 100 MB" in check_implementation("eigh", when_21(lambda: exec(EAT)))["runs"].reason
    (tmp_path / "greedy.py").write_text(EAT)
    with pytest.raises(InputError, match=r"cannot import .*needed more than 100 MB"):
        check_implementation("eigh", f"{tmp_path}/greedy.py:f")
    with pytest.raises(InputError, match="the command needed more than 100 MB"):
        check_implementation("eigh", command=[sys.executable, "-c", EAT.replace("2**28", "2**29")])


def test_a_refused_allocation_is_named():
    assert "ran out of memory" in check_implementation("eigh", when_21(lambda: np.empty(2**55)))["runs"].reason


def test_a_huge_array_is_never_copied():
    huge = np.broadcast_to(0.0, (10**7, 10**7))
    result = check_implementation("eigh", lambda A: {"values": right(A)["values"], "vectors": huge, "work": huge})
    assert "vectors has the wrong shape, (10000000, 10000000), which is far too large" in result["output"].reason
    assert result["values"].verdict == "pass"


def test_a_huge_file_is_never_read(tmp_path):
    with open(tmp_path / "values.bin", "wb") as file:
        file.truncate(100 * 2**20 + 1)
    assert read_matrix(tmp_path / "values.bin", 1) == "values.bin is larger than 100 MB"


@pytest.mark.filterwarnings("ignore:a fault in Eigenproof")
def test_a_fault_of_ours_is_not_blamed_on_the_target(monkeypatch):
    monkeypatch.setattr(calling, "changed_arguments", None)
    with pytest.raises(RuntimeError, match="a fault in Eigenproof itself"):
        check_implementation("eigh", right)
