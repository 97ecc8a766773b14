import gc
import json
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and every core has tests to run.


def pytest_collection_finish():
    """Walking all the libraries and tests again and again would take a twentieth of the run."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def cli(tmp_path):
    """Run `verify ...` in an empty folder. With --json, the result has the parsed object as `.json`."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "verify", *map(str, arguments)]
        environment = os.environ | {"PYTHONUTF8": "1"}
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=environment, **options)
        assert "Traceback" not in done.stderr
        done.json = json.loads(done.stdout) if "--json" in arguments else None
        return done

    return run
