"""The interface of every arithmetic. A value is a two-dimensional NumPy array, and a scalar is 1 x 1."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

Matrix = NDArray[Any]
Scalar = Any
#: The signs that a number may have: one when it is known, several when it is known only in part.
Signs = frozenset[int]

#: Of a side of a matrix, and of an exponent.
LARGEST_SIZE = 2000

NEGATIVE, ZERO, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
ANY_SIGN = NEGATIVE | ZERO | POSITIVE


class Unsure(ArithmeticError):
    """This arithmetic cannot tell. It never stands for "no"."""


def sign_of(number: Any) -> Signs:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else ZERO


class Arithmetic(ABC):
    """Callers check that an operation is defined before they ask for it."""

    dtype: Any = object
    #: How often two numbers that could not be told apart were taken to be equal.
    guesses = 0

    @abstractmethod
    def number(self, exact: Any) -> Scalar:
        """An exact input, a `fmpq` or a SymPy expression, in this arithmetic."""

    @abstractmethod
    def signs(self, left: Scalar, right: Scalar) -> Signs:
        """The sign of left - right."""

    @abstractmethod
    def function(self, name: str, *arguments: Scalar) -> Scalar:
        """One of sqrt, log, exp, sin, cos, asin, atan, abs, pi, or pow of a positive base."""

    @abstractmethod
    def det(self, A: Matrix) -> Scalar: ...

    @abstractmethod
    def rank(self, A: Matrix) -> int: ...

    @abstractmethod
    def pinv(self, A: Matrix) -> Matrix: ...

    @abstractmethod
    def inv(self, A: Matrix) -> Matrix: ...

    @abstractmethod
    def expm(self, A: Matrix) -> Matrix: ...

    @abstractmethod
    def eigvals(self, S: Matrix) -> list[Scalar]:
        """Descending, with repeats."""

    @abstractmethod
    def top_projector(self, S: Matrix, count: int) -> Matrix:
        """The projector on the top `count` eigenvectors, across a gap."""

    @abstractmethod
    def sqrtm(self, S: Matrix) -> Matrix: ...

    @abstractmethod
    def is_definite(self, S: Matrix, strictly: bool) -> bool: ...

    def working(self) -> AbstractContextManager[Any]:
        """Precision is global state in the libraries underneath, so all work happens inside this context."""
        return nullcontext()

    def tidy(self, A: Matrix) -> Matrix:
        return A

    def matrix(self, exact: Matrix) -> Matrix:
        return self.entrywise(self.number, exact)

    def entrywise(self, function: Any, A: Matrix) -> Matrix:
        return self.column([function(entry) for entry in A.flat]).reshape(A.shape)

    def column(self, entries: list[Scalar]) -> Matrix:
        column = np.empty((len(entries), 1), self.dtype)
        column[:, 0] = entries
        return column

    def integer(self, value: int) -> Scalar:
        return self.number(fmpq(value))

    def full(self, rows: int, columns: int, value: int) -> Matrix:
        return np.full((rows, columns), self.integer(value), self.dtype)

    def diagonal(self, entries: Any) -> Matrix:
        D = self.full(len(entries), len(entries), 0)
        D[np.diag_indices(len(entries))] = entries
        return D

    def eye(self, size: int) -> Matrix:
        return self.diagonal([self.integer(1)] * size)

    def add(self, *terms: Matrix) -> Matrix:
        return self.tidy(sum(terms[1:], terms[0]))

    def total(self, entries: Any) -> Scalar:
        return self.add(self.full(1, 1, 0), *self.column(list(entries))[:, None])[0, 0]

    def matmul(self, A: Matrix, B: Matrix) -> Matrix:
        return self.tidy(A @ B) if A.shape[1] else self.full(A.shape[0], B.shape[1], 0)

    def power(self, A: Matrix, exponent: int) -> Matrix:
        if exponent <= 0:
            return self.power(self.inv(A), -exponent) if exponent else self.eye(len(A))
        if exponent == 1:
            return A
        half = self.power(A, exponent // 2)
        square = self.matmul(half, half)
        return self.matmul(square, A) if exponent % 2 else square

    def gram(self, A: Matrix) -> Matrix:
        """The smaller of A'A and AA'."""
        return self.matmul(A.T, A) if A.shape[0] >= A.shape[1] else self.matmul(A, A.T)

    def svdvals(self, A: Matrix) -> list[Scalar]:
        return [self.function("sqrt", value) for value in self.eigvals(self.gram(A))]

    def holds(self, left: Scalar, right: Scalar, allowed: Signs) -> bool:
        """Whether the sign of left - right is among those allowed."""
        signs = self.signs(left, right)
        if signs <= allowed or not signs & allowed:
            return signs <= allowed
        raise Unsure("the answer depends on a free parameter")

    def is_zero(self, value: Scalar) -> bool:
        return self.holds(value, self.integer(0), ZERO)

    def larger(self, first: Scalar, second: Scalar) -> Scalar:
        signs = self.signs(first, second)
        if not signs >= (NEGATIVE | POSITIVE):
            return second if signs >= NEGATIVE else first
        return (first + second + self.function("abs", first - second)) / 2

    def equal(self, A: Matrix, B: Matrix) -> bool:
        guesses = self.guesses
        if all(self.holds(a, b, ZERO) for a, b in zip(A.flat, B.flat, strict=True)):
            return True
        self.guesses = guesses  # One entry certainly differs, whatever was guessed about the others.
        return False

    def is_invertible(self, A: Matrix) -> bool:
        return not self.is_zero(self.det(A))
