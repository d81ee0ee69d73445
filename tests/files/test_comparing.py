"""Files that differ in anything do not pass for each other."""

import json
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from samples import P3, SRGB, FilesTest, add_chunk, disc, flat, noise, pages

BANDS = {"photometric": "minisblack", "planarconfig": "contig"}


class Pictures(FilesTest):
    def test_a_later_page_is_named(self):
        for kind in ["tif", "gif", "png", "webp"]:
            pages(f"a.{kind}", "red", "blue", "green")
            pages(f"b.{kind}", "red", "blue", "white")
            self.assertIn("page 3: 256 pixels differ", self.difference(f"a.{kind}", f"b.{kind}"))
        self.compare("a.tif", "a.gif")
        self.assertEqual(json.loads(self.compare("a.tif", "b.tif", "--format=json", status=1))["page"], 3)

    def test_pictures_that_are_joined_end_to_end_are_pages(self):
        for kind in ["jpg", "png", "ppm"]:
            for colour in ["red", "blue", "white"]:
                flat(f"{colour}.{kind}", colour)
            files = self.contents()
            for name, second in [("a", "blue"), ("b", "white")]:
                self.write(name, files[f"red.{kind}"] + files[f"{second}.{kind}"])
            self.assertIn("page 2", self.difference("a", "b"))

    def test_a_missing_page_fails_whatever_the_limits(self):
        pages("a.tif", "red", "green")
        flat("b.tif", "red", (16, 16))
        self.assertIn(
            "has 2 pages, and the actual one 1", self.difference("a.tif", "b.tif", "--max-diff=255")
        )

    def test_frames_that_last_longer_differ(self):
        pages("a.gif", "red", "green", duration=[100, 100])
        pages("b.gif", "red", "green", duration=[100, 200])
        self.assertIn("page 2: the durations differ", self.difference("a.gif", "b.gif"))

    def test_the_levels_of_a_pyramid_count_if_both_have_them(self):
        for name, level in [("a.tif", 1), ("b.tif", 2)]:
            with tifffile.TiffWriter(name) as file:
                file.write(noise(8, 8), subifds=1)
                file.write(np.full((4, 4), level, "u1"), subfiletype=1)
        self.assertIn("preview 1: 16 pixels differ", self.difference("a.tif", "b.tif"))
        tifffile.imwrite("plain.tif", noise(8, 8))
        self.compare("a.tif", "plain.tif")

    def test_a_page_that_cannot_be_read_is_an_error(self):
        with tifffile.TiffWriter("a.tif") as file:
            file.write(noise(8, 8))
            file.write(np.ones((8, 8), "c8"))
        self.assertIn("cannot read page 2 of 'a.tif'", self.pixvet("compare", "a.tif", "a.tif", status=2)[1])


class Samples(FilesTest):
    def test_a_band_is_named(self):
        bands = noise(8, 8, 6, kind="u2")
        tifffile.imwrite("a.tif", bands, **BANDS)
        bands[2, 3, 5] ^= 0x8000
        tifffile.imwrite("b.tif", bands, **BANDS)
        self.assertIn("in band 6", self.difference("a.tif", "b.tif", "--diff=heat.png", "--report=report"))
        self.assertEqual(Image.open("heat.png").getpixel((3, 2)), (255, 255, 0))
        self.compare("a.tif", "b.tif", "--ignore=3,2,1,1")
        for limit in ["--min-psnr=60", "--min-ssim=0.9999", "--max-delta-e=1"]:
            self.difference("a.tif", "b.tif", limit)
        tifffile.imwrite("c.tif", bands[..., :5], **BANDS)
        self.assertIn("5", self.difference("b.tif", "c.tif"))

    def test_the_least_step_of_every_type_is_seen(self):
        for kind in ["i1", "i2", "i4", "i8", "u4", "u8", "f2", "f8"]:
            values = noise(4, 4, kind=kind)
            tifffile.imwrite("a.tif", values)
            np.save("a.npy", values)
            self.compare("a.tif", "a.npy")
            values.view("u1")[1, 0] ^= 1
            tifffile.imwrite("b.tif", values)
            self.assertIn("1 pixel differs", self.difference("a.tif", "b.tif"), kind)

    def test_a_sign_is_part_of_a_number(self):
        tifffile.imwrite("a.tif", np.zeros((4, 4), "i2"))
        for value in [0, 32768]:
            tifffile.imwrite("b.tif", np.full((4, 4), value, "u2"))
            self.assertIn("int16 is expected", self.difference("a.tif", "b.tif"))

    def test_inks_that_give_one_colour_differ(self):
        for name, inks in [("a.tif", (0, 0, 0, 255)), ("b.tif", (9, 9, 9, 255))]:
            Image.new("CMYK", (4, 4), inks).save(name)
        self.assertIn("in CMYK", self.difference("a.tif", "b.tif"))

    def test_what_the_last_band_is_counts(self):
        for kind in ["unassalpha", "assocalpha", "unspecified"]:
            pixels = np.full((4, 4, 4), (10, 20, 30, 51), "u1")
            tifffile.imwrite(f"{kind}.tif", pixels, photometric="rgb", extrasamples=[kind])
        self.difference("unassalpha.tif", "assocalpha.tif")
        self.difference("unassalpha.tif", "unspecified.tif")
        Image.new("RGBA", (4, 4), (50, 100, 150, 51)).save("straight.png")
        self.compare("straight.png", "assocalpha.tif")


