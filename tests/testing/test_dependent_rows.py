"""Rows that are not independent: series, and shared trends and seasons."""

import re
import warnings
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import signal
from sklearn import datasets

import perpend as pp

pytestmark = pytest.mark.filterwarnings("ignore:.*allowing for that takes the p-value")

N = 120
TIME = np.arange(N)
# These nulls are approximate. A level of 10% passes this bound about once in 20 runs, and one of
# 6% fails it once in 70.
REPEATS, MOST_REJECTED = 800, 0.08


def autoregressive(rng, coefficient, k=2, n=N):
    return signal.lfilter([1], [1, -coefficient], rng.normal(size=(k, n + 200)))[:, 200:]


def rejected(test, draw, rng, repeats=REPEATS, **options):
    pvalues = [test(*draw(rng), n_resamples=119, rng=rng, **options).pvalue for _ in range(repeats)]
    return np.mean(np.array(pvalues) <= 0.05)


UNRELATED = {
    "slow": lambda rng: autoregressive(rng, 0.9),
    "slow under noise": lambda rng: autoregressive(rng, 0.97) / 4 + rng.normal(size=(2, N)),
    "regimes": lambda rng: (
        np.take_along_axis(
            rng.normal(size=(2, N + 1)), (rng.random((2, N)) < 0.06).cumsum(axis=1), axis=1
        )
        + rng.normal(size=(2, N)) / 2
    ),
    "random walks": lambda rng: rng.normal(size=(2, N)).cumsum(axis=1),
    "alternating": lambda rng: autoregressive(rng, -0.8),
    "counts": lambda rng: rng.poisson(5 * np.exp(0.3 * autoregressive(rng, 0.85))),
    "turbulent spells": lambda rng: rng.normal(size=(2, N)) * np.exp(autoregressive(rng, 0.9) / 3),
    "labels": lambda rng: np.where(autoregressive(rng, 0.9) > 0, "up", "down"),
    "three": lambda rng: autoregressive(rng, 0.8, 3),
    "bootstrap": lambda rng: rng.normal(size=(2, N))[:, rng.integers(N, size=N)],
    "join": lambda rng: np.repeat(rng.normal(size=(2, N // 4)).round(4), 4, axis=1),
}


@pytest.mark.filterwarnings("ignore:.* is constant")
@pytest.mark.parametrize("kind", UNRELATED)
def test_level_of_the_default_null(rng, kind):
    assert rejected(pp.independence_test, UNRELATED[kind], rng, measure="hsic") <= MOST_REJECTED


def test_level_of_the_default_test(rng):
    assert rejected(pp.independence_test, UNRELATED["slow"], rng) <= MOST_REJECTED


def test_level_of_a_measure_that_reorders_the_rows(rng):
    assert rejected(pp.independence_test, UNRELATED["slow"], rng, measure="nfsic") <= MOST_REJECTED


SAMPLES = {
    "one series": lambda rng: np.split(autoregressive(rng, 0.9, 1, 2 * N)[0], [200]),
    "two series": lambda rng: autoregressive(rng, 0.6),
    "two short series": lambda rng: autoregressive(rng, 0.95),
    "bootstrap": lambda rng: [row[rng.integers(N, size=N)] for row in rng.normal(size=(2, N))],
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_level_for_samples(rng, kind):
    assert rejected(pp.two_sample_test, SAMPLES[kind], rng, measure="mmd") <= MOST_REJECTED


SHARED = {
    "line": lambda rng: TIME / 40 + rng.normal(size=(2, N)),
    "drift": lambda rng: (0.3 + rng.normal(size=(2, N))).cumsum(axis=1),
    "growth": lambda rng: np.exp(TIME / 40 + rng.normal(size=(2, N)) / 5),
    "weekends": lambda rng: 2 * (TIME % 7 > 4) + TIME / 40 + rng.normal(size=(2, N)),
    "two years": lambda rng: 3 * np.sin(TIME * 4 * np.pi / N) + rng.normal(size=(2, N)),
    "uneven season": lambda rng: 2 * np.sin(TIME / 1.7) + autoregressive(rng, 0.5),
}


def shifted_or_refused(draw, rng, repeats, **options):
    """How many tests reject, and how many refuse."""
    found, refusals = 0, []
    for _ in range(repeats):
        try:
            result = pp.independence_test(*draw(rng), null="shift", rng=rng, **options)
            found += result.pvalue <= 0.05
        except ValueError as error:
            refusals.append(str(error))
    assert all(re.search(r"share a season of [\d.]+ rows.* as given", text) for text in refusals)
    return found, len(refusals)


@pytest.mark.parametrize("kind", SHARED)
def test_level_of_series_that_share_only_a_pattern(rng, kind):
    found, refused = shifted_or_refused(SHARED[kind], rng, REPEATS, measure="hsic")
    assert found + refused <= MOST_REJECTED * REPEATS


@pytest.mark.parametrize("options", [{"null": "block"}, {"lags": 2}], ids=str)
def test_level_of_blocks_of_series_that_share_only_a_drift(rng, options):
    assert (
        rejected(pp.independence_test, SHARED["drift"], rng, measure="dcor", **options)
        <= MOST_REJECTED
    )


@pytest.mark.parametrize("options", [{"null": "shift"}, {"null": "block"}, {"lags": 2}], ids=str)
def test_a_dependence_beside_a_shared_pattern_is_found(rng, options):
    x, y = SHARED["weekends"](rng) + 2 * rng.normal(size=N)
    result = pp.independence_test(x, y, measure="dcor", rng=0, **options)
    assert result.pvalue < 0.02
    assert_allclose(result.statistic, pp.dcor(x, y))
    assert result.statistic > result.threshold(0.02)


def test_labels_that_share_a_season_hold_the_level_or_are_refused(rng):
    def draw(rng):
        return np.where(SHARED["uneven season"](rng) > 0, "high", "low")

    found, refused = shifted_or_refused(draw, rng, 100)
    assert found <= 8
    assert refused > 0


def test_labels_that_share_a_faint_season_hold_the_level_or_are_refused(rng):
    def draw(rng):
        return np.where(np.sin(TIME * np.pi / 3.5) + rng.normal(size=(2, N)) > 0, "high", "low")

    assert shifted_or_refused(draw, rng, REPEATS, measure="dcor")[0] <= MOST_REJECTED * REPEATS


def test_dependent_labels_are_not_refused_for_a_season_of_chance(rng):
    def draw(rng):
        x, noise = autoregressive(rng, 0.5)
        return x, np.where(x + noise / 2 > 0, "up", "down")

    assert shifted_or_refused(draw, rng, 200, measure="dcor")[0] >= 198


ORDERED = {
    "sorted by x": lambda rng: (TIME, np.sin(TIME / 3) + rng.normal(size=N) / 4),
    "sorted by a third": lambda rng: np.sort(rng.normal(size=N)) + rng.normal(size=(2, N)) / 2,
    "grouped by a third": lambda rng: np.repeat([0, 4, 2], N // 3) + rng.normal(size=(2, N)),
    "in groups that drift": lambda rng: (
        np.repeat([0, 6, 1], N // 3) + autoregressive(rng, 0.4) + TIME % (N // 3) / 20
    ),
    "grouped by x": lambda rng: (
        np.repeat(rng.normal(size=20), 6) + [[0], [0.3]] * rng.normal(size=N)
    ),
    "a ring in order": lambda rng: (np.cos(TIME * 2 * np.pi / N), np.sin(TIME * 2 * np.pi / N)),
    "related series": lambda rng: autoregressive(rng, 0.8).cumsum(axis=0),
    "zero together": lambda rng: rng.lognormal(size=(2, N)) * (rng.random(N) < 0.5),
    "a function of a count": lambda rng: (k := rng.integers(40, size=N), (k - 20) ** 2),
}


@pytest.mark.parametrize("kind", ORDERED)
def test_true_findings_stand(rng, kind):
    assert rejected(pp.independence_test, ORDERED[kind], rng, 40) >= 0.9


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine])
def test_tables_in_their_usual_order_keep_their_findings(load):
    table = load(as_frame=True).frame.astype({"target": "category"})
    pairs = [(table[a], table[b]) for a, b in combinations(table, 2)]
    strong = [pair for pair in pairs if pp.dcor(*pair) > 0.5]
    found = [pp.independence_test(*pair, rng=0).pvalue <= 0.05 for pair in strong]
    assert np.mean(found) >= 0.95


def test_a_difference_between_series_is_found(rng):
    def draw(rng):
        return autoregressive(rng, 0.5, n=200) + np.array([[0], [1]])

    assert rejected(pp.two_sample_test, draw, rng, 40) >= 0.9
    a, b = autoregressive(rng, 0.95)
    assert pp.two_sample_test(a, b + 100, rng=0).pvalue <= 0.05


def test_independent_rows_keep_the_exact_null(rng):
    for draw in (rng.normal, rng.standard_cauchy, lambda size: rng.random(size) < 0.05):
        pairs = [draw(size=(2, 200)) for _ in range(100)]
        for test in (pp.independence_test, pp.two_sample_test):
            nulls = [test(*pair, n_resamples=19, rng=0).null for pair in pairs]
            assert nulls.count("cyclic") >= 97


def test_the_warning_speaks_only_of_a_changed_verdict(rng):
    verdicts = set()
    for _ in range(30):
        x, y = autoregressive(rng, 0.9)
        y += rng.choice([0, 3]) * x
        shuffled = pp.independence_test(x, y, null="cyclic", rng=0)
        with warnings.catch_warnings(record=True, action="always") as caught:
            result = pp.independence_test(x, y, rng=0)
        changed = shuffled.pvalue <= 0.05 < result.pvalue
        assert len(caught) == changed
        assert result.pvalue >= shuffled.pvalue
        assert result.null == "shift" or result.pvalue == shuffled.pvalue
        assert (result.statistic > result.threshold()) == (result.pvalue <= 0.05)
        verdicts.add(changed)
    assert verdicts == {False, True}


def test_a_long_memory_under_noise_shows_in_many_rows(rng):
    slow = np.repeat(autoregressive(rng, 0.5, n=30), 1000, axis=1)
    x, y = slow + rng.normal(size=slow.shape)
    assert pp.independence_test(x, y, measure="hsic", rng=0).null == "shift"
