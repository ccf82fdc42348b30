import inspect
import subprocess
import sys
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import brentq
from scipy.special import lambertw, logsumexp, wrightomega

from estim import maxent as me
from estim.maxent.roots import Terms, lambert_of_exp, newton_with_prior

FIVE, ZERO, UNIFORM = me.five_words(), np.zeros(2), np.full((1, 5), 0.2)
DIE = me.tabulate([lambda x, k: k], [(0, 4), (0, 5)], range(1, 7))
SEPARABLE = me.tabulate([lambda x, y: y == "p"], [(0, "p")], "pn")
TOY = [
    (1, 1, 1),
    (1, 1, 1),
    (1, 1, 0),
    (0, 1, 1),
    (0, 1, 1),
    (0, 0, 1),
    (0, 1, 0),
    (0, 0, 0),
    (0, 1, 1),
]
TOY_FUNCTIONS = [
    lambda x, y, j=j, v=v, c=c: x[j] == v and y == c for j in range(3) for v in (0, 1) for c in "xy"
]
TOY = me.tabulate(TOY_FUNCTIONS, zip(TOY, "yxyxyyxxy", strict=True), "xy")
TOY_QUESTIONS = TOY.at([(1, 0, 1), (1, 0, 0), (0, 1, 1), (0, 1, 0)])
seeds = st.integers(0, 2**32 - 1)


def after(steps, f, method="iis", **options):
    return next(islice(me.iterative_scaling(f, method, **options), steps, None))


def random_problem(seed):
    """General or crossed features, with f# that varies and is sometimes 0; weights and a step."""
    rng = np.random.default_rng(seed)
    values = rng.choice([0, 0, 0, 0.5, 1, 3], size=(4, 3, 3))
    pairs = [(x, y) for x in range(4) for y in range(3)]
    if seed % 3 == 0:
        functions = [lambda x, y, i=i: values[x, y, i] for i in range(3)]
        f = me.tabulate(functions, pairs, range(3), counts=rng.integers(1, 6, 12))
    else:
        X = values[[x for x, _ in pairs] + [0, 1], 0]
        f = me.cross(X if seed % 3 == 1 else sparse.csr_array(X), [y for _, y in pairs] + [0, 2])
    return f, rng.normal(size=f.shape), rng.normal(scale=0.5, size=f.shape)


def differences(function, at, h=1e-6):
    steps = h * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([function(at + s) - function(at - s) for s in steps], at.shape) / (2 * h)


def test_five_words_at_the_start():
    assert me.log_likelihood(ZERO, FIVE) == pytest.approx(-np.log(5))
    assert_allclose(me.probabilities(ZERO, FIVE), UNIFORM)
    assert_allclose(me.gradient(ZERO, FIVE), [-0.1, 0.1])
    assert_allclose(me.feature_sum(FIVE), [[2, 1, 1, 0, 0]])
    assert me.bound_b(ZERO, ZERO, FIVE) == pytest.approx(0, abs=1e-15)


def test_five_words_first_step():
    delta = me.iis_step(UNIFORM, FIVE)
    assert_allclose(delta, np.log([(7**0.5 - 1) / 2, (11**0.5 - 1) / 2]), rtol=1e-13)
    values = [function(ZERO, delta, FIVE) for function in (me.gain, me.bound_a, me.bound_b)]
    assert_allclose(values, [0.0282169797, 0.0281299796, 0.0168781990], rtol=0, atol=1e-10)
    assert_allclose(me.gis_step(UNIFORM, FIVE), np.log([0.75, 1.25]) / 2)


@pytest.mark.parametrize("method", ["iis", "gis"])
def test_five_words_optimum(method):
    end, dans = after(130, FIVE, method), (9 - 51**0.5) / 10
    assert_allclose(end.P, [[dans, 0.3 - dans, 0.5 - dans, 0.1929285785729, 0.1929285785729]])
    assert_allclose(end.weights, [-0.5248693896786, 0.4875277348070], rtol=1e-11)
    assert me.entropy(end.P, FIVE.p_x) == pytest.approx(1.559132167274, abs=1e-11)
    assert end.log_likelihood == pytest.approx(-1.559132167274, abs=1e-11)


def test_jaynes_die():
    end = after(300, DIE)
    assert end.weights[0] == pytest.approx(0.371048938081, abs=1e-11)
    faces = [0.0543531678265, 0.0787715456331, 0.114159977229, 0.16544680311, 0.239774440427]
    assert_allclose(end.P[0], [*faces, 0.347494065774], rtol=1e-10)
    assert me.entropy(end.P) == pytest.approx(1.613581098154, abs=1e-11)