class Colours(FilesTest):
    def test_another_colour_space_is_a_difference(self):
        for name, profile in [("srgb.png", SRGB), ("p3.png", P3), ("none.png", None), ("linear.png", None)]:
            flat(name, (30, 170, 70), icc_profile=profile)
        add_chunk("linear.png", b"gAMA", (100000).to_bytes(4))
        for one, other in [("srgb.png", "p3.png"), ("none.png", "p3.png"), ("none.png", "linear.png")]:
            self.assertIn("the colour spaces differ", self.difference(one, other, "--max-diff=255"))

    def test_what_is_not_understood_does_not_pass_for_srgb(self):
        flat("none.png", "red")
        flat("broken.png", "red", icc_profile=b"no profile")
        flat("reserved.png", "red")
        add_chunk("reserved.png", b"cICP", bytes([200, 200, 0, 1]))
        for name in ["broken.png", "reserved.png"]:
            self.assertIn("the colour spaces differ", self.difference("none.png", name))

    def test_one_colour_space_is_the_same_however_it_is_named(self):
        flat("none.png", "red")
        flat("srgb.tif", "red", icc_profile=SRGB)
        self.compare("none.png", "srgb.tif")
        flat("p3.tif", "red", icc_profile=P3)
        add_chunk("none.png", b"cICP", bytes([12, 13, 0, 1]))
        self.compare("none.png", "p3.tif")

    def test_hot_pixels_do_not_excuse_a_black_frame(self):
        for count in [1, 300]:
            scene = np.random.default_rng(1).random((64, 64), "f4")
            scene.flat[:count] = 50_000
            tifffile.imwrite("a.tif", scene)
            tifffile.imwrite("b.tif", np.where(scene > 1, scene, 0))
            self.difference("a.tif", "b.tif", "--min-psnr=10")

    def test_hidden_colour_counts_only_for_the_exact_limits(self):
        disc("a.png", 0)
        disc("b.png", 255)
        self.compare("a.png", "b.png", "--max-delta-e=0", "--min-psnr=200", "--min-ssim=1")
        self.difference("a.png", "b.png")
        self.difference("a.png", "b.png", "--max-diff=254")


class Folders(FilesTest):
    def setUp(self):
        super().setUp()
        for folder in ["a", "b"]:
            self.write(f"{folder}/log.txt", folder.encode())
            self.write(f"{folder}/source.psd", b"8BPS")
            np.save(f"{folder}/losses.npy", noise(5))
            flat(f"{folder}/same.png", "red")

    def test_images_are_found_by_their_content(self):
        self.compare("a", "b")
        self.assertIn("2 written", self.filter("a", "null", "out/{stem}.png"))  # a list is a row
        flat("a/slide.svs", "red", format="TIFF")
        flat("b/slide.svs", "blue", format="TIFF")
        self.assertIn("failed: slide.svs", self.difference("a", "b"))

    def test_what_cannot_be_read_does_not_pass(self):
        flat("a/frame", "red", format="PNG")
        self.write("b/frame", b"out of memory")
        self.assertIn("error: frame", self.compare("a", "b", status=2))
        Path("a/frame").unlink()
        self.write("b/source.psd", b"8BPS changed")
        self.assertIn("error: source.psd", self.compare("a", "b", status=2))


class Suites(FilesTest):
    def test_every_page_is_stored_and_compared(self):
        pages("in.tif", "red", "green")
        self.suite("in.tif", "invert", "ref.tif", "--update")
        self.assert_same(tifffile.imread("ref.tif", key=[0, 1]), 255 - tifffile.imread("in.tif", key=[0, 1]))
        pages("in.tif", "red", "white")
        self.assertIn("page 2", self.suite("in.tif", "invert", "ref.tif", status=1))
        flat("in.tif", "red", (16, 16))
        self.assertIn("the reference has 2 pages", self.suite("in.tif", "invert", "ref.tif", status=1))

    def test_a_reference_without_a_profile_or_later_pages_is_compared_by_what_it_has(self):
        pages("in.tif", "red", "green", icc_profile=P3)
        flat("ref.png", "cyan", (16, 16))
        self.suite("in.tif", "invert", "ref.png")
        flat("ref.png", "cyan", (16, 16), icc_profile=SRGB)
        self.assertIn("the colour spaces differ", self.suite("in.tif", "invert", "ref.png", status=1))
        self.assertIn("cannot hold 2 pages", self.suite("in.tif", "invert", "ref.png", "--update", status=2))
        flat("ref.tif", "cyan", (16, 16))
        self.suite("in.tif", "invert", "ref.tif", "--update")
        pages("in.tif", "red", "green")
        self.assertIn("page 2: the colour spaces differ", self.suite("in.tif", "invert", "ref.tif", status=1))

    def test_a_case_chooses_its_page_bands_and_range(self):
        np.save("in.npy", np.arange(-6, 6, dtype="i2").reshape(2, 1, 1, 6))
        self.suite("in.npy", "null", "ref.npy", "--update", keys='page = 2\nbands = "6,1,2"\nrange = "-4:4"')
        self.assertEqual(np.load("ref.npy").tolist(), [[[1.125, 0.5, 0.625]]])

    def test_wide_numbers_are_stored_and_compared(self):
        for kind in ["i2", "u4", "f8"]:
            values = noise(4, 4, kind=kind)
            tifffile.imwrite("in.tif", values)
            self.suite("in.tif", "hflip", "ref.tif", "--update")
            self.assert_same(tifffile.imread("ref.tif"), values[:, ::-1])
            values.view("u1")[1, 0] ^= 1
            tifffile.imwrite("in.tif", values)
            self.suite("in.tif", "hflip", "ref.tif", status=1)
