"""`verify claim`, and the exact spectra beneath it."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import sympy

import verify
from tests.benchmarks.timing import VERIFY, Figure, command_seconds, import_seconds, pytest_seconds, seconds
from verify.language.parser import parse_claims

CLAIMS = Path(__file__).parent.parent / "claims"
#: True, and beyond the prover, so the whole search runs.
DEEP = [
    "let A, E: symmetric(n); show eigvals(A + E)[0] <= eigvals(A)[0] + norm(E, 2)",
    "let A: psd(n); show det(A) <= prod(diag(A))",
    "let A, B: matrix(m, n); show rank(A + B) <= rank(A) + rank(B)",
]
AT_A_SIZE = [
    "let A: pd({0}); let u: vector({0}); show u.T @ inv(A) @ u >= 0",
    "let A, B: symmetric({0}); show A @ B == B @ A",
]


def _many(texts):
    with tempfile.TemporaryDirectory() as folder:
        claims, proofs, tests = (Path(folder, name) for name in ("all.claim", "proofs.json", "test_claims.py"))
        claims.write_text("".join(f"claim c{place}\n{text}\n" for place, text in enumerate(texts)))
        time = command_seconds([*VERIFY, "claim", claims, "--certificate", proofs], 1)
        yield Figure("The same claims, in one file", f"{time:.0f} s")
        time, count = command_seconds([*VERIFY, "replay", proofs], 3), len(verify.replay_certificate(proofs).results)
        yield Figure(f"Replaying its {count} certificates", f"{time:.1f} s")
        tests.write_text(
            f"import pytest, verify\n@pytest.mark.parametrize('text', {texts})\n"
            "def test(text): assert verify.check_claim(text).verdict in ('proved', 'refuted')"
        )
        yield Figure("The same claims, a pytest test each", f"{pytest_seconds(tests):.0f} s")


def figures():
    peer = import_seconds("sympy, scipy.linalg, hypothesis")
    texts = [
        "\n".join(claim.lines()) for path in sorted(CLAIMS.glob("*.claim")) for claim in parse_claims(path.read_text())
    ]
    times = [command_seconds([*VERIFY, "claim", text], 1) for text in texts]
    middle = statistics.median(times)
    measured = f"{middle:.2f} s, {middle / peer:.2f} x the imports; slowest {max(times):.1f} s"
    yield Figure(
        f"Median of {len(times)} claims, with start-up",
        measured,
        "3 x importing SymPy, SciPy, Hypothesis",
        middle <= 3 * peer,
    )
    deep = statistics.median(command_seconds([*VERIFY, "claim", text], 1) for text in DEEP)
    yield Figure("A claim that stays unrefuted", f"{deep:.1f} s")
    calls = [seconds(partial(verify.check_claim, text), 1) for text in texts]
    yield Figure(
        "The same claims, a Python call each", f"median {statistics.median(calls):.3f} s, {sum(calls):.0f} s in all"
    )
    yield from _many(texts)
    for size in (5, 50):
        proved, refuted = (command_seconds([*VERIFY, "claim", text.format(size)], 1) for text in AT_A_SIZE)
        yield Figure(f"Claims about {size} x {size} matrices", f"proved in {proved:.1f} s, refuted in {refuted:.1f} s")

    A = np.random.default_rng(0).integers(-9, 10, (50, 50))
    S = sympy.Matrix(A + A.T) / 7
    ours, theirs = seconds(lambda: verify.exact.spectrum(S)), seconds(S.eigenvals, 1)
    measured = f"{ours * 1000:.0f} ms, {theirs / ours:.0f} x faster"
    yield Figure("Exact spectrum, rational, n = 50", measured, "200 x SymPy's `eigenvals`", theirs >= 200 * ours)
