"""Files made by Pillow and tifffile, in a scratch folder that is the current one."""

import contextlib
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms
from program import ProgramTest

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def with_primaries(profile, *primaries):
    changed = bytearray(profile)
    for tag, xyz in zip([b"rXYZ", b"gXYZ", b"bXYZ"], primaries, strict=True):
        (at,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", changed, at + 8, *(round(part * 65536) for part in xyz))
    return bytes(changed)


P3 = with_primaries(SRGB, (0.5151, 0.2412, -0.0011), (0.292, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841))


def noise(*shape, kind="u1"):
    chance = np.random.default_rng(1)
    if np.dtype(kind).kind == "f":
        return chance.normal(size=shape).astype(kind)
    return chance.integers(np.iinfo(kind).min, np.iinfo(kind).max, shape, kind, endpoint=True)


def flat(name, colour, size=(8, 8), **options):
    Image.new("RGB", size, colour).save(name, **options)


def pages(name, *colours, **options):
    first, *rest = (Image.new("RGB", (16, 16), colour) for colour in colours)
    first.save(name, save_all=True, append_images=rest, lossless=True, **options)


def disc(name, hidden):
    """A blue disc on a transparent ground, under which another colour hides."""
    y, x = np.mgrid[:48, :48]
    pixels = np.zeros((48, 48, 4), "u1")
    pixels[..., :3] = hidden
    pixels[np.hypot(x - 23.5, y - 23.5) < 10] = (51, 102, 204, 255)
    Image.fromarray(pixels).save(name)


def add_chunk(name, kind, data):
    """After a PNG's header. Gives the chunk's bytes."""
    chunk = struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    old = Path(name).read_bytes()
    Path(name).write_bytes(old[:33] + chunk + old[33:])
    return chunk


def pixels(name):
    with Image.open(name) as image:
        return np.array(image).astype(int)


def info(name):
    with Image.open(name) as image:
        return image.info


class FilesTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))

    def filter(self, source, chain, target, *flags, status=0):
        """Its standard error."""
        return self.pixvet("run", source, "-f", chain, "-o", target, *flags, status=status)[1]

    def refusal(self, source, chain, target, *flags):
        """The message of a run that changes no file."""
        before = self.contents()
        errors = self.filter(source, chain, target, *flags, status=2)
        self.assertEqual(self.contents(), before)
        return errors

    def compare(self, *arguments, status=0):
        return self.pixvet("compare", *arguments, status=status)[0].decode()

    def difference(self, one, other, *flags):
        """What is said of two files that each equal themselves, and differ either way round."""
        self.compare(one, one, *flags)
        self.compare(other, one, *flags, status=1)
        return self.compare(one, other, *flags, status=1)

    def suite(self, source, chain, reference, *flags, status=0, keys=""):
        case = f'name = "a"\ninput = "{source}"\nchain = "{chain}"\nreference = "{reference}"\n{keys}'
        self.write("suite.toml", f"version = 1\n[[case]]\n{case}".encode())
        return self.pixvet("test", "suite.toml", *flags, status=status)[0].decode()

    def assert_same(self, actual, expected):
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, expected.shape))
        self.assertEqual(actual.tobytes(), expected.tobytes())
