"""What must hold within a printed covariance or correlation matrix."""

from collections.abc import Iterator, Sequence

import numpy as np

from verify.tables.balls import Ball
from verify.tables.consistency.relations import Family, Grid, bounded, each, square_grid
from verify.tables.matching.items import Item
from verify.tables.words import Role


def matrix_families(items: Sequence[Item]) -> Iterator[Family]:
    """Symmetry, and the range of correlations. Definiteness is no equation, and is checked apart."""
    for item in items:
        if not (grid := square_grid(item)):
            continue
        mirrored = [[cell, grid[j, i]] for (i, j), cell in grid.items() if i < j and (j, i) in grid]
        diagonal = [[cell] for (i, j), cell in grid.items() if i == j]
        # It is not certain in general: one triangle may hold correlations, and the other covariances or p-values.
        symmetry = each("the matrix is symmetric", mirrored, lambda x: x[0] - x[1])
        yield Family("symmetry", symmetry, certain=len(grid) == 4, is_likely=True)
        if item.role is not Role.COVARIANCE and _has_ones(grid):
            yield Family("diagonal", each("a correlation with itself is 1", diagonal, lambda x: x[0] - 1), True)
            # A row or column beyond the square may be a margin with a label that is not known.
            last = min(map(max, zip(*grid, strict=True)))
            yield bounded("a correlation is at most 1", [[cell] for place, cell in grid.items() if max(place) <= last])


def _has_ones(grid: Grid) -> bool:
    diagonal = [cell.value for (i, j), cell in grid.items() if i == j]
    return 2 * diagonal.count(1) >= len(diagonal) > 0


def printed_matrices(items: Sequence[Item]) -> Iterator[tuple[Item, np.ndarray, np.ndarray]]:
    """Each whole covariance or correlation matrix, a triangle mirrored, with the last units of its entries."""
    for item in items:
        if not (grid := square_grid(item)) or (size := max(map(max, grid)) + 1) ** 2 > 2 * len(grid):
            continue
        if item.role is not Role.COVARIANCE and not _has_ones(grid):
            continue  # It has communalities or reliabilities there, or is a triangle without its diagonal.
        cells = [cell for i in range(size) for j in range(size) if (cell := grid.get((i, j)) or grid.get((j, i)))]
        if len(cells) == size**2:
            unit_of = dict(zip(item.cells, item.units, strict=True))
            values, units = np.array([(cell.value, unit_of[cell]) for cell in cells]).T.reshape(2, size, size)
            yield item, values, units


def indefinite(items: Sequence[Item]) -> Iterator[str]:
    for item, values, units in printed_matrices(items):
        if (np.abs(values - values.T) <= (units + units.T) / 2).all():
            # Along this direction the variance is negative, whichever matrix was rounded to the printed one.
            direction = np.linalg.eigh(values + values.T)[1][:, 0]
            variance = Ball.around(direction) @ Ball.around(values, units / 2) @ direction
            if variance.middle + variance.radius < 0:
                yield f"Line {item.block.line}: the matrix is not positive semidefinite, whatever its rounding."
