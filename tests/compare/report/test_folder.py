"""What --report does to its folder."""

import os
import re
import unittest

import command
from pictures import png

BLACK = png(2, 2, lambda x, y: (0,))
WHITE = png(2, 2, lambda x, y: (255,))
COMPARE = ("compare", "expected", "actual", "--report", "report")


class Folder(unittest.TestCase):
    def setUp(self):
        self.root = command.scratch(self.addCleanup)
        self.report = self.root / "report"
        command.write_pairs(self.root, {"a.png": (BLACK, WHITE), "b.png": (BLACK, BLACK)})

    def files(self) -> dict[str, bytes]:
        paths = (path for path in self.report.rglob("*") if path.is_file())
        return {str(path.relative_to(self.report)): path.read_bytes() for path in paths}

    def assert_has_only_what_the_page_names(self):
        files = self.files()
        named = re.findall(r"pixvet-[0-9a-f]{16}/[\w.-]+", files.pop("index.html").decode())
        self.assertCountEqual(files, named)

    def start_stuck_run(self):
        """It has written its first case, and waits to read the second."""
        os.mkfifo(fifo := self.root / "actual/a2.png")
        (self.root / "expected/a2.png").write_bytes(BLACK)
        process = self.enterContext(command.start(self.root, *COMPARE))
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), "failed: a.png\n")
        return process, fifo

    def test_only_cases_that_do_not_pass_have_files_and_those_are_named_by_index(self):
        command.run(self.root, 1, *COMPARE)
        parts = ["0-expected.png", "0-actual.png", "0-difference.png", "0-thumbnail.png", "0-values.js"]
        self.assertCountEqual([name.split("/")[-1] for name in self.files()], ["index.html", *parts])
        self.assert_has_only_what_the_page_names()

    def test_a_rerun_leaves_no_stale_file(self):
        command.run(self.root, 1, *COMPARE)
        (self.root / "actual/a.png").write_bytes(BLACK)
        command.run(self.root, 0, *COMPARE)
        self.assertEqual([path.name for path in self.report.iterdir()], ["index.html"])

    def test_a_rerun_keeps_what_pixvet_did_not_write(self):
        command.run(self.root, 1, *COMPARE)
        (run,) = self.report.glob("pixvet-*")
        (self.report / "pixvet-mine").mkdir()
        (self.report / "pixvet-0123456789abcdef").symlink_to("pixvet-mine")
        mine = ["0-actual.png", "pixvet-mine/0-actual.png", f"{run.name}/notes.txt"]
        for name in mine:
            (self.report / name).write_text("mine")
        command.run(self.root, 1, *COMPARE)
        self.assertEqual([(self.report / name).read_text() for name in mine], ["mine"] * 3)
        self.assertEqual([path.name for path in run.iterdir()], ["notes.txt"])

    def test_another_programs_page_is_not_replaced(self):
        self.report.mkdir()
        (self.report / "index.html").write_text("mine")
        _, errors = command.run(self.root, 2, *COMPARE)
        self.assertIn("'report/index.html', which pixvet did not write", errors)
        self.assertEqual(self.files(), {"index.html": b"mine"})

    def test_a_file_is_refused_as_the_folder(self):
        self.report.write_text("mine")
        _, errors = command.run(self.root, 2, *COMPARE)
        self.assertIn("cannot write a report into 'report'", errors)

    def test_a_killed_rerun_leaves_the_old_report_whole_and_the_next_clears_up(self):
        command.run(self.root, 1, *COMPARE)
        old = self.files()
        command.write_pairs(self.root, {"a.png": (WHITE, BLACK)})
        process, fifo = self.start_stuck_run()
        process.kill()
        process.wait()
        self.assertLess(old.items(), self.files().items())
        fifo.unlink()
        command.run(self.root, 1, *COMPARE)
        self.assert_has_only_what_the_page_names()

    def test_two_runs_cannot_share_a_folder(self):
        self.start_stuck_run()
        _, errors = command.run(
            self.root, 2, "compare", "expected/a.png", "actual/a.png", "--report", "report"
        )
        self.assertIn("another pixvet is writing a report into 'report'", errors)
