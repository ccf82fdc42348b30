"""The one-variable equations of iterative scaling, solved for every feature at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from estim.inputs.columns import Matrix
from estim.inputs.examples import require_counts
from estim.inputs.numbers import Array

TINY = 1e-300  # stands for 0 under a logarithm, so that a feature that never fires stays put
MAX_NEWTON_STEPS = 100  # the harshest equations known take about ten
HALLEY_ROUNDS = 4
BLOCK = 2**16  # terms solved together, so that the tables of a round stay in the cache


def by_columns(A: Matrix, B: Array) -> Array:
    """A @ B with each column contiguous: NumPy is many times slower along a few labels."""
    if B.ndim == 2 and B.shape[1] <= 3 and not isinstance(A, np.ndarray):
        return np.array([A @ column for column in B.T]).T
    return np.asfortranarray(A @ B)


class Grouping:
    """The non-zeros of a matrix of feature values, grouped by column and by their row's sum f#."""

    def __init__(self, values: Matrix) -> None:
        n_rows, self.n_features = values.shape
        sums, level = np.unique(values @ np.ones(self.n_features), return_inverse=True)
        by_level = np.argsort(level, kind="stable")
        if isinstance(values, np.ndarray):
            column, place = np.nonzero(values[by_level].T)
            entries = values[by_level[place], column]
        else:
            columns = values[by_level].tocsc().tocoo()
            columns.eliminate_zeros()
            column, place, entries = columns.col, columns.row, columns.data
        self.rows, self.entries = by_level[place], entries
        key = column * np.int64(len(sums)) + level[self.rows]
        self.starts = np.flatnonzero(np.diff(key, prepend=-1))
        self.i, self.m = column[self.starts].astype(np.intp), sums[level[self.rows[self.starts]]]
        self.lowest, self.highest = np.zeros((2, self.n_features))
        self.highest[self.i] = self.m  # m rises within a feature, and the last assignment stays
        self.lowest[self.i[::-1]] = self.m[::-1]
        self.adder = None
        if not isinstance(values, np.ndarray):
            from scipy.sparse import csr_array

            ends = np.append(self.starts, len(key))
            self.adder = csr_array((entries, self.rows, ends), shape=(len(self.i), n_rows))

    def terms(self, mass: Array) -> "Terms":
        """Weigh each row by `mass`, (rows,) or (rows, classes), and add up each group."""
        column = (-1,) + (1,) * (mass.ndim - 1)
        if self.adder is None:
            a = np.add.reduceat(self.entries.reshape(column) * mass[self.rows], self.starts)
        else:
            a = by_columns(self.adder, mass)
        m, lowest, highest = (v.reshape(column) for v in (self.m, self.lowest, self.highest))
        return Terms(self.i, m, np.asfortranarray(a), lowest, highest)


