# mypy: disable-error-code="import-not-found"
"""Four of the jobs in Halide, each under three simple schedules. RGB is one plane, three times as wide."""

import json
import math
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TypeAlias

import halide as hl

from . import HALIDE_TARGETS

x, y, xo, yo, xi, yi, xii, yii = map(hl.Var, ["x", "y", "xo", "yo", "xi", "yi", "xii", "yii"])
AROUND = [(i, j) for j in (-1, 0, 1) for i in (-1, 0, 1)]


@dataclass
class Algorithm:
    source: hl.ImageParam
    stages: list[hl.Func]  # those that a schedule stores
    result: hl.Func
    channels: tuple[int, int] = (1, 1)  # of the source and the result


Schedule: TypeAlias = Callable[[Algorithm, hl.Target], None]


def func(name: str, value: hl.Expr) -> hl.Func:
    result = hl.Func(name)
    result[x, y] = value
    return result


def to_float(value: hl.Expr) -> hl.Expr:
    return hl.cast(hl.Float(32), value)


def to_byte(value: hl.Expr) -> hl.Expr:
    return hl.cast(hl.UInt(8), hl.clamp(value + 0.5, 0.0, 255.0))


def gaussian(at: Callable[[int], hl.Expr], sigma: float) -> hl.Expr:
    bell = [math.exp(-i * i / (2 * sigma * sigma)) for i in range(math.ceil(3 * sigma) + 1)]
    weights = [hl.f32(value / (2 * sum(bell) - bell[0])) for value in bell]
    return sum((weights[i] * (at(i) + at(-i)) for i in range(1, len(bell))), weights[0] * at(0))


def sobel(at: Callable[[int, int], hl.Expr]) -> tuple[hl.Expr, hl.Expr]:
    gx = at(1, -1) - at(-1, -1) + 2 * (at(1, 0) - at(-1, 0)) + at(1, 1) - at(-1, 1)
    gy = at(-1, 1) - at(-1, -1) + 2 * (at(0, 1) - at(0, -1)) + at(1, 1) - at(1, -1)
    return gx, gy


def edges() -> Algorithm:
    source = hl.ImageParam(hl.UInt(8), 2, "source")
    column, row = hl.clamp(hl.likely(x), 0, source.width() / 3 - 1), hl.clamp(y, 0, source.height() - 1)
    luma = sum(hl.f32(k) * to_float(source[3 * column + c, row]) for c, k in enumerate((0.299, 0.587, 0.114)))
    gray = func("gray", to_byte(luma))
    down = func("down", gaussian(lambda i: to_float(gray[x, y + i]), 2))
    blur = func("blur", to_byte(gaussian(lambda i: down[x + i, y], 2)))
    gx, gy = map(to_float, sobel(lambda i, j: hl.cast(hl.Int(16), blur[x + i, y + j])))
    return Algorithm(source, [gray, down, blur], func("result", to_byte(hl.sqrt(gx * gx + gy * gy))), (3, 1))


def unsharp() -> Algorithm:
    source = hl.ImageParam(hl.UInt(8), 2, "source")
    padded = hl.BoundaryConditions.repeat_edge(source)
    down = func("down", gaussian(lambda i: to_float(padded[x, y + i]), 1.5))
    blur = hl.round(gaussian(lambda i: down[x + 3 * i, y], 1.5))
    return Algorithm(source, [down], func("result", to_byte(2 * to_float(source[x, y]) - blur)), (3, 3))


def harris() -> Algorithm:
    source = hl.ImageParam(hl.Float(32), 2, "source")
    padded = hl.BoundaryConditions.repeat_edge(source)
    gx, gy = sobel(lambda i, j: padded[x + i, y + j])
    ix, iy = func("ix", gx * hl.f32(1 / 12)), func("iy", gy * hl.f32(1 / 12))
    a, b, d = (
        sum(f[x + i, y + j] * g[x + i, y + j] for i, j in AROUND) for f, g in ((ix, ix), (ix, iy), (iy, iy))
    )
    return Algorithm(source, [ix, iy], func("result", a * d - b * b - hl.f32(0.04) * (a + d) * (a + d)))


