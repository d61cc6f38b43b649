"""Masks that two images share, such as a lens's aperture. Their rims would align any two scenes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from scipy import ndimage

from .._input import Array

_FLAT_WINDOW, _NOISE_WINDOW = 3, 9  # The sides of the squares in which these are judged.
_NOISE_CORRELATION = 0.25  # Between neighbours: 3 standard errors for noise in such a square.
_DARK_SHARES = np.linspace(0.05, 0.75, 15)  # Of the image, that a vignette may cover.
_CORNERS = 0.04  # The share of the points, furthest out, that any vignette covers.
_LEAST_KAPPA = 0.6  # Two areas that agree so well are one.


class Overlay:
    """Two images of ranks, each of shape (channels, height, width), with the same points marked in
    both: ``pixels`` has an array of shape (2, points) for each."""

    def __init__(self, images: Sequence[Array], pixels: Sequence[Array]) -> None:
        self.images, self.pixels = images, pixels

    def clear_of_masks(self, margin: int) -> Iterator[Array]:
        """For each kind of mask that they share, which points are more than ``margin`` off it."""
        flat, noise = list(map(_is_flat, self.images)), list(map(_is_noise, self.images))
        for masks, window in [(flat, _FLAT_WINDOW), (noise, _NOISE_WINDOW)]:
            if _kappa(self._at_points(masks)) >= _LEAST_KAPPA:
                yield self._clear_of(masks, window + 2 * margin)

        # A vignette dims the scene without blanking it. Noise within it is no evidence either way.
        brightness = [image.mean(axis=0) for image in self.images]
        if dark := self._vignette(brightness):
            clear = self._clear_of(dark, 1 + 2 * margin) & self._clear_of(noise, _NOISE_WINDOW)
            values = self._at_points(brightness)[:, clear]
            # A bright object on a dark ground looks the same, but its own shading agrees too.
            if clear.any() and _kappa(values > np.median(values, axis=1)[:, None]) < _LEAST_KAPPA:
                yield clear

    def _vignette(self, brightness: Sequence[Array]) -> list[Array]:
        """The darkest part of each image, if that is the same part and has all the corners."""
        values = self._at_points(brightness)
        choices = np.quantile(values, _DARK_SHARES, axis=1, keepdims=True)
        levels = max(choices, key=lambda each: _kappa(values <= each))
        dark = values <= levels
        radius = np.hypot(*(self.pixels[0] - self.pixels[0].mean(axis=1, keepdims=True)))
        corners = radius >= np.quantile(radius, 1 - _CORNERS)
        if _kappa(dark) < _LEAST_KAPPA or dark[:, corners].mean() < 1 - _CORNERS:
            return []
        return [each <= level for each, level in zip(brightness, levels, strict=True)]

    def _at_points(self, maps: Sequence[Array]) -> Array:
        read = partial(ndimage.map_coordinates, order=0)
        return np.array([read(each, at) for each, at in zip(maps, self.pixels, strict=True)])

    def _clear_of(self, masks: Sequence[Array], window: int) -> Array:
        near = self._at_points([ndimage.maximum_filter(mask, window) for mask in masks])
        return np.asarray(~near.any(axis=0))


def _kappa(masks: Array) -> float:
    """Cohen's agreement of two masks at the same points: 0 by chance, and at most 1."""
    a, b = masks.mean(axis=1)
    by_chance = a * (1 - b) + b * (1 - a)
    return float(1 - np.mean(masks[0] != masks[1]) / by_chance) if by_chance else 0


def _is_flat(channels: Array) -> Array:
    spread = ndimage.morphological_gradient(channels, (1, _FLAT_WINDOW, _FLAT_WINDOW))
    return np.asarray(spread.max(axis=0) == 0)


def _is_noise(channels: Array) -> Array:
    """Or flat. Half the mean squared step between neighbours is (1 - correlation) variance."""
    mean = partial(ndimage.uniform_filter, size=(1, _NOISE_WINDOW, _NOISE_WINDOW))
    variance = mean(channels**2) - mean(channels) ** 2
    steps = mean(sum((channels - np.roll(channels, 1, axis)) ** 2 for axis in (1, 2)) / 2)
    is_noise = (steps / 2 >= (1 - _NOISE_CORRELATION) * variance).all(axis=0) | _is_flat(channels)
    # A window that just touches an edge looks like noise too, but such windows fill no area.
    areas: Array = ndimage.grey_opening(is_noise, _NOISE_WINDOW // 2 + 1)
    return areas
