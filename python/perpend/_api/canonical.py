"""Maximal correlation, over the functions that a kernel offers."""

from __future__ import annotations

import numpy as np

from .. import _core
from .._call import Call, NanPolicy
from .._input import Array, KernelArgument, Variable, admit
from .measures import evaluate


def kcca(
    x: Variable,
    y: Variable,
    *more: Variable,
    kernel: KernelArgument = None,
    ridge: float | None = None,
    tolerance: float = 1e-9,
    nan_policy: NanPolicy = "raise",
    n_threads: int | None = None,
    progress: bool | None = None,
) -> float:
    """The largest correlation that smooth functions of x and of y can have: kernel CCA.

    For more than two variables it **sees only pairwise dependence**; `hsic` sees it all.

    Parameters
    ----------
    x, y, *more, kernel
        As for `hsic`.
    ridge
        Positive, and n / 100 by default. Smaller values allow rougher functions.
    tolerance
        Incomplete Cholesky stops once the trace left is at most ``tolerance * ridge``, which
        bounds the error. Time is O(n rank^2). Beyond 2 or 3 columns the rank nears n, unless the
        tolerance is raised. Heavy tails raise the rank too, and taking ranks first avoids that.
    nan_policy, n_threads, progress
        As for `hsic`.

    Returns
    -------
    float
        For M variables, in [0, M - 1).

    Notes
    -----
    It is ``g - 1`` for the largest g that solves ``A v = g B v``, where B has the diagonal blocks
    ``(HKH + ridge)**2`` and A has those and ``HKH HLH`` besides.

    References
    ----------
    Bach and Jordan (2002). Kernel independent component analysis. JMLR 3.

    Examples
    --------
    >>> import numpy as np, perpend as pp
    >>> x, noise = np.random.default_rng(0).normal(size=(2, 500))
    >>> round(pp.kcca(x, np.cos(x)), 1), round(pp.kcca(x, noise), 1)
    (0.9, 0.1)
    """
    call = Call(nan_policy, n_threads, progress)
    return evaluate("kcca", (x, y, *more), call, kernel, ridge=ridge, tolerance=tolerance)


def kgv(
    x: Variable,
    y: Variable,
    *more: Variable,
    kernel: KernelArgument = None,
    ridge: float | None = None,
    tolerance: float = 1e-9,
    nan_policy: NanPolicy = "raise",
    n_threads: int | None = None,
    progress: bool | None = None,
) -> float:
    """Like `kcca`, but from all the canonical correlations: the kernel generalised variance.

    It approximates mutual information. For more than two variables it **sees only pairwise
    dependence**.

    Parameters
    ----------
    x, y, *more, kernel, ridge, tolerance, nan_policy, n_threads, progress
        As for `kcca`.

    Returns
    -------
    float
        ``-sum(log g) / 2`` over all the solutions g in `kcca`.

    References
    ----------
    Bach and Jordan (2002). Kernel independent component analysis. JMLR 3.

    Examples
    --------
    >>> import numpy as np, perpend as pp
    >>> x, noise = np.random.default_rng(0).normal(size=(2, 500))
    >>> round(pp.kgv(x, x + noise), 1), round(pp.kgv(x, noise), 1)
    (0.4, 0.0)
    """
    call = Call(nan_policy, n_threads, progress)
    return evaluate("kgv", (x, y, *more), call, kernel, ridge=ridge, tolerance=tolerance)


def canonical_variates(
    x: Variable,
    y: Variable,
    *more: Variable,
    kernel: KernelArgument = None,
    ridge: float | None = None,
    tolerance: float = 1e-9,
    nan_policy: NanPolicy = "raise",
    n_threads: int | None = None,
    progress: bool | None = None,
) -> Array:
    """Show the shape of a dependence, by the functions of each variable that attain `kcca`.

    Plot a column of the result against its variable.

    Parameters
    ----------
    x, y, *more, kernel, ridge, tolerance, nan_policy, n_threads, progress
        As for `kcca`.

    Returns
    -------
    ndarray
        A row for each row used and a column for each variable, with variance 1.

    References
    ----------
    Bach and Jordan (2002). Kernel independent component analysis. JMLR 3.

    Examples
    --------
    >>> import numpy as np, perpend as pp
    >>> x, noise = np.random.default_rng(0).normal(size=(2, 500))
    >>> f, g = pp.canonical_variates(x, abs(x) + 0.1 * noise).T
    >>> print(np.corrcoef(f, g)[0, 1].round(2))
    0.98
    """
    gated, options = admit((x, y, *more), kernel)
    record = ("kcca", {"ridge": ridge, "tolerance": tolerance, **options})
    with Call(nan_policy, n_threads, progress) as call:
        return np.transpose(_core.canonical_variates(gated, record, call))
