"""When a fit stops, what `converged` promises, and what the warnings say."""

import warnings

import numpy as np
import pytest
from scipy import sparse
from scipy.special import xlogy

from estim import fit_maxent
from estim.maxent import ConvergenceWarning, newton, solvers
from tests.maxent import reference

any_unit_of_weight = pytest.mark.parametrize("unit", [1e-6, 1.0, 1e6])


def loss_of(*counts):
    """The least loss of examples that share their features: −Σ count log(share)."""
    return -xlogy(counts, np.divide(counts, sum(counts))).sum()


@pytest.mark.parametrize(
    ("options", "ending"),
    [
        ({"prior_var": None}, "for example to 1.0"),
        ({"max_iter": 1}, "Raise max_iter"),
        ({"max_iter": 1, "solver": "gis"}, 'Raise max_iter, or use solver="newton"'),
    ],
)
def test_one_warning_gives_the_remedy_at_the_callers_line(options, ending):
    with pytest.warns(ConvergenceWarning) as caught:
        fit_maxent([[0], [1], [3]], [0, 0, 1], **options)
    (warning,) = caught
    assert warning.filename == __file__
    assert str(warning.message).endswith(ending)


@any_unit_of_weight
def test_separated_classes_are_fitted_until_little_loss_is_left(unit):
    with pytest.warns(ConvergenceWarning, match="separate the classes"):
        model = fit_maxent([[1], [2], [3]], [0, 0, 1], None, sample_weight=[unit] * 3)
    assert model.history[-1] <= 1e-7 * unit < model.history[-2]


@any_unit_of_weight
@pytest.mark.parametrize("tol", [None, 0.01])
def test_partial_separation_is_fitted_to_its_infimum(unit, tol):
    X, y, weight = [[1], [2], [2], [3]], [0, 0, 1, 1], np.array([1, 3, 1, 1]) * unit
    with pytest.warns(ConvergenceWarning, match="separate some"):
        model = fit_maxent(X, y, None, sample_weight=weight, tol=tol)
    assert model.objective / unit == pytest.approx(loss_of(3, 1), rel=1e-11)
    assert model.n_iter < 50


@any_unit_of_weight
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("solver", "tol"), [("newton", None), ("gis", 1e-4)])
def test_a_zero_count_is_fitted_to_its_infimum(unit, sign, solver, tol):
    X, weight = [[0], [0], [sign if solver == "newton" else 1]], np.array([3, 1, 1]) * unit
    with pytest.warns(ConvergenceWarning, match="feature 0 has a zero count in class 0"):
        model = fit_maxent(X, [1, 0, 1], None, sample_weight=weight, solver=solver, tol=tol)
    close, soon = (1e-8, 30) if solver == "newton" else (0.02, 500)
    assert model.objective / unit == pytest.approx(loss_of(3, 1), rel=close)
    assert model.n_iter < soon


@any_unit_of_weight
@pytest.mark.parametrize("tol", [None, 0.01])
@pytest.mark.parametrize("counts", [(1e6, 1), (1e6, 1, 30)])
def test_a_rare_class_is_not_separation(unit, tol, counts):
    k, weight = len(counts), np.multiply(counts, unit)
    model = fit_maxent([[1]] * k, range(k), None, intercept=False, sample_weight=weight, tol=tol)
    assert model.converged
    assert model.objective / unit == pytest.approx(loss_of(*counts), rel=tol or 1e-10)


@any_unit_of_weight
@pytest.mark.parametrize("hold", [np.array, sparse.csr_array])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("tol", [1e-3, 1e-10])
def test_converged_means_within_tol_wherever_the_fit_is_cut_short(unit, hold, classes, tol):
    X, y = reference.problem(7, rows=40, classes=classes)
    X = np.c_[X, np.eye(40, 24)]
    least = unit * reference.optimum(X, y, 3.0)[0]
    for max_iter in range(1, 13):
        with warnings.catch_warnings(record=True, action="always") as caught:
            model = fit_maxent(
                hold(X), y, 3 / unit, sample_weight=[unit] * 40, tol=tol, max_iter=max_iter
            )
        assert len(caught) == (not model.converged)
        if model.converged:
            break
    assert model.converged
    assert model.objective == pytest.approx(least, rel=tol, abs=0)


