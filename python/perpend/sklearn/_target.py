"""The target of a selector."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

import numpy as np

from .. import _core
from .._input import Block, Gated, TableLike, admit_one, check_indexes, open_table

Discrete: TypeAlias = bool | Literal["auto"]

_MOST_CLASSES = 20


def admit_target(X: TableLike, rows: int, y: Any, discrete: Discrete) -> Block:
    """One column for the rows of X, which holds labels if it holds more than two classes."""
    if discrete not in (True, False, "auto"):
        raise ValueError(f"discrete_target must be True, False or 'auto'; got {discrete!r}")
    columns = open_table(y, "y").columns()
    if len(columns) != 1:
        raise ValueError(f"y must be one column; it has shape {np.shape(y)}")
    check_indexes([X, y], ["X", "y"])
    # Classes are often numerals in text, and here that is no accident.
    is_label = columns[0].typed().kind == "labels"
    values = admit_one(y, "y", as_labels=is_label).values[:, 0]
    if rows != len(values):
        raise ValueError(f"X has {rows} rows, but y has {len(values)}")
    if not rows:
        raise ValueError("X and y have no rows")
    present = values[~np.isnan(values)]
    count = len(np.unique(present))
    if discrete == "auto":
        whole = bool((present == np.round(present)).all())
        few = whole and 2 < count <= _MOST_CLASSES
        discrete = is_label or (
            few and _core.is_discrete(Gated(present[:, None], "points", (), "y"))
        )
    elif is_label and not discrete:
        raise ValueError("y holds labels, so discrete_target cannot be False")
    # Two classes are as good as two numbers, which the measures on ranks take too.
    return Block(values[:, None], [0] if discrete and count > 2 else [], ["y"])
