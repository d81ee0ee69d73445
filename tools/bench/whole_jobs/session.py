# mypy: disable-error-code="import-not-found"
"""Runs the chosen jobs on one picture."""

import argparse
import json
import os
import platform
import re
import subprocess
import time
from contextlib import ExitStack, closing
from pathlib import Path

import cv2
import numpy as np

from . import BenchError, compiled, say
from .catalogue import Job, jobs_for
from .library import Engine
from .measure import Pixels, Row, measure
from .report import Result


def sources_from(file: Path, width: int, height: int) -> dict[str, Pixels]:
    """The picture, repeated up to that size, by pixel format."""
    picture = cv2.imread(str(file), cv2.IMREAD_COLOR_RGB)
    if picture is None:
        raise BenchError(f"cannot read the picture {file}")
    repeats = (height // picture.shape[0] + 1, width // picture.shape[1] + 1, 1)
    rgb = np.ascontiguousarray(np.tile(picture, repeats)[:height, :width])
    gray = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    return {"rgb8": rgb, "r8": gray, "r32f": gray.astype(np.float32) / 255}


def chosen(jobs: list[Job], only: list[str] | None) -> list[Job]:
    names = [job.name for job in jobs]
    for name in only or []:
        if name not in names:
            raise BenchError(f"there is no job '{name}'; there are {', '.join(names)}")
    return [job for job in jobs if job.name in (only or names)]


def open_halide(options: argparse.Namespace) -> compiled.Halide:
    folder, target = options.halide or options.build / "bench-halide", compiled.best_target(options.device)
    if not options.halide:
        compiled.update(folder, target)
    return compiled.Halide(folder, target)


def time_job(job: Job, source: Pixels, engine: Engine, halide: compiled.Halide | None) -> Row:
    say(job.name)
    row = Row(job.name, job.shown or job.chain, job.pixel)
    try:
        with ExitStack() as stack:
            start = time.perf_counter()
            pixvet = stack.enter_context(engine.prepare(job.chain, source))
            pixvet()
            row.first_s = time.perf_counter() - start
            peers = {"OpenCV": job.opencv(source)}
            if halide and job.name in halide.jobs:
                like = peers["OpenCV"]()
                for how in halide.schedules:
                    peers[f"Halide {how}"] = stack.enter_context(halide.prepare(job.name, how, source, like))
            measure(row, pixvet, peers, job.limit)
    except BenchError as error:
        row.faults.append(str(error))
    return row


def time_resident(job: Job, source: Pixels, halide: compiled.Halide, options: argparse.Namespace) -> Row:
    """For a job whose pixels have agreed. `pixvet bench` verifies its own again."""
    command = [options.build / "bin/pixvet", "bench", "--device=gpu", "--format=json", "-f", job.chain]
    command += ["--pixel", job.pixel, "--size", "x".join(map(str, options.size))]
    ms = {"pixvet": json.loads(subprocess.check_output(command))["rows"][0]["ms"]}
    like = job.opencv(source)()
    ms |= {f"Halide {how}": halide.resident_ms(job.name, how, source, like) for how in halide.schedules}
    return Row(job.name, job.shown or job.chain, job.pixel, ms=ms)


def cpu_model() -> str:
    match = re.search(r"(?m)^model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return match[1] if match else platform.machine()


def run(options: argparse.Namespace) -> Result:
    width, height = options.size
    jobs = chosen(jobs_for(width, height), options.only)
    sources = sources_from(options.image, width, height)
    pixvet = subprocess.check_output([options.build / "bin/pixvet", "--version"], text=True).split()[1]
    versions = {"pixvet": pixvet, "OpenCV": f"{cv2.__version__} with {cv2.getNumThreads()} threads"}
    with closing(Engine(options.build / "bin/bench-jobs.so", options.device)) as engine:
        halide = None if options.no_halide else open_halide(options)
        if halide:
            versions["Halide"] = halide.version
        rows = [time_job(job, sources[job.pixel], engine, halide) for job in jobs]
        resident = [
            time_resident(job, sources[job.pixel], halide, options)
            for job, row in zip(jobs, rows, strict=True)
            if halide and options.device == "gpu" and job.name in halide.jobs and not row.faults
        ]
        return Result(
            cpu=cpu_model(),
            cores=len(os.sched_getaffinity(0)),
            device=options.device,
            device_name=engine.device_name,
            versions=versions,
            image=options.image.name,
            size=f"{width}x{height}",
            rows=rows,
            resident=resident,
        )
