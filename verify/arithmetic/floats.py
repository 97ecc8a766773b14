"""float64, on NumPy and SciPy: the fast screen, and the arithmetic that an optimiser climbs in."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from verify.arithmetic.base import Matrix, Scalar, Unsure
from verify.arithmetic.inputs import to_float
from verify.arithmetic.rounded import Rounded, largest


class Floats(Rounded):
    dtype = np.float64
    resolution = math.sqrt(np.finfo(np.float64).eps)

    def __init__(self) -> None:
        self._decompositions: dict[bytes, tuple[Matrix, Matrix]] = {}

    def integer(self, value: int) -> Scalar:
        return np.float64(value) if abs(value) < 2**53 else super().integer(value)

    @contextmanager
    def working(self) -> Iterator[None]:
        try:
            with np.errstate(over="raise", invalid="raise", divide="raise", under="ignore"):
                yield
        except (FloatingPointError, OverflowError, np.linalg.LinAlgError) as error:
            raise Unsure("a number is beyond the range of float64") from error

    def number(self, exact: Any) -> Scalar:
        value = to_float(exact)
        if math.isinf(value) or (value == 0 and exact != 0):
            raise Unsure("a number is beyond the range of float64")
        return np.float64(value)

    def matrix(self, exact: Matrix) -> Matrix:
        return exact if exact.dtype == np.float64 else super().matrix(exact)

    def function(self, name: str, *arguments: Scalar) -> Scalar:
        return np.pi if name == "pi" else getattr(np, name)(*arguments)

    def total(self, entries: Any) -> Scalar:
        return np.sum(entries, dtype=np.float64)

    def det(self, A: Matrix) -> Scalar:
        return np.linalg.det(A)

    def eigh(self, S: Matrix) -> tuple[list[Scalar], Matrix]:
        if (key := S.tobytes()) not in self._decompositions:
            self._decompositions[key] = np.linalg.eigh(S)
        values, vectors = self._decompositions[key]
        return list(values[::-1]), vectors[:, ::-1]

    def svd(self, A: Matrix) -> tuple[Matrix, list[Scalar], Matrix]:
        U, values, Vt = np.linalg.svd(A, full_matrices=False)
        return U, list(values), Vt.T

    def expm(self, A: Matrix) -> Matrix:
        from scipy.linalg import expm

        return np.asarray(expm(A))


class Screen(Floats):
    """Floats that own up to cancellation: what is left of it may be all rounding, so it counts as a guess."""

    def add(self, *terms: Matrix) -> Matrix:
        return self._checked(super().add(*terms), sum(map(abs, terms)))

    def matmul(self, A: Matrix, B: Matrix) -> Matrix:
        return self._checked(super().matmul(A, B), abs(A) @ abs(B))

    def total(self, entries: Any) -> Scalar:
        terms = np.array(list(entries), np.float64)
        return self._checked(terms.sum(), abs(terms).sum())

    def det(self, A: Matrix) -> Scalar:
        return self._checked(super().det(A), np.linalg.norm(A, axis=1).prod())

    def eigvals(self, S: Matrix) -> list[Scalar]:
        return list(self._checked(np.array(super().eigvals(S)), largest(S)))

    def svdvals(self, A: Matrix) -> list[Scalar]:
        return list(self._checked(np.array(super().svdvals(A)), largest(A)))

    def function(self, name: str, *arguments: Scalar) -> Scalar:
        """Near their zeros, these magnify the rounding of their argument."""
        magnitude = 1 if name == "log" else abs(arguments[0]) if name in ("sin", "cos") else 0
        return self._checked(super().function(name, *arguments), magnitude)

    def _checked(self, result: Matrix, magnitude: Any) -> Matrix:
        self.guesses += bool(np.any(abs(result) < self.resolution * magnitude))
        return result
