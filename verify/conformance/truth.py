"""Facts about an input that several methods need. Values come from the certified kernels."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpz_mat

from verify import certified
from verify.conformance.model import Array, Known, Rules
from verify.methods.inputs import EPS, Floats
from verify.methods.pca import centered

#: Enough for an angle near 0 to come out of its cosine with all the digits of a float.
DIGITS = 40
#: Past this condition number of a block of data, refusing it as dependent is reasonable.
NEARLY_DEPENDENT = 1e3

#: A cut-off drops directions weaker than the first of these, though float64 resolves them well down to the second.
_WEAK = 2.0**-16
_RESOLVED = 2.0**-30


@dataclass(frozen=True)
class Span:
    """The column space of a block."""

    #: Orthonormal, strongest direction first.
    basis: Floats
    #: block = basis @ coordinates
    coordinates: Floats
    #: The singular values of the independent columns.
    strengths: Floats

    @property
    def condition(self) -> float:
        return float(self.strengths[0] / max(self.strengths[-1], self.strengths[0] * EPS**2))

    @property
    def kept(self) -> int:
        """How many directions a cut-off that is too high would keep; all, unless float64 resolves the rest well."""
        if self.condition > 1 / _RESOLVED:
            return len(self.strengths)
        return int(np.count_nonzero(self.strengths > _WEAK * self.strengths[0]))


@dataclass(frozen=True, kw_only=True)
class Loadings(Known):
    """What is known of any rotation of L."""

    #: L over `unit`, the length of its longest row.
    given: Array
    unit: float


def loadings(L: Floats, rules: Rules, common_part: str) -> Loadings | None:
    """`common_part` is how the answer's keys give L @ L.T again."""
    if not L.any() or len(L) < L.shape[1]:
        return None
    rows = np.linalg.norm(L, axis=1)
    unit, tolerance = float(rows.max()), rules.tolerance(max(L.shape))
    expected = {common_part: (L @ L.T, tolerance * unit**2)}
    return Loadings(tolerance=tolerance, degenerate=not rows.all(), expected=expected, given=L / unit, unit=unit)


def span(block: Floats, columns: list[int]) -> Span:
    basis, strengths, _ = np.linalg.svd(block[:, columns], full_matrices=False)
    return Span(basis, basis.T @ block, strengths)


def independent_columns(data: Floats) -> list[int]:
    """A basis among the centred columns, decided exactly."""
    strengths = np.linalg.svd(centered(data)[0], compute_uv=False)
    if len(data) > data.shape[1] and strengths[-1] > _WEAK * strengths[0]:  # Far more than rounding could explain.
        return list(range(data.shape[1]))
    products, _ = certified.moments(data).covariance_ratio(0)
    echelon, _, rank = fmpz_mat(products.tolist()).rref()
    return [next(column for column, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]


def variances(data: Floats, strict: bool, standardize: bool = False) -> Floats:
    """Of the principal components, with divisor T. A strict check takes their roots, which needs twice the digits."""
    return _variances(data.tobytes(), len(data), strict, standardize).copy()


@lru_cache(maxsize=8)  # One matrix comes with several ranks, and under several conventions.
def _variances(entries: bytes, rows: int, strict: bool, standardize: bool) -> Floats:
    data = np.frombuffer(entries).reshape(rows, -1)
    found = certified.pca(data, ddof=0, digits=DIGITS if strict else None, standardize=standardize)
    return np.array(found.values, dtype=np.float64)


def correlations(X: Floats, Y: Floats) -> list[Any]:
    """Canonical correlations of blocks with independent columns, as mpmath numbers."""
    return list(certified.cca(X, Y, digits=DIGITS).values)


def constant_columns(data: Floats) -> Array:
    return np.asarray((data == data[0]).all(axis=0))


def offset(data: Floats) -> float:
    """Mean over spread; 0 for data without any spread."""
    if constant_columns(data).all():
        return 0.0
    residuals, mean = centered(data)
    return float(np.linalg.norm(mean) * np.sqrt(len(data)) / np.linalg.norm(residuals, 2))
