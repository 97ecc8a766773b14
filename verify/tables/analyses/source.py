"""What a table is checked against: the exact moments of a data set, or a matrix with its rounding."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from verify import certified
from verify.datafiles import Data, as_fraction, last_unit, read_chunks, read_matrix
from verify.datafiles.data import choose_columns
from verify.evidence import InputError
from verify.methods.inputs import EPS, Floats
from verify.tables.balls import Ball

MAX_VARIABLES = 500
#: A matrix printed more finely than this, relative to its entries, is exact for every purpose but the last digits.
_FINE = 1e-11
_SCALES = (1e-100, 1e100)


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    variables: tuple[str, ...]
    #: With divisor n - 1, or as it was given.
    covariance: Ball
    #: Half the last printed unit of each entry, if the matrix may have been rounded.
    rounding: Floats | None = None
    #: The rest is known only from data.
    mean: Ball | None = None
    labels: Sequence[str] = ()
    #: The position in the file of each complete row.
    origins: Sequence[int] = ()
    dropped: int = 0
    #: Reads the complete rows at some positions again; only tables with scores need any.
    rows: Callable[[Sequence[int]], Floats] | None = None

    @property
    def count(self) -> int:
        return len(self.origins)

    @property
    def is_correlations(self) -> bool:
        return not self.count and bool((self.covariance.middle.diagonal() == 1).all())

    def moved(self, change: Floats) -> "Source":
        return replace(self, covariance=self.covariance + change)


@dataclass(frozen=True)
class Hints:
    """What the reader of the data or matrix must be told where the file leaves it in doubt."""

    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None

    def chunks(self, data: Any, columns: Sequence[str] | None = None) -> Iterator[Data]:
        return read_chunks(data, columns, header=self.header, decimal=self.decimal, sheet=self.sheet)

    def matrix(self, matrix: Any) -> Data:
        return read_matrix(matrix, decimal=self.decimal, sheet=self.sheet)


def variables_of(data: Any, matrix: Any, hints: Hints) -> tuple[str, ...]:
    return hints.matrix(matrix).columns if data is None else next(hints.chunks(data)).columns


def from_data(data: Any, columns: Sequence[str] | None, hints: Hints) -> Source:
    """One pass, in chunks. Rows with a missing value in the chosen columns are dropped."""
    texts: dict[str, list[str]] = {}
    complete: list[bool] = []
    heads: list[Data] = []

    def chunks() -> Iterator[Data]:
        for chunk in hints.chunks(data, columns):
            _refuse_too_many(chunk)
            heads[:] = [replace(chunk, cells=chunk.cells[:0])]
            complete.extend(np.logical_not(chunk.missing.any(axis=1)).tolist())
            kept = chunk.complete_rows()[0]
            for column, words in kept.texts.items():
                texts.setdefault(column, []).extend(words)
            yield kept
        if sum(complete) < 2:
            raise InputError(f"{heads[0].source} has fewer than two rows without a missing value")

    moments = certified.moments(chunks())
    name, variables = heads[0].source, heads[0].columns
    (numerators, denominator), means = moments.covariance_ratio(), moments.means
    for variable, numerator, centre in zip(variables, numerators.diagonal(), means, strict=True):
        if not numerator:
            raise InputError(f"{name}: column {variable!r} is constant; leave it out with --columns")
        _refuse_out_of_scale(name, variable, Fraction(numerator, denominator), centre)
    covariance, mean = (numerators / denominator).astype(float), np.array(means, dtype=float)
    # The table's program did not have exact moments: it rounded the data to binary, and then its sums.
    spread = np.sqrt(covariance.diagonal())
    blur = EPS * (np.abs(mean) + np.sqrt(moments.count) * spread)
    # Some, such as scikit-learn, subtract the means only after summing products.
    cancellation = np.minimum(8 * EPS * np.abs(np.outer(mean, mean)), 1e-10 * np.outer(spread, spread))
    origins = np.flatnonzero(complete).tolist()
    return Source(
        name,
        variables,
        Ball.around(covariance, np.outer(blur, spread) + np.outer(spread, blur) + cancellation),
        mean=Ball.around(mean, blur),
        labels=max(texts.values(), key=lambda words: len(set(words)), default=()),
        origins=origins,
        dropped=len(complete) - len(origins),
        rows=lambda places: _rows(hints.chunks(data, columns), [origins[place] for place in places]),
    )


def _rows(chunks: Iterator[Data], wanted: Sequence[int]) -> Floats:
    """The rows at ascending positions in the file."""
    found, start = [], 0
    for chunk in chunks:
        cells = chunk.cells[[place - start for place in wanted if start <= place < start + len(chunk.cells)]]
        is_exotic = cells.dtype == object and not chunk.plain
        found.append((np.frompyfunc(as_fraction, 1, 1)(cells) if is_exotic else cells).astype(float))
        if (start := start + len(chunk.cells)) > wanted[-1]:
            break
    return np.vstack(found)


def from_matrix(matrix: Any, columns: Sequence[str] | None, exact: bool, hints: Hints) -> Source:
    given = hints.matrix(matrix)
    _refuse_too_many(given)
    chosen = choose_columns(given.columns, columns, given.source) if columns else range(len(given.columns))
    # A float was typed with the digits of its shortest form.
    texts = [[str(cell) for cell in row] for row in given.cells[np.ix_(chosen, chosen)].tolist()]
    try:
        values = np.array([[float(as_fraction(text)) for text in row] for row in texts])
        units = np.array([[float(last_unit(text)) for text in row] for row in texts])
    except (ValueError, OverflowError) as error:
        raise InputError(f"{given.source}: {error}") from None
    return from_entries(given.source, tuple(given.columns[i] for i in chosen), values, units, exact)


def from_entries(name: str, variables: tuple[str, ...], values: Floats, units: Floats, exact: bool = False) -> Source:
    """A printed matrix, from its entries and their last units."""
    for variable, variance in zip(variables, values.diagonal(), strict=True):
        if variance <= 0:
            cause = "so it is constant, or this is no covariance matrix"
            raise InputError(f"{name}: the variance of {variable!r} is {variance:g}, {cause}")
        _refuse_out_of_scale(name, variable, variance)
    scales = np.sqrt(np.outer(values.diagonal(), values.diagonal()))
    units = _common_units(values, units)
    skew = np.abs(values - values.T) - np.abs(units - units.T) * 0.56 - 1e-12 * scales
    if skew.max() > 0:
        i, j = np.unravel_index(skew.argmax(), skew.shape)
        raise InputError(
            f"{name} is not symmetric: row {variables[i]}, column {variables[j]} is {values[i, j]:.15g}, "
            f"but row {variables[j]}, column {variables[i]} is {values[j, i]:.15g}"
        )
    values = np.where(units < units.T, values, np.where(units > units.T, values.T, (values + values.T) / 2))
    rounding = np.minimum(units, units.T) / 2 * (not exact)
    if (values.diagonal() == 1).all():
        np.fill_diagonal(rounding, 0)
    if (rounding < _FINE * scales).all():
        return Source(name, variables, Ball.around(values, rounding))
    return Source(name, variables, Ball.around(values), rounding)


def _common_units(values: Floats, units: Floats) -> Floats:
    """Programs drop trailing zeros. An entry has at least the matrix's decimals, or else its significant digits."""
    printed = (units > 0) & (values != 0)
    if not printed.any():
        return units
    with np.errstate(divide="ignore"):
        leading = 10 ** np.floor(np.log10(np.abs(values)))
    by_digits = leading * (units[printed] / leading[printed]).min()
    return np.asarray(np.minimum(units, np.maximum(units[printed].min(), by_digits)))


def _refuse_too_many(data: Data) -> None:
    if len(data.columns) > MAX_VARIABLES:
        raise InputError(f"{data.source} has {len(data.columns)} variables, past the limit of {MAX_VARIABLES}")


def _refuse_out_of_scale(name: str, variable: str, variance: float | Fraction, mean: float | Fraction = 0) -> None:
    if not _SCALES[0] < variance < _SCALES[1] or not -_SCALES[1] <= mean <= _SCALES[1]:
        raise InputError(f"{name}: the variance or mean of {variable!r} is outside {_SCALES[0]:g} to {_SCALES[1]:g}")
