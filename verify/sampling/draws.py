"""Sources of the free numbers that a kind's recipe asks for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from flint import fmpq

from verify.arithmetic.base import Matrix

#: name -> (generator, row, column) -> entry. Small and degenerate styles find most counterexamples.
STYLES: dict[str, Callable[[Random, int, int], int | fmpq]] = {
    "sparse": lambda rng, i, j: rng.choice((0, 0, 0, 1, 1, -1)),
    "small": lambda rng, i, j: rng.randint(-2, 2),
    "nonnegative": lambda rng, i, j: rng.randint(0, 3),
    "signs": lambda rng, i, j: rng.choice((1, 1, -1)),
    "identity": lambda rng, i, j: int(i == j),
    "ones": lambda rng, i, j: 1,
    "diagonal": lambda rng, i, j: rng.randint(-3, 3) * (i == j),
    "triangular": lambda rng, i, j: rng.randint(-2, 2) * (i <= j),
    "nearly identity": lambda rng, i, j: int(i == j) + fmpq(rng.randint(-2, 2), 10),
    "nearly constant": lambda rng, i, j: 1 + fmpq(rng.randint(-2, 2), 100),
    "wide": lambda rng, i, j: rng.randint(-9, 9),
    "fractions": lambda rng, i, j: fmpq(rng.randint(-12, 12), 12),
    "graded": lambda rng, i, j: rng.randint(-9, 9) * fmpq(10) ** rng.randint(-3, 3),
}
#: Each style as often as it should be chosen.
MIXTURE = (*STYLES, "sparse", "sparse", "small", "small", "small", "wide", "wide", "wide", "fractions")


def filled(rows: int, columns: int, entry: Callable[[int, int], int | fmpq]) -> Matrix:
    entries = (fmpq(entry(i, j)) for i in range(rows) for j in range(columns))
    return np.fromiter(entries, object, rows * columns).reshape(rows, columns)


@dataclass
class RandomDraw:
    rng: Random
    style: str = "small"
    #: If given, some entries come from these numbers.
    favourites: Sequence[fmpq] = ()

    def entries(self, rows: int, columns: int) -> Matrix:
        rng, style, favourites = self.rng, STYLES[self.style], self.favourites
        if favourites:
            return filled(
                rows, columns, lambda i, j: rng.choice(favourites) if rng.random() < 0.7 else style(rng, i, j)
            )
        return filled(rows, columns, lambda i, j: style(rng, i, j))

    def integer(self, least: int, most: int) -> int:
        return self.rng.randint(least, most)


class Tape:
    """Reads the free numbers from a vector, so that an optimiser can move them. The discrete choices stay fixed."""

    def __init__(self, numbers: Matrix, seed: int) -> None:
        self.numbers, self.used, self._rng = numbers, 0, Random(seed)

    def entries(self, rows: int, columns: int) -> Matrix:
        start, self.used = self.used, self.used + rows * columns
        return self.numbers[np.arange(start, self.used) % len(self.numbers)].reshape(rows, columns)

    def integer(self, least: int, most: int) -> int:
        return most if self._rng.random() < 0.5 else self._rng.randint(least, most)
