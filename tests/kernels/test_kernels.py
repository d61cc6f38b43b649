"""Kernels on numbers, against their definitions."""

import math
import pickle
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import interpolate, special, stats
from scipy.spatial.distance import pdist

import naive
import perpend as pp
from perpend import kernels as K
from support import dependent_pair, run_python


def matern(x, nu, sigma):
    z = np.sqrt(2 * nu) * naive.distances(x) / sigma
    safe = np.where(z > 0, z, 1)
    return np.where(z > 0, 2 ** (1 - nu) * safe**nu * special.kv(nu, safe) / special.gamma(nu), 1)


def columnwise(f):
    return lambda x: f(x[:, None] - x[None]).prod(axis=2)


def fourier(weights):
    return columnwise(lambda t: 1 + 2 * sum(w * np.cos(k * t) for k, w in enumerate(weights, 1)))


def spline(degree, sigma):
    basis = interpolate.BSpline.basis_element(np.arange(degree + 2) - (degree + 1) / 2, False)
    return columnwise(lambda t: np.nan_to_num(basis(t / sigma)))


def brownian(x, exponent):
    norms = np.linalg.norm(x, axis=1) ** exponent
    return (norms + norms[:, None] - naive.distances(x, exponent)) / 2


def normalized(k):
    return k / np.sqrt(np.outer(np.diag(k), np.diag(k)))


DEFINITIONS = {
    K.Gaussian(0.3): lambda x: naive.gaussian(x, 0.3),
    K.Laplacian(0.4): lambda x: np.exp(-naive.distances(x) / 0.4),
    **{K.Matern(nu, 0.4): lambda x, nu=nu: matern(x, nu, 0.4) for nu in (0.02, 1, 1.5, 2.5, 30)},
    K.Matern(1e300, 0.3): lambda x: naive.gaussian(x, 0.3),
    K.Linear(): lambda x: x @ x.T,
    K.Polynomial(1, 2): lambda x: x @ x.T + 2,
    K.Polynomial(3, 0.5): lambda x: (x @ x.T + 0.5) ** 3,
    K.Exponential(2): lambda x: np.exp(2 * x @ x.T),
    K.Binomial(1.5): lambda x: (1 - x @ x.T) ** -1.5,
    K.FractionalBrownian(): lambda x: brownian(x, 1),
    K.FractionalBrownian(0.6, 1): lambda x: 1 + brownian(x, 0.6),
    **{K.BSpline(degree, 0.6): spline(degree, 0.6) for degree in range(1, 16, 2)},
    K.Sinc(3): columnwise(lambda t: 3 * np.sinc(3 * t / np.pi)),
    K.Poisson(0.6): columnwise(lambda t: 0.64 / (1.36 - 1.2 * np.cos(t))),
    K.Dirichlet(3): fourier([1, 1, 1]),
    K.Fejer(3): fourier([0.75, 0.5, 0.25]),
    K.Cosine(2): columnwise(lambda t: np.cos(2 * t)),
    K.Normalized(K.Polynomial()): lambda x: normalized((x @ x.T + 1) ** 2),
    K.Gaussian(0.3) * K.Linear(): lambda x: naive.gaussian(x, 0.3) * (x @ x.T),
    K.Custom(np.dot): lambda x: x @ x.T,
}
every = pytest.mark.parametrize("kernel", DEFINITIONS, ids=lambda k: repr(k).partition("<")[0][:40])


def in_ball(rng, n, d):
    return rng.uniform(-0.9, 0.9, size=(n, d)) / np.sqrt(d)


def close(found, expected):
    assert_allclose(found, expected, rtol=0, atol=1e-11 * np.abs(expected).max())


@every
@pytest.mark.parametrize(("n", "d"), [(2, 1), (45, 1), (50, 3), (30, 31), (30, 32)])
def test_matrix(rng, kernel, n, d):
    x = in_ball(rng, n, d)
    if d > 1:
        x[:, 1] = 0.1  # A constant column counts in an inner product.
        x[3] = x[2]
    close(pp.gram(x, kernel), DEFINITIONS[kernel](x))


