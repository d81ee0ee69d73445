"""An output that replaces its input loses nothing, and a new file tells nothing private."""

from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, PngImagePlugin
from samples import FilesTest, flat, info, noise, pages, pixels

DATE, ORIENTATION = 306, 274


def photo(name, **fields):
    exif = Image.Exif()
    exif.update({DATE: "2020:01:02 03:04:05", ORIENTATION: fields.get("orientation", 1)})
    flat(name, "red", (16, 8), exif=exif)


def exif_of(name):
    with Image.open(name) as image:
        return dict(image.getexif())


class Metadata(FilesTest):
    def test_only_a_replaced_input_or_a_request_keeps_it(self):
        for kind in ["jpg", "png", "webp", "tif"]:
            photo(f"in.{kind}")
            self.filter(f"in.{kind}", "invert", f"new.{kind}")
            self.assertNotIn(DATE, exif_of(f"new.{kind}"))
            self.filter(f"in.{kind}", "invert", "kept.jpg", "--keep-metadata")
            self.filter(f"in.{kind}", "invert", f"in.{kind}")
            for name in ["kept.jpg", f"in.{kind}"]:
                self.assertEqual(exif_of(name)[DATE], "2020:01:02 03:04:05", (kind, name))

    def test_a_picture_is_not_turned_twice(self):
        photo("in.jpg", orientation=6)
        self.filter("in.jpg", "invert", "in.jpg")
        self.assertEqual((pixels("in.jpg").shape, exif_of("in.jpg").get(ORIENTATION, 1)), ((16, 8, 3), 1))

    def test_text_survives_through_a_link(self):
        text = PngImagePlugin.PngInfo()
        text.add_text("Author", "someone")
        flat("in.png", "red", pnginfo=text)
        Path("link.png").symlink_to("in.png")
        self.filter("in.png", "invert", "link.png")
        self.assertEqual(info("in.png")["Author"], "someone")

    def test_a_replaced_second_input_keeps_its_own(self):
        photo("photo.jpg")
        flat("mark.png", "blue")
        self.filter("mark.png", "[photo][in]overlay", "photo.jpg", "--with=photo=photo.jpg")
        self.assertIn(DATE, exif_of("photo.jpg"))


class Losses(FilesTest):
    def test_pages_are_kept_or_the_file_is(self):
        pages("in.tif", "red", "white")
        self.assertIn("1 of its 2 pages", self.refusal("in.tif", "invert", "in.tif", "--page=1"))
        self.filter("in.tif", "invert", "in.tif")
        self.assertEqual(tifffile.imread("in.tif", key=1).max(), 0)
        for name in ["film.png", "film.webp"]:
            pages(name, "red", "green")
            self.assertIn("1 of its 2 pages", self.refusal(name, "invert", name))

    def test_what_would_not_come_back_is_named(self):
        Image.new("CMYK", (8, 8)).save("inks.jpg")
        Image.fromarray(noise(8, 8, 3)).quantize(4).save("labels.png")
        Image.fromarray(noise(8, 8, kind="u2")).save("deep.jpg", "PNG")
        with tifffile.TiffWriter("pyramid.tif") as file:
            file.write(noise(8, 8))
            file.write(noise(4, 4), subfiletype=1)
        flat("motion.jpg", "red")
        self.write("motion.jpg", self.contents()["motion.jpg"] + b"a video")
        causes = {
            "inks.jpg": "its inks",
            "labels.png": "palette",
            "deep.jpg": "PNG file",
            "pyramid.tif": "preview",
        }
        for name, cause in (causes | {"motion.jpg": "what follows its end"}).items():
            self.assertIn(cause, self.refusal(name, "invert", name))

    def test_bands_and_digits_are_not_dropped(self):
        np.save("bands.npy", noise(4, 4, 6))
        self.assertIn("3 of its 6 bands", self.refusal("bands.npy", "invert", "bands.npy", "--bands=1,2,3"))
        np.save("doubles.npy", noise(4, 4, kind="f8"))
        self.assertIn("32-bit floats", self.refusal("doubles.npy", "invert", "doubles.npy"))

    def test_a_second_input_is_not_replaced_by_something_shallower(self):
        flat("in.png", "red")
        Image.fromarray(noise(8, 8, kind="u2")).save("mask.png")
        self.assertIn("it has r16", self.refusal("in.png", "[in][m]mask", "mask.png", "--with=m=mask.png"))

    def test_a_tiff_stays_compressed(self):
        flat("in.tif", "red", compression="tiff_lzw")
        self.filter("in.tif", "invert", "in.tif")
        self.assertEqual(info("in.tif")["compression"], "tiff_lzw")

    def test_formats_that_hold_little_can_replace_themselves(self):
        flat("in.png", "white")
        for kind in ["hdr", "pbm", "pgm", "ppm", "bmp", "tga", "pfm", "exr", "npy"]:
            self.filter("in.png", "null", f"a.{kind}")
            self.filter(f"a.{kind}", "invert", f"a.{kind}")
            self.filter(f"a.{kind}", "null", "out.npy")
            self.assertEqual(np.load("out.npy").max(), 0, kind)

    def test_a_shard_cannot_work_in_place(self):
        flat("in.png", "red")
        for shard in ["0/1", "1/2"]:
            self.assertIn("twice", self.refusal("in.png", "invert", "in.png", f"--shard={shard}"))
