"""The steps of independent subspace analysis. Labels say which group each component is in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.spatial.distance import cdist

from .._call import positive_integer
from .._input import Array

_ROUNDING = 1e-13  # Values that agree to 13 digits are constant, as in the rest of the package.
_NEGLIGIBLE = 1e-6  # A principal component this much smaller than the first is rounding error.
_RESTARTS = 20
_LEAST_GAIN = 1e-12  # Less is rounding, for which two labels could be swapped for ever.
_MOST_STEPS = 30
_SETTLED = 0.1  # A step of this share of its sampling error is the last.
_LONGEST_STEP = 0.2  # Newton's step takes the leak to be small.
_DAMPING = 0.1  # The information is 1 along a Gaussian direction, where the step would be 0 / 0.
_MOST_BUMPS, _ROWS_PER_BUMP = 60, 25
_BUMP_VARIANCE = 1 / 8  # As a share of the total variance of a white group.
_RIDGE = 1e-3


def checked_sizes(sizes: Iterable[int], name: str) -> list[int]:
    if not isinstance(sizes, Iterable):
        raise TypeError(f"{name} must list the size of each group; got {sizes!r}")
    checked = [positive_integer(size, f"each of {name}") for size in sizes]
    if not checked:
        raise ValueError(f"{name} is empty")
    return checked


def whitening(mixed: Array) -> Array:
    """The map to white principal components of the standardised columns, as many as the rank."""
    width = np.ptp(mixed, axis=0)
    varies = width > _ROUNDING * abs(mixed).max(axis=0)
    if not varies.any():
        raise ValueError("X is constant")
    centred = (mixed - mixed.mean(axis=0))[:, varies]
    scale = width[varies] * (centred / width[varies]).std(axis=0)  # Squares could overflow.
    _, values, axes = np.linalg.svd(centred / scale, full_matrices=False)
    kept = values > _NEGLIGIBLE * values[0]
    matrix: Array = np.zeros((len(width), kept.sum()))
    matrix[varies] = axes[kept].T / values[kept] / scale[:, None] * np.sqrt(len(mixed))
    return matrix


def best_partition(affinity: Array, sizes: Sequence[int], rng: np.random.Generator) -> Array:
    """Labels with the given counts that keep the most affinity within groups, by local search."""
    slots = np.repeat(np.arange(len(sizes)), sizes)
    found = [_swapped(affinity, rng.permutation(slots)) for _ in range(_RESTARTS)]
    return max(found, key=lambda labels: affinity[labels[:, None] == labels].sum())


def _swapped(affinity: Array, labels: Array) -> Array:
    """Make the best swap of two labels until none gains. The affinity has a zero diagonal."""
    while True:
        pull = affinity @ (labels[:, None] == labels)  # Of each component to each one's group.
        move = pull - np.diag(pull)[:, None]
        gain = move + move.T - 2 * affinity
        i, j = np.unravel_index(gain.argmax(), gain.shape)
        if gain[i, j] < _LEAST_GAIN:
            return labels
        labels[[i, j]] = labels[[j, i]]


def correction(sources: Array, labels: Array, rng: np.random.Generator) -> Array:
    """A matrix C such that the groups of ``sources @ C`` are nearer to independent, and white.

    ICA treats one component at a time, and leaves errors that a test of independence can see. These
    are Newton steps on the likelihood of whole groups. With phi the scores of the components y,
    G the mean of phi y', and the information J the mean of grad phi, which is made diagonal, the
    leak E between components of different groups solves J_i E_ij + E_ji = G_ij.
    """
    n, p = sources.shape
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    centres = rng.choice(n, min(_MOST_BUMPS, n // _ROWS_PER_BUMP), replace=False)
    total: Array = _whitener(sources, groups)
    for _ in range(_MOST_STEPS):
        scores, information = sources @ total, np.empty(p)
        for group in groups:
            score, slope = _score(scores[:, group], centres)
            information[group], axes = np.linalg.eigh(slope)
            scores[:, group], total[:, group] = score @ axes, total[:, group] @ axes
        moments = scores.T @ (sources @ total) / n
        information += _DAMPING
        leak = (information * moments - moments.T) / (np.outer(information, information) - 1)
        leak[labels[:, None] == labels] = 0
        total -= total @ leak.clip(-_LONGEST_STEP, _LONGEST_STEP).T
        total = total @ _whitener(sources @ total, groups)
        if abs(leak).max() < _SETTLED / np.sqrt(n):
            break
    return total


def _whitener(sources: Array, groups: Sequence[Array]) -> Array:
    """The symmetric matrix that whitens each group of centred sources by itself."""
    covariance = sources.T @ sources / len(sources)
    matrix: Array = np.zeros_like(covariance)
    for group in groups:
        variances, axes = np.linalg.eigh(covariance[np.ix_(group, group)])
        matrix[np.ix_(group, group)] = axes / np.sqrt(variances) @ axes.T
    return matrix


def _score(y: Array, centres: Array) -> tuple[Array, Array]:
    """The score phi = -grad log p at the rows of white y, and the mean of its gradient.

    It is y, the Gaussian score, plus a ridge regression on bumps at some of the rows. That needs no
    density, since E[phi b] = E[grad b] for any function b.
    """
    n, d = y.shape
    variance = _BUMP_VARIANCE * d
    bumps = np.exp(-cdist(y, y[centres], "sqeuclidean") / (2 * variance))
    means, linear = bumps.mean(axis=0), bumps.T @ y / n
    basis = bumps - means - y @ linear.T
    slopes = (means[:, None] * y[centres] - linear) / variance - linear
    weights = np.linalg.solve(basis.T @ basis / n + _RIDGE * np.eye(len(centres)), slopes)
    return y + basis @ weights, np.eye(d) + slopes.T @ weights
