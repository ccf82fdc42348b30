"""Equations (13.2), (13.3) and (13.5) without the prior, on blocks of rows, arranged for speed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from operator import methodcaller
from typing import Any

import numpy as np

from estim.inputs.numbers import Array
from estim.maxent.design import Design
from estim.maxent.matrices import changed, dot, times
from estim.maxent.threads import Mapper

BLOCK_SIZE = 2**20  # dense entries that stay in the cache between A v and Aᵀ u


class Block(ABC):
    """Some rows of the design, and the model's state on them. A subclass supplies the loss.

    In text, most features occur in one row only. At the optimum their weights are a multiple of
    their values, so they add `private * pull` to the row's score, for a penalty of ½ private pull².
    Newton's equation for `pull` is solved row by row and put into the others. That leaves fewer
    unknowns, and softens the row's curvature H to (1 + private H)⁻¹ H, which conjugate gradients
    find much easier.
    """

    residual: Array  # ∂loss/∂scores

    def __init__(self, design: Design, rows: slice, y: Any, weight: Array, n_scores: int) -> None:
        self.y, self.weight, self.dtype = y[rows], weight[rows, None], design.dtype
        self.A = A = design.part(rows)
        self.B = changed(A, lambda values: values.astype(self.dtype, copy=False))
        self.At, self.Bt = A.T, self.B.T
        self.squares_t = changed(self.B, np.square).T if design.squares is None else None
        self.private = None if design.private is None else design.private[rows, None]
        zeros = np.zeros((len(self.y), n_scores), order="F")
        self.scores = self.direction = self.pull = self.pull_direction = zeros

    def try_step(self, length: float) -> tuple[float, float]:
        """Go `length` along the direction. Return the loss there, and its slope."""
        self.trial = self.scores + length * self.direction
        loss, slope = self.evaluate(self.trial), dot(self.residual, self.direction)
        if self.private is None:
            return loss, slope
        self.trial_pull = self.pull + length * self.pull_direction
        added = self.private * self.trial_pull
        return loss + dot(added, self.trial_pull) / 2, slope + dot(added, self.pull_direction)

    def accept(self) -> float:
        """Stay at the last trial, and set `force`: the residual as it will be once `pull` has taken
        its own step. Return the share of `pull` in the gap."""
        self.scores, self.variance, self.force = self.trial, self.curvature(), self.residual
        if self.private is None:
            return 0
        self.pull = self.trial_pull
        self.miss = miss = self.pull + self.residual  # 0 at the optimum
        self.pull_alone = -self.soften(miss)
        self.force = -self.pull - self.pull_alone
        return dot(self.private * miss, miss) / 2

    def diagonal(self) -> Array:
        """The diagonal of the Hessian, or what the design's `squares` are to be multiplied by."""
        if self.squares_t is None:
            return self.variance.sum(axis=0)
        return times(self.squares_t, self.variance)

    def aim(self, step: Array) -> float:
        """Take `step` in the weights as the direction. Return the share of `pull` in the slope."""
        self.direction = np.asfortranarray(times(self.A, step), dtype=float)
        if self.private is None:
            return 0
        alone = dot(self.pull_alone, self.direction)
        self.pull_direction = self.pull_alone - self.bend(self.direction.copy("F"))
        self.direction += self.private * self.pull_direction
        return dot(self.miss, self.direction) + alone

    def hessian_product(self, v: Array) -> Array:
        return times(self.Bt, self.bend(times(self.B, v)))

    def _softened(self, mass: Array) -> Array:
        if self.private is not None:
            self.softness = 1 / (1 + self.private * mass)
            mass = mass * self.softness
        return mass.astype(self.dtype, copy=False)

    @abstractmethod
    def evaluate(self, scores: Array) -> float:
        """Return the loss and set `residual`."""

    @abstractmethod
    def curvature(self) -> Array:
        """The diagonal of ∂²loss/∂scores². Prepares `bend` and `soften`."""

    @abstractmethod
    def bend(self, u: Array) -> Array:
        """The softened ∂²loss/∂scores² times u, which is overwritten."""

    @abstractmethod
    def soften(self, u: Array) -> Array:
        """(1 + private ∂²loss/∂scores²)⁻¹ u."""

    @abstractmethod
    def largest_fall(self) -> float:
        """The greatest share of a probability that the direction takes away, to first order."""


