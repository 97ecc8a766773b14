"""A corrupted copy of each of the four theorems must fail, on the claim that was corrupted."""

from pathlib import Path

import pytest

import theorems
from verify.claims.theorems.loader import load
from verify.claims.theorems.routines import Options
from verify.claims.theorems.run import Run

CORRUPTIONS = {
    "pca: 1% too good": ("trace-max", "kept <= sum(mu[:r])", "kept <= 0.99 * sum(mu[:r])"),
    "pca: wrong end": ("recon-min", "lost >= sum(mu[r:])", "lost >= sum(mu[:p - r])"),
    "pca: transposed": ("trace-max", "trace(U.T @ X.T @ X @ U) ==", "trace(X @ X.T) * trace(U.T @ U) =="),
    "pca: no hypothesis": ("trace-max", "V: orthonormal(p, r)", "V: matrix(p, r)"),
    "factor: 1% off": ("orthogonal", '"H @ H.T == eye(r)"', '"H @ H.T == 0.99 * eye(r)"'),
    "factor: wrong way round": ("link", "G == F @ inv(H)", "G == F @ H"),
    "factor: transposed": ("link", "M == L @ H.T", "M == L @ H"),
    "factor: no hypothesis": ("link", "rank(F) == r and rank(L) == r and rank(G) == r and rank(M) == r", "r >= 1"),
    "gap: 1% too good": ("bound", "sine <= eps /", "sine <= 0.99 * eps /"),
    "gap: 1% too sharp": ("sharp", '"2 * sine**2', '"2.02 * sine**2'),
    "gap: wrong end": ("bound", "eigproj(S + E, r), 2)\n", "eigproj(-S - E, r), 2)\n"),
    "gap: no hypothesis": ("bound", "eps < delta / 2", "0 < delta"),
    "cca: 1% too good": ("le-one", "rho[0] <= 1", "rho[0] <= 0.99"),
    "cca: wrong end": ("whiten", "@ v <= rho[0]", "@ v <= rho[-1]"),
    "cca: transposed": ("svd", "let A = Wx @ U", "let A = sqrtm(Sxx).T @ U"),
    "cca: no hypothesis": ("le-one", "joint_psd: is_psd(joint)", "joint_psd: p >= 1"),
}


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_a_corrupted_theorem_fails(corruption, tmp_path):
    name, (claim, old, new) = corruption.partition(":")[0], CORRUPTIONS[corruption]
    page = (Path(theorems.__file__).parent / name / "__init__.py").read_text()
    assert old in page
    # Only the statement is kept: the engine must find the fault with no example to lead it there.
    (tmp_path / "corrupted.py").write_text(page.replace(old, new).partition("# ---- The worked example")[0])
    (topic,) = load(tmp_path / "corrupted.py")
    run = Run([topic], Options())
    run.perform(lambda entry: entry.id == f"{name}.{claim}")
    (finding,) = [each for each in run.findings(topic) if each.id == f"{name}.{claim}"]
    assert (finding.standing, finding.verdict) == ("fail", "refuted")