@every
@pytest.mark.parametrize(("n", "d"), [(40, 2), (400, 1)])
def test_measures_of_two_and_three_variables(rng, kernel, n, d):
    variables = [in_ball(rng, n, d) for _ in range(3)]
    variables[1] = variables[0] ** 2 + variables[1] / 10
    grams = list(map(DEFINITIONS[kernel], variables))
    for m, options in [(2, {}), (2, {"unbiased": True}), (3, {})]:
        found = pp.hsic(*variables[:m], kernel=kernel, **options)
        assert found == pytest.approx(naive.hsic(*grams[:m], **options), rel=1e-6)


@pytest.mark.parametrize("level", ["baseline", "avx2"])
def test_each_instruction_set(level):
    kernels = [kernel for kernel in DEFINITIONS if not isinstance(kernel, K.Custom | K.Binomial)]
    code = f"""
import pickle, numpy as np, perpend as pp
x = np.sin(np.arange(300.) ** 2).reshape(100, 3)
print(*(pp.gram(x, k).sum() for k in pickle.loads({pickle.dumps(kernels)!r})))
"""
    x = np.sin(np.arange(300.0) ** 2).reshape(100, 3)
    expected = [DEFINITIONS[kernel](x).sum() for kernel in kernels]
    assert_allclose(np.array(run_python(code, PERPEND_SIMD=level).split(), float), expected, 1e-12)


@pytest.mark.parametrize("nu", [0.02, 0.3, 1, 2, 7.5])
def test_matern_is_exact_within_its_table_and_beyond(nu):
    """Polynomials take over from 2^-14 to 2^6 bandwidths."""
    x = np.append(0, 2 ** np.linspace(-18, 9, 27 * 16 + 1))
    assert_allclose(pp.gram(x, K.Matern(nu, 1)), matern(x, nu, 1), rtol=0, atol=5e-14)


@pytest.mark.parametrize("kernel", [K.Matern(nu, 1) for nu in (0.5, 1.5, 2.5)], ids=repr)
def test_matern_meets_its_closed_forms(kernel):
    x = np.append(0, 2 ** np.linspace(-18, 9, 27 * 16 + 1))
    general = replace(kernel, nu=np.nextafter(kernel.nu, 3))
    assert_allclose(pp.gram(x, general), pp.gram(x, kernel), rtol=0, atol=3e-15)


@pytest.mark.parametrize(
    "kernel", [K.Poisson(0.6), K.Dirichlet(3), K.Fejer(3), K.Sinc(3), K.Cosine(2)], ids=repr
)
def test_waves_are_exact_over_several_turns(rng, kernel):
    x = rng.uniform(-6, 6, size=(200, 1))
    expected = DEFINITIONS[kernel](x)
    assert_allclose(pp.gram(x, kernel), expected, rtol=0, atol=1e-14 * expected.max())


def test_a_billion_turns_cost_no_digits(rng):
    x, kernel = rng.integers(0, 10**10, size=(50, 1)).astype(float), K.Poisson(0.6)
    assert_allclose(pp.gram(x, kernel), DEFINITIONS[kernel](x), rtol=1e-14)


@pytest.mark.parametrize("kernel", [K.Sinc(3), K.BSpline(15, 0.6)], ids=repr)
def test_differences_too_small_or_large_to_resolve(kernel):
    peak = DEFINITIONS[kernel](np.zeros((1, 1)))
    close(pp.gram([0, 1e-310, 1e200], kernel), peak * [[1, 1, 0], [1, 1, 0], [0, 0, 1]])


@given(arrays(float, (7, 2), elements=st.floats(-0.7, 0.7)), st.sampled_from(list(DEFINITIONS)))
def test_positive_semidefinite(x, kernel):
    k = pp.gram(x, kernel)
    assert_array_equal(k, k.T)
    assert np.linalg.eigvalsh(k)[0] >= -1e-12 * np.trace(k) - 1e-300


