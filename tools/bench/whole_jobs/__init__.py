"""The parts of tools/bench/jobs. This file needs none of the peers."""

import sys

AVX2 = "x86-64-linux-sse41-avx-f16c-fma-avx2"
HALIDE_TARGETS = {
    "avx2": AVX2,
    "avx512": f"{AVX2}-avx512-avx512_skylake",
    "cuda": f"{AVX2}-cuda-cuda_capability_86",
    "host": "host",
}


class BenchError(Exception):
    """A figure could not be measured, or should not be believed."""


def say(message: str) -> None:
    print(f"tools/bench/jobs: {message}", file=sys.stderr, flush=True)
