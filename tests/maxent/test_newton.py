"""The parts of Newton's method. An error in one costs steps, so the optimum does not show it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import softmax

from estim import fit_maxent
from estim.inputs.examples import training_set
from estim.maxent.design import Design, design
from estim.maxent.design.sparse import FREQUENT
from estim.maxent.frequent import Frequent
from estim.maxent.losses import Rows
from estim.maxent.matrices import Split
from estim.maxent.newton import Newton
from estim.maxent.threads import in_turn
from tests.maxent import reference

every_layout = pytest.mark.parametrize("hold", [np.array, sparse.csr_array])
both_losses = pytest.mark.parametrize("classes", [2, 3])


def split(X):
    return Split(X[:, :3], sparse.csr_array(X[:, 3:]))


def somewhere(hold, classes, columns=4, kind=Rows):
    """Rows at random weights, the Hessian's diagonal as they give it, and X, P and the Hessian."""
    rng, k = np.random.default_rng(0), 1 if classes == 2 else classes
    X, y = reference.problem(0, 30, columns, classes)
    W, weight = rng.normal(size=(columns, k)), rng.uniform(0.1, 3, 30)
    rows = kind(
        Design(X, lambda rows: hold(X[rows]), np.ones(columns), None), y, weight, k, in_turn
    )
    Rows.aim(rows, W)
    rows.try_step(1)
    P = softmax(np.c_[np.zeros((30, classes - k)), X @ W], axis=1)
    covariance = (P[:, :, None] * (np.eye(classes) - P[:, None]))[:, -k:, -k:]
    H = np.einsum("n,ni,nj,nab->iajb", weight, X, X, covariance)
    return rows, rows.accept(W)[0], X, P, H


@pytest.mark.parametrize("hold", [np.array, sparse.csr_array, split])
@both_losses
def test_the_hessian_is_the_covariance_of_the_features(hold, classes):
    rows, diagonal, _, _, H = somewhere(hold, classes)
    v = np.random.default_rng(1).normal(size=diagonal.shape)
    assert_allclose(rows.hessian_product(v), np.tensordot(H, v))
    assert_allclose(diagonal, np.einsum("iaia->ia", H))


@both_losses
@pytest.mark.parametrize("seed", range(4))
def test_the_largest_fall_is_that_of_a_log_probability(classes, seed):
    rows, diagonal, X, P, _ = somewhere(np.array, classes)
    v = np.random.default_rng(seed).normal(size=diagonal.shape)
    rows.aim(v)
    change = np.c_[np.zeros((len(X), classes - v.shape[1])), X @ v]
    after = softmax(np.log(P) + 1e-7 * change, axis=1)
    assert rows.largest_fall() == pytest.approx(np.max(1 - after / P) / 1e-7, rel=1e-5)


def test_frequent_features_are_solved_for_exactly():
    rows, *_, H = somewhere(split, 2, columns=8, kind=Frequent)
    H, v = H[:, 0, :, 0], np.random.default_rng(1).normal(size=(8, 1))
    assert_allclose(rows.hessian_product(v), H @ v, atol=1e-4)
    assert_allclose((H @ v + v)[:3], 0, atol=1e-4)


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("scale", [1, 30])
def test_each_step_on_a_text_keeps_its_promises(intercept, scale):
    rng = np.random.default_rng(0)
    X = scale * np.c_[rng.random((100, FREQUENT + 20)) < 0.1, np.eye(100, 60)]
    y, weight = (X[:, 0] > 0) | (rng.random(100) < 0.2), np.ones(100)
    state = Newton(training_set(sparse.csr_array(X), y), 0.3, intercept, True, in_turn)
    assert isinstance(state.rows, Frequent)
    least = reference.optimum(X, y.astype(int), 0.3, intercept, weight)[0]
    for _ in range(30):
        assert state.gap >= state.objective - least * (1 + 1e-7)
        if state.gap < 1e-6 * least:
            break
        W, b = state.parameters()
        state.step(0)
        W_new, b_new = state.parameters()
        residual = softmax(X @ W + b, axis=1) - np.eye(2)[y.astype(int)]
        slope = np.sum(residual * (X @ (W_new - W) + b_new - b)) + np.sum(W * (W_new - W)) / 0.3
        assert state.decrease == pytest.approx(-slope / 2, rel=1e-2)
    assert state.gap < 1e-6 * least


