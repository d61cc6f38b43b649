"""Independent subspace analysis finds the groups that were mixed."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import check_estimator

from perpend import datasets
from perpend.sklearn import ISA, amari_index
from perpend.sklearn._subspaces import best_partition

SIZES = st.lists(st.integers(1, 3), min_size=2, max_size=4)


def mix(sources, rng, channels=None):
    mixing = rng.normal(size=(channels or sources.shape[1], sources.shape[1]))
    return sources @ mixing.T + 5, mixing


def unequal(n, rng):
    """Groups of 3, 1 and 2: a sphere, a skewed scalar and a letter."""
    ball = rng.normal(size=(n, 3))
    sphere = ball / np.linalg.norm(ball, axis=1, keepdims=True)
    sources = np.column_stack(
        [sphere, rng.exponential(size=n), datasets.letters(n, rng=rng)[:, :2]]
    )
    return sources / sources.std(axis=0)


@pytest.mark.parametrize("group_sizes", [2, [2] * 6, None])
def test_six_letters(group_sizes, rng):
    x, mixing = mix(datasets.letters(1000, rng=rng), rng)
    isa = ISA(group_sizes, random_state=0).fit(x)
    assert isa.group_sizes_ == (2,) * 6
    assert amari_index(isa.components_ @ mixing, isa.group_sizes_) < 0.02  # ICA alone gives 0.04.
    for group in isa.subspaces(x):
        np.testing.assert_allclose(group.T @ group / len(x), np.eye(2), atol=1e-9)


@pytest.mark.parametrize("group_sizes", [(1, 2, 3), None])
def test_unequal_groups_in_more_channels_than_sources(group_sizes, rng):
    x, mixing = mix(unequal(1000, rng), rng, channels=9)
    units = 10.0 ** np.arange(-8, 10, 2)
    x = np.column_stack([x * units, np.full(len(x), 0.1)])
    isa = ISA(group_sizes, random_state=0).fit(x)
    assert (isa.group_sizes_ if group_sizes else tuple(sorted(isa.group_sizes_))) == (1, 2, 3)
    product = isa.components_[:, :9] * units @ mixing
    assert amari_index(product, isa.group_sizes_, [3, 1, 2]) < 0.05
    np.testing.assert_allclose(isa.inverse_transform(isa.transform(x)), x, rtol=1e-6)


def test_the_test_accepts_the_right_sizes_and_rejects_wrong_ones(rng):
    def pvalue(sizes):
        x, _ = mix(unequal(400, rng), rng)
        return ISA(sizes, random_state=0).fit(x).test(x, n_resamples=19, rng=rng).pvalue

    # The test errs towards accepting. One that rejected 10% would pass here once in 25 times.
    assert np.mean([pvalue([3, 1, 2]) <= 0.05 for _ in range(120)]) <= 0.05
    assert max(pvalue(sizes) for sizes in ([2, 2, 2], [3, 1, 1, 1], 1)) <= 0.05


@pytest.mark.parametrize("unit", [1e-160, 1e160])
def test_units_and_constant_columns_change_nothing(unit, rng):
    mixed = rng.uniform(size=(300, 2)) @ [[1, 2], [3, -1]]
    nearly_constant = mixed[:, 0] + 0.3 - mixed[:, 0]
    assert np.ptp(nearly_constant) > 0
    expected = ISA(random_state=0).fit_transform(mixed)
    found = ISA(random_state=0).fit_transform(unit * np.c_[mixed, nearly_constant])
    np.testing.assert_allclose(np.sort(abs(found)), np.sort(abs(expected)), atol=1e-6)


def test_frames_in_and_out(rng):
    frame = pd.DataFrame(mix(unequal(300, rng), rng)[0], columns=list("abcdef"))
    isa = ISA([3, 1, 2], random_state=0).set_output(transform="pandas")
    sources = isa.fit_transform(frame)
    assert list(sources.columns) == [f"isa{j}" for j in range(6)]
    np.testing.assert_array_equal(np.hstack(isa.subspaces(frame)), sources)


def test_scikit_learns_own_checks():
    check_estimator(ISA(random_state=0), on_skip=None)


@given(st.lists(st.integers(1, 3), min_size=2, max_size=3), st.integers(0, 99))
def test_the_partition_is_the_best_of_all(sizes, seed):
    rng, slots = np.random.default_rng(seed), np.repeat(range(len(sizes)), sizes)
    affinity = np.triu(rng.random((len(slots),) * 2), 1)
    affinity += affinity.T

    def kept(labels):
        return affinity[np.equal.outer(labels, labels)].sum()

    labels = best_partition(affinity, sizes, rng)
    assert np.bincount(labels).tolist() == sizes
    assert kept(labels) == pytest.approx(
        max(map(kept, set(itertools.permutations(slots.tolist()))))
    )


def test_amari_index_by_hand():
    assert amari_index(np.ones((4, 4)), [2, 2]) == 1
    # The blocks sum to [[4, 1], [2, 8]]: rows give 1/4 + 2/8, and columns 2/4 + 1/8.
    assert amari_index([[1, -1, 0], [1, 1, 1], [-2, 0, 8]], [2, 1]) == pytest.approx(1.125 / 4)


@given(SIZES, st.integers(0, 99))
def test_amari_index_is_zero_only_for_permuted_blocks(sizes, seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(sizes))
    found = np.take(sizes, order)
    blocks = np.equal.outer(np.repeat(order, found), np.repeat(range(len(sizes)), sizes))
    entries = rng.normal(size=blocks.shape)
    assert amari_index(blocks * entries, found, sizes) == 0
    assert 0 < amari_index(entries, found, sizes) <= 1


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: ISA(3).fit(x), ValueError, "does not divide the rank of X, which is 4"),
        (lambda x: ISA([3, 2]).fit(x), ValueError, "add up to 5"),
        (lambda x: ISA([]).fit(x), ValueError, "group_sizes is empty"),
        (lambda x: ISA([2, 0]).fit(x), ValueError, "group_sizes must be at least 1"),
        (lambda x: ISA(2.0).fit(x), TypeError, "group_sizes must be a whole number"),
        (lambda x: ISA(alpha=5).fit(x), ValueError, "alpha must lie"),
        (lambda x: ISA().fit(0 * x), ValueError, "X is constant"),
        (lambda x: ISA().fit(x.reshape(10, -1)), ValueError, "needs more rows"),
        (lambda x: ISA(4).fit(x).test(x), ValueError, "only one group"),
        (lambda x: ISA(2).fit(x).inverse_transform(x[:, :3]), ValueError, "are 4 components"),
        (lambda x: amari_index(x[:4], 2), TypeError, "group_sizes must list"),
        (lambda x: amari_index(x, [2, 2]), ValueError, "matrix has shape"),
        (lambda x: amari_index(x[:4], [4]), ValueError, "2 or more groups"),
        (lambda x: amari_index(0 * x[:4], [2, 2]), ValueError, "matrix is zero"),
    ],
)
def test_bad_arguments(call, error, message, rng):
    with pytest.raises(error, match=message):
        call(rng.uniform(size=(50, 4)))
