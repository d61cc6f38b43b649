from __future__ import annotations

from dataclasses import dataclass

from .. import _core
from .._call import Call, NanPolicy
from .._input import KernelArgument, Variable, admit
from .resolver import MeasureLike, resolve


@dataclass(frozen=True)
class Interval:
    """An estimate and its uncertainty, as `confidence_interval` returns them.

    Attributes
    ----------
    estimate, standard_error
        The measure's value, and how far it strays from sample to sample.
    low, high
        The bounds of the interval.

    References
    ----------
    Gretton et al. (2008). A kernel statistical test of independence. NIPS 20.

    Examples
    --------
    >>> import numpy as np, perpend as pp
    >>> x, noise = np.random.default_rng(0).normal(size=(2, 500))
    >>> interval = pp.confidence_interval(x, x + noise)
    >>> round(interval.estimate, 3), round(interval.standard_error, 3)
    (0.028, 0.003)
    """

    estimate: float
    low: float
    high: float
    standard_error: float


def confidence_interval(
    x: Variable,
    y: Variable,
    *more: Variable,
    measure: MeasureLike = "hsic",
    kernel: KernelArgument = None,
    level: float = 0.95,
    nan_policy: NanPolicy = "raise",
    n_threads: int | None = None,
    progress: bool | None = None,
) -> Interval:
    """How precisely the data fix a dependence: an interval for `hsic` or `hoeffding`.

    It holds only if the variables are dependent, so it is no test: use `independence_test` first.
    It reaches further up than down, and most of all where the dependence rests on a few rare
    events, of which a sample may hold fewer than its share.

    Parameters
    ----------
    measure
        ``"hsic"``, of two variables, about its unbiased estimate and for the kernels as resolved
        (Gretton et al. 2008, Theorem 1); or ``"hoeffding"``, of any number of variables.
    level
        The coverage.
    x, y, *more, kernel, nan_policy, n_threads, progress
        As for `hsic`.

    Returns
    -------
    Interval
        The estimate, its standard error, and the bounds.

    Notes
    -----
    It takes O(n^2) time, but O(n log n) for ``"hoeffding"`` of two variables, and O(n) for
    ``"hsic"`` of scalars with light tails.

    References
    ----------
    Gretton et al. (2008). A kernel statistical test of independence. NIPS 20.

    Wilson (1927). Probable inference, the law of succession, and statistical inference. JASA 22.

    Examples
    --------
    >>> import numpy as np
    >>> import perpend as pp
    >>> x, noise = np.random.default_rng(0).normal(size=(2, 500))
    >>> found = pp.confidence_interval(x, x + noise, measure="hoeffding")
    >>> 0.3 < found.low < found.estimate < found.high < 0.55
    True
    """
    chosen = resolve(measure, {}, kernel)
    gated, kernels = admit((x, y, *more), chosen.kernel)
    with Call(nan_policy, n_threads, progress) as call:
        return _core.confidence_interval(gated, chosen.record(gated, kernels), level, call)
