"""The argument checks that the methods share. Each returns a clean value, or raises `InputError` with the cause."""

from collections.abc import Collection
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.evidence import InputError

Floats = NDArray[np.float64]

EPS = float(np.finfo(np.float64).eps)


def real_vector(values: ArrayLike, name: str = "x") -> Floats:
    """A nonempty vector of finite real numbers, as a new float64 array."""
    return _real_array(values, name, dimensions=1)


def real_matrix(values: ArrayLike, name: str = "X", *, min_rows: int = 1) -> Floats:
    """A nonempty matrix of finite real numbers, as a new float64 array."""
    matrix = _real_array(values, name, dimensions=2)
    if len(matrix) < min_rows:
        raise InputError(f"{name} needs at least {min_rows} rows, and has {len(matrix)}")
    return matrix


def symmetric_matrix(values: ArrayLike, name: str = "S") -> Floats:
    """A matrix that is symmetric up to floating-point rounding, made exactly so."""
    matrix = real_matrix(values, name)
    rows, columns = matrix.shape
    if rows != columns:
        raise InputError(f"{name} must be square, and is {rows} x {columns}")
    skew = np.abs(matrix / 2 - matrix.T / 2)
    if skew.max() > 50 * rows * EPS * np.abs(matrix).max():
        i, j = np.unravel_index(skew.argmax(), skew.shape)
        raise InputError(f"{name} is not symmetric: [{i}, {j}] is {matrix[i, j]} and [{j}, {i}] is {matrix[j, i]}")
    return matrix / 2 + matrix.T / 2


def positive_definite(values: ArrayLike, name: str = "S") -> Floats:
    """A symmetric matrix that float64 can tell from a singular one, whatever the units of its variables."""
    matrix = symmetric_matrix(values, name)
    spectrum = np.linalg.eigvalsh(unit_diagonal(matrix, name))
    if spectrum[0] <= len(matrix) * EPS * spectrum[-1]:
        raise InputError(
            f"{name} is not positive definite: scaled to unit diagonal, it has the eigenvalue {spectrum[0]:.3g}"
        )
    return matrix


def unit_diagonal(matrix: Floats, name: str = "S") -> Floats:
    """The correlation matrix of a covariance matrix, whose variances must be positive."""
    variances = np.diag(matrix)
    if (variances <= 0).any():
        raise InputError(
            f"variable {variances.argmin()} of {name} has variance {variances.min():g}, so it cannot be scaled"
        )
    spreads = np.sqrt(variances)
    scaled: Floats = matrix / spreads / spreads[:, None]
    np.fill_diagonal(scaled, 1.0)
    return scaled


def count(value: object, name: str, *, low: int = 1, high: int | None = None) -> int:
    """A whole number from `low` to `high`, both included."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    number = int(value)
    if number < low or (high is not None and number > high):
        allowed = f"at least {low}" if high is None else f"from {low} to {high}"
        raise InputError(f"{name} must be {allowed}, not {number}")
    return number


def nonnegative(value: float, name: str) -> None:
    if not 0 <= value < np.inf:
        raise InputError(f"{name} must be finite and at least 0, not {value}")


def one_of(value: str, name: str, options: Collection[str]) -> None:
    if value not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}, not {value!r}")


def covariance_eigenvalues(eigenvalues: ArrayLike) -> tuple[Floats, float]:
    """Descending, and the error that rounding may have left in them. Those within that of 0 are 0.

    Forming a small covariance and solving it leaves errors of up to about 3 p eps of the largest, so 10 are allowed.
    """
    values = np.sort(real_vector(eigenvalues, "eigenvalues"))[::-1]
    rounding = 10 * len(values) * EPS * float(np.abs(values).max())
    if values[-1] < -rounding:
        raise InputError(f"a covariance has no negative eigenvalue, and one of these is {values[-1]:g}")
    return np.where(values > rounding, values, 0.0), rounding


def same_rows(**matrices: Floats) -> None:
    """Require one number of rows of matrices given by name: `same_rows(X=X, Y=Y)`."""
    if len({len(matrix) for matrix in matrices.values()}) > 1:
        sizes = " and ".join(f"{name} has {len(matrix)}" for name, matrix in matrices.items())
        raise InputError(f"the numbers of rows differ: {sizes}")


def varying_columns(matrix: Floats, name: str = "X") -> None:
    """Refuse a constant column. Entries are compared, since a computed spread may be rounding noise and not zero."""
    constant = np.flatnonzero((matrix == matrix[0]).all(axis=0))
    if constant.size:
        raise InputError(f"column {constant[0]} of {name} is constant")


def _real_array(values: ArrayLike, name: str, dimensions: int) -> Floats:
    shape_name = "a vector" if dimensions == 1 else "a matrix"
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "biufO":
            raise TypeError(f"its entries are of type {given.dtype}")
        array = given.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be {shape_name} of real numbers: {error}") from None
    if array.ndim != dimensions or array.size == 0:
        raise InputError(f"{name} must be {shape_name} with at least one entry, and has shape {array.shape}")
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0]
        raise InputError(f"{name}{place.tolist()} is {array[tuple(place)]}, not a finite number")
    return array
