"""Raw frames, from the standard input to the standard output."""

import json
import random
import shutil
import subprocess

from program import INVERSE, ProgramTest

FRAME = 33 * 21 * 3


def raw(form="33x21:rgb24", chain="invert"):
    return ["run", "-", "--raw", form, "-f", chain, "-o", "-"]


class Frames(ProgramTest):
    frames = random.Random(1).randbytes(100 * FRAME)

    def test_they_keep_their_order(self):
        self.assertTrue(self.pixvet(*raw(), feed=self.frames) == (self.frames.translate(INVERSE), ""))
        self.assertEqual(self.pixvet(*raw()), (b"", ""))

    def test_each_comes_out_before_the_next_goes_in(self):
        process = self.start(*raw())
        for frame in [self.frames[:FRAME], self.frames[-FRAME:]]:
            process.stdin.write(frame)
            process.stdin.flush()
            self.assertEqual(process.stdout.read(FRAME), frame.translate(INVERSE))

    def test_a_short_last_frame_is_an_error_after_all_the_others(self):
        output, errors = self.pixvet(*raw(), feed=self.frames[:-5], status=2)
        self.assertTrue(output == self.frames[:-FRAME].translate(INVERSE))
        self.assertIn(f"ends within frame 99, after {FRAME - 5} of its {FRAME} bytes", errors)

    def test_their_json_is_all_of_the_standard_error(self):
        output, errors = self.pixvet(*raw("1x1:rgb24", "pad=2:1"), "--format", "json", feed=bytes(9))
        report = json.loads(errors)
        self.assertEqual((len(output), report["passed"], report["frames"]), (18, True, 3))
        self.assertEqual(report["notes"], ["note: the frames come out as 2x1 rgb24"])

    def test_the_output_may_have_another_format(self):
        output, _ = self.pixvet(*raw("1x1:bgr24"), "--raw-output", "rgba", feed=bytes([1, 2, 3]))
        self.assertEqual(list(output), [252, 253, 254, 255])
        output, _ = self.pixvet(*raw("1x1:rgb24"), "--raw-output", "bgra", feed=bytes([1, 2, 3]))
        self.assertEqual(list(output), [252, 253, 254, 255])

    def test_bad_usage_is_explained(self):
        for form, cause in [
            ("33x21", "and a format"),
            ("8x8:yuv411p", "rgb24"),
            ("8x8:rgb8", "rgb24"),  # which to FFmpeg is one byte a pixel
            ("60000x60000:gray", "limit"),
        ]:
            self.assertIn(cause, self.pixvet(*raw(form), status=2)[1])

    def test_it_sits_between_two_ffmpegs(self):
        if not shutil.which("ffmpeg"):
            self.skipTest("it needs ffmpeg")
        source = "ffmpeg -v error -f lavfi -i testsrc=100x70:d=1"
        frames = "-f rawvideo -pix_fmt rgb24"
        script = f'{source} {frames} - | "$@" | ffmpeg -v error {frames} -s 100x70 -i - -f md5 -'
        output, _ = self.pixvet(*raw("100x70:rgb24"), before=["bash", "-o", "pipefail", "-c", script, "bash"])
        self.assertEqual(output, subprocess.check_output(f"{source} -vf negate -f md5 -".split()))
