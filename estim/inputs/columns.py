"""X in any form -> a matrix, and the same columns again when the model is asked to predict."""

import struct
from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat, starmap
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from estim.inputs import names, numbers
from estim.inputs.names import Named

Matrix: TypeAlias = Any  # a NumPy array or a SciPy CSR array, of float64
Kinds: TypeAlias = dict[Hashable, bool]  # for each key or heading, whether it holds categories


@dataclass(frozen=True, eq=False)
class Columns:
    """The features that a model knows: their names, or `range(D)` if they came without."""

    features: tuple[Hashable, ...] | range
    is_category: Kinds = field(default_factory=dict)
    from_table: bool = False

    @cached_property
    def places(self) -> dict[Hashable, int]:
        return dict(zip(self.features, range(len(self.features)), strict=True))

    def read(self, X: Any) -> Matrix | Named:
        """New examples, checked against those of the training set."""
        unnamed = isinstance(self.features, range)
        is_one_row = (
            self.from_table and hasattr(X, "to_frame") and next(iter(self.is_category)) in X
        )
        X = rows(one_example(X) if is_one_row else X)
        if self.from_table and isinstance(X, list) and X and isinstance(X[0], Mapping):
            X = _as_table(X, self.is_category)
        if not _is_table(X):
            found = _from_rows(X, expect_names=not (unnamed or self.from_table))
        elif unnamed:
            found = _from_table(X, dict.fromkeys(_headings(X), False))
        elif self.from_table:
            found = _from_table(X, self.is_category)
        else:
            found = _from_table(X, _kinds(X), by_name=True)
            if self.places.keys().isdisjoint(found.names) and self.is_category.keys().isdisjoint(X):
                raise ValueError(
                    f"the model knows none of the columns of X, {list(X.columns)[:8]}. "
                    "Make each example's features as you did for the training set"
                )
        if isinstance(found, Named):
            if unnamed or (self.from_table and not _is_table(X)):
                source = "plain numbers" if unnamed else "a table: pass a table, or dicts"
                raise TypeError(f"X holds names of features, but the model was fitted to {source}")
            for key, now in found.is_category.items():
                if self.is_category.get(key, now) != now:
                    was, holds = ("numbers", "strings") if now else ("strings", "numbers")
                    raise ValueError(f"{key!r} holds {holds}, but held {was} in the training set")
        elif found.shape[1] != len(self.features):
            raise ValueError(
                f"X has {found.shape[1]} columns, but the model has {len(self.features)} features"
            )
        return found

    def matrix(self, found: Matrix | Named) -> Matrix:
        """What `read` found, in this model's columns. A name that it never met counts as 0."""
        if not isinstance(found, Named):
            return found
        from scipy.sparse import csr_array

        index = np.int32 if max(len(found.codes), len(self.features)) < 2**31 else np.int64
        places: Any = np.fromiter(map(self.places.get, found.names, repeat(-1)), index)
        columns, values, ends = places[found.codes], found.values.copy(), found.ends
        if (places < 0).any():
            known = np.flatnonzero(columns >= 0)
            columns, values, ends = columns[known], values[known], np.searchsorted(known, ends)
        shape = len(ends) - 1, len(self.features)
        X = csr_array((values, columns, ends.astype(index)), shape=shape)
        X.sum_duplicates()  # sorts each row too, so that no sum depends on the order of a set
        return _checked(X)


def learn(X: Any) -> tuple[Matrix, Columns]:
    """The matrix of a training set, from what `rows` returned, and its columns."""
    kinds = _kinds(X) if _is_table(X) else {}
    found = _from_table(X, kinds, training=True) if kinds else _from_rows(X, expect_names=False)
    if isinstance(found, Named):
        features = tuple(names.in_order(dict.fromkeys(found.names)))
        columns = Columns(features, found.is_category, from_table=bool(kinds))
    else:
        columns = Columns(tuple(kinds) or range(found.shape[1]), kinds, from_table=bool(kinds))
    return columns.matrix(found), columns


