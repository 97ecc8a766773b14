"""Rules for how many principal components to keep, from all the eigenvalues of a covariance or correlation matrix.

Computed eigenvalues carry rounding errors, so one that is within rounding of a rule's threshold counts as on it.
"""

import numpy as np
from numpy.typing import ArrayLike

from verify.evidence import InputError
from verify.methods.inputs import covariance_eigenvalues, nonnegative


def kaiser_count(eigenvalues: ArrayLike, threshold: float = 1.0) -> int:
    """How many exceed the threshold. Kaiser's 1 suits a correlation matrix; for a covariance, pass their mean."""
    values, rounding = covariance_eigenvalues(eigenvalues)
    nonnegative(threshold, "the threshold")
    return int(np.count_nonzero(values > threshold + rounding))


def share_count(eigenvalues: ArrayLike, share: float) -> int:
    """The fewest components that explain at least this share of the total variance."""
    values, rounding = covariance_eigenvalues(eigenvalues)
    if not 0 < share <= 1:
        raise InputError(f"the share must be above 0 and at most 1, not {share}")
    if values[0] == 0:
        raise InputError("the eigenvalues are all 0, so there is no variance to share")
    explained = np.cumsum(values)
    return int(np.argmax(explained >= share * explained[-1] - rounding)) + 1
