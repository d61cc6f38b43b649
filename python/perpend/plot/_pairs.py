"""The rows behind the strongest pairs of a screen."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._call import positive_integer
from .._extras import require
from .._input import Array, Column, TableLike, open_table
from .._input.times import as_text
from ._common import AS_TEXT, LARGEST_FONT, SMALLEST_FONT, new_figure, screen_columns, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

_MOST_POINTS = 5000  # More would only blot each other out.
_MOST_LABELS = 25  # That can be read along a panel's side.
_MOST_VALUES = 16  # Numbers with so few values, each in several rows, are drawn as labels are.
_ROWS_PER_VALUE = 4
_LONG_TAIL = 12  # A range this many times that of the middle 80% squeezes those rows to a line.
_PANEL = 4.6  # Inches.
_ROOM = 230  # About so many points of a panel's side are left for the data.
_LETTER_WIDTH = 0.6  # In font sizes.
_CHANCE_ROWS = 5  # Added to each total, so that a row that is alone in its group is no dark cell.


class _Variable(NamedTuple):
    """One column of a pair, in the rows where both are present."""

    values: Array
    """Positions in `groups`, if it has any."""
    groups: Sequence[str] = ()
    is_ordered: bool = True


def top_pairs(table: TableLike, screened: Any, k: int = 6) -> Figure:
    """Show the shape of the dependence in each of a screen's strongest pairs.

    Two columns of numbers make a scatter plot. Labels, or numbers with few values, make a strip
    of points for each value, with its median and its count of rows. Two such columns make a table
    of counts.

    Parameters
    ----------
    table
        The table that was screened, with the target among its columns.
    screened
        What `perpend.screen` returned, or some of its rows.
    k
        How many of its tested pairs to draw, from the top.

    Returns
    -------
    matplotlib.figure.Figure

    Notes
    -----
    Labels are ordered by the other column, and only the commonest 25 are drawn. An axis with
    a long tail is logarithmic. A panel has at most 5,000 points, drawn at random, but its counts
    and medians are of all the rows.

    References
    ----------
    Chambers, Cleveland, Kleiner and Tukey (1983). Graphical Methods for Data Analysis. Wadsworth.

    Examples
    --------
    >>> import numpy as np, pandas as pd, perpend as pp
    >>> a, b = np.random.default_rng(0).normal(size=(2, 200))
    >>> table = pd.DataFrame({"a": a, "b": b, "size": np.where(abs(a) > 1, "large", "small")})
    >>> (ax,) = pp.plot.top_pairs(table, pp.screen(table), k=1).axes
    >>> ax.get_xlabel(), ax.get_ylabel()
    ('a', 'size')
    """
    count, pairs = positive_integer(k, "k"), screen_columns(screened)
    if not pairs:
        raise TypeError("screened must have the columns that screen returns")
    tested = [row for row, status in enumerate(pairs["status"]) if status == "ok"][:count]
    if not tested:
        raise ValueError("screened holds no tested pair to draw")
    opened = open_table(table, "table")
    places = {str(key): j for j, key in enumerate(opened.keys)}
    for name in (str(pairs[key][row]) for row in tested for key in "xy"):
        if name not in places:
            raise ValueError(f"table has no column {name!r}; if it is the target, add it")

    across = 2 if len(tested) == 4 else min(len(tested), 3)
    down = -(-len(tested) // across)
    figure = new_figure(_PANEL * across, _PANEL * down)
    for position, row in enumerate(tested, 1):
        ax = figure.add_subplot(down, across, position)
        names = [str(pairs[key][row]) for key in "xy"]
        _draw_pair(ax, [opened.entries(places[name])[0] for name in names], names)
        title = "strength {strength:.2f}, q = {qvalue:.1g}, n = {n:,}"
        ax.set_title(title.format_map({key: pairs[key][row] for key in pairs}), size="medium")
    return figure


def _draw_pair(ax: Axes, columns: Sequence[Column], names: Sequence[str]) -> None:
    complete = ~columns[0].missing & ~columns[1].missing
    if not complete.any():
        raise ValueError(
            f"table has no row with both {names[0]!r} and {names[1]!r}; was it screened?"
        )
    columns = [
        each._replace(values=each.values[complete[~each.missing]]).typed() for each in columns
    ]
    kept = np.ones(complete.sum(), bool)
    for column in columns:
        if len(column.labels) > _MOST_LABELS:
            commonest = np.argsort(-np.bincount(column.values[kept]), kind="stable")
            kept &= np.isin(column.values, commonest[:_MOST_LABELS])
    x, y = (_variable_of(each._replace(values=each.values[kept])) for each in columns)
    for _ in range(2):  # If both are labels, they settle along a diagonal.
        x = _sorted_by(x, y.values)
        y = _sorted_by(y, x.values)
    (_draw_counts if x.groups and y.groups else _draw_points)(ax, x, y)
    for axis, name, column, variable in zip(
        (ax.xaxis, ax.yaxis), names, columns, (x, y), strict=True
    ):
        shown, count = len(variable.groups), len(column.labels)
        note = f" ({shown} of {count:,} labels)" * (shown < count)
        axis.set_label_text(
            shortened(name) + note + " (s)" * (column.kind == "durations"), **AS_TEXT
        )


def _variable_of(column: Column) -> _Variable:
    if column.kind == "times":
        return _Variable(column.values)
    if column.kind == "durations":
        return _Variable(column.values / np.timedelta64(1, "s"))
    distinct, codes = np.unique(column.values, return_inverse=True)
    if column.kind == "labels":
        return _Variable(codes, [as_text(column.labels[j]) for j in distinct], is_ordered=False)
    if len(distinct) > min(_MOST_VALUES, len(codes) / _ROWS_PER_VALUE):
        return _Variable(column.values.astype(float))
    return _Variable(
        codes, [f"{v:.7g}" if isinstance(v, float) else str(v) for v in distinct.tolist()]
    )


def _medians(variable: _Variable, other: Array) -> Array:
    """Of the other column in each group. Each is one of its values, so that times have one too."""
    groups = (np.sort(other[variable.values == code]) for code in range(len(variable.groups)))
    return np.array([each[len(each) // 2] for each in groups])


def _sorted_by(variable: _Variable, other: Array) -> _Variable:
    if variable.is_ordered:
        return variable
    means = np.bincount(variable.values, other.astype(float)) / np.bincount(variable.values)
    order = np.lexsort((means, _medians(variable, other)))
    return variable._replace(
        values=order.argsort()[variable.values], groups=[variable.groups[j] for j in order]
    )


def _draw_counts(ax: Axes, x: _Variable, y: _Variable) -> None:
    """A cell's shade is the geometric mean of its shares of its row and of its column."""
    counts = np.zeros((len(y.groups), len(x.groups)), int)
    np.add.at(counts, (y.values, x.values), 1)
    shares = counts / np.sqrt(np.outer(*(counts.sum(axis) + _CHANCE_ROWS for axis in (1, 0))))
    ax.imshow(shares, "Blues", vmin=0, vmax=1, origin="lower", aspect="auto")
    width = _LETTER_WIDTH * (len(str(counts.max())) + 0.4)
    size = min(LARGEST_FONT, _ROOM / len(y.groups), _ROOM / len(x.groups) / width)
    if size >= SMALLEST_FONT - 1:  # Digits are plainer than words.
        for row, column in np.argwhere(counts):
            colour = "white" if shares[row, column] > 0.6 else "black"
            ax.text(
                column, row, str(counts[row, column]), size=size, c=colour, ha="center", va="center"
            )
    _name_groups(ax.xaxis, x.groups)
    _name_groups(ax.yaxis, y.groups)


