"""Changes of variables that make the problem easy for Newton's method and leave it the same.

Each keeps the prior independent across the new variables u. The problem has the penalty
½ precision Σ w², and a bias that is free.
"""

import numpy as np

from estim.inputs.columns import Matrix
from estim.maxent.design.dense import in_single_precision, whitened
from estim.maxent.design.variables import Design

__all__ = ["Design", "design"]


def design(X: Matrix, precision: float, intercept: bool, quick: bool, one_score: bool) -> Design:
    """The variables that suit X. `quick` allows single precision, where the data allow it too."""
    quick = quick and 1e-8 < precision < 1e8
    if not isinstance(X, np.ndarray) and X.nnz > X.shape[0] * X.shape[1] / 3:
        X = X.toarray()
    if isinstance(X, np.ndarray):
        sample = X[:: len(X) // max(2000, 20 * X.shape[1]) + 1]
        if X.size < 100_000 or np.count_nonzero(sample[::10]) > sample[::10].size / 20:
            made = in_single_precision(X, sample, precision, intercept) if quick else None
            return made or whitened(X, precision, intercept)
    from estim.maxent.design.sparse import by_frequency  # it loads SciPy

    return by_frequency(X, precision, intercept, quick, one_score)
