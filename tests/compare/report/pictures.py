"""Makes image files without pixvet. `pixel(x, y)` gives a pixel's channels."""

import struct
import zlib


def png(width: int, height: int, pixel, bits: int = 8) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    channels = len(pixel(0, 0))
    pack = struct.Struct(f">{channels}{'B' if bits == 8 else 'H'}").pack
    rows = b"".join(b"\0" + b"".join(pack(*pixel(x, y)) for x in range(width)) for y in range(height))
    header = struct.pack(">IIBBxxx", width, height, bits, [0, 4, 2, 6][channels - 1])
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


def pfm(width: int, height: int, pixel) -> bytes:
    rows = (struct.pack("<3f", *pixel(x, y)) for y in reversed(range(height)) for x in range(width))
    return f"PF\n{width} {height}\n-1\n".encode() + b"".join(rows)


def first_colour(file: bytes) -> tuple[int, ...]:
    """Of an 8-bit RGB or RGBA PNG. No filter changes the first pixel."""
    packed, at = b"", 8
    while at < len(file):
        size, kind = struct.unpack_from(">I4s", file, at)
        if kind == b"IDAT":
            packed += file[at + 8 : at + 8 + size]
        at += size + 12
    return tuple(zlib.decompress(packed)[1:4])
