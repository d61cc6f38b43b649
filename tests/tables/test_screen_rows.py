"""`screen` on series, sorted tables and copied rows, and given a variable."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.signal import lfilter
from sklearn import datasets

import perpend as pp
from perpend import _core
from perpend._call import Call, seed_from
from perpend._input import admit_table
from perpend._records import RowStructure, ScreenOptions

quietly = pytest.mark.filterwarnings("ignore:some (rows|columns) are")


def ar(rng, n, columns, phi):
    return lfilter([1], [1, -phi], rng.normal(size=(n + 300, columns)), axis=0)[300:]


def spells(rng, n, columns, count):
    spell = (rng.random((n, columns)) < 0.2).cumsum(0)
    codes = np.take_along_axis(rng.integers(count, size=(n + 1, columns)), spell, 0)
    return pd.DataFrame(codes).astype("category")


def customers(rng, n):
    """Only the first column is continuous, so only it shows which rows are copies."""
    table = pd.DataFrame(rng.poisson(2, (n, 12))).astype(dict.fromkeys(range(8, 12), "category"))
    table[0] = rng.normal(size=n)
    return table


UNRELATED = {
    "quick series": lambda rng: ar(rng, 400, 12, 0.6),
    "slow series": lambda rng: ar(rng, 300, 12, 0.95),
    "turbulent spells": lambda rng: np.exp(ar(rng, 400, 12, 0.95) / 2) * ar(rng, 400, 12, 0),
    "beside a sorted label": lambda rng: np.c_[ar(rng, 400, 12, 0.9), np.arange(400) // 150],
    "gaps": lambda rng: np.where(rng.random((400, 12)) < 0.2, np.nan, ar(rng, 400, 12, 0.8)),
    "few labels": lambda rng: spells(rng, 400, 12, 5),
    "many labels": lambda rng: spells(rng, 1000, 12, 100),
    "bootstrap": lambda rng: customers(rng, 300).iloc[rng.integers(300, size=300)],
    "join": lambda rng: (
        customers(rng, 100).iloc[rng.integers(100, size=500)].assign(amount=rng.normal(size=500))
    ),
}


@quietly
@pytest.mark.parametrize("kind", list(UNRELATED))
def test_level(rng, kind):
    """Of 1,000 pairs. Taken as independent rows, over 15% of any kind are rejected."""
    found = [pd.DataFrame(pp.screen(UNRELATED[kind](rng), rng=0)) for _ in range(15)]
    found = [rows[rows["y"] != 12] for rows in found]  # A sorted label is no stationary series.
    assert 0.005 < np.mean([np.mean(rows["pvalue"] <= 0.05) for rows in found]) <= 0.08
    assert sum(stats.false_discovery_control(rows["pvalue"]).min() <= 0.05 for rows in found) <= 4


@quietly
@pytest.mark.filterwarnings("ignore:not tested")  # A rare flag may never be raised.
@pytest.mark.parametrize("kind", ["rare spells", "slow under noise"])
def test_short_series_give_few_tables_with_a_false_finding(rng, kind):
    """Where a few steps fit a column well, it must not pass for a table of groups."""

    def draw():
        if kind == "rare spells":
            return ar(rng, 200, 12, 0.9) > 4.3
        return ar(rng, 200, 12, 0.95) + 3.2 * ar(rng, 200, 12, 0)

    assert np.mean([np.any(pp.screen(draw(), rng=0)["qvalue"] <= 0.05) for _ in range(200)]) <= 0.09


@pytest.mark.parametrize(("n", "phi", "bound"), [(3000, 0.7, 1e-30), (300, 0.97, 0.004)])
def test_related_series_are_found_without_a_warning(rng, n, phi, bound):
    """By the inflated law, and by shifts."""
    x, own = ar(rng, n, 2, phi).T
    assert pp.screen(np.column_stack([x, x + 0.3 * own]))["pvalue"][0] < bound


def test_warnings_tell_of_a_changed_verdict(rng):
    with pytest.warns(pp.PerpendWarning, match="autocorrelated.*shuffle them"):
        pp.screen(ar(rng, 300, 6, 0.9))
    with pytest.warns(pp.PerpendWarning, match="copies"):
        pp.screen(customers(rng, 100).iloc[rng.integers(100, size=900)])


def test_one_series_among_independent_rows_keeps_its_power(rng):
    x = ar(rng, 500, 1, 0.9)[:, 0]
    table = np.column_stack([x, x + 12 * rng.normal(size=500) * np.sign(x)])
    as_given, shuffled = (pp.screen(t)["pvalue"][0] for t in (table, rng.permutation(table)))
    assert np.log(as_given) == pytest.approx(np.log(shuffled), rel=0.3)


@quietly
def test_tables_in_their_usual_order_keep_their_findings(rng):
    x = np.sort(rng.normal(size=300))
    in_order = x[:, None] + rng.normal(size=(300, 4)) * [0, 1, 1, 1]
    tables = [load(as_frame=True).frame for load in (datasets.load_iris, datasets.load_wine)]
    rows = pd.concat(
        [
            pp.screen(table, rng=0)
            for table in [*tables, tables[1].iloc[:, :-1], pd.DataFrame(in_order)]
        ]
    )
    assert np.mean(rows["pvalue"][rows["strength"] > 0.4] <= 0.05) >= 0.95


@quietly
def test_groups_that_no_column_names_keep_a_finding(rng):
    """Each column sets other groups apart, so their steps are at different rows."""
    means = np.repeat([[3, 3], [0, 3], [0, 0]], 60, axis=0)
    found = [pp.screen(means + rng.normal(size=(180, 2)))["pvalue"][0] for _ in range(20)]
    assert np.median(found) <= 0.01


@quietly
def test_copies_count_once(rng):
    table = customers(rng, 200)
    table[1] += table[2] + 3 * (table[0] > 0)
    once, thrice = (pp.screen(t, 1, rng=0) for t in (table, table.iloc[np.arange(600) // 3]))
    assert once["pvalue"][1] < 1e-3
    np.testing.assert_allclose(thrice["pvalue"][:2], once["pvalue"][:2])


def test_what_labels_fix_is_no_copy(rng):
    district = rng.integers(100, size=1000)
    table = pd.DataFrame(rng.normal(size=(100, 2))[district]).assign(at=pd.Categorical(district))
    rows = pp.screen(table, "at")
    assert rows["strength"].tolist() == [1, 1]
    assert rows["pvalue"].max() < 1e-100


@quietly
def test_blocks_are_told_how_the_whole_table_repeats(rng):
    table = UNRELATED["join"](rng)
    whole = pp.screen(table, rng=1).query("x in [1, 2, 3] and y in [1, 2, 3]")
    block, call = admit_table(table).block, Call("omit", None, False)
    options = ScreenOptions(1, seed_from(1), _core.row_structure(block, None, call))
    part = _core.screen(block.part(1, 4), None, options, call).pairs
    np.testing.assert_array_equal(part["pvalue"], whole["pvalue"])
    with pytest.raises(ValueError, match="units must name one of the 500 rows"):
        _core.screen(block, None, options._replace(structure=RowStructure([[0, 1]], [])), call)


@pytest.fixture
def confounded(rng):
    age, own, *noise = rng.normal(size=(5, 400))
    table = pd.DataFrame({"age": age, "proxy": age + 0.3 * noise[0], "cause": own})
    table["band"] = np.where(own + noise[1] > 0, "high", "low")
    table["gappy"] = np.where(np.arange(400) % 5, own + noise[2], np.nan)
    return table.assign(pay=2 * age + own + 0.5 * rng.normal(size=400))


def test_given_ranks_columns_by_what_is_left(confounded):
    assert pp.screen(confounded, "pay")["x"].tolist()[:2] == ["age", "proxy"]
    rows = pp.screen(confounded, "pay", given="age")
    assert rows["x"].tolist()[::3] == ["cause", "proxy"]
    assert rows["qvalue"][2] < 1e-4 < 0.01 < rows["qvalue"][3]
    for row in rows.itertuples():
        x, y, z = (confounded[key] for key in (row.x, "pay", "age"))
        alone = pp.independence_test(x, y, given=z, measure="kci", nan_policy="omit")
        assert (row.n, row.strength, row.pvalue) == (alone.n, alone.strength, alone.pvalue)


def test_given_by_name_or_by_value(confounded):
    expected = pp.screen(confounded, "pay", given=["age", "band"])
    rest = confounded.drop(columns=["age", "band"])
    found = pp.screen(rest, "pay", given=confounded[["age", "band"]], n_threads=3)
    pd.testing.assert_frame_equal(found, expected)
    plain = pp.screen(rest, "pay", rng=0)
    for nothing in ([], np.ones(400)):
        pd.testing.assert_frame_equal(pp.screen(rest, "pay", given=nothing, rng=0), plain)


def test_given_flags_what_it_cannot_test(confounded):
    table = confounded[["age", "pay"]].assign(months=12 * confounded["age"], short=np.nan)
    table.loc[:9, "short"] = np.arange(10)
    with pytest.warns(pp.PerpendWarning, match="short.*too few"):
        rows = pp.screen(table, "pay", given="age")
    assert rows["status"].tolist() == ["constant", "too few rows"]


@pytest.mark.parametrize(
    ("target", "given", "message"),
    [
        (None, "age", "given needs one column as a target"),
        ("pay", "agee", "given 'agee' is not a column"),
        ("pay", ["age", "pay"], "is the target"),
        ("pay", np.arange(30), "400 rows, but given has 30"),
    ],
)
def test_bad_given(confounded, target, given, message):
    with pytest.raises(ValueError, match=message):
        pp.screen(confounded, target, given=given)
