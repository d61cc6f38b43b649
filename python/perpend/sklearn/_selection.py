"""Feature selection by dependence."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .. import _core
from .._api.resolver import MeasureLike, resolve
from .._api.tables import warn_of_flags
from .._call import Call, Rng, positive_integer, seed_from
from .._input import Array, Gated, TableLike, admit_table, is_frame
from ._mrmr import Features, pick, screen_against
from ._target import Discrete, admit_target


def dependence_scores(
    X: TableLike,
    y: Any,
    *,
    discrete_target: Discrete = "auto",
    rng: Rng = 0,
    n_threads: int | None = None,
) -> tuple[Array, Array]:
    """Score each feature against the target, for scikit-learn's ``SelectKBest`` and its kin.

    Parameters
    ----------
    X, y, discrete_target
        As for `MRMR`.
    rng, n_threads
        As for `perpend.screen`.

    Returns
    -------
    scores, pvalues : ndarray
        From `perpend.screen`. A score is the strength, times the root of the share of rows that it
        rests on. A feature that cannot be tested scores 0, with a p-value of 1.

    References
    ----------
    Song et al. (2012). Feature selection via dependence maximization. JMLR 13.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.feature_selection import SelectKBest
    >>> from perpend.sklearn import dependence_scores
    >>> X = np.random.default_rng(0).normal(size=(200, 4))
    >>> SelectKBest(dependence_scores, k=1).fit(X, X[:, 2] ** 2).get_support(indices=True).tolist()
    [2]
    """
    features = Features(X, strict=False)
    target = admit_target(X, features.rows, y, discrete_target)
    with Call("omit", n_threads, False) as call:
        pairs, statuses = screen_against(features, features.all, target, seed_from(rng), call)
    warn_of_flags([*features.names, "y"], statuses, features.faults)
    scores = pairs["strength"] * np.sqrt(pairs["n"] / len(target.values))
    return np.nan_to_num(scores, nan=0), np.nan_to_num(pairs["pvalue"], nan=1)


class _Selector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    selected_: Array

    def transform(self, X: TableLike) -> Any:
        """Keep only the selected columns.

        Parameters
        ----------
        X
            With the columns that were fitted.

        Returns
        -------
        ndarray, sparse matrix or frame
            As scikit-learn's selectors return. An array is of objects if the frame has times beside
            other types.

        References
        ----------
        As for the selector.

        Examples
        --------
        >>> import numpy as np
        >>> from perpend.sklearn import MRMR
        >>> X = np.random.default_rng(0).normal(size=(200, 3))
        >>> MRMR(1).fit(X, X[:, 1] ** 2).transform(X).shape
        (200, 1)
        """
        try:
            return super().transform(X)
        except np.exceptions.DTypePromotionError:
            import narwhals as nw

            validate_data(self, X, skip_check_array=True, reset=False)
            kept = nw.from_native(X, eager_only=True)[:, self.get_support(indices=True).tolist()]
            if all(dtype.is_numeric() for dtype in kept.schema.values()):
                return kept.to_numpy()
            return np.array(kept.rows(), dtype=object)

    def _validated(self, X: TableLike, y: Any) -> TableLike:
        if is_frame(X):  # As an array it would lose its labels.
            validate_data(self, X, y, skip_check_array=True)
            return X
        sparse = self.__sklearn_tags__().input_tags.sparse and "csc"
        return validate_data(
            self, X, y, accept_sparse=sparse, ensure_all_finite="allow-nan", ensure_min_samples=2
        )[0]

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.selected_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class MRMR(_Selector):
    """Select k features that tell much of the target, and little of each other.

    Each step takes the feature j with the largest ``I(x_j, y) * (1 - R)``, where I is the measure,
    and R is the largest ``I(x_j, x_i) / I(x_i, x_i)`` over the features i already taken. Those with
    no evidence of dependence on y wait until the others are used up, and copies come after them.

    X may be a sparse matrix, or a frame with labels, dates and gaps. Each pair of columns uses the
    rows in which both are present, and I is multiplied by their share of all rows (for a root such
    as ``"dcor"``, by the root of that). Otherwise a nearly empty column would win by chance.

    Parameters
    ----------
    k
        How many features to select; all of them, if there are fewer.
    measure
        As for `perpend.pairwise`. It should not depend on units, so ``"hsic"`` is normalised.
    measure_options
        The measure's own options, such as ``{"exponent": 0.5}``.
    discrete_target
        Whether y holds classes. ``"auto"`` says that it does if it is text or categorical, or
        whole numbers that repeat and take at most 20 values.
    n_threads
        As for `perpend.hsic`.

    Attributes
    ----------
    selected_
        The numbers of the selected features, in the order in which they were picked.
    relevance_
        ``I(x_j, y)`` for every feature.
    n_features_in_, feature_names_in_
        As for any estimator.

    References
    ----------
    Peng, Long and Ding (2005). Feature selection based on mutual information: criteria of
    max-dependency, max-relevance, and min-redundancy. IEEE TPAMI 27.

    Examples
    --------
    >>> import numpy as np
    >>> from perpend.sklearn import MRMR
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    >>> MRMR(2).fit(np.c_[noise, a, -a, b], 3 * a + b**2).selected_.tolist()[1]
    3
    """

    def __init__(
        self,
        k: int = 10,
        *,
        measure: MeasureLike = "dcor",
        measure_options: dict[str, Any] | None = None,
        discrete_target: Discrete = "auto",
        n_threads: int | None = None,
    ) -> None:
        self.k = k
        self.measure = measure
        self.measure_options = measure_options
        self.discrete_target = discrete_target
        self.n_threads = n_threads

    def fit(self, X: TableLike, y: Any) -> Self:
        """Pick the features.

        Parameters
        ----------
        X
            An array, a sparse matrix or a frame, with a column for each feature.
        y
            The target: numbers or classes.

        Returns
        -------
        self

        References
        ----------
        Peng, Long and Ding (2005). Feature selection based on mutual information: criteria of
        max-dependency, max-relevance, and min-redundancy. IEEE TPAMI 27.

        Examples
        --------
        >>> import numpy as np
        >>> from perpend.sklearn import MRMR
        >>> X = np.random.default_rng(0).normal(size=(200, 3))
        >>> MRMR(1).fit(X, abs(X[:, 1]) > 1).relevance_.round(1)
        array([0.1, 0.5, 0. ])
        """
        k = positive_integer(self.k, "k")
        features = Features(self._validated(X, y))
        target = admit_target(X, features.rows, y, self.discrete_target)
        measure = resolve(self.measure, self.measure_options or {})
        if "normalize" in measure.takes:
            measure.options.setdefault("normalize", True)
        with Call("omit", self.n_threads, False) as call:
            self.selected_, self.relevance_ = pick(features, target, k, measure, call)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class FOCI(_Selector):
    """Select the features that together predict the target, and stop when no other adds to them.

    A set of features scores by how alike y is between rows that are neighbours in them. Each step
    adds the feature that raises the score most, if it also does better than chance. So it finds
    features that matter only beside others, but it may select none, and seldom over a dozen.

    X may be a frame with labels, dates and gaps. Neither its units nor its skew matter.

    Parameters
    ----------
    max_features
        The most features to select.
    n_neighbors
        More give a steadier score, which is blind to finer patterns. At most a quarter of the rows
        are used.
    discrete_target, n_threads
        As for `MRMR`.

    Attributes
    ----------
    selected_
        The numbers of the selected features, in the order in which they were picked.
    scores_
        The score after each step: near 0 if the features say nothing of y, and near 1 if y is a
        function of them.
    n_features_in_, feature_names_in_
        As for any estimator.

    References
    ----------
    Azadkia and Chatterjee (2021). A simple measure of conditional dependence. Annals of Statistics
    49.

    Huang, Deb and Sen (2022). Kernel partial correlation coefficient: a measure of conditional
    dependence. JMLR 23.

    Examples
    --------
    >>> import numpy as np
    >>> from perpend.sklearn import FOCI
    >>> X = np.random.default_rng(0).normal(size=(2000, 20))
    >>> y = X[:, 0] * X[:, 1] + np.sin(X[:, 0] * X[:, 2])
    >>> FOCI().fit(X, y).get_support(indices=True).tolist()
    [0, 1, 2]
    """

    def __init__(
        self,
        max_features: int | None = None,
        *,
        n_neighbors: int = 10,
        discrete_target: Discrete = "auto",
        n_threads: int | None = None,
    ) -> None:
        self.max_features = max_features
        self.n_neighbors = n_neighbors
        self.discrete_target = discrete_target
        self.n_threads = n_threads

    def fit(self, X: TableLike, y: Any) -> Self:
        """Pick the features.

        Parameters
        ----------
        X
            An array or a frame, with a column for each feature.
        y
            The target: numbers or classes.

        Returns
        -------
        self

        References
        ----------
        Azadkia and Chatterjee (2021). A simple measure of conditional dependence. Annals of
        Statistics 49.

        Examples
        --------
        >>> import numpy as np
        >>> from perpend.sklearn import FOCI
        >>> X = np.random.default_rng(0).normal(size=(500, 3))
        >>> FOCI().fit(X, np.sin(3 * X[:, 1])).selected_.tolist()
        [1]
        """
        options = {"n_neighbors": self.n_neighbors}
        if self.max_features is not None:
            options["max_features"] = positive_integer(self.max_features, "max_features")
        table = admit_table(self._validated(X, y), "X").block
        blocks = table, admit_target(X, len(table.values), y, self.discrete_target)
        features, target = (
            Gated(block.values, "points", block.label_columns, name)
            for block, name in zip(blocks, "Xy", strict=True)
        )
        with Call("omit", self.n_threads, False) as call:
            found = _core.foci(features, target, ("foci", options), call)
        self.selected_, self.scores_ = found["columns"], found["scores"]
        return self
