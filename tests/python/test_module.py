"""Tests the Python module, which must be on PYTHONPATH."""

import pickle
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pixvet
from numpy.testing import assert_array_equal

KERNEL = """kernel void k(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    %s
}"""
GUARD = "if (any(p >= get_image_dim(dst))) return;"


def noise(shape, dtype=np.uint8):
    return np.random.default_rng(1).integers(0, 128, shape).astype(dtype)


class ModuleTest(unittest.TestCase):
    def kernel(self, body):
        file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "k.cl"
        file.write_text(KERNEL % body)
        return str(file)


class Runs(ModuleTest):
    def test_take_any_strides(self):
        whole = noise((40, 50, 3))
        row = np.broadcast_to(whole[0], whole.shape)
        for view in (
            whole,
            whole[::-1],
            whole[3:20, 5:33],
            whole[..., ::-1],
            whole[::2, ::3],
            whole[:1],
            row,
            whole[:, ::-1],
            whole.transpose(1, 0, 2),
            np.asfortranarray(whole),
        ):
            assert_array_equal(pixvet.run("invert", view), 255 - view)
            assert_array_equal(pixvet.run("gray", view), pixvet.run("gray", view.copy()))
        assert_array_equal(pixvet.run("invert", whole[..., 1]), 255 - whole[..., 1])

    def test_keep_the_type(self):
        for dtype in ("uint8", "uint16", ">u2", "int16", "int32", "float16", "float32", "float64"):
            image = noise((7, 9), dtype)
            flipped = pixvet.run("hflip", image)
            assert_array_equal(flipped, image[:, ::-1])
            self.assertEqual(flipped.dtype, image.dtype.newbyteorder("="))

    def test_take_no_second_channel_for_alpha(self):
        flow = noise((7, 9, 2), np.float32) - 64
        assert_array_equal(pixvet.run("dilate=3", flow)[..., 0], pixvet.run("dilate=3", flow[..., 0]))
        np.testing.assert_allclose(
            pixvet.run("box=3", flow)[..., 0],
            pixvet.run("box=3", flow[..., 0]),
            atol=64 * 8 * 2**-24,  # its roundings
        )

    def test_take_and_give_several_images_or_none(self):
        image = noise((7, 9, 3))
        made = pixvet.run("[a]hflip[left];[b]vflip[up]", {"a": image, "b": image[:5]})
        assert_array_equal(made["left"], image[:, ::-1])
        assert_array_equal(made["up"], image[4::-1])
        self.assertEqual(pixvet.run("chart=96:64").shape, (64, 96, 3))

    def test_of_a_prepared_chain_fill_the_callers_array_from_any_thread(self):
        image = noise((20, 30, 3))
        chain = pixvet.Engine().prepare("crop=10:8:0:0", image)
        canvas = np.zeros((9, 12, 3), np.uint8)
        chain.run(image, out=canvas[1:, 2:, ::-1])
        assert_array_equal(canvas[1:, 2:], image[:8, :10, ::-1])
        self.assertFalse(canvas[0].any())
        chain.set("crop", "x", 3)
        with ThreadPoolExecutor(4) as pool:
            for i, made in enumerate(pool.map(chain.run, (image + i for i in range(16)))):
                assert_array_equal(made, image[:8, 3:13] + i)
        with self.assertRaisesRegex(pixvet.InputError, "side by side"):
            chain.run(image, out=np.zeros((8, 20, 3), np.uint8)[:, ::2])
        with self.assertRaisesRegex(pixvet.InputError, "writable"):
            chain.run(image, out=np.broadcast_to(image[:8, :10], (8, 10, 3)))

    def test_refuse_bad_input(self):
        for chain, image, words in (
            ("invret", noise((4, 4)), "invert"),
            ("invert", noise((4, 4, 5)), "1 to 4 channels"),
            ("invert", noise((0, 4)), "one pixel"),
            ("invert", noise(4), "shape"),
            ("invert", noise((4, 4), complex), "complex128"),
        ):
            with self.assertRaisesRegex(pixvet.InputError, words):
                pixvet.run(chain, image)

    def test_give_arrays_and_values(self):
        image = noise((7, 9, 3))
        chain = f"kernel={Path(__file__).parents[2]}/examples/buffers/histogram.cl:size=256"
        expected = np.bincount((image.astype(int) @ [77, 150, 29] >> 8).ravel(), minlength=256)
        prepared = pixvet.Engine().prepare(chain, image)
        bins = prepared.run(image)
        self.assertEqual(bins.dtype, np.uint32)
        assert_array_equal(bins, expected)
        assert_array_equal(prepared.values["bins"], expected)
        with self.assertRaisesRegex(pixvet.InputError, "shape and type"):
            prepared.run(image, out=np.empty(255, np.uint32))
        with self.assertRaisesRegex(pixvet.InputError, r"uint32\[256\], and its reference int64\[255\]"):
            pixvet.verify(chain, reference=lambda _: np.zeros(255, int))

    def test_that_are_refused_have_diagnostics(self):
        file = self.kernel(GUARD + "write_imagef(dst, p, read_imagef(src, p + 1));")
        with self.assertRaises(pixvet.RefusedError) as caught:
            pixvet.run(f"kernel={file}", noise((7, 9, 4)))
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual(
            (error.kernel, error.diagnostics[0].rule, error.diagnostics[0].line),
            ("k", "read-out-of-bounds", 3),
        )
        self.assertIn("[read-out-of-bounds]", str(error))


