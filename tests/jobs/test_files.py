"""Finding a batch's inputs, naming its outputs, and sharing out the work."""

import contextlib
import json
import os
import pty
import shutil
import subprocess

from program import INVERSE, PIXVET, ProgramTest, pixels_of


class Inputs(ProgramTest):
    def test_a_folder_gives_its_pictures_and_a_note_of_the_rest(self):
        names = self.pictures(20)
        for other in ["in/notes.txt", "in/._00.ppm", "in/more/a.ppm"]:
            self.write(other, b"no picture")
        errors = self.invert("in")
        self.assert_inverted(names)
        self.assertIn("passed over 1 file without a picture's extension and 1 subfolder", errors)
        self.assertIn("20 written", errors)
        self.assertNotIn("\r", errors)

    def test_a_tree_is_mirrored(self):
        names = ["a.ppm", "x/a.ppm", "x/y z/a.PPM"]
        for name in names:
            self.picture(f"in/{name}")
        self.assertIn("put {dir} in the pattern", self.complaint("in", "-r"))
        self.invert("in", "-r", output="out/{dir}/{stem}.{ext}")
        self.assert_inverted(names)

    def test_outputs_below_the_inputs_are_not_taken_for_inputs(self):
        names = self.pictures(2)
        for _ in range(2):
            self.invert("in", "-r", output="in/out/{dir}/{stem}.ppm")
        self.assert_inverted(names, outputs="in/out")

    def test_a_list_is_the_same_however_it_was_saved(self):
        names = ["a b.ppm", "żółć.ppm"]
        for name in names:
            self.picture(f"in/{name}")
        text = "".join(f"in/{name}\n" for name in names)
        windows = "\ufeff" + text.replace("\n", "\r\n\r\n")
        padded = text.replace("\n", " \t \r\n  ")
        for form in [text.strip(), padded, windows, windows.encode("utf-16-le"), text.replace("\n", "\0")]:
            with self.subTest(form):
                self.invert("--list", "-", feed=form if isinstance(form, bytes) else form.encode())
                self.assert_inverted(names)
                shutil.rmtree(self.folder / "out")

    def test_a_name_that_ends_in_a_blank_can_be_listed(self):
        self.picture("in/a.ppm")
        (self.folder / "in/a.ppm").rename(self.folder / "in/a.ppm ")
        self.write("in/a.ppm", b"no picture")
        for form in [b"in/a.ppm \n", b"in/a.ppm \r\n", b"in/a.ppm \0"]:
            with self.subTest(form):
                self.invert("--list", "-", feed=form, output="out/{stem}.ppm")
                self.assertTrue((self.folder / "out/a.ppm").exists())
                shutil.rmtree(self.folder / "out")

    def test_an_image_beyond_the_memory_limit_has_a_thumbnail(self):
        side = 17000
        header = b"P5\n%d %d\n255\n" % (side, side)
        self.write("huge.pgm", header + b"\x5a" * side * 1000)
        os.truncate(self.folder / "huge.pgm", len(header) + side * side)
        self.pixvet("run", "huge.pgm", "-f", "resize=512", "-o", "small.pgm")
        pixels = (self.folder / "small.pgm").read_bytes()[-512 * 512 :]
        self.assertEqual((set(pixels[: 512 * 27]), set(pixels[512 * 34 :])), ({90}, {0}))

    def test_standard_output_by_its_path_is_added_to(self):
        self.picture("a.ppm")
        self.write("log", b"earlier")
        words = [PIXVET, "run", "a.ppm", "-f", "null", "-o", "/dev/stdout", "--output-format", "ppm"]
        with (self.folder / "log").open("ab") as log:
            subprocess.run(words, stdout=log, cwd=self.folder, check=True)
        files = self.contents()
        self.assertEqual(files["log"], b"earlier" + files["a.ppm"])

    def test_nothing_to_do_is_an_error(self):
        self.write("in/list", b"\n")
        self.assertIn("there is no picture in 'in'", self.complaint("in"))
        self.assertIn("names no file", self.complaint("--list", "in/list"))

    def test_an_extension_that_cannot_be_written_stops_no_other(self):
        names = self.pictures(2)
        self.picture("in/01.gif")
        errors = self.invert("in", output="out/{stem}.{ext}", status=2)
        self.assertRegex(errors, r"(?s)cannot write 'out/01.gif'.*2 written, 1 failed")
        self.assert_inverted(names)

    def test_a_folder_of_one_picture_is_a_batch(self):
        self.pictures(1)
        self.assertIn("1 written", self.invert("in"))
        self.assertIn("0 written, 1 done before", self.invert("in", "--resume"))

    def test_bad_files_are_named_and_counted_and_stop_no_other(self):
        names = self.pictures(6)
        self.write("in/02.ppm", self.contents("in")["02.ppm"][:100])
        errors = self.invert("missing.ppm", "in", status=2)
        self.assertRegex(errors, r"(?s)'missing.ppm'.*'in/02.ppm'.*5 written, 2 failed")
        self.assert_inverted(set(names) - {"02.ppm"})
        counts = self.report("in", status=2)["counts"]
        self.assertEqual(counts, {"written": 5, "skipped": 0, "failed": 1, "not_begun": 0})

    def test_a_dash_is_a_pipe_and_holds_only_the_picture(self):
        self.picture("a.ppm")
        picture = self.contents()["a.ppm"]
        command = ["run", "-", "-f", "invert", "-o", "-", "--output-format", "ppm", "--explain"]
        output, errors = self.pixvet(*command, feed=picture)
        self.assertTrue(output.startswith(b"P6"))
        self.assertEqual(pixels_of(output), pixels_of(picture).translate(INVERSE))
        self.assertIn("safe", errors)
        self.assertIn("only once", self.complaint("-", "--list", "-"))


