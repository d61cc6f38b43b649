"""Images as arrays of shape (channels, height, width), and the points at which they are read.

A point is a column of an array of shape (2, points). A pose is (down, right, radians, log scale).
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage, stats

from .._input import Array

_SHORTEST_SIDE = 16


def channels_of(image: ArrayLike, name: str) -> Array:
    """The image as floats of shape (channels, height, width)."""
    array = np.asarray(image)
    if array.dtype.kind not in "biuf":
        raise TypeError(
            f"{name} must be an array of real numbers; got {type(image).__name__} of {array.dtype}"
        )
    if array.ndim not in (2, 3) or min(array.shape[:2]) < _SHORTEST_SIDE or not array.size:
        raise ValueError(
            f"{name} must have shape (height, width) or (height, width, channels), with sides of "
            f"at least {_SHORTEST_SIDE} pixels; got {array.shape}"
        )
    return np.moveaxis(np.atleast_3d(array), 2, 0).astype(float)


def ranks_of(image: ArrayLike, name: str) -> Array:
    """Each channel that varies, as ranks in [0, 1]: neither gain nor outliers matter then."""
    channels = channels_of(image, name)
    if np.ma.is_masked(image) or not np.isfinite(channels).all():
        raise ValueError(f"{name} has missing or infinite pixels; fill them with any one value")
    ranks = [
        stats.rankdata(each).reshape(each.shape) / each.size for each in channels if np.ptp(each)
    ]
    if not ranks:
        raise ValueError(f"{name} is constant, so there is nothing to align")
    return np.array(ranks)


def halved(channels: Array) -> Array:
    smooth: Array = ndimage.gaussian_filter(channels, 1, axes=(1, 2))
    return smooth[:, ::2, ::2]


def centre_of(shape: Sequence[int]) -> Array:
    return np.array([[(side - 1) / 2] for side in shape])


def values_at(channels: Array, points: Array, **options: Any) -> Array:
    return np.column_stack([ndimage.map_coordinates(each, points, **options) for each in channels])


def moved(points: Array, pose: Array) -> Array:
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    matrix: Array = math.exp(pose[3]) * np.array([[cos, -sin], [sin, cos]])
    result: Array = matrix @ points + pose[:2, None]
    return result
