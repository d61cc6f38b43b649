"""The dense route against the definitions, on both sides of each of its switches."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import naive
import perpend as pp
from perpend.kernels import Discrete, Distance, Gaussian
from support import dependent_pair

# Around a vector, a group of diagonals, the sampled median and a tile; odd and even.
SIZES = [4, 5, 7, 8, 9, 16, 17, 18, 63, 64, 65, 239, 240, 241, 482, 701]
FORMS = [{"unbiased": u, "normalize": v} for u in (False, True) for v in (False, True)]


def sigma_of(x):
    return pp.independence_test(x, x, measure="hsic", n_resamples=1, null="cyclic").kernels[0].sigma


def test_check_values():
    x, y = np.arange(1, 9), [2, 1, 5, 3, 8, 4, 7, 6]
    assert pp.hsic(x, y) == pytest.approx(0.0532485915, abs=1e-10)
    assert pp.hsic(x, y, unbiased=True) == pytest.approx(0.0337098189, abs=1e-10)
    assert pp.dcov2(x, y) == pytest.approx(1.78125, abs=1e-13)
    gamma = pp.independence_test(x, y, measure="hsic", null="gamma")
    assert gamma.pvalue == pytest.approx(0.0830019551, abs=1e-10)


@pytest.mark.parametrize("n", SIZES)
def test_hsic(rng, n):
    x, y = dependent_pair(rng, n, 3, 1)
    for form in FORMS:
        expected = naive.hsic(naive.gaussian(x), naive.gaussian(y), **form)
        assert_allclose(pp.hsic(x, y, **form), expected, rtol=1e-11, atol=1e-14)


@pytest.mark.parametrize("width", range(1, 9))
def test_hsic_with_and_without_unrolled_columns(rng, width):
    x, y = dependent_pair(rng, 251, width, width)
    assert_allclose(pp.hsic(x, y), naive.hsic(naive.gaussian(x), naive.gaussian(y)), rtol=1e-11)


@pytest.mark.parametrize("n", [2, 3, 10, 101, 250])
@pytest.mark.parametrize("count", [3, 4, 6])
def test_joint_hsic(rng, n, count):
    variables = [rng.normal(size=(n, 1 + m % 3)) for m in range(count)]
    grams = [naive.gaussian(v) for v in variables]
    for normalize in (False, True):
        expected = naive.hsic(*grams, normalize=normalize)
        assert_allclose(pp.hsic(*variables, normalize=normalize), expected, rtol=1e-11)
    assert pp.hsic(*[variables[0]] * count, normalize=True) == 1


@pytest.mark.parametrize("exponent", [0.01, 0.5, 1, 1.3, 2])
@pytest.mark.parametrize("widths", [(1, 1), (1, 4), (5, 2)])
def test_distance_measures(rng, exponent, widths):
    x, y = dependent_pair(rng, 90, *widths)
    x[:5] = x[5:10]
    for unbiased in (False, True):
        for function, normalize in [(pp.dcov2, False), (pp.dcor2, True)]:
            expected = naive.dcov2(x, y, exponent, unbiased=unbiased, normalize=normalize)
            assert_allclose(function(x, y, exponent=exponent, unbiased=unbiased), expected, 1e-9)
    assert_allclose(pp.dcov(x, y, exponent=exponent) ** 2, pp.dcov2(x, y, exponent=exponent))
    assert_allclose(pp.dcor(x, y, exponent=exponent) ** 2, pp.dcor2(x, y, exponent=exponent))
    assert_allclose(pp.hsic(x, y, kernel=Distance(exponent)), pp.dcov2(x, y, exponent=exponent))


@pytest.mark.parametrize("columns", [31, 32, 129, 300])
@pytest.mark.parametrize("n", [11, 200, 501])
def test_many_columns(rng, n, columns):
    x, y = dependent_pair(rng, n, columns, 2)
    x[1] = x[0]
    x[3] = x[2] + 1e-9
    x[n // 2 :] += 1e3
    assert_allclose(pp.hsic(x, y), naive.hsic(naive.gaussian(x), naive.gaussian(y)), rtol=1e-9)
    assert_allclose(pp.dcov2(x, y, exponent=0.5), naive.dcov2(x, y, 0.5), rtol=1e-10)


@pytest.mark.parametrize("sigma", [1e-200, 1e-3, 0.05, 30, 1e4])
def test_extreme_bandwidths(rng, sigma):
    x, y = dependent_pair(rng, 80, 2, 2)
    shifted = np.eye(80) if sigma < 1e-100 else np.expm1(-naive.distances(x, 2) / (2 * sigma**2))
    expected = naive.hsic(shifted, naive.gaussian(y))
    assert_allclose(pp.hsic(x, y, kernel=[Gaussian(sigma), None]), expected, rtol=1e-7)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, shape: rng.normal(size=shape),
        lambda rng, shape: rng.standard_cauchy(size=shape),
        lambda rng, shape: rng.integers(3, size=shape),
        lambda rng, shape: np.sort(rng.lognormal(size=shape), axis=0) * (rng.random(shape) < 0.3),
    ],
)
@pytest.mark.parametrize(
    "shape",
    [
        *[(20, 1), (91, 1), (92, 1), (3001, 1)],
        *[(5, 2), (63, 2), (64, 2), (2048, 3)],
        *[(193, 2), (383, 2), (384, 2), (299, 40)],  # Around a stripe, and a second sieve.
    ],
)
def test_median_rule_is_exact(rng, draw, shape):
    x = draw(rng, shape)
    assert_allclose(sigma_of(x), naive.median_sigma(x), rtol=1e-14)


def test_median_that_falls_between_two_tied_values():
    x = np.repeat([0.0, 1, 10], [300, 300, 150])  # 90,000 gaps of 1, and 90,000 larger ones.
    assert_allclose(sigma_of(x), np.sqrt((1 + 81) / 4), rtol=1e-14)


def test_median_rule_past_2048_rows(rng):
    x = rng.integers(50, size=(2500, 3)) * [1, 2.5, 0.1]
    spaced = x[np.lexsort(x.T[::-1])][np.arange(2048) * 2499 // 2047]
    assert_allclose(sigma_of(x), naive.median_sigma(spaced), rtol=1e-14)
    assert sigma_of(x) == sigma_of(rng.permutation(x))


def test_discrete_kernel_compares_whole_rows(rng):
    x, y = rng.integers(3, size=(70, 2)), rng.normal(size=70).round()
    expected = naive.hsic(naive.discrete(x), naive.discrete(y))
    assert_allclose(pp.hsic(x, y, kernel=Discrete()), expected, rtol=1e-12)


def test_a_label_counts_as_a_typical_numeric_column(rng):
    numbers, y = dependent_pair(rng, 70, 2)
    labels = rng.choice(["a", "b", "c"], size=70)
    frame = pd.DataFrame({"u": numbers[:, 0], "label": labels, "v": numbers[:, 1]})
    squared = naive.distances(numbers, 2) + naive.median_sigma(numbers) ** 2 * (
        1 - naive.discrete(labels)
    )
    assert_allclose(pp.dcov2(frame, y), naive.hsic(np.sqrt(squared), naive.distances(y)))
    gram = np.exp(-squared / np.median(squared[squared > 0]))
    assert_allclose(pp.hsic(frame, y), naive.hsic(gram, naive.gaussian(y)))


def test_precomputed_matrices(rng):
    x, y = dependent_pair(rng, 75, 2, 2)
    k, d = naive.gaussian(x), naive.distances(x)
    assert_allclose(pp.hsic(pp.Gram(k), y), pp.hsic(x, y))
    assert_allclose(pp.hsic(pp.Gram(k), y, x), pp.hsic(x, y, x))
    assert_allclose(pp.dcov(pp.Distances(d), y, exponent=0.5), pp.dcov(x, y, exponent=0.5))
    assert_allclose(pp.dcor(pp.Distances(d * 1e-200), y), pp.dcor(x, y))
    for wrap, matrix in [(pp.Gram, k), (pp.Distances, d)]:
        both = wrap(matrix), pp.Gram(naive.gaussian(y))
        assert_allclose(pp.dcov2(*both), 4 * pp.hsic(*both))


@pytest.mark.parametrize(
    "n", [6, 23, 24, 32, 36, 40, 50, 54, 72, 97, 100, 120, 160, 192, 200, 240, 256, 331]
)
@pytest.mark.parametrize("widths", [(1, 2), (60, 1)])
def test_every_shift(rng, n, widths):
    """Without an FFT, with each radix first and last at each width of vector, and with padding."""
    x, y = dependent_pair(rng, n, *widths)
    k, gram = naive.gaussian(x), naive.gaussian(y)
    for form in FORMS[::3]:
        result = pp.independence_test(x, y, measure="hsic", null="shift", **form)
        rolled = (np.roll(gram, (-s, -s), (0, 1)) for s in range(n))
        expected = [naive.hsic(k, each, **form) for each in rolled]
        assert_allclose([result.statistic, *result.null_distribution], expected, atol=1e-13)


@pytest.mark.parametrize("n", [1000, 1080, 1200, 1250, 1500, 2000, 3000, 3600])
def test_shifts_at_round_sizes(rng, n):
    """Whole vectors need no padding. The longer transforms split into blocks that fit the cache."""
    x, y = dependent_pair(rng, n, 2, 2)
    found = pp.independence_test(x, y, measure="hsic", null="shift").null_distribution
    for s in (1, 7, n // 2, n - 1):
        assert_allclose(found[s - 1], pp.hsic(x, np.roll(y, -s, axis=0)), atol=1e-14)


@pytest.mark.parametrize(
    ("n", "resamples", "width"),
    [
        *[(1500, 30, 2), (1500, 200, 2), (1531, 999, 2), (1024, 99, 2), (1200, 999, 2)],
        (12_000, 199, 4),  # Just too short for the diagonals to be cut into tiles.
        (13_003, 30, 40),
        (18_001, 30, 4),  # The last row is too short a tile, and joins the one before.
        (21_001, 999, 4),
    ],
)
def test_a_window_of_shifts_is_part_of_the_whole_cycle(rng, n, resamples, width):
    x, y = dependent_pair(rng, n, 2, width)
    window, whole = (
        pp.independence_test(x, y, measure="hsic", n_resamples=count, rng=1)
        for count in (resamples, n - 1)
    )
    assert len(window.null_distribution) == resamples
    assert_allclose(window.statistic, whole.statistic, atol=1e-14)
    gaps = np.abs(window.null_distribution[:, None] - whole.null_distribution)
    assert gaps.min(axis=1).max() < 1e-14


@pytest.mark.parametrize("n", [383, 384, 397])
@pytest.mark.parametrize("windows", [2, 5])
def test_further_windows_are_whole_cycles(rng, n, windows):
    """On both sides of sharing a pass. With one marked row in y, the score says which row of x it
    meets, and in a whole cycle it meets each once."""
    x, y = rng.normal(size=(n, 4)), np.zeros((n, 4))
    y[0] = 1
    k, gram = naive.gaussian(x), naive.gaussian(y)
    centred = k - k.mean(0) - k.mean(1)[:, None] + k.mean()
    expected = np.diag(centred) * 2 * (1 - gram[0, 1]) / n**2
    options = {"measure": "hsic", "null": "cyclic", "n_resamples": windows * n - 1, "rng": 0}
    one, two = (pp.independence_test(x, y, n_threads=count, **options) for count in (1, 2))
    assert one.route == "dense"
    assert_allclose(one.statistic, naive.hsic(k, gram), atol=1e-14)
    scores = np.append(one.statistic, one.null_distribution).reshape(windows, n)
    assert_allclose(np.sort(scores), np.tile(np.sort(expected), (windows, 1)), atol=1e-14)
    assert len({tuple(np.argsort(window)) for window in scores}) == windows
    assert np.array_equal(one.null_distribution, two.null_distribution)


@pytest.mark.parametrize("count", [3, 4])
def test_shifts_of_several_variables_are_pairings(rng, count):
    variables = rng.normal(size=(count, 4))
    possible = naive.all_permutations(naive.hsic, *map(naive.gaussian, variables))
    result = pp.independence_test(*variables, measure="hsic", null="cyclic", n_resamples=99, rng=0)
    assert np.abs(result.null_distribution[:, None] - possible).min(axis=1).max() < 1e-14
