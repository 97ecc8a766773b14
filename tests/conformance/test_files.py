"""What a run exchanges and writes: the --command protocol, --repro scripts and --export."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import hypothesis  # noqa: F401  Imported once here, and not in every forked run.
import numpy as np
import pytest

from tests.conformance import sound, targets
from verify import check_implementation
from verify.conformance.options import Options
from verify.conformance.suites import METHODS, suite_for
from verify.conformance.targets.program import read_matrix, write_matrix
from verify.conformance.writing.bundling import Bundle
from verify.conformance.writing.export import export

PROGRAM = """
import sys
from pathlib import Path
import numpy as np

with open(sys.argv[1], "a") as log:
    log.write("started ")
print("a banner\\nverify: ready", flush=True)
for line in sys.stdin:
    folder = Path(line.rstrip("\\n"))
    numbers = np.fromfile(folder / "in/A.bin", "<f8")
    A = numbers[2:].reshape(numbers[:2].astype(int), order="F")
    if len(A) == 21 and sys.argv[2] == "dies":
        sys.exit(7)
    if len(A) == 21 and sys.argv[2] == "raises":
        (folder / "out/error.txt").write_text("too hard")
    np.r_[len(A), 1, np.linalg.eigvalsh(A)].tofile(folder / "out/values.bin")
    print("verify: ready", flush=True)
"""


def status(script):
    """The exit status of a script that cannot import this package."""
    code = f"import runpy, sys; sys.modules['verify'] = None; runpy.run_path({str(script)!r}, run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 or "FAULT: " in done.stdout + done.stderr, done.stderr
    return done.returncode


@pytest.mark.parametrize(
    ("mode", "reason", "starts"), [("works", "", 1), ("raises", "too hard", 1), ("dies", "exit status 7", None)]
)
def test_a_program_as_target(mode, reason, starts, tmp_path):
    (tmp_path / "my program.py").write_text(PROGRAM)
    log = tmp_path / "log; $HOME"
    result = check_implementation("eigh", command=f"{sys.executable} '{tmp_path}/my program.py' '{log}' {mode}")
    assert result["values"].verdict == "pass"
    assert result.ok == (not reason)
    assert reason in result["runs"].reason
    assert starts in (None, log.read_text().count("started"))


def test_no_bit_is_lost_in_transit(tmp_path):
    matrix = np.array([[0.1, -0.0, 5e-324], [np.pi, 1e308, 1 + 2.0**-52]])
    write_matrix(tmp_path / "X.bin", matrix)
    assert read_matrix(tmp_path / "X.bin", 2).tobytes() == matrix.tobytes()
    assert np.fromfile(tmp_path / "X.bin", "<f8")[:4].tolist() == [2, 3, 0.1, np.pi]
    (tmp_path / "X.bin").write_text("1, 2, 3, 4, 5, 6, 7, 8, 9")
    assert "does not hold" in read_matrix(tmp_path / "X.bin", 2)


@pytest.mark.parametrize("name", ["absolute", "cached_by_identity", "reuses_its_answer", "exits"])
def test_a_script_shows_the_fault_until_it_is_fixed(name, tmp_path):
    mine = Path(shutil.copy(targets.__file__, tmp_path / "mine.py"))
    (script,) = check_implementation("eigh", f"{mine}:{name}", repro=tmp_path / "repro").extra["repro"]
    assert status(script) == 1
    mine.write_text(f"{mine.read_text()}\n{name} = right\n")
    assert status(script) == 0


def test_a_script_keeps_the_import_path_and_tells_a_missing_target_from_a_fault(cli, tmp_path, monkeypatch):
    (tmp_path / "src").mkdir()
    (mine := tmp_path / "src" / "mylib.py").write_text("def eigh(A): return {'values': A.diagonal()}")
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPATH", "src")
        script = tmp_path / cli("impl", "eigh", "mylib:eigh", "--repro", "faults", "--json").json["repro"][0]
    assert subprocess.run([sys.executable, script], capture_output=True, check=False).returncode == 1
    mine.unlink()
    assert subprocess.run([sys.executable, script], capture_output=True, check=False).returncode == 2


@pytest.mark.parametrize(("method", "adapter"), [("angles", "scipy.subspace_angles"), ("varimax", "r.varimax")])
def test_a_script_for_an_adapter_stands_alone(method, adapter, tmp_path):
    if adapter.startswith("r.") and not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    (script,) = check_implementation(method, adapter, repro=tmp_path).extra["repro"]
    assert status(script) == 1


@pytest.mark.parametrize("method", METHODS)
def test_every_check_can_be_written_into_a_script(method):
    from tests.conformance.harness import trials

    suite, bundle = suite_for(method), Bundle()
    trial = trials(method, sound.SOUND[method][0], only=("ordinary",))[0]
    checks = [check for check in suite.checks if check.__name__ in trial.readings]
    calls = [f"{bundle.literal(c)}({bundle.literal(trial.answer)}, {bundle.literal(trial.known)})" for c in checks]
    bundle.literal(suite.estimator)
    scope = {"__name__": "__main__"}
    exec(bundle.source(), scope)
    assert "verify" not in bundle.source()
    for check, call in zip(checks, calls, strict=True):
        np.testing.assert_allclose(eval(call, scope)[0], check(trial.answer, trial.known)[0], atol=1e-14)


def test_an_export_is_enough_to_tell_right_from_wrong(tmp_path):
    count = export("eigh", tmp_path, Options())
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert (manifest["format"], len(manifest["cases"])) == (1, count)

    def passes(function, case):
        A, value, tolerance = (
            np.loadtxt(tmp_path / name, delimiter=",", ndmin=2)
            for name in (case["inputs"]["A"], *case["expected"]["values"].values())
        )
        return (np.abs(function(A)["values"][:, None] - value) <= tolerance).all()

    assert all(passes(targets.right, case) for case in manifest["cases"])
    assert not all(passes(targets.absolute, case) for case in manifest["cases"])
