"""The figures of a run, as Markdown and as JSON."""

import statistics
from dataclasses import asdict, dataclass, field
from typing import Any

from .measure import Row

PEERS = ["OpenCV", "Halide"]


@dataclass
class Result:
    cpu: str
    cores: int
    device: str
    device_name: str
    versions: dict[str, str]
    image: str
    size: str
    rows: list[Row]
    resident: list[Row] = field(default_factory=list)  # with the pixels already on a GPU


def least_ms(row: Row) -> dict[str, float]:
    """By peer, the time of its best schedule."""
    times = {peer: [ms for name, ms in row.ms.items() if name.split()[0] == peer] for peer in PEERS}
    return {peer: min(each) for peer, each in times.items() if each}


def ratios(row: Row) -> dict[str, float]:
    """By peer, how many times as fast pixvet is."""
    return {peer: ms / row.ms["pixvet"] for peer, ms in least_ms(row).items()}


def summary(rows: list[Row]) -> dict[str, dict[str, float]]:
    by_peer = {peer: [each[peer] for each in map(ratios, rows) if peer in each] for peer in PEERS}
    return {
        peer: {
            "jobs": len(gains),
            "mean": statistics.geometric_mean(gains),
            "least": min(gains),
            "lost": sum(gain < 1 for gain in gains),
        }
        for peer, gains in by_peer.items()
        if gains
    }


def as_json(result: Result) -> dict[str, Any]:
    rows = [asdict(row) | {"ratios": ratios(row)} for row in result.rows]
    return asdict(result) | {"rows": rows, "summary": summary(result.rows)}


def cells(row: Row, places: int) -> list[str]:
    peers = {peer: f"{ms:.{places}f} ({ratios(row)[peer]:.2f}x)" for peer, ms in least_ms(row).items()}
    ours = "not counted" if row.faults else f"{row.ms['pixvet']:.{places}f}"
    return [row.job, f"`{row.chain}`", f"`{row.pixel}`", ours, *(peers.get(peer, "") for peer in PEERS)]


def table(rows: list[Row], places: int) -> list[str]:
    lines = [
        "",
        f"| Job | Chain | Pixel | pixvet | {' | '.join(PEERS)} |",
        "|---|---|---|---:|---:|---:|",
        *(f"| {' | '.join(cells(row, places))} |" for row in rows),
        "",
    ]
    for peer, total in summary(rows).items():
        lines.append(
            f"- Against {peer}: geometric mean {total['mean']:.2f}x, least {total['least']:.2f}x, "
            f"{total['lost']} of {total['jobs']} lost."
        )
    return lines + [f"- `{row.job}` is not counted: {fault}" for row in rows for fault in row.faults]


def markdown(result: Result) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in result.versions.items())
    lines = [
        f"{result.cpu}, {result.cores} cores. Device: {result.device_name}. {versions}.",
        f"`{result.image}`, tiled to {result.size}.",
        "Times are in milliseconds. In brackets: how many times as fast pixvet is.",
        *table(result.rows, 2),
    ]
    if result.resident:
        lines += ["", "With the pixels already on the device:", *table(result.resident, 3)]
    return "\n".join(lines)
