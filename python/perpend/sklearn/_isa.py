"""Independent subspace analysis."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.decomposition import FastICA
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from .._api.tables import screen
from .._api.tests import independence_test
from .._call import positive_integer
from .._input import Array
from .._result import TestResult
from ._subspaces import best_partition, checked_sizes, correction, whitening

_FEWEST_ROWS = 8
# Groups are joined in one round if their link has this share of the strongest one's strength.
_STRONG_LINK = 0.5
_TEST_TOLERANCE = 0.5  # Coarse factors keep KGV of many groups quick, and the level is still exact.


class ISA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Unmix signals into groups that are independent of each other: independent subspace analysis.

    It undoes ``x = A s``, where the components of s may depend on each other within a group. A
    group is found only up to a linear map, and at most one may be Gaussian.

    Parameters
    ----------
    group_sizes
        The size of each group, in the order of the output; or one size for all. Sizes that add up
        to less than the number of features keep that many principal components. With None, groups
        are merged for as long as components of two of them are significantly dependent.
    random_state
        As in scikit-learn.
    alpha
        The level of those tests, over all pairs of components together.
    n_threads
        As for `perpend.hsic`.

    Attributes
    ----------
    group_sizes_
        The sizes, given or found. Each group takes consecutive columns of the output.
    components_, mixing_, mean_
        The output is ``(X - mean_) @ components_.T``, and ``mixing_`` maps it back.
    n_features_in_, feature_names_in_
        As for any estimator.

    Notes
    -----
    It runs scikit-learn's FastICA, groups the components so as to leave the least pairwise HSIC
    between groups, and then corrects the subspaces by maximum likelihood.

    References
    ----------
    Cardoso (1998). Multidimensional independent component analysis. ICASSP.

    Szabó, Póczos and Lőrincz (2012). Separation theorem for independent subspace analysis and its
    consequences. Pattern Recognition 45.

    Examples
    --------
    >>> import numpy as np
    >>> from perpend.datasets import letters
    >>> from perpend.sklearn import ISA, amari_index
    >>> mixing = np.random.default_rng(0).normal(size=(4, 4))
    >>> isa = ISA(2, random_state=0).fit(letters(1000, rng=0)[:, :4] @ mixing.T)
    >>> amari_index(isa.components_ @ mixing, isa.group_sizes_) < 0.1
    True
    """

    def __init__(
        self,
        group_sizes: int | Sequence[int] | None = None,
        random_state: int | np.random.RandomState | None = None,
        *,
        alpha: float = 0.001,
        n_threads: int | None = None,
    ) -> None:
        self.group_sizes = group_sizes
        self.random_state = random_state
        self.alpha = alpha
        self.n_threads = n_threads

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Find the subspaces.

        Parameters
        ----------
        X
            The mixed signals, a column each.
        y
            Not used.

        Returns
        -------
        self

        References
        ----------
        Cardoso (1998). Multidimensional independent component analysis. ICASSP.

        Examples
        --------
        >>> from perpend import datasets, sklearn
        >>> sklearn.ISA(random_state=0).fit(datasets.letters(1000, rng=0)[:, :4]).group_sizes_
        (2, 2)
        """
        mixed = validate_data(self, X, dtype=np.float64, ensure_min_samples=_FEWEST_ROWS)
        if not 0 < self.alpha < 1:
            raise ValueError(f"alpha must lie between 0 and 1; got {self.alpha}")
        self.mean_ = mixed.mean(axis=0)
        centred = mixed - self.mean_
        unmixing = whitening(mixed)
        sizes = self._sizes(rank=unmixing.shape[1])
        unmixing = unmixing[:, : sum(sizes) or None]
        if unmixing.shape[1] >= len(mixed) - 1:
            raise ValueError(f"X has shape {mixed.shape}, but needs more rows than components")

        state = check_random_state(self.random_state)
        rng = np.random.default_rng(state.randint(2**31))
        with warnings.catch_warnings():
            # Within a group there may be no best directions to converge to.
            warnings.simplefilter("ignore", ConvergenceWarning)
            ica = FastICA(whiten=False, random_state=state).fit(centred @ unmixing)
        unmixing = unmixing @ ica.components_.T

        labels = np.arange(unmixing.shape[1])
        unmixing = unmixing @ correction(centred @ unmixing, labels, rng)
        if sizes:
            labels = best_partition(self._pairs(centred @ unmixing, rng)[0] ** 2, sizes, rng)
            unmixing = unmixing @ correction(centred @ unmixing, labels, rng)
        else:
            while (fewer := self._merged(centred @ unmixing, labels, rng)).max() < labels.max():
                labels = fewer
                unmixing = unmixing @ correction(centred @ unmixing, labels, rng)

        self.group_sizes_ = tuple(np.bincount(labels).tolist())
        self.components_ = unmixing.T[labels.argsort(kind="stable")]
        self.mixing_ = np.linalg.lstsq(centred @ self.components_.T, centred, rcond=None)[0].T
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Unmix signals into their components.

        Parameters
        ----------
        X
            With the columns that were fitted.

        Returns
        -------
        ndarray
            The components, group after group. On the fitted data each group is white.

        References
        ----------
        Cardoso (1998). Multidimensional independent component analysis. ICASSP.

        Examples
        --------
        >>> from perpend import datasets, sklearn
        >>> X = datasets.letters(300, rng=0)[:, :4]
        >>> sklearn.ISA(2, random_state=0).fit(X).transform(X).std(axis=0).round(6)
        array([1., 1., 1., 1.])
        """
        return self._sources(X)

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Mix components back into features.

        Parameters
        ----------
        X
            Components, as `transform` gives them.

        Returns
        -------
        ndarray

        References
        ----------
        Cardoso (1998). Multidimensional independent component analysis. ICASSP.

        Examples
        --------
        >>> import numpy as np
        >>> from perpend import datasets, sklearn
        >>> X, isa = datasets.letters(300, rng=0)[:, :4], sklearn.ISA(2, random_state=0)
        >>> np.allclose(isa.inverse_transform(isa.fit_transform(X)), X)
        True
        """
        check_is_fitted(self)
        sources, count = check_array(X, input_name="X"), len(self.components_)
        if sources.shape[1] != count:
            raise ValueError(f"X has {sources.shape[1]} columns, but there are {count} components")
        mixed: Array = sources @ self.mixing_.T + self.mean_
        return mixed

    def subspaces(self, X: ArrayLike) -> list[Array]:
        """Unmix signals into an array for each group.

        Parameters
        ----------
        X
            With the columns that were fitted.

        Returns
        -------
        list of ndarray

        References
        ----------
        Cardoso (1998). Multidimensional independent component analysis. ICASSP.

        Examples
        --------
        >>> from perpend import datasets, sklearn
        >>> X = datasets.letters(300, rng=0)[:, :4]
        >>> [group.shape for group in sklearn.ISA(2, random_state=0).fit(X).subspaces(X)]
        [(300, 2), (300, 2)]
        """
        return np.hsplit(self._sources(X), np.cumsum(self.group_sizes_)[:-1])

    def test(self, X: ArrayLike, **options: Any) -> TestResult:
        """Test whether the subspaces are independent. A small p-value says they are not.

        Parameters
        ----------
        X
            The data that were fitted. The fit has made them look as independent as it could, so the
            test errs towards accepting; on other data it also sees the fit's own small errors.
        **options
            Those of `perpend.independence_test`, but the default measure is ``"kgv"``. It finds one
            dependent pair among many groups, but sees only pairs; ``"hsic"`` is joint.

        Returns
        -------
        TestResult

        References
        ----------
        Bach and Jordan (2002). Kernel independent component analysis. JMLR 3.

        Examples
        --------
        >>> from perpend import datasets, sklearn
        >>> X = datasets.letters(300, rng=0)[:, :2]  # One letter, which does not split in two.
        >>> sklearn.ISA(1, random_state=0).fit(X).test(X, rng=0).pvalue < 0.01
        True
        """
        subspaces = self.subspaces(X)
        if len(subspaces) < 2:
            raise ValueError("there is only one group, and a test of independence needs two")
        if "measure" not in options:
            options = {"measure": "kgv", "tolerance": _TEST_TOLERANCE} | options
        options.setdefault("n_threads", self.n_threads)
        return independence_test(*subspaces, **options)

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _sources(self, X: ArrayLike) -> Array:
        """`transform` before ``set_output`` makes a frame of it."""
        check_is_fitted(self)
        sources: Array = (validate_data(self, X, reset=False) - self.mean_) @ self.components_.T
        return sources

    def _sizes(self, rank: int) -> list[int]:
        """The size of each group; empty if they are to be found."""
        if self.group_sizes is None:
            return []
        if not isinstance(self.group_sizes, Iterable):
            size = positive_integer(self.group_sizes, "group_sizes")
            if rank % size:
                raise ValueError(
                    f"group_sizes={size} does not divide the rank of X, which is {rank}"
                )
            return [size] * (rank // size)
        sizes = checked_sizes(self.group_sizes, "group_sizes")
        if sum(sizes) > rank:
            raise ValueError(
                f"group_sizes add up to {sum(sizes)}, but the rank of X is only {rank}"
            )
        return sizes

    def _pairs(self, sources: Array, rng: np.random.Generator) -> Array:
        """Two matrices: the strength of each pair's dependence, and its p-value."""
        p = sources.shape[1]
        matrices = np.array([np.zeros((p, p)), np.ones((p, p))])
        if p > 1:
            pairs = screen(sources, rng=rng, n_threads=self.n_threads, progress=False)
            x, y = pairs["x"], pairs["y"]
            matrices[:, x, y] = matrices[:, y, x] = pairs["strength"], pairs["pvalue"]
        return matrices

    def _merged(self, sources: Array, labels: Array, rng: np.random.Generator) -> Array:
        """Join the most dependent groups. Weaker links may be errors that the joining corrects."""
        strength, pvalue = self._pairs(sources, rng)
        together = labels[:, None] == labels
        linked = ~together & (pvalue * math.comb(len(labels), 2) <= self.alpha)
        linked &= strength >= _STRONG_LINK * strength[linked].max(initial=0)
        merged: Array = connected_components(together | linked)[1]
        return merged
