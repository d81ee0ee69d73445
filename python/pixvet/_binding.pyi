from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any

from numpy.typing import NDArray

class PreparedChain:
    def outputs_for(self, like: NDArray[Any] | None) -> dict[str, tuple[list[int], str]]: ...
    def run(self, inputs: Mapping[str, NDArray[Any]], outputs: Mapping[str, NDArray[Any]]) -> None: ...
    def values(self) -> dict[str, tuple[bytes, str, list[int]]]: ...
    def set(self, filter: str, parameter: str, value: str, /) -> None: ...

class Engine:
    def __init__(self, device: str, optimize: bool, /) -> None: ...
    def device_name(self) -> str: ...
    def prepare(self, chain: str, inputs: Mapping[str, NDArray[Any]], /) -> PreparedChain: ...

def has_packed_rows(array: NDArray[Any], /) -> bool: ...
def check(
    files: Sequence[str],
    kernel: str,
    size: Sequence[int] | None,
    pixel: str,
    global_size: Sequence[int],
    local: Sequence[int],
    named: Sequence[Sequence[tuple[str, str]]],
    options: Sequence[str],
    strict: bool,
    /,
) -> str: ...
def verify(
    chain: str,
    against: str,
    function: Callable[..., Sequence[NDArray[Any]]] | None,
    tolerance: float | None,
    device: str,
    full: bool,
    seed: int,
    save: str | PathLike[str] | None,
    /,
) -> str: ...
def compare(
    expected: NDArray[Any], actual: NDArray[Any], limits: Mapping[str, float], /
) -> tuple[str, str]: ...
def load_plugin(file: str | PathLike[str], /) -> None: ...
