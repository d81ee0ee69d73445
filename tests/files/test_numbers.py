"""A run keeps a file's pages, bands, type and values, or is refused."""

import numpy as np
import tifffile
from samples import FilesTest, disc, flat, noise, pages, pixels

BANDS = {"photometric": "minisblack", "planarconfig": "contig"}


class Pages(FilesTest):
    def test_every_page_is_filtered_at_its_own_size(self):
        stack = [noise(9, 7, 3), noise(5, 6, 3), noise(9, 7, 3)[::-1]]
        with tifffile.TiffWriter("in.tif") as file:
            for page in stack:
                file.write(page)
        for flags in [[], ["--tile=4x4"], ["--compression=deflate"]]:
            self.filter("in.tif", "invert", "out.tif", *flags)
            with tifffile.TiffFile("out.tif") as file:
                for made, page in zip(file.pages, stack, strict=True):
                    self.assert_same(made.asarray(), 255 - page)

    def test_frames_become_pages(self):
        pages("in.gif", "red", "white")
        self.filter("in.gif", "invert", "out.npy")
        self.assertEqual(np.load("out.npy")[:, 0, 0, :3].tolist(), [[0, 255, 255], [0, 0, 0]])

    def test_one_page_can_be_chosen(self):
        pages("in.tif", "red", "white")
        self.assertIn("only the first of its 2 pages", self.filter("in.tif", "invert", "out.png"))
        self.assertEqual(self.filter("in.tif", "invert", "out.png", "--page=2"), "")
        self.assertEqual(pixels("out.png").max(), 0)
        self.assertIn("it has 2 pages", self.refusal("in.tif", "invert", "out.png", "--page=3"))

    def test_a_second_stack_does_not_stand_in_with_its_first_page(self):
        pages("in.tif", "red", "white")
        self.assertIn("--page", self.refusal("in.tif", "[in][b]absdiff", "out.tif", "--with=b=in.tif"))


class Types(FilesTest):
    def test_moving_pixels_keeps_every_bit(self):
        for kind in ["i1", "i2", "i4", "i8", "u4", "u8", "f2", "f8"]:
            values = noise(5, 7, kind=kind)
            tifffile.imwrite("in.tif", values)
            self.filter("in.tif", "hflip", "out.tif")
            self.assert_same(tifffile.imread("out.tif"), values[:, ::-1])

    def test_filters_see_the_values_and_give_the_type_back(self):
        for kind, row in [("i2", [-1024, -4, 40, 3000]), ("i4", [-7, 1, 2, 255]), ("u4", [0, 5, 6, 70000])]:
            tifffile.imwrite("in.tif", np.array([row] * 4, kind))
            self.filter("in.tif", "dilate=3", "out.tif")
            self.assert_same(tifffile.imread("out.tif"), np.array([row[1:] + row[-1:]] * 4, kind))

    def test_an_integer_is_not_rounded_unasked(self):
        tifffile.imwrite("in.tif", np.full((4, 4), 100_000_001, "u4"))
        self.assertIn("its value 100000001", self.refusal("in.tif", "dilate=3", "out.tif"))
        self.filter("in.tif", "format=32f,dilate=3", "out.tif")
        self.assert_same(tifffile.imread("out.tif"), np.full((4, 4), 1e8, "f4"))

    def test_two_inputs_meet_in_a_type_that_holds_both(self):
        def difference(first, second, *flags, status=0):
            np.save("a.npy", np.full((2, 2), 1000, first))
            np.save("b.npy", np.full((2, 2), 100, second))
            return self.filter("a.npy", "[in][b]subtract", "out.npy", "--with=b=b.npy", *flags, status=status)

        for first, second, both in [
            ("i2", "i2", "i2"),
            ("i2", "i4", "i4"),
            ("u4", "i1", "i8"),
            ("i2", "f4", "f4"),
        ]:
            difference(first, second)
            self.assert_same(np.load("out.npy"), np.full((2, 2), 900, both))
        for pair in [("i2", "u2"), ("u2", "i2")]:
            self.assertIn("--range", difference(*pair, status=2))
            difference(*pair, "--range=0:65535")
            self.assertAlmostEqual(np.load("out.npy")[0, 0] * 65535, 900, delta=3 * 1000 * 2**-24)

    def test_a_result_that_may_have_been_rounded_is_refused(self):
        np.save("in.npy", np.full((2, 2), 5001, "i4"))
        self.assertIn("may not be exact", self.refusal("in.npy", "split,multiply", "out.npy"))

    def test_numbers_become_a_picture_only_by_a_range(self):
        tifffile.imwrite("in.tif", np.array([[-1024, -160, -80, 240]], "i2"))
        for chain, target in [("null", "out.png"), ("format=16", "out.tif"), ("equalize", "out.tif")]:
            self.assertIn("--range", self.refusal("in.tif", chain, target))
        self.filter("in.tif", "null", "out.png", "--range=-160:240")
        self.assertEqual(pixels("out.png").tolist(), [[0, 0, 13107, 65535]])

    def test_floats_pass_through_exr_and_npy(self):
        for kind in ["f2", "f4"]:
            scene = noise(9, 7, 4, kind=kind) * np.dtype(kind).type(100)
            np.save("in.npy", scene)
            self.filter("in.npy", "null", "middle.exr")
            self.filter("middle.exr", "null", "out.npy")
            self.assert_same(np.load("out.npy"), scene)


