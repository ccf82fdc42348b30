"""`fit_maxent` and its result."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from estim.inputs import examples, numbers
from estim.inputs.columns import Columns, one_example
from estim.inputs.names import Named
from estim.inputs.numbers import Array
from estim.maxent.equations import log_softmax
from estim.maxent.explanation import Explanation
from estim.maxent.matrices import times
from estim.maxent.solvers import NEWTON_ITERATIONS, SMALL, Problem, by_newton, by_scaling


class ConvergenceWarning(UserWarning):
    """The iterations ran out, or there is no finite optimum."""


@dataclass(frozen=True, eq=False, repr=False)
class MaxEntFit:
    """A fitted classifier: P(y | x) ∝ exp(x · weights[:, y] + bias[y]).

    `weights` is (features, classes), in the order of `features` and `classes`. `history` is the
    objective at the start and after each iteration.
    """

    classes: NDArray[Any]
    weights: Array
    bias: Array
    converged: bool
    history: Array
    solver: str
    prior_var: float | None
    _columns: Columns

    @property
    def features(self) -> Sequence[Hashable]:
        """The name of each row of `weights`, or its column number if X had no names."""
        return self._columns.features

    @property
    def n_iter(self) -> int:
        """How many iterations were made."""
        return len(self.history) - 1

    @property
    def objective(self) -> float:
        """−Σ log P(y | x) + Σ w² / (2 prior_var) on the training set, at these weights."""
        return float(self.history[-1])

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class of each example."""
        return self.classes[self._scores(X, self.weights, self.bias).argmax(axis=1)]

    def predict_proba(self, X: Any) -> Array:
        """P(y | x), (examples, classes)."""
        if len(self.classes) == 2:
            return _from_log_odds(self._scores(X, np.diff(self.weights), np.diff(self.bias)))
        P = np.asfortranarray(self._scores(X, self.weights, self.bias))
        P -= P.max(axis=1, keepdims=True)
        np.exp(P, out=P)
        P /= P.sum(axis=1, keepdims=True)
        return P

    def predict_log_proba(self, X: Any) -> Array:
        """log P(y | x), (examples, classes), finite even where P(y | x) rounds to 0."""
        return log_softmax(np.asfortranarray(self._scores(X, self.weights, self.bias)))

    def explain(self, x: Any) -> Explanation:
        """Each feature's share in the prediction for one example.

        >>> model = fit_maxent([{"fun"}, {"fun", "long"}, {"dull"}, {"long"}], [1, 1, 0, 0])
        >>> model.explain({"fun", "new"}).unknown
        ('new',)
        """
        found = self._columns.read(one_example(x))
        row = self._columns.matrix(found)
        if row.shape[0] != 1:
            raise ValueError(f"explain takes one example, but was given {row.shape[0]}")
        values = row[0] if isinstance(row, np.ndarray) else row.toarray()[0]
        scores = values @ self.weights + self.bias
        best, second = np.argsort(-scores, kind="stable")[:2]
        present = np.flatnonzero(values)
        shares = values[present] * (self.weights[present, best] - self.weights[present, second])
        order = _largest_first(np.abs(shares))
        names = found.names if isinstance(found, Named) else []
        return Explanation(
            label=self.classes.item(best),
            runner_up=self.classes.item(second),
            probability=float(np.exp(log_softmax(scores[None])[0, best])),
            shares={self.features[present[k]]: float(shares[k]) for k in order},
            bias=float(self.bias[best] - self.bias[second]),
            unknown=tuple(sorted({*names} - self._columns.places.keys(), key=str)) if names else (),
        )

    def strongest(self, n: int = 10) -> Mapping[Any, list[tuple[Hashable, float]]]:
        """For each class, the `n` features of greatest positive weight, with their weights."""
        n = numbers.whole(n, "n", least=1)
        return {
            label: [(self.features[j], float(w[j])) for j in _largest_first(w)[:n] if w[j] > 0]
            for label, w in zip(self.classes.tolist(), self.weights.T, strict=True)
        }

    def __repr__(self) -> str:
        return (
            f"<MaxEntFit: {len(self.features)} features, {len(self.classes)} classes, "
            f"solver={self.solver!r}, converged={self.converged}>"
        )

    def _scores(self, X: Any, weights: Array, bias: Array) -> Array:
        scores = times(self._columns.matrix(self._columns.read(X)), weights)
        scores += bias
        return scores


def _from_log_odds(log_odds: Array) -> Array:
    """Each of two classes has the probability 1 / (1 + the odds against it)."""
    P = np.empty((len(log_odds), 2), order="F")
    with np.errstate(over="ignore", divide="ignore"):
        np.reciprocal(np.exp(log_odds, out=P[:, :1]), out=P[:, 1:])
    P += 1
    return np.reciprocal(P, out=P)


def _largest_first(values: Array) -> NDArray[np.intp]:
    """Ties go by position, whatever the last bits say."""
    return np.argsort(-values.astype(np.float32), kind="stable")


def fit_maxent(
    X: Any,
    labels: Any,
    prior_var: float | None = 1.0,
    *,
    intercept: bool = True,
    sample_weight: Any = None,
    solver: Literal["newton", "iis", "gis"] = "newton",
    tol: float | None = None,
    max_iter: int | None = None,
) -> MaxEntFit:
    """Minimise −Σ_n log P(y_n | x_n) + Σ w² / (2 prior_var), with a free bias.

    `X` is an array, a DataFrame, a SciPy sparse matrix, or one collection for each example: a set
    or list of names, or a dict of name to number or category. `prior_var=None` is plain maximum
    likelihood. An example counts `sample_weight` times.

    The fit has converged when its objective is within `tol` (relative) of the optimum: by default
    1e-6, or 1e-13 for a small problem. `max_iter` is 200 for Newton's method and 5000 for IIS and
    GIS. A fit that has not converged warns, and says why.

    >>> model = fit_maxent([{"a"}] * 4, ["p", "p", "p", "n"], prior_var=None, intercept=False)
    >>> model.classes, model.predict_proba([{"a"}]).round(6)
    (array(['n', 'p'], dtype='<U1'), array([[0.25, 0.75]]))
    """
    examples.require_choice("solver", solver, ("newton", "iis", "gis"))
    if prior_var is not None:
        prior_var = numbers.positive(prior_var, "prior_var")
    if max_iter is None:
        max_iter = NEWTON_ITERATIONS if solver == "newton" else 5000
    max_iter = numbers.whole(max_iter, "max_iter", least=1)
    data = examples.training_set(X, labels, sample_weight)
    if tol is None:
        tol = 1e-13 if data.size <= SMALL else 1e-6
    problem = Problem(data, prior_var, bool(intercept), numbers.positive(tol, "tol"))
    end = (
        by_newton(problem, max_iter)
        if solver == "newton"
        else by_scaling(problem, solver, max_iter)
    )
    if end.unbounded:
        message = f"there is no finite optimum: {end.unbounded}. Set prior_var, for example to 1.0"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    elif not end.converged:
        remedy = "Raise max_iter" + ("" if solver == "newton" else ', or use solver="newton"')
        message = (
            f"{solver} ran out of iterations (max_iter={max_iter}) before converging. {remedy}"
        )
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    weights, history = np.ascontiguousarray(end.weights), np.array(end.history)
    return MaxEntFit(
        data.classes, weights, end.bias, end.converged, history, solver, prior_var, data.columns
    )
