"""The most frequent features of a text, solved for exactly inside conjugate gradients."""

from functools import reduce
from typing import Any

import numpy as np

from estim.inputs.numbers import Array
from estim.maxent.losses import Logistic, Rows
from estim.maxent.matrices import dot, times


class Frequent(Rows):
    """The rows of two classes, with the weights of a `Split` design's dense columns eliminated.

    Those columns make the Hessian's largest eigenvalues, and are few enough to invert their corner
    of it. Conjugate gradients on the remaining weights then need about half as many products.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.n_solved = self.blocks[0].A.first.shape[1]
        self._prior = self.design.precision[: self.n_solved, None]

    def accept(self, u: Array) -> tuple[Array, Array, float]:
        """The gradient is as it will be once the first weights have taken a Newton step alone."""

        def corner(block: Logistic) -> tuple[float, Array, Array, Array]:
            gap, gradient = block.accept(), times(block.At.first, block.force)
            scaled = block.B.first * np.sqrt(block.variance)
            return gap, block.diagonal(), gradient, np.dot(scaled.T, scaled)

        def after(block: Logistic) -> tuple[float, Array]:
            change = times(block.A.first, self._alone)
            bent = block.variance * change
            # While no score changes by more than 1, the linear forecast of P is a probability. It
            # is then a point of the dual problem, where the rows' gap is about half of this.
            gap = dot(bent, change) if np.abs(change).max() <= 1 else np.inf
            return gap, times(block.At, block.force + bent)

        gap, diagonal, gradient, hessian = self._total(corner)
        gradient = gradient + self._prior * u[: self.n_solved]
        hessian = hessian + np.diagflat(self._prior)
        # The margin covers the rounding of single precision, and a bias that has no curvature.
        self._inverse = np.linalg.inv(hessian + np.diag(1e-6 * hessian.diagonal() + 1e-30))
        self._alone = -self._inverse @ gradient
        self._slope, pulled = dot(gradient, self._alone), self._prior * self._alone
        rows_gap, gradient = self._total(after)
        gradient = gradient + self.design.precision[:, None] * u
        gradient[: self.n_solved] += pulled
        weights_gap = dot(pulled / 2 - gradient[: self.n_solved], self._alone)
        return diagonal, gradient, gap + rows_gap + abs(weights_gap)

    def aim(self, step: Array) -> float:
        """Add the first weights' own step to `step`, and their share to the slope."""
        step[: self.n_solved] += self._alone
        return super().aim(step) + self._slope

    def hessian_product(self, v: Array) -> Array:
        """Set the first entries of v so that those of H v are 0. Return H v less the prior's
        share."""
        head, tail = v[: self.n_solved], v[self.n_solved :]

        def forward(block: Logistic) -> tuple[tuple[Logistic, Array], Array]:
            u = block.bend(block.B.rest @ tail)
            return (block, u), times(block.Bt.first, u)

        def back(begun: tuple[Logistic, Array]) -> Array:
            block, u = begun
            return block.Bt.rest @ (u + block.bend(times(block.B.first, head)))

        begun, reached = zip(*self.map(forward, self.blocks), strict=True)
        head[:] = -(self._inverse @ sum(reached))
        other_rows = reduce(np.add, self.map(back, begun))
        return np.vstack([-self._prior * head, other_rows], dtype=v.dtype)
