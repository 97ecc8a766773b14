"""NumPy and SciPy."""

from typing import Any

import numpy as np

from verify.conformance.adapters import Adapter
from verify.conformance.model import Array
from verify.conformance.targets.errors import OutOfScope


def numpy_pca(X: Array, r: int) -> dict[str, Any]:
    mean = X.mean(axis=0, dtype=np.float64)
    u, s, vt = np.linalg.svd(X - mean, full_matrices=False)
    squares = s**2
    answer = {"variances": squares[:r] / (len(X) - 1), "components": vt[:r], "scores": u[:, :r] * s[:r]}
    return answer | {"mean": mean, "ratios": squares[:r] / squares.sum()}


def numpy_covariance_pca(X: Array, r: int) -> dict[str, Any]:
    values, vectors = np.linalg.eigh(np.atleast_2d(np.cov(X, rowvar=False)))
    return {"variances": values[::-1][:r], "components": vectors.T[::-1][:r]}


def numpy_svd(X: Array, r: int) -> dict[str, Any]:
    u, s, vt = np.linalg.svd(X, full_matrices=False)
    return {"s": s[:r], "u": u[:, :r], "vt": vt[:r]}


def numpy_eigh(A: Array) -> dict[str, Any]:
    return dict(zip(("values", "vectors"), np.linalg.eigh(A), strict=True))


def numpy_eig(A: Array) -> dict[str, Any]:
    """The general solver, as it is often used for a symmetric matrix."""
    values, vectors = np.linalg.eig(A)
    order = np.argsort(values.real)
    return {"values": values[order], "vectors": vectors[:, order]}


def scipy_eigh(A: Array, driver: str | None = None) -> dict[str, Any]:
    from scipy.linalg import eigh

    return dict(zip(("values", "vectors"), eigh(A, driver=driver), strict=True))


def scipy_svd(X: Array, r: int, driver: str = "gesdd") -> dict[str, Any]:
    from scipy.linalg import svd

    u, s, vt = svd(X, full_matrices=False, lapack_driver=driver)
    return {"s": s[:r], "u": u[:, :r], "vt": vt[:r]}


def scipy_svds(X: Array, r: int) -> dict[str, Any]:
    from scipy.sparse.linalg import svds

    if r >= min(X.shape):
        raise OutOfScope("ARPACK needs r < min(T, p)")
    u, s, vt = svds(X, r, random_state=0)
    order = np.argsort(-s)  # Its order is documented as not guaranteed.
    return {"s": s[order], "u": u[:, order], "vt": vt[order]}


def scipy_angles(A: Array, B: Array) -> dict[str, Any]:
    from scipy.linalg import subspace_angles

    return {"angles": subspace_angles(A, B)}


ADAPTERS = [
    Adapter("pca", "numpy.svd", "numpy", "numpy", numpy_pca),
    Adapter("pca", "numpy.cov", "numpy", "numpy", numpy_covariance_pca),
    Adapter("svd", "numpy.svd", "numpy", "numpy", numpy_svd),
    Adapter("eigh", "numpy.eigh", "numpy", "numpy", numpy_eigh),
    Adapter("eigh", "numpy.eig", "numpy", "numpy", numpy_eig),
    Adapter("eigh", "scipy.eigh", "scipy", "scipy.linalg", scipy_eigh),
    Adapter("eigh", "scipy.eigh-evd", "scipy", "scipy.linalg", scipy_eigh, {"driver": "evd"}),
    Adapter("svd", "scipy.svd", "scipy", "scipy.linalg", scipy_svd),
    Adapter("svd", "scipy.svd-gesvd", "scipy", "scipy.linalg", scipy_svd, {"driver": "gesvd"}),
    Adapter("svd", "scipy.svds", "scipy", "scipy.sparse.linalg", scipy_svds),
    Adapter("angles", "scipy.subspace_angles", "scipy", "scipy.linalg", scipy_angles),
]