def stencils() -> Algorithm:
    source = hl.ImageParam(hl.Float(32), 2, "source")
    stages = [hl.BoundaryConditions.repeat_edge(source)]
    for n in range(8):
        value = sum(stages[-1][x + i, y + j] * hl.f32((3 * j + i + 5) / 45) for i, j in AROUND)
        stages.append(func(f"stencil{n}", value))
    return Algorithm(source, stages[1:-1], stages[-1])


def sliding(algorithm: Algorithm, _: hl.Target) -> None:
    algorithm.result.split(y, yo, yi, 136).parallel(yo).vectorize(x, 32)
    for stage in algorithm.stages:
        stage.store_at(algorithm.result, yo).compute_at(algorithm.result, yi).vectorize(x, 32)


def tiled(algorithm: Algorithm, _: hl.Target) -> None:
    algorithm.result.tile(x, y, xo, yo, xi, yi, 480, 72).parallel(yo).vectorize(xi, 32)
    for stage in algorithm.stages:
        stage.compute_at(algorithm.result, xo).vectorize(x, 32)


def automatic(algorithm: Algorithm, target: hl.Target) -> None:
    """For 3840x2160 and 16 cores."""
    hl.load_plugin(str(Path(hl.install_dir()) / "lib64/libautoschedule_mullapudi2016.so"))
    for image, channels in zip((algorithm.source, algorithm.result), algorithm.channels, strict=True):
        image.set_estimates([(0, 3840 * channels), (0, 2160)])
    settings = hl.AutoschedulerParams("Mullapudi2016", {"parallelism": "16"})
    hl.Pipeline(algorithm.result).apply_autoscheduler(target, settings)


def blocks(block: tuple[int, int], thread: tuple[int, int]) -> Schedule:
    """By the samples that each computes."""

    def schedule(algorithm: Algorithm, _: hl.Target) -> None:
        result = algorithm.result
        result.gpu_tile(x, y, xo, yo, xi, yi, *block).tile(xi, yi, xii, yii, *thread).unroll(xii).unroll(yii)
        for stage in algorithm.stages:
            stage.compute_at(result, xo).tile(x, y, xii, yii, *thread)
            stage.unroll(xii).unroll(yii).gpu_threads(x, y)

    return schedule


CPU_SCHEDULES: dict[str, Schedule] = {"sliding": sliding, "tiled": tiled, "automatic": automatic}
GPU_SCHEDULES = {
    "64x16": blocks((64, 16), (2, 2)),
    "64x32": blocks((64, 32), (2, 4)),
    "112x24": blocks((112, 24), (4, 2)),
}


def compile_to(folder: Path, name: str) -> None:
    """Writes NAME.so, which has a function JOB_SCHEDULE for each pair, and NAME.json, which lists them."""
    target = hl.Target(HALIDE_TARGETS[name])
    schedules = GPU_SCHEDULES if target.has_gpu_feature() else CPU_SCHEDULES
    jobs = {make.__name__: make for make in (edges, unsharp, harris, stencils)}
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        hl.compile_standalone_runtime(f"{work}/runtime.o", target)
        bare = target.with_feature(hl.TargetFeature.NoRuntime)
        for job, make in jobs.items():
            for how, schedule in schedules.items():
                algorithm, function = make(), f"{job}_{how}"
                schedule(algorithm, target)
                algorithm.result.compile_to_object(f"{work}/{function}.o", [algorithm.source], function, bare)
        objects = sorted(Path(work).iterdir())
        subprocess.run(
            ["c++", "-shared", "-pthread", *objects, "-ldl", "-o", folder / f"{name}.so"], check=True
        )
    listing = {"version": version("halide"), "jobs": list(jobs), "schedules": list(schedules)}
    (folder / f"{name}.json").write_text(json.dumps(listing) + "\n")
