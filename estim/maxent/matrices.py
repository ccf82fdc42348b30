"""Products with a matrix that is dense, sparse, or a few dense columns beside sparse ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from estim.inputs.columns import Matrix
from estim.inputs.numbers import Array


@dataclass(frozen=True, eq=False)
class Split:
    """The matrix [first | rest], or its transpose. `first` is dense and `rest` is sparse."""

    first: Array
    rest: Matrix
    transposed: bool = False

    @property
    def T(self) -> "Split":
        return Split(self.first.T, self.rest.T, not self.transposed)

    @property
    def dtype(self) -> Any:
        return self.first.dtype

    def __matmul__(self, columns: Array) -> Array:
        if self.transposed:
            return np.vstack([times(self.first, columns), self.rest @ columns])
        size = self.first.shape[1]
        return times(self.first, columns[:size]) + self.rest @ columns[size:]


def times(A: Matrix, columns: Array) -> Array:
    """A @ columns in the precision of A, by the quickest route."""
    columns = columns.astype(A.dtype, copy=False)
    if not isinstance(A, np.ndarray):
        return A @ columns
    # `@` keeps the GIL when its result is small, and `dot` copies a matrix that has gaps.
    return (np.dot(columns.T, A.T) if A.flags.forc else columns.T @ A.T).T


def dot(a: Array, b: Array) -> float:
    """Σ a b, whatever the two layouts."""
    order: Any = "F" if a.flags.f_contiguous else "C"
    return float(a.ravel(order) @ b.ravel(order))


def changed(A: Matrix, change: Callable[[Array], Array]) -> Matrix:
    """A matrix with `change(values)` in the places of A's stored values."""
    if isinstance(A, np.ndarray):
        return change(A)
    if isinstance(A, Split):
        return Split(change(A.first), changed(A.rest, change))
    return type(A)((change(A.data), A.indices, A.indptr), shape=A.shape)
