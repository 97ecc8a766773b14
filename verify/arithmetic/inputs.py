"""The one boundary where users' numbers become exact: a `fmpq`, or a SymPy expression if irrational or free."""

import math
import numbers
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from verify.arithmetic.base import LARGEST_SIZE, Matrix
from verify.evidence import InputError


def exact_number(value: Any) -> Any:
    """A float means its exact binary value; text such as "0.1" or "1/3" means what it says."""
    if isinstance(value, fmpq):
        return value
    if getattr(value, "is_Rational", False):
        return fmpq(int(value.p), int(value.q))
    if isinstance(value, numbers.Integral | fmpz):
        return fmpq(int(value))
    if hasattr(value, "free_symbols") and not value.is_Float:
        return _exact_expression(value)
    if hasattr(value, "_mpf_"):
        negative, mantissa, exponent, _ = value._mpf_
        if mantissa or not exponent:
            return fmpq(-int(mantissa) if negative else int(mantissa)) * fmpq(2) ** int(exponent)
    if isinstance(value, str | Decimal) and re.search(r"[eE][-+]?0*[1-9][\d_]{4}", str(value)):
        raise InputError(f"the exponent of {str(value)[:40]} is over the limit of 9999")
    try:
        ratio = Fraction(value) if isinstance(value, str | Decimal) else value
        return fmpq(*ratio.as_integer_ratio())
    except (AttributeError, ValueError, OverflowError, ZeroDivisionError):
        raise InputError(f"{value!r} is not a finite real number") from None


def exact_matrix(value: Any) -> Matrix:
    """A number becomes 1 x 1, and a flat list a column."""
    value = value.to_numpy() if hasattr(value, "to_numpy") else value
    _check_size(getattr(value, "shape", ()))
    entries = np.array(value.tolist() if hasattr(value, "tolist") else value, dtype=object)
    _check_size(entries.shape)
    if isinstance(value, np.ndarray):
        entries = entries.reshape(value.shape)
    if entries.ndim > 2 or any(isinstance(entry, list | tuple) for entry in entries.flat):
        raise InputError("a matrix is a list of rows of equal length")
    exact = np.empty(entries.size, object)
    exact[:] = [exact_number(entry) for entry in entries.flat]
    return exact.reshape(entries.shape if entries.ndim == 2 else (-1, 1))


def _check_size(shape: tuple[int, ...]) -> None:
    if max(shape, default=0) > LARGEST_SIZE:
        raise InputError(f"a matrix of exact numbers is limited to {LARGEST_SIZE} rows and columns")


def is_rational(A: Matrix) -> bool:
    return all(type(entry) is fmpq for entry in A.flat)


def has_parameters(A: Matrix) -> bool:
    return any(getattr(entry, "free_symbols", None) for entry in A.flat)


def to_float(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _exact_expression(expression: Any) -> Any:
    import sympy

    if expression.has(sympy.I, sympy.nan, sympy.zoo, sympy.oo, -sympy.oo) or expression.is_real is False:
        raise InputError(f"{expression} is not a finite real number")
    exact = {number: sympy.Rational(number) for number in expression.atoms(sympy.Float)}
    real = {name: sympy.Symbol(name.name, real=True) for name in expression.free_symbols if not name.is_real}
    return expression.xreplace(exact | real)
