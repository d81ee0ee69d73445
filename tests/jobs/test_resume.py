"""A batch that is killed, interrupted or out of room, and the run that carries on."""

import os
import random
import resource
import shutil
import signal
import time

from program import ProgramTest, can_unshare

COMMAND = ["run", "in", "-f", "invert", "-o", "out/{stem}.ppm"]


class Resume(ProgramTest):
    def redone(self, *arguments, **options):
        images = self.report("in", "--resume", *arguments, **options)["images"]
        return [image["input"] for image in images if not image.get("skipped")]

    def test_it_does_only_what_is_missing_or_has_changed(self):
        names = self.pictures(6)
        self.invert("in")
        self.assertEqual(self.redone(), [])
        (self.folder / "out/01.ppm").unlink()
        self.write("out/02.ppm", b"P6")
        self.picture("in/03.ppm", 3, 3)
        self.picture("in/0.ppm")
        self.assertEqual(self.redone(), ["in/0.ppm", "in/01.ppm", "in/02.ppm", "in/03.ppm"])
        self.assert_inverted([*names, "0.ppm"])
        self.assertEqual(self.redone("--shard", "1/2"), [])

    def test_the_outputs_of_another_chain_do_not_count(self):
        self.pictures(2)
        self.write("table.cube", b"LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
        self.invert("in")
        self.assertEqual(len(self.redone(chain="lut=file=table.cube")), 2)
        self.assertEqual(len(self.redone(chain="lut=file=table.cube")), 0)
        self.write("table.cube", b"LUT_1D_SIZE 2\n1 0 1\n0 1 0\n")
        self.assertEqual(len(self.redone(chain="lut=file=table.cube")), 2)

    def test_it_is_refused_if_it_would_take_outputs_for_inputs(self):
        self.pictures(2)
        self.assertIn("for an input", self.complaint("in", "--resume", output="in/{stem}-new.ppm"))

    def test_kills_at_random_moments_leave_only_whole_files_and_change_no_result(self):
        chance = random.Random(os.environ.get("PIXVET_PROPERTY_SEED", "1"))
        self.pictures(40, 150)
        inputs = self.contents("in")
        command = ["run", "in", "-f", "invert", "-o", "out/{stem}.png"]
        out = self.folder / "out"
        for _ in range(2):  # the first fills the cache
            shutil.rmtree(out, ignore_errors=True)
            start = time.monotonic()
            self.pixvet(*command)
            seconds = time.monotonic() - start
        undisturbed = self.contents("out")

        left, counts = int(os.environ.get("PIXVET_KILLS", "6")), []
        while left > 0:
            shutil.rmtree(out)
            for flags in [[], ["--resume"]][: chance.randint(1, 2)][:left]:
                process = self.start(*command, *flags)
                time.sleep(chance.uniform(0, seconds))
                process.kill()
                # Where an unfinished file needs a name, that is a hidden one.
                made = {name: data for name, data in self.stopped(process).items() if name[0] != "."}
                self.assertTrue(made.items() <= undisturbed.items())
                if process.returncode == -signal.SIGKILL:
                    left -= 1
                    counts.append(len(made))
            self.pixvet(*command, "--resume")
            self.assertTrue(self.contents("out") == undisturbed)
        self.assertTrue(self.contents("in") == inputs)
        print(f"\nof {len(undisturbed)} files, {len(counts)} kills left {sorted(counts)}")

    def stopped(self, process):
        process.wait(60)
        return self.contents("out")

    def test_ctrl_c_ends_it_at_once_and_says_how_to_carry_on(self):
        names = self.pictures(4)
        os.mkfifo(self.folder / "stalled.ppm")
        for number in [signal.SIGINT, signal.SIGTERM]:
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            process = self.start(
                *COMMAND, "stalled.ppm", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
            )
            self.wait_until(lambda: len(list(self.folder.glob("out/??.ppm"))) == len(names))
            process.send_signal(number)
            self.assertEqual(process.wait(10), -number)
            self.assertIn(b"--resume carries on", process.stderr.read())
            self.assert_inverted(names)

    def test_a_limit_on_a_files_size_keeps_the_old_output(self):
        self.picture("in/a.ppm")
        self.picture("in/b.ppm", 1500, 1500)
        self.invert("in")
        before = self.contents("out")
        errors = self.invert(
            "in", status=3, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4 << 20, 4 << 20))
        )
        self.assertIn("cannot write 'out/b.ppm': File too large", errors)
        self.assertTrue(self.contents("out") == before)

    def test_a_full_disk_stops_it_and_it_carries_on_once_there_is_room(self):
        if not can_unshare("-rm", "mount", "-t", "tmpfs", self.folder, "--source"):
            self.skipTest("it needs a mount namespace")
        names = self.pictures(12, 100)
        (self.folder / "out").mkdir()
        script = """mount -t tmpfs -o size=300k none out
            "$@"; echo "status $?" >&2; cp -r out early
            mount -o remount,size=9m out; "$@" --resume; cp -r out late"""
        _, errors = self.pixvet(*COMMAND, "-j2", before=["unshare", "-rm", "sh", "-c", script, "sh"])
        early = list(self.contents("early"))
        self.assertRegex(errors, r"(?s)No space left on device.*not begun.*status 3")
        self.assertIn(f"{len(names) - len(early)} written, {len(early)} done before", errors)
        self.assert_inverted(early, outputs="early")
        self.assert_inverted(names, outputs="late")
