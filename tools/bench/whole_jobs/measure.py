# mypy: disable-error-code="import-not-found"
"""Holds the outputs of one job against each other, and then times them in turn."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

Pixels: TypeAlias = np.ndarray
# Does the whole job, and returns its output, which the next call may overwrite.
Run: TypeAlias = Callable[[], Pixels]

ROUNDS, CALLS = 3, 3
MARGIN = 8  # the programs' borders differ, and no job's windows reach further


@dataclass(frozen=True)
class Limit:
    """At most this share of the samples may be further than this distance from the peer's.

    The distance is in code values, or for floats a fraction of the peer's largest magnitude.
    """

    distance: float
    share: float = 0


@dataclass
class Row:
    job: str
    chain: str
    pixel: str
    first_s: float = 0  # to prepare the chain and run it once
    ms: dict[str, float] = field(default_factory=dict)  # by program; empty if there is a fault
    off: dict[str, float] = field(default_factory=dict)  # by peer, the share beyond the limit's distance
    faults: list[str] = field(default_factory=list)


def share_beyond(distance: float, ours: Pixels, theirs: Pixels) -> float:
    if ours.shape != theirs.shape or ours.dtype != theirs.dtype:
        return 1
    ours, theirs = (pixels[MARGIN:-MARGIN, MARGIN:-MARGIN] for pixels in (ours, theirs))
    if theirs.dtype == np.float32:
        distance *= float(np.abs(theirs).max())
    is_near = np.abs(ours.astype(np.float32) - theirs) <= distance  # false for a NaN
    return float(np.count_nonzero(~is_near) / is_near.size)


def milliseconds(run: Run) -> float:
    start = time.perf_counter()
    run()
    return (time.perf_counter() - start) * 1000


def measure(row: Row, pixvet: Run, peers: dict[str, Run], limit: Limit) -> None:
    """Fills in the row's times, or else its faults."""
    first = pixvet().copy()
    for name, peer in peers.items():
        row.off[name] = share_beyond(limit.distance, first, peer())
        if row.off[name] > limit.share:
            row.faults.append(
                f"{100 * row.off[name]:.3g}% of the samples are more than {limit.distance:g} "
                f"from those of {name}, where {100 * limit.share:g}% may be"
            )
    if row.faults:
        return

    runs = {"pixvet": pixvet, **peers}
    least = dict.fromkeys(runs, math.inf)
    for _ in range(ROUNDS):
        for name, run in runs.items():
            least[name] = min(least[name], *(milliseconds(run) for _ in range(CALLS)))
    if np.array_equal(pixvet(), first, equal_nan=True):
        row.ms = least
    else:
        row.faults.append("pixvet's pixels change from one run to another")
