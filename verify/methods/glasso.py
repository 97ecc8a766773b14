"""The graphical lasso: a sparse inverse covariance, accepted on its duality gap."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from verify.evidence import InputError
from verify.methods.inputs import EPS, Floats, count, nonnegative, symmetric_matrix, unit_diagonal


@dataclass(frozen=True)
class GraphicalLasso:
    #: Positive definite, with exact zeros.
    precision: Floats
    #: The dual solution: S's diagonal, and within the penalty of S elsewhere. At the optimum, the inverse of precision.
    covariance: Floats
    #: No matrix has an objective lower than that of `precision` by more than this.
    gap: float


def graphical_lasso(S: ArrayLike, penalty: float, *, tolerance: float = 1e-14, sweeps: int = 500) -> GraphicalLasso:
    """Minimise tr(S P) - log det P + penalty * (the sum of |P_ij| over i != j).

    The dual problem maximises log det(S + U) over |U_ij| <= penalty with a zero diagonal. It is solved one column at
    a time, on the scale of correlations, until the duality gap is at most `tolerance`.
    """
    matrix = symmetric_matrix(S)
    R = _correlations(matrix, penalty)
    units = np.outer(*[np.sqrt(np.diag(matrix))] * 2)
    identity = np.eye(len(R))
    room = penalty / units * (1 - identity)
    # The start shrinks every correlation by one share, which makes even a singular matrix definite.
    share = np.divide(room, np.abs(R), out=np.ones_like(R), where=(np.abs(R) > room) & (identity == 0)).min()
    U = np.clip(share * (identity - R), -room, room)
    if np.linalg.eigvalsh(R + U)[0] <= len(R) * EPS:
        obstacle = f"a penalty of {penalty:g} is too small for float64" if penalty else "there is no minimiser"
        raise InputError(f"{obstacle}: S is singular")
    for _ in range(count(sweeps, "sweeps")):
        for column in range(len(R) if penalty and len(R) > 1 else 0):
            _improve(R, U, room, column)
        precision, gap = _primal(R, U, room)
        if gap <= tolerance:
            return GraphicalLasso(precision / units, matrix + U * units, gap)
    raise InputError(
        f"the duality gap is still {gap:.3g} after {sweeps} sweeps: raise the penalty, sweeps or tolerance"
    )


def _correlations(S: Floats, penalty: float) -> Floats:
    nonnegative(penalty, "the penalty")
    if (constant := np.flatnonzero(np.diag(S) == 0)).size:
        raise InputError(f"there is no minimiser: variable {constant[0]} has variance 0, so its precision is unbounded")
    R = unit_diagonal(S)
    spectrum = np.linalg.eigvalsh(R)
    if spectrum[0] < -len(R) * EPS * spectrum[-1]:
        raise InputError(f"S is not a covariance: scaled to unit diagonal, it has the eigenvalue {spectrum[0]:.3g}")
    return R


def _improve(R: Floats, U: Floats, room: Floats, column: int) -> None:
    """With the rest fixed, the determinant is largest when this column is shortest in the rest's metric."""
    from scipy.optimize import lsq_linear

    rest = np.arange(len(R)) != column
    whitener = np.linalg.inv(np.linalg.cholesky((R + U)[np.ix_(rest, rest)]))
    limit = room[rest, column]
    # SciPy's default of one iteration a variable can stop short, at a column that is worse than the old one.
    best = lsq_linear(whitener, -whitener @ R[rest, column], (-limit, limit), "bvls", tol=EPS, max_iter=100 * len(R))
    U[rest, column] = U[column, rest] = np.where(best.active_mask, best.active_mask * limit, best.x.clip(-limit, limit))


def _primal(R: Floats, U: Floats, room: Floats) -> tuple[Floats, float]:
    """The inverse of W = R + U, zeroed except where U is at the limit of the same sign; and its duality gap.

    With those zeros the penalty equals tr(U P), so the gap is tr(W P) - log det(W P) - p.
    """
    inverse = np.linalg.inv(R + U)
    inverse = (inverse + inverse.T) / 2
    precision = np.where(U == room * np.sign(inverse), inverse, 0.0)
    root = np.linalg.cholesky(R + U)
    excess = np.linalg.eigvalsh(root.T @ precision @ root) - 1
    return precision, float(np.sum(excess - np.log1p(excess))) if excess[0] > -1 else np.inf
