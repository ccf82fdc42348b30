"""Features given by name -> the rows of a sparse matrix."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, count, repeat
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from estim.inputs import numbers
from estim.inputs.numbers import Array

TEXT_AS_FEATURES = (
    "X holds the text {text!r:.40} in row {row}, where features belong. Make them with "
    "[estim.maxent.word_ngrams(text) for text in X], or with char_ngrams for Korean. "
    "If X is the features of one example, pass [X]"
)


@dataclass(frozen=True, eq=False)
class Named:
    """Sparse rows: example n has `values[k]` of `names[codes[k]]` for k in `ends[n]:ends[n + 1]`.

    `is_category` tells, for each key of a dict or column of a table, whether it held categories.
    """

    names: list[Any]
    codes: NDArray[np.intp]
    values: Array
    ends: NDArray[np.intp]
    is_category: dict[Hashable, bool] = field(default_factory=dict)


def plain_text(text: str) -> str:
    """Text in lower case, with its Hangul composed into syllables."""
    if not isinstance(text, str):
        raise TypeError(f"text must be one string, not {text!r:.60}")
    return unicodedata.normalize("NFC", text).lower()


def composed(name: Any) -> Any:
    """One spelling for a name, whether its Hangul came composed or, as from macOS, in letters."""
    if isinstance(name, str):
        return unicodedata.normalize("NFC", name)
    return tuple(map(composed, name)) if isinstance(name, tuple) else name


def all_composed(names: list[Any]) -> list[Any]:
    """`composed` for every name, skipped where one look at them all shows no need."""
    plain = set(map(type, names)) == {str} and unicodedata.is_normalized("NFC", " ".join(names))
    return names if plain else list(map(composed, names))


def is_missing(value: Any) -> bool:
    """None, NaN, or one of pandas' markers."""
    if type(value) in (float, int, str):  # the general test is fifty times slower
        return bool(value != value)
    return value is None or type(value).__name__ == "NAType" or np.any(value != value).item()


def in_order(names: Iterable[Any]) -> list[Any]:
    """Sorted, so that nothing depends on the order of a set. Unlike types go by their repr."""
    names = list(names)
    try:
        return sorted(names, key=_members if isinstance(names[0], frozenset) else None)
    except (TypeError, IndexError):
        return sorted(names, key=lambda name: (type(name).__name__, repr(name)))


def _members(names: Any) -> list[str]:
    return sorted(map(repr, names))  # sets compare by inclusion, which is not an order


def enumerated(values: Iterable[Any], what: str) -> tuple[list[Any], NDArray[np.intp]]:
    """The distinct values as they first appear, and the place of each value among them."""
    places: dict[Any, int] = defaultdict(count().__next__)
    try:
        codes = np.fromiter(map(places.__getitem__, values), np.intp)
    except TypeError as error:
        raise TypeError(f"{what} must be hashable, as strings and numbers are ({error})") from None
    return list(places), codes


def first_missing(distinct: list[Any], codes: NDArray[np.intp]) -> int | None:
    """Where the first missing value is, in what `enumerated` returned."""
    if set(map(type, distinct)) != {str}:
        for code, value in enumerate(distinct):
            if is_missing(value):
                return int(np.argmax(codes == code))
    return None


def distinct_values(column: Any, name: str) -> tuple[list[Any], NDArray[np.intp]]:
    """`enumerated`, in any order, for a column in which no value may be missing."""
    if hasattr(column, "factorize"):
        codes, uniques = column.factorize(use_na_sentinel=False)
        distinct = uniques.tolist()
    elif isinstance(column, list):
        distinct, codes = enumerated(column, name)
    elif (array := np.asanyarray(column)).dtype.kind in "fiubM" and not np.ma.is_masked(array):
        uniques = np.unique(array)
        codes = np.searchsorted(uniques, array)
        distinct = list(uniques) if array.dtype.kind == "M" else uniques.tolist()
    else:
        distinct, codes = enumerated(array.tolist(), name)
    if (row := first_missing(distinct, codes)) is not None:
        raise ValueError(f"{name} has a missing value in row {row}, counting from 0")
    return distinct, codes


