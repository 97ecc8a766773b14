"""`f(A)`: all eigenvalues and eigenvectors of a symmetric matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from verify import certified
from verify.conformance.inputs.designs import Draw, Structure, block_diagonal, hadamard
from verify.conformance.measures import departure_from_orthonormal, lengths, pair_slack
from verify.conformance.model import Answer, Array, Convention, Inputs, Known, Measure, Rules, Suite, needs


@dataclass(frozen=True, kw_only=True)
class Truth(Known):
    #: A and its eigenvalues, over `unit`, the largest in size.
    matrix: Array
    spectrum: Array
    unit: float


def solve(inputs: Inputs, rules: Rules, convention: Convention) -> Truth:
    A = inputs["A"]
    spectrum = certified.eigh(A).values[:: -1 if convention["order"] == "ascending" else 1]
    unit, tolerance = float(np.abs(spectrum).max()) if A.any() else 1.0, rules.tolerance(len(A))
    return Truth(
        tolerance=tolerance,
        degenerate=not A.any(),
        expected={"values": (spectrum, tolerance * unit)},
        matrix=A / unit,
        spectrum=spectrum / unit,
        unit=unit,
    )


@needs("values")
def values(answer: Answer, known: Truth) -> Measure:
    """The values are all the eigenvalues, in order."""
    return answer["values"] / known.unit - known.spectrum, known.tolerance


@needs("vectors")
def vectors(answer: Answer, known: Truth) -> Measure:
    """Column i is an eigenvector for eigenvalue i."""
    return lengths(known.matrix @ answer["vectors"] - answer["vectors"] * known.spectrum), known.tolerance


@needs("vectors")
def orthonormality(answer: Answer, known: Truth) -> Measure:
    """The vectors are orthonormal."""
    return departure_from_orthonormal(answer["vectors"]), pair_slack(len(known.matrix)) * known.tolerance


def _dense(draw: Draw, spectrum: Sequence[float] | Array) -> Inputs:
    basis = draw.basis(len(spectrum), len(spectrum))
    half = (basis * spectrum) @ basis.T / 2
    return {"A": half + half.T}


def _exact(spectrum: Sequence[float]) -> Inputs:
    basis = hadamard(len(spectrum))
    return {"A": (basis * spectrum) @ basis.T / len(spectrum)}


def ordinary(draw: Draw) -> Iterator[Inputs]:
    for size in (4, 3, 8, 6):
        yield _dense(draw, draw.rng.uniform(0.5, 1.5, size).cumsum())


def indefinite(draw: Draw) -> Iterator[Inputs]:
    """Negative eigenvalues are clipped, lose their signs, or are sorted by size."""
    for spectrum in ([3, 1, -2, -5], [-1, -2, -4], [2, -2, 1, -1], draw.normal(9), [1, 0.5, -draw.power(-34)]):
        yield _dense(draw, spectrum)
    yield {"A": np.array([[0.0, 1], [1, 0]])}
    yield {"A": hadamard(8)}


def tied_spectrum(draw: Draw) -> Iterator[Inputs]:
    """Equal values are mishandled: a general eigensolver, for one, gives vectors in a tie that are not orthogonal."""
    yield {"A": np.eye(5) + 1}
    yield {"A": 3 * np.eye(3)}
    yield _exact([4, 4, 4, 1, 1, 1, 1, -2])
    yield _dense(draw, [2, 2, 2, 1, 1, 1])
    yield _dense(draw, [1] * 7)


def small_gaps(draw: Draw) -> Iterator[Inputs]:
    """Close values are mishandled: an iteration may stop too early, or their vectors may not be orthogonalised."""
    for exponent in (-7, -13, -22, -30, -38):
        yield _dense(draw, [1, 1 + draw.power(exponent), 1 + 2 * draw.power(exponent), 0.3])
        yield {"A": np.diag([1.0, 2, 2]) + draw.power(exponent) * (1 - np.eye(3))}
    yield {"A": np.diag(np.abs(np.arange(-10.0, 11))) + np.eye(21, k=1) + np.eye(21, k=-1)}  # Wilkinson's


def graded_spectrum(draw: Draw) -> Iterator[Inputs]:
    """Small values are lost: the matrix may be squared, or a cut-off may be too high."""
    yield _exact([draw.power(exponent) for exponent in (0, -12, -24, -36)])
    for size, exponent in ((6, -20), (9, -40), (12, -60)):
        yield _dense(draw, np.geomspace(1, draw.power(exponent), size))
    yield {"A": 1 / (1 + np.add.outer(np.arange(9.0), np.arange(9)))}  # Hilbert's


def low_rank(draw: Draw) -> Iterator[Inputs]:
    """Eigenvalues that are zero are dropped, or divided by."""
    yield {"A": np.ones((4, 4))}
    yield _dense(draw, [3, 1, 0, 0, 0])
    yield _exact([2, 0, 0, -1])
    yield {"A": np.zeros((3, 3))}


def sparse(draw: Draw) -> Iterator[Inputs]:
    """Zeros off the diagonal mislead it: a shortcut skips the sorting, or an iteration never leaves one block."""
    yield {"A": np.diag([2.0, -1, 5, 0, 3])}
    yield {"A": block_diagonal(_dense(draw, [1, 2])["A"], _dense(draw, [7, 4, -3])["A"])}
    yield {"A": 2 * np.eye(7) - np.eye(7, k=1) - np.eye(7, k=-1)}
    yield {"A": np.eye(5)[::-1].copy()}
    for size in (3, 6):
        half = draw.whole(size, size, largest=1)
        yield {"A": half + half.T}


def smallest(draw: Draw) -> Iterator[Inputs]:
    """A closed form for one, two or three rows is wrong or cancels."""
    for spectrum in ([2.5], [-1], [1, 3], [1, draw.power(-30)], [1, 1 + draw.power(-26)], [1, 1, 2]):
        yield _dense(draw, spectrum)


def large(draw: Draw) -> Iterator[Inputs]:
    """A larger input may be sent to another solver, or need more iterations than are allowed."""
    for size in (24, 66, 104):
        yield _dense(draw, draw.normal(size))


def very_large(draw: Draw) -> Iterator[Inputs]:
    """Hundreds of rows are sent to an approximate solver, or cut into blocks wrongly."""
    yield _dense(draw, draw.normal(260))


def build(draw: Draw, structure: Structure) -> Inputs:
    signs = draw.rng.choice([1, -1 if structure.other % 2 else 1], structure.columns)
    return _dense(draw, draw.spectrum(structure.pattern, structure.columns) * signs)


suite = Suite(
    name="eigh",
    arguments={"A": ("n", "n")},
    keys={"values": ("n",), "vectors": ("n", "n")},
    conventions={"order": ("ascending", "descending")},
    solve=solve,
    checks=(values, vectors, orthonormality),
    ordinary=ordinary,
    shapes=lambda draw: (_dense(draw, draw.normal(size)) for size in (1, 2, 33)),
    families=(indefinite, tied_spectrum, small_gaps, graded_spectrum, low_rank, sparse, smallest, large, very_large),
    build=build,
)
