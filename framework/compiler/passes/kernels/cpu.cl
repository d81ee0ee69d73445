// Sums wrap, so that the proof for a tile, whose arguments may have any value, rests on nothing undefined.
#define PLUS(a, b) as_int((uint)(a) + (uint)(b))

// `whole` is the rectangle of work-items to do, as left, top, right and bottom. block() does LANES of them in
// a row, within `inner`, unless it declines; pixel() does one anywhere. Each work-item here takes a tile.
kernel void NAME(PARAMETERS, int4 whole, int4 inner, int2 tile) {
    const int2 first = as_int2(as_uint2(whole.xy) + as_uint2(tile) * (uint2)(get_global_id(0), get_global_id(1)));
    const int2 last = min(as_int2(as_uint2(first) + as_uint2(tile)), whole.zw);
    const int from = max(first.x, inner.x);
    const int to = min(last.x, inner.z);
    for (int y = first.y; y < last.y; y = PLUS(y, 1)) {
        const bool has_blocks = y >= inner.y && y < inner.w && PLUS(to, -(uint)from) >= LANES;
        for (int x = first.x; x < last.x;) {
            int end = has_blocks && x < from ? from : last.x;
            if (has_blocks && x >= from && x < to) {
                // The last block overlaps the one before, and writes the same pixels again.
                while (x < to && block(ARGUMENTS, min(x, PLUS(to, -LANES)), y)) x = PLUS(x, LANES);
                x = min(x, to);
                if (x < to) end = min(PLUS(x, LANES), to);
            }
            for (; x < end; x = PLUS(x, 1)) pixel(ARGUMENTS, x, y);
        }
    }
}
