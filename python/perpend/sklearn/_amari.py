"""The error of an unmixing."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from ._subspaces import checked_sizes


def amari_index(
    matrix: ArrayLike, group_sizes: Sequence[int], source_sizes: Sequence[int] | None = None
) -> float:
    """How well an unmixing has recovered sources that are known: 0 is perfect, and 1 the worst.

    Parameters
    ----------
    matrix
        The estimated unmixing matrix times the true mixing matrix: ``isa.components_ @ A``.
    group_sizes
        The heights of the blocks: ``isa.group_sizes_``.
    source_sizes
        Their widths, if the true groups come in another order.

    Returns
    -------
    float

    Notes
    -----
    It is 0 for a matrix with one block in each row and column. With g_ij the sum of the absolute
    entries of block (i, j), and M groups, it is the sum over rows of ``sum_j g_ij / max_j g_ij -
    1``, plus the same over columns, divided by ``2 M (M - 1)``.

    References
    ----------
    Amari, Cichocki and Yang (1996). A new learning algorithm for blind signal separation. NIPS 8.

    Szabó, Póczos and Lőrincz (2012). Separation theorem for independent subspace analysis and its
    consequences. Pattern Recognition 45.

    Examples
    --------
    >>> from perpend.sklearn import amari_index
    >>> amari_index([[0, 3], [-2, 0]], [1, 1]), amari_index([[1, 1], [1, -1]], [1, 1])
    (0.0, 1.0)
    """
    heights = checked_sizes(group_sizes, "group_sizes")
    widths = heights if source_sizes is None else checked_sizes(source_sizes, "source_sizes")
    blocks, count = abs(check_array(matrix, input_name="matrix")), len(heights)
    if count < 2 or len(widths) != count:
        raise ValueError(
            f"there must be 2 or more groups, and as many sources; got {heights} and {widths}"
        )
    if blocks.shape != (sum(heights), sum(widths)):
        raise ValueError(
            f"matrix has shape {blocks.shape}, but the sizes add up to {sum(heights), sum(widths)}"
        )
    for axis, sizes in enumerate([heights, widths]):
        blocks = np.add.reduceat(blocks, np.cumsum([0, *sizes[:-1]]), axis)
    if not (blocks.any(axis=0) & blocks.any(axis=1)).all():
        raise ValueError("matrix is zero throughout the rows or the columns of a group")
    excess = sum((blocks.sum(axis) / blocks.max(axis) - 1).sum() for axis in (0, 1))
    return float(excess / (2 * count * (count - 1)))
