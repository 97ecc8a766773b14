"""`f(A, B)`: the principal angles between two column spaces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import mpmath
import numpy as np

from verify.conformance import truth
from verify.conformance.inputs.designs import Draw, Structure
from verify.conformance.model import Answer, Array, Convention, Inputs, Known, Measure, Rules, Suite, needs

_RIGHT = np.pi / 2


@dataclass(frozen=True, kw_only=True)
class Truth(Known):
    ascending: bool


def solve(inputs: Inputs, rules: Rules, convention: Convention) -> Truth | None:
    A, B = inputs["A"], inputs["B"]
    if not (A.any() and B.any()):
        return None
    # Stacked on its negative a block has mean 0, so the cosines are canonical correlations.
    kept = [block[:, truth.independent_columns(np.vstack([block, -block]))] for block in (A, B)]
    with mpmath.workdps(truth.DIGITS):
        cosines = truth.correlations(*(np.vstack([block, -block]) for block in kept))
        found = np.array([float(mpmath.acos(min(cosine, 1))) for cosine in cosines])
    condition = min(max(float(np.linalg.cond(block)) for block in kept), 1e30)
    tolerance = rules.tolerance(max(*A.shape, B.shape[1])) * condition
    degenerate = kept[0].shape != A.shape or kept[1].shape != B.shape or condition > truth.NEARLY_DEPENDENT**2
    ascending = convention["order"] == "ascending"
    return Truth(
        tolerance=tolerance,
        count=min(A.shape[1], B.shape[1]),
        fewest=len(found),
        degenerate=degenerate,
        undefined=("angles",) if degenerate else (),
        expected={"angles": (found if ascending else found[::-1], tolerance)},
        ascending=ascending,
    )


@needs("angles")
def angles(answer: Answer, known: Truth) -> Measure:
    """Each angle is right to absolute accuracy, near 0 and near a right angle alike."""
    found, true = answer["angles"], known.expected["angles"][0]
    missing = len(found) - len(true)  # Dependent columns have fewer angles; the list may be filled with right angles.
    filled = np.pad(true, (0, missing) if known.ascending else (missing, 0), constant_values=_RIGHT)
    return found - filled, known.tolerance


def _apart(draw: Draw, by: Sequence[float] | Array, extra: tuple[int, int] = (0, 0), condition: float = 2) -> Inputs:
    """Spaces at these angles, with `extra` more columns in A and in B."""
    count = len(by)
    basis = draw.basis(2 * count + sum(extra) + 1, 2 * count + sum(extra))
    first, second, only_a, only_b = np.split(basis, np.cumsum([count, count, extra[0]]), axis=1)
    A, B = np.hstack([first, only_a]), np.hstack([first * np.cos(by) + second * np.sin(by), only_b])
    return {"A": A @ draw.mixing(A.shape[1], condition), "B": B @ draw.mixing(B.shape[1], condition)}


def ordinary(draw: Draw) -> Iterator[Inputs]:
    for by, extra in (([0.3, 1.1], (0, 0)), ([0.2, 0.6, 1.3], (0, 0)), ([0.4, 0.9], (2, 0)), ([0.5, 0.7, 1.2], (0, 1))):
        yield _apart(draw, np.add(by, draw.rng.uniform(-0.05, 0.05, len(by))), extra)


def tiny_angles(draw: Draw) -> Iterator[Inputs]:
    """Small angles are taken from their cosines, which round to 1."""
    for exponent in (-10, -17, -24, -30, -38):
        yield _apart(draw, [draw.power(exponent), 3 * draw.power(exponent)], (exponent % 2, 0))
    for extra in ((0, 0), (2, 0), (0, 2)):
        yield _apart(draw, [draw.power(-28)], extra)
    yield _apart(draw, [0, 0, 0.3], (0, 1))
    yield {"A": (A := draw.normal(6, 3)), "B": A.copy()}


def nearly_right_angles(draw: Draw) -> Iterator[Inputs]:
    """Angles near a right angle are taken from their sines, which round to 1, or from squared cosines."""
    for exponent in (-12, -22, -30, -38):
        yield _apart(draw, [_RIGHT - draw.power(exponent), 1.0], (0, exponent % 4 // 2))
    yield _apart(draw, [_RIGHT - draw.power(-28)])
    yield {"A": np.eye(5)[:, :2], "B": np.eye(5)[:, 2:]}


def both_extremes(draw: Draw) -> Iterator[Inputs]:
    """Sines and cosines come in opposite orders, and the choice between them is applied to the wrong angle."""
    yield {"A": np.eye(4)[:, :2], "B": np.array([[1, 0], [0, 0], [draw.power(-30), 0], [0, 1]])}
    for extra in ((0, 0), (1, 0), (0, 2)):
        yield _apart(draw, [draw.power(-30), _RIGHT - draw.power(-30)], extra)
        yield _apart(draw, [draw.power(-34), draw.power(-20), 0.7, _RIGHT], extra)


def tied_angles(draw: Draw) -> Iterator[Inputs]:
    """Equal angles, or angles at the switch between sine and cosine, are merged or lost."""
    for by in ([0.5] * 3, [np.pi / 4] * 3, [0.2, 0.2, 1.2, 1.2]):
        yield _apart(draw, by)


def shapes(draw: Draw) -> Iterator[Inputs]:
    """Single columns, unequal widths, or spaces that must intersect are mishandled."""
    for rows, p, q in ((1, 1, 1), (2, 1, 1), (5, 1, 3), (5, 3, 1), (5, 4, 3), (4, 4, 2), (4, 2, 4), (300, 12, 20)):
        yield {"A": draw.normal(rows, p) + 1, "B": draw.normal(rows, q) - 1}


def nearly_orthonormal(draw: Draw) -> Iterator[Inputs]:
    """Columns of length 1, or columns that are close to orthonormal, are taken for an orthonormal basis."""
    for condition in (1, 1 + draw.power(-32), 1 + draw.power(-18), 3):
        blocks = _apart(draw, [0.3, 0.6, 1.2], condition=condition)
        yield {name: block / np.linalg.norm(block, axis=0) for name, block in blocks.items()}


def ill_conditioned(draw: Draw) -> Iterator[Inputs]:
    """The bases come from normal equations or classical Gram-Schmidt, or a weak column is cut off."""
    for exponent in (8, 14, 19, 25, 29):
        yield _apart(draw, [0.1, 0.5, 0.9, 1.3], condition=draw.power(exponent))
        plain = _apart(draw, [0.3, 0.6, 1.0])
        yield plain | {"A": plain["A"] @ (np.ones((3, 3)) + 3 * draw.power(-exponent) * np.eye(3))}
        yield {"A": plain["A"] * [1, draw.power(-exponent), 1], "B": plain["B"] * draw.power(exponent)}


def dependent_columns(draw: Draw) -> Iterator[Inputs]:
    """The rank is not checked, so rounding noise becomes a direction."""
    A, B = draw.whole(7, 3, largest=9), draw.whole(7, 2, largest=9)
    yield {"A": A[:, [0, 1, 0, 2]], "B": B}
    yield {"A": B, "B": np.column_stack([A, A[:, 0] - 2 * A[:, 1]])}


def build(draw: Draw, structure: Structure) -> Inputs:
    by = draw.spectrum(structure.pattern, structure.other) * draw.rng.choice([1.0, _RIGHT])
    extra = structure.columns // 2
    return _apart(
        draw, by if structure.spare_rows % 3 else _RIGHT - by, (extra, 0) if structure.columns % 2 else (0, extra)
    )


suite = Suite(
    name="angles",
    arguments={"A": ("n", "p"), "B": ("n", "q")},
    keys={"angles": ("k",)},
    conventions={"order": ("ascending", "descending")},
    solve=solve,
    checks=(angles,),
    ordinary=ordinary,
    shapes=shapes,
    families=(
        tiny_angles,
        nearly_right_angles,
        both_extremes,
        tied_angles,
        shapes,
        nearly_orthonormal,
        ill_conditioned,
        dependent_columns,
    ),
    build=build,
)
