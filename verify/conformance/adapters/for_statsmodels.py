"""statsmodels."""

from typing import Any

import numpy as np

from verify.conformance.adapters import Adapter
from verify.conformance.model import Array
from verify.conformance.targets.errors import OutOfScope


def statsmodels_pca(X: Array, r: int, method: str) -> dict[str, Any]:
    from statsmodels.multivariate.pca import PCA

    found = PCA(X, ncomp=r, standardize=False, normalize=False, method=method)
    if len(found.eigenvals) < r:
        raise OutOfScope("it keeps no more components than the rank, and warns of that")
    return {"variances": found.eigenvals / len(X), "components": found.eigenvecs.T, "scores": found.factors}


def statsmodels_criteria(X: Array, kmax: int, standardize: bool) -> dict[str, Any]:
    from statsmodels.multivariate.pca import PCA

    criteria = PCA(X, ncomp=max(kmax, 1), standardize=standardize).ic[: kmax + 1]
    return dict(zip(("ic1", "ic2", "ic3"), criteria.T, strict=True))


def statsmodels_cca(X: Array, Y: Array) -> dict[str, Any]:
    from statsmodels.multivariate.cancorr import CanCorr

    found = CanCorr(Y, X, hasconst=False)
    return {"correlations": found.cancorr, "x_weights": found.x_cancoef, "y_weights": found.y_cancoef}


def statsmodels_varimax(L: Array) -> dict[str, Any]:
    from statsmodels.multivariate.factor_rotation import rotate_factors

    return dict(zip(("loadings", "rotation"), rotate_factors(L, "varimax"), strict=True))


def statsmodels_quartimin(L: Array) -> dict[str, Any]:
    from statsmodels.multivariate.factor_rotation import rotate_factors

    loadings, transformation = rotate_factors(L, "quartimin")
    return {"loadings": loadings, "phi": transformation.T @ transformation}


def statsmodels_promax(L: Array) -> dict[str, Any]:
    """It returns L @ T and T, so the only phi that keeps L @ L.T is the inverse of T.T @ T."""
    from statsmodels.multivariate.factor_rotation import promax

    loadings, transformation = promax(L, 4)
    return {"loadings": loadings, "phi": np.linalg.inv(transformation.T @ transformation)}


def statsmodels_target_rotation(L: Array) -> dict[str, Any]:
    """An orthogonal rotation, so phi = I, towards the columns in reverse order."""
    from statsmodels.multivariate.factor_rotation import target_rotation

    if np.linalg.matrix_rank(L) < L.shape[1]:
        raise OutOfScope("the rotation is not determined")
    return {"loadings": L @ target_rotation(L, L[:, ::-1]), "phi": np.eye(L.shape[1])}


def _adapter(method: str, name: str, module: str, function: Any, /, **keywords: Any) -> Adapter:
    return Adapter(
        method, f"statsmodels.{name}", "statsmodels", f"statsmodels.multivariate.{module}", function, keywords
    )


ADAPTERS = [
    _adapter("pca", "PCA", "pca", statsmodels_pca, method="svd"),
    _adapter("pca", "PCA-eig", "pca", statsmodels_pca, method="eig"),
    _adapter("pca", "PCA-nipals", "pca", statsmodels_pca, method="nipals"),
    _adapter("factor_count", "PCA", "pca", statsmodels_criteria, standardize=True),
    _adapter("factor_count", "PCA-centred", "pca", statsmodels_criteria, standardize=False),
    _adapter("cca", "CanCorr", "cancorr", statsmodels_cca),
    _adapter("varimax", "varimax", "factor_rotation", statsmodels_varimax),
    _adapter("oblique", "quartimin", "factor_rotation", statsmodels_quartimin),
    _adapter("oblique", "promax", "factor_rotation", statsmodels_promax),
    _adapter("oblique", "target_rotation", "factor_rotation", statsmodels_target_rotation),
]
