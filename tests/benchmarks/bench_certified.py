"""`verify.certified` beside its peers. Every time includes converting the input and certifying the result."""

import sys
import tempfile
import tracemalloc
from fractions import Fraction
from pathlib import Path

import flint
import mpmath
import numpy as np
import pandas

from tests.benchmarks.timing import VERIFY, Figure, command_seconds, seconds
from tests.certified.families import with_spectrum
from tests.certified.oracles import to_mpmath
from verify import certified


def _symmetric(size):
    matrix = np.random.default_rng(size).normal(size=(size, size))
    return matrix + matrix.T


def _mpmath_seconds(matrix, digits=50, repeats=1):
    with mpmath.workdps(digits):
        return seconds(
            lambda: mpmath.eigsy(to_mpmath(matrix) if matrix.dtype == object else mpmath.matrix(matrix)), repeats
        )


def _faster(job, ours, peer, name, target=None):
    measured = f"{ours * 1000:.3g} ms, {peer / ours:.1f} x as fast as {name}"
    return Figure(job, measured, f"{target} x" if target else "", peer / ours >= target if target else None)


def _dearer(job, ours, peer, name, target=None):
    measured = f"{ours:.3g} s, {ours / peer:.2f} x the time of {name}"
    return Figure(job, measured, f"at most {target} x" if target else "", ours / peer <= target if target else None)


