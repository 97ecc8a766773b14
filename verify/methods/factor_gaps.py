"""Two rules that read the number of factors from the steps between eigenvalues."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from verify.evidence import InputError
from verify.methods.inputs import Floats, count, covariance_eigenvalues

#: How many eigenvalues Onatski's regression takes.
_WINDOW = 5


@dataclass(frozen=True)
class EigenvalueRatio:
    count: int
    #: Entry k - 1 is eigenvalue k over eigenvalue k + 1, for k from 1 to kmax.
    ratios: Floats


@dataclass(frozen=True)
class EdgeRule:
    count: int
    #: The least gap that counts as a factor's, as calibrated in the last round.
    delta: float


def eigenvalue_ratio(eigenvalues: ArrayLike, kmax: int) -> EigenvalueRatio:
    """Ahn and Horenstein's (2013) rule: the k from 1 to kmax with the largest ratio to the next eigenvalue."""
    kmax = count(kmax, "kmax")
    values, _ = _eigenvalues(eigenvalues, kmax, beyond=1)
    if values[kmax] <= 0:
        raise InputError(f"kmax must be below the rank, {np.count_nonzero(values)}: a ratio would divide by 0")
    ratios = values[:kmax] / values[1 : kmax + 1]
    return EigenvalueRatio(int(ratios.argmax()) + 1, ratios)


def onatski(eigenvalues: ArrayLike, kmax: int) -> EdgeRule:
    """Onatski's (2010) rule: the last gap, up to kmax, that is too wide for the edge of the noise.

    There the j-th eigenvalue falls like (j - 1)^(2/3). Twice that slope, fitted to the five eigenvalues after the
    current count, is the least gap that counts. The count starts at kmax, and is revised until it stands.
    """
    visited = [count(kmax, "kmax")]
    values, rounding = _eigenvalues(eigenvalues, kmax, beyond=_WINDOW)
    gaps = values[:kmax] - values[1 : kmax + 1]
    while True:
        places = np.arange(visited[-1], visited[-1] + _WINDOW)
        delta = 2 * abs(_slope(np.cbrt(places, dtype=np.float64) ** 2, values[places]))
        # Equal noise eigenvalues give a delta of about 0, and a tie is still no gap.
        found = int(np.flatnonzero((gaps >= delta) & (gaps > rounding)).max(initial=-1)) + 1
        if found == visited[-1]:
            return EdgeRule(found, delta)
        if found in visited:
            cycle = " -> ".join(map(str, [*visited[visited.index(found) :], found]))
            raise InputError(f"the edge rule cycles on these eigenvalues ({cycle}), so it gives no count")
        visited.append(found)


def _slope(x: Floats, y: Floats) -> float:
    centred = x - x.mean()
    return float(centred @ (y - y[0]) / (centred @ centred))


def _eigenvalues(given: ArrayLike, kmax: int, beyond: int) -> tuple[Floats, float]:
    values, rounding = covariance_eigenvalues(given)
    if len(values) < kmax + beyond:
        raise InputError(f"a cap of {kmax} needs at least {kmax + beyond} eigenvalues, and there are {len(values)}")
    return values, rounding
