"""Exact moments, whatever the numbers and however the rows arrive."""

import tracemalloc
from fractions import Fraction

import dask.array
import dask.dataframe
import numpy as np
import pandas
import pytest
from distributed import Client, LocalCluster

from tests.certified import families, oracles
from verify import InputError, certified
from verify.certified.fixed import Integers, shifted
from verify.certified.limbs import Limbs


def _is_exact(rows):
    found = certified.moments(rows)
    sums = [sum(map(oracles.fraction, column)) for column in rows.T]
    return (found.count, found.sums) == (len(rows), sums) and oracles.rational(
        found.covariance(0)
    ) == oracles.covariance(rows, 0)


def test_hard_families():
    for seed in range(150):
        rng = np.random.default_rng(seed)
        assert _is_exact(families.data(rng, rng.integers(1, 30), rng.integers(1, 6), widest=290))


@pytest.mark.parametrize("kind", ["normal", "heavy", "strays", "float32", "large integers", "long text", "subnormal"])
def test_many_rows(kind):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(35_000 if kind == "normal" else 4500, 2))
    rows = {
        "normal": lambda: rows,
        "heavy": lambda: rng.standard_cauchy(rows.shape) ** 3,
        "strays": lambda: rows * np.where(rng.random(rows.shape) < 0.01, 1e-290, 1e20),
        "float32": lambda: rows.astype(np.float32),
        "large integers": lambda: rng.integers(-(2**63), 2**63, rows.shape),
        "long text": lambda: (rows * 10.0 ** rng.integers(-9, 20, rows.shape)).astype(str),
        "subnormal": lambda: rows * [1e-315, 1],
    }[kind]()
    assert _is_exact(rows)


def test_limbs_agree_with_python_integers():
    for seed in range(60):
        rng = np.random.default_rng(seed)
        size, edge = int(rng.integers(1, 200)), rng.random() < 0.3
        numbers = [
            (1 << size) - int(rng.integers(2)) if edge else int.from_bytes(rng.bytes(25)) >> size for _ in range(18)
        ]
        whole = np.array(numbers, dtype=object).reshape(2, 3, 3) * rng.integers(-1, 2, (2, 3, 3)).astype(object)
        exponents, results = rng.integers(-99, 99, 2).tolist(), []
        for kind in (Integers, Limbs):
            a, b = (kind.of(part, exponent) for part, exponent in zip(whole, exponents, strict=True))
            result = (a @ b.T - a * b + a) * b.column_sums()
            integers, exponent = result.integers()
            results.append(shifted(integers, exponent + 1000).tolist())
            if largest := abs(integers).max() * Fraction(2) ** exponent:
                assert largest <= Fraction(2) ** result.magnitude() <= 8 * largest
                floats, power = result.floats()
                errors = (
                    np.frompyfunc(Fraction, 1, 1)(floats) * Fraction(2) ** power - integers * Fraction(2) ** exponent
                )
                assert abs(errors).max() <= largest / 2**50
        assert results[0] == results[1]


def _identical(first, second):
    same = all(np.array_equal(getattr(first, key), getattr(second, key)) for key in ("values", "radii", "vectors"))
    return same and first.clusters == second.clusters


@pytest.fixture(scope="module")
def rows():
    return np.random.default_rng(0).standard_cauchy((3000, 5)) + 1e6


def test_chunks_add_in_any_order(rows):
    parts = np.split(rows, [1, 1, 700, 2900])
    assert certified.moments(parts[3]) + certified.moments(rows[:700]) + certified.moments(
        parts[4]
    ) == certified.moments(rows)
    assert certified.moments(rows[1:]) != certified.moments(rows[:-1])
    for standardize in (False, True):
        whole = certified.pca(rows, standardize=standardize)
        assert _identical(certified.pca(reversed(parts), standardize=standardize), whole)
    cut_differently = certified.cca((part[:, :2] for part in parts), iter(np.split(rows[:, 2:], 3)))
    assert _identical(cut_differently, certified.cca(rows[:, :2], rows[:, 2:]))
    assert _identical(certified.pca(iter([rows[:1], rows[1:3]])), certified.pca(rows[:3]))


def test_short_chunks_of_different_kinds_add_exactly():
    rows = np.random.default_rng(0).integers(-999, 999, (12, 4)) / 8
    kinds = [str, str, float, float, float, str]
    chunks = (part.astype(kind) for part, kind in zip(np.split(rows, 6), kinds, strict=True))
    assert certified.moments(chunks) == certified.moments(rows)


def test_dask_gives_the_same_bits_on_a_local_cluster(rows):
    array = dask.array.from_array(rows, chunks=(270, 2))
    frame = dask.dataframe.from_pandas(pandas.DataFrame(rows, columns=list("abcde")), npartitions=4)
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster, Client(cluster):
        for source in (array, frame):
            assert _identical(certified.pca(source), certified.pca(rows))
        assert _identical(certified.pca(array, digits=40), certified.pca(rows, digits=40))
        assert _identical(certified.svd(array, left=False), certified.svd(rows, left=False))
        assert _identical(certified.pca(array[:3]), certified.pca(rows[:3]))
        expected = certified.cca(rows[:, :2], rows[:, 2:])
        assert _identical(certified.cca(array[:, :2], array[:, 2:].rechunk(999)), expected)
        assert _identical(certified.cca(frame[["a", "b"]], frame[["c", "d", "e"]]), expected)


def test_dask_names_a_bad_cell_and_skips_empty_chunks(rows):
    array = dask.array.from_array(rows, chunks=(500, 5))
    assert certified.moments(array[array[:, 0] == rows[7, 0]]).sums == list(map(Fraction, rows[7]))
    array[1234, 3] = np.nan
    with pytest.raises(InputError, match=r"X\[1234, 3\]: nan"):
        certified.pca(array)


def test_memory_does_not_grow_with_the_rows():
    rng, peaks, steps = np.random.default_rng(0), [], []
    for count in (5, 50):
        tracemalloc.start()
        chunks = (rng.normal(size=(5000, 8)) for _ in range(count))
        assert certified.pca(chunks, progress=lambda done, total: steps.append(done)).count == 5000 * count == steps[-1]
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.parametrize("form", ["{:.6f}", "{!r}", "{:.17e}", "{:.25e}"])
def test_decimals_of_any_length_have_exact_moments(form):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(2100, 2)) * 10.0 ** rng.integers(-9, 9, (2100, 2))
    texts = [[form.format(cell) for cell in row] for row in rows.tolist()]
    assert oracles.rational(certified.moments(texts).covariance()) == oracles.covariance(texts)
