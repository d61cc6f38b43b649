"""Rows that are copies of others, as after a join or a bootstrap."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import perpend as pp

pytestmark = pytest.mark.filterwarnings("ignore:.*(allowing for that|counting each once)")

N = 300
COPIES = {
    "bootstrap": lambda rng, n: rng.integers(n, size=n),
    "thrice": lambda rng, n: rng.permutation(3 * n) % n,
    "join": lambda rng, n: rng.integers(n, size=4 * n),
    "sorted join": lambda rng, n: np.sort(rng.integers(n, size=4 * n)),
}
TABLES = {
    "rounded": lambda rng: pd.DataFrame(rng.normal(size=(N, 2)).round(1)),
    "rounded and a label": lambda rng: pd.DataFrame(
        {0: rng.integers(18, 120, N), 1: pd.Categorical(rng.integers(4, size=N))}
    ),
    "many counts": lambda rng: pd.DataFrame(rng.poisson(3, (N, 8))),
    "counts": lambda rng: pd.DataFrame(rng.poisson(3, (N, 2))),
    "labels": lambda rng: pd.DataFrame(rng.integers((3, 4), size=(N, 2))).astype("category"),
}
# In two coarse columns, copies show only by their order or by their equal numbers.
SEEN = [
    (table, copies)
    for table in TABLES
    for copies in COPIES
    if table not in ("counts", "labels") or copies in ("thrice", "sorted join")
]


def halves(table):
    return table.iloc[:, : table.shape[1] // 2], table.iloc[:, table.shape[1] // 2 :]


def pvalue(*variables, rng, **options):
    return pp.independence_test(*variables, n_resamples=39, rng=rng, **options).pvalue


def test_copies_of_tied_values_give_no_false_finding(rng):
    """Of 60 each. Taken for independent rows, over half of any kind are rejected."""
    shares = {
        (table, copies): np.mean(
            [
                pvalue(*halves(TABLES[table](rng).iloc[COPIES[copies](rng, N)]), rng=rng) <= 0.05
                for _ in range(60)
            ]
        )
        for table, copies in SEEN
    }
    assert max(shares.values()) <= 0.22, shares
    assert np.mean(list(shares.values())) <= 0.08


@pytest.mark.parametrize("copies", COPIES)
def test_a_dependence_outlasts_its_copies(rng, copies):
    x, noise = rng.normal(size=(2, 600))[:, COPIES[copies](rng, 600)]
    assert pvalue(x.round(1), (x + noise).round(1), rng=rng) <= 0.05


@pytest.mark.parametrize("copies", COPIES)
def test_samples_and_batches_of_copies_do_not_differ(rng, copies):
    def draw():
        return rng.normal(size=(150, 3)).round(1)[COPIES[copies](rng, 150)]

    options = {"n_resamples": 39, "rng": rng}
    pvalues = []
    for _ in range(30):
        a, b = draw(), draw()
        reference = pp.Reference(a)
        pvalues.append(
            [
                pp.two_sample_test(a, b, **options).pvalue,
                reference.test(b, **options).pvalue,
                reference.test_columns(b, **options)["pvalue"].min(),
            ]
        )
    assert np.all(np.mean(np.array(pvalues) <= 0.05, axis=0) <= 0.25)


@pytest.mark.parametrize("copies", COPIES)
@pytest.mark.parametrize("columns", ["labels", "rounded"])
def test_a_screen_of_copies_gives_no_false_findings(rng, columns, copies):
    """Of about 1,000 pairs. No one column is continuous, but together they are."""

    def draw():
        if columns == "labels":
            return pd.DataFrame(rng.integers(4, size=(N, 12))).astype("category")
        return pd.DataFrame(rng.normal(size=(N, 12)).round(1))

    found = [pp.screen(draw().iloc[COPIES[copies](rng, N)], rng=0)["pvalue"] for _ in range(15)]
    assert 0.01 < np.mean(np.concatenate(found) <= 0.05) <= 0.08


def written_out(counts):
    rows, columns = np.indices(np.shape(counts)).reshape(2, -1)
    return (pd.Categorical(each.repeat(np.ravel(counts))) for each in (rows, columns))


def coded_effects(rng):
    code = rng.integers(60, size=3000)
    return code, pd.Categorical(rng.random(3000) < rng.random(60)[code])


def redundant_columns(rng):
    a, b = rng.integers(25, size=(2, 2000))
    return np.c_[a, a**2, np.sin(a)], np.c_[(a + b) // 2, np.cos((a + b) // 2)]


NO_COPIES = {
    "round counts": lambda rng: written_out([[20, 30, 50], [30, 40, 30], [10, 25, 15]]),
    "even counts": lambda rng: written_out([[24, 12], [6, 18]]),
    "a wild function of whole numbers": lambda rng: (
        x := rng.integers(100, size=1000),
        37 * x % 101,
    ),
    "an effect for each code": coded_effects,
    "close rounded numbers": lambda rng: (
        rng.normal(size=1000) + rng.normal(size=(2, 1000)) / 5
    ).round(1),
    "shared zeros": lambda rng: rng.normal(size=(2, 1000)).round(1) * (rng.random(1000) < 0.92),
    "redundant columns": redundant_columns,
}


@pytest.mark.parametrize("kind", NO_COPIES)
def test_what_repeats_by_itself_is_no_copy(rng, kind):
    x, y = NO_COPIES[kind](rng)
    default, plain = (pp.independence_test(x, y, null=null, rng=0) for null in ("auto", "cyclic"))
    assert (default.n, default.pvalue) == (plain.n, plain.pvalue)


def test_a_coarser_rounding_is_a_difference_and_no_copy(rng):
    a, b = rng.normal(size=(2, 1500))
    assert pp.two_sample_test(a.round(2), b.round(1), rng=0).n == 3000


def test_independent_rounded_rows_are_seldom_thinned(rng):
    sizes = [
        pp.independence_test(*halves(TABLES[table](rng)), n_resamples=19, rng=0).n
        for table in TABLES
        for _ in range(60)
    ]
    assert sizes.count(N) >= 0.98 * len(sizes)


@settings(max_examples=20)
@given(st.integers(30, 3000), st.integers(2, 5), st.integers(0, 2**32))
def test_copies_count_once(n, copies, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"x": rng.normal(size=n), "y": rng.choice(["a", "b", "c"], n)})
    joined = table.loc[rng.permutation(table.index.repeat(copies))]
    options = {"measure": "dcor", "n_resamples": 99, "rng": seed}
    once = pp.independence_test(*map(joined.drop_duplicates().get, "xy"), **options)
    result = pp.independence_test(joined.x, joined.y, **options)
    assert result.pvalue >= once.pvalue
    assert result.n == (n if result.pvalue == once.pvalue else n * copies)
    assert_allclose(result.statistic, pp.dcor(joined.x, joined.y))


@pytest.mark.parametrize("unit", [1.1, 1.609344])
def test_rounded_values_in_two_units_are_no_copies(rng, unit):
    a, b = rng.normal(size=(2, 3000)).round(2)
    pooled, labels = np.r_[a, unit * b], np.repeat(["a", "b"], 3000)
    order = rng.permutation(6000)
    for result in (
        pp.two_sample_test(a, unit * b, rng=0),
        pp.independence_test(pooled[order], labels[order], rng=0),
    ):
        assert (result.n, result.pvalue < 0.01) == (6000, True)