class Tools(ModuleTest):
    def test_check_a_launch(self):
        file = self.kernel("write_imagef(dst, p, read_imagef(src, p));")
        self.assertEqual(pixvet.check(file, size=(96, 64), local=(16, 16)).kernels[0].verdict, "safe")
        result = pixvet.check(Path(file), size=(100, 64), local=(16, 16))
        self.assertFalse(result)
        self.assertEqual(result.kernels[0].diagnostics[0].witness.global_id[0], 100)
        with self.assertRaisesRegex(pixvet.InputError, "missing.cl"):
            pixvet.check("missing.cl")

    def test_verify_against_a_function(self):
        file = self.kernel(GUARD + "write_imagef(dst, p, read_imagef(src, (int2)(p.x / 2, p.y)));")
        result = pixvet.verify(
            f"kernel={file}", reference=lambda image: image[:, np.arange(image.shape[1]) // 2].astype(float)
        )
        self.assertTrue(result, result)
        self.assertGreater(result.filters[0].runs, 100)
        result = pixvet.verify(
            f"kernel={file}", reference=lambda image: image[:, np.arange(image.shape[1]) // 2] / 255
        )
        self.assertFalse(result)
        self.assertEqual(result.filters[0].findings[0].pattern, "scaled-255")

    def test_verify_passes_on_what_the_function_raises(self):
        with self.assertRaises(ZeroDivisionError):
            pixvet.verify("hflip", reference=lambda _: 1 / 0)
        with self.assertRaisesRegex(TypeError, "not callable"):
            pixvet.verify("hflip", reference=noise((4, 4)))

    def test_compare(self):
        image = noise((7, 9, 3))
        other = image.copy()
        other[2, 5, 1] += 3
        result = pixvet.compare(image, other)
        self.assertEqual((result.passed, result.max_diff, result.worst.x, result.worst.y), (False, 3, 5, 2))
        pixvet.assert_close(image[::-1], other[::-1], max_diff=3)
        with self.assertRaisesRegex(AssertionError, r"\(5, 2\)"):
            pixvet.assert_close(image, other, max_diff=2)
        with self.assertWarnsRegex(UserWarning, "white is 1"):
            pixvet.assert_close(np.zeros((2, 2), np.float32), np.ones((2, 2), np.float32), max_diff=1)
        with self.assertRaisesRegex(TypeError, "max_dif"):
            pixvet.compare(image, other, max_dif=3)


if __name__ == "__main__":
    unittest.main()