@pytest.mark.parametrize("kernel", [K.Linear(), K.Polynomial(1), K.FractionalBrownian()], ids=repr)
@pytest.mark.parametrize("d", [1, 3, 40])
@pytest.mark.parametrize("unbiased", [False, True])
def test_offset_of_1e9(rng, kernel, d, unbiased):
    x, y = (np.round(v * 1024) / 1024 for v in dependent_pair(rng, 60, d, 2))
    expected = naive.hsic(pp.gram(x, kernel), pp.gram(y, kernel), unbiased=unbiased)
    found = pp.hsic(x + 1e9, y + 1e9, kernel=kernel, unbiased=unbiased)
    assert found == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize(
    "kernel",
    [K.Laplacian(), K.Matern(), K.Matern(0.8), K.BSpline(), K.Sinc(), K.Linear()],
    ids=repr,
)
@pytest.mark.parametrize("scale", [1e-160, 1e160])
def test_units_do_not_matter_by_default(rng, kernel, scale):
    x, y = dependent_pair(rng, 40, 2)
    found = pp.hsic(x * scale, y * scale, kernel=kernel, normalize=True)
    assert found == pytest.approx(pp.hsic(x, y, kernel=kernel, normalize=True), rel=1e-9)


@pytest.mark.parametrize("nu", [0.5, 0.8, 2.5])
def test_extreme_bandwidths(rng, nu):
    x = rng.normal(size=9)
    close(pp.gram(x, K.Matern(nu, 1e-300)), np.eye(9))
    close(pp.gram(x, K.Matern(nu, 1e300)), np.ones((9, 9)))


def test_an_offset_that_dwarfs_the_data(rng):
    assert pp.hsic(*rng.normal(size=(3, 9)) * 1e-160, kernel=K.FractionalBrownian(1, 1)) == 0


@pytest.mark.parametrize("kernel", [K.Dirichlet(), K.Fejer(3), K.Poisson()], ids=repr)
def test_whole_turns_change_nothing(kernel):
    angles = np.array([0, 0, 1, 1, 3])
    close(pp.gram(angles + 2 * np.pi * np.arange(5), kernel), pp.gram(angles, kernel))


def test_labels_count_in_every_order_of_matern(rng):
    frame = pd.DataFrame({"size": rng.normal(size=30), "kind": rng.choice(["a", "b"], 30)})
    close(pp.gram(frame, K.Matern(1.5 + 1e-13)), pp.gram(frame, K.Matern(1.5)))


def test_the_result_shows_what_was_filled_in(rng):
    x, y = dependent_pair(rng, 31, 3)
    product = K.Product([K.Normalized(K.Laplacian()), K.Poisson()], columns=[[0, 2], [1]])
    result = pp.independence_test(x, y, measure="hsic", kernel=[product, K.Matern(2)], rng=0)
    first, second = pickle.loads(pickle.dumps(result)).kernels
    sigma = np.median(pdist(x[:, [0, 2]]))
    assert first.factors[0].kernel.sigma == pytest.approx(sigma)
    assert second.sigma == pytest.approx(np.median(pdist(y)))
    close(pp.gram(x, first), matern(x[:, [0, 2]], 0.5, sigma) * pp.gram(x[:, 1], K.Poisson()))


def test_normalizing_a_zero_row():
    close(pp.gram([0, 2, -3], K.Normalized(K.Linear())), [[0, 0, 0], [0, 1, -1], [0, -1, 1]])
    assert not pp.gram([0, 0], K.Linear()).any()


@pytest.mark.parametrize("items", [2, 5, 13])
def test_rankings(rng, items):
    x = np.array([rng.permutation(items) for _ in range(12)])
    tau = np.array([[stats.kendalltau(a, b).statistic for a in x] for b in x])
    close(pp.gram(x, K.Kendall()), tau)
    close(pp.gram(x, K.Mallows(0.1)), np.exp(-0.1 * (1 - tau) * math.comb(items, 2) / 2))
    close(pp.gram(x, K.Mallows()), np.exp(tau - 1))


