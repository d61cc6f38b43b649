"""Kernels on rows of numbers or labels. Pickled results name this module, so they stay in it."""

from __future__ import annotations

from dataclasses import dataclass

from ._base import Kernel


@dataclass(eq=False, repr=False)
class Gaussian(Kernel):
    """Rows are alike if they are close, with a smooth fall: the default for numbers.

    It is ``exp(-r**2 / (2 sigma**2))``, for rows a distance r apart.

    Parameters
    ----------
    sigma
        The width. By default ``2 sigma**2`` is the median of the non-zero squared distances.

    References
    ----------
    Gretton et al. (2008). A kernel statistical test of independence. NIPS 20.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([0, 1, 2], kernels.Gaussian(sigma=1))[0].round(2)
    array([1.  , 0.61, 0.14])
    """

    sigma: float | None = None


@dataclass(eq=False, repr=False)
class Laplacian(Kernel):
    """A sharper peak and a longer reach than the Gaussian's, for rough patterns.

    It is ``exp(-r / sigma)``, for rows a distance r apart.

    Parameters
    ----------
    sigma
        The width. By default it is the median non-zero distance.

    References
    ----------
    Sriperumbudur et al. (2010). Hilbert space embeddings and metrics on probability measures. JMLR
    11.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([0, 1, 2], kernels.Laplacian(sigma=1))[0].round(2)
    array([1.  , 0.37, 0.14])
    """

    sigma: float | None = None


@dataclass(eq=False, repr=False)
class Matern(Kernel):
    """Any smoothness between the Laplacian's and the Gaussian's.

    It is ``2**(1 - nu) z**nu K_nu(z) / Gamma(nu)``, with ``z = sqrt(2 nu) r / sigma`` for rows a
    distance r apart.

    Parameters
    ----------
    nu
        The smoothness: 0.5 is the Laplacian, and it tends to the Gaussian as this grows. The orders
        0.5, 1.5 and 2.5 are the fastest.
    sigma
        The width. By default it is the median non-zero distance.

    References
    ----------
    Rasmussen and Williams (2006). Gaussian Processes for Machine Learning. MIT Press.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([0, 1, 2], kernels.Matern(2.5, sigma=1))[0].round(2)
    array([1.  , 0.52, 0.14])
    """

    nu: float = 1.5
    sigma: float | None = None


@dataclass(eq=False, repr=False)
class Discrete(Kernel):
    """Rows are alike only if they are equal: the default for labels.

    It is 1 for equal rows, and otherwise 0.

    References
    ----------
    Szabó and Sriperumbudur (2018). Characteristic and universal tensor product kernels. JMLR 18.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([7, 8, 7], kernels.Discrete())[0].round(2)
    array([1., 0., 1.])
    """

    _compares_labels = True


@dataclass(eq=False, repr=False)
class Distance(Kernel):
    """Minus the distance between rows, with which HSIC is squared distance covariance.

    It is ``-r**exponent``, and has no width to choose.

    Parameters
    ----------
    exponent
        In (0, 2]. At 2 only linear dependence shows.

    References
    ----------
    Sejdinovic, Sriperumbudur, Gretton and Fukumizu (2013). Equivalence of distance-based and
    RKHS-based statistics in hypothesis testing. Annals of Statistics 41.

    Examples
    --------
    >>> import perpend as pp
    >>> x, y = [1, 2, 3, 4, 5], [1, 2, 9, 4, 4]
    >>> round(pp.hsic(x, y, kernel=pp.kernels.Distance()), 6), round(pp.dcov2(x, y), 6)
    (1.344, 1.344)
    """

    exponent: float = 1


@dataclass(eq=False, repr=False)
class Linear(Kernel):
    """The inner product ``x @ y``, which sees only straight lines.

    With it, HSIC is the sum of the squared covariances.

    References
    ----------
    Gretton, Bousquet, Smola and Schölkopf (2005). Measuring statistical dependence with
    Hilbert-Schmidt norms. ALT 16.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([[1, 0], [1, 1], [0, 2]], kernels.Linear())[0].round(2)
    array([1., 1., 0.])
    """


