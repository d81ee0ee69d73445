#pragma once

// For kernels that take an image as rows of channel values. The filter defines CHANNELS (1, 3 or 4), and
// SRC_BITS and DST_BITS (8, 16 or 32, which is float).

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

#define CHANNEL_8 uchar
#define CHANNEL_16 ushort
#define CHANNEL_32 float
#define SRC JOIN(CHANNEL_, SRC_BITS)
#define DST JOIN(CHANNEL_, DST_BITS)
#define SRC_WHITE (SRC_BITS == 8 ? 255.0f : SRC_BITS == 16 ? 65535.0f : 1.0f)

#define SRC_ROW(y) ((global const SRC*)(src + (ulong)(uint)(y) * (uint)src_pitch))
#define DST_ROW(y) ((global DST*)(dst + (ulong)(uint)(y) * (uint)dst_pitch))

// Adding this to a float from 0 to 65535 leaves the nearest integer in its low bits, and is faster than a
// conversion on CPUs and GPUs alike.
#define ROUNDER 0x1p23f
