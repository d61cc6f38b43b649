"""A test's statistic beside its null distribution."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._common import AS_TEXT, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .._result import TestResult

_NULL, _DATA, _OBSERVED = "0.7", "C0", "C3"


def draw_result(result: TestResult, ax: Axes | None, alpha: float) -> Axes:
    threshold = result.threshold(alpha)
    ax = ax or new_figure(6.4, 3.6).add_subplot()
    if result.lags is None or result.lag_statistics is None:
        _null(ax, result)
    else:
        ax.vlines(result.lags, 0, result.lag_statistics, color=_DATA)
        ax.plot(result.lags, result.lag_statistics, ".", color=_DATA)
        best = result.lag_statistics.argmax()
        ax.plot(
            result.lags[best], result.lag_statistics[best], "o", color=_OBSERVED, label="largest"
        )
        ax.locator_params(axis="x", integer=True)
        ax.set_xlabel("lag (x leads at a positive one)")
        ax.set_ylabel("dependence" if result.measure == "auto" else result.measure, **AS_TEXT)
    if np.isfinite(threshold):
        line = ax.axvline if result.lags is None else ax.axhline
        line(threshold, color="k", linestyle="--", linewidth=1, label=f"threshold at {alpha:g}")
    ax.set_title(f"p = {result.pvalue:.3g}, n = {result.n:,}")
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(framealpha=1)
    return ax


def _null(ax: Axes, result: TestResult) -> None:
    label = f"null ({result.null})"
    if (
        result.null_distribution is None
    ):  # The density is how fast the tail falls between quantiles.
        tails = 1 / (1 + np.exp(np.linspace(-6, 8, 57)))
        values = np.array([result.threshold(tail) for tail in tails])
        if (np.diff(values) > 0).all():
            middles = values[:-1] + np.diff(values) / 2
            ax.fill_between(middles, -np.diff(tails) / np.diff(values), color=_NULL, label=label)
    else:
        values = result.null_distribution
        bins = 40 if np.ptp(values) > 1e-12 * np.abs(values).max() else 1
        ax.hist(values, bins, color=_NULL, label=label)

    label = f"statistic, {result.statistic:.3g}"
    top, spread = values.max(), np.ptp(values)
    if spread > 0 and result.statistic > top + 3 * spread:  # It would squeeze the null to a line.
        ax.set_xlim(right=top + spread / 3)
        edge: dict[str, Any] = {"transform": ax.transAxes, "clip_on": False}
        ax.plot(1, 0.1, ">", color=_OBSERVED, label=f"{label} (off the scale)", **edge)
    else:
        ax.axvline(result.statistic, color=_OBSERVED, label=label)
    ax.set_xlabel(_quantity(result), **AS_TEXT)
    ax.set(yticks=[], ylabel="density")
    ax.set_ylim(bottom=0)
    ax.locator_params(axis="x", nbins=6)


def _quantity(result: TestResult) -> str:
    return (
        "evidence (-log10 of the members' harmonic mean p-value)"
        if result.measure == "auto"
        else result.measure
    )
