"""The choice of a degree or a penalty by exact leave-one-out, from one factorization."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from estim.inputs.numbers import Array, non_negative
from estim.inputs.symbols import candidates, polynomial_degree
from estim.inputs.tables import read_column, read_targets
from estim.regression.fit import describe, table_data
from estim.regression.result import Fit
from estim.regression.solver.data import Data
from estim.regression.solver.paths import degree_path, leave_one_out, penalty_path
from estim.regression.solver.polynomial import solve_polynomial
from estim.regression.solver.tall import in_safe_units
from estim.regression.solver.wide import is_wide, narrow, solve_table


@dataclass(frozen=True, eq=False)
class Choice:
    """The candidates, how well each predicts points it has not seen, and the fit at the best."""

    parameter: Literal["degree", "penalty"]
    candidates: Array
    loo_rmse: Array
    """NaN for a candidate that cannot predict some point without having seen it."""
    best: Any
    fit: Fit


def select_degree(x: Any, y: Any, degrees: Any = None, *, weights: Any = None) -> Choice:
    """The degree whose maximum likelihood fit best predicts each point from all the others.

    By default it tries 0 to 9, and goes on to 19 and then 39 if the best is among the last two.
    Among degrees that differ only by rounding, the lowest wins.

    >>> select_degree(range(7), [0, 1, 4, 9, 16, 25, 36], degrees=range(5)).best
    2
    """
    searches: list[Any] = [np.arange(count) for count in (10, 20, 40)]
    if degrees is not None:
        searches = [candidates(degrees, "degrees", polynomial_degree)]
    column, layout = read_column(x)
    data = Data(column, *read_targets(y, weights, x=(x, column)))
    scaled, unit = in_safe_units(_two_or_more(data))
    for degrees in searches:
        errors, best = _best_degree(scaled, degrees)
        if best < len(degrees) - 2:  # an even or odd curve gains from every other degree only
            break
    fit = describe(solve_polynomial(data, best, 0.0), data, layout, 0.0)
    return Choice("degree", degrees, errors * unit, best, fit)


def _best_degree(data: Data, degrees: Any) -> tuple[Array, int]:
    """Each degree's leave-one-out error, and the lowest degree that is best up to rounding."""
    errors, path = leave_one_out(data, lambda rows: degree_path(rows, degrees))
    errors[path.ranks <= degrees] = np.nan
    variation = (path.moments.rss / path.moments.gram[0, 0]) ** 0.5
    rounding = 1e-12 * variation + 1e-15 * abs(path.moments.offset)
    return errors, int(degrees[errors <= _least(errors, "degree") + rounding].min())


def select_penalty(
    X: Any, y: Any, penalties: Any, intercept: bool = True, *, weights: Any = None
) -> Choice:
    """The penalty whose ridge fit best predicts each row from all the others.

    The penalty acts on the columns as they are, so put them in comparable units first.

    >>> X, y = [[0, 1], [1, 0], [2, 2], [3, 1], [4, 5], [5, 3]], [1, 2, 5, 5, 12, 9]
    >>> select_penalty(X, y, penalties=[0.1, 1, 10]).best
    0.1
    """
    penalties = candidates(penalties, "penalties", non_negative)
    data, layout = table_data(X, y, intercept, weights)
    intercept = bool(intercept)
    scaled, unit = in_safe_units(_two_or_more(data))
    with layout.blaming_missing_values(data.x):
        if is_wide(data):
            _, scaled = narrow(scaled, intercept)
        errors, _ = leave_one_out(scaled, lambda rows: penalty_path(rows, penalties, intercept))
    best = float(penalties[errors == _least(errors, "penalty")].max())
    fit = describe(solve_table(data, intercept, best), data, layout, best)
    return Choice("penalty", penalties, errors * unit, best, fit)


def _two_or_more(data: Data) -> Data:
    if data.n_points < 2:
        raise ValueError("leave-one-out needs at least two points")
    return data


def _least(errors: Array, parameter: str) -> float:
    if np.isnan(errors).all():
        raise ValueError(
            f"no {parameter} given can predict every point from the others: "
            "there are too few distinct points for so many coefficients"
        )
    return float(np.nanmin(errors))