def rows(X: Any) -> Any:
    """X as a table, a sparse matrix, an array or a list of examples."""
    if _is_table(X) or hasattr(X, "tocsr"):
        return X
    if isinstance(X, str | bytes):
        raise TypeError(names.TEXT_AS_FEATURES.format(text=X, row=0))
    if hasattr(X, "__array__"):
        X = np.asanyarray(X)
        return X.tolist() if X.ndim == 1 and X.dtype.kind in "OUST" else X
    if isinstance(X, Mapping | Set) or not isinstance(X, Iterable):
        raise TypeError(f"X must be a list of examples, not one {type(X).__name__}: pass [x]")
    return list(X)


def one_example(x: Any) -> Any:
    """One example, as a batch of one. A row of a DataFrame keeps its headings."""
    if _is_table(x) or getattr(x, "ndim", 1) == 2:
        return x
    if isinstance(x, list) and x and isinstance(x[0], list | set | dict):  # a batch already
        return x
    if hasattr(x, "tocsr"):
        return x.reshape((1, -1))
    return x.to_frame().T if hasattr(x, "to_frame") else [x]


def _from_rows(X: Any, expect_names: bool) -> Matrix | Named:
    if hasattr(X, "tocsr"):
        from scipy.sparse import csr_array

        X = csr_array(X)
        X = csr_array((numbers.unchecked_floats(X.data, "X"), X.indices, X.indptr), shape=X.shape)
        if X.ndim == 2 and not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
    elif isinstance(X, list) and _holds_names(X, expect_names):
        found = names.from_examples(X)
        if not (expect_names or found.is_category or isinstance(X[0], Set)):
            _refuse_rows_of_a_table(found)
        return found
    else:
        X = numbers.unchecked_floats(_packed(X), "X")
    if X.ndim != 2:
        raise ValueError(
            f"X must have shape (examples, features), but has shape {X.shape}. "
            "Reshape it to (-1, 1) if it is one feature, or to (1, -1) if it is one example"
        )
    return _checked(X)


def _packed(X: Any) -> Any:
    """Lists of plain numbers as an array, sooner than NumPy makes it. Anything else is left.

    A regression cannot share this: it must see large integers before they are rounded.
    """
    if isinstance(X, list) and set(map(type, X)) in ({list}, {tuple}):
        with (
            suppress(TypeError, ValueError, OverflowError, struct.error),
            np.errstate(all="ignore"),
        ):
            if type(sum(map(sum, X))) in (float, int):  # any other type would show in the sum
                row = struct.Struct(f"{len(X[0])}d")
                packed = np.fromiter(starmap(row.pack, X), f"S{row.size}", len(X))
                return packed.view(float).reshape(len(X), -1)
    return X


def _holds_names(examples: list[Any], otherwise: bool) -> bool:
    """A list of numbers is a row of a matrix, and any other collection holds names."""
    for example in examples:
        if isinstance(example, Mapping | Set | str | bytes):
            return True
        if not isinstance(example, Collection):
            return not isinstance(example, Number)
        for first in example:
            return not (isinstance(first, Number | np.bool_) or names.is_missing(first))
    return otherwise or bool(examples)


def _refuse_rows_of_a_table(found: Named) -> None:
    """Read as names, the cells of a table would lose their size and their column."""
    lengths = np.diff(found.ends)
    measured = [name for name in found.names if isinstance(name, Number)]
    if measured or (
        found.names and np.ptp(lengths) == 0 and all(map(names.reads_as_number, found.names))
    ):
        raise ValueError(
            f"X holds {(measured or found.names)[0]!r} in a list of names. If the lists are the "
            "rows of a table, pass numbers, dicts or a DataFrame; if they are names, pass sets"
        )


def _checked(X: Matrix, headings: Collection[Hashable] = ()) -> Matrix:
    """Refuse NaN, infinity, and values whose squares overflow, all in one pass."""
    dense = isinstance(X, np.ndarray)
    values = X.ravel("K") if dense else X.data
    with np.errstate(over="ignore", invalid="ignore"):
        # BLAS is quicker, but its threads then spin, in the way of a fit that is soon over.
        if (values @ values if values.size > 2**22 else np.einsum("i,i", values, values)) < 1e290:
            return X
    sizes = np.nan_to_num(np.abs(X if dense else X.data), nan=np.inf, posinf=np.inf)
    if dense:
        row, column = np.unravel_index(np.argmax(sizes), X.shape)
    else:
        row, column = (axis[np.argmax(sizes)] for axis in X.tocoo().coords)
    value = X[row, column]
    what = (
        "a missing value (NaN)"
        if np.isnan(value)
        else f"a value that is infinite or too large ({value:g})"
    )
    heading = list(headings)[column] if headings else int(column)
    raise ValueError(f"X has {what} in row {row}, column {heading!r}, counting from 0")


