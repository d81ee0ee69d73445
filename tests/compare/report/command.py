"""Runs the pixvet that the environment variable PIXVET names."""

import os
import subprocess
import tempfile
from pathlib import Path


def start(folder: Path, *arguments: str) -> subprocess.Popen:
    command = [os.environ["PIXVET"], *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=folder, encoding="utf-8", errors="replace", **pipes)


def run(folder: Path, status: int, *arguments: str) -> tuple[str, str]:
    """Its output and its errors, if it ends with that status."""
    with start(folder, *arguments) as process:
        output, errors = process.communicate()
    if process.returncode != status:
        raise AssertionError(f"pixvet ended with {process.returncode}, not {status}:\n{output}{errors}")
    return output, errors


def scratch(add_cleanup) -> Path:
    folder = tempfile.TemporaryDirectory(prefix="pixvet report é#", ignore_cleanup_errors=True)
    add_cleanup(folder.cleanup)
    return Path(folder.name)


def write_pairs(folder: Path, pairs: dict[str, tuple[bytes | None, bytes | None]]) -> None:
    for side, name in enumerate(("expected", "actual")):
        (folder / name).mkdir(exist_ok=True)
        for file, contents in pairs.items():
            if contents[side] is not None:
                (folder / name / file).write_bytes(contents[side])
