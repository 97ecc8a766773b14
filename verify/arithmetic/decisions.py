"""Exact answers about rational and algebraic matrices. Public as `verify.exact`.

Entries may be integers, fractions, decimal text, floats (at their exact binary value) or SymPy numbers.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from verify.arithmetic.base import Matrix, Unsure
from verify.arithmetic.certified import Certified
from verify.arithmetic.inputs import exact_matrix, has_parameters, is_rational
from verify.arithmetic.polynomial import Polynomial
from verify.arithmetic.roots import Root, rational_spectrum
from verify.evidence import InputError

__all__ = ["Eigenvalue", "Unsure", "inertia", "is_pd", "is_psd", "rank", "spectrum"]

_BITS = 64


@dataclass(frozen=True)
class Eigenvalue:
    """An algebraic number, known exactly by its minimal polynomial and an interval that holds no other eigenvalue."""

    #: Integer coefficients, from the constant up.
    polynomial: tuple[int, ...]
    lower: Fraction
    upper: Fraction
    multiplicity: int
    _root: Root

    def __float__(self) -> float:
        return float((self.lower + self.upper) / 2)

    def __repr__(self) -> str:
        return f"Eigenvalue(≈{float(self):.15g}, degree {len(self.polynomial) - 1}, multiplicity {self.multiplicity})"

    def as_sympy(self) -> Any:
        from verify.arithmetic.exact import as_expression

        return as_expression(self._root)


def rank(A: Any) -> int:
    arithmetic, M = _prepared(A, symmetric=False)
    return arithmetic.rank(M)


def inertia(S: Any) -> tuple[int, int, int]:
    """How many eigenvalues of a symmetric matrix are positive, zero and negative."""
    arithmetic, M = _prepared(S)
    return arithmetic.inertia(M)


def is_psd(S: Any) -> bool:
    return inertia(S)[2] == 0


def is_pd(S: Any) -> bool:
    return inertia(S)[1:] == (0, 0)


def spectrum(S: Any) -> list[Eigenvalue]:
    """The distinct eigenvalues of a symmetric matrix, descending."""
    _, M = _prepared(S)
    with ctx.workprec(_BITS):
        if is_rational(M):
            roots = rational_spectrum(M)
        else:
            from verify.arithmetic.exact import algebraic_spectrum

            roots = algebraic_spectrum(M)
    return [Eigenvalue(tuple(map(int, r.minimal.coeffs())), *_ends(r.value), r.multiplicity, r) for r in roots]


def _ends(value: Any) -> tuple[Fraction, Fraction]:
    centre, radius = (value.mid().fmpq(), value.rad().fmpq()) if isinstance(value, arb) else (value, value * 0)
    lower, upper = (Fraction(int(end.p), int(end.q)) for end in (centre - radius, centre + radius))
    return lower, upper


def _prepared(A: Any, symmetric: bool = True) -> tuple[Polynomial, Matrix]:
    M = exact_matrix(A)
    if not M.size or has_parameters(M):
        raise InputError("a matrix of numbers is needed, with at least one entry")
    arithmetic: Polynomial = Certified(_BITS)
    if not is_rational(M):
        from verify.arithmetic.exact import Exact

        M = (arithmetic := Exact()).matrix(M)
    if symmetric and M.shape[0] != M.shape[1]:
        raise InputError(f"a symmetric matrix is needed, and this one is {M.shape[0]} x {M.shape[1]}")
    for i, j in zip(*(M != M.T).nonzero(), strict=True) if symmetric else ():
        if not arithmetic.is_zero(M[i, j] - M[j, i]):
            raise InputError(f"the matrix is not symmetric: [{i}, {j}] is {M[i, j]} and [{j}, {i}] is {M[j, i]}")
    return arithmetic, M
