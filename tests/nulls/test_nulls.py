"""Each null against its definition, and its level and power by simulation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import signal, stats

import naive
import perpend as pp
from support import assert_level, dependent_pair


def pvalues(draw, repeats, rng, **options):
    options = {"measure": "hsic", "n_resamples": 99} | options
    return np.array(
        [pp.independence_test(*draw(rng), rng=rng, **options).pvalue for _ in range(repeats)]
    )


def correlated_columns(rng, n, d):
    return rng.normal(size=(n, 1)) + 0.3 * rng.normal(size=(n, d))


INDEPENDENT = {
    "small": lambda g: g.normal(size=(2, 9)),
    "prime": lambda g: g.uniform(size=(2, 53)),
    "window": lambda g: g.normal(size=(2, 151, 2)),
    "sorted heavy tails": lambda g: (np.sort(g.standard_cauchy(40)), g.standard_cauchy(40)),
    "periodic": lambda g: (np.arange(48) % 4, g.normal(size=48)),
    "ties": lambda g: (np.arange(30) % 2, g.permutation(np.arange(30) % 3)),
    "three": lambda g: g.normal(size=(3, 25)),
    "three in one window": lambda g: g.normal(size=(3, 201)),
    "unequal widths": lambda g: [correlated_columns(g, 20, d) for d in (3, 1, 2, 3)],
}


@pytest.mark.parametrize("null", ["cyclic", "permutation"])
@pytest.mark.parametrize("case", INDEPENDENT)
def test_exact_level(rng, case, null):
    repeats = 2000 if null == "cyclic" else 600
    measure = "dcor" if case in ("prime", "sorted heavy tails") else "hsic"
    found = pvalues(INDEPENDENT[case], repeats, rng, null=null, measure=measure)
    assert_level(found, exact=case != "ties")


def test_level_of_windows_that_share_a_pass(rng):
    found = pvalues(lambda g: g.normal(size=(2, 400, 4)), 1500, rng, n_resamples=799, null="cyclic")
    assert_level(found, exact=True)


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("null", ["gamma", "bootstrap"])
def test_asymptotic_level(rng, null, count):
    found = pvalues(lambda g: g.normal(size=(count, 100)), 800, rng, null=null)
    assert_level(found, alphas=(0.05, 0.2))


@pytest.mark.filterwarnings("ignore:.*allowing for that takes the p-value")
def test_shift_level_on_time_series(rng):
    def series(g):
        return signal.lfilter([1], [1, -0.9], g.normal(size=(2, 300)))[:, 100:]

    assert np.mean(pvalues(series, 2000, rng, null="shift") <= 0.05) <= 0.07


def rotated_square(g):
    u, v = g.uniform(-1, 1, size=(2, 100))
    return u + 0.5 * v, v - 0.5 * u


def periodic_design(g):
    x = np.arange(100) % 2
    return x, g.random(100) < 0.4 + 0.2 * x


def two_of_three(g):
    x, y, z = g.normal(size=(3, 40))
    return x, y, y + 2 * z


@pytest.mark.parametrize("draw", [rotated_square, periodic_design, two_of_three])
def test_cyclic_is_as_powerful_as_uniform(draw):
    """On the same samples, so that only the resampling differs."""
    cyclic, uniform = (
        pvalues(draw, 800, np.random.default_rng(0), null=null, n_resamples=199) <= 0.05
        for null in ("cyclic", "permutation")
    )
    assert 0.2 < uniform.mean() < 0.9
    assert abs(cyclic.mean() - uniform.mean()) < 0.03


def test_no_shift_keeps_two_of_three_variables_in_line(rng):
    x, z = rng.normal(size=(2, 40))
    for variables in [(x, x, z), (x, z, x), (z, x, x)]:
        result = pp.independence_test(*variables, measure="hsic", rng=rng)
        assert result.pvalue == 1 / (result.n_resamples + 1)


@pytest.mark.parametrize(("n", "count"), [(6, 2), (4, 3)])
def test_enumeration(rng, n, count):
    variables = rng.normal(size=(count, n, 2))
    expected = naive.all_permutations(naive.hsic, *map(naive.gaussian, variables))
    result = pp.independence_test(*variables, measure="hsic")
    assert result.null == "enumeration"
    assert_allclose(np.sort(result.null_distribution), np.sort(expected[1:]), atol=1e-14)
    assert result.pvalue == np.mean(expected >= expected[0] - 1e-14)


@pytest.mark.parametrize("count", [2, 3])
def test_bootstrap_draws_each_variable_with_replacement(rng, count):
    variables = rng.normal(size=(count, 12))
    grams = [naive.gaussian(v) for v in variables]
    expected = [
        naive.hsic(*(naive.reorder(k, rng.integers(12, size=12)) for k in grams))
        for _ in range(3000)
    ]
    result = pp.independence_test(
        *variables, measure="hsic", null="bootstrap", n_resamples=3000, rng=0
    )
    assert stats.ks_2samp(result.null_distribution, expected).pvalue > 1e-4


@pytest.mark.parametrize("count", [3, 5])
def test_gamma_for_several_variables(rng, count):
    variables = rng.normal(size=(count, 60))
    mean, s = naive.pfister_moments(*map(naive.gaussian, variables))
    variance = 2 * s / 60**2
    law = stats.gamma(mean**2 / variance, scale=variance / mean)
    result = pp.independence_test(*variables, measure="hsic", null="gamma")
    assert_allclose(result.pvalue, law.sf(result.statistic), rtol=1e-9)
    assert_allclose(result.threshold(0.01), law.isf(0.01), rtol=1e-9)


def test_gamma_gives_one_pvalue_for_every_scale_of_a_measure(rng):
    x, y = dependent_pair(rng, 50)
    results = [
        pp.independence_test(x, y, measure=m, null="gamma") for m in ("dcov2", "dcov", "dcor")
    ]
    for result in results:
        assert_allclose(result.pvalue, results[0].pvalue)
        assert_allclose(result.threshold(result.pvalue), result.statistic)


@pytest.mark.parametrize("null", ["cyclic", "permutation", "bootstrap"])
def test_threshold_agrees_with_the_pvalue(rng, null):
    for _ in range(20):
        x, y = rng.permuted(np.tile(np.arange(30) % 3, (2, 1)), axis=1)
        result = pp.independence_test(x, y, measure="dcor", null=null, n_resamples=99, rng=rng)
        for alpha in (0.001, 0.05, 0.29, 0.5, min(result.pvalue, 0.99)):
            assert (result.statistic > result.threshold(alpha)) == (result.pvalue <= alpha)


@pytest.mark.parametrize("n", [8, 60, 997, 1000, 1009])
def test_resamples_are_a_minimum(rng, n):
    result = pp.independence_test(*rng.normal(size=(2, n)), measure="hsic", rng=0)
    assert result.null == "cyclic"
    assert 999 <= result.n_resamples == len(result.null_distribution) < 1100
