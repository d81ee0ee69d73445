"""Frames of YUV, raw and in Y4M."""

import json
import random
import struct

from program import ProgramTest


def raw(form, chain="null"):
    return ["run", "-", "--raw", form, "-f", chain, "-o", "-"]


class Video(ProgramTest):
    header = b"YUV4MPEG2 W7 H5 F30000:1001 It A16:15 C420mpeg2 XYSCSS=420MPEG2 XCOLORRANGE=FULL\n"
    stream = header + b"".join(b"FRAME\n" + random.Random(i).randbytes(7 * 5 + 2 * 4 * 3) for i in range(3))

    def test_null_changes_no_byte_whatever_the_codes(self):
        chance, count = random.Random(1), 3 * (33 * 21 + 2 * 17 * 11)
        deep = struct.pack(f"<{count}H", *(chance.randrange(1024) << 6 for _ in range(count)))
        for form, frames in [("nv12", chance.randbytes(count)), ("p010le:bt2020", deep)]:
            self.assertTrue(self.pixvet(*raw(f"33x21:{form}"), feed=frames) == (frames, ""), form)

    def test_both_conversions_fuse_with_the_filter_between_them(self):
        told = self.pixvet(*raw("64x64:nv12", "invert"), "--explain", feed=bytes(64 * 96))[1]
        self.assertEqual(told.count("fused into a later kernel"), 2, told)

    def test_the_matrix_follows_the_size_unless_it_is_named(self):
        # The codes of pure red, from the equations of each standard.
        for size, more, codes in [
            ((2, 2), "", (81, 90, 240)),
            ((1280, 2), "", (63, 102, 240)),
            ((2, 2), ":bt2020", (74, 97, 240)),
            ((2, 2), ":full", (76, 85, 255)),
        ]:
            pixels = size[0] * size[1]
            frame = bytes(codes[:1]) * pixels + bytes(codes[1:]) * (pixels // 4)
            form = f"{size[0]}x{size[1]}:"
            made = self.pixvet(
                *raw(form + "rgb24"), "--raw-output", "nv12" + more, feed=b"\xff\0\0" * pixels
            )[0]
            self.assertEqual(made, frame)
            back = self.pixvet(*raw(form + "nv12" + more), "--raw-output", "rgb24", feed=frame)[0]
            self.assertLessEqual(max(255 - back[0], back[1], back[2]), 1)  # the codes are rounded

    def test_y4m_keeps_its_header_through_a_pipe_and_between_files(self):
        self.assertEqual(
            self.pixvet("run", "-", "-f", "null", "-o", "-", feed=self.stream), (self.stream, "")
        )
        self.write("in.y4m", self.stream)
        self.pixvet("run", "in.y4m", "-f", "crop=4:2:0:0", "-o", "new/out.y4m", "--verify")
        made = self.contents("new")["out.y4m"]
        self.assertEqual(made.split(b"FRAME")[0], self.header.replace(b"W7 H5", b"W4 H2"))
        self.assertEqual(len(made), len(self.header) + 3 * (6 + 12))

    def test_the_next_reader_sees_the_same_picture(self):
        def through(stream, chain, *flags):
            return self.pixvet("run", "-", "-f", chain, "-o", "-", *flags, feed=stream)[0]

        red = b"YUV4MPEG2 W1280 H2 A2:1\nFRAME\n" + bytes([63] * 2560 + [102] * 640 + [240] * 640)
        turned = through(red, "crop=2:2,transpose")
        self.assertEqual(turned, b"YUV4MPEG2 W2 H2 A1:2\nFRAME\n" + bytes([82] * 4 + [90, 240]))
        gray = b"YUV4MPEG2 W2 H1 Cmono XCOLORRANGE=LIMITED\nFRAME\n" + bytes([16, 235])
        self.assertEqual(through(gray, "null"), gray)
        self.assertEqual(through(gray, "threshold=0.5"), gray)
        self.assertEqual(list(through(gray, "null", "--raw-output", "yuv444p")), [16, 235, *[128] * 4])
        self.pixvet("run", "-", "-f", "null", "-o", "out.yuv", feed=gray)
        self.assertEqual(self.contents()["out.yuv"], bytes([16, 235]))

    def test_pixels_that_are_not_square_keep_the_shape_of_the_picture(self):
        for chain, aspect in [("rotate=-90:expand=1", b" A15:16 "), ("resize=14:5", b" A8:15 ")]:
            self.assertIn(aspect, self.pixvet("run", "-", "-f", chain, "-o", "-", feed=self.stream)[0][:80])

    def test_an_output_takes_a_pattern_and_the_report_has_the_values_of_each_frame(self):
        self.write("clip.y4m", self.stream)
        told = self.pixvet("run", "clip.y4m", "-f", "stats", "-o", "out/{stem}.y4m", "--format", "json")[1]
        self.assertEqual(list(self.contents("out")), ["clip.y4m"])
        self.assertEqual(len({str(frame["mean"]) for frame in json.loads(told)["values"]}), 3)

    def test_a_damaged_y4m_replaces_no_file(self):
        self.write("out.y4m", b"old")
        for stream, cause in [
            (self.stream[:-1], "ends within frame 2"),
            (self.stream + b"junk\n", "damaged before frame 3"),
            (self.stream.replace(b"C420mpeg2", b"C411"), "'411'"),
            (self.stream.replace(b"W7", b"W0"), "0x5"),
        ]:
            self.write("in.y4m", stream)
            self.assertIn(cause, self.pixvet("run", "in.y4m", "-f", "null", "-o", "out.y4m", status=2)[1])
            self.assertEqual(self.contents()["out.y4m"], b"old")
