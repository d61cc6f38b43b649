"""The measures beyond HSIC and distance covariance, against their definitions."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import naive
import perpend as pp
from perpend.kernels import Distance, Gaussian, Linear
from support import assert_level, dependent_pair, samples

scalars = samples(max_width=1)


def test_check_values():
    x, y = np.arange(1, 9), [2, 1, 5, 3, 8, 4, 7, 6]
    found = [pp.hoeffding(x, y, estimator=e) for e in ("plugin", "adjusted", "checkerboard")]
    assert_allclose(found, [0.4281616211, 0.6031746032, 0.5535888672], atol=1e-10)
    assert pp.schweizer_wolff(x, y) == pytest.approx(0.7678571429, abs=1e-10)
    assert pp.schweizer_wolff(x, y, norm=math.inf) == pytest.approx(0.75, abs=1e-14)
    line = np.arange(10)
    extremes = [pp.hoeffding(line, sign * line, estimator="plugin") for sign in (1, -1)]
    assert_allclose(extremes, [0.54, 2.09], atol=0.005)
    assert pp.hoeffding(line % 2, line % 2) == pytest.approx(0.625)


@given(st.integers(2, 4).flatmap(lambda count: samples(count, max_width=1)))
def test_hoeffding(sample):
    for estimator in ("checkerboard", "adjusted", "plugin"):
        expected = naive.hoeffding(*sample, estimator=estimator)
        assert_allclose(pp.hoeffding(*sample, estimator=estimator), expected, atol=1e-10)
    assert 0 <= pp.hoeffding(*sample) <= 1


@pytest.mark.parametrize("estimator", ["checkerboard", "adjusted", "plugin"])
@pytest.mark.parametrize("n", [10, 40])
def test_hoeffding_under_every_shift(rng, estimator, n):
    x, y = rng.integers(7, size=(2, n))
    result = pp.independence_test(x, y, measure="hoeffding", estimator=estimator, null="shift")
    expected = [naive.hoeffding(x, np.roll(y, -s), estimator=estimator) for s in range(1, n)]
    assert_allclose(result.null_distribution, expected, atol=1e-12)


@given(scalars)
def test_schweizer_wolff_and_the_copula(sample):
    n = len(sample[0])
    grid = np.stack(np.meshgrid(*[np.arange(1, n + 1) / n] * 2), axis=-1)
    copula = naive.copula(*sample, at=grid)
    assert_allclose(pp.empirical_copula(*sample, at=grid), copula, atol=1e-13)
    gaps = np.abs(copula - grid.prod(axis=-1))
    assert_allclose(pp.schweizer_wolff(*sample), 12 * gaps.sum() / (n * n - 1), atol=1e-12)
    assert_allclose(pp.schweizer_wolff(*sample, norm=math.inf), 4 * gaps.max(), atol=1e-12)


@pytest.mark.parametrize("decimals", [0, 9])
def test_copula_of_three_variables_between_ranks(rng, decimals):
    variables = rng.normal(size=(3, 2500)).cumsum(axis=0).round(decimals)
    at = np.vstack([rng.random((20, 3)), [1, 1, 1], [0, 1, 1], [1, 0.3, 1]])
    shares = [naive.spread(v, u) for v, u in zip(variables, at.T, strict=True)]
    assert_allclose(pp.empirical_copula(*variables, at=at), np.prod(shares, 0).mean(1), atol=1e-14)


def test_schweizer_wolff_past_one_strip(rng):
    x, y = np.round(dependent_pair(rng, 1500), 1)
    grid = np.arange(1, 1501) / 1500
    copula = naive.spread(x, grid) @ naive.spread(y, grid).T / 1500
    expected = 12 * np.abs(copula - np.outer(grid, grid)).sum() / (1500**2 - 1)
    assert_allclose(pp.schweizer_wolff(x, y), expected, rtol=1e-11)


def test_xi_averages_over_the_orders_of_ties(rng):
    x, y = np.array([0, 0, 1, 2, 2, 2, 3]), np.array([3, 1, 1, 4, 0, 3, 2])
    orders = map(list, itertools.permutations(range(7)))
    assert_allclose(pp.xi(x, y), np.mean([naive.xi(x[order], y[order]) for order in orders]))
    x, y = rng.normal(size=200), rng.integers(5, size=200)
    assert_allclose(pp.xi(x, y), naive.xi(x, y))


@pytest.mark.parametrize("levels", [2, 3])
def test_exactly_independent_tables(levels):
    x = np.repeat(np.arange(levels), 60 // levels * levels)
    y = np.tile(np.repeat(np.arange(levels), 60 // levels), levels)
    assert pp.hoeffding(x, y) == pp.schweizer_wolff(x, y) == 0
    assert abs(pp.xi(x, y)) < 0.02
    assert pp.mutual_information(x, y) == 0
    assert levels == 3 or pp.hoeffding(x, y, estimator="plugin") == pytest.approx(5.08, abs=0.005)


@pytest.mark.parametrize("widths", [(1, 1), (4, 2), (1, 2, 1)])
@pytest.mark.parametrize("ridge", [None, 0.01])
def test_canonical_measures(rng, widths, ridge):
    shared = rng.normal(size=(70, 1))
    variables = [shared**m + rng.normal(size=(70, d)) for m, d in enumerate(widths, 1)]
    values = naive.canonical(*map(naive.gaussian, variables), ridge=ridge or 0.7)
    assert_allclose(pp.kcca(*variables, ridge=ridge), values.max() - 1, rtol=1e-8)
    assert_allclose(pp.kgv(*variables, ridge=ridge), -np.log(values).sum() / 2, rtol=1e-8)
    assert pp.kcca(*variables, ridge=ridge, tolerance=1e-3) == pytest.approx(
        values.max() - 1, abs=1e-3
    )


@pytest.mark.parametrize("ridge", [1e-3, 3.0, 1e4])
@pytest.mark.parametrize(
    ("law", "widths"),
    [("standard_cauchy", (1, 1)), ("normal", (5, 5)), ("normal", (1, 2, 5)), ("poisson", (1, 2))],
)
def test_canonical_measures_of_independent_variables_at_any_rank(rng, law, widths, ridge):
    """No correlation stands out from the next, and the faint components are a larger share."""
    variables = [getattr(rng, law)(size=(300, d)).astype(float) for d in widths]
    values = naive.canonical(*map(naive.gaussian, variables), ridge=ridge)
    assert_allclose(pp.kcca(*variables, ridge=ridge), values.max() - 1, rtol=1e-6)
    kgv = np.sum(values - 1 - np.log(values)) / 2
    assert_allclose(pp.kgv(*variables, ridge=ridge), kgv, rtol=1e-6)


@pytest.mark.parametrize("width", [1, 5])
def test_canonical_measures_of_copies_with_next_to_no_ridge(rng, width):
    x = rng.normal(size=(150, width))
    assert pp.kcca(x, x, ridge=1e-13) == pytest.approx(1, abs=1e-7)
    assert pp.kgv(x, x, ridge=1e-3) < pp.kgv(x, x, ridge=1e-13) < np.inf


def test_kcca_with_other_kernels(rng):
    x, y = dependent_pair(rng, 60, 2, 2)
    expected = naive.canonical(-naive.distances(x * 50), y @ y.T, ridge=0.6).max() - 1
    assert_allclose(pp.kcca(x * 50, y + 1e7, kernel=[Distance(), Linear()]), expected, rtol=1e-7)


@pytest.mark.parametrize(
    ("measure", "n", "widths", "options"),
    [
        (pp.kcca, 40, (2, 2), {"n_resamples": 30}),  # A pairing at a time.
        (pp.kcca, 1000, (1, 1), {"n_resamples": 5}),
        (pp.kcca, 1000, (1, 1), {"n_resamples": 40, "null": "shift"}),
        (pp.kgv, 1001, (1, 1, 1), {"n_resamples": 30}),
        (pp.kgv, 2200, (1, 1), {"n_resamples": 2100, "kernel": Linear()}),  # Two passes.
    ],
)
@pytest.mark.filterwarnings("ignore:.*cannot detect every")
def test_canonical_measures_under_all_shifts_at_once(rng, measure, n, widths, options):
    shared = rng.normal(size=(n, 1))
    variables = [shared**m + rng.normal(size=(n, d)) for m, d in enumerate(widths, 1)]
    found = pp.independence_test(*variables, measure=measure.__name__, rng=0, **options)

    def afresh(*paired):
        return measure(*paired, kernel=list(found.kernels))

    plain = {key: value for key, value in options.items() if key != "kernel"}
    expected = pp.independence_test(*variables, measure=afresh, rng=0, **plain)
    assert_allclose(found.statistic, expected.statistic, rtol=1e-8)
    assert_allclose(found.null_distribution, expected.null_distribution, rtol=1e-6, atol=1e-12)


def test_canonical_variates_show_the_shape(rng):
    x = rng.uniform(-1, 1, 500)
    y = x**2 + 0.02 * rng.normal(size=500)
    f, g = pp.canonical_variates(x, y, ridge=0.05).T
    assert_allclose([f.mean(), g.mean(), f.std(), g.std()], [0, 0, 1, 1], atol=1e-9)
    assert np.mean(f * g) >= pp.kcca(x, y, ridge=0.05) > 0.98
    assert abs(np.corrcoef(f, x**2)[0, 1]) > 0.95


def test_only_joint_measures_see_a_three_way_dependence(rng):
    x, y = rng.choice([-1, 1], size=(2, 500)) + 0.1 * rng.normal(size=(2, 500))
    z = np.sign(x * y) + 0.1 * rng.normal(size=500)
    assert pp.kcca(x, y, z) < 0.3
    for measure in ("hsic", "lancaster", "hoeffding", "auto"):
        assert pp.independence_test(x, y, z, measure=measure, rng=0).pvalue < 0.002


@given(samples(count=3))
def test_three_variable_measures(sample):
    centred = [naive.centre(naive.gaussian(v)) for v in sample]
    assert_allclose(pp.lancaster(*sample), np.prod(centred, axis=0).mean(), atol=1e-12)
    xy, xz, yz = (pp.dcor2(a, b, unbiased=True) for a, b in itertools.combinations(sample, 2))
    left = (1 - xz**2) * (1 - yz**2)
    assert_allclose(pp.partial_dcor(*sample), left and (xy - xz * yz) / np.sqrt(left), atol=1e-9)


def test_lancaster_does_not_take_a_pair_for_an_interaction(rng):
    def pvalue():
        x, y, z = rng.normal(size=(3, 40))
        return pp.independence_test(
            x, x + 0.2 * y, z, measure="lancaster", n_resamples=99, rng=rng
        ).pvalue

    pvalues = np.array([pvalue() for _ in range(1000)])
    assert_level(pvalues, exact=False)
    assert np.mean(pvalues <= 0.5) > 0.1


@given(samples(), st.floats(0.2, 1.9))
def test_distances_and_kernels_are_one(sample, exponent):
    distances = [pp.Distances(naive.distances(v, exponent)) for v in sample]
    grams = [d.gram() for d in distances]
    assert_allclose(pp.dcov2(*sample, exponent=exponent), 4 * pp.hsic(*grams), atol=1e-9)
    assert_allclose(pp.dcov2(*distances), 4 * pp.hsic(*grams), atol=1e-9)


@pytest.mark.parametrize(
    ("measure", "count", "options"),
    [
        ("hoeffding", 2, {}),
        ("hoeffding", 3, {}),
        ("hoeffding", 2, {"estimator": "plugin"}),
        ("schweizer_wolff", 2, {}),
        ("xi", 2, {}),
        ("kcca", 2, {}),
        ("kgv", 3, {"tolerance": 0.01}),
        ("partial_dcor", 3, {}),
        ("nfsic", 2, {"n_locations": 2}),
        ("mutual_information", 2, {}),
    ],
)
def test_level(rng, measure, count, options):
    def pvalue():
        x, *others = rng.normal(size=(count, 41))
        if measure == "partial_dcor":
            others[1] += others[0]
        variables = np.sort(x).round(1), *others
        return pp.independence_test(
            *variables, measure=measure, n_resamples=19, rng=rng, **options
        ).pvalue

    assert_level([pvalue() for _ in range(800)], alphas=(0.05, 0.2, 0.5))


def test_a_function_as_the_measure(rng):
    x, y = dependent_pair(rng, 30)

    def dcor(a, b, **options):
        return pp.dcor(a, b, **options)

    own = pp.independence_test(x, y, measure=dcor, exponent=0.5, n_resamples=50, rng=0)
    built_in = pp.independence_test(x, y, measure="dcor", exponent=0.5, n_resamples=50, rng=0)
    assert (own.measure, own.route, own.pvalue) == ("dcor", "custom", built_in.pvalue)
    assert_allclose(own.null_distribution, built_in.null_distribution)
    with pytest.raises(ValueError, match="finite number"):
        pp.independence_test(x, y, measure=lambda a, b: np.nan)
    with pytest.raises(ZeroDivisionError):
        pp.independence_test(x, y, measure=lambda a, b: 1 / 0)


def test_functions_as_measures_and_labels(rng):
    labels, y = rng.choice(list("abc"), 40), rng.normal(size=40)
    assert_allclose(pp.independence_test(labels, y, measure=pp.dcor).statistic, pp.dcor(labels, y))
    with pytest.warns(pp.PerpendWarning, match="labels as arbitrary codes"):
        pp.independence_test(labels, y, measure=lambda a, b: np.mean(a * b), n_resamples=9)
    table = np.c_[y, y * y]
    assert_allclose(pp.pairwise(table, pp.xi), pp.pairwise(table, "xi"))


def test_hoeffding_leaves_out_a_constant(rng):
    x, y = dependent_pair(rng, 50)
    with pytest.warns(pp.PerpendWarning, match="constant"):
        assert pp.hoeffding(x, np.ones(50), y) == pp.hoeffding(x, y)


def test_nfsic_puts_its_locations_where_the_dependence_is(rng):
    x, y = rng.uniform(-3, 3, size=(2, 6000))
    corner = (x > 1.5) & (y > 1.5)
    y[corner] = x[corner]
    result = pp.independence_test(1000 + 10 * x, y, measure="nfsic", rng=0)
    assert result.pvalue == 0.001
    assert [each.shape for each in result.locations] == [(5, 1), (5, 1)]
    assert np.any((result.locations[0] > 1012) & (result.locations[1] > 1.2))


def coverage(rng, draw, repeats=300, **options):
    truth = pp.confidence_interval(*draw(6000), **options).estimate
    intervals = [pp.confidence_interval(*draw(300), **options) for _ in range(repeats)]
    errors, estimates = np.transpose([(i.standard_error, i.estimate) for i in intervals])
    assert np.sqrt(np.mean(errors**2)) == pytest.approx(estimates.std(), rel=0.15)
    return np.mean([i.low <= truth <= i.high for i in intervals])


@pytest.mark.parametrize(
    ("count", "decimals", "options"),
    [
        (2, 9, {"kernel": Gaussian(1)}),
        (2, 9, {"measure": "hoeffding"}),
        (3, 9, {"measure": "hoeffding"}),
        (2, 0, {"measure": "hoeffding"}),
    ],
)
def test_intervals_cover(rng, count, decimals, options):
    def draw(n):
        return (0.7 * (rng.normal(size=n) + rng.normal(size=(count, n)))).round(decimals)

    assert 0.89 <= coverage(rng, draw, **options) <= 0.99


def test_hsic_interval_is_theorem_1(rng):
    x, y = dependent_pair(rng, 80)
    c = (naive.u_centre(naive.gaussian(x)) * naive.u_centre(naive.gaussian(y))).sum(axis=1)
    g = (c.sum() + 78 * c) / (2 * 79 * 77)
    error = np.sqrt(16 * g.var() / 80)
    found = pp.confidence_interval(x, y, level=0.9)
    diagonals = [np.diag(naive.centre(naive.gaussian(v))) for v in (x, y)]
    norm = np.sqrt(g.mean() + np.prod([d.mean() for d in diagonals]) / 80)
    event = np.prod([d @ d / d.sum() for d in diagonals]) / 80**2
    z, of_norm = 1.6448536269514722, error / (2 * norm)
    steps = np.array([-z * of_norm, z * np.sqrt(of_norm**2 + z**2 * event)])
    expected = [g.mean(), error, *(g.mean() + (norm + steps) ** 2 - norm**2)]
    assert_allclose(
        [found.estimate, found.standard_error, found.low, found.high], expected, rtol=1e-10
    )


X, Y = np.random.default_rng(0).normal(size=(2, 30))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pp.hoeffding(np.c_[X, Y], Y), "one column each, but x has 2"),
        (lambda: pp.xi(X, ["a", "b"] * 15), "y holds labels"),
        (lambda: pp.hoeffding(X, Y, estimator="best"), "'checkerboard', 'adjusted', 'plugin'"),
        (lambda: pp.schweizer_wolff(X, Y, norm=2), "norm must be 1 or infinity"),
        (lambda: pp.kcca(X, Y, ridge=0), "ridge must be positive"),
        (lambda: pp.kgv(X, Y, tolerance=2), "tolerance must be between"),
        (lambda: pp.mutual_information(X, Y, k=30), "needs over 30 rows"),
        (lambda: pp.empirical_copula(X, Y, at=[0.5, 1.5]), r"at must lie in \[0, 1\]"),
        (lambda: pp.empirical_copula(X, Y, at=[0.5]), "a column for each of the 2"),
        (lambda: pp.confidence_interval(X, Y, level=95), "level must be between"),
        (lambda: pp.confidence_interval(X, Y, measure="xi"), "one of 'hsic', 'hoeffding'"),
        (lambda: pp.independence_test(X, Y, measure="lancaster"), "takes 3 variables, got 2"),
        (lambda: pp.independence_test(X, Y, null="spectral"), 'add measure="hsic"'),
        (lambda: pp.independence_test(X, Y, measure="xi", null="gamma"), "null must be 'auto'"),
        (lambda: pp.independence_test(X, ["a", "b"] * 15, measure="nfsic"), "numeric columns"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
