"""Turn whatever a user passes into an exact matrix, or refuse it and name the cell."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpz
from numpy.typing import NDArray

from verify.certified.sources import MAX_EXTRA_BITS, Binary, Decimals, Enclosed, Rational, Source
from verify.certified.spectra import exact
from verify.datafiles import Data, read_data
from verify.evidence import InputError

_FUNCTIONS = {"exp", "log", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"}
_CONSTANTS = {"Pi": arb.pi, "Exp1": arb.const_e, "GoldenRatio": lambda: (1 + arb(5).sqrt()) / 2}


@dataclass(frozen=True)
class Given:
    """The cells as they were passed, and how to speak of one."""

    cells: NDArray[Any]
    place: Callable[[int, int], str]
    names: tuple[str, ...] | None = None
    #: As in `Data`.
    plain: bool = False

    def rows(self, start: int, stop: int) -> "Given":
        return replace(self, cells=self.cells[start:stop], place=lambda row, column: self.place(start + row, column))

    def source(self) -> Source:
        cells = self.cells
        if cells.dtype == object and all(type(cell) is float for cell in cells.flat):
            cells = cells.astype(float)
        if cells.dtype.kind in "iu" and max(-int(cells.min()), int(cells.max())) <= 2**53:
            return Binary(cells.astype(float))
        if cells.dtype.kind in "bf" and cells.itemsize <= 8:
            if not np.isfinite(cells).all():
                row, column = np.argwhere(~np.isfinite(cells))[0]
                raise InputError(f"{self.place(row, column)}: {cells[row, column]} is not a finite number")
            return Binary(cells.astype(float, copy=False))
        return Decimals.of(cells, self.plain) or self._objects(cells.ravel().tolist())

    def _objects(self, cells: list[Any]) -> Source:
        numerators, denominators, irrational = [], [], {}
        for index, cell in enumerate(cells):
            try:
                if (ratio := _ratio(cell)) is None:
                    _check_finite(cell)
                    irrational[index], ratio = cell, (0, 1)
            except ValueError as error:
                raise InputError(f"{self.place(*divmod(index, self.cells.shape[1]))}: {error}") from None
            numerators.append(ratio[0])
            denominators.append(ratio[1])
        shape = self.cells.shape
        known = Rational(*(np.array(part, dtype=object).reshape(shape) for part in (numerators, denominators)))
        if not irrational:
            return known

        def enclose() -> Any:
            entries = known.balls().entries()
            for index, cell in irrational.items():
                entries[index] = _ball(cell)
            return arb_mat(*shape, entries)

        return Enclosed(shape, enclose)

    def symmetric_source(self) -> Source:
        rows, columns = self.cells.shape
        if rows != columns:
            raise InputError(f"the matrix must be square, but it has {rows} rows and {columns} columns")
        source = self.source()
        if isinstance(source, Binary):
            unequal = source.entries != source.entries.T
        elif isinstance(source, Decimals) and source.is_spelled_symmetrically():
            return source
        elif isinstance(source, Rational):
            crossed = source.numerators * source.denominators.T
            unequal = crossed != crossed.T
        else:
            unequal = ~np.frompyfunc(_shown_equal, 2, 1)(self.cells, self.cells.T).astype(bool)
        if unequal.any():
            i, j = np.argwhere(unequal)[0]
            first, second = (f"{self.place(*at)} is {str(self.cells[at])[:60]}" for at in ((i, j), (j, i)))
            raise InputError(f"the matrix is not symmetric: {first}, but {second}")
        return source


def given(matrix: Any, name: str, first_row: int = 0, vector_is_column: bool = False) -> Given:
    """Arrays are not copied here, and their cells are checked by `Given.source`."""
    if isinstance(matrix, str | os.PathLike) or hasattr(matrix, "iloc"):
        matrix = read_data(matrix)
    if isinstance(matrix, Data):
        names = matrix.columns if matrix.named else None
        return Given(matrix.require_complete().cells, matrix.place, names, matrix.plain)
    if hasattr(matrix, "__array_function__") or hasattr(matrix, "toarray"):
        if np.ma.is_masked(matrix):
            raise InputError(f"{name}{np.argwhere(matrix.mask)[0].tolist()}: the value is masked")
        cells = np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix)
    else:
        try:
            # As objects: NumPy would round a large integer that stands beside a float.
            cells = np.array(matrix.tolist() if hasattr(matrix, "tolist") else matrix, dtype=object)
        except ValueError:
            raise InputError(f"the rows of {name} differ in shape") from None
    if cells.ndim == 1 and cells.size and cells.dtype == object and np.ndim(cells[0]):
        raise InputError(f"the rows of {name} differ in length")
    if cells.ndim == 1 and vector_is_column:
        cells = cells[:, None]
    if cells.ndim != 2 or not cells.size:
        raise InputError(f"{name} must have rows and columns, but its shape is {cells.shape}")
    if cells.dtype.kind not in "biufOUT":
        raise InputError(f"{name} holds {cells.dtype} values, not real numbers")
    return Given(cells, lambda row, column: f"{name}[{first_row + row}, {column}]")


def _ratio(cell: Any) -> tuple[int, int] | None:
    """A numerator and a denominator, or None for a SymPy expression that is not plainly rational."""
    if type(cell) in (int, Fraction):
        return cell.numerator, cell.denominator
    if isinstance(cell, fmpz | fmpq):
        return int(cell.numerator), int(cell.denominator)
    if hasattr(cell, "free_symbols") and not cell.is_Float:
        return (int(cell.p), int(cell.q)) if cell.is_Rational else None
    return exact(cell).as_integer_ratio()


def _ball(expression: Any) -> Any:
    """Enclose a SymPy number. SymPy's own evaluation gives no guarantee."""
    if (ratio := _ratio(expression)) is not None:
        return arb(fmpq(*ratio))
    name = type(expression).__name__
    if name in _CONSTANTS:
        return _CONSTANTS[name]()
    if name not in {"Add", "Mul", "Pow", "Abs", *_FUNCTIONS}:
        raise ValueError(f"{str(expression)[:40]} is not a real number that can be enclosed")
    first, *others = map(_ball, expression.args)
    if name in _FUNCTIONS:
        return getattr(first, name)()
    for other in others:
        first = first + other if name == "Add" else first * other if name == "Mul" else first**other
    return abs(first) if name == "Abs" else first


def _check_finite(expression: Any) -> None:
    for bits in (200, MAX_EXTRA_BITS):  # A denominator may cancel too far to be told from zero at first.
        with ctx.workprec(bits):
            if _ball(expression).is_finite():
                return
    raise ValueError(f"{str(expression)[:40]} is not a finite real number")


def _shown_equal(left: Any, right: Any) -> bool:
    """Equality of two entries, one of which may be written differently. Enclosures alone cannot show it."""
    ratios = _ratio(left), _ratio(right)
    if None not in ratios:
        return ratios[0] == ratios[1]
    if left == right:
        return True
    with ctx.workprec(200):
        if not _ball(left).overlaps(_ball(right)):
            return False
    import sympy

    first, second = (
        cell.xreplace({number: sympy.Rational(number) for number in cell.atoms(sympy.Float)})
        if ratio is None
        else sympy.Rational(*ratio)
        for cell, ratio in zip((left, right), ratios, strict=True)
    )
    difference = sympy.expand(first - second)
    return bool(difference == 0 or (difference.is_algebraic and sympy.minimal_polynomial(difference).is_Symbol))
