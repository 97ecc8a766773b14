"""`cca`: whiten each block of the exact covariance, and enclose the singular values of what lies between them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np
from flint import fmpz_mat, nmod_mat

from verify.certified import centring, limits, precise, refine, streams
from verify.certified.fixed import NOTHING, Fixed, Integers, Whole, shifted
from verify.certified.gram import Moments
from verify.certified.limbs import kind_for
from verify.certified.sources import Enclosed, Rational, Source, joined
from verify.certified.spectra import Cca, Uncertified, dyadic
from verify.certified.threads import few_threads
from verify.datafiles import Progress
from verify.evidence import InputError

_FLOAT_DIGITS = 20
_PRIME = 2**61 - 1
_MAX_BITS = 200_000


@dataclass(frozen=True)
class _Whitened:
    """Weights that make each block's covariance the identity, for variables scaled by 2**scales."""

    weights: tuple[Fixed, Fixed]
    scales: Whole
    #: The covariance between the whitened blocks.
    between: Fixed
    #: Its entries are within 2**error of a matrix whose singular values are the true correlations.
    error: int


def cca(X: Any, Y: Any, digits: int | None = None, *, progress: Progress | None = None) -> Cca:
    """Enclose the min(p, q) canonical correlations of two blocks of data with the same rows, centred exactly.

    `X` and `Y` are anything that `moments` takes; `digits` is as in `eigh`. A block with dependent columns is refused.
    """
    limits.check_digits(digits)
    if streams.is_dask(X) or streams.is_dask(Y):
        found, widths = streams.dask_moments([X, Y])
        return _of_moments(found, widths[0], digits)
    return cca_of_blocks(streams.blocks([X, Y], progress), None, digits)


def cca_of_blocks(parts: Iterator[streams.Block], split: int | None, digits: int | None) -> Cca:
    """As `cca`, where X is the first `split` variables, or by default the first data set."""
    first = next(parts)
    split = split or first.widths[0]
    limits.check_variables(first.rows.shape[1], digits or _FLOAT_DIGITS)
    if isinstance(first.rows, Enclosed):
        rows = joined([block.rows for block in chain([first], parts)], axis=0)
        return _cca(centring.enclosed_covariance(rows, 1), split, rows.shape[0], first.names, digits)
    return _of_moments(streams.total(chain([first], parts), None), split, digits)


def _of_moments(joint: Moments, split: int, digits: int | None) -> Cca:
    covariance = Rational(*joint.covariance_ratio(1))
    for name, block in (("X", slice(0, split)), ("Y", slice(split, None))):
        names = joint.names[block] if joint.names else None
        _refuse_singular(covariance.numerators[block, block], name, names, joint.count)
    return _cca(covariance, split, joint.count, joint.names, digits)


def _refuse_singular(block: Whole, name: str, names: tuple[str, ...] | None, count: int) -> None:
    size = len(block)
    if count <= size:
        raise InputError(f"block {name} is singular: its {size} columns need at least {size + 1} rows, not {count}")
    if nmod_mat((block % _PRIME).tolist(), _PRIME).rank() == size:
        return
    echelon, _, rank = fmpz_mat(block.tolist()).rref()
    if rank < size:
        index = next(index for index in range(size) if not echelon[index, index])
        cause = "a linear combination of the columns before it" if block[index, index] else "constant"
        raise InputError(f"block {name} is singular: {centring.variable(index, names)} is {cause}")


def _cca(covariance: Source, split: int, count: int, names: tuple[str, ...] | None, digits: int | None) -> Cca:
    size = covariance.shape[0]
    shape = (split, size - split)
    uncorrelated = isinstance(covariance, Rational) and not covariance.numerators[:split, split:].any()
    tried: list[_Whitened] = []

    def attempt(bits: int) -> precise.Enclosure:
        tried.append(white := _whiten(covariance, split, bits))
        return precise.enclose_svd(white.between, NOTHING if uncorrelated else white.error, shape, bits)

    working = digits or _FLOAT_DIGITS
    with few_threads(covariance.shape):
        found = precise.to_digits(attempt, working, precise.bits_for(working, covariance.shape) + 8)
    white = tried[-1]
    assert found.left is not None
    scaled = [(white.weights[0] @ found.left).integers(), (white.weights[1] @ found.right).integers()]
    x_weights, y_weights = (
        precise.vectors(Integers(integers << (scales - scales.min())[:, None], exponent + scales.min()), digits)
        for (integers, exponent), scales in zip(scaled, np.split(white.scales, [split]), strict=True)
    )
    drift = _rounding_drift(scaled, white.scales) if digits is None else None
    clusters, separation = precise.clusters(found, digits, drift)
    values, radii = precise.values_and_radii(_at_most_one(found), digits)
    return Cca(values, radii, x_weights, clusters, digits, separation, y_weights, count, names, covariance.balls)


def _at_most_one(found: precise.Enclosure) -> precise.Enclosure:
    """No correlation exceeds 1, so 1 is nearer the truth than a larger value."""
    if found.exponent > 0:
        return found
    return replace(found, values=[min(value, 1 << -found.exponent) for value in found.values])


def _rounding_drift(scaled: list[tuple[Whole, int]], scales: Whole) -> Fraction:
    """Twice the most that rounding one column of weights to float64 moves its variate, of standard deviation 1."""
    largest = max(dyadic(abs(integers).sum(axis=0).max(), exponent) for integers, exponent in scaled)
    return 2 * (largest / 2**53 + len(scales) * dyadic(1, -1074 - scales.min()))


def _whiten(covariance: Source, split: int, bits: int) -> _Whitened:
    working = bits + 64
    while working <= _MAX_BITS:
        found = _try_whitening(*covariance.integers(working), split, bits)
        if found and found.error <= -bits:
            return found
        working *= 2
        if isinstance(covariance, Enclosed) and working > 8 * bits + 2000:
            raise InputError("a block is singular, or too nearly so to tell with irrational entries")
    raise Uncertified("a block is too nearly singular")


def _try_whitening(integers: Whole, exponent: int, split: int, bits: int) -> _Whitened | None:
    size = len(integers)
    if integers.diagonal().min() < 1 << bits:
        return None
    # Powers of two bring every variance, with its error, into [1/4, 1].
    scales = np.array([-((entry.bit_length() + exponent + 1) // 2) for entry in integers.diagonal()], dtype=object)
    raised = scales - scales.min()
    unit = exponent + 2 * scales.max()
    scaled = shifted(integers << raised << raised[:, None], -2 * raised.max())
    blocks = (slice(0, split), slice(split, None))
    goal = bits + size.bit_length() + 4
    kind = kind_for(size, size)
    weights, defects = [], []
    for block in blocks:
        guess = refine.whitening(scaled[block, block], unit, goal, rounds=(-unit - bits) // 36 + 1)
        if guess is None:
            return None
        weights.append(found := kind.of(*guess.integers()))
        gram = found.T @ (kind.of(scaled[block, block], unit) @ found)
        defects.append((gram - kind.near(np.eye(len(scaled[block])))).magnitude())
    between = weights[0].T @ (kind.of(scaled[blocks], unit) @ weights[1])
    error = _whitening_error(max(defects), max(part.magnitude() for part in weights), unit + 1, size)
    return _Whitened((weights[0], weights[1]), scales, between.truncated(-goal - 8), max(error, -goal) + 1)


def _whitening_error(defect: int, weights: int, entry_error: int, size: int) -> int:
    """Exponents in, exponent out: see "Canonical correlations" in docs/bounds.md."""
    log_size = (size - 1).bit_length()
    return max(defect, 2 * (weights + log_size) + entry_error) + log_size + 3
