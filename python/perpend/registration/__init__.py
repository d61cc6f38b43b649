"""Aligning two images by making their pixel values as dependent as possible."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._api.canonical import kcca, kgv
from .._api.measures import dcor, hsic
from .._input import Array
from ..kernels import Gaussian
from ._images import centre_of, channels_of, moved, ranks_of, values_at
from ._search import Measure, Search

__all__ = ["AlignmentError", "Registration", "register"]

# One bandwidth suits all ranks. It grows with the channels, to keep the kernel's rank low.
_SIGMA_PER_CHANNEL = 0.15
_TOLERANCE = 0.1  # Of the kernels' factors: coarse, since a search takes thousands of scores.


def _with_kernels(measure: Callable[..., float], x: Array, y: Array, **options: Any) -> float:
    kernels = [Gaussian(_SIGMA_PER_CHANNEL * each.shape[1]) for each in (x, y)]
    return measure(x, y, kernel=kernels, **options)


_MEASURES: dict[str, Measure] = {
    "kcca": partial(_with_kernels, kcca, tolerance=_TOLERANCE, n_threads=1),
    "kgv": partial(_with_kernels, kgv, tolerance=_TOLERANCE, n_threads=1),
    "hsic": partial(_with_kernels, hsic, normalize=True),
    "dcor": dcor,
}

# On photographs and scans, a false peak wins up to a quarter of the patches and a true one most.
_LEAST_AGREEMENT = 0.4


@dataclass(frozen=True)
class Registration:
    """The motion that takes the reference image to the moving one.

    The reference is turned and enlarged about its centre, put on the centre of the moving image,
    and shifted.

    Attributes
    ----------
    angle
        In degrees, anticlockwise as an image is shown, like `scipy.ndimage.rotate`.
    shift
        In pixels, down and to the right, like `scipy.ndimage.shift`.
    scale
        How many times larger things are in the moving image.
    score
        The measure of dependence between the aligned images.
    shape
        The height and width of the reference.

    References
    ----------
    Viola and Wells (1997). Alignment by maximization of mutual information. International Journal
    of Computer Vision 24.

    Examples
    --------
    >>> from perpend.registration import Registration
    >>> Registration(angle=10, shift=(3, -2), scale=1, score=0, shape=(64, 64)).shift
    (3, -2)
    """

    angle: float
    shift: tuple[float, float]
    scale: float
    score: float
    shape: tuple[int, int]

    def align(self, moving: ArrayLike, *, order: int = 1, fill: float = 0) -> Array:
        """Undo the motion: resample an image like the moving one on the pixels of the reference.

        Parameters
        ----------
        moving
            The moving image, or another in the same frame.
        order
            That of the interpolating spline; use 0 for a map of labels.
        fill
            The value of pixels that fall outside the image.

        Returns
        -------
        ndarray
            With the reference's height and width.

        References
        ----------
        Unser (1999). Splines: a perfect fit for signal and image processing. IEEE Signal Processing
        Magazine 16.

        Examples
        --------
        >>> import numpy as np
        >>> from perpend.registration import Registration
        >>> moving = np.zeros((16, 16))
        >>> moving[8, 3] = 1
        >>> motion = Registration(angle=0, shift=(3, -2), scale=1, score=0, shape=(16, 16))
        >>> np.argwhere(motion.align(moving)).tolist()
        [[5, 5]]
        """
        channels = channels_of(moving, "moving")
        pose = np.array([*self.shift, math.radians(self.angle), math.log(self.scale)])
        pixels = np.indices(self.shape).reshape(2, -1) - centre_of(self.shape)
        points, centre = moved(pixels, pose), centre_of(channels.shape[1:])
        values = values_at(channels, points + centre, order=order, mode="nearest")
        # An image reaches half a pixel beyond the centres of its outer pixels.
        values[(abs(points) > centre + 0.5).any(axis=0)] = fill
        return values.reshape(self.shape + np.shape(moving)[2:])


class AlignmentError(ValueError):
    """No motion within the limits aligns the images.

    Attributes
    ----------
    best
        The `Registration` with the highest score.

    References
    ----------
    As for `register`.

    Examples
    --------
    >>> import numpy as np
    >>> from perpend.registration import AlignmentError, register
    >>> one, another = np.random.default_rng(0).random((2, 32, 32))
    >>> try:
    ...     register(one, another, measure="dcor", max_angle=0, max_scale=1)
    ... except AlignmentError as error:
    ...     print(error.best.score < 0.2)
    True
    """

    best: Registration


def register(
    reference: ArrayLike,
    moving: ArrayLike,
    *,
    measure: str | Measure = "kgv",
    max_angle: float = 45,
    max_shift: float = 0.15,
    max_scale: float = 1.25,
) -> Registration:
    """Find the rotation, shift and scale that align two images of one scene.

    The intensities may be related in any way, as they are between sensors, stains or channels:
    this maximises the dependence between ``reference(p)`` and ``moving(T(p))`` over the
    similarity T. A grid search on a few points of reduced images gives several starts, which the
    Nelder-Mead method refines on more points of sharper images. Nothing is random.

    Parameters
    ----------
    reference, moving
        Arrays of shape (height, width) or (height, width, channels). The shapes may differ.
    measure
        ``"kgv"`` adds up all the kernel canonical correlations (Bach and Jordan 2002); ``"kcca"``
        takes the largest, and has more false peaks. Also ``"hsic"``, ``"dcor"``, or your own
        function to maximise, such as `perpend.mutual_information`. That gets two arrays of shape
        (points, channels): the values of the images, as interpolated ranks in [0, 1].
    max_angle, max_shift, max_scale
        How far the grid search goes each way: in degrees, as a fraction of the reference's height
        and width, and as a factor. Time grows with each. 0, 0 and 1 hold that part of the motion
        fixed: ``max_scale=1`` is a rigid motion.

    Returns
    -------
    Registration

    Raises
    ------
    AlignmentError
        If most patches of the images fit better elsewhere, as they do when the motion is beyond the
        limits or the scenes differ. An aperture or a vignette that they share does not count.

    References
    ----------
    Viola and Wells (1997). Alignment by maximization of mutual information. International Journal
    of Computer Vision 24.

    Bach and Jordan (2002). Kernel independent component analysis. JMLR 3.

    Nelder and Mead (1965). A simplex method for function minimization. The Computer Journal 7.

    Examples
    --------
    >>> import numpy as np
    >>> from scipy import ndimage
    >>> from perpend.registration import register
    >>> scene = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(48, 48)), 2)
    >>> moving = np.roll(scene, (3, -2), axis=(0, 1)) ** 2  # Moved, and seen by another sensor.
    >>> np.round(register(scene, moving, max_angle=0, max_scale=1).shift)
    array([ 3., -2.])
    """
    if not callable(measure) and measure not in _MEASURES:
        raise ValueError(f"measure must be a function or one of {list(_MEASURES)}; got {measure!r}")
    _check_range("max_angle", max_angle, 0, 180)
    _check_range("max_shift", max_shift, 0, 0.5)
    _check_range("max_scale", max_scale, 1, 2)
    if (max_angle, max_shift, max_scale) == (0, 0, 1):
        raise ValueError("max_angle, max_shift and max_scale leave no motion to find")
    images = ranks_of(reference, "reference"), ranks_of(moving, "moving")
    height, width = images[0].shape[1:]
    limits = [max_shift * height, max_shift * width, math.radians(max_angle), math.log(max_scale)]

    search = Search(images, measure if callable(measure) else _MEASURES[measure], limits)
    score, pose = search.best()
    down, right, angle, log_scale = pose.tolist()
    degrees = math.remainder(math.degrees(angle), 360)
    best = Registration(degrees, (down, right), math.exp(log_scale), score, (height, width))
    if (agreement := search.agreement(pose)) < _LEAST_AGREEMENT:
        error = AlignmentError(
            f"no motion within max_angle={max_angle}, max_shift={max_shift} and "
            f"max_scale={max_scale} aligns moving with reference: the best one suits only "
            f"{agreement:.0%} of their patches, away from any mask that they share; raise the "
            "limits if they show the same scene"
        )
        error.best = best
        raise error
    return best


def _check_range(name: str, value: float, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low <= value <= high):
        raise ValueError(f"{name} must be from {low} to {high}; got {value!r}")
