#pragma once

enum { NO_EDGE, WEAK, STRONG };

// A byte of 1 for each weak one among eight marks. The row is padded.
ulong weak_in(global const uchar* row, int word, int width) {
    return 8 * word < width ? ((global const ulong*)row)[word] & 0x0101010101010101 * WEAK : 0;
}
