"""An output shows the colours that its inputs did."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms
from samples import P3, SRGB, FilesTest, add_chunk, flat, info, pixels

GREEN = (30, 170, 70)


def as_seen(name):
    """Its first pixel in sRGB, by Pillow."""
    with Image.open(name) as image:
        profile = io.BytesIO(image.info.get("icc_profile", SRGB))
        return ImageCms.profileToProfile(image.convert("RGB"), profile, io.BytesIO(SRGB)).getpixel((0, 0))


class Colour(FilesTest):
    def assert_near(self, colour, expected, steps):
        self.assertLessEqual(np.abs(np.subtract(colour, expected)).max(), steps, colour)

    def test_png_keeps_its_chunks(self):
        primaries = b"".join(n.to_bytes(4) for n in [31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000])
        chunks = {b"gAMA": (100000).to_bytes(4), b"cHRM": primaries, b"sRGB": b"\1", b"cICP": b"\x09\x10\0\1"}
        for kind, data in chunks.items():
            flat("in.png", GREEN)
            chunk = add_chunk("in.png", kind, data)
            self.filter("in.png", "null", "out.png")
            self.assertIn(chunk, Path("out.png").read_bytes())

    def test_another_format_says_the_same_with_a_profile(self):
        flat("in.png", (55, 55, 55))
        add_chunk("in.png", b"gAMA", (100000).to_bytes(4))
        self.filter("in.png", "null", "out.tif")
        self.assert_near(as_seen("out.tif"), (128, 128, 128), 1)  # Pillow's transform has 8 bits
        self.compare("in.png", "out.tif")

    def test_a_cameras_mark_of_adobe_rgb_is_kept(self):
        exif = Image.Exif()
        exif[0x8769] = {0xA001: 2}
        flat("in.jpg", (100, 168, 80), exif=exif, quality=100)
        self.filter("in.jpg", "null", "out.png")
        self.assertLess(as_seen("out.png")[0], 60)

    def test_a_second_picture_is_converted_to_the_firsts_profile(self):
        for first, second in [(P3, SRGB), (P3, None), (None, P3)]:
            flat("in.png", "black", icc_profile=first)
            flat("mark.png", (90, 160, 90), icc_profile=second)
            self.filter("in.png", "[in][mark]overlay", "out.png", "--with=mark=mark.png")
            self.assertEqual(info("out.png").get("icc_profile"), first)
            # Half a step of P3's red is up to one of sRGB's here, and each of Pillow's transforms rounds.
            self.assert_near(as_seen("out.png"), as_seen("mark.png"), 2)

    def test_each_input_of_a_batch_gets_the_second_in_its_own_profile(self):
        flat("a.png", "black", icc_profile=P3)
        flat("b.png", "black")
        flat("mark.png", GREEN)
        self.filter("a.png", "[in][mark]overlay", "out/{stem}.png", "b.png", "--with=mark=mark.png", "-j1")
        self.assertGreater(pixels("out/a.png")[0, 0, 0], 70)
        self.assertEqual(tuple(pixels("out/b.png")[0, 0]), GREEN)

    def test_a_mask_and_plain_numbers_are_not_converted(self):
        flat("in.png", GREEN, icc_profile=P3)
        flat("copy.ppm", GREEN)
        self.filter("in.png", "[in][copy]absdiff", "out.png", "--with=copy=copy.ppm")
        self.assertEqual(pixels("out.png").max(), 0)
        Image.new("L", (8, 8), 51).save("mask.png")
        add_chunk("mask.png", b"gAMA", (100000).to_bytes(4))
        self.filter("in.png", "[in][mask]mask", "out.png", "--with=mask=mask.png")
        self.assertEqual(pixels("out.png")[0, 0].tolist(), [6, 34, 14])

    def test_a_picture_on_a_plain_ground_keeps_its_profile(self):
        flat("in.png", GREEN, icc_profile=P3)
        self.filter("in.png", "color=white:16:16[ground];[ground][in]overlay", "out.png")
        self.assertEqual(info("out.png")["icc_profile"], P3)

    def test_gray_and_rgb_share_a_curve(self):
        flat("in.png", (55, 55, 55))
        add_chunk("in.png", b"gAMA", (100000).to_bytes(4))
        self.filter("in.png", "null", "rgb.tif")
        self.filter("rgb.tif", "gray", "gray.tif")
        self.filter("gray.tif", "null", "out.webp")
        self.assert_near(as_seen("out.webp"), (128, 128, 128), 1)  # Pillow's transform has 8 bits
        self.compare("gray.tif", "out.webp")

    def test_a_profile_stays_only_on_the_pixels_that_it_describes(self):
        flat("in.png", GREEN, icc_profile=P3)
        for chain, profile in [("colorspace=linear", None), ("colorspace=linear,colorspace=srgb:linear", P3)]:
            self.filter("in.png", chain, "out.png")
            self.assertEqual(info("out.png").get("icc_profile"), profile)

    def test_colours_can_be_converted_to_srgb(self):
        flat("in.png", (90, 160, 90), icc_profile=P3)
        self.filter("in.png", "null", "out.png", "--to-srgb")
        self.assertNotIn("icc_profile", info("out.png"))
        self.assert_near(pixels("out.png")[0, 0], as_seen("in.png"), 1)  # both round
