"""Centred data and covariance matrices as exact sources. Centring in floats would change the matrix."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from flint import arb_mat

from verify.certified import rounding
from verify.certified.fixed import Floats, Whole, shifted
from verify.certified.gram import divisor
from verify.certified.sources import Binary, Enclosed, Rational, Source, rational
from verify.evidence import InputError


class _CentredFloats(Source):
    """Floats less their column means. The exact form is built only when digits are asked for."""

    def __init__(self, rows: Binary) -> None:
        self.rows, self.shape = rows, rows.shape

    def integers(self, bits: int) -> tuple[Whole, int]:
        return centred(self.rows.rational()).integers(bits)

    def balls(self) -> Any:
        return centred(self.rows.rational()).balls()

    def floats(self) -> tuple[Floats, int, float]:
        entries, count = self.rows.entries, self.shape[0]
        if max(entries.max(), -entries.min()) > 2.0**1000:
            return super().floats()
        moved, exponent = rounding.normalised(entries - entries[0])
        if not moved.any():
            return moved, 0, 0.0
        result = moved - moved.mean(axis=0)
        # What is left of the means, through a unit vector whose entries are one power of two.
        weight = 2.0 ** -math.ceil(math.log2(count) / 2)
        _, norms, errors = rounding.residual(result.T, np.full((count, 1), weight), np.zeros((1, 1)), np.zeros(1))
        remainder = float(norms[0] + errors[0]) / (weight * math.sqrt(count))
        error = (rounding.U * (rounding.frobenius(moved) + rounding.frobenius(result)) + remainder) * rounding.UP
        return result / 2, exponent + 1, error / 2 + rounding.TINY


class _Normalised(Enclosed):
    """Integers over the roots of one integer a column, and if `symmetric` one a row too. None exceeds 1 in size."""

    def __init__(self, enclose: Callable[[], Any], whole: Whole, squares: Whole, symmetric: bool) -> None:
        super().__init__(whole.shape, enclose)
        self.whole, self.squares, self.symmetric = whole, squares, symmetric

    def integers(self, bits: int) -> tuple[Whole, int]:
        """Each inverse root is off by a share under 2**-(bits + 2), and the last rounding by half a unit."""
        places = bits + 2 + (self.squares.max().bit_length() + 1) // 2
        inverses = np.array([math.isqrt((1 << 2 * places) // square) for square in self.squares], dtype=object)
        scaled = self.whole * inverses * inverses[:, None] if self.symmetric else self.whole * inverses
        return (shifted(scaled, bits + 1 - places * (1 + self.symmetric)) + 1) >> 1, -bits


def centred(rows: Source) -> Source:
    count = rows.shape[0]
    if isinstance(rows, Binary):
        return _CentredFloats(rows)
    if isinstance(rows, Rational):
        integers, denominators = rows.by_columns()
        sums = integers.sum(axis=0)
        integers *= count
        integers -= sums
        return Rational(integers, count * np.array(denominators, dtype=object))

    def enclose() -> Any:
        balls = rows.balls()
        return balls - arb_mat(count, 1, [1] * count) * (arb_mat(1, count, [1] * count) * balls / count)

    return Enclosed(rows.shape, enclose)


def enclosed_covariance(rows: Source, ddof: int) -> Source:
    """The covariance of data with irrational entries."""
    deviations, scale = centred(rows), divisor(rows.shape[0], ddof)

    def enclose() -> Any:
        balls = deviations.balls()
        return balls.transpose() * balls / scale

    return Enclosed((rows.shape[1],) * 2, enclose)


def correlation(covariance: Source, names: Sequence[str] | None) -> Source:
    """A rational `covariance` has one denominator for all its entries."""

    def enclose() -> Any:
        table = covariance.table()
        scales = np.array([variance.rsqrt() for variance in table.diagonal()], dtype=object)
        return arb_mat((table * scales * scales[:, None]).tolist())

    if not isinstance(covariance, Rational):
        return Enclosed(covariance.shape, enclose)
    _refuse_constant(squares := covariance.numerators.diagonal(), names)
    return _Normalised(enclose, covariance.numerators, squares, symmetric=True)


def standardised(rows: Source, names: Sequence[str] | None) -> Source:
    """The centred data with each column scaled to length 1."""
    deviations = centred(rows if isinstance(rows, Enclosed) else rational(rows))

    def enclose() -> Any:
        table = deviations.table()
        scales = np.array([square.rsqrt() for square in (table * table).sum(axis=0)], dtype=object)
        return arb_mat((table * scales).tolist())

    if not isinstance(deviations, Rational):
        return Enclosed(rows.shape, enclose)
    _refuse_constant(squares := (deviations.numerators**2).sum(axis=0), names)
    return _Normalised(enclose, deviations.numerators, squares, symmetric=False)


def _refuse_constant(squares: Whole, names: Sequence[str] | None) -> None:
    if (constant := squares == 0).any():
        index = int(np.argmax(constant))
        raise InputError(f"{variable(index, names)} is constant, so it cannot be standardised")


def variable(index: int, names: Sequence[str] | None) -> str:
    return f"column {names[index]}" if names else f"column {index + 1} (counting from 1)"