def test_a_tie_in_one_ranking_is_half_a_disagreement():
    assert pp.gram([[1, 1, 2], [1, 2, 3]], K.Mallows(1))[0, 1] == pytest.approx(np.exp(-0.5))


def test_histograms(rng):
    counts = rng.poisson(2, size=(20, 6)) + np.eye(6)[0]
    roots = np.sqrt(counts / counts.sum(1, keepdims=True))
    close(pp.gram(counts, K.Bhattacharyya()), roots @ roots.T)


@pytest.mark.parametrize(
    ("x", "kernel", "message"),
    [
        ([0.5, -1], K.Binomial(), "norm below 1, but row 1 of x has norm 1"),
        ([1, 30], K.Exponential(), "at most 700, but that is 900 in row 1"),
        ([[1, 2], [1, -1]], K.Bhattacharyya(), "histograms.*row 1 of x"),
        ([[0, 0], [1, 1]], K.Bhattacharyya(), "histograms.*row 0 of x"),
        ([1, 2, 3], K.Kendall(), "rankings, with a column for each"),
        (list("aabb"), K.Linear(), "holds labels, but the Linear kernel is for numbers"),
        (list("aabb"), K.BSpline(), "holds labels"),
        ([-1e308, 1e308], K.Cosine(), "overflow"),
        (np.eye(2), K.Product([K.Linear()], [[2]]), "column 2, but x has only 2"),
        (np.eye(2), K.Product([K.Linear()], [[0]]), "column 1 of x to no factor"),
        (pp.Gram(np.eye(2)), K.Spectrum(), "precomputed matrix, so it takes no kernel"),
        ([1, 2], K.Custom(lambda a, b: np.nan), "must be finite"),
        ([1, 2], K.Custom(lambda a, b: a / b), "must be symmetric"),
    ],
)
def test_outside_the_domain(x, kernel, message):
    with pytest.raises(ValueError, match=message):
        pp.gram(x, kernel)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: K.Laplacian(0), "sigma must be positive"),
        (lambda: K.Matern(-1), "nu must be positive"),
        (lambda: K.Polynomial(2.5), "degree must be a whole number"),
        (lambda: K.Polynomial(2, -1), "offset must be finite and not negative"),
        (lambda: K.Polynomial(np.float32(2.5)), "degree must be a whole number"),
        (lambda: K.BSpline(2), "degree must be odd"),
        (lambda: K.Poisson(1), r"decay must be in \(0, 1\)"),
        (lambda: K.FractionalBrownian(2), r"exponent must be in \(0, 2\)"),
        (lambda: K.Spectrum(0), "k must be at least 1"),
        (lambda: K.Normalized(K.Distance()), "not positive semidefinite"),
        (lambda: K.Normalized(K.Linear), "kernel must be a kernel"),
        (lambda: K.Product([]), "at least 1 factor"),
        (lambda: K.Product(K.Linear(), K.Linear()), "factors must be a list"),
        (lambda: K.Linear() * K.Spectrum(), "all kernels for numbers"),
        (lambda: K.Sets(K.Spectrum()), "base must be a kernel for numbers"),
        (lambda: K.Custom("rbf"), "must be callable"),
    ],
)
def test_bad_parameters(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_kernels_are_frozen_values():
    kernel = K.Matern(2.5, sigma=1)
    assert {kernel, K.Matern(2.5, 1.0), pickle.loads(pickle.dumps(kernel))} == {kernel}
    assert replace(kernel, nu=0.5) == K.Matern(0.5, 1) != kernel
    assert K.Gaussian(1) != K.Laplacian(1)
    for name in ("sigma", "sgima"):
        with pytest.raises(FrozenInstanceError):
            setattr(kernel, name, 2)
    with pytest.raises(FrozenInstanceError):
        del kernel.sigma


def test_a_custom_kernel_keeps_its_function_and_its_errors(rng):
    x, y = dependent_pair(rng, 20)
    kernel = K.Custom(lambda a, b: np.exp(-abs(a - b)), universal=True)
    result = pp.independence_test(x, y, measure="hsic", kernel=kernel, rng=0)
    assert result.kernels == (kernel, kernel)
    assert result.statistic == pytest.approx(pp.hsic(x, y, kernel=K.Laplacian(1)))
    with pytest.raises(ZeroDivisionError):
        pp.gram([1, 2], K.Custom(lambda a, b: 1 / (a - b)))
    with pytest.raises(TypeError, match="must return one number"):
        pp.gram(np.eye(2), K.Custom(np.multiply))


@pytest.mark.parametrize(
    ("kernel", "two", "more", "domain"),
    [
        (K.Matern(), True, True, None),
        (K.Poisson(), True, True, "the circle"),
        (K.Sinc(), True, True, "bounded sets"),
        (K.Polynomial(), False, False, None),
        (K.FractionalBrownian(), True, False, None),
        (K.FractionalBrownian(offset=1), True, True, None),
        (K.Normalized(K.Exponential(0.1)), True, True, "bounded sets"),
        (K.Gaussian() * K.Cosine(), True, True, None),
        (K.Gaussian() * K.Linear(), False, False, None),
        (K.Product([K.Gaussian(), K.Cosine()], [[0], [1]]), False, False, None),
        (K.Custom(np.dot), False, False, None),
    ],
    ids=lambda value: repr(value).partition("<")[0][:40],
)
def test_a_test_warns_unless_its_kernels_are_valid(rng, recwarn, kernel, two, more, domain):
    assert (kernel.characteristic, kernel.universal, kernel.domain) == (two, more, domain)
    for count, valid in [(2, two), (3, more)]:
        assert kernel.valid_for(count) == valid
        recwarn.clear()
        pp.independence_test(*rng.normal(size=(count, 20, 2)), measure="hsic", kernel=kernel, rng=0)
        warned = ["cannot detect every" in str(warning.message) for warning in recwarn]
        assert warned == [True] * (not valid)


def test_characteristic_is_not_enough_for_three_variables():
    """A third variable that sits where k(z, z) = 0 hides that the other two are equal."""
    x, zero = np.array([-1, -1, 1, 1]), np.zeros(4)
    with pytest.warns(pp.PerpendWarning, match="constant"):
        assert pp.hsic(x, x, zero, kernel=K.FractionalBrownian()) == 0
    with pytest.warns(pp.PerpendWarning, match="constant"):
        assert pp.hsic(x, x, zero, kernel=K.FractionalBrownian(offset=1)) > 0.1


@given(arrays(float, (2, 6, 2), elements=st.integers(-9, 9)), st.integers(0, 5))
def test_kernels_and_semimetrics_induce_each_other(points, anchor):
    x, y = points + np.arange(6)[:, None] / 7
    distances = pp.Distances(naive.distances(x))
    close(distances.gram(anchor).matrix, brownian(x - x[anchor], 1))
    close(distances.gram(anchor).distances().matrix, distances.matrix)
    close(pp.gram(distances), distances.gram().matrix)
    a, b = pp.Gram(pp.gram(x)), pp.Gram(pp.gram(y))
    assert pp.dcov2(a.distances(), b.distances()) == pytest.approx(4 * pp.hsic(x, y))


def test_bad_conversions():
    with pytest.raises(ValueError, match="anchor must be a row, from 0 to 1; got 2"):
        pp.Distances([[0, 1], [1, 0]]).gram(2)
    with pytest.raises(ValueError, match="not a kernel's"):
        pp.Gram([[0, 1], [1, 0]]).distances()
    with pytest.raises(ValueError, match="must be square"):
        pp.Gram(np.ones((2, 3))).distances()


def test_gram_follows_the_settings():
    close(pp.gram([1, None, 3], K.Linear(), nan_policy="omit"), [[1, 3], [3, 9]])
    with pytest.raises(MemoryError, match="a matrix of 1000000 rows"):
        pp.gram(np.arange(1e6), K.Gaussian(1))
