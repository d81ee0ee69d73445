"""Holds three kernels on buffers to NumPy, over awkward sizes and pictures. Run it with pytest or python3."""

from pathlib import Path

import numpy as np
import pixvet
from numpy.typing import NDArray

HERE = Path(__file__).parent
Floats = NDArray[np.floating]


def histogram(image: Floats) -> NDArray[np.integer]:
    red, green, blue = np.rint(255 * image.astype(float)).astype(int).transpose(2, 0, 1)
    return np.bincount(((77 * red + 150 * green + 29 * blue) >> 8).ravel(), minlength=256)


def nv12(image: Floats) -> tuple[Floats, Floats]:
    rgb = image[..., :3].astype(float)
    luma = rgb @ [0.2126, 0.7152, 0.0722]
    chroma = np.dstack([(rgb[..., 2] - luma) / 1.8556, (rgb[..., 0] - luma) / 1.5748])
    blocks = chroma.reshape(len(luma) // 2, 2, -1, 2, 2).mean(axis=(1, 3))
    return (16 + 219 * luma) / 255, (128 + 224 * blocks) / 255


def blur(image: Floats) -> Floats:
    padded = np.pad(image.astype(float), 1, mode="edge")
    rows = (padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]) / 4
    result: Floats = (rows[:-2] + 2 * rows[1:-1] + rows[2:]) / 4
    return result


def test_histogram() -> None:
    result = pixvet.verify(f"kernel='{HERE}/histogram.cl':src.format=rgb8:bins.size=256", histogram)
    assert result, result


def test_nv12() -> None:
    result = pixvet.verify(f"kernel='{HERE}/nv12.cl':chroma.size=iw/2xih/2:global=iw/2xih/2", nv12)
    assert result, result


def test_blur() -> None:
    # Eleven float operations on values up to 1, each off by at most 2^-24.
    result = pixvet.verify(f"kernel='{HERE}/blur.cl':weights=0.5|0.25", blur, tolerance=11 * 2**-24)
    assert result, result


if __name__ == "__main__":
    test_histogram()
    test_nv12()
    test_blur()
