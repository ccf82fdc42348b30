"""The design of a sparse matrix, whose columns are treated by how many rows have them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from estim.inputs.columns import Matrix
from estim.inputs.numbers import Array
from estim.maxent.design.dense import FEW_COLUMNS, whitened
from estim.maxent.design.variables import Design
from estim.maxent.matrices import Split, changed

FREQUENT = 64  # columns of a text that are kept dense; the cost of a step grows with its square


def by_frequency(
    X: Matrix, precision: float, intercept: bool, quick: bool, one_score: bool
) -> Design:
    """The nearly full columns whitened with the bias, and then the others, most frequent first."""
    X = csr_array(X)
    n, d = X.shape
    energy = X.data @ X.data
    single = quick and energy < 1e14
    # Values near 1 under a firm prior cannot cancel, so even their scores need no more digits.
    kept_as = np.float32 if single and energy < 4 * X.nnz * min(1, 100 * precision) else np.float64
    full, thin, is_private = _kinds(X, intercept, single)
    head = whitened(X[:, full].toarray() if len(full) else np.empty((n, 0)), precision, intercept)
    h, is_text = len(head.precision), bool(is_private.any())
    private = changed(X, np.square) @ (is_private / precision) if is_text else None
    frequent = min(len(thin), FREQUENT) if is_text and one_score and h <= FEW_COLUMNS else 0
    places = np.full(d, -1, X.indices.dtype)
    places[thin] = np.arange(len(thin))

    def part(rows: slice) -> Matrix:
        ends = X.indptr[rows.start : rows.stop + 1]
        entries, ends = slice(ends[0], ends[-1]), ends - ends[0]
        moved = X.data[entries].astype(kept_as), places.take(X.indices[entries]), ends
        rest = _columns(*moved, frequent, len(thin))
        if not frequent:
            return hstack([csr_array(head.part(rows)), rest], "csr", kept_as) if h else rest
        first = _columns(*moved, 0, frequent).toarray(order="F")
        return Split(np.hstack([head.part(rows), first], dtype=kept_as) if h else first, rest)

    def restore(u: Array, pull: Array) -> tuple[Array, Array]:
        weights = X.T @ (pull / precision) if is_text else np.zeros((d, u.shape[1]))
        weights[full], bias = head.restore(u[:h], pull)
        weights[thin] = u[h:]
        return weights, bias

    prior = np.append(head.precision, np.full(len(thin), precision))
    dtype = np.float32 if single else np.float64
    return Design(X, part, prior, restore, dtype, private=private, is_split=frequent > 0)


def _kinds(X: Matrix, intercept: bool, single: bool) -> tuple[Any, Any, NDArray[np.bool_]]:
    """The nearly full columns; the others, most frequent first; and which are of one row only."""
    n, index = X.shape[0], X.indices.dtype
    # The same as np.bincount(X.indices), in half the time.
    stored = changed(X, lambda values: np.ones(len(values), index)).T @ np.ones(n, index)
    is_full, is_private = stored > 0.9 * n, stored == 1
    is_full &= np.count_nonzero(is_full) + intercept > 1  # one alone has none to resemble
    is_private &= single and np.count_nonzero(is_private) > n / 2  # fewer would gain too little
    thin = np.flatnonzero(~is_full & ~is_private & (stored > 0))
    # Short integers sort in linear time.
    order = np.argsort((n - stored[thin]).astype(np.min_scalar_type(n)), kind="stable")
    return np.flatnonzero(is_full), thin[order], is_private


def _columns(values: Array, indices: Any, ends: Any, start: int, stop: int) -> Matrix:
    """Columns `start` to `stop` of the matrix that these arrays make, sooner than by slicing."""
    kept = np.flatnonzero((indices >= start) & (indices < stop))
    ends, shape = kept.searchsorted(ends).astype(ends.dtype), (len(ends) - 1, stop - start)
    return csr_array((values.take(kept), indices.take(kept) - start, ends), shape=shape)
