"""Confidence intervals where the dependence rests on a few rows."""

import numpy as np
import pytest

import perpend as pp

SHAPES = {
    "5% flags": lambda latent: 1.0 * (latent > 1.645),
    "2% flags": lambda latent: 1.0 * (latent > 2.054),
    "amounts": lambda latent: np.maximum(latent - 1.282, 0),
}
OPTIONS = {"hsic": {"kernel": pp.kernels.Gaussian(1)}, "hoeffding": {}}


def pool_of(rng, shape):
    return SHAPES[shape](rng.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], 20_000).T)


@pytest.mark.filterwarnings("ignore:.*constant")
@pytest.mark.parametrize("measure", list(OPTIONS))
@pytest.mark.parametrize("shape", list(SHAPES))
def test_coverage_with_rare_events(rng, shape, measure):
    pool, options = pool_of(rng, shape), OPTIONS[measure]
    truth = getattr(pp, measure)(*pool, **options)
    draws = (pool[:, rng.integers(20_000, size=200)] for _ in range(300))
    found = [pp.confidence_interval(*each, measure=measure, **options) for each in draws]
    assert np.mean([each.low <= truth <= each.high for each in found]) >= 0.9


@pytest.mark.parametrize("measure", list(OPTIONS))
def test_many_events_give_the_normal_interval(rng, measure):
    x, y = pool_of(rng, "5% flags")[:, :5000]
    found = pp.confidence_interval(x, y, measure=measure, **OPTIONS[measure])
    assert found.high - found.low == pytest.approx(2 * 1.96 * found.standard_error, rel=0.05)


def weighted_hoeffding(weights, variables):
    """Phi^2 of the checkerboard up to a constant, where rows have these probabilities."""
    kernel, means = 1, 1
    for x in variables:
        tied = x == x[:, None]
        w = tied @ weights
        v = (x < x[:, None]) @ weights + w / 2
        kernel = kernel * (1 - np.maximum.outer(v, v) - tied * w / 6)
        means = means * (1 - v**2 - w**2 / 12) / 2
    return weights @ kernel @ weights - 2 * weights @ means + 3.0 ** -len(variables)


@pytest.mark.parametrize("decimals", [0, 1, 9])
@pytest.mark.parametrize("count", [2, 3])
def test_hoeffdings_error_is_the_infinitesimal_jackknife(rng, count, decimals):
    n, step = 70, 1e-5
    variables = (rng.normal(size=n) + rng.normal(size=(count, n))).round(decimals)
    even = np.full(n, 1 / n)
    influence = [
        weighted_hoeffding(even + move, variables) - weighted_hoeffding(even - move, variables)
        for move in step * (np.eye(n) - even)
    ]
    found = pp.confidence_interval(*variables, measure="hoeffding")
    unit = found.estimate / weighted_hoeffding(even, variables)
    expected = unit * np.std(influence) / (2 * step) / np.sqrt(n)
    assert found.standard_error == pytest.approx(expected, rel=1e-6)