class Bands(FilesTest):
    def test_many_bands_are_moved_or_chosen_and_never_dropped(self):
        bands = noise(6, 8, 6, kind="u2")
        tifffile.imwrite("in.tif", bands, **BANDS)
        self.filter("in.tif", "crop=3:2:1:1", "out.tif")
        self.assert_same(tifffile.imread("out.tif"), bands[1:3, 1:4])
        for chain, target in [("invert", "out.tif"), ("null", "out.png")]:
            self.assertIn("--bands", self.refusal("in.tif", chain, target))
        self.filter("in.tif", "invert", "out.tif", "--bands=6,1,2")
        self.assert_same(tifffile.imread("out.tif"), 65535 - bands[..., [5, 0, 1]])

    def test_an_unspecified_band_is_data(self):
        values = np.full((8, 8, 4), (84, 131, 32, 0), "u1")
        tifffile.imwrite("in.tif", values, photometric="rgb", extrasamples=["unspecified"])
        self.filter("in.tif", "resize=4", "out.tif")
        with tifffile.TiffFile("out.tif") as file:
            self.assert_same(file.asarray(), values[:4, :4])
            self.assertEqual(file.pages[0].extrasamples, (0,))
        for target in ["out.ppm", "out.png"]:
            self.assertIn("format=rgb", self.refusal("in.tif", "null", target))
        self.filter("in.tif", "format=rgb", "out.ppm")
        self.assertEqual(pixels("out.ppm")[0, 0].tolist(), [84, 131, 32])

    def test_an_array_keeps_its_shape(self):
        for shape in [(4, 5), (4, 5, 1), (4, 5, 2), (2, 4, 5, 1)]:
            np.save("in.npy", noise(*shape))
            self.filter("in.npy", "null", "out.npy")
            self.assert_same(np.load("out.npy"), noise(*shape))

    def test_bands_of_gray_stay_so(self):
        tifffile.imwrite("in.tif", noise(4, 4, 3), **BANDS)
        self.filter("in.tif", "null", "out.tif")
        self.compare("in.tif", "out.tif")


class Alpha(FilesTest):
    def test_erased_pixels_stay_erased(self):
        disc("in.png", (255, 0, 255))
        for target, flags in [("out.jpg", []), ("out.ppm", []), ("out.tif", ["--compression=jpeg"])]:
            self.filter("in.png", "null", target, *flags)
            self.assertEqual(pixels(target)[2, 2].tolist(), [255, 255, 255], target)

    def test_what_a_chain_multiplies_is_stored_so_and_what_a_file_did_is_undone(self):
        values = np.full((4, 4, 4), (50, 100, 150, 51), "u1")
        tifffile.imwrite("in.tif", values, photometric="rgb", extrasamples=["unassalpha"])
        for target in ["out.png", "out.tif"]:
            self.filter("in.tif", "premultiply", target)
        self.assertEqual(pixels("out.png")[0, 0].tolist(), [10, 20, 30, 51])
        self.filter("in.tif", "null", "out.exr")
        for source in ["out.tif", "out.exr"]:
            self.filter(source, "format=8", "back.png")
            self.assertEqual(pixels("back.png").tolist(), values.tolist(), source)

    def test_a_curve_leaves_no_rim_on_a_render(self):
        np.save("in.npy", np.array([[[0.25, 0.25, 0.25, 1], [0.125, 0.125, 0.125, 0.5]]], "f4"))
        self.filter("in.npy", "format=alpha=premultiplied", "render.exr")
        self.filter("render.exr", "colorspace=from=linear,format=8", "out.png")
        self.assertEqual(pixels("out.png").tolist(), [[[137, 137, 137, 255], [137, 137, 137, 128]]])

    def test_an_opaque_picture_needs_no_note(self):
        flat("in.png", "red")
        self.assertEqual(self.filter("in.png", "null", "out.ppm"), "")