@dataclass(eq=False, repr=False)
class Polynomial(Kernel):
    """Sees moments up to a degree: ``(x @ y + offset)**degree``.

    It depends on the origin and the units, so standardise the columns first.

    Parameters
    ----------
    degree
        A whole number, at most 32.
    offset
        Not negative. At 0 it sees only the moments of that very degree.

    References
    ----------
    Schölkopf and Smola (2002). Learning with Kernels. MIT Press.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([[1, 0], [1, 1], [0, 2]], kernels.Polynomial(degree=3))[0].round(2)
    array([8., 8., 1.])
    """

    degree: int = 2
    offset: float = 1


@dataclass(eq=False, repr=False)
class Exponential(Kernel):
    """Sees moments of every degree: ``exp(scale x @ y)``.

    It depends on the origin and the units, so standardise the columns first.

    Parameters
    ----------
    scale
        Positive. For every row, ``scale |x|**2`` must be at most 700.

    References
    ----------
    Steinwart (2001). On the influence of the kernel on the consistency of support vector machines.
    JMLR 2.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([[1, 0], [1, 1], [0, 2]], kernels.Exponential())[0].round(2)
    array([2.72, 2.72, 1.  ])
    """

    scale: float = 1


@dataclass(eq=False, repr=False)
class Binomial(Kernel):
    """Sees moments of every degree, in rows of norm below 1: ``(1 - x @ y)**-exponent``.

    Parameters
    ----------
    exponent
        Positive. A larger one gives more weight to high degrees.

    References
    ----------
    Steinwart (2001). On the influence of the kernel on the consistency of support vector machines.
    JMLR 2.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([0.5, 0, -0.5], kernels.Binomial())[0].round(2)
    array([1.33, 1.  , 0.8 ])
    """

    exponent: float = 1


@dataclass(eq=False, repr=False)
class FractionalBrownian(Kernel):
    """The positive definite form of `Distance`, which can serve for more than two variables.

    It is ``offset + (|x|**exponent + |y|**exponent - r**exponent) / 2``, for rows a distance r
    apart. For two variables, HSIC is then a quarter of squared distance covariance.

    Parameters
    ----------
    exponent
        In (0, 2).
    offset
        A positive one makes it valid for more than two variables.

    References
    ----------
    Sejdinovic, Sriperumbudur, Gretton and Fukumizu (2013). Equivalence of distance-based and
    RKHS-based statistics in hypothesis testing. Annals of Statistics 41.

    Szabó and Sriperumbudur (2018). Characteristic and universal tensor product kernels. JMLR 18.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([2, 1, 3], kernels.FractionalBrownian())[0].round(2)
    array([2., 1., 2.])
    """

    exponent: float = 1
    offset: float = 0


@dataclass(eq=False, repr=False)
class Bhattacharyya(Kernel):
    """For rows that are histograms: how much two of them overlap.

    It is ``sum(sqrt(p q))``, once each row is scaled to sum to 1.

    References
    ----------
    Jebara, Kondor and Howard (2004). Probability product kernels. JMLR 5.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([[5, 5, 0], [1, 1, 0], [0, 3, 3]], kernels.Bhattacharyya())[0].round(2)
    array([1. , 1. , 0.5])
    """


@dataclass(eq=False, repr=False)
class BSpline(Kernel):
    """A bump like the Gaussian's that ends, so that distant rows are not alike at all.

    It is the product over the columns of the centred B-spline at ``t / sigma``, for a difference t.
    That is 0 beyond ``(degree + 1) / 2``.

    Parameters
    ----------
    degree
        Odd, and at most 15.
    sigma
        The width. By default it is the median non-zero distance.

    References
    ----------
    Sriperumbudur et al. (2010). Hilbert space embeddings and metrics on probability measures. JMLR
    11.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([0, 1, 2], kernels.BSpline(sigma=1))[0].round(2)
    array([0.67, 0.17, 0.  ])
    """

    degree: int = 3
    sigma: float | None = None


@dataclass(eq=False, repr=False)
class Sinc(Kernel):
    """Sees all frequencies up to a limit equally, and none beyond.

    It is the product over the columns of ``sin(frequency t) / t``, for a difference t.

    Parameters
    ----------
    frequency
        The limit. By default it is pi over the median distance.

    References
    ----------
    Sriperumbudur et al. (2010). Hilbert space embeddings and metrics on probability measures. JMLR
    11.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([0, 1, 2], kernels.Sinc(frequency=1))[0].round(2)
    array([1.  , 0.84, 0.45])
    """

    frequency: float | None = None