def with_slack(f):
    top = me.feature_sum(f).max()
    functions = [*f.functions, lambda x, y: top - sum(g(x, y) for g in f.functions)]
    return me.tabulate(functions, [(f.contexts[0], y) for y in f.labels], f.labels, f.counts[0])


@pytest.mark.parametrize(("f", "expected"), [(FIVE, [65, 97, 90]), (DIE, [252, 306, 66])])
def test_iterations_to_a_gradient_of_1e_12(f, expected):
    def iterations(f, method):
        states = islice(me.iterative_scaling(f, method), 400)
        return next(s.iteration for s in states if abs(me.gradient(s.weights, f)).max() < 1e-12)

    counted = [iterations(f, "iis"), iterations(f, "gis"), iterations(with_slack(f), "gis")]
    assert_allclose(counted, expected, atol=1)


def test_li_hang():
    f = me.tabulate([lambda x, y: y in "AB"], [(0, "A"), (0, "C")], "ABCDE", counts=[3, 7])
    assert after(0, f).delta == pytest.approx(np.log(3 / 4))
    assert_allclose(after(80, f).P, [[3 / 20] * 2 + [7 / 30] * 3])
    assert after(80, f).weights == pytest.approx(np.log(9 / 14))


def test_the_conditional_toy_has_one_model_and_many_weights():
    ends = [after(1500, TOY, "gis", start=start) for start in (None, np.arange(12) / 6)]
    for end in ends:
        P = me.probabilities(end.weights, TOY_QUESTIONS)[:, 0]
        assert_allclose(P, [0.158799101967, 0.459684716982, 0.413202302332, 0.760393093004])
        assert end.log_likelihood == pytest.approx(-0.6198568744326, abs=1e-12)
    assert abs(ends[0].weights - ends[1].weights).max() > 0.5


@pytest.mark.parametrize("method", ["iis", "gis"])
def test_known_optima_under_the_prior(method):
    P = me.probabilities(after(200, TOY, method, prior_var=1.0).weights, TOY_QUESTIONS)[:, 0]
    assert_allclose(P, [0.2988437843, 0.5169745129, 0.4124228124, 0.6380187678], atol=1e-10, rtol=0)
    assert after(40, SEPARABLE, method, prior_var=1.0).weights == pytest.approx(0.4010581375)


def test_a_separable_weight_grows_like_log_t():
    weights = [state.weights[0] for state in islice(me.iterative_scaling(SEPARABLE), 200)]
    assert_allclose(weights, np.log(np.arange(1, 201)))


@pytest.mark.parametrize("method", ["iis", "gis"])
def test_degenerate_features(method):
    def step(function):
        return after(0, me.tabulate([lambda x, y: 1, function], [(0, "p")], "pn"), method).delta

    assert step(lambda x, y: 0)[1] == 0
    with pytest.raises(ValueError, match="feature 1 has a zero count"):
        step(lambda x, y: y == "n")
    with pytest.raises(ValueError, match="feature 1 has a negative value"):
        step(lambda x, y: -1)


@pytest.mark.parametrize("method", ["iis", "gis"])
def test_where_no_feature_ever_fires_only_the_prior_moves_a_weight(method):
    f = me.tabulate([lambda x, y: 0], [(0, "p")], "pn")
    assert after(0, f, method, start=[3.0]).delta.tolist() == [0]
    assert_allclose(after(0, f, method, start=[3.0], prior_var=2.0).delta, [-3])


def test_the_prior_variance_is_given_by_name():
    equations = filter(inspect.isfunction, vars(me.equations).values())
    for function in [*equations, me.iterative_scaling]:
        if parameter := inspect.signature(function).parameters.get("prior_var"):
            assert parameter.kind is parameter.KEYWORD_ONLY, function.__name__


def test_huge_scores_stay_finite():
    assert_allclose(me.probabilities(np.array([1e4, -1e4]), FIVE), [[0, 1, 0, 0, 0]])
    assert me.log_likelihood(np.array([1e4, -1e4]), FIVE) == pytest.approx(-1.2e4)
    a = np.array([[1e3, -1e3, 999], [-2e3, -2001, -np.inf]])
    assert_allclose(me.log_sum_exp(a), logsumexp(a, axis=1), rtol=1e-15)


