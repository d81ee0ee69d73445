# mypy: disable-error-code="import-not-found, no-any-return"
"""The jobs: for each, pixvet's chain, OpenCV's calls, and how far their pixels may differ."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np

from .measure import Limit, Pixels, Run

STENCIL = Path(__file__).resolve().parents[1] / "kernels/stencil.cl"

EXACT = Limit(0)  # samples are only chosen
ROUNDED = Limit(1)  # each program rounds once, and they may fall on either side of a half
FLOATS = Limit(1e-5)  # up to 72 products of 24 bits are summed in another order, and Harris subtracts sums
BLURRED = Limit(1, 0.0001)  # OpenCV's 8-bit gaussian is fixed-point, and in rare samples it is 2 off
SLOPED = Limit(9, 0.0001)  # Sobel makes blurs that are 1 apart into slopes that are up to hypot(8, 4) apart
TRACED = Limit(0, 0.005)  # such blurs move a few in a hundred of the edge pixels, which are up to a tenth

# One of OpenCV's calls. It gets the outputs so far, the job's input first, and the array to write to.
Step: TypeAlias = Callable[[list[Pixels], Any], Pixels]


@dataclass(frozen=True)
class Job:
    name: str
    pixel: str
    chain: str
    steps: list[Step]
    limit: Limit
    shown: str = ""  # in place of the chain
    arrays: int = 0  # how many outputs the steps write by turns, if not one each

    def opencv(self, source: Pixels) -> Run:
        """Only the first run allocates the outputs."""
        kept: list[Any] = [None] * (self.arrays or len(self.steps))

        def run() -> Pixels:
            made = [source]
            for i, step in enumerate(self.steps):
                made.append(step(made, kept[i % len(kept)]))
                kept[i % len(kept)] = made[-1]
            return made[-1]

        return run


def quoted(path: Path) -> str:
    """A chain loses its quotes twice."""
    return re.sub(r"[^\w/.-]", r"\\\\\\\g<0>", str(path))


def blur(side: int, sigma: float) -> Step:
    return lambda made, out: cv2.GaussianBlur(made[-1], (side, side), sigma, out)


def resize(name: str, width: int, height: int, flag: int, limit: Limit) -> Job:
    steps: list[Step] = [lambda made, out: cv2.resize(made[0], (width, height), out, interpolation=flag)]
    return Job(f"resize-{name}", "rgb8", f"resize={width}:{height}:{name}", steps, limit)


def jobs_for(width: int, height: int) -> list[Job]:
    weights = np.arange(1, 10, dtype=np.float32).reshape(3, 3) / 45
    square3, square5 = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)
    table = np.round((np.arange(256) / 255) ** (1 / 2.2) * 255).astype(np.uint8)
    turn = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), 17, 1)
    clahe = cv2.createCLAHE(2, (8, 8))

    def gray(made: list[Pixels], out: Any) -> Pixels:
        return cv2.cvtColor(made[0], cv2.COLOR_RGB2GRAY, out)

    def stencil(made: list[Pixels], out: Any) -> Pixels:
        return cv2.filter2D(made[-1], -1, weights, out, borderType=cv2.BORDER_REPLICATE)

    edges: list[Step] = [
        gray,
        blur(13, 2),
        lambda made, out: cv2.Sobel(made[2], cv2.CV_32F, 1, 0, out),
        lambda made, out: cv2.Sobel(made[2], cv2.CV_32F, 0, 1, out),
        lambda made, out: cv2.magnitude(made[3], made[4], out),
        lambda made, out: cv2.convertScaleAbs(made[5], out),
    ]
    unsharp: list[Step] = [blur(11, 1.5), lambda made, out: cv2.addWeighted(made[0], 2, made[1], -1, 0, out)]
    harris: list[Step] = [lambda made, out: cv2.cornerHarris(made[0], 3, 3, 0.04, out)]
    scan: list[Step] = [
        lambda made, out: cv2.medianBlur(made[0], 3, out),
        lambda made, out: cv2.threshold(made[1], 0, 255, cv2.THRESH_OTSU, out)[1],
        lambda made, out: cv2.morphologyEx(made[2], cv2.MORPH_OPEN, square3, out),
    ]
    canny: list[Step] = [blur(5, 1.4), lambda made, out: cv2.Canny(made[1], 51, 153, out)]
    gamma: list[Step] = [lambda made, out: cv2.LUT(made[0], table, out)]
    median: list[Step] = [lambda made, out: cv2.medianBlur(made[0], 5, out)]
    dilate: list[Step] = [lambda made, out: cv2.dilate(made[0], square5, out)]
    rotate: list[Step] = [lambda made, out: cv2.warpAffine(made[0], turn, (width, height), out)]
    contrast: list[Step] = [lambda made, out: clahe.apply(made[0], out)]
    bilateral: list[Step] = [lambda made, out: cv2.bilateralFilter(made[0], 9, 40, 3, out)]
    stencils = ",".join([f"kernel=file={quoted(STENCIL)}"] * 8)

    return [
        Job("edges", "rgb8", "gray,gaussian=sigma=2,sobel", edges, SLOPED),
        Job("unsharp", "rgb8", "unsharp=1.5:1", unsharp, BLURRED),
        Job("harris", "r32f", "harris=3:0.04:1", harris, FLOATS),
        Job("stencils", "r32f", stencils, [stencil] * 8, FLOATS, "kernel=stencil.cl (8 times)", arrays=2),
        Job("scan", "r8", "median=3,otsu,open=3", scan, EXACT),
        Job("canny", "r8", "gaussian=1.4:5,canny=0.2:0.6", canny, TRACED),
        Job("gray", "rgb8", "gray", [gray], ROUNDED),
        Job("gamma", "rgb8", "gamma=2.2", gamma, ROUNDED),
        Job("gaussian", "rgb8", "gaussian=1:5", [blur(5, 1)], BLURRED),
        Job("median", "rgb8", "median=5", median, EXACT),
        Job("dilate", "r8", "dilate=5", dilate, EXACT),
        resize("linear", width * 2 // 3, height * 2 // 3, cv2.INTER_LINEAR, ROUNDED),
        resize("area", width // 6, height // 6, cv2.INTER_AREA, ROUNDED),
        Job("rotate", "rgb8", "rotate=17", rotate, ROUNDED),
        Job("clahe", "r8", "clahe=2:8", contrast, ROUNDED),
        Job("bilateral", "rgb8", "bilateral=9:0.157:3", bilateral, ROUNDED),
    ]
