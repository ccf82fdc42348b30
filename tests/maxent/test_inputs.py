import copy
import os
import pickle
import subprocess
import sys
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer

from estim import fit_maxent
from estim.maxent import char_ngrams, word_ngrams
from tests.maxent import reference

COUNTS = np.array([[2, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 0], [0, 3, 1], [1, 0, 0]])
Y = np.array([0, 1, 2, 1, 1, 0])
P = reference.optimum(COUNTS, Y, 1.0)[1]
TABLE = pd.DataFrame({"size": [1.0, 2, 3, 4, 5, 6], "colour": list("rgbrgg")})
TABLE_P = reference.optimum(pd.get_dummies(TABLE).to_numpy(float), Y, 1.0)[1]


def nfd(text):
    return unicodedata.normalize("NFD", text)


def as_names(X):
    return [[name for name, n in zip("abc", row, strict=True) for _ in range(n)] for row in X]


def with_duplicates(X):
    names = as_names(X)
    columns = ["abc".index(name) for row in names for name in row[::-1]]
    ends = np.cumsum([0, *map(len, names)])
    return sparse.csr_matrix((np.ones(len(columns)), columns, ends), shape=X.shape)


FORMS = {
    "lists": np.ndarray.tolist,
    "int8": lambda X: X.astype(np.int8),
    "float32 by column": lambda X: np.asfortranarray(X, np.float32),
    "objects": lambda X: X.astype(object),
    "csr": sparse.csr_matrix,
    "csc": sparse.csc_array,
    "coo": sparse.coo_array,
    "duplicate entries": with_duplicates,
    "frame": lambda X: pd.DataFrame(X, columns=list("abc")),
    "nullable frame": lambda X: pd.DataFrame(X).astype("Int64"),
    "repeated names": as_names,
    "series of lists": lambda X: pd.Series(as_names(X)),
    "counters": lambda X: list(map(Counter, as_names(X))),
    "dicts and lists": lambda X: [Counter(x) if len(x) > 1 else x for x in as_names(X)],
    "tuples as names": lambda X: [[("word", name) for name in x] for x in as_names(X)],
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("solver", ["newton", "iis"])
def test_every_form_gives_one_model_and_is_left_alone(form, solver):
    X = FORMS[form](COUNTS)
    before = copy.deepcopy(X)
    model = pickle.loads(pickle.dumps(fit_maxent(X, Y, solver=solver)))
    assert_allclose(model.predict_proba(X), P, atol=1e-6)
    assert_allclose(np.exp(model.predict_log_proba(X)), P, atol=1e-6)
    assert_array_equal(model.predict(X), P.argmax(axis=1))
    assert repr(X) == repr(before)
    if sparse.issparse(X):
        assert_array_equal(X.data, before.data)


def test_generators():
    model = fit_maxent(iter(as_names(COUNTS)), iter(Y))
    assert_allclose(model.predict_proba(iter(as_names(COUNTS))), P, atol=1e-6)


@pytest.mark.parametrize(
    "train", [TABLE, TABLE.astype({"colour": "category"}), TABLE.to_dict("records")]
)
@pytest.mark.parametrize(
    "ask", [TABLE, TABLE[["colour", "size"]], TABLE.assign(extra=7), TABLE.to_dict("records")]
)
def test_tables_and_dicts_go_by_name(train, ask):
    model = fit_maxent(train, Y)
    assert model.features == ("colour=b", "colour=g", "colour=r", "size")
    assert_allclose(model.predict_proba(ask), TABLE_P, atol=1e-6)


@pytest.mark.parametrize("n_keys", [2, 50])
def test_dicts_of_categories_make_the_columns_of_dictvectorizer(n_keys):
    rng = np.random.default_rng(n_keys)
    X = [{f"k{rng.integers(n_keys)}": f"v{rng.integers(30)}" for _ in range(2)} for _ in range(60)]
    y, vectorizer = rng.integers(2, size=60), DictVectorizer(sparse=False)
    expected = reference.optimum(vectorizer.fit_transform(X), y, 1.0)[1]
    model = fit_maxent(X, y, tol=1e-12)
    assert list(model.features) == vectorizer.feature_names_
    assert_allclose(model.predict_proba(X), expected, atol=1e-6)


def test_numeric_columns_go_by_name():
    frame = FORMS["frame"](COUNTS)
    model = fit_maxent(frame, Y)
    for ask in (frame[["c", "a", "b"]], frame.assign(note="x"), frame.to_dict("records"), COUNTS):
        assert_allclose(model.predict_proba(ask), P, atol=1e-6)
    with pytest.raises(ValueError, match="lacks the column 'b'"):
        model.predict(frame[["a", "c"]])
    with pytest.raises(ValueError, match="lacks the column 'b'"):
        model.predict([{"a": 1, "c": 2}])


def test_numeric_codes_declared_as_categories_stay_categories():
    frame = pd.DataFrame({"zip": [10, 20, 30, 10, 20, 20]})
    model = fit_maxent(frame.astype("category"), Y)
    expected = reference.optimum(np.eye(3)[[0, 1, 2, 0, 1, 1]], Y, 1.0)[1]
    for ask in (frame, frame.astype(float)):
        assert_allclose(model.predict_proba(ask), expected, atol=1e-6)


@pytest.mark.parametrize(
    "names",
    [
        ["x", "y", "z"],
        [-5, 0, 2**70],
        [0.5, 1.5, 2.5],
        [("a", 1), ("a", 2), ("b", 0)],
        [1, "b", (3,)],
        [frozenset("ab"), frozenset("b"), frozenset("c")],
        [nfd("가"), nfd("나"), nfd("다")],
        list(pd.date_range("2020-01-01", periods=3)),
    ],
)
@pytest.mark.parametrize("hold", [list, pd.Series])
def test_any_hashable_labels_come_back_as_they_were(names, hold):
    model = fit_maxent(COUNTS, hold([names[k] for k in Y]))
    assert model.classes.tolist() == names
    assert model.predict(COUNTS).tolist() == [names[k] for k in P.argmax(axis=1)]


@pytest.mark.parametrize(
    "labels", [Y[:, None], Y[:, None].tolist(), pd.DataFrame(Y), pd.Categorical(Y)]
)
def test_a_column_of_labels(labels):
    assert_allclose(fit_maxent(COUNTS, labels).predict_proba(COUNTS), P, atol=1e-6)


def test_weights_count_examples_and_zero_removes_them():
    weight, labels = np.array([2, 1, 0, 3, 1, 1]), Y.astype(str)
    model = fit_maxent(COUNTS, labels, sample_weight=weight)
    repeated = fit_maxent(COUNTS.repeat(weight, axis=0), labels.repeat(weight))
    assert model.classes.tolist() == ["0", "1"]
    assert_allclose(model.weights, repeated.weights, atol=1e-7)


@pytest.mark.parametrize("unit", [1e-60, 1e60])
def test_the_unit_of_the_weights_trades_with_the_prior(unit):
    model = fit_maxent(COUNTS, Y, 1 / unit, sample_weight=np.full(6, unit))
    assert_allclose(model.predict_proba(COUNTS), P, atol=1e-6)


@pytest.mark.parametrize("solver", ["newton", "iis", "gis"])
@pytest.mark.parametrize(
    "X", [[set()] * 4, np.zeros((4, 0)), np.zeros((4, 2)), sparse.csr_array((4, 2))]
)
@pytest.mark.parametrize(("intercept", "p"), [(True, 0.75), (False, 0.5)])
def test_no_features_at_all(X, solver, intercept, p):
    model = fit_maxent(X, list("pppn"), solver=solver, intercept=intercept)
    assert_allclose(model.predict_proba(X)[:, 1], p, atol=1e-6)


@pytest.mark.parametrize(
    "hold",
    [
        lambda words: [{word} for word in words],
        lambda words: [{word: 2} for word in words],
        lambda words: [{"word": word} for word in words],
        lambda words: [[("word", word)] for word in words],
        lambda words: pd.DataFrame({"word": words}),
        lambda words: [char_ngrams(word) for word in words],
    ],
)
def test_hangul_composed_or_decomposed(hold):
    words, labels = ["좋다", "좋다", "싫다"], ["긍정", "긍정", "부정"]
    clean = fit_maxent(hold(words), labels)
    mixed = fit_maxent(hold(["좋다", nfd("좋다"), nfd("싫다")]), ["긍정", nfd("긍정"), "부정"])
    assert (mixed.features, list(mixed.classes)) == (clean.features, ["긍정", "부정"])
    for model in (clean, mixed):
        P = model.predict_proba(hold(list(map(nfd, words))))
        assert_allclose(P, clean.predict_proba(hold(words)))


def test_ngrams():
    assert word_ngrams(nfd("안 좋다, 잘 못 봤다")) == ["안", "좋다", "잘", "못", "봤다"]
    assert word_ngrams("A b,\nc", 3) == ["a", "b", "c", "a b", "b c", "a b c"]
    assert word_ngrams("हिन्दी भाषा") == ["हिन्दी", "भाषा"]
    assert char_ngrams(" ㅋㅋ\t A") == ["ㅋ", "ㅋ", " ", "a", "ㅋㅋ", "ㅋ ", " a", "ㅋㅋ ", "ㅋ a"]
    assert char_ngrams("", 10**9) == word_ngrams("!", 2) == []
    with pytest.raises(TypeError, match="one string, not nan"):
        char_ngrams(np.nan)
    with pytest.raises(ValueError, match="n must be"):
        word_ngrams("a", 0)


def spoilt(value, X=COUNTS):
    X = X.astype(object if isinstance(value, str) else float)
    X[4, 1] = value
    return X


def replaced(values, value):
    return [*values[:2], value, *values[3:]]


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (list("좋싫좋싫좋싫"), "word_ngrams"),
        (pd.Series(list("abcdef")), "word_ngrams"),
        ("abcdef", "word_ngrams"),
        (replaced(as_names(COUNTS), "text"), "'text' in row 2"),
        (replaced(as_names(COUNTS), None), "None in row 2"),
        (replaced(as_names(COUNTS), ["a", None]), "missing value in row 2"),
        (replaced(as_names(COUNTS), [["a"]]), "hashable"),
        (spoilt(np.nan), "missing value .* row 4, column 1"),
        (spoilt(1e200), "too large .* row 4, column 1"),
        (spoilt("1,234"), "'1,234' in row 4"),
        (sparse.csc_array(spoilt(np.inf)), "infinite .* row 4, column 1"),
        (np.ma.masked_equal(COUNTS, 3), "missing value .* row 4"),
        (COUNTS * 1j, "not a real number"),
        (FORMS["frame"](spoilt(np.nan)), "row 4, column 'b'"),
        (FORMS["frame"](spoilt("1,234")), "column 'b' of X holds '1,234'"),
        (FORMS["frame"](COUNTS)[["a", "a"]], "two columns named 'a'"),
        (TABLE.assign(colour=replaced(list("rgbrgg"), None)), "'colour' .* missing value in row 2"),
        (TABLE.assign(day=pd.Timestamp("2020-01-01")), "column 'day'"),
        (replaced([{"v": 1}] * 6, {"v": "1,234"}), "'1,234' for 'v' in row 2"),
        (replaced([{"v": 1}] * 6, {"v": np.nan}), "nan for 'v' in row 2"),
        (replaced([{"v": "a"}] * 6, {"v": None}), "None for 'v' in row 2"),
        (COUNTS.astype(str).tolist(), "rows of a table"),
        ([["red", 1.5]] * 6, "rows of a table"),
        ([[1, 2]] * 5 + [[1]], "same length"),
        (COUNTS[:, 0], "Reshape"),
        (COUNTS[:5], "X has 5 rows, but labels has 6"),
        ({"a": 1}, "list of examples"),
    ],
)
def test_bad_features(X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit_maxent(X, Y)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": ["p"] * 6}, "only one class, 'p'"),
        ({"sample_weight": Y == 1}, "only one class, 1"),
        *(
            ({"labels": replaced(list("ababab"), v)}, "row 2")
            for v in (None, np.nan, pd.NA, pd.NaT)
        ),
        ({"labels": np.array(replaced(Y, np.nan))}, "missing value in row 2"),
        ({"labels": pd.Series(replaced(list("ababab"), None))}, "missing value in row 2"),
        ({"labels": np.ma.masked_equal(Y, 2)}, "missing value in row 2"),
        ({"labels": [0, 1, "1", 0, 1, 0]}, "both 1 and '1'"),
        ({"labels": np.linspace(0, 1, 6)}, "continuous"),
        ({"labels": np.eye(6)}, "shape"),
        ({"labels": [[0, 1]] * 6}, "hashable"),
        ({"labels": None}, "one label for each"),
        ({"labels": pd.Series(Y)[::-1]}, "different indexes"),
        ({"sample_weight": pd.Series(Y)[::-1]}, "different indexes"),
        ({"sample_weight": Y - 1}, "negative in row 0"),
        ({"sample_weight": 0 * Y}, "zero in every row"),
        ({"sample_weight": [1, 2]}, "sample_weight has 2"),
        ({"prior_var": 0}, "prior_var"),
        ({"prior_var": np.nan}, "prior_var"),
        ({"tol": -1}, "tol"),
        ({"max_iter": 0}, "max_iter"),
        ({"solver": "lbfgs"}, "'newton', 'iis', 'gis'"),
        ({"X": [], "labels": []}, "empty"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit_maxent(**{"X": TABLE, "labels": Y} | options)


def test_what_is_not_a_classification_is_refused_before_any_work():
    with pytest.raises(ValueError, match="continuous"):
        fit_maxent(np.ones((5000, 1)), 1000 * np.arange(5000))
    with pytest.raises(ValueError, match="examples × 20,000 classes"):
        fit_maxent(np.ones((20_000, 1)), np.arange(20_000).astype(str))
    with pytest.raises(ValueError, match=r"features × 3 classes.*limit is 100,000,000"):
        fit_maxent(sparse.csr_array((6, 10**9)), Y)
    with pytest.raises(ValueError, match=r"column 'review'.*word_ngrams"):
        fit_maxent(pd.DataFrame({"review": [f"film {k}" for k in range(30)]}), [0, 1] * 15)


@pytest.mark.parametrize(
    ("train", "ask", "message"),
    [
        (COUNTS, COUNTS[:, :2], "2 columns, but the model has 3"),
        (COUNTS, [{"a"}], "plain numbers"),
        (COUNTS, spoilt(np.nan), "missing value"),
        (TABLE, [{"size"}], "a table"),
        (TABLE, TABLE.assign(size="big"), "column 'size' of X holds 'big'"),
        (TABLE.to_dict("records"), [{"size": "3"}], "'size' holds strings, but held numbers"),
        (TABLE.to_dict("records"), [{"colour": 3}], "'colour' holds numbers, but held strings"),
        (as_names(COUNTS), ["a", "b"], "word_ngrams"),
        (as_names(COUNTS), {"a", "b"}, r"pass \[x\]"),
    ],
)
def test_bad_questions(train, ask, message):
    model = fit_maxent(train, Y)
    with pytest.raises((ValueError, TypeError), match=message):
        model.predict(ask)


def test_the_hash_seed_changes_no_bit():
    code = """
import estim
X = [{f"w{n * k % 23}" for k in range(9)} | {("pair", n % 3), n % 5} for n in range(40)]
model = estim.fit_maxent(X, [n * n % 7 for n in range(40)])
print(model.features, model.weights.tolist(), model.predict_proba(X).tolist(), model.explain(X[1]))
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}
        )
        for s in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([1.0], "same length"),
        ([1.0, None], "missing value"),
        ([1.0, np.complex128(2j)], "not a real number"),
        ([1.0, "two"], "not a real number"),
        ({1: 2.0, 3: 4.0}, "same length"),
    ],
)
def test_one_odd_row_among_lists_of_numbers(row, message):
    with pytest.raises(ValueError, match=message):
        fit_maxent([[0.0, 1], [2.0, 3], row], [0, 1, 0])


def test_whole_measurements_are_not_classes_but_many_codes_are():
    grams = 25 * np.random.RandomState(0).normal(160, 20, 400).astype(int)
    with pytest.raises(ValueError, match="continuous"):
        fit_maxent(np.ones((400, 1)), grams)
    for codes in (np.repeat(1000 * np.arange(30), 3), np.r_[np.repeat(range(30), 3), 30]):
        assert set(fit_maxent(np.ones((len(codes), 1)), codes).classes) == set(codes)


def test_a_table_of_raw_text_is_not_taken_for_unknown_features():
    model = fit_maxent([{"좋"}, {"싫"}], ["p", "n"])
    with pytest.raises(ValueError, match=r"none of the columns of X, \['text'\]"):
        model.predict(pd.DataFrame({"text": ["좋다", "싫다"]}))
    assert model.explain([["좋"]]) == model.explain(["좋"])


def test_one_row_of_a_table_is_one_example():
    table = pd.DataFrame({"island": ["a", "b", "a", "b"], "length": [1.0, 2, 3, 5]})
    model = fit_maxent(table, [0, 1, 0, 1])
    assert_allclose(model.predict_proba(table.iloc[1]), model.predict_proba(table)[[1]])
