"""Registration recovers motions that SciPy applies."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import cbook
from scipy import ndimage

from perpend.registration import AlignmentError, Registration, register


@pytest.fixture(scope="module")
def colour():
    return plt.imread(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))[:512:2, ::2] / 255


@pytest.fixture(scope="module")
def photo(colour):
    return colour.mean(axis=2)


def moved(image, angle=15, shift=(6, -8)):
    return ndimage.shift(ndimage.rotate(image, angle, reshape=False), shift)


def corrupted(image, rng):
    noise = rng.uniform(image.min(), image.max(), image.shape)
    return np.where(rng.random(image.shape) < 0.2, noise, image)


def assert_found(found, angle=15, shift=(6, -8), scale=1):
    assert found.angle == pytest.approx(angle, abs=0.5)
    assert np.linalg.norm(np.subtract(found.shift, shift)) < 0.5
    assert found.scale == pytest.approx(scale, rel=0.01)


@pytest.mark.parametrize(
    "intensity", [lambda v: 1 - v, lambda v: np.cos(4 * np.pi * v)], ids=["inverted", "wavy"]
)
def test_unrelated_intensities_with_corruption(photo, intensity, rng):
    assert_found(register(photo, corrupted(intensity(moved(photo)), rng)))


@pytest.mark.parametrize("name", ["camera_256.png", "astronaut_256.png"])
def test_other_photographs(name, shared, rng):
    """From the red channel to the blue, where there is colour."""
    channels = np.atleast_3d(plt.imread(shared / "data" / name))
    moving = moved(channels[..., -1])
    assert_found(register(channels[..., 0], corrupted(abs(moving - np.median(moving)), rng)))


@pytest.mark.parametrize("side", [218, 300])
def test_scale_between_images_of_different_shapes(photo, side):
    larger = ndimage.zoom(photo, side / 256, grid_mode=True, mode="nearest")
    assert_found(register(photo, moved(larger, -20, (3, 12))), -20, (3, 12), side / 256)


def test_colour_with_an_opaque_alpha_channel(colour, photo):
    rgba = np.dstack([colour, np.ones_like(photo)])
    assert_found(register(rgba, moved(photo), max_angle=20, max_shift=0.05, max_scale=1))


def test_any_angle(photo):
    found = register(photo, moved(photo, -170), max_angle=180, max_shift=0.05, max_scale=1)
    assert_found(found, -170)
    assert found.scale == 1


@pytest.mark.parametrize(
    "change",
    [lambda v: moved(v, 100), lambda v: moved(v, 5, (46, -46)), lambda v: v[::-1]],
    ids=["turned", "shifted", "mirrored"],
)
def test_a_motion_beyond_the_limits_is_refused(photo, change):
    small = photo[::2, ::2]
    with pytest.raises(AlignmentError, match=r"no motion within max_angle=45") as caught:
        register(small, change(small))
    assert caught.value.best.shape == small.shape


ROWS, COLUMNS = np.indices((128, 128)) / 63.5 - 1
RADIUS = np.hypot(ROWS, COLUMNS)
MASKS = {
    "round": lambda scene, _: (scene + 5) * (RADIUS < 0.9),
    "grey": lambda scene, _: scene * (RADIUS < 0.9),
    "noisy": lambda scene, rng: scene * (RADIUS < 0.8) + 0.05 * rng.normal(size=scene.shape),
    "window panes": lambda scene, _: (scene + 5) * (np.indices(scene.shape) % 32 > 5).all(axis=0),
    "vignette": lambda scene, _: (scene + 5) / (1 + np.exp(80 * (RADIUS - 0.85))),
}


@pytest.mark.parametrize("mask", MASKS.values(), ids=MASKS)
def test_a_shared_mask_aligns_only_related_scenes(mask, rng):
    a, b = ndimage.gaussian_filter(rng.normal(size=(2, 128, 128)), 2, axes=(1, 2))
    a, b, options = a / a.std(), b / b.std(), {"max_angle": 10, "max_shift": 0.03, "max_scale": 1}
    with pytest.raises(AlignmentError, match="away from any mask"):
        register(mask(a, rng), mask(b, rng), **options)
    assert_found(register(mask(a, rng), mask(-a, rng), **options), 0, (0, 0))


@pytest.mark.parametrize("noise", [0, 0.05])
def test_a_silhouette_is_no_mask(noise, rng):
    shape = ((ROWS > -0.6) & (COLUMNS > -0.6) & (2 * ROWS + COLUMNS < 0.5)).astype(float)
    images = np.array([shape, ndimage.shift(shape, (3, -4), order=0)])
    images += noise * rng.normal(size=images.shape)
    assert_found(register(*images, max_angle=10, max_shift=0.05, max_scale=1), 0, (3, -4))


@pytest.mark.parametrize("measure", ["kcca", "hsic", "dcor", lambda x, y: ((x - y) ** 2).mean()])
def test_other_measures(photo, measure):
    moving = 1 - ndimage.shift(photo, (6, -8))[64:-64, 64:-64]
    found = register(photo, moving, measure=measure, max_angle=0, max_scale=1, max_shift=0.04)
    assert_found(found, angle=0)
    assert (found.angle, found.scale) == (0, 1)


def test_only_the_order_of_intensities_matters(photo):
    small, options = photo[::4, ::4], {"max_shift": 0, "max_scale": 1}
    moving = (255 * moved(small, 10, 0).clip(0, 1)).astype(np.uint8)
    found = register(small, moving, **options)
    assert_found(found, 10, (0, 0))
    assert register(small, np.exp(moving / 2.0), **options) == found


def test_align_undoes_the_motion(colour):
    smooth = ndimage.gaussian_filter(colour, 2, axes=(0, 1))
    motion = Registration(angle=15, shift=(6, -8), scale=1, score=0, shape=(256, 256))
    aligned = motion.align(moved(smooth, shift=(6, -8, 0)), order=3, fill=np.nan)
    np.testing.assert_allclose(aligned[40:-40, 40:-40], smooth[40:-40, 40:-40], atol=1e-3)
    assert np.isnan(aligned[0, 0]).all()


@pytest.mark.parametrize(("angle", "down", "lost_rows"), [(180, 0, 0), (0, 0.4, 0), (0, 0.6, 1)])
def test_align_keeps_the_outer_pixels(angle, down, lost_rows):
    aligned = Registration(angle, (down, 0), 1, 0, (20, 20)).align(np.ones((20, 20)), fill=np.nan)
    assert np.isnan(aligned).sum() == 20 * lost_rows


@given(st.floats(-180, 180), st.floats(-5, 5), st.floats(-5, 5), st.floats(0.5, 2))
def test_align_samples_where_the_motion_leads(angle, down, right, scale):
    """An image of its own coordinates shows where each pixel was read."""
    rows, columns = np.indices((81, 91)) - np.reshape([40, 45], (2, 1, 1))
    read = Registration(angle, (down, right), scale, 0, (17, 21)).align(np.dstack([columns, -rows]))
    start = (columns - 1j * rows)[32:49, 35:56]
    expected = scale * np.exp(1j * np.radians(angle)) * start + (right - 1j * down)
    np.testing.assert_allclose(read @ [1, 1j], expected, atol=1e-9)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"moving": np.ones((20, 20))}, ValueError, "moving is constant"),
        ({"moving": np.full((20, 20), np.nan)}, ValueError, "moving has missing"),
        ({"moving": np.ma.masked_equal(np.eye(20), 1)}, ValueError, "moving has missing"),
        ({"reference": np.arange(400)}, ValueError, "reference must have shape"),
        ({"reference": np.ones((3, 20, 20))}, ValueError, "reference must have shape"),
        ({"reference": "scan.png"}, TypeError, "reference must be an array"),
        ({"measure": "pearson"}, ValueError, "measure must be a function or one of"),
        ({"measure": lambda x, y: np.nan}, ValueError, "measure returned nan"),
        ({"max_shift": 10}, ValueError, "max_shift must be from 0 to 0.5"),
        ({"max_angle": np.nan}, ValueError, "max_angle must be from"),
        ({"max_angle": None}, ValueError, "max_angle must be from"),
        ({"max_scale": 0.8}, ValueError, "max_scale must be from"),
        ({"max_angle": 0, "max_shift": 0, "max_scale": 1}, ValueError, "no motion"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        register(**{"reference": np.eye(20), "moving": np.eye(20)} | arguments)
