"""Three variables' products of features, and an interval's, against whole Gram matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import naive
import perpend as pp
from perpend.kernels import Gaussian

MANY = 4500
"""Rows enough for three Gaussian kernels to go by their features."""
DRAWS = {
    "normal": lambda g, shape: g.normal(size=shape),
    "counts": lambda g, shape: g.poisson(2, shape).astype(float),
    "sparse": lambda g, shape: g.normal(size=shape) * (g.random(shape) < 0.2),
    "cauchy": lambda g, shape: g.standard_cauchy(shape),
}


def widened(x):
    """The same distances in four columns, which only the dense route takes."""
    return np.repeat(x[:, None], 4, axis=1) / 2


def test_three_variables_are_the_formulas(rng):
    x, y, noise = rng.normal(size=(3, MANY))
    variables = x, y, np.tanh(x * y) + noise
    grams = [naive.gaussian(v, 1.5) for v in variables]
    rows = [k.mean(axis=0) for k in grams]
    joint = np.einsum("ij,ij,ij", *grams) / MANY**2
    hsic = joint - 2 * np.prod(rows, axis=0).mean() + np.prod(np.mean(rows, axis=1))
    assert_allclose(pp.hsic(*variables, kernel=Gaussian(1.5)), hsic, rtol=1e-9)
    for k, means in zip(grams, rows, strict=True):
        k -= means
        k -= means[:, None] - means.mean()
    lancaster = np.einsum("ij,ij,ij", *grams) / MANY**2
    assert_allclose(pp.lancaster(*variables, kernel=Gaussian(1.5)), lancaster, rtol=1e-9)


@pytest.mark.parametrize("measure", ["hsic", "lancaster"])
@pytest.mark.parametrize("draw", DRAWS)
def test_three_variables_as_on_the_dense_route(rng, measure, draw):
    variables = DRAWS[draw](rng, (3, MANY))
    value = getattr(pp, measure)
    expected = value(*map(widened, variables), kernel=Gaussian(2.0))
    found = value(*variables, kernel=Gaussian(2.0), n_threads=1)
    assert_allclose(found, expected, rtol=1e-7)
    assert value(*variables, kernel=Gaussian(2.0), n_threads=3) == found


@pytest.mark.parametrize(("n", "route"), [(2000, "dense"), (MANY, "low-rank")])
@pytest.mark.parametrize("measure", ["hsic", "lancaster"])
def test_rows_move_as_on_the_dense_route(rng, measure, n, route):
    variables = rng.uniform(size=(3, n))
    options = {"measure": measure, "null": "permutation", "n_resamples": 2, "rng": 0}
    options["kernel"] = Gaussian(0.3)
    found = pp.independence_test(*variables, **options)
    expected = pp.independence_test(*map(widened, variables), **options)
    assert (found.route, expected.route) == (route, "dense")
    assert_allclose(found.null_distribution, expected.null_distribution, rtol=1e-7)


@pytest.mark.parametrize("n", [400, 1500])
@pytest.mark.parametrize("draw", DRAWS)
def test_interval_is_the_formula(rng, draw, n):
    x, y = DRAWS[draw](rng, (2, n))
    y += 0.3 * x
    k, m = (naive.u_centre(naive.gaussian(v, 2.0)) for v in (x, y))
    sums = (k * m).sum(axis=1)
    cores = (sums.sum() + (n - 2) * sums) / (2 * (n - 1) * (n - 3))
    found = pp.confidence_interval(x, y, kernel=Gaussian(2.0))
    assert_allclose(found.estimate, cores.mean(), rtol=1e-8)
    assert_allclose(found.standard_error, 4 * cores.std() / np.sqrt(n), rtol=1e-8)
    dense = pp.confidence_interval(widened(x), widened(y), kernel=Gaussian(2.0))
    assert_allclose([found.low, found.high], [dense.low, dense.high], rtol=1e-7)
