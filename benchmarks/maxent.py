"""The maximum entropy classifier beside NLTK and scikit-learn.

Run `python -m benchmarks.maxent [section [row ...]]`. The real tasks are read from ESTIM_DATA.
"""

import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import log_softmax
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import ThreadpoolController

from benchmarks import maxent_tasks as tasks
from benchmarks import maxent_ways_in
from benchmarks.maxent_tasks import Task
from benchmarks.timing import duration, peak_megabytes, print_table, side_by_side
from estim import fit_maxent, maxent

DATA = Path(os.environ.get("ESTIM_DATA", Path(__file__).parents[2] / "shared" / "data"))
LIBRARIES = ThreadpoolController()
NO_BIAS = {"intercept": False}  # liblinear, the fastest peer on two classes, cannot leave it free
Row = tuple[object, ...]


def _presence(task: Task) -> Task:
    return replace(task, X=list(map(set, task.X)), X_test=list(map(set, task.X_test)))


REAL: dict[str, Callable[[], Task]] = {
    "attachment": lambda: tasks.attachment(DATA),
    "reviews": lambda: replace(_presence(tasks.reviews(DATA)), options=NO_BIAS),
    "reviews-counts": lambda: replace(tasks.reviews(DATA), options=NO_BIAS),
    "tagging": lambda: tasks.tagging(DATA),
}
MADE: dict[str, Callable[[], Task]] = {
    "dense-10": lambda: tasks.dense(seed=1),
    "dense-2": lambda: tasks.dense(classes=2, seed=1),
    "sparse-8": lambda: tasks.documents(seed=1),
    "sparse-2": lambda: replace(tasks.documents(classes=2, seed=1), options=NO_BIAS),
}


def _runnable(names: Iterable[str]) -> list[str]:
    if DATA.is_dir():
        return list(names)
    print("\nThe real tasks are left out: set ESTIM_DATA to their folder.")
    return [name for name in names if name not in REAL]


def _dicts(examples: Any) -> list[dict[str, Any]]:
    return [x if isinstance(x, dict) else Counter(x) for x in examples]


def _matrix(task: Task) -> Any:
    if not isinstance(task.X, list):
        return task.X
    X = DictVectorizer().fit_transform(_dicts(task.X))
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return X


def _objective(X: Any, y: Any, weights: Any, bias: Any, prior_var: float) -> float:
    if weights.shape[1] == 1:
        weights, bias = weights * [-0.5, 0.5], np.multiply(bias, [-0.5, 0.5])
    log_P = log_softmax(X @ weights + bias, axis=1)
    return float(np.sum(weights**2) / (2 * prior_var) - log_P[np.arange(len(y)), y].sum())


def _fit_peer(model: Any, X: Any, y: Any, blas_threads: int | None) -> Any:
    with LIBRARIES.limit(limits=blas_threads, user_api="blas"):
        return model.fit(X, y)


def _peers(X: Any, two_classes: bool, intercept: bool) -> Iterator[dict[str, Any]]:
    """The solvers worth trying, the likely winner first."""
    if two_classes and not intercept:
        yield {"solver": "liblinear", "dual": True}
        yield {"solver": "liblinear"}
    if isinstance(X, np.ndarray):
        yield {"solver": "lbfgs"}
        yield {"solver": "newton-cholesky"}
    yield {"solver": "newton-cg"}
    if not isinstance(X, np.ndarray):
        yield {"solver": "lbfgs"}


def _contenders(X: Any, y: Any, options: dict[str, Any], least: float) -> list[Any]:
    """Each peer at the loosest tolerance that comes within 1e-6 of `least`. One timing is noisy, so
    only those that take twice as long as the best are left out."""
    prior_var, intercept = options.get("prior_var", 1.0), options.get("intercept", True)
    two_classes = y.max() == 1
    shared = {"C": prior_var * (1 + two_classes), "fit_intercept": intercept, "random_state": 0}
    times: dict[Any, float] = {}
    for peer in _peers(X, two_classes, intercept):
        loosest = 2.0 if peer["solver"] == "liblinear" else 0.01
        if not (isinstance(X, np.ndarray) or peer["solver"] == "liblinear"):
            loosest = 2e-5  # on sparse text they need far less than this
        for tol in loosest / 2 ** np.arange(20):
            model = LogisticRegression(**shared, **peer, tol=tol, max_iter=1000)
            seconds = tasks.seconds(partial(_fit_peer, model, X, y, 1))
            if seconds > 2 * min(times.values(), default=np.inf):
                break
            if _objective(X, y, model.coef_.T, model.intercept_, prior_var) <= least * (1 + 1e-6):
                times[model] = seconds
                break
            if model.n_iter_.max() >= model.max_iter:  # a tighter tolerance would change nothing
                break
    return [model for model, seconds in times.items() if seconds <= 2 * min(times.values())]


def _race(name: str) -> Row:
    """The peer is the fastest contender, at its better thread setting."""
    task = (REAL | MADE)[name]()
    X, (classes, y) = _matrix(task), np.unique(task.labels, return_inverse=True)
    prior_var = task.options.get("prior_var", 1.0)
    optimum = fit_maxent(X, y, **task.options, tol=1e-8).objective
    ours = partial(fit_maxent, X, y, **task.options)
    models = _contenders(X, y, task.options, optimum)
    if not models:
        raise RuntimeError(f"no peer reached the optimum of {name}")
    peers = [partial(_fit_peer, model, X, y, 1) for model in models]
    mine, *one_thread = side_by_side(ours, *peers, seconds=6)
    # Apart from the rest, since BLAS's threads keep a core busy for a while after each call.
    threaded = side_by_side(*(partial(_fit_peer, model, X, y, None) for model in models))
    fastest = np.minimum(one_thread, threaded)
    best, theirs = models[fastest.argmin()], fastest.min()
    fit = ours()
    gap = _objective(X, y, fit.weights, fit.bias, prior_var) / optimum - 1
    peer = f"{best.solver}{' dual' * best.dual}, tol {best.tol:.1g}"
    shape = f"{X.shape[0]:,} × {X.shape[1]:,} × {len(classes)}"
    times = duration(mine), duration(theirs)
    return name, shape, f"{max(gap, 0):.0e}", *times, peer, f"{theirs / mine:.2f}×"