def test_a_far_value_in_a_frequent_column_does_not_hide_the_gap():
    # The far row owns the column's curvature, so each step gains little until that row is certain.
    rng = np.random.default_rng(0)
    X = np.c_[rng.random((100, 5)) < 0.3, np.eye(100, 60)]
    y = X[:, 0].astype(int)
    far = y.argmax()
    least = reference.optimum(np.delete(X, far, 0), np.delete(y, far), 1.0, False, np.ones(99))[0]
    X[far, 0] = 9e6
    model = fit_maxent(sparse.csr_array(X), y, intercept=False, tol=1e-5)
    assert model.objective == pytest.approx(least, rel=1e-5)


@every_layout
@both_losses
@pytest.mark.parametrize("quick", [False, True])
def test_the_gap_is_the_squared_gradient_times_half_the_variance(hold, classes, quick):
    X, y = reference.problem(1, rows=40, classes=classes)
    X, weight = np.c_[X, np.eye(40, 24)], np.random.default_rng(0).uniform(1, 9, 40)
    state = Newton(training_set(hold(X), y, weight), 0.3, False, quick, in_turn)
    least = reference.optimum(X, y, 0.3, False, weight)[0]
    for _ in range(2):
        W, _ = state.parameters()
        gradient = (X.T * weight) @ (softmax(X @ W, axis=1) - np.eye(classes)[y]) + W / 0.3
        assert state.gap >= state.objective - least
        if hold is np.array or not quick:  # otherwise the features of one row are eliminated
            assert state.gap == pytest.approx(0.3 * np.sum(gradient**2) / 2, rel=1e-3)
        state.step(0)


@both_losses
@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_a_step_flattens_the_slope_and_promises_half_of_it(classes, unit):
    X, _ = reference.problem(2, rows=2000)
    y = np.argmax(X[:, :classes], axis=1)  # separable, so that a whole step is too short
    state = Newton(training_set(X, y, [unit] * 2000), 100 / unit, False, False, in_turn)

    def slope(W, move):
        return unit * np.sum((X.T @ (softmax(X @ W, axis=1) - np.eye(classes)[y]) + W / 100) * move)

    for _ in range(4):
        before, _ = state.parameters()
        state.step(0)
        after, _ = state.parameters()
        first, last = slope(before, after - before), slope(after, after - before)
        assert state.decrease == pytest.approx(-first / 2)
        assert abs(last) <= -first / 4


def test_single_precision_sees_uncorrelated_columns_of_known_size():
    X, _ = reference.problem(0)
    made = design(X + X[:, :1], 1.0, True, quick=True, one_score=False)
    A = made.part(slice(None)) @ made.rotation
    assert_allclose(A.T @ A / len(A), np.diag(made.squares), atol=1e-6)


def test_nearly_full_sparse_columns_are_decorrelated():
    X = np.c_[1000 + np.random.default_rng(0).random((60, 2)), np.eye(20)[np.arange(60) % 20]]
    made = design(sparse.csr_array(X), 1.0, True, quick=False, one_score=False)
    A = made.part(slice(0, 60)).toarray()[:, :3]
    assert_allclose(A.T @ A + np.diag(made.precision[:3]), np.eye(3), atol=1e-9)


def test_features_of_one_row_are_eliminated():
    values = np.arange(1.0, 21)
    made = design(sparse.csr_array(np.diag(values)), 4.0, False, quick=True, one_score=False)
    assert made.precision.size == 0
    assert_allclose(made.private, values**2 / 4)


@pytest.mark.parametrize("intercept", [False, True])
def test_the_most_frequent_columns_of_a_text_are_dense(intercept):
    # Column j is in rows j to 99, and each of the last 300 columns is in one row.
    X = np.c_[np.tri(100)[:, 20:99], np.tile(np.eye(100), 3)]
    made = design(sparse.csr_array(X[:, ::-1]), 1.0, intercept, quick=True, one_score=True)
    A = made.part(slice(30, 100))
    assert A.first.shape == (70, intercept + FREQUENT)
    assert_allclose(np.c_[A.first[:, int(intercept) :], A.rest.toarray()], X[30:, :79])
