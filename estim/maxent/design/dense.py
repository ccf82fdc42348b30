"""The designs of a dense matrix, whose columns are centred and decorrelated."""

from typing import Any

import numpy as np

from estim.inputs.examples import require_one_scale
from estim.inputs.numbers import Array
from estim.maxent.design.variables import Design

FEW_COLUMNS = 128  # up to here it costs nothing to decorrelate them
MANY_COLUMNS = 2048  # from here the eigenvectors cost more than they save


def _centred(X: Array, centre: Array, intercept: bool, dtype: Any) -> Array:
    n, d = X.shape
    A = np.empty((n, d + intercept), dtype, order="F" if X.flags.f_contiguous else "C")
    np.subtract(X, centre, out=A[:, :d])
    A[:, d:] = 1
    return A


def _weights_and_bias(w: Array, centre: Array) -> tuple[Array, Array]:
    d = len(centre)
    return w[:d], w[d:].sum(axis=0) - centre @ w[:d]


def in_single_precision(
    X: Array, sample: Array, precision: float, intercept: bool
) -> Design | None:
    """X centred, in single precision, seen along the principal axes of a sample of its rows."""
    n, d = X.shape
    centre = sample.mean(axis=0) if intercept else np.zeros(d)
    sample = sample - centre
    squares = np.einsum("nd,nd->d", sample, sample) / len(sample)
    flat = X.ravel("K")
    if max(n * squares.sum(), flat @ flat / 1e4) > 1e10 * precision:
        return None  # rounding would outweigh the prior
    rotation = None
    if d <= FEW_COLUMNS or (d <= min(n, MANY_COLUMNS) and _correlated(sample, squares)):
        rotation = np.eye(d + intercept)
        squares, rotation[:d, :d] = np.linalg.eigh(sample.T @ sample / len(sample))
    free = np.zeros(int(intercept))
    return Design(
        X,
        lambda rows: _centred(X[rows], centre, intercept, np.float32),
        np.append(np.full(d, precision), free),
        lambda u, _: _weights_and_bias(u if rotation is None else rotation @ u, centre),
        np.float32,
        rotation,
        np.append(np.maximum(squares, 0), free + 1),
    )


def _correlated(A: Array, squares: Array) -> bool:
    """Estimate tr(G²) / tr(G) for the correlations G: it is 1 + D/N for independent columns."""
    scale = _inverse_root(squares * len(A))
    z = A @ (scale[:, None] * np.random.default_rng(0).standard_normal((len(scale), 4)))
    return bool(np.sum((z.T @ A * scale) ** 2) > 3 * (1 + len(scale) / len(A)) * np.sum(z**2))


def _inverse_root(squares: Array) -> Array:
    return 1 / np.sqrt(np.where(squares > 0, squares, np.inf))


def _usual(deviations: Array) -> Array:
    """Each column's median size, among the entries that are not 0."""
    sizes = np.sort(np.abs(deviations), axis=0)
    middle = (np.count_nonzero(sizes == 0, axis=0) + len(sizes) - 1) // 2
    usual = sizes[middle, np.arange(sizes.shape[1])]
    return np.where(usual > 0, usual, np.inf)


def whitened(X: Array, precision: float, intercept: bool) -> Design:
    """X centred, scaled and decorrelated, which makes any offsets and units harmless."""
    n, d = X.shape
    # Any typical value will do, as the bias is decorrelated too. A mean need not be typical.
    sample = np.sort(X[:: n // 100 + 1], axis=0)
    middle = sample[len(sample) // 2]
    centre = middle if intercept else np.zeros(d)
    A = _centred(X, centre, intercept, np.float64)
    prior = np.append(np.full(d, precision), np.zeros(int(intercept)))
    if precision:  # what the prior outweighs can be lost without harm
        require_one_scale(X, np.maximum(_usual(sample - middle), precision**0.5))
    scale = _inverse_root(np.einsum("nd,nd->d", A, A) + prior)
    A *= scale
    prior = prior * scale * scale

    def restore(u: Array) -> tuple[Array, Array]:
        return _weights_and_bias(scale[:, None] * u, centre)

    if d > max(FEW_COLUMNS, min(n, MANY_COLUMNS)):
        return Design(A, A.__getitem__, prior, lambda u, _: restore(u))
    # T makes Tᵀ(AᵀA + prior)T the identity, and then Tᵀ prior T diagonal.
    squares, T = np.linalg.eigh(A.T @ A + np.diag(prior))
    if squares.min(initial=1) > 1e-10:
        T /= np.sqrt(squares)
    else:  # squaring has lost too many digits
        R = np.linalg.qr(np.vstack([A, np.diag(np.sqrt(prior))]), mode="r")
        _, lengths, Vt = np.linalg.svd(R)
        # Under a prior no direction is empty, so only what rounding has swamped is dropped.
        real = lengths > (1e-15 if precision else 1e-13) * lengths[0]
        T = Vt[real].T / lengths[real]
    _, roots, rotation = np.linalg.svd(np.sqrt(prior)[:, None] * T)
    T = T @ rotation.T
    A = (T.T @ A.T).T
    return Design(A, A.__getitem__, roots**2, lambda u, _: restore(T @ u))