def _draw_points(ax: Axes, x: _Variable, y: _Variable) -> None:
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(x.values))[:_MOST_POINTS]
    across, up = [
        variable.values[rows] + rng.uniform(-0.3, 0.3, len(rows))
        if variable.groups
        else variable.values[rows]
        for variable in (x, y)
    ]
    opacity = float(np.clip(15 / np.sqrt(len(rows)), 0.2, 0.8))
    ax.scatter(across, up, s=9, alpha=opacity, color="C0", linewidths=0, rasterized=True)
    ax.spines[["top", "right"]].set_visible(False)
    for variable, other, axis, lines in (x, y, ax.xaxis, ax.hlines), (y, x, ax.yaxis, ax.vlines):
        if variable.groups:
            at = np.arange(len(variable.groups))
            lines(
                _medians(variable, other.values), at - 0.4, at + 0.4, color="black", linewidth=1.5
            )
            _name_groups(axis, variable.groups, [f" ({n:,})" for n in np.bincount(variable.values)])
        else:
            _scale(axis, variable.values)


def _name_groups(axis: Axis, names: Sequence[str], notes: Sequence[str] = ()) -> None:
    """Below the panel, names stay level if they fit in a few lines each."""
    size = min(LARGEST_FONT, 0.8 * _ROOM / len(names))
    pairs = list(zip_longest(names, notes, fillvalue=""))
    shown = [shortened(name, 22) + note for name, note in pairs]
    turn = 0
    if axis is axis.axes.xaxis:
        letters = int(_ROOM / len(names) / (_LETTER_WIDTH * size))
        wrapped = [
            textwrap.wrap(name + note, letters, break_long_words=False) for name, note in pairs
        ]
        if all(
            len(lines) <= 4 and all(len(line) <= letters for line in lines) for lines in wrapped
        ):
            shown = list(map("\n".join, wrapped))
        else:
            turn = 90
    axis.set_ticks(range(len(names)), shown, size=size, rotation=turn, **AS_TEXT)


def _scale(axis: Axis, values: Array) -> None:
    if values.dtype.kind == "M":
        dates = require("matplotlib.dates", "plot")
        axis.set_major_locator(locator := dates.AutoDateLocator(minticks=3, maxticks=7))
        axis.set_major_formatter(dates.ConciseDateFormatter(locator))
        return
    least, low, high, most = np.quantile(values, [0, 0.1, 0.9, 1])
    set_scale = axis.axes.set_xscale if axis is axis.axes.xaxis else axis.axes.set_yscale
    if not 0 < _LONG_TAIL * (high - low) < most - least:
        axis.axes.locator_params("x" if axis is axis.axes.xaxis else "y", nbins=6)
    elif least > 0:
        set_scale("log")
    else:
        set_scale("symlog", linthresh=10 ** np.floor(np.log10(high - low)))
