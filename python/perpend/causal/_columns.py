"""What every adapter does: test columns of one table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._api.resolver import resolve
from .._api.strength import strength
from .._api.tests import independence_test
from .._call import warn
from .._input import Gated, Variable, admit_one, open_table
from .._input.open import position_of
from .._messages import ConfoundedError

_RESAMPLES = 499
"""Enough to count a p-value near a search's usual levels; `tail_pvalue` goes on below them."""


class Verdict(NamedTuple):
    strength: float
    pvalue: float


def verdict(x: Variable, y: Variable, z: Variable | None, options: Mapping[str, Any]) -> Verdict:
    options = {"rng": 0, **(_unconditional(options) if z is None else options)}
    try:
        result = independence_test(x, y, given=z, **options)
    except ConfoundedError as error:
        warn(f"an edge is kept untested, because {error}")
        return Verdict(1.0, 0.0)
    if result.strength is None and z is None:  # A named measure has none of its own.
        gaps = options.get("nan_policy", "raise")
        return Verdict(strength(x, y, nan_policy=gaps), result.tail_pvalue)
    return Verdict(result.strength or 0.0, result.tail_pvalue)


def _unconditional(options: Mapping[str, Any]) -> dict[str, Any]:
    """Every search starts with nothing given, where there is no regression to choose."""
    measure = resolve(options.get("measure", "auto"), {})
    dropped = {"regressor", "measure"} if measure.traits.given == "by regression" else {"regressor"}
    kept = {key: value for key, value in options.items() if key not in dropped}
    return {"n_resamples": _RESAMPLES, **kept}


class Columns:
    """A table whose columns are each read once, and whose tests are each run once."""

    def __init__(
        self, data: Variable, categorical: Iterable[Any], options: Mapping[str, Any]
    ) -> None:
        table = open_table(data, "data")
        self._keys = table.keys
        self._columns = [
            admit_one(table.take([j]).source, f"column {key!r}") for j, key in enumerate(table.keys)
        ]
        for j in self._positions(categorical):
            self._columns[j] = self._columns[j]._replace(label_columns=[0])
        self._options = options
        self._verdicts: dict[tuple[tuple[int, ...], ...], Verdict] = {}

    def test(self, x: Iterable[Any], y: Iterable[Any], given: Iterable[Any]) -> Verdict:
        """Of the columns with these names, or these numbers if they have no names."""
        key = *sorted([self._positions(x), self._positions(y)]), self._positions(given)
        if key not in self._verdicts:
            first, second, z = (self._joined(positions) for positions in key)
            self._verdicts[key] = verdict(first, second, z, self._options)
        return self._verdicts[key]

    def _positions(self, keys: Iterable[Any]) -> tuple[int, ...]:
        return tuple(sorted({position_of(key, self._keys, "data") for key in keys}))

    def _joined(self, positions: Sequence[int]) -> Gated | None:
        parts = [self._columns[j] for j in positions]
        if not parts:
            return None
        starts = np.cumsum([0, *(part.values.shape[1] for part in parts)]).tolist()
        labels = [starts[k] + c for k, part in enumerate(parts) for c in part.label_columns]
        values = np.hstack([part.values for part in parts])
        return Gated(values, "points", labels, " and ".join(part.name for part in parts))