class Outputs(ProgramTest):
    def test_clashes_are_refused_through_links_and_in_any_shard(self):
        for name in ["in/a.ppm", "in/b.ppm", "other/a.ppm"]:
            self.picture(name)
        self.assertIn("would both be written", self.complaint("in", "other", "--shard", "1/3"))
        (self.folder / "out").mkdir()
        (self.folder / "out/a.ppm").symlink_to("../in/b.ppm")
        self.assertIn("would replace the input 'in/b.ppm'", self.complaint("in"))

    def test_each_input_may_be_replaced_by_its_own_output(self):
        names = self.pictures(5)
        shutil.copytree(self.folder / "in", self.folder / "out")
        self.assertIn("would be filtered twice", self.complaint("out", "--resume"))
        self.invert("out")
        self.assert_inverted(names)


class Sharing(ProgramTest):
    def test_the_files_do_not_depend_on_threads_or_memory(self):
        names = self.pictures(24)
        for flags in [["-j", "1"], ["-j", "9"], ["--memory", "1K"], ["--device", "all"]]:
            with self.subTest(flags):
                self.invert("in", *flags)
                self.assert_inverted(names)
                shutil.rmtree(self.folder / "out")

    def test_two_devices_both_work(self):
        settings = {"POCL_DEVICES": "pthread pthread"}
        devices = json.loads(self.pixvet("devices", "--format", "json", settings=settings)[0])["devices"]
        pair = [device["index"] for device in devices if "Portable" in device["platform"]]
        if len(pair) != 2:
            self.skipTest("it needs PoCL")
        names = self.pictures(12)
        images = self.report("in", "--device", f"{pair[0]},{pair[1]}", settings=settings)["images"]
        self.assertEqual({image["device_index"] for image in images}, set(pair))
        self.assert_inverted(names)

    def test_shards_part_a_batch(self):
        names = self.pictures(7)
        parts = [self.report("in", "--shard", f"{k}/3")["images"] for k in range(3)]
        self.assertEqual([len(part) for part in parts], [3, 2, 2])
        self.assert_inverted(names)
        self.assertIn("0 written", self.invert("in", "--shard", "8/9"))

    def test_shards_part_a_suite(self):
        self.pictures(3)
        case = '[[case]]\nname = "c"\ninput = "in/*.ppm"\nchain = "invert"\nreference = "out/{stem}.ppm"\n'
        self.write("suite.toml", case.encode())
        self.invert("in")
        for shard, names in [("0/2", ["c/00", "c/02"]), ("1/2", ["c/01"]), ("3/4", [])]:
            output, _ = self.pixvet("test", "suite.toml", "--shard", shard, "--format", "json")
            self.assertEqual([case["name"] for case in json.loads(output)["cases"]], names)

    def test_a_terminal_gets_a_bar_with_the_rate_and_the_time_left(self):
        self.pictures(5)
        os.mkfifo(self.folder / "last.ppm")  # which holds the batch up until there is a count to start from
        screen, terminal = pty.openpty()
        process = self.start("run", "in", "last.ppm", "-f", "invert", "-o", "out/{stem}.png", stderr=terminal)
        os.close(terminal)
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as reader, contextlib.suppress(OSError):
            while b"5 of 6" not in shown:
                shown += reader.read(4096)
            (self.folder / "last.ppm").write_bytes(self.contents("in")["00.ppm"])
            while more := reader.read(4096):
                shown += more
        self.assertEqual(process.wait(), 0)
        self.assertRegex(shown.decode(), r"\[#+ *\] \d of 6 images, [\d.]+ a second, \d+:\d\d left")
        self.assertIn(b" \rpixvet: 6 written", shown)
