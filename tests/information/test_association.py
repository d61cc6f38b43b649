"""Spearman's rho, Blomqvist's beta, tail dependence and the copula's MMD."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy import signal, special, stats

import perpend as pp
from support import assert_level, samples


@given(samples(count=3, max_width=1))
def test_two_variables_give_the_correlation_of_ranks(sample):
    expected = [stats.spearmanr(a, b).statistic for a, b in combinations(sample, 2)]
    for kind in ("both", "lower", "upper", "pairwise"):
        assert_allclose(pp.spearman(*sample[:2], kind=kind), expected[0], atol=1e-12)
    assert_allclose(pp.spearman(*sample, kind="pairwise"), np.mean(expected), atol=1e-12)


@pytest.mark.parametrize("correlation", [-0.5, 0, 0.8])
def test_normal_laws(rng, correlation):
    x, y = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], 50_000).T
    assert pp.spearman(x, y) == pytest.approx(6 / np.pi * np.arcsin(correlation / 2), abs=0.015)
    assert pp.blomqvist(x, np.exp(y)) == pytest.approx(
        2 / np.pi * np.arcsin(correlation), abs=0.015
    )


def clayton(rng, count, n):
    """Its lower tail is dependent, and its upper tail is not."""
    return (1 + rng.exponential(size=(count, n)) / rng.gamma(0.5, size=n)) ** -0.5


@pytest.mark.parametrize("count", [2, 3, 5])
def test_definitions(rng, count):
    n = 10_000
    variables = clayton(rng, count, n)
    u = (stats.rankdata(variables, axis=1) - 0.5) / n

    def in_tail(u, t):
        chance = (t**2 / 2) ** count
        most = t ** (count + 1) / (count + 1)
        return (np.maximum(t - u, 0).prod(axis=0).mean() - chance) / (most - chance)

    h = (count + 1) / (2**count - count - 1)
    upper, lower = (h * (2**count * v.prod(axis=0).mean() - 1) for v in (u, 1 - u))
    alike = np.mean((u < 0.5).all(axis=0) | (u > 0.5).all(axis=0))
    for value, expected in [
        (pp.spearman(*variables, kind="upper"), upper),
        (pp.spearman(*variables, kind="lower"), lower),
        (pp.spearman(*variables), (upper + lower) / 2),
        (pp.spearman(*variables, kind="lower", share=0.2), in_tail(u, 0.2)),
        (pp.spearman(*variables, kind="upper", share=0.2), in_tail(1 - u, 0.2)),
        (pp.tail_dependence(*variables), in_tail(u, 0.01)),
        (pp.tail_dependence(*variables, tail="upper"), in_tail(1 - u, 0.01)),
        (pp.blomqvist(*variables), (alike - 2 ** (1 - count)) / (1 - 2 ** (1 - count))),
    ]:
        assert_allclose(value, expected, atol=2e-4)
    assert pp.tail_dependence(*variables) > 0.5 > 0.1 > pp.tail_dependence(*variables, tail="upper")


@pytest.mark.parametrize("n", [36, 900])
@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_tied_rows_share_the_scores_of_their_ranks(rng, n, decimals):
    x, y = (rng.normal(size=n) + rng.normal(size=(2, n))).round(decimals)
    middles = np.arange(n) + 0.5

    def correlation(by_rank, *variables):
        scores = [[by_rank[np.sort(v) == each].mean() for each in v] for v in variables]
        return np.corrcoef(scores)[0, 1]

    tail = np.maximum(np.sqrt(n) - middles, 0)
    assert_allclose(pp.blomqvist(x, y), correlation(middles < n / 2, x, y))
    assert_allclose(pp.tail_dependence(x, y), correlation(tail, x, y))
    assert_allclose(pp.tail_dependence(x, y, tail="upper"), correlation(tail, -x, -y))


@pytest.mark.parametrize("measure", [pp.spearman, pp.blomqvist, pp.tail_dependence])
def test_ties_count_for_no_dependence(measure):
    x, y, z = np.indices((3, 4, 5)).reshape(3, -1)
    assert abs(measure(x, y, z)) < 1e-12
    assert_allclose(measure(x, x, x**2), 1)


def test_copula_mmd_is_the_distance_from_the_uniform_law(rng):
    variables = clayton(rng, 3, 500)
    u = (stats.rankdata(variables, axis=1) - 0.5) / 500
    s = 0.3 * np.sqrt(2)
    own = np.exp(-(((u[:, :, None] - u[:, None]) / s) ** 2).sum(axis=0)).mean()
    cross = (s * np.sqrt(np.pi) / 2 * (special.erf(u / s) + special.erf((1 - u) / s))).prod(axis=0)
    uniform = (s * np.sqrt(np.pi) * special.erf(1 / s) + s**2 * np.expm1(-1 / s**2)) ** 3
    expected = np.sqrt(own - 2 * cross.mean() + uniform)
    assert_allclose(pp.copula_mmd(*variables, sigma=0.3), expected, rtol=1e-4)


@pytest.mark.parametrize("measure", ["spearman", "blomqvist", "copula_mmd"])
def test_tests_see_either_sign(rng, measure):
    x, noise = rng.normal(size=(2, 100))
    value = getattr(pp, measure)(x, noise - 2 * x)
    result = pp.independence_test(x, noise - 2 * x, measure=measure, rng=rng)
    assert result.pvalue < 0.002
    assert_allclose(result.statistic, abs(value))
    assert_allclose(pp.pairwise(np.c_[x, noise - 2 * x], measure)[0, 1], value)


@pytest.mark.parametrize("options", [{}, {"null": "permutation"}, {"null": "shift"}, {"lags": 2}])
@pytest.mark.parametrize("measure", ["spearman", "blomqvist", "tail_dependence"])
def test_the_statistic_and_the_threshold_are_sizes(rng, measure, options):
    x, y = signal.lfilter([1], [1, -0.8], rng.normal(size=(2, 600)))
    up, down = (
        pp.independence_test(x, sign * (x + y), measure=measure, rng=0, **options)
        for sign in (1, -1)
    )
    for result in (up, down):
        assert min(result.statistic, result.null_distribution.min()) >= 0
        assert (result.statistic > result.threshold(0.05)) == (result.pvalue <= 0.05)
    assert up.pvalue < 0.05
    assert measure == "tail_dependence" or down.pvalue == up.pvalue


@pytest.mark.parametrize("measure", ["spearman", "blomqvist", "tail_dependence", "copula_mmd"])
def test_level(rng, measure):
    def pvalue():
        variables = rng.normal(size=(3, 40)).round(1)
        return pp.independence_test(
            *variables, measure=measure, null="cyclic", n_resamples=19, rng=rng
        ).pvalue

    assert_level([pvalue() for _ in range(700)], exact=False, alphas=(0.05, 0.2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"share": 0}, r"share must be in \(0, 1\]"),
        ({"kind": "pairwise", "share": 0.5}, "takes no share"),
        ({"kind": "mean"}, "kind must be one of 'both'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        pp.spearman([1, 2, 3], [1, 3, 2], **options)
