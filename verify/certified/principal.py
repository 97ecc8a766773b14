"""`pca`."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from verify.certified import centring, limits, precise, streams
from verify.certified.decompositions import eigh_of, svd_of
from verify.certified.gram import Moments, divisor
from verify.certified.sources import Binary, Enclosed, Rational, Source, joined
from verify.certified.spectra import Pca, Spectrum, exact
from verify.datafiles import Progress
from verify.evidence import InputError

# A float64 result whose small values have fewer digits than this is computed again with more, up to a size.
_WANTED = 1e-11
_SECOND_TRY_DIGITS = 34
_SECOND_TRY_ENTRIES = 300 * 300


def pca(
    X: Any, ddof: int = 1, digits: int | None = None, *, standardize: bool = False, progress: Progress | None = None
) -> Pca:
    """Enclose the variances of the min(rows, columns) principal components of data whose rows are observations.

    The data are centred exactly, and the divisor is rows - `ddof`. `standardize` takes the correlation matrix in place
    of the covariance. `X` is anything that `moments` takes, or its result (which gives a value for every column).
    `digits` is as in `eigh`.
    """
    limits.check_digits(digits)
    if streams.is_dask(X):
        wide = hasattr(X, "rechunk") and X.ndim == 2 and X.shape[0] < X.shape[1]
        found = None if wide else streams.moments(X)
        X = found if found and found.count >= found.size else X.compute()
    if not isinstance(X, Moments):
        parts = streams.blocks([X], progress)
        head = _first_square(parts, digits)
        count, size, names = sum(block.rows.shape[0] for block in head), head[0].rows.shape[1], head[0].names
        if count < size:
            rows = joined([block.rows for block in head], axis=0)
            head.clear()
            return _of_wide(rows, names, ddof, digits, standardize)
        if any(isinstance(block.rows, Enclosed) for block in head):
            rows = joined([block.rows for block in chain(head, parts)], axis=0)
            return _of_covariance(
                centring.enclosed_covariance(rows, ddof), rows.shape[0], names, ddof, digits, standardize
            )
        X = streams.total(chain(head, parts), digits)
    return _of_covariance(Rational(*X.covariance_ratio(ddof)), X.count, X.names, ddof, digits, standardize)


def _first_square(parts: Iterator[streams.Block], digits: int | None) -> list[streams.Block]:
    """Blocks until there are as many rows as columns, or no more rows."""
    head, count = [], 0
    for block in parts:
        head.append(block)
        count += block.rows.shape[0]
        size = block.rows.shape[1]
        if size != head[0].rows.shape[1] or block.names != head[0].names:
            raise InputError("the chunks have different columns")
        if count >= size:
            limits.check_variables(size, digits)
            break
        limits.check_matrix(count, size, digits, binary=isinstance(block.rows, Binary))
    return head


def _of_covariance(
    covariance: Source, count: int, names: tuple[str, ...] | None, ddof: int, digits: int | None, standardize: bool
) -> Pca:
    matrix = centring.correlation(covariance, names) if standardize else covariance
    found = _accurate(lambda working: eigh_of(matrix, digits, working), matrix, count)
    # A variance is not negative, so zero is nearer the truth than a negative value.
    values = np.where(found.values < 0, abs(found.values) * 0, found.values)
    return Pca(values, found.radii, found.vectors, found.clusters, digits, found.separation, count, ddof, names)


def _of_wide(rows: Source, names: tuple[str, ...] | None, ddof: int, digits: int | None, standardize: bool) -> Pca:
    """With fewer rows than columns, the SVD of the centred data avoids the large covariance matrix."""
    count = rows.shape[0]
    scale = divisor(count, ddof)
    matrix = centring.standardised(rows, names) if standardize else centring.centred(rows)
    scale = 1 if standardize else scale
    finer = digits and min(digits + 1, limits.MAX_DIGITS)
    found = _accurate(lambda working: svd_of(matrix, finer, working), matrix, count)
    pairs = zip(map(exact, found.values), map(exact, found.radii), strict=True)
    balls = [(value**2 / scale, (2 * value + radius) * radius / scale) for value, radius in pairs]
    values, radii = precise.rounded(balls, digits)
    return Pca(values, radii, found.vectors, found.clusters, digits, found.separation, count, ddof, names)


def _accurate(solve: Callable[[int | None], Spectrum], matrix: Source, count: int) -> Spectrum:
    """Forming a covariance squares the condition number; exact moments let more working digits make up for it."""
    found = solve(None)
    rank = min(count - 1, len(found.values))
    if found.digits or matrix.shape[0] * matrix.shape[1] > _SECOND_TRY_ENTRIES:
        return found
    return solve(_SECOND_TRY_DIGITS) if (found.radii > _WANTED * found.values)[:rank].any() else found