@given(seeds)
def test_gain_is_at_least_a_is_at_least_b(seed):
    f, w, delta = random_problem(seed)
    gain, a, b = (function(w, delta, f) for function in (me.gain, me.bound_a, me.bound_b))
    assert gain == pytest.approx(me.log_likelihood(w + delta, f) - me.log_likelihood(w, f))
    assert gain + 2e-12 >= a + 1e-12 >= b
    assert me.bound_b(w, 0 * delta, f) == pytest.approx(0, abs=1e-14)


@given(seeds)
def test_derivatives_match_finite_differences(seed):
    f, w, v = random_problem(seed)
    close = {"rtol": 1e-6, "atol": 1e-7}
    assert_allclose(me.gradient(w, f), differences(lambda u: me.log_likelihood(u, f), w), **close)
    of_b = differences(lambda u: me.bound_b(w, u, f), v)
    assert_allclose(me.bound_b_gradient(w, v, f), of_b, rtol=1e-5, atol=1e-5)
    assert_allclose(me.bound_b_gradient(w, 0 * v, f), me.gradient(w, f), **close)
    of_objective = differences(lambda u: me.objective(u, f, prior_var=0.3), w)
    assert_allclose(me.objective_gradient(w, f, prior_var=0.3), of_objective, **close)
    of_slope = differences(lambda u: np.sum(me.objective_gradient(u, f, prior_var=0.3) * v), w)
    product = me.hessian_product(v, me.probabilities(w, f), f, prior_var=0.3)
    assert_allclose(product, of_slope, **close)


@given(seeds)
def test_the_duality_gap(seed):
    f, w, _ = random_problem(seed)
    gap = -me.log_likelihood(w, f) - me.entropy(me.probabilities(w, f), f.p_x)
    assert gap == pytest.approx(-np.sum(w * me.gradient(w, f)))


@given(seeds, st.sampled_from([1e-6, 0.3, 50.0, 1e12]))
def test_the_iis_steps_solve_their_equations(seed, prior_var):
    f, w, _ = random_problem(seed)
    P = me.probabilities(w, f)
    assert_allclose(me.bound_b_gradient(w, me.iis_step(P, f), f), 0, atol=1e-12)
    delta = me.iis_step_with_prior(w, P, f, prior_var=prior_var)
    pull = (w + delta) / (f.n_examples * prior_var)
    assert_allclose(me.bound_b_gradient(w, delta, f), pull, atol=1e-12 + 1e-15 / prior_var)


@given(seeds, st.sampled_from(["iis", "gis"]), st.sampled_from([None, 0.02, 7.0]))
def test_scaling_never_makes_its_objective_worse(seed, method, prior_var):
    f, start, _ = random_problem(seed)
    states = islice(me.iterative_scaling(f, method, prior_var=prior_var, start=3 * start), 8)
    values = [me.objective(state.weights, f, prior_var=prior_var or np.inf) for state in states]
    assert all(later <= earlier + 1e-11 for earlier, later in pairwise(values))


def test_a_constant_feature_sum_has_the_closed_forms():
    w, c = np.linspace(-1, 1, 12), 9 * 0.7
    P = me.probabilities(w, TOY)
    assert_allclose(me.iis_step(P, TOY), me.gis_step(P, TOY))
    u = c * me.empirical_expectation(TOY) - w
    expected = u - lambertw(3 * c * me.model_expectation(P, TOY) * np.exp(3 * u)).real / 3
    for step in (me.iis_step_with_prior, me.gis_step_with_prior):
        assert_allclose(step(w, P, TOY, prior_var=0.7), expected, rtol=1e-12)


@given(seeds)
def test_newton_in_logs_solves_harsh_equations(seed):
    rng = np.random.default_rng(seed)
    m = np.sort(rng.choice(200, 6, replace=False) + 1.0)
    log_a, log_target = rng.uniform(-60, 0, 6), rng.uniform(-30, 5)
    terms = Terms(np.zeros(6, int), m, np.exp(log_a), m[:1], m[-1:])
    root = brentq(lambda d: logsumexp(log_a + m * d) - log_target, -99, 99, xtol=1e-15)
    assert me.newton_in_logs(terms, np.exp([log_target])) == pytest.approx(root, abs=1e-12)


