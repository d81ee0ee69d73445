"""Runs pixvet in a scratch folder, on PPM files whose results are plain to work out."""

import json
import os
import random
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PIXVET = os.environ["PIXVET"]
INVERSE = bytes(range(255, -1, -1))


def pixels_of(ppm):
    _, width, height = ppm.split(maxsplit=3)[:3]
    return ppm[-3 * int(width) * int(height) :]


def can_unshare(*flags):
    return subprocess.run(["unshare", *flags, "true"], capture_output=True).returncode == 0


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="pixvet-")))

    def write(self, name, contents):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(contents)

    def picture(self, name, width=9, height=7):
        pixels = random.Random(name).randbytes(3 * width * height)
        self.write(name, b"P6\n%d %d\n255\n" % (width, height) + pixels)

    def pictures(self, count, side=40):
        """in/00.ppm and so on, of sizes from `side` to twice that."""
        chance = random.Random(count)
        names = [f"{i:02}.ppm" for i in range(count)]
        for name in names:
            self.picture(f"in/{name}", chance.randint(side, 2 * side), chance.randint(side, 2 * side))
        return names

    def contents(self, name="."):
        """Every file below the folder, hidden or not."""
        top = self.folder / name
        return {str(file.relative_to(top)): file.read_bytes() for file in top.rglob("*") if file.is_file()}

    def start(self, *arguments, settings=None, before=(), **options):
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen(
            [*before, PIXVET, *arguments],
            cwd=self.folder,
            env=os.environ | (settings or {}),
            **streams | options,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def pixvet(self, *arguments, status=0, feed=b"", **options):
        """Its standard output as bytes, and its standard error as text."""
        process = self.start(*arguments, **options)
        output, errors = process.communicate(feed, timeout=300)
        self.assertEqual(process.returncode, status, errors.decode())
        return output, errors.decode()

    def invert(self, *arguments, output="out/{stem}.ppm", **options):
        return self.pixvet("run", *arguments, "-f", "invert", "-o", output, **options)[1]

    def report(self, *arguments, chain="invert", **options):
        command = ["run", *arguments, "-f", chain, "-o", "out/{stem}.ppm", "--format", "json"]
        return json.loads(self.pixvet(*command, **options)[0])

    def complaint(self, *arguments, **options):
        """The message of a run that is refused before it writes anything."""
        before = self.contents(), sorted(self.folder.rglob("*"))
        errors = self.invert(*arguments, status=2, **options)
        self.assertEqual((self.contents(), sorted(self.folder.rglob("*"))), before)
        return errors

    def assert_inverted(self, names, inputs="in", outputs="out"):
        given, made = self.contents(inputs), self.contents(outputs)
        self.assertEqual(sorted(made), sorted(names))
        for name in names:
            self.assertTrue(pixels_of(made[name]) == pixels_of(given[name]).translate(INVERSE), name)

    def wait_until(self, condition, seconds=120):
        end = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), end, "it never came to pass")
            time.sleep(0.002)
