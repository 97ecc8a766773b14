"""Each stated limit refuses what is just past it, before the work starts, and names itself."""

import json
from itertools import repeat

import numpy as np
import pytest
import sympy

from verify import InputError
from verify.certified import cca, certify, compare, eigh, limits, moments, pca, svd, theirs


def _ones(rows, columns, cell=1.0):
    return np.broadcast_to(np.array(cell), (rows, columns))


def _endless(columns):
    return repeat(np.eye(3, columns))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eigh(_ones(5001, 5001)), "5,000 values"),
        (lambda: svd(_ones(1_000_001, 100)), "100,000,000 entries"),
        (lambda: svd(_ones(100_001, 100, "0.1")), "10,000,000 entries"),
        (lambda: pca(_ones(10**6, 2001)), "limit of 2,000"),
        (lambda: pca(_endless(20_000), digits=1000), "3 x 20000 .* 50,000,000"),
        (lambda: cca(_endless(223), _endless(1), 1000), "50,000,000"),
        (lambda: svd([[sympy.exp(10**6)]]), "limit of 2..±524288"),
        (lambda: moments(_endless(2001)), "limit of 2,000"),
        (lambda: cca(_endless(1290), _endless(1)), "1291 x 1291 .* 50,000,000"),
        (lambda: eigh(_ones(1291, 1291), 1), "50,000,000"),
        (lambda: eigh(_ones(1001, 1001), 50), "50,000,000"),
        (lambda: pca(_endless(224), digits=1000), "50,000,000"),
        (lambda: svd(_endless(1179), left=False), "50,000,000"),
        (lambda: svd(_endless(2), 500, left=False), "limit of 499"),
        (lambda: eigh([[1]], 1001), "from 1 to 1000"),
        (lambda: eigh([[1]], True), "from 1 to 1000"),
        (lambda: compare(eigh([[1]]), ([1], _ones(1001, 1000))), "limit of 1,000,000"),
    ],
)
def test_just_past_a_limit(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_just_within_the_limits():
    limits.check_matrix(20_000, 5000, None, binary=True)
    limits.check_matrix(100_000, 100, None, binary=False)
    limits.check_matrix(1000, 1000, 50, binary=True)
    limits.check_variables(2000)
    limits.check_variables(1290, 1)
    for found in (eigh([[3]], 1), eigh([[3]], 1000), svd([[3]], 499, left=False)):
        low, high = found.bounds(0)
        assert low <= 3 <= high


def test_a_result_file_is_measured_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(theirs, "MAX_BYTES", 1000)
    np.savez_compressed(tmp_path / "theirs.npz", values=[1], notes=np.zeros(1000))
    (tmp_path / "theirs.json").write_text(json.dumps({"values": [1], "notes": "x" * 1000}))
    assert (tmp_path / "theirs.npz").stat().st_size < 1000
    for name in ("theirs.npz", "theirs.json"):
        with pytest.raises(InputError, match="past the limit"):
            certify("eigh", [[1]], against=tmp_path / name)
