"""scikit-learn."""

from functools import partial
from typing import Any

import numpy as np

from verify.conformance.adapters import Adapter
from verify.conformance.model import Array
from verify.conformance.suites.cca import fit as fit_cca
from verify.conformance.suites.lda import fit as fit_lda
from verify.conformance.suites.ledoit_wolf import fit as fit_ledoit_wolf
from verify.conformance.suites.pca import fit as fit_pca
from verify.conformance.suites.svd import fit as fit_svd
from verify.conformance.targets.errors import OutOfScope

#: A randomized solver promises no accuracy. This is about what its default number of iterations reaches.
_RANDOMIZED = 0.05


def sklearn_pca(X: Array, r: int, svd_solver: str = "auto", whiten: bool = False) -> dict[str, Any]:
    from sklearn.decomposition import PCA

    if svd_solver == "arpack" and r >= min(X.shape):
        raise OutOfScope("ARPACK needs r < min(T, p)")
    return fit_pca(PCA(svd_solver=svd_solver, whiten=whiten, random_state=0), X, r)


def sklearn_incremental(X: Array, r: int) -> dict[str, Any]:
    """All components are kept between batches, which makes the update exact, and r of them are read at the end."""
    from sklearn.decomposition import IncrementalPCA

    answer = fit_pca(IncrementalPCA(batch_size=max(5 * X.shape[1], len(X) // 50)), X, min(X.shape))
    kept = {key: answer[key][:r] for key in ("variances", "components", "ratios")}
    return answer | kept | {"scores": answer["scores"][:, :r]}


def sklearn_truncated_svd(X: Array, r: int, algorithm: str) -> dict[str, Any]:
    from sklearn.decomposition import TruncatedSVD

    if X.shape[1] < 2 or (algorithm == "arpack" and r >= min(X.shape)):
        raise OutOfScope("it needs two columns, and ARPACK needs r < min(T, p)")
    return fit_svd(TruncatedSVD(algorithm=algorithm, random_state=0), X, r)


def sklearn_cca(X: Array, Y: Array) -> dict[str, Any]:
    from sklearn.cross_decomposition import CCA

    return fit_cca(CCA(), X, Y)


def sklearn_lda(X: Array, y: Array, solver: str) -> dict[str, Any]:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    model = LinearDiscriminantAnalysis(solver=solver)
    if solver != "lsqr":
        return fit_lda(model, X, y)
    if len(np.unique(y)) > 2:
        raise OutOfScope("lsqr gives a discriminant direction only for two classes")
    return {"directions": model.fit(X, y).coef_.T}


def sklearn_ledoit_wolf(X: Array) -> dict[str, Any]:
    from sklearn.covariance import LedoitWolf

    return fit_ledoit_wolf(LedoitWolf(store_precision=False), X)


def sklearn_assume_centered(X: Array) -> dict[str, Any]:
    """The functions behind `LedoitWolf`, told that the data are centred. Data of mean 0 reach them as they are."""
    from sklearn.covariance import empirical_covariance, ledoit_wolf_shrinkage, shrunk_covariance

    mean = X.mean(axis=0, dtype=np.float64)
    data = X - mean if mean.any() else X
    shrinkage = ledoit_wolf_shrinkage(data, assume_centered=True)
    sample = empirical_covariance(data, assume_centered=True)
    # Rounding can leave the intensity just below 0, which the next function refuses.
    return {"covariance": shrunk_covariance(sample, max(shrinkage, 0.0)), "shrinkage": shrinkage}


def _adapter(module: str, method: str, name: str, function: Any, tolerance: float = 0.0, **keywords: Any) -> Adapter:
    return Adapter(method, f"sklearn.{name}", "scikit-learn", f"sklearn.{module}", function, keywords, tolerance)


_decomposition = partial(_adapter, "decomposition")
_discriminant = partial(_adapter, "discriminant_analysis", "lda")

ADAPTERS = [
    _decomposition("pca", "PCA", sklearn_pca),
    _decomposition("pca", "PCA-full", sklearn_pca, svd_solver="full"),
    _decomposition("pca", "PCA-covariance_eigh", sklearn_pca, svd_solver="covariance_eigh"),
    _decomposition("pca", "PCA-arpack", sklearn_pca, svd_solver="arpack"),
    _decomposition("pca", "PCA-randomized", sklearn_pca, _RANDOMIZED, svd_solver="randomized"),
    _decomposition("pca", "PCA-whiten", sklearn_pca, whiten=True),
    _decomposition("pca", "PCA-full-whiten", sklearn_pca, svd_solver="full", whiten=True),
    _decomposition("pca", "IncrementalPCA", sklearn_incremental),
    _decomposition("svd", "TruncatedSVD", sklearn_truncated_svd, _RANDOMIZED, algorithm="randomized"),
    _decomposition("svd", "TruncatedSVD-arpack", sklearn_truncated_svd, algorithm="arpack"),
    _adapter("cross_decomposition", "cca", "CCA", sklearn_cca),
    _discriminant("LinearDiscriminantAnalysis", sklearn_lda, solver="svd"),
    _discriminant("LinearDiscriminantAnalysis-eigen", sklearn_lda, solver="eigen"),
    _discriminant("LinearDiscriminantAnalysis-lsqr", sklearn_lda, solver="lsqr"),
    _adapter("covariance", "ledoit_wolf", "LedoitWolf", sklearn_ledoit_wolf),
    _adapter("covariance", "ledoit_wolf", "ledoit_wolf-assume_centered", sklearn_assume_centered),
]
