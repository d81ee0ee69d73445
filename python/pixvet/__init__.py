"""Runs, checks and verifies OpenCL image kernels on NumPy arrays. See docs/python.md."""

import functools
import json
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _binding
from ._binding import load_plugin

__all__ = [
    "DeviceError",
    "Engine",
    "Error",
    "InputError",
    "PreparedChain",
    "RefusedError",
    "Result",
    "assert_close",
    "check",
    "compare",
    "load_plugin",
    "run",
    "verify",
]

Array: TypeAlias = NDArray[Any]
Images: TypeAlias = ArrayLike | Mapping[str, ArrayLike]
Path: TypeAlias = str | os.PathLike[str]


class Result(SimpleNamespace):
    """Has the keys of a command's JSON as attributes. One that has not `passed` is false."""

    def __bool__(self) -> bool:
        return bool(getattr(self, "passed", True))


def _result(text: str) -> Result:
    result: Result = json.loads(text, object_hook=lambda members: Result(**members))
    return result


class Error(Exception):
    """The base of pixvet's exceptions."""


class InputError(Error, ValueError):
    """A file, a chain, an array or a value cannot be used."""


class DeviceError(Error):
    """The device, its driver or the system failed."""


class RefusedError(Error):
    """The checker refused a launch, or a guard stopped it."""

    def __init__(self, message: str, stage: bytes, report: str) -> None:
        super().__init__(message, stage, report)
        kernel = _result(report).kernels[0]
        self.stage = os.fsdecode(stage)
        self.kernel: str = kernel.name
        self.diagnostics: list[Result] = kernel.diagnostics

    def __str__(self) -> str:
        return str(self.args[0])


def _native(image: ArrayLike) -> Array:
    array = np.asarray(image)
    if array.dtype.kind not in "iuf" or array.itemsize > 8:
        raise InputError(f"an image is an array of integers or of floats, and not of {array.dtype}")
    if array.dtype.isnative and array.flags.aligned:
        return array
    return array.astype(array.dtype.newbyteorder("="))


def _viewable(image: ArrayLike) -> Array:
    array = _native(image)
    has_rows = array.ndim < 2 or abs(array.strides[0]) >= array[:1].nbytes
    return array if has_rows and _binding.has_packed_rows(array) else np.ascontiguousarray(array)


def _inputs(images: Images | None) -> dict[str, Array]:
    if images is None:
        return {}
    if isinstance(images, np.ndarray) or not isinstance(images, Mapping):
        return {"in": _viewable(images)}
    return {label: _viewable(image) for label, image in images.items()}


def _whole(image: ArrayLike) -> Array:
    return np.asarray(_native(image), order="C")


def _outputs(made: ArrayLike | tuple[ArrayLike, ...]) -> list[Array]:
    return [_whole(output) for output in (made if isinstance(made, tuple) else [made])]


class PreparedChain:
    """A chain that is checked and built for arrays of one shape and type. Engine.prepare() makes it."""

    def __init__(self, chain: _binding.PreparedChain, like: Array | None) -> None:
        self._chain = chain
        self._like = None if like is None else np.empty((1, 1), like.dtype)
        self._outputs = chain.outputs_for(self._like)

    def run(self, images: Images | None = None, out: Array | Mapping[str, Array] | None = None) -> Any:
        """Gives the output, or a dict by label if there are several. Fills `out`, if that is given."""
        if out is None:
            outputs = {label: np.empty(shape, dtype) for label, (shape, dtype) in self._outputs.items()}
        elif isinstance(out, np.ndarray):
            outputs = {next(iter(self._outputs)): out}
        else:
            outputs = dict(out)
        if not all(array.flags.writeable and array.dtype.isnative for array in outputs.values()):
            raise InputError("'out' must be writable, and in this machine's byte order")
        self._chain.run(_inputs(images), outputs)
        return outputs if len(outputs) > 1 else next(iter(outputs.values()))

    @property
    def values(self) -> dict[str, Array]:
        """What the filters measured in the last run, by name."""
        return {
            name: np.frombuffer(data, dtype).reshape(shape)
            for name, (data, dtype, shape) in self._chain.values().items()
        }

    def set(self, filter: str, parameter: str, value: str | float) -> None:
        """Changes a parameter for all later runs."""
        self._chain.set(filter, parameter, str(value))
        self._outputs = self._chain.outputs_for(self._like)


class Engine:
    """An open OpenCL device, and the kernels that have been built on it."""

    def __init__(self, device: str = "", *, optimize: bool = True) -> None:
        self._engine = _binding.Engine(device, optimize)
        self.device = self._engine.device_name()

    def prepare(self, chain: str, like: Images | None = None) -> PreparedChain:
        """Takes only the shapes and types of the arrays."""
        inputs = _inputs(like)
        return PreparedChain(self._engine.prepare(chain, inputs), next(iter(inputs.values()), None))

    def run(self, chain: str, images: Images | None = None) -> Any:
        inputs = _inputs(images)
        return self.prepare(chain, inputs).run(inputs)


@functools.cache
def _engine(device: str) -> Engine:
    return Engine(device)


def run(chain: str, images: Images | None = None, *, device: str = "") -> Any:
    """Runs a chain once, on a device that stays open."""
    return _engine(device).run(chain, images)


def check(
    *paths: Path,
    kernel: str = "",
    size: Sequence[int] | None = None,
    pixel: str = "",
    global_size: Sequence[int] = (),
    local: Sequence[int] = (),
    images: Mapping[str, str] | None = None,
    args: Mapping[str, object] | None = None,
    buffers: Mapping[str, int | str] | None = None,
    samplers: Mapping[str, str] | None = None,
    build_options: str = "",
    strict: bool = False,
) -> Result:
    """As `pixvet check`."""
    named = [
        [(name, str(value)) for name, value in (given or {}).items()]
        for given in (images, args, buffers, samplers)
    ]
    files = [os.fspath(path) for path in paths]
    options = [build_options] if build_options else []
    return _result(_binding.check(files, kernel, size, pixel, global_size, local, named, options, strict))


def verify(
    chain: str,
    reference: Callable[..., ArrayLike] | str | None = None,
    *,
    tolerance: float | None = None,
    device: str = "",
    full: bool = False,
    seed: int = 1,
    save: Path | None = None,
) -> Result:
    """As `pixvet verify`. A function gets each input as float32 with white at 1, and gives the outputs."""
    against = reference if isinstance(reference, str) else ""
    function = (
        (lambda *inputs: _outputs(reference(*inputs))) if not isinstance(reference, str | None) else None
    )
    return _result(_binding.verify(chain, against, function, tolerance, device, full, seed, save))


def compare(expected: ArrayLike, actual: ArrayLike, **limits: float) -> Result:
    """As `pixvet compare`. The limits are a suite's, such as max_diff. With none, the two must be equal."""
    return _result(_binding.compare(_whole(expected), _whole(actual), limits)[0])


def assert_close(expected: ArrayLike, actual: ArrayLike, **limits: float) -> None:
    """Raises AssertionError, with the reasons and the worst pixel, unless compare() passes.

    A note, such as that the limit would let any floats pass, is a warning.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    report, text = _binding.compare(_whole(expected), _whole(actual), limits)
    result = _result(report)
    if not result:
        raise AssertionError(f"the images differ\n{text}")
    for note in result.notes:
        warnings.warn(note, stacklevel=2)
