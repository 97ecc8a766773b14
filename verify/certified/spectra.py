"""What the certified functions return."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import attrgetter
from typing import Any

from numpy.typing import NDArray

from verify.datafiles import as_fraction
from verify.evidence import InputError

RIGHT_ANGLE = 1.5708
_MAX_EXPONENT = 2**17

#: float64, or mpmath numbers in an array of objects when digits were asked for.
Array = NDArray[Any]


class Uncertified(ArithmeticError):
    """No bound could be established. It says nothing against the input."""


@dataclass(frozen=True)
class Cluster:
    """The values `start` to `stop - 1`, which the bounds tell from all others but not from each other."""

    start: int
    stop: int
    #: An upper bound, in radians, on the largest angle between the span of their vectors and the true subspace.
    angle: Any
    #: The matrix is rectangular and these values cannot be told from zero. On its longer side the true subspace then
    #: also holds the directions that have no value of their own.
    partial: bool = False

    @property
    def indices(self) -> range:
        return range(self.start, self.stop)

    @property
    def identified(self) -> bool:
        """Whether this is one component whose vectors are determined, up to sign."""
        return self.stop - self.start == 1 and not self.partial


@dataclass(frozen=True)
class Separation:
    """What the checker saw, in its own units: enough to bound the angle of any run of vectors."""

    values: Sequence[float] | Sequence[int]
    #: One radius for all those values, and a bound on any sine times its gap.
    radius: float
    residual: float
    #: Whether zero stands below the values as a neighbour, as it does for singular values.
    above_zero: bool
    #: The vectors returned may turn from those checked by this, times the root of their number.
    drift: Fraction = Fraction(0)

    def angle(self, start: int, stop: int, with_zeros: bool = False) -> Fraction:
        """`with_zeros` counts the directions that have no value as part of the last subspace."""
        values = self.values
        gaps = [Fraction(values[cut - 1]) - Fraction(values[cut]) for cut in (start, stop) if 0 < cut < len(values)]
        if stop == len(values) and self.above_zero and not with_zeros:
            gaps.append(Fraction(values[-1]))
        angle = self.drift * (math.isqrt(stop - start - 1) + 1)
        if gaps:
            gap = min(gaps) - Fraction(self.radius)
            angle += 2 * Fraction(self.residual) / gap if gap > 0 else 2  # An angle is at most twice its sine.
        return min(angle, Fraction(RIGHT_ANGLE))


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The i-th largest true value is within `radii[i]` of `values[i]`; column i of `vectors` goes with it."""

    values: Array
    radii: Array
    vectors: Array = field(repr=False)
    clusters: tuple[Cluster, ...] = field(repr=False)
    digits: int | None
    separation: Separation = field(repr=False)

    def bounds(self, index: int) -> tuple[Fraction, Fraction]:
        """The ends of one enclosure as exact fractions, which compare without rounding."""
        value, radius = exact(self.values[index]), exact(self.radii[index])
        return value - radius, value + radius

    def angle(self, start: int, stop: int) -> Fraction:
        """A bound on the angle between the span of the vectors `start` to `stop - 1` and the true subspace.

        `angle(0, r)` is that of the leading r. A cut through a cluster is refused, as no such subspace need exist.
        """
        first = bisect_left(self.clusters, start, key=attrgetter("start"))
        inside = self.clusters[first : bisect_right(self.clusters, stop, key=attrgetter("stop"))]
        if not inside or (inside[0].start, inside[-1].stop) != (start, stop):
            raise InputError(f"{start}:{stop} is not a run of whole clusters of the {len(self.values)} values")
        bound = self.separation.angle(start, stop)
        return min(bound, exact(inside[0].angle)) if len(inside) == 1 else bound

    def cluster(self, index: int) -> Cluster:
        """The cluster that holds one value."""
        position = range(len(self.values))[index]
        return self.clusters[bisect_right(self.clusters, position, key=attrgetter("stop"))]


@dataclass(frozen=True, eq=False)
class Svd(Spectrum):
    """Singular values. `vectors` are the right singular vectors, and each angle bounds both sides."""

    u: Array = field(repr=False)

    @property
    def vt(self) -> Array:
        return self.vectors.T


@dataclass(frozen=True, eq=False)
class Pca(Spectrum):
    """The variances of the min(rows, columns) principal components."""

    count: int
    ddof: int
    #: The variables, where the data named them.
    names: tuple[str, ...] | None = field(repr=False)

    @property
    def components(self) -> Array:
        """One component a row."""
        return self.vectors.T


@dataclass(frozen=True, eq=False)
class Cca(Spectrum):
    """Canonical correlations. The weights give variates of variance 1 (divisor rows - 1), and each angle is between
    spans of variates, in either block."""

    y_weights: Array = field(repr=False)
    count: int
    #: The variables of both blocks, where the data named them.
    names: tuple[str, ...] | None = field(repr=False)
    #: The joint covariance matrix as balls, at flint's working precision.
    covariance: Callable[[], Any] = field(repr=False)

    @property
    def x_weights(self) -> Array:
        return self.vectors


def exact(number: Any) -> Fraction:
    """The exact value of an mpmath number, or of whatever `as_fraction` takes."""
    if not hasattr(number, "_mpf_"):
        return as_fraction(number)
    negative, mantissa, exponent, size = number._mpf_
    if size < 0:
        raise ValueError(f"{number} is not a finite number")
    if abs(exponent) > _MAX_EXPONENT:
        raise ValueError(f"the exponent is past the limit of 2**±{_MAX_EXPONENT}")
    return dyadic(-int(mantissa) if negative else int(mantissa), exponent)


def dyadic(mantissa: int, exponent: int) -> Fraction:
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


def float_above(number: Fraction) -> float:
    return math.nextafter(float(number), math.inf) if number else 0.0
