# mypy: disable-error-code="import-not-found"
"""pixvet's public library, through tools/bench/jobs.cpp."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_bool, c_char_p, c_int, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from . import BenchError
from .measure import Pixels, Run


class Frame(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("width", c_int),
        ("height", c_int),
        ("channels", c_int),
        ("sample_bytes", c_int),
    )


def frame_of(pixels: Pixels) -> Frame:
    height, width, channels = np.atleast_3d(pixels).shape
    return Frame(pixels.ctypes.data, width, height, channels, pixels.itemsize)


def pixels_for(frame: Frame) -> Pixels:
    shape = (frame.height, frame.width, frame.channels)
    return np.zeros(shape, np.uint8 if frame.sample_bytes == 1 else np.float32).squeeze()


class Engine:
    def __init__(self, shim: Path, device: str) -> None:
        self.shim = ctypes.CDLL(str(shim.resolve()))
        signatures: dict[str, list[Any]] = {
            "bench_error": [c_char_p],
            "bench_open": [c_void_p, c_char_p],
            "bench_device_name": [c_char_p, c_void_p],
            "bench_prepare": [c_void_p, c_void_p, c_char_p, POINTER(Frame), POINTER(Frame)],
            "bench_run": [c_bool, c_void_p, POINTER(Frame), POINTER(Frame)],
            "bench_repeat": [c_bool, c_void_p, POINTER(Frame), POINTER(Frame), c_int],
            "bench_release": [None, c_void_p],
            "bench_close": [None, c_void_p],
        }
        for name, (result, *arguments) in signatures.items():
            function = getattr(self.shim, name)
            function.restype, function.argtypes = result, arguments
        self.engine = self.checked(self.shim.bench_open(device.encode()))
        self.device_name: str = self.shim.bench_device_name(self.engine).decode()

    def close(self) -> None:
        self.shim.bench_close(self.engine)

    def checked(self, result: int | None) -> int:
        if not result:
            raise BenchError(self.shim.bench_error().decode(errors="replace"))
        return result

    @contextmanager
    def prepare(self, chain: str, source: Pixels) -> Iterator[Run]:
        """The source is contiguous, gray or RGB, and of bytes or floats."""
        given, wanted = frame_of(source), Frame()
        prepared = self.checked(self.shim.bench_prepare(self.engine, os.fsencode(chain), given, wanted))
        result = pixels_for(wanted)
        wanted.data = result.ctypes.data

        def run() -> Pixels:
            self.checked(self.shim.bench_run(prepared, given, wanted))
            return result

        try:
            yield run
        finally:
            self.shim.bench_release(prepared)
