# mypy: disable-error-code="import-not-found"
"""Calls Halide's compiled pipelines, which takes no Halide. The structs are those of HalideRuntime.h."""

import ctypes
import json
import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_int32, c_uint8, c_uint16, c_uint64, c_void_p
from pathlib import Path

import numpy as np

from . import BenchError, say
from .measure import Pixels, Run, milliseconds

TYPE_UINT, TYPE_FLOAT = 1, 2
HOST_DIRTY = 1
BATCHES, LAUNCHES = 5, 200


class Buffer(ctypes.Structure):
    _fields_ = (
        ("device", c_uint64),
        ("device_interface", c_void_p),
        ("host", c_void_p),
        ("flags", c_uint64),
        ("type_code", c_uint8),
        ("type_bits", c_uint8),
        ("type_lanes", c_uint16),
        ("dimensions", c_int32),
        ("dim", POINTER(c_int32)),  # for each: min, extent, stride and flags
        ("padding", c_void_p),
    )


def buffer_of(pixels: Pixels) -> Buffer:
    samples, rows = pixels[0].size, len(pixels)
    return Buffer(
        host=pixels.ctypes.data,
        type_code=TYPE_FLOAT if pixels.dtype == np.float32 else TYPE_UINT,
        type_bits=8 * pixels.itemsize,
        type_lanes=1,
        dimensions=2,
        dim=(c_int32 * 8)(0, samples, 1, 0, 0, rows, samples, 0),
    )


def best_target(device: str) -> str:
    if device == "gpu":
        return "cuda"
    flags = Path("/proc/cpuinfo").read_text().split()
    return "avx512" if "avx512bw" in flags else "avx2" if "avx2" in flags else "host"


def update(folder: Path, target: str) -> None:
    """Compiles the pipelines, unless they are newer than their source."""
    listing, source = folder / f"{target}.json", Path(__file__).with_name("pipelines.py")
    if not listing.exists() or listing.stat().st_mtime < source.stat().st_mtime:
        from .pipelines import compile_to

        say(f"compiling Halide's pipelines for {target} in {folder}")
        compile_to(folder, target)


class Halide:
    def __init__(self, folder: Path, target: str) -> None:
        file = folder / f"{target}.json"
        if not file.exists():
            raise BenchError(f"there is no {file}: make it with --compile-halide {folder} --target {target}")
        listing = json.loads(file.read_text())
        self.version = f"{listing['version']} for {target}"
        self.jobs: list[str] = listing["jobs"]
        self.schedules: list[str] = listing["schedules"]
        self.library = ctypes.CDLL(str(file.with_suffix(".so").resolve()))
        self.library.halide_set_error_handler(self.report)

    # In place of the default, which aborts.
    report = ctypes.CFUNCTYPE(None, c_void_p, ctypes.c_char_p)(lambda _, text: say(text.decode().strip()))

    @contextmanager
    def prepare(self, job: str, schedule: str, source: Pixels, like: Pixels) -> Iterator[Run]:
        """On a GPU a run copies both ways, and only the first allocates."""
        result = np.zeros_like(like)
        given, wanted = buffer_of(source), buffer_of(result)
        pipeline = self.library[f"{job}_{schedule}"]

        def run() -> Pixels:
            given.flags = HOST_DIRTY
            if pipeline(byref(given), byref(wanted)) or self.library.halide_copy_to_host(None, byref(wanted)):
                raise BenchError(f"Halide's schedule '{schedule}' failed")
            return result

        try:
            yield run
        finally:
            for buffer in (given, wanted):
                self.library.halide_device_free(None, byref(buffer))

    def resident_ms(self, job: str, schedule: str, source: Pixels, like: Pixels) -> float:
        """With the pixels on a GPU, as `pixvet bench` times a chain: the median of some batches."""
        result = np.zeros_like(like)
        given, wanted = buffer_of(source), buffer_of(result)
        given.flags = HOST_DIRTY
        pipeline, arguments = self.library[f"{job}_{schedule}"], (byref(given), byref(wanted))

        def batch() -> Pixels:
            if any(pipeline(*arguments) for _ in range(LAUNCHES)):
                raise BenchError(f"Halide's schedule '{schedule}' failed")
            self.library.halide_device_sync(None, byref(wanted))
            return result

        try:
            batch()
            return statistics.median(milliseconds(batch) for _ in range(BATCHES)) / LAUNCHES
        finally:
            for buffer in (given, wanted):
                self.library.halide_device_free(None, byref(buffer))
