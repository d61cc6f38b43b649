"""The C++ structs that cross the binding. Their headers say what the fields mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from ._core import Layout
    from ._input import Array, Gated

Record: TypeAlias = tuple[str, dict[str, Any]]
"""A measure or a kernel: its name, and the options that the caller set."""


class Traits(NamedTuple):
    name: str
    symmetric: bool
    root: bool
    given: str


class Samples(NamedTuple):
    pooled: Gated
    sizes: Sequence[int]


class TestOptions(NamedTuple):
    measure: Record
    null: str
    resamples: int
    seed: int
    given: Gated | None = None
    lags: int | None = None


class Excerpt(NamedTuple):
    layout: Layout
    variables: Sequence[Gated]
    start: Sequence[Gated]


class ColumnIndex(NamedTuple):
    variable: int
    column: int


class Scale(NamedTuple):
    log2_unit: float
    root: bool
    floored: bool = False


class Law(NamedTuple):
    weights: Array
    degrees: Array
    shift: float
    scale: Scale


class RowStructure(NamedTuple):
    units: Sequence[Array]
    sections: Array


class ScreenOptions(NamedTuple):
    max_pvalue: float
    seed: int
    structure: RowStructure | None = None
    given: Gated | None = None


class Screening(NamedTuple):
    pairs: Array
    tested: int
    columns: Sequence[str]


class ColumnShift(NamedTuple):
    shift: float
    pvalue: float


class KernelProperties(NamedTuple):
    universal: bool
    characteristic: bool
    domain: str


class Config(NamedTuple):
    version: str
    simd: str
    threads: int
    openmp: bool
    eigen: str
    compiler: str