class _Table(dict[Hashable, Any]):
    """Columns by their headings, with what is needed of a DataFrame."""

    columns = property(list)


def _as_table(examples: list[Any], kinds: Kinds) -> _Table:
    examples = [{names.composed(key): value for key, value in x.items()} for x in examples]
    shared = [key for key in kinds if all(key in x for x in examples)]
    return _Table({key: np.fromiter((x[key] for x in examples), object) for key in shared})


def _is_table(X: Any) -> bool:
    return hasattr(X, "columns")


def _headings(table: Any) -> dict[Hashable, Hashable]:
    """Each heading as the model spells it, and as the table does."""
    given = list(table.columns)
    headings = dict(zip(names.all_composed(given), given, strict=True))
    if len(headings) < len(given):
        twice = next(key for key in headings if names.all_composed(given).count(key) > 1)
        raise ValueError(f"X has two columns named {twice!r}")
    return headings


def _kinds(table: Any) -> Kinds:
    """Columns of strings, and those declared categorical, hold categories."""
    kinds = {}
    for (key, heading), dtype in zip(_headings(table).items(), table.dtypes, strict=True):
        kinds[key] = _is_declared(dtype) or (
            getattr(dtype, "kind", "O") in "OU"
            and any(isinstance(cell, str) for cell in np.asarray(table[heading]))
        )
    return kinds


def _is_declared(dtype: Any) -> bool:
    return str(dtype).lower().startswith(("categor", "enum"))


def _from_table(
    table: Any, kinds: Kinds, *, training: bool = False, by_name: bool = False
) -> Matrix | Named:
    """The columns that `kinds` names, in its order, wherever the table keeps them."""
    headings = _headings(table)
    if absent := [key for key in kinds if key not in headings]:
        raise ValueError(f"X lacks the column {absent[0]!r}, which the model was fitted with")
    if not (by_name or any(kinds.values())):
        if list(kinds) == list(headings) and hasattr(table, "to_numpy"):
            block = table.to_numpy()
            if block.dtype.kind in "fiub":
                return _checked(block.astype(float, copy=False), kinds)
        block = np.array([_measurements(table[headings[key]], key) for key in kinds]).T
        return _checked(block, kinds)
    found: list[Hashable] = []
    codes, values = [], []
    for key, is_category in kinds.items():
        column = table[headings[key]]
        if is_category:
            categories, code = _categories(column, key, training)
            codes.append(code + len(found))
            values.append(np.ones(len(code)))
            found += names.all_composed([f"{key}={category}" for category in categories])
        else:
            values.append(_measurements(column, key))
            codes.append(np.full(len(column), len(found)))
            found.append(key)
    ends = np.arange(len(codes[0]) + 1) * len(kinds)
    return Named(found, np.ravel(codes, "F"), np.ravel(values, "F"), ends, kinds)


def _measurements(column: Any, key: Hashable) -> numbers.Array:
    return numbers.floats(column, f"column {key!r} of X")


def _categories(column: Any, key: Hashable, training: bool) -> tuple[list[Any], Any]:
    distinct, codes = names.distinct_values(column, f"column {key!r} of X")
    if training and not _is_declared(column.dtype):
        remedy = 'If they are categories, say so with .astype("category")'
        if np.mean(np.array(list(map(names.reads_as_number, distinct)))[codes]) > 0.5:
            texts = [value for value in distinct if isinstance(value, str)]
            odd = min(texts, key=lambda text: text.lstrip("-").replace(".", "", 1).isdigit())
            raise ValueError(
                f"column {key!r} of X holds {odd!r}: numbers stored as text. Convert them. {remedy}"
            )
        if len(distinct) > max(20, 0.9 * len(codes)):
            raise ValueError(
                f"column {key!r} of X holds text that hardly repeats, such as {distinct[0]!r:.40}. "
                f"Drop it, or make features of it with estim.maxent.word_ngrams. {remedy}"
            )
    # pandas turns the codes 1, 2 into 1.0, 2.0 as soon as a column has met a missing value.
    return [int(v) if isinstance(v, float) and v.is_integer() else v for v in distinct], codes
