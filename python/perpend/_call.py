"""What every call into the core shares: threads, warnings, the progress bar and the seed."""

from __future__ import annotations

import operator
import os
import sys
import time
import warnings
from types import FrameType
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np

from ._messages import Message, Option

if TYPE_CHECKING:
    from tqdm.auto import tqdm

NanPolicy: TypeAlias = Literal["raise", "omit"]
Rng: TypeAlias = "int | np.random.Generator | np.random.SeedSequence | None"

_QUIET_SECONDS = 1.0
_SEEDS = range(2**52, 2**53)


class PerpendWarning(UserWarning):
    """The input is legal, but the answer may not mean what it seems to.

    References
    ----------
    Python's `warnings` module, whose filters silence it or make it an error.

    Examples
    --------
    >>> import warnings, perpend as pp
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     result = pp.independence_test([1, 2, 3, 4, 5], [7, 7, 7, 7, 7])
    >>> result.pvalue, caught[0].category is pp.PerpendWarning
    (1.0, True)
    """


def warn(message: str) -> None:
    """Warn, pointing at the caller's own code."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("perpend."):
        frame, level = frame.f_back, level + 1
    warnings.warn(PerpendWarning(message), stacklevel=level)


def positive_integer(value: Any, name: str) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(Message(Option(name), f" must be a whole number; got {value!r}")) from None
    if not 0 < number < 2**63:
        raise ValueError(
            Message(Option(name), f" must be at least 1 and below 2**63; got {number}")
        )
    return number


def seed_from(rng: Rng) -> int:
    """The core's seed, drawn as SciPy would draw it. A seed drawn here stands for itself."""
    if rng is None:  # Setting up a generator would take as long as a small test.
        return _SEEDS[int.from_bytes(os.urandom(8)) % len(_SEEDS)]
    if isinstance(rng, int | np.integer) and int(rng) in _SEEDS:
        return int(rng)
    try:
        generator = np.random.default_rng(rng)
    except TypeError:
        raise TypeError(
            f"rng must be None, an integer or a numpy.random.Generator; got {rng!r}"
        ) from None
    except ValueError:
        raise ValueError(Message(Option("seed"), f" must not be negative; got {rng!r}")) from None
    return int(generator.integers(_SEEDS.start, _SEEDS.stop))


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Call:
    """The settings of one call. The core reports back to it."""

    __slots__ = ("_bar", "_progress", "_start", "nan_policy", "threads")

    serve: Any = None
    """Takes over a stage of the work, in a call that runs on a cluster."""

    def __init__(self, nan_policy: NanPolicy, n_threads: int | None, progress: bool | None) -> None:
        self.nan_policy = nan_policy
        self.threads = 0 if n_threads is None else positive_integer(n_threads, "threads")
        self._progress = progress
        self._start = time.monotonic()
        self._bar: tqdm[Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def warn(self, message: str) -> None:
        warn(message)

    def report(self, finished: float) -> None:
        """Show the finished fraction of the current stage."""
        if self._progress is None and time.monotonic() - self._start > _QUIET_SECONDS:
            self._progress = _is_watched()
        if not self._progress:
            return
        if self._bar is None:
            self._bar = _new_bar()
        if finished < self._bar.n - 0.1:
            self._bar.reset()
        self._bar.update(max(finished - self._bar.n, 0))


def _new_bar() -> tqdm[Any]:
    from tqdm.auto import tqdm

    layout = "perpend {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    return tqdm(total=1, leave=False, bar_format=layout)
