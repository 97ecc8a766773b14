"""Families of loading matrices, for varimax and oblique rotation.

A family's docstring says what a failure that is confined to it suggests.
"""

from collections.abc import Iterator

import numpy as np

from verify.conformance.inputs.designs import Draw, Structure, block_diagonal, turn
from verify.conformance.model import Inputs
from verify.methods.inputs import Floats


def _clustered(draw: Draw, rows: int, factors: int, noise: float = 0.15) -> Floats:
    """Nearly simple structure, with unequal communalities and unequal factor correlations, turned at random."""
    pattern = np.eye(factors)[np.arange(rows) % factors] + noise * draw.normal(rows, factors)
    correlated = np.eye(factors) + np.triu(draw.rng.uniform(0, 0.5, (factors, factors)), 1)
    return draw.rng.uniform(0.3, 0.9, (rows, 1)) * pattern @ correlated @ draw.basis(factors, factors)


def _two_clusters(size: int = 3) -> Floats:
    return np.kron(np.eye(2), np.full((size, 1), 0.8)).astype(np.float64)


def ordinary(draw: Draw) -> Iterator[Inputs]:
    for shape in ((7, 2), (10, 3), (14, 3), (17, 4)):
        yield {"L": _clustered(draw, *shape)}


def equal_clusters(draw: Draw) -> Iterator[Inputs]:
    """The SVD iteration jumps between mirror images on equal clusters, sees no gain, and stops."""
    for degrees in (10, 22.5, 30, 44):
        yield {"L": _two_clusters() @ turn(np.radians(degrees))}


def stationary_start(draw: Draw) -> Iterator[Inputs]:
    """A general factor and a contrast are the criterion's minimum: the gradient is zero there, so nothing moves."""
    contrast = np.repeat([[0.5, 0.5], [0.5, -0.5]], 3, axis=0)
    yield {"L": contrast}
    yield {"L": contrast * [1.5, 1]}
    yield {"L": block_diagonal(np.full((3, 1), 0.7), contrast)}


def nearly_rotated(draw: Draw) -> Iterator[Inputs]:
    """A small turn is thought not worth making, or no turn at all is mishandled."""
    for angle in (0, 0.03, 0.005, 0.0008):
        yield {"L": _two_clusters(4) * np.linspace(0.6, 1.1, 8)[:, None] @ turn(angle)}


def unstructured(draw: Draw) -> Iterator[Inputs]:
    """Without simple structure convergence is slow, and the iteration stops too early."""
    for shape in ((6, 2), (9, 3), (12, 4), (20, 5)):
        yield {"L": 0.4 * draw.normal(*shape)}


def shapes(draw: Draw) -> Iterator[Inputs]:
    """One factor, as many factors as variables, or many variables are mishandled."""
    for shape in ((5, 1), (2, 2), (3, 3), (60, 7), (210, 3)):
        yield {"L": _clustered(draw, *shape)}


def uneven_rows(draw: Draw) -> Iterator[Inputs]:
    """A variable with a small or zero communality breaks Kaiser's normalisation."""
    for size in (1e-2, draw.power(-20), 0):
        yield {"L": _clustered(draw, 9, 2) * np.append(np.ones(8), size)[:, None]}


def nearly_parallel_columns(draw: Draw) -> Iterator[Inputs]:
    """The rotation comes from a cross-product, which squares the condition number."""
    for exponent in (-4, -8, -13):
        first, second = _clustered(draw, 8, 2).T
        yield {"L": np.column_stack([first, first + draw.power(exponent) * second])}


def dependent_columns(draw: Draw) -> Iterator[Inputs]:
    """Loadings of lower rank are mishandled."""
    L = _clustered(draw, 8, 2)
    yield {"L": L[:, [0, 1, 0]]}
    yield {"L": np.insert(L, 1, 0.0, axis=1)}


def build(draw: Draw, structure: Structure) -> Inputs:
    factors = structure.other
    return {"L": _clustered(draw, 2 * factors + structure.spare_rows, factors, noise=structure.columns / 30)}


FAMILIES = (
    equal_clusters,
    stationary_start,
    nearly_rotated,
    unstructured,
    shapes,
    uneven_rows,
    nearly_parallel_columns,
    dependent_columns,
)
