"""The search for the pose in which two images depend on each other most."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import ndimage, optimize
from scipy.stats import qmc

from .._input import Array
from ._apertures import Overlay
from ._images import centre_of, halved, moved, values_at

Measure: TypeAlias = Callable[[Array, Array], float]

_WORST = -1e300  # The score of a pose with nothing to compare; finite, for the optimiser's sake.
_FLAT = 1e-9  # Values that differ by less are constant but for rounding.
# Images are halved until they are no larger than this. Smoothing more would mix intensities, and
# so erase any relation between them that is far from monotone.
_COARSEST_SIDE = 160
_MARGIN = 3  # Pixels at the edge, where resampling has often made values up.
_GRID_STEP = 1 / 6  # As a fraction of the radius.
_FEWEST_POINTS, _MOST_POINTS = 400, 6400
_GRID_EXTENT = (
    0.8  # Points further out would fall off the moving image in many of the grid's poses.
)
_MOST_STEPS = 4  # From a start. Further off, its points are no longer those that the images share.


class _Stage(NamedTuple):
    level: int  # How many times the images are halved.
    points: int
    starts: int
    step: float  # The first step, in pixels of the whole image.
    tolerance: float  # As a fraction of the step.


class Search:
    """Its points are measured from the centre of an image."""

    def __init__(self, images: Sequence[Array], measure: Measure, limits: Sequence[float]) -> None:
        self.measure, self.limits = measure, np.array(limits)
        self.centres = [centre_of(image.shape[1:]) for image in images]
        common = np.minimum(*self.centres) - _MARGIN
        # Points between pixels, or interpolation would smooth some poses more than others.
        self.points = common * (2 * qmc.Halton(2, scramble=False).random(4 * _MOST_POINTS).T - 1)
        self.radius = np.linalg.norm(common) / math.sqrt(3)
        # The change in each part of a pose that moves a typical point by a pixel.
        self.unit = np.array([1, 1, 1 / self.radius, 1 / self.radius])

        self.grid_step = _GRID_STEP * self.radius
        self.rival_step = max(self.grid_step / 2, 1)

        # The last stage sees the images unsmoothed: a blurred edge would bias the scale.
        self.pyramid = [images]
        while 2 * common.max() > _COARSEST_SIDE * 2 ** (len(self.pyramid) - 1):
            self.pyramid.append([halved(each) for each in self.pyramid[-1]])

    def stages(self) -> Iterator[_Stage]:
        """Ever fewer poses, judged on ever more points of ever sharper images."""
        top = len(self.pyramid) - 1
        step = self.grid_step
        yield _Stage(top, _FEWEST_POINTS, starts=10, step=step / 2, tolerance=0.2)
        yield _Stage(max(top - 1, 0), 4 * _FEWEST_POINTS, starts=3, step=step / 3, tolerance=0.1)
        for level in reversed(range(max(top, 1))):
            yield _Stage(level, _MOST_POINTS, starts=1, step=2 * 2**level, tolerance=0.02)

    def criterion(self, level: int, points: Array) -> Callable[[Array], float]:
        """The dependence as a function of the pose, on fixed points: its bias varies with them."""
        (reference, moving), sample = (
            self.pyramid[level],
            partial(values_at, order=1, mode="nearest"),
        )
        x = sample(reference, (points + self.centres[0]) / 2**level)

        def dependence(pose: Array) -> float:
            y = sample(moving, (moved(points, pose) + self.centres[1]) / 2**level)
            score = float(self.measure(x, y)) if _varies(x) and _varies(y) else _WORST
            if math.isnan(score):
                raise ValueError("measure returned nan")
            return score

        return dependence

    def best(self) -> tuple[float, Array]:
        """The highest score found, and its pose."""
        poses = self.grid()
        for stage in self.stages():
            found = [self.refine(stage, pose) for pose in poses[: stage.starts]]
            scores, poses = zip(*sorted(found, key=lambda each: -each[0]), strict=True)
        if scores[0] == _WORST:
            raise ValueError("reference or moving is constant nearly everywhere that they overlap")
        return scores[0], poses[0]

    def grid(self) -> Sequence[Array]:
        """The poses on a grid that are at least as good as their neighbours, the best first."""
        steps = np.ceil(self.limits / (self.unit * self.grid_step) - 0.5).astype(int)
        axes = [
            np.arange(-k, k + 1) * limit / (k + 0.5)
            for k, limit in zip(steps, self.limits, strict=True)
        ]
        poses = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
        points = _GRID_EXTENT * self.points[:, :_FEWEST_POINTS]
        dependence = self.criterion(len(self.pyramid) - 1, points)
        scores = np.apply_along_axis(dependence, -1, poses)
        neighbours = ndimage.generate_binary_structure(4, 1)
        peaks = scores >= ndimage.maximum_filter(scores, footprint=neighbours)
        return list(poses[peaks][np.argsort(-scores[peaks], kind="stable")])

    def refine(self, stage: _Stage, start: Array) -> tuple[float, Array]:
        """The nearest peak's score and pose, on the points that start inside both images."""
        points = self.overlap(start)
        if points.shape[1] < _FEWEST_POINTS:
            return _WORST, start
        dependence = self.criterion(stage.level, points[:, : stage.points])
        moves = np.diag(self.unit * stage.step)[self.limits > 0]
        origin = np.zeros(len(moves))
        best = optimize.minimize(
            lambda steps: -dependence(start + steps @ moves),
            origin,
            method="Nelder-Mead",
            bounds=optimize.Bounds(-_MOST_STEPS, _MOST_STEPS),
            options={
                "initial_simplex": np.vstack([origin, np.eye(len(moves))]),
                "xatol": stage.tolerance,
                "fatol": math.inf,
            },
        )
        return -float(best.fun), start + best.x @ moves

    def agreement(self, pose: Array) -> float:
        """How well the images support a pose: everywhere, and away from any mask that they share.

        The rim of an aperture would align any two scenes. A silhouette has only its rim to go by.
        """
        points = self.overlap(pose)
        pixels = points + self.centres[0], moved(points, pose) + self.centres[1]
        shares = [self.support(pose, points) or 0] + [
            self.support(pose, points[:, clear])
            for clear in Overlay(self.pyramid[0], pixels).clear_of_masks(math.ceil(self.rival_step))
            if clear.sum() >= 4 * _FEWEST_POINTS
        ]
        return min(share for share in shares if share is not None)

    def support(self, pose: Array, points: Array) -> float | None:
        """The share of 4 x 4 patches, but for flat ones, that prefer a pose to 8 shifts of it."""
        shifts = self.rival_step * np.array([[*v, 0, 0] for v in product((0, -1, 1), repeat=2)])
        votes = []
        for band in _quarters(points[:, :_MOST_POINTS], 0):
            for patch in _quarters(band, 1):
                own, *others = map(self.criterion(0, patch), pose + shifts)
                if own > _WORST:
                    votes.append(own >= max(others))
        return sum(votes) / len(votes) if votes else None

    def overlap(self, pose: Array) -> Array:
        inside = (abs(moved(self.points, pose)) <= self.centres[1] - _MARGIN).all(axis=0)
        points: Array = self.points[:, inside]
        return points


def _quarters(points: Array, axis: int) -> list[Array]:
    return np.array_split(points[:, np.argsort(points[axis])], 4, axis=1)


def _varies(values: Array) -> bool:
    return bool(abs(values - values[0]).max() > _FLAT)
