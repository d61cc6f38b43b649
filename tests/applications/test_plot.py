"""What the pictures show."""

import io
import sys
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import perpend as pp
from support import ROOT, dependent_pair, run

KINDS = [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas]
# Not a valid formula, so drawing it as one fails.
PRICE = r"$\nope$ a_b_c"


@pytest.fixture(autouse=True)
def closed():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def drawn(figure):
    figure.savefig(io.BytesIO(), dpi=30)
    return figure


def lines(ax):
    drawn(ax.figure)
    return {line.get_label().split()[0].rstrip(","): line for line in ax.lines}


@pytest.mark.parametrize("null", ["cyclic", "gamma", "spectral"])
def test_null_statistic_and_threshold(rng, null):
    result = pp.independence_test(*rng.normal(size=(2, 60)), measure="hsic", null=null, rng=0)
    ax = result.plot(alpha=0.1)
    assert lines(ax)["statistic"].get_xdata()[0] == result.statistic
    assert lines(ax)["threshold"].get_xdata()[0] == result.threshold(0.1)
    if null == "cyclic":
        assert sum(bar.get_height() for bar in ax.patches) == result.n_resamples
    else:
        x, y = ax.collections[0].get_paths()[0].vertices.T
        area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
        assert area == pytest.approx(1, abs=0.02)


def test_extreme_results(rng):
    strong = pp.independence_test(*dependent_pair(rng, 900), measure="dcor", n_resamples=9, rng=0)
    _, own = plt.subplots()
    assert strong.plot(own) is own
    assert own.get_xlim()[1] < strong.statistic
    assert "off the scale" in lines(own)["statistic"].get_label()
    assert "threshold" not in lines(own)
    with pytest.warns(pp.PerpendWarning, match="constant"):
        trivial = pp.independence_test(np.ones(9), np.arange(9))
    assert lines(trivial.plot())["statistic"].get_xdata()[0] == 0


def test_lags(rng):
    x = rng.normal(size=150)
    result = pp.independence_test(x, np.roll(x, 3) ** 2, measure="dcor", lags=5, rng=0)
    ax = result.plot()
    assert np.array_equal(ax.lines[0].get_ydata(), result.lag_statistics)
    assert lines(ax)["largest"].get_xdata()[0] == 3
    assert lines(ax)["threshold"].get_ydata()[0] == result.threshold()
    # The default's values are no strengths: they can pass 1.
    assert pp.independence_test(x, x**2, lags=2, rng=0).plot().get_ylabel() == "dependence"


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def bar_label(ax):
    return ax.images[0].colorbar.ax.get_ylabel()


def assert_legible(axis):
    """No name overlaps the next, or leaves the figure."""
    figure = axis.axes.figure
    figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in axis.get_ticklabels()]
    assert not any(a.padded(-0.5).overlaps(b.padded(-0.5)) for a, b in pairwise(boxes))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)


@pytest.mark.parametrize("function", [pp.pairwise, pp.screen])
@pytest.mark.parametrize("kind", KINDS)
def test_heatmap_puts_clusters_side_by_side(rng, kind, function):
    values = np.tile(rng.normal(size=(80, 2)), 2) + 0.2 * rng.normal(size=(80, 4))
    table = pd.DataFrame(values, columns=["a", "b", PRICE, "d"])
    ax = pp.plot.heatmap(function(kind(table)))
    drawn(ax.figure)
    names = ticks(ax.xaxis)
    assert set(names[:2]) in ({"a", PRICE}, {"b", "d"})
    expected = pp.pairwise(table[names]).to_numpy() + np.diag([np.nan] * 4)
    np.testing.assert_allclose(ax.images[0].get_array().filled(np.nan), expected)
    says = function is pp.screen or kind is pd.DataFrame
    assert bar_label(ax) == ("strength" if says else "dependence")


def test_heatmap_names_its_measure_and_shows_signs(rng):
    x, noise = rng.normal(size=(2, 50))
    table = pd.DataFrame({"up": x, "noise": noise, "down": -x})
    ax = pp.plot.heatmap(pp.pairwise(table, pp.spearman))
    assert (bar_label(ax), ax.images[0].get_clim()) == ("spearman", pytest.approx((-1, 1)))
    assert ticks(ax.xaxis)[1] != "noise"
    ax = pp.plot.heatmap(pp.pairwise(table.to_numpy(), "dcor"), measure=PRICE)
    drawn(ax.figure)
    assert (bar_label(ax), ax.images[0].get_clim()) == (PRICE, pytest.approx((0, 1)))


def test_heatmap_of_a_screen_against_a_target(rng):
    a, b, noise = rng.normal(size=(3, 200))
    screened = pp.screen(np.c_[noise, b, a, 2 * a + b], target=3)
    ax = pp.plot.heatmap(screened)
    assert (ticks(ax.yaxis), ticks(ax.xaxis)) == (["2", "1", "0"], ["3"])
    assert ax.images[0].get_array()[:, 0].tolist() == sorted(screened["strength"], reverse=True)
    with pytest.raises(ValueError, match="holds no pair"):
        pp.plot.heatmap(screened[:0])