@dataclass(frozen=True, eq=False)
class Terms:
    """The sums S_i(δ) = Σ_m a_im exp(m δ), with one row for each feature i and each m it meets."""

    i: NDArray[np.intp]
    m: Array
    a: Array
    lowest: Array
    highest: Array

    @classmethod
    def one_each(cls, a: Array, m: float) -> "Terms":
        """The sums a_i exp(m δ), of a single term each."""
        column = np.full((len(a),) + (1,) * (a.ndim - 1), m)
        return cls(np.arange(len(a)), column, a, column, column)

    def only(self, chosen: NDArray[np.bool_]) -> "Terms":
        """The sums of some of the features."""
        rows = np.flatnonzero(chosen[self.i])
        i = (np.cumsum(chosen) - 1)[self.i[rows]]
        return Terms(
            i,
            self.m[rows],
            np.asfortranarray(self.a[rows]),
            self.lowest[chosen],
            self.highest[chosen],
        )

    def blocks(self) -> Iterator[tuple[slice, "Terms"]]:
        """Equal runs of features, with `BLOCK` terms on average, and the sums of each run."""
        n_features, n_blocks = len(self.lowest), -(-self.a.size // BLOCK) or 1
        for k in range(n_blocks):
            start, stop = n_features * k // n_blocks, n_features * (k + 1) // n_blocks
            run, rows = slice(start, stop), slice(*self.i.searchsorted([start, stop]))
            yield (
                run,
                Terms(
                    self.i[rows] - start,
                    self.m[rows],
                    self.a[rows],
                    self.lowest[run],
                    self.highest[run],
                ),
            )

    def add_up(self, rows: Array) -> Array:
        """Σ_m, for each feature."""
        if self._is_one_each:
            return rows
        size = len(self.lowest)
        if rows.ndim == 1:
            return np.asarray(np.bincount(self.i, rows, size), float)
        return np.array([np.bincount(self.i, column, size) for column in rows.T], float).T

    def tangent(self, delta: Array) -> tuple[Array, Array]:
        """log S_i and its slope at δ_i. The largest exponent is taken out, so none overflows."""
        top, scaled = np.zeros_like(delta), self.a
        if delta.any():
            top = np.maximum(delta * self.lowest, delta * self.highest)
            scaled = self.a * np.exp(self.m * self._spread_out(delta) - self._spread_out(top))
        total = self.add_up(scaled) + TINY
        floor = np.where(self.highest > 0, self.highest, 1) * TINY
        return top + np.log(total), (self.add_up(scaled * self.m) + floor) / total

    def derivatives(self, delta: Array) -> tuple[Array, Array, Array]:
        """S_i and its first two derivatives at δ_i, with no guard against overflow."""
        value = self.a
        if delta.any():
            value = self.m * self._spread_out(delta)
            np.exp(value, out=value)
            value *= self.a
        slope = value * self.m
        return self.add_up(value), self.add_up(slope), self.add_up(slope * self.m)

    def is_settled(self, step: Array) -> bool:
        """Whether the error left by this Newton step is rounding: it is quadratic in the step."""
        return bool(np.all(np.abs(step) * (self.highest - self.lowest) < 1e-7))

    @cached_property
    def _is_one_each(self) -> bool:
        return len(self.i) == len(self.lowest) and bool(self.lowest.all())

    def _spread_out(self, per_feature: Array) -> Array:
        return per_feature if self._is_one_each else per_feature.T.take(self.i, axis=-1).T


def newton_in_logs(terms: Terms, target: Array) -> Array:
    """Solve Σ_m a_im exp(m δ_i) = target_i for every i, by Newton's method on the logarithms.

    The logarithm of the left side is convex and increasing, so this converges from any start, and
    in one step where there is a single m.
    """
    require_counts(target, terms.add_up(terms.a))
    delta = np.zeros_like(target)
    for _ in range(MAX_NEWTON_STEPS):
        log_sum, slope = terms.tangent(delta)
        step = (np.log(target + TINY) - log_sum) / slope
        delta += step
        if terms.is_settled(step):
            break
    return delta


def newton_with_prior(terms: Terms, target: Array, stiffness: Array | float) -> Array:
    """Solve Σ_m a_im exp(m δ_i) = target_i − stiffness δ_i for every i.

    Most steps are small, and Halley's method finds those in two or three rounds, since its error
    is cubic. The features that it has not settled go to the slower method that cannot fail.
    """
    stiffness, delta = np.broadcast_to(stiffness, target.shape), np.zeros_like(target, order="F")
    with np.errstate(all="ignore"):
        for run, sums in terms.blocks():
            delta[run] = _by_halley(sums, target[run], stiffness[run], delta[run], HALLEY_ROUNDS)
    return delta


def _by_halley(terms: Terms, target: Array, stiffness: Array, delta: Array, rounds: int) -> Array:
    if not rounds:
        return _by_tangents(terms, target, stiffness)
    unsettled = ~(_halley_round(terms, target, stiffness, delta) < 1e-4)
    if np.count_nonzero(unsettled) > len(unsettled) / 2:
        return _by_halley(terms, target, stiffness, delta, rounds - 1)
    if unsettled.any():
        target, stiffness, start = (
            np.asfortranarray(t[unsettled]) for t in (target, stiffness, delta)
        )
        delta[unsettled] = _by_halley(terms.only(unsettled), target, stiffness, start, rounds - 1)
    return delta


def _halley_round(terms: Terms, target: Array, stiffness: Array, delta: Array) -> Array:
    """Improve `delta`, and return each feature's largest change in an exponent."""
    value, slope, bend = terms.derivatives(delta)
    step = np.multiply(stiffness, delta, order="F")  # then in place: the tables are large
    step += value
    step -= target
    slope += stiffness
    bend *= step
    bend /= slope
    bend *= 0.5
    bend -= slope
    step /= bend
    delta += step
    return np.abs(step, out=step).max(axis=tuple(range(1, step.ndim))) * terms.highest.ravel()


def _by_tangents(terms: Terms, target: Array, stiffness: Array) -> Array:
    """As in `newton_in_logs`, each step replaces the logarithm of the left side by its tangent."""
    delta = np.zeros_like(target)
    for _ in range(MAX_NEWTON_STEPS):
        log_sum, slope = terms.tangent(delta)
        step = _meet_line(log_sum, slope, target - stiffness * delta, stiffness)
        delta += step
        if terms.is_settled(step):
            break
    return delta


def _meet_line(log_a: Array, m: Array, target: Array, stiffness: Array) -> Array:
    """The root of a exp(m δ) = target − stiffness δ, by Lambert's W. The stiffness may be 0."""
    unit = np.maximum(stiffness, 1e-100) / m
    reach = target / unit
    w = lambert_of_exp(log_a - np.log(unit) + reach)
    # Two forms of one root: the first cancels when w is large, the second when w underflows.
    return np.where(w < 1, reach - w, np.log(w * unit + TINY) - log_a) / m


def lambert_of_exp(z: Array) -> Array:
    """W(exp z), the root of w + log w = z, for any z.

    >>> lambert_of_exp(np.array([0.0, 1.0])).round(12)
    array([0.56714329, 1.        ])
    """
    z = np.maximum(z, -700)
    w = np.maximum(z, np.log1p(np.exp(np.minimum(z, 40))))
    w *= 1 - np.log1p(w) / (2 + w)  # within 2%
    for _ in range(2):  # Halley's method triples the correct digits
        miss, slope = z - w - np.log(w), 1 + w
        w += w * (miss / (slope - 0.5 * miss / slope))
    return w


def log_ratio(target: Array, expected: Array) -> Array:
    """log(target / expected), and 0 for a feature that never fires."""
    require_counts(target, expected)
    return np.log((target + TINY) / (expected + TINY))
