"""The objective and its optimum, written out plainly and apart from the package."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.special import softmax


def losses(scores, y):
    """−log P(y_n | x_n), with all its digits where that is near 0."""
    return np.logaddexp.reduce(scores - scores[np.arange(len(y)), y, None], axis=1)


def objective(X, y, weights, bias, prior_var, weight=1):
    return np.sum(weight * losses(X @ weights + bias, y)) + np.sum(weights**2) / (2 * prior_var)


def optimum(X, y, prior_var, intercept=True, weight=1):
    """The least objective and its probabilities, by damped Newton with the whole Hessian."""
    X = X.toarray() if sparse.issparse(X) else np.asarray(X, float)
    X = X - X.mean(axis=0) if intercept else X
    precision = np.r_[np.full(X.shape[1], 1 / prior_var), [0.0] * intercept]
    X = np.c_[X, np.ones((len(X), int(intercept)))]
    same = np.eye(y.max() + 1)
    Y, weight = same[y], np.broadcast_to(weight, len(y))
    W = np.zeros((X.shape[1], Y.shape[1]))

    def value(W):
        return weight @ losses(X @ W, y) + precision @ (W**2).sum(1) / 2

    for _ in range(200):
        P = softmax(X @ W, axis=1)
        others = P @ (1 - same)  # 1 − P would cancel
        g = ((X.T * weight) @ np.where(Y, -others, P) + precision[:, None] * W).ravel()
        S = weight[:, None, None] * P[:, :, None] * np.where(same, others[:, None], -P[:, None])
        H = np.tensordot(X[:, :, None, None] * S[:, None], X, (0, 0)).transpose(0, 1, 3, 2)
        H = H.reshape(W.size, -1) + np.diag(np.repeat(precision, Y.shape[1]))
        unit = 1 / np.sqrt(np.diag(H) + 1e-300)
        step = unit * np.linalg.lstsq(H * unit * unit[:, None], -g * unit, rcond=1e-14)[0]
        if -g @ step < 1e-15 * value(W):
            break
        while value(W + step.reshape(W.shape)) > value(W) * (1 + 1e-14):
            step /= 2
        W = W + step.reshape(W.shape)
    return value(W), softmax(X @ W, axis=1)


def is_separated(X, y):
    """Whether some direction lowers no margin and raises one, by linear programming."""
    classes = np.eye(y.max() + 1)
    margins = np.array(
        [
            np.outer(x, classes[own] - c).ravel()
            for x, own in zip(X, y, strict=True)
            for c in classes
        ]
    )
    best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
    return -best.fun > 1e-7


def problem(seed, rows=60, columns=4, classes=3):
    """Non-negative features with zeros, and labels that depend on them and take every class."""
    rng = np.random.default_rng(seed)
    X = rng.random((rows, columns)) * (rng.random((rows, columns)) < 0.6)
    scores = (X - 0.3) @ rng.normal(size=(columns, classes)) * 4 / np.sqrt(columns)
    y = np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)
    y[:classes] = range(classes)
    return X, y
