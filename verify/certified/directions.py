"""Someone else's vectors, measured against the certified subspaces in ball arithmetic."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb

from verify.certified import theirs
from verify.certified.printing import digits_in, span
from verify.certified.rounding import gamma
from verify.certified.sides import Side, ball, balls, ends
from verify.certified.spectra import Spectrum, exact
from verify.evidence import InputError, Verdict

#: A number printed so coarsely that it could be off by this share shows nothing by agreeing.
COARSEST = Fraction(1, 4)
TOO_COARSE = "printed too coarsely to tell"


@dataclass(frozen=True)
class Agreement:
    """One of their values or vectors against the truth."""

    #: At least this many digits are right; None for a value whose truth may be zero.
    digits: int | None
    #: An upper bound on the error of a value, or on the sine of a vector's angle to its true subspace.
    error: Fraction
    verdict: Verdict
    note: str = ""


@dataclass(frozen=True)
class Allowance:
    """What their result may be off by, apart from printing."""

    tolerance: Fraction
    largest: Fraction
    #: The relative error of storing a number.
    storage: Fraction

    @property
    def error(self) -> Fraction:
        return self.tolerance * self.largest

    @property
    def mixing(self) -> Fraction:
        """That error in the matrix can mix the vectors of values this close."""
        return 8 * self.error


def verdict_on(least: Fraction, most: Fraction, allowed: Fraction) -> Verdict:
    return Verdict.PASS if most <= allowed else Verdict.FAIL if least > allowed else Verdict.UNDECIDED


class Directions:
    """Their vectors on one side, in the order of their values. Use it at the working precision."""

    def __init__(
        self, found: Spectrum, side: Side, numbers: theirs.Numbers, order: list[int], allowance: Allowance
    ) -> None:
        given, order, self.allowance = len(order), order[: len(found.values)], allowance
        rows, columns = numbers.exact.shape
        if rows != len(side.vectors) or columns <= max(order) or columns > max(given, rows):
            raise InputError(
                f"{numbers.key!r} must hold {given} vectors of length {len(side.vectors)}, "
                f"but holds {columns} of length {rows}. In a table, each row is one value and then its vector"
            )
        theirs.check_size(numbers.key, side.vectors.size)
        self.found, self.side, self.vectors = found, side, numbers.exact[:, order]
        self.incomplete = rows > len(found.values)
        self.columns = [balls(column[:, None]) for column in self.vectors.T]
        self.squares = [self._inner(column, column) for column in self.columns]
        self.printing = list(map(self._turned_by_printing, self.vectors.T, numbers.rounding[:, order].T, self.squares))
        self._sines = cache(self._find_sines)

    def agreements(self) -> list[Agreement]:
        """Close values are grouped, first narrowly and then widely, and a vector must lie in both of its groups."""
        allowance = self.allowance
        closeness = sorted({allowance.mixing, Fraction(math.sqrt(allowance.tolerance)) * allowance.largest})
        values = [exact(value) for value in self.found.values]
        count, given, clusters = len(values), len(self.columns), self.found.clusters
        judged: list[list[tuple[Verdict, str]]] = [[] for _ in range(given)]
        for close in closeness:
            starts = [part.start for part in clusters[1:] if values[part.start - 1] - values[part.start] > close]
            for start, stop in pairwise([0, *starts, count]):
                over_zero = stop == count and self.incomplete
                at_zero = over_zero and (values[-1] <= close or clusters[-1].partial)
                gaps = [values[cut - 1] - values[cut] for cut in (start, stop) if 0 < cut < count]
                gaps += [values[-1]] if over_zero and not at_zero else []
                slack = allowance.error / min(gaps) if gaps else allowance.tolerance
                joint = f"judged by the subspace of {span(start, stop)}" if stop - start > 1 else ""
                for index, (least, most) in enumerate(self._sines(start, stop, at_zero), start):
                    verdict, note = self._judged(index, least, most, slack)
                    judged[index].append((verdict, note or joint))
                if close == closeness[-1]:
                    for index, earlier in self._oblique(start, min(stop, given), 2 * slack).items():
                        judged[index].insert(0, (Verdict.FAIL, f"not orthogonal to vector {earlier + 1}"))
        own = (sine for part in clusters for sine in self._sines(part.start, part.stop, part.partial & self.incomplete))
        result = []
        for (_, error), outcomes in zip(own, judged, strict=True):
            worst = Verdict.overall(verdict for verdict, _ in outcomes)
            note = next(note for verdict, note in outcomes if verdict is worst)
            result.append(Agreement(digits_in(1 / error) if error else self.found.digits or 17, error, worst, note))
        return result

    def leaning(self, index: int) -> Any:
        """The inner product of one of their vectors with the certified one."""
        return self._inner(balls(self.side.vectors[:, index : index + 1]), self.columns[index])

    def _inner(self, left: Any, right: Any) -> Any:
        return (left.transpose() * self.side.weighted(right))[0, 0]

    def _judged(self, index: int, least: Fraction, most: Fraction, slack: Fraction) -> tuple[Verdict, str]:
        if not self.squares[index] > 0:
            return (Verdict.FAIL if self.squares[index].is_zero() else Verdict.UNDECIDED), "a zero vector"
        verdict = verdict_on(least, most, slack + self.printing[index])
        if verdict is Verdict.PASS and self.printing[index] > COARSEST and most > slack:
            return Verdict.UNDECIDED, TOO_COARSE
        return verdict, ""

    def _oblique(self, start: int, stop: int, slack: Fraction) -> dict[int, int]:
        """The vectors of a group that are certainly not orthogonal to an earlier one, and that one."""
        if stop - start < 2:
            return {}
        cosines = np.ones((stop - start,) * 2)
        if self.side.metric is None:  # Floats clear most pairs.
            group = self.vectors[:, start:stop]
            largest = abs(group).max(axis=0)
            units = (group / np.where(largest == 0, 1, largest)).astype(float)
            units /= np.maximum(np.linalg.norm(units, axis=0), 1)
            cosines = abs(units.T @ units) + 4 * gamma(len(units) + 4)
        printing = np.array([float(min(angle, Fraction(2))) for angle in self.printing[start:stop]])
        suspects = np.tril(cosines >= float(min(slack, Fraction(2))) + printing + printing[:, None], -1)
        found: dict[int, int] = {}
        for index, earlier in (np.argwhere(suspects) + start).tolist():
            if index not in found:
                lengths = (self.squares[earlier] * self.squares[index]).sqrt()
                limit = ball(slack + self.printing[index] + self.printing[earlier])
                if abs(self._inner(self.columns[earlier], self.columns[index])) > limit * lengths:
                    found[index] = earlier
        return found

    def _turned_by_printing(self, vector: Any, halves: Any, square: Any) -> Fraction:
        """The angle by which rounding to the printed digits can have turned one of their vectors."""
        if not square > 0:
            return Fraction(0)
        if self.side.metric is None:
            moved = ball(halves @ halves if halves.any() else 0).sqrt()
        else:  # Large weights that cancel lose more by being stored as floats than the tolerance covers.
            errors = (
                half + self.allowance.storage * abs(exact(entry))
                for entry, half in zip(vector, halves.tolist(), strict=True)
            )
            moved = sum((ball(error) * self.side.metric[row, row].sqrt() for row, error in enumerate(errors)), arb(0))
        return ends(moved / square.sqrt())[1]

    def _find_sines(self, start: int, stop: int, with_zeros: bool) -> list[tuple[Fraction, Fraction]]:
        """Bounds on the sines of the angles from their vectors `start` to `stop - 1` to the true subspace of the same.

        `with_zeros` adds the directions that have no value: all that are orthogonal to the vectors before `start`.
        """
        count, indices = len(self.found.values), range(start, min(stop, len(self.columns)))
        if not indices:
            return []
        # A large subspace is cheaper to measure from outside.
        outside = (
            with_zeros or (not self.incomplete and stop - start > count / 2 + 8) or stop - start == len(self.vectors)
        )
        runs = [run for run in ((0, start), (stop, count)) if run[0] < run[1]] if outside else [(start, stop)]
        vectors = self.columns[start] if len(indices) == 1 else balls(self.vectors[:, indices])
        projected, blur = np.zeros(len(indices), dtype=object), Fraction(0)
        for first, last in runs:
            basis = balls(self.side.vectors[:, first:last])
            dual = self.side.weighted(basis).transpose()
            overlaps = dual * vectors
            solved = (dual * basis).solve(overlaps, nonstop=True)
            projected += (np.array(overlaps.tolist(), object) * np.array(solved.tolist(), object)).sum(axis=0)
            angle = self.found.angle(first, last)
            # Where no direction lacks a value, nearness to zero does no harm.
            blur += min(angle, self.found.separation.angle(first, last, with_zeros=not self.incomplete))
        result = []
        for index, part in zip(indices, projected, strict=True):
            share = part / self.squares[index]
            square = share if outside else 1 - share
            least, most = ends(_root(square)) if square.is_finite() else (0, 1)
            result.append((max(least - blur, Fraction(0)), min(most + blur, Fraction(1))))
        return result


def _root(square: Any) -> Any:
    """The square root of a number known not to be negative, whose ball may reach below zero."""
    return square.sqrt() if square > 0 else arb(0).union(square.abs_upper().sqrt())