@dataclass(eq=False, repr=False)
class Poisson(Kernel):
    """For angles, or times of day: it wraps around, and sees any dependence on the circle.

    It is the product over the columns of ``(1 - decay**2) / (1 - 2 decay cos(t) + decay**2)``, for
    a difference t in radians.

    Parameters
    ----------
    decay
        In (0, 1). Each harmonic weighs this much of the one before.

    References
    ----------
    Sriperumbudur et al. (2010). Hilbert space embeddings and metrics on probability measures. JMLR
    11.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([0, 1.57, 3.14, 6.28], kernels.Poisson())[0].round(2)
    array([3.  , 0.6 , 0.33, 3.  ])
    """

    decay: float = 0.5


@dataclass(eq=False, repr=False)
class Dirichlet(Kernel):
    """For angles: it sees the harmonics up to a degree equally.

    It is the product over the columns of ``sin((2 degree + 1) t / 2) / sin(t / 2)``, for a
    difference t in radians.

    Parameters
    ----------
    degree
        The highest harmonic.

    References
    ----------
    Sriperumbudur et al. (2010). Hilbert space embeddings and metrics on probability measures. JMLR
    11.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([0, 1.57, 3.14, 6.28], kernels.Dirichlet(1))[0].round(2)
    array([ 3.,  1., -1.,  3.])
    """

    degree: int = 2


@dataclass(eq=False, repr=False)
class Fejer(Kernel):
    """For angles: it sees the harmonics up to a degree, the higher ones ever less.

    It is the product over the columns of ``sin((degree + 1) t / 2)**2 / ((degree + 1) sin(t /
    2)**2)``, for a difference t in radians.

    Parameters
    ----------
    degree
        The highest harmonic.

    References
    ----------
    Sriperumbudur et al. (2010). Hilbert space embeddings and metrics on probability measures. JMLR
    11.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([0, 1.57, 3.14, 6.28], kernels.Fejer(1))[0].round(2)
    array([2., 1., 0., 2.])
    """

    degree: int = 2


@dataclass(eq=False, repr=False)
class Cosine(Kernel):
    """Sees one frequency alone. For cosine similarity, use ``Normalized(Linear())``.

    It is the product over the columns of ``cos(frequency t)``, for a difference t.

    Parameters
    ----------
    frequency
        In radians for each unit of the column.

    References
    ----------
    Sriperumbudur et al. (2010). Hilbert space embeddings and metrics on probability measures. JMLR
    11.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([0, 1.57, 3.14, 6.28], kernels.Cosine())[0].round(2)
    array([ 1.,  0., -1.,  1.])
    """

    frequency: float = 1


@dataclass(eq=False, repr=False)
class Kendall(Kernel):
    """For rows that rank the same items: Kendall's correlation of two rankings.

    A row holds the ranks or scores of p items, a column per item. For two that disagree on d pairs
    it is ``1 - 4 d / (p (p - 1))``. A pair that is tied in only one of them counts as half.

    References
    ----------
    Jiao and Vert (2015). The Kendall and Mallows kernels for permutations. ICML 32.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([[1, 2, 3], [1, 3, 2], [3, 2, 1]], kernels.Kendall())[0].round(2)
    array([ 1.  ,  0.33, -1.  ])
    """


@dataclass(eq=False, repr=False)
class Mallows(Kernel):
    """For rows that rank the same items. Unlike `Kendall`, it sees any dependence.

    It is ``exp(-rate d)``, with d and p as for `Kendall`.

    Parameters
    ----------
    rate
        Positive. By default ``1 / rate`` is ``p (p - 1) / 4``.

    References
    ----------
    Jiao and Vert (2015). The Kendall and Mallows kernels for permutations. ICML 32.

    Examples
    --------
    >>> from perpend import gram, kernels
    >>> gram([[1, 2, 3], [1, 3, 2], [3, 2, 1]], kernels.Mallows())[0].round(2)
    array([1.  , 0.51, 0.14])
    """

    rate: float | None = None