def optimum(*names: str) -> None:
    header = "task", "examples × features × classes", "gap", "estim", "peer", "solver", "speed-up"
    print_table(
        "To within 1e-6 of the optimum", header, map(_race, _runnable(names or REAL | MADE))
    )


def _iis_race(name: str) -> Row:
    from nltk.classify import maxent as nltk

    task = (REAL | MADE)[name]()
    rows = 200 if name == "reviews" else None  # NLTK's time grows with features × values of f#
    examples, labels = _dicts(task.X[:rows]), task.labels[:rows]
    pairs = list(zip(examples, labels, strict=True))
    encoding = nltk.BinaryMaxentFeatureEncoding.train(pairs)
    # What NLTK's trainer prepares once, and then what it does in each pass.
    observed = nltk.calculate_empirical_fcount(pairs, encoding) / len(pairs)
    levels = nltk.calculate_nfmap(pairs, encoding)
    sums = np.array(sorted(levels, key=levels.__getitem__), float)
    model = nltk.MaxentClassifier(encoding, np.zeros(len(observed)))
    arguments: Any = pairs, model, set(), observed, levels, sums, sums[:, None], encoding
    theirs = tasks.seconds(partial(nltk.calculate_deltas, *arguments))
    theirs += tasks.seconds(partial(nltk.log_likelihood, model, pairs))
    # Twenty more passes of a fit cost the difference between two fits.
    f: Any = maxent.cross(examples, labels)
    fit = partial(fit_maxent, f.X, labels, intercept=False, solver="iis")
    short, long = side_by_side(partial(fit, max_iter=1), partial(fit, max_iter=21), seconds=0.5)
    mine, values = (long - short) / 20, len(np.unique(maxent.feature_sum(f)))
    return (
        name,
        f"{len(pairs):,}",
        values,
        duration(mine),
        duration(theirs),
        f"{theirs / mine:.0f}×",
    )


def iis(*names: str) -> None:
    header = "task", "examples", "values of f#", "estim", "NLTK", "speed-up"
    print_table(
        "One pass of IIS",
        header,
        map(_iis_race, _runnable(names or ("attachment", "reviews", "tagging"))),
    )


def _costs(solver: str, seed: int) -> list[list[float]]:
    """The non-zeros, the time and the memory, each of a small and a large problem."""
    options: Any = {"solver": "iis", "max_iter": 3} if solver == "iis" else {}
    pair = [tasks.documents(rows, classes=4, lengths=100, seed=seed) for rows in (5_000, 50_000)]
    fits = [partial(fit_maxent, task.X, task.labels, **options) for task in pair]
    return [[task.X.nnz for task in pair], side_by_side(*fits), list(map(peak_megabytes, fits))]


def _grown(solver: str) -> Row:
    """The mean of three draws, since some need more Hessian products than others."""
    costs = np.mean([_costs(solver, seed) for seed in range(3)], axis=0)
    (nnz, more_nnz), (seconds, more_seconds), (memory, more_memory) = costs
    return (
        solver,
        f"{nnz:,.0f} → {more_nnz:,.0f} ({more_nnz / nnz:.1f}×)",
        f"{duration(seconds)} → {duration(more_seconds)} ({more_seconds / seconds:.1f}×)",
        f"{memory:.0f} → {more_memory:.0f} MB ({more_memory / memory:.1f}×)",
    )


def growth(*solvers: str) -> None:
    title = "Ten times the documents and the vocabulary, with 100 values of f#"
    header = "solver", "non-zeros", "time", "peak memory"
    print_table(title, header, map(_grown, solvers or ("newton", "iis")))


def _scored(name: str) -> Row:
    task = REAL[name]()
    model = fit_maxent(task.X, task.labels, **task.options)
    right = int(np.sum(model.predict(task.X_test) == task.labels_test))
    n, commonest = len(task.labels_test), max(Counter(task.labels_test).values())
    return name, f"{right:,} of {n:,}", f"{right / n:.1%}", f"{commonest / n:.1%}"


def accuracy(*names: str) -> None:
    header = "task", "right", "accuracy", "commonest class"
    print_table("Held-out accuracy", header, map(_scored, _runnable(names or REAL)))


SECTIONS: dict[str, Callable[..., None]] = {
    "optimum": optimum,
    "iis": iis,
    "growth": growth,
    "accuracy": accuracy,
    "fitting": maxent_ways_in.fitting,
    "predicting": maxent_ways_in.predicting,
}


def main(arguments: list[str]) -> None:
    """Run every section, or one, or some of its rows: `optimum reviews tagging`."""
    warnings.simplefilter("ignore")  # fits are cut short on purpose
    if not arguments:
        for section in SECTIONS.values():
            section()
    elif arguments[0] in SECTIONS:
        SECTIONS[arguments[0]](*arguments[1:])
    else:
        sys.exit(f"the sections are {', '.join(SECTIONS)}")


if __name__ == "__main__":
    main(sys.argv[1:])
