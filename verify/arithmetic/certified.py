"""Exact rationals wherever a value is rational, and otherwise balls that are certain to hold it.

Balls prove that two numbers differ but never that they are equal, so overlapping ones are counted in `guesses`.
"""

from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from verify.arithmetic.base import ZERO, Matrix, Scalar, Signs, Unsure, sign_of
from verify.arithmetic.inputs import is_rational
from verify.arithmetic.jacobi import Diagonalised, diagonalise
from verify.arithmetic.polynomial import Polynomial, Spectrum
from verify.arithmetic.reals import ball_function, enclose
from verify.arithmetic.roots import rational_spectrum, to_flint

#: Overlapping balls are a guess at equality only if they agree this far; wider ones say nothing.
AGREEING_BITS = 64

_RATIONAL_POINTS = {("exp", 0): 1, ("log", 1): 0, ("sin", 0): 0, ("cos", 0): 1, ("asin", 0): 0, ("atan", 0): 0}


class Certified(Polynomial):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        # Each entry keeps its matrix alive, so that the id stays taken.
        self._spectra: dict[int, tuple[Matrix, Any]] = {}

    def working(self) -> AbstractContextManager[Any]:
        return ctx.workprec(self.bits)  # type: ignore[no-any-return]

    def number(self, exact: Any) -> Scalar:
        return exact if type(exact) is fmpq else enclose(exact)

    def signs(self, left: Scalar, right: Scalar) -> Signs:
        difference = left - right
        if type(difference) is fmpq or difference > 0 or difference < 0 or difference.is_zero():
            return sign_of(difference)
        size = max(arb(left).abs_lower(), arb(right).abs_lower())
        if not difference.is_finite() or difference.rad() * 2**AGREEING_BITS > (size if size > 0 else 1):
            raise Unsure(f"{self.bits} bits were too few")
        self.guesses += 1
        return ZERO

    def larger(self, first: Scalar, second: Scalar) -> Scalar:
        return first if first >= second else second if second >= first else arb(first).max(arb(second))

    def function(self, name: str, *arguments: Scalar) -> Scalar:
        if len(arguments) == 1 and type(x := arguments[0]) is fmpq:
            if name == "abs":
                return abs(x)
            if name == "sqrt" and x.p.is_square() and x.q.is_square():
                return x.sqrt()
            if (name, x) in _RATIONAL_POINTS:
                return fmpq(_RATIONAL_POINTS[name, x])
        return ball_function(name, *arguments)

    def total(self, entries: Any) -> Scalar:
        return sum(np.ravel(entries), fmpq(0))

    def matmul(self, A: Matrix, B: Matrix) -> Matrix:
        if A.size * B.shape[1] > 64 and is_rational(A) and is_rational(B):
            return _from_flint(to_flint(A) * to_flint(B))
        return super().matmul(A, B)

    def charpoly(self, A: Matrix) -> list[Scalar]:
        return list((to_flint(A) if is_rational(A) else arb_mat(A.tolist())).charpoly().coeffs())

    def det(self, A: Matrix) -> Scalar:
        return (to_flint(A) if is_rational(A) else arb_mat(A.tolist())).det()

    def rank(self, A: Matrix) -> int:
        return to_flint(A).rank() if is_rational(A) else super().rank(A)

    def inv(self, A: Matrix) -> Matrix:
        return _from_flint(to_flint(A).inv()) if is_rational(A) else super().inv(A)

    def expm(self, A: Matrix) -> Matrix:
        return _from_flint(arb_mat(*A.shape, list(A.flat)).exp())

    def _decomposed(self, S: Matrix) -> Spectrum | Diagonalised:
        if id(S) not in self._spectra:
            if is_rational(S):
                self._spectra[id(S)] = S, [(root.value, root.multiplicity) for root in rational_spectrum(S)]
            else:
                self._spectra[id(S)] = S, diagonalise(S)
        return self._spectra[id(S)][1]  # type: ignore[no-any-return]

    def spectrum(self, S: Matrix) -> Spectrum:
        found = self._decomposed(S)
        assert not isinstance(found, Diagonalised), "only a rational matrix has known multiplicities"
        return found

    def eigvals(self, S: Matrix) -> list[Scalar]:
        found = self._decomposed(S)
        return found.eigvals() if isinstance(found, Diagonalised) else super().eigvals(S)

    def top_projector(self, S: Matrix, count: int) -> Matrix:
        if count in (0, len(S)):
            return self.eye(count) if count else self.full(len(S), len(S), 0)
        found = self._decomposed(S)
        return found.top_projector(count) if isinstance(found, Diagonalised) else super().top_projector(S, count)

    def sqrtm(self, S: Matrix) -> Matrix:
        found = self._decomposed(S)
        return found.sqrtm() if isinstance(found, Diagonalised) else super().sqrtm(S)


def _from_flint(A: Any) -> Matrix:
    return np.fromiter(A.entries(), object).reshape(A.nrows(), A.ncols())