@pytest.mark.parametrize(
    ("a", "target", "stiffness", "root"),
    [(1e-9, 1.0, 0.0, np.log(1e9) / 2), (1.0, -1e3, 1.0, -1e3), (1.0, np.exp(40) + 20, 1.0, 20)],
    ids=["free weight", "exponential underflows", "exponential dominates"],
)
def test_a_long_step_under_the_prior(a, target, stiffness, root):
    terms = Terms.one_each(np.array([a]), 2.0)
    assert_allclose(newton_with_prior(terms, np.array([target]), stiffness), [root], rtol=1e-13)


@pytest.mark.parametrize("block", [2, 17, 1000])
def test_a_step_under_the_prior_is_the_same_in_blocks_of_any_size(block, monkeypatch):
    monkeypatch.setattr("estim.maxent.roots.BLOCK", block)
    rng = np.random.default_rng(0)
    X, y, w = rng.integers(0, 3, (12, 7)), np.arange(12) % 3, rng.normal(size=(7, 3))
    X[:, 4] = 0
    P = rng.dirichlet(np.ones(3), 12)

    def miss(delta, j, c):
        expected = X[:, j] @ (P[:, c] * np.exp(X.sum(axis=1) * delta))
        return expected - X[y == c, j].sum() + (w[j, c] + delta) / 0.7

    roots = [[brentq(miss, -9, 9, (j, c), xtol=1e-15) for c in range(3)] for j in range(7)]
    assert_allclose(me.iis_step_with_prior(w, P, me.cross(X, y), prior_var=0.7), roots, atol=1e-11)


def test_zeros_that_a_sparse_matrix_stores_are_zeros():
    X = sparse.csr_array(([0.0, 1, 2], [0, 0, 0], [0, 1, 2, 3]))
    w, delta = np.zeros((1, 2)), np.log([[2, 1]])
    # Ẽ[f] is 1/3 for the first class, and the three rows have the inner sums 1, 3/2 and 5/2.
    assert_allclose(me.bound_b(w, delta, me.cross(X, [0, 0, 1])), np.log(2) / 3 + 1 - 5 / 3)


@pytest.mark.parametrize("step", [me.iis_step, me.gis_step])
def test_a_step_refuses_a_negative_column(step):
    f = me.cross([[1, 2], [1, -1], [1, 3], [1, 1]], [0, 0, 1, 1])
    with pytest.raises(ValueError, match="negative value"):
        step(np.full((4, 2), 0.5), f)


def test_lambert_of_exp():
    z = np.r_[np.linspace(-600, 50, 2001), 10.0 ** np.arange(2, 120)]
    assert_allclose(lambert_of_exp(z), wrightomega(z), rtol=1e-13)


@pytest.mark.parametrize("hold", [np.array, sparse.csr_array])
def test_crossed_features_are_general_ones(hold):
    X, labels = np.array([[1, 0, 2], [0, 0, 0], [0.5, 0, 0], [1, 0, 1]]), "abca"
    functions = [lambda n, y, j=j, c=c: X[n, j] * (y == c) for j in range(3) for c in "abc"]
    general = after(5, me.tabulate(functions, enumerate(labels), "abc"), prior_var=2.0)
    crossed = after(5, me.cross(hold(X), list(labels)), prior_var=2.0)
    assert_allclose(crossed.weights.ravel(), general.weights, atol=1e-14)
    assert_allclose(crossed.P, general.P)


@pytest.mark.parametrize(
    ("functions", "pairs", "labels", "counts", "message"),
    [
        ([max], [(0, 3)], [1, 2], None, "label 3"),
        ([max], [(0, 1)], [1, 1], None, "each label once"),
        ([max], [], [1, 2], None, "empty"),
        ([max], [(0, 1)], [1, 2], [-1], "negative"),
        ([max], [(0, 1)], [1, 2], [1, 2], "counts has 2"),
        ([], [(0, 1)], [1, 2], None, "must be a feature function"),
        ([max, lambda x, y: None], [(0, 1)], [1, 2], None, r"feature 1 returned None for \(0, 1\)"),
    ],
)
def test_tabulate_refuses(functions, pairs, labels, counts, message):
    with pytest.raises(ValueError, match=message):
        me.tabulate(functions, pairs, labels, counts)


def test_numpy_alone_is_enough():
    code = """
import sys
from estim import maxent as me
for f in me.five_words(), me.cross([[1, 2], [1, 0]], [0, 1]):
    next(me.iterative_scaling(f, prior_var=1.0))
me.fit_maxent([[1, 2], [1, 0]], [0, 1])
assert not {"scipy", "tqdm", "threadpoolctl"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