def rare_amounts(rng):
    """Columns that one row has, in units far apart. Their curvature vanishes along the way."""
    X = np.c_[rng.random((40, 10)) < 0.2, np.eye(40, 30)] * 10 ** rng.uniform(0, 5, 40)
    return X, rng.integers(2, size=40), 10 ** rng.uniform(-3, 3, 40), 1e3, True


def many_rare_amounts(rng):
    """Too ill-conditioned for conjugate gradients."""
    X = np.c_[rng.random((100, 30)) < 0.2, np.eye(100, 60)] * 10 ** rng.uniform(0, 5, 90)
    return X, rng.integers(2, size=100), np.ones(100), 100.0, True


def a_boundary_far_from_the_centre(rng):
    """Among the uncertain rows, every column is all but a multiple of the bias's."""
    is_far = np.arange(100) < 30
    X = rng.normal(size=(100, 10)) + 1000 * is_far[:, None]
    return X, is_far * rng.integers(2, size=100), np.ones(100), 1.0, True


def one_heavy_row(rng):
    """Separable, so a step's length can be many powers of ten too large."""
    X = 2e5 * rng.normal(size=(100, 130)) * (rng.random((100, 130)) < 0.95)
    return X, rng.integers(2, size=100), np.r_[2e9, np.ones(99)], 1.0, False


@pytest.mark.parametrize("hold", [np.array, sparse.csr_array])
@pytest.mark.parametrize("tol", [None, 1e-6])
@pytest.mark.parametrize(
    ("make", "seed"),
    [
        (rare_amounts, 3),
        (many_rare_amounts, 0),
        (a_boundary_far_from_the_centre, 3),
        (one_heavy_row, 1),
    ],
)
def test_a_stall_is_not_taken_for_the_optimum(hold, tol, make, seed):
    X, y, weight, prior_var, intercept = make(np.random.default_rng(seed))
    model = fit_maxent(hold(X), y, prior_var, intercept=intercept, sample_weight=weight, tol=tol)
    reached = reference.objective(X, y, model.weights, model.bias, prior_var, weight)
    assert model.converged
    assert reached <= reference.optimum(X, y, prior_var, intercept, weight)[0] * (1 + 1e-6)


def test_a_line_search_that_fails_is_not_convergence(monkeypatch):
    monkeypatch.setattr(newton, "MAX_TRIALS", 0)
    with pytest.warns(ConvergenceWarning):
        assert not fit_maxent(*reference.problem(0), max_iter=5).converged


def test_a_wide_table_keeps_the_directions_that_only_the_prior_sees():
    rng = np.random.default_rng(3)
    X = 1e8 * rng.random((20, 60)) * (rng.random((20, 60)) < 0.3)
    y, weight = rng.integers(2, size=20), 10 ** rng.uniform(0, 9, 20)
    model = fit_maxent(X, y, 1e3, sample_weight=weight)
    reached = reference.objective(X, y, model.weights, model.bias, 1e3, weight)
    # The optimum is below 1e-20 of the first objective, where only a few digits are left.
    assert reached <= reference.optimum(X, y, 1e3, True, weight)[0] * 1.01


@pytest.mark.parametrize("prior_var", [None, 1.0])
def test_starting_at_the_optimum(prior_var):
    model = fit_maxent([[1], [1]], [0, 1], prior_var, intercept=False)
    assert model.converged
    assert model.history == pytest.approx(2 * np.log(2))


@pytest.mark.parametrize(("tol", "quick"), [(1e-4, True), (1e-10, False)])
def test_an_easy_fit_keeps_the_precision_that_tol_asks_for(tol, quick, monkeypatch):
    states, make = [], solvers.Newton
    monkeypatch.setattr(solvers, "Newton", lambda *given: states.append(make(*given)) or states[-1])
    assert fit_maxent(*reference.problem(0), tol=tol).n_iter <= 10
    assert [state.is_quick for state in states] == [quick]
