"""Run a solver until it is done, and find out how it ended."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, Literal, TypeVar

import numpy as np

from estim.inputs import examples
from estim.inputs.examples import TrainingSet
from estim.inputs.numbers import Array
from estim.maxent.features import Crossed
from estim.maxent.matrices import changed
from estim.maxent.newton import Newton
from estim.maxent.scaling import iterative_scaling
from estim.maxent.threads import Mapper, threads

T = TypeVar("T")

SMALL = 20_000  # stored values × classes, up to which the last digits cost next to nothing
NEWTON_ITERATIONS = 200
QUICK_ITERATIONS = 30  # if single precision has not converged by now, start again in double


@dataclass(frozen=True)
class Problem:
    """What is to be minimised, and how closely."""

    data: TrainingSet
    prior_var: float | None
    intercept: bool
    tol: float


@dataclass(frozen=True, eq=False)
class Outcome:
    """Where a solver stopped. `unbounded` is the reason, if there is no finite optimum."""

    weights: Array
    bias: Array
    history: list[float]
    converged: bool
    unbounded: str | None


def by_newton(problem: Problem, max_iter: int) -> Outcome:
    """Newton's method, until the bound on the gap is within the tolerance."""
    with threads(wanted=problem.data.size > SMALL) as map_:
        return _newton(problem, max_iter, map_, quick=problem.tol >= 1e-8)


def _newton(problem: Problem, max_iter: int, map_: Mapper, quick: bool) -> Outcome:
    data, has_prior = problem.data, problem.prior_var is not None
    unbounded = None if has_prior else _zero_count(data)
    state = Newton(data, problem.prior_var, problem.intercept, quick, map_)
    history: list[float] = []
    for iteration in _watched(count(), max_iter, "newton"):
        if iteration:
            state.step(problem.tol if has_prior else 0)
        history.append(state.objective)
        if has_prior:
            stuck = state.decrease <= 1e-20 * history[0]  # only rounding is left
            done = state.is_within(problem.tol)
            if not done and state.is_quick and (stuck or iteration == QUICK_ITERATIONS):
                return _newton(problem, max_iter, map_, quick=False)
            # A step that was cut short is stuck too, but proves nothing.
            nothing_left = state.whole_decrease <= max(problem.tol, 1e-10) * state.objective
            done = done or (stuck and state.was_fine and nothing_left)
        else:
            done, unbounded = _without_prior(state, problem, unbounded)
        if done:
            break
    return Outcome(*state.parameters(), history, bool(done and not unbounded), unbounded)


def _without_prior(state: Newton, problem: Problem, unbounded: str | None) -> tuple[bool, Any]:
    """Whether to stop, and why there is no finite optimum, if that is known by now."""
    lightest = problem.data.weight.min()
    if state.objective < 0.5 * lightest:  # so every P(y_n | x_n) is above a half
        return state.objective <= 1e-7 * lightest, "the features separate the classes"
    if unbounded:
        return state.decrease <= max(problem.tol, 1e-9) * state.objective, unbounded
    if not state.was_fine or state.decrease > problem.tol * state.objective:
        return False, None
    # The step's linear forecast of P meets the constraints. If it is positive, an optimum exists.
    # Under separation it takes all of some probability, however late the step.
    if state.rows.largest_fall() < 0.1:
        return True, None
    if state.decrease > 1e-13 * state.objective:
        return False, None
    return True, "the features separate some of the examples from a class"


def by_scaling(problem: Problem, method: Literal["iis", "gis"], max_iter: int) -> Outcome:
    """IIS or GIS. Small steps prove nothing, so once they are small, Newton's method is asked
    for the optimal objective, and the loop goes on until it is within the tolerance of that."""
    data, tol = problem.data, problem.tol
    examples.require_non_negative(data.X, data.columns.features)
    X, group, copies = _merged(data.X)
    variance = (problem.prior_var or np.inf) / copies[:, None]
    if problem.intercept:
        X, variance = _with_ones(X), np.vstack([variance, [np.inf]])
    f = Crossed(data.counts(), tuple(data.classes.tolist()), X)
    if method == "iis":  # it keeps a row for each feature and each value of f# that it meets
        levels = len(np.unique(X @ np.ones(X.shape[1])))
        examples.require_table(min(X.size, levels * X.shape[1]), "feature values", len(f.labels))
    judge = Problem(data, problem.prior_var, problem.intercept, min(tol / 100, 1e-8))
    unbounded = None if problem.prior_var else _zero_count(data)
    best, history, done = None, [np.inf], False
    states = iterative_scaling(f, method, prior_var=variance, start=np.zeros(f.shape, order="F"))
    for state in _watched(states, max_iter, method):
        squares = np.einsum("dc,dc->d", state.weights, state.weights)
        penalty = float(np.sum(squares / variance.T)) / 2
        value = penalty - f.n_examples * state.log_likelihood
        slow = history[-1] - value <= tol * value
        history.append(value)
        last_chance = problem.prior_var is None and state.iteration == max_iter
        if best is None and not unbounded and (slow or last_chance):
            best = by_newton(judge, NEWTON_ITERATIONS)
            unbounded = best.unbounded
        done = best is not None and best.converged and value <= best.history[-1] * (1 + tol)
        if done or (unbounded and slow):
            break
    centred = state.weights - state.weights.mean(axis=1, keepdims=True)
    weights = (state.weights if problem.prior_var else centred)[group]
    return Outcome(weights, centred[len(copies) :].sum(axis=0), history[1:], done, unbounded)


def _merged(X: Any) -> tuple[Any, Any, Any]:
    """k identical columns take the same steps as one k times as large, with 1/k of the variance."""
    every = np.arange(X.shape[1])
    if isinstance(X, np.ndarray):
        return X, every, np.ones(len(every))
    # Columns that agree on two random projections, to all 106 bits, are taken to be the same.
    projections = X.T @ np.random.default_rng(0).random(2 * X.shape[0]).view(complex)
    _, first, group, copies = np.unique_all(projections)
    A = X[:, first]
    return changed(A, lambda values: values * copies[A.indices]), group, copies


def _with_ones(X: Any) -> Any:
    ones = np.ones((X.shape[0], 1))
    if isinstance(X, np.ndarray):
        return np.hstack([X, ones])
    from scipy.sparse import csr_array, hstack

    return hstack([X, csr_array(ones)], format="csr")


def _zero_count(data: TrainingSet) -> str | None:
    """A feature of one sign that never occurs with some class can rule that class out."""
    counts = data.counts()
    above, below = (data.X > 0).T @ counts, (data.X < 0).T @ counts
    one_sign = above.any(axis=1) != below.any(axis=1)
    for j, c in np.argwhere(one_sign[:, None] & (above + below == 0))[:1].tolist():
        feature, label = data.columns.features[j], data.classes.tolist()[c]
        return f"feature {feature!r} has a zero count in class {label!r}, which separates the two"
    return None


def _watched(steps: Iterator[T], max_iter: int, name: str) -> Iterable[T]:
    """The start and `max_iter` steps, with a progress bar after two seconds if anyone is there."""
    steps = islice(steps, max_iter + 1)
    # A notebook's kernel takes input when a person runs the cell, and not when a tool does.
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    in_notebook = getattr(getattr(shell, "kernel", None), "_allow_stdin", False)
    if not (in_notebook or (sys.stderr and sys.stderr.isatty())):
        return steps
    from tqdm import tqdm

    return tqdm(steps, desc=name, total=max_iter + 1, delay=2, leave=False)