def test_heatmap_of_a_wide_table(rng):
    matrix = rng.random((120, 120))
    matrix[3] = np.nan
    before = matrix.copy()
    ax = pp.plot.heatmap(matrix)
    assert sorted(map(int, ticks(ax.yaxis))) == list(range(120))
    small = pp.plot.heatmap(matrix, ax=plt.subplots(layout="constrained")[1])
    assert ticks(small.yaxis) == ticks(ax.yaxis)[::3]
    for axis in (ax.xaxis, ax.yaxis, small.xaxis, small.yaxis):
        assert_legible(axis)
    np.testing.assert_array_equal(matrix, before)
    with pytest.raises(ValueError, match="must be square"):
        pp.plot.heatmap(matrix[:5])


@pytest.mark.parametrize("kind", KINDS)
def test_top_pairs(rng, kind):
    x = rng.normal(size=80)
    table = pd.DataFrame(
        {
            PRICE: np.where(np.arange(80) < 5, np.nan, x),
            "band": np.where(x > 0, PRICE, "low"),
            "day": np.datetime64("2024-01-01", "s") + (1e7 * x**2).astype(int),
            "flag": rng.random(80) < 0.5,
            "wait": (1e3 * np.exp(x)).astype("m8[ms]"),
        }
    )
    screened = pp.screen(kind(table), target=PRICE, rng=0)
    axes = drawn(pp.plot.top_pairs(kind(table), screened, 9)).axes
    assert {ax.get_xlabel() for ax in axes[:3]} == {"band", "day", "wait (s)"}
    assert [ax.get_ylabel() for ax in axes] == [PRICE] * 4
    for ax in axes:
        assert sorted(ax.collections[0].get_offsets()[:, 1]) == sorted(x[5:])
    (band,) = (ax for ax in axes if ax.get_xlabel() == "band")
    low, high = np.sort(x[5:][x[5:] <= 0]), np.sort(x[5:][x[5:] > 0])
    assert ticks(band.xaxis) == [f"low ({len(low)})", f"{PRICE} ({len(high)})"]
    medians = [segment[0, 1] for segment in band.collections[1].get_segments()]
    assert medians == [low[len(low) // 2], high[len(high) // 2]]


def only_pair(**columns):
    table = pd.DataFrame(columns)
    (ax,) = pp.plot.top_pairs(table, pp.screen(table, rng=0)).axes
    return ax


def test_labels_against_counts_are_a_table(rng):
    rooms = rng.poisson(2, 400)
    home = np.array(["flat", PRICE, "a house"])[np.minimum(rng.binomial(rooms, 0.7), 2)]
    ax = only_pair(home=home, rooms=rooms)
    assert ticks(ax.yaxis) == list(map(str, np.unique(rooms)))
    assert ticks(ax.xaxis) == ["flat", PRICE, "a house"]
    shown = np.zeros(ax.images[0].get_array().shape, int)
    for text in drawn(ax.figure).axes[0].texts:
        shown[text.get_position()[::-1]] = int(text.get_text())
    np.testing.assert_array_equal(shown, pd.crosstab(rooms, home)[ticks(ax.xaxis)])


def test_many_labels_and_a_long_tail(rng):
    street = np.repeat(np.arange(40), 10 + np.arange(40))
    names = np.array([f"a street with a very long name, {chr(65 + j)}{j}" for j in range(40)])
    order = rng.permutation(len(street))
    price = np.exp(street / 8 + 2 * rng.normal(size=len(street)))
    ax = only_pair(street=names[street][order], price=price[order])
    assert (ax.get_xlabel(), ax.get_yscale()) == ("street (25 of 40 labels)", "log")
    assert {name[-7:] for name in ticks(ax.xaxis)} == {f"{j} ({10 + j})" for j in range(15, 40)}
    assert_legible(ax.xaxis)


def test_top_pairs_of_an_array(rng):
    table = np.column_stack([rng.normal(size=90), *dependent_pair(rng, 90)])
    (ax,) = pp.plot.top_pairs(table, pp.screen(table), 1).axes
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("1", "2")
    with pytest.raises(ValueError, match="no column '2'"):
        pp.plot.top_pairs(table[:, :2], pp.screen(table[:, :2], target=table[:, 2]))
    with pytest.raises(ValueError, match="no row with both '1' and '2'"):
        pp.plot.top_pairs(table * [1, 1, np.nan], pp.screen(table), 1)


def test_without_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[plot\]"'):
        pp.plot.heatmap(np.eye(3))


def test_rolling_example(tmp_path):
    printed = run(sys.executable, ROOT / "examples/rolling.py", cwd=tmp_path)
    assert "2021-08" < printed.split(" on ")[1] < "2022-05"
    assert (tmp_path / "rolling.png").read_bytes().startswith(b"\x89PNG")