def reads_as_number(value: Any) -> bool:
    """Whether this is a number, or text such as "1,234" that stands for one."""
    try:
        float(value.replace(",", "") if isinstance(value, str) else value)
    except (TypeError, ValueError):
        return False
    return True


def from_examples(rows: Sequence[Any]) -> Named:
    """One collection of names, or one dict of name to number or category, for each example."""
    kinds = set(map(type, rows))
    if odd := {k for k in kinds if issubclass(k, str | bytes) or not issubclass(k, Collection)}:
        row = next(n for n, x in enumerate(rows) if type(x) in odd)
        if isinstance(rows[row], str | bytes):
            raise TypeError(TEXT_AS_FEATURES.format(text=rows[row], row=row))
        raise TypeError(f"X holds {rows[row]!r:.40} in row {row}, where features belong")
    ends = np.zeros(len(rows) + 1, np.intp)
    np.cumsum(np.fromiter(map(len, rows), np.intp, len(rows)), out=ends[1:])
    names, codes = enumerated(chain.from_iterable(rows), "the names of features")
    if (place := first_missing(names, codes)) is not None:
        raise ValueError(f"X has a missing value in row {_row(ends, place)}, counting from 0")
    if not any(issubclass(kind, Mapping) for kind in kinds):
        return Named(all_composed(names), codes, np.ones(len(codes)), ends)
    if all(issubclass(kind, dict) for kind in kinds):
        held: Iterable[Any] = map(dict.values, rows)
    else:
        held = (x.values() if isinstance(x, Mapping) else repeat(1, len(x)) for x in rows)
    return _with_values(all_composed(names), codes, list(chain.from_iterable(held)), ends)


def _with_values(keys: list[Any], codes: Any, held: list[Any], ends: Any) -> Named:
    """A number is the value of its key. A string makes the feature "key=string", of value 1."""
    kinds, kind_of = enumerated(map(type, held), "types")
    is_text = np.array([issubclass(kind, str) for kind in kinds], bool)[kind_of]
    is_number = np.array([issubclass(kind, Number | np.bool_) for kind in kinds], bool)[kind_of]
    values = np.where(is_text, 1.0, np.nan)
    if is_number.any():
        values[is_number] = numbers.unchecked_floats(_chosen(held, is_number), "X")
    texts = np.bincount(codes[is_text], minlength=len(keys))
    is_category = texts == np.bincount(codes, minlength=len(keys))
    faults = ~np.isfinite(values)
    faults = faults if faults.any() else is_text & ~is_category[codes]
    if faults.any():
        place = int(np.argmax(faults))
        raise ValueError(
            f"X holds {held[place]!r:.40} for {keys[codes[place]]!r} in row {_row(ends, place)}. "
            "A key must hold finite numbers throughout, or strings throughout"
        )
    names = list(compress(keys, ~is_category))
    new_codes = (np.cumsum(~is_category) - 1)[codes]
    if is_text.any():
        words, word_of = enumerated(_chosen(held, is_text), "categories")
        pairs, pair_of = _ranked(codes[is_text] * len(words) + word_of)
        new_codes[is_text] = len(names) + pair_of
        key_of, word_of = np.divmod(pairs, len(words))
        both = zip(key_of.tolist(), word_of.tolist(), strict=True)
        names += all_composed([f"{keys[key]}={words[word]}" for key, word in both])
    return Named(names, new_codes, values, ends, dict(zip(keys, is_category.tolist(), strict=True)))


def _ranked(codes: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The distinct codes in order, and the place of each code among them."""
    if codes.max() > 4 * len(codes):  # counting beats sorting, but needs room for every code
        return np.unique(codes, return_inverse=True)
    occurs = np.bincount(codes) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[codes]


def _chosen(values: list[Any], mask: NDArray[np.bool_]) -> list[Any]:
    return values if mask.all() else list(compress(values, mask.tolist()))


def _row(ends: NDArray[np.intp], place: int) -> int:
    return int(np.searchsorted(ends, place, side="right")) - 1