class Logistic(Block):
    """Two classes need one score: the log-odds of the second."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.sign = 1.0 - 2 * self.y[:, None]
        self.signed_weight = self.sign * self.weight

    def evaluate(self, scores: Array) -> float:
        against = self.sign * scores  # the log-odds of the wrong class
        self.odds = np.exp(-np.abs(against))
        self.larger = 1 / (1 + self.odds)
        self.residual = np.maximum(self.odds, against > 0) * self.larger * self.signed_weight
        return dot(self.weight, np.log1p(self.odds) + np.maximum(against, 0))

    def curvature(self) -> Array:
        return self._softened(self.weight * self.odds * self.larger**2)

    def soften(self, u: Array) -> Array:
        return self.softness * u

    def bend(self, u: Array) -> Array:
        u *= self.variance
        return u

    def largest_fall(self) -> float:
        falls_from_smaller = self.direction * self.scores > 0
        other = np.where(falls_from_smaller, self.larger, self.odds * self.larger)
        return float(np.max(np.abs(self.direction) * other))


class Softmax(Block):
    """One score for each class, each class's column contiguous."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.own = self.y * len(self.y) + np.arange(len(self.y))  # places in a flattened table

    def evaluate(self, scores: Array) -> float:
        self.P = P = np.asfortranarray(scores - scores.max(axis=1, keepdims=True))
        flat = P.ravel("F")
        own_score = flat[self.own, None]
        np.exp(P, out=P)
        own = flat[self.own]
        flat[self.own] = 0
        others = P.sum(axis=1)  # 1 − P would cancel
        flat[self.own] = own
        share = 1 / (own + others)
        P *= share[:, None]
        self.residual = P * self.weight
        self.residual.ravel("F")[self.own] = -others * share * self.weight[:, 0]
        return dot(self.weight, np.log1p(own - 1 + others)[:, None] - own_score)

    def curvature(self) -> Array:
        # Sparse products take and return whole rows.
        self.P = self.P.astype(
            self.dtype, "F" if isinstance(self.A, np.ndarray) else "C", copy=False
        )
        self.mass = self._softened(self.P * self.weight.astype(self.dtype))
        if self.private is not None:  # softened, it has the same form, with another P
            self.P *= self.softness
            self.P /= np.einsum("nc->n", self.P)[:, None]
            return self.mass * (1 - self.P)
        variance = self.mass * (1 - self.P)
        own = np.arange(len(self.y)), self.y
        variance[own] = -self.residual[own] * self.P[own]
        return variance

    def soften(self, u: Array) -> Array:
        u = self.softness * u
        return u - self.P * np.einsum("nc->n", u)[:, None]

    def bend(self, u: Array) -> Array:
        if self.dtype == np.float64:  # or u − ū cancels where the own class is all but certain
            u -= u[np.arange(len(u)), self.y, None]
        u -= np.einsum("nc,nc->n", self.P, u)[:, None]
        u *= self.mass
        return u

    def largest_fall(self) -> float:
        mean = np.einsum("nc,nc->n", self.P, self.direction)
        return float(np.max(mean - self.direction.min(axis=1)))


class Rows:
    """The blocks, as one. How they are cut depends on the data and never on the machine."""

    n_solved = 0  # the first weights, which conjugate gradients leave to `hessian_product`

    def __init__(self, design: Design, y: Any, weight: Array, n_scores: int, map_: Mapper) -> None:
        A, self.design, self.map = design.X, design, map_
        if isinstance(A, np.ndarray):
            n_blocks = len(y) * (A.shape[1] + 8 * n_scores) // BLOCK_SIZE
        else:  # each block returns a whole table of weights, so there are few
            n_blocks = min(2, A.nnz * n_scores // (BLOCK_SIZE // 4))
        n_blocks = min(len(y), n_blocks + n_blocks % 2 or 1)
        cuts = [len(y) * k // n_blocks for k in range(n_blocks + 1)]
        kind = Logistic if n_scores == 1 else Softmax
        parts = [slice(*ends) for ends in pairwise(cuts)]
        self.blocks = self.map(lambda rows: kind(design, rows, y, weight, n_scores), parts)

    def try_step(self, length: float) -> tuple[float, float]:
        loss, slope = self._total(methodcaller("try_step", length))
        return loss, slope

    def accept(self, u: Array) -> tuple[Array, Array, float]:
        """Stay at the last trial, whose weights are u. Return the diagonal of the loss's Hessian,
        the objective's gradient, and the share of the eliminated weights in the gap."""
        gap, diagonal, gradient = self._total(
            lambda block: (block.accept(), block.diagonal(), times(block.At, block.force))
        )
        if self.design.squares is not None:
            diagonal = np.outer(self.design.squares, diagonal)
        return diagonal, self._unrotated(gradient) + self.design.precision[:, None] * u, gap

    def aim(self, step: Array) -> float:
        return sum(self._each("aim", self._rotated(step)))

    def hessian_product(self, v: Array) -> Array:
        return self._unrotated(reduce(np.add, self._each("hessian_product", self._rotated(v))))

    def pull(self) -> Array:
        return np.vstack([block.pull for block in self.blocks])

    def largest_fall(self) -> float:
        return max(self._each("largest_fall"))

    def _total(self, work: Callable[[Any], tuple[Any, ...]]) -> list[Any]:
        """The sum over the blocks of each thing that `work` returns."""
        return [reduce(np.add, parts) for parts in zip(*self.map(work, self.blocks), strict=True)]

    def _rotated(self, u: Array) -> Array:
        return u if self.design.rotation is None else self.design.rotation @ u

    def _unrotated(self, g: Array) -> Array:
        return g if self.design.rotation is None else self.design.rotation.T @ g

    def _each(self, method: str, *arguments: Any) -> list[Any]:
        return self.map(methodcaller(method, *arguments), self.blocks)
