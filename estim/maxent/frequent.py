"""The most frequent features of a text, solved for exactly inside conjugate gradients."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from estim.inputs.numbers import Array
from estim.maxent.losses import Logistic, Rows
from estim.maxent.matrices import times


class Frequent:
    """Hessian products for two classes, with the first weights eliminated.

    Their columns make the Hessian's largest eigenvalues, and are few enough to invert their corner
    of it. Conjugate gradients on the remaining weights then need about half as many products.
    """

    def __init__(self, rows: Rows, prior: Array) -> None:
        self.size = rows.blocks[0].B.first.shape[1]
        self._rows, self._prior = rows, np.diag(prior[: self.size, 0])

    def invert(self) -> None:
        """Invert their corner of the Hessian, at the point that the rows have accepted."""

        def share(block: Logistic) -> Array:
            scaled = block.B.first * np.sqrt(block.variance)
            return np.dot(scaled.T, scaled)

        corner = sum(self._rows.map(share, self._rows.blocks), self._prior)
        # The margin covers the rounding of single precision, and a bias that has no curvature.
        self._inverse = np.linalg.inv(corner + np.diag(1e-6 * corner.diagonal() + 1e-30))

    def begin(self, step: Array, target: Array) -> Array:
        """Set the first entries of `step`, which is 0, so that those of H step are `target`.
        Return H step less the prior's share."""
        head = step[: self.size]
        head[:] = self._inverse @ target
        return self._product(head, [0] * len(self._rows.blocks), target)

    def hessian_product(self, v: Array) -> Array:
        """Set the first entries of v so that those of H v are 0. Return H v less the prior's
        share."""
        head, tail = v[: self.size], v[self.size :]

        def forward(block: Logistic) -> tuple[Array, Array]:
            u = block.bend(block.B.rest @ tail)
            return u, times(block.Bt.first, u)

        from_tail, reached = zip(*self._rows.map(forward, self._rows.blocks), strict=True)
        head[:] = -(self._inverse @ sum(reached))
        return self._product(head, from_tail, 0)

    def _product(self, head: Array, from_tail: Sequence[Any], target: Array | float) -> Array:
        def back(begun: tuple[Logistic, Any]) -> Array:
            block, u = begun
            return block.Bt.rest @ (u + block.bend(times(block.B.first, head)))

        shares = self._rows.map(back, list(zip(self._rows.blocks, from_tail, strict=True)))
        return np.vstack([target - self._prior @ head, reduce(np.add, shares)], dtype=head.dtype)
