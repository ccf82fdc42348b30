"""Truncated Newton: each step solves H δ = −g by conjugate gradients, with products H v alone."""

import numpy as np

from estim.inputs.examples import TrainingSet
from estim.inputs.numbers import Array
from estim.maxent.design import design
from estim.maxent.frequent import Frequent
from estim.maxent.losses import Rows
from estim.maxent.matrices import dot
from estim.maxent.threads import Mapper

MAX_PRODUCTS = 250  # in one step
FEW_WEIGHTS = 1000  # up to here the whole Hessian costs a few times as much as those products
MAX_TRIALS = 200  # of its length: where the curvature has vanished, a step can be 1e30 too long


class Newton:
    """The method's state, starting from zero weights.

    `gap` limits how far `objective` is above the optimum. `decrease` is what the last step
    promised, and `whole_decrease` what it would have at its full length; `was_fine` says that it
    was solved to many digits. With `quick`, Hessian products may be in single precision, and
    `is_quick` says whether they are.
    """

    def __init__(
        self, data: TrainingSet, prior_var: float | None, intercept: bool, quick: bool, map_: Mapper
    ) -> None:
        # With two classes the one score's weight is w_1 − w_0, whose variance is twice theirs.
        n_scores, spread = (1, 2) if len(data.classes) == 2 else (len(data.classes), 1)
        self._unit = float(data.weight.mean())
        precision = 1 / (prior_var * spread * self._unit) if prior_var else 0
        self._design = design(data.X, precision, intercept, quick, n_scores == 1)
        self.is_quick = self._design.dtype == np.float32
        kind = Frequent if self._design.is_split else Rows
        self.rows = kind(self._design, data.y, data.weight / self._unit, n_scores, map_)
        self._prior = prior = self._design.precision[:, None]
        self._bias = int(prior.argmin()) if intercept and precision else None
        self._passed_on = 0.0
        # The longer the rows of a sparse matrix, the more its diagonal overstates the curvature.
        A = self._design.X
        self._trust = 1 if isinstance(A, np.ndarray) else min(1, 3 * A.shape[0] / max(A.nnz, 1))
        self._u = np.zeros((len(prior), n_scores))
        self._prior_in_products = prior.astype(self._design.dtype)
        self._to_gap = np.tile(1 / (prior + 1e-100), n_scores)
        self.decrease, self.whole_decrease, self.was_fine = np.inf, np.inf, False
        self._arrive(self.rows.try_step(0)[0])

    @property
    def objective(self) -> float:
        return self._unit * self._value

    @property
    def _is_slow(self) -> bool:
        return not self.is_quick and self.decrease < 1e-8 * self.objective

    def parameters(self) -> tuple[Array, Array]:
        """The weights and the bias, each summing to zero over the classes."""
        weights, bias = self._design.restore(self._u, self.rows.pull())
        if self._u.shape[1] == 1:
            return np.hstack([weights / -2, weights / 2]), bias * [-0.5, 0.5]
        return _centred(weights), bias - bias.mean()

    def step(self, tol: float) -> None:
        """Take one step, solved no more finely than a relative gap of `tol` needs."""
        # A rough solve can miss a flat direction altogether, so a fine one checks a tiny gain.
        self.was_fine = self._is_slow
        shrink = 1e-8 if self.was_fine else 0.05
        if self.is_quick:  # the smaller the last gain, the longer the quadratic model holds
            shrink = min(0.4, (self.decrease / self.objective) ** 0.5)
        step = self._solve(shrink, 0.8 * tol * self._value)
        slope = dot(self._gradient, step) + self.rows.aim(step)
        length, value = self._search(step, slope)
        self._u = self._u + length * step
        self.whole_decrease = self._unit * -slope / 2
        self.decrease = length * self.whole_decrease
        self._arrive(value)

    def is_within(self, tol: float) -> bool:
        """Whether the objective is within `tol` (relative) of the optimum."""
        is_ending = self.gap <= tol * self.objective or self._is_slow
        # A bias that the rows solve for has nothing left to pass on.
        if is_ending and self._bias is not None and self._bias >= self.rows.n_solved:
            self._follow_bias(self._bias)
        return self.gap <= tol * self.objective

    def _arrive(self, value: float) -> None:
        self._value = value
        self._diagonal, self._gradient, self._rows_gap = self.rows.accept(self._u)
        self._bound()

    def _bound(self) -> None:
        """The curvature is nowhere below the prior's, so the gap is at most ½ Σ g² / precision."""
        if (b := self._bias) is not None:  # it has no prior, and its curvature may fall on the way
            self._to_gap[b] = 100 / (self._diagonal[b].astype(float) + 1e-100) + self._passed_on
        squares = dot(self._gradient, self._gradient * self._to_gap)
        self.gap = self._unit * (self._rows_gap + squares / 2)

    def _follow_bias(self, b: int) -> None:
        """Settling the bias passes its gradient on to the weights, times their columns' means among
        the uncertain rows. That takes a product to measure, so it is left until the end."""
        size, step = np.linalg.norm(self._gradient[b]) or 1, np.zeros_like(self._u)
        step[b] = self._gradient[b] / size / (self._diagonal[b].astype(float) + 1e-15)
        passed = self.rows.hessian_product(_centred(step)).astype(float)
        passed[b] = 0
        self._passed_on = dot(passed, passed * self._to_gap)
        self._bound()

    def _solve(self, shrink: float, enough: float) -> Array:
        """Preconditioned conjugate gradients. They stop when the residual has shrunk by the factor
        `shrink`, or the gap that it implies is down to `enough`."""
        size, prior = float(np.abs(self._gradient).max(initial=0)) or 1, self._prior_in_products
        largest = 1e15 if self.is_quick else 1e100  # single precision must not overflow
        inverse = 1 / (self._trust * self._diagonal + prior + 1 / largest)
        inverse = np.ascontiguousarray(inverse, prior.dtype)
        inverse[: self.rows.n_solved] = 0
        residual = np.ascontiguousarray(self._gradient / -size, prior.dtype)
        step = np.zeros_like(residual)
        direction = _centred(inverse * residual)
        miss = dot(residual, direction)
        small_miss = shrink**2 * miss
        may_finish = self._unit * enough > 1e-3 * shrink**2 * self.gap
        to_gap = np.minimum(self._to_gap, largest).astype(prior.dtype) if may_finish else 0
        for _ in range(MAX_PRODUCTS):
            product = self.rows.hessian_product(direction)
            product += prior * direction
            if not (curvature := dot(direction, product)) > 0:
                break
            step += miss / curvature * direction
            residual -= miss / curvature * product
            preconditioned = _centred(inverse * residual)
            miss, previous = dot(residual, preconditioned), miss
            if miss <= small_miss:
                break
            if may_finish and dot(residual, residual * to_gap) * size**2 / 2 <= enough:
                break
            direction *= miss / previous
            direction += preconditioned
        else:
            if not self.is_quick and step.size <= FEW_WEIGHTS:
                return self._solve_directly(np.sqrt(inverse))
        return size * step.astype(float)

    def _solve_directly(self, scale: Array) -> Array:
        """With the whole Hessian, for when rounding has stalled conjugate gradients."""
        axes = np.diagflat(scale).reshape(-1, *scale.shape)
        H = [(scale * (self.rows.hessian_product(v) + self._prior * v)).ravel() for v in axes]
        step = np.linalg.lstsq(H, -(scale * self._gradient).ravel(), rcond=1e-15)[0]
        return _centred(scale * step.reshape(scale.shape))

    def _search(self, step: Array, slope: float) -> tuple[float, float]:
        """A length at which the objective is lower and much flatter, and the objective there."""
        pulled = self._prior * step
        at_rest, linear = dot(self._prior * self._u, self._u) / 2, dot(pulled, self._u)
        quadratic = dot(pulled, step) / 2

        def along(length: float) -> tuple[float, float]:
            loss, loss_slope = self.rows.try_step(length)
            penalty = at_rest + length * (linear + length * quadratic)
            return loss + penalty, loss_slope + linear + 2 * length * quadratic

        length, short, long, short_slope, long_slope = 1.0, 0.0, np.inf, slope, 0.0
        unmeasurable = -slope < 1e-15 * self._value
        for _ in range(MAX_TRIALS if slope < 0 else 0):
            value, now = along(length)
            if value <= self._value * (1 + 1e-14) and (abs(now) <= 0.25 * -slope or unmeasurable):
                return length, value
            if now < 0:
                short, short_slope = length, now
            else:
                long, long_slope = length, now
            if long == np.inf:
                length *= min(4, 1.1 * slope / min(slope - now, slope / 4))
            else:  # the secant's root, kept away from the ends
                share = min(max(short_slope / (short_slope - long_slope), 0.2), 0.8)
                length = short + share * (long - short)
        return short, along(short)[0]


def _centred(weights: Array) -> Array:
    """Adding one number to a feature's weight in every class changes no probability."""
    if weights.shape[1] > 1:
        weights -= np.einsum("dc->d", weights)[:, None] / weights.shape[1]
    return weights