def precise():
    for size, target in ((100, 10), (200, 15)):
        matrix, job = _symmetric(size), f"eigh, 50 digits, n = {size}"
        ours = seconds(lambda matrix=matrix: certified.eigh(matrix, 50))
        if size == 100:
            yield _faster(job, ours, _mpmath_seconds(matrix), "mpmath `eigsy`", 200)
        with flint.ctx.workdps(50):
            peer = seconds(lambda m=matrix: flint.acb_mat(m.tolist()).eig(right=True, algorithm="approx"), 1)
        yield _faster(job, ours, peer, "flint `acb_mat.eig` (approximate)", target)
    hair = Fraction(1, 10**30)
    spectra = {
        "each value ten times": [index // 10 for index in range(100)],
        "clusters of ten 1e-30 apart": [index // 10 + index % 10 * hair for index in range(100)],
        "pairs 1e-30 apart": [index // 2 + index % 2 * hair for index in range(100)],
    }
    for name, values in spectra.items():
        matrix = with_spectrum(np.random.default_rng(0), values)
        ours = seconds(lambda matrix=matrix: certified.eigh(matrix, 50))
        yield _faster(f"eigh, 50 digits, n = 100, {name}", ours, _mpmath_seconds(matrix), "mpmath", 50)
    for size in (3, 5, 10):
        matrix = _symmetric(size)
        ours = seconds(lambda matrix=matrix: certified.eigh(matrix, 50), 51)
        yield _faster(f"eigh, 50 digits, n = {size}", ours, _mpmath_seconds(matrix, repeats=51), "mpmath", 1)
    matrix = _symmetric(50)
    ours = seconds(lambda: certified.eigh(matrix, 200))
    yield _faster("eigh, 200 digits, n = 50", ours, _mpmath_seconds(matrix, 200), "mpmath")


def floats():
    for size in (500, 1000, 2000):
        square, repeats = np.random.default_rng(1).normal(size=(size, size)), {500: 9, 1000: 5, 2000: 1}[size]
        cases = [("eigh", "", _symmetric(size), 1e-13), ("svd", "", square, 1e-12)]
        if size == 1000:
            cases.append(("eigh", ", rank 1", np.outer(square[0], square[0]), 1e-13))
        for name, kind, matrix, limit in cases:
            ours, peer = getattr(certified, name), getattr(np.linalg, name)
            job, found = f"{name}, float64, n = {size}{kind}", ours(matrix)
            times = (seconds(lambda call=call, matrix=matrix: call(matrix), repeats) for call in (ours, peer))
            yield _dearer(job, *times, "NumPy", 2.5)
            radius = found.radii.max() / np.abs(found.values).max()
            yield Figure(f"{job}: largest radius", f"{radius:.1e} of the norm", f"under {limit}", bool(radius < limit))


def _pca(job, rows, target=None):
    peer = seconds(lambda: np.linalg.svd(rows, full_matrices=False), 1)
    return _dearer(job, seconds(lambda: certified.pca(rows), 1), peer, "NumPy's thin SVD", target)


def data():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(1_000_000, 100))
    yield _pca("pca, 1e6 x 100", rows, 0.6)
    tracemalloc.start()
    certified.pca(rows)
    megabytes = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    yield Figure("pca, 1e6 x 100: memory beyond the input", f"{megabytes:.0f} MB", "under 300 MB", megabytes < 300)
    yield _pca("pca, 2e5 x 100, heavy tails", rng.standard_cauchy((200_000, 100)))
    yield _pca("pca, 2e5 x 100, rank 1", np.outer(rows[:200_000, 0], rows[0]))
    yield _pca("pca, 2e6 x 5", rng.normal(size=(2_000_000, 5)))
    yield _pca("pca, 1e4 x 1000", rng.normal(size=(10_000, 1000)))
    yield _pca("pca, 100 x 20000", rng.normal(size=(100, 20_000)))
    tall = rows[:100_000].copy()
    for job, ours, peer, name in (
        ("svd, 1e5 x 100", lambda: certified.svd(tall), lambda: np.linalg.svd(tall, False), "NumPy's thin SVD"),
        ("svd, 100 x 1e5", lambda: certified.svd(tall.T), lambda: np.linalg.svd(tall.T, False), "NumPy's thin SVD"),
        ("cca, 1e5 x (50 + 50)", lambda: certified.cca(*np.hsplit(tall, 2)), lambda: _cca(tall), "NumPy's QR and SVD"),
        (
            "pca, 1e5 x 100, standardised",
            lambda: certified.pca(tall, standardize=True),
            lambda: np.linalg.svd((tall - tall.mean(axis=0)) / tall.std(axis=0), False),
            "NumPy's thin SVD",
        ),
    ):
        yield _dearer(job, seconds(ours, 1), seconds(peer, 1), name)


def _cca(rows):
    first, second = (np.linalg.qr(block)[0] for block in np.hsplit(rows - rows.mean(axis=0), 2))
    return np.linalg.svd(first.T @ second)


def against():
    matrix = _symmetric(1000)
    theirs = np.linalg.eigh(matrix)
    ours = seconds(lambda: certified.certify("eigh", matrix, against=theirs), 3)
    yield _dearer("judging 1000 x 1000 eigenvectors", ours, seconds(lambda: np.linalg.eigh(matrix)), "NumPy's `eigh`")


def _command(arguments, what, path, repeats=3):
    method, *options = arguments.split()
    read = "read_parquet" if path.suffix == ".parquet" else "read_csv"
    solve = {
        "pca": "svd(x - x.mean(0), False)",
        "svd": "svd(x, False)",
        "eigh": "eigh(x)",
        "cca": "svd(qr((x - x.mean(0))[:, :2])[0].T @ qr((x - x.mean(0))[:, 2:4])[0])",
    }[method]
    script = f"import pandas; from numpy.linalg import *; x = pandas.{read}({str(path)!r}).to_numpy(); {solve}"
    ours = command_seconds([*VERIFY, "certify", method, str(path), *options], repeats)
    peer = command_seconds([sys.executable, "-c", script], repeats)
    return _dearer(f"`verify certify {arguments}`, {what}", ours, peer, "pandas and NumPy")


def command():
    def saved(rows, form="%.6f"):
        names = ",".join(f"x{index}" for index in range(rows.shape[1]))
        np.savetxt(path, rows, form, ",", header=names, comments="")
        return path

    rows = np.random.default_rng(0).normal(size=(200_000, 20))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        yield _command("pca", "CSV of 100 x 20", saved(rows[:100]))
        yield _command("svd --digits 30", "CSV of 20000 x 20", saved(rows[:20_000]))
        yield _command("pca", "CSV of 200000 x 20", saved(rows))
        yield _command("cca --x x0,x1 --y x2,x3", "CSV of 200000 x 20", path, 1)
        header, body = path.read_text().split("\n", 1)
        path.write_text(f"{header}\n{body * 10}")
        yield _command("pca", "CSV of 2000000 x 20", path, 1)
        yield _command("pca", "CSV of 100000 x 20, 19 digits and exponents", saved(rows[:100_000], "%.18e"), 1)
        yield _command("pca", "CSV of 50 x 20000", saved(rows.reshape(-1, 20_000)[:50]), 1)
        yield _command("eigh", "CSV of 1000 x 1000", saved(_symmetric(1000)), 1)
        pandas.DataFrame(rows).add_prefix("x").to_parquet(path := path.with_suffix(".parquet"))
        yield _command("pca", "Parquet of 200000 x 20", path)


def figures():
    for part in (precise, floats, data, against, command):
        yield from part()
