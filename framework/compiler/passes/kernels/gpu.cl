// Sums wrap, so that the proof for a tile, whose arguments may have any value, rests on nothing undefined.
#define PLUS(a, b) as_int((uint)(a) + (uint)(b))

// Work-item number `i` of those in `whole` that are not in `inner`: first those above, then those beside and
// then those below. A number that is too large gives a row beyond `whole`.
static int2 place_at_edge(uint i, uint4 whole, uint4 inner) {
    const uint width = max(whole.z - whole.x, 1u);
    const uint above = (inner.y - whole.y) * width;
    if (i < above) return as_int2(whole.xy + (uint2)(i % width, i / width));
    i -= above;
    const uint sides = width - (inner.z - inner.x);
    const uint beside = (inner.w - inner.y) * sides;
    if (i < beside) {
        const uint x = whole.x + i % max(sides, 1u);
        return (int2)(x < inner.x ? x : x + inner.z - inner.x, inner.y + i / max(sides, 1u));
    }
    i -= beside;
    return (int2)(whole.x + i % width, inner.w + i / width);
}

// `whole` is the rectangle of work-items to do, as left, top, right and bottom. block() does LANES by ROWS of
// them, unless it declines, and such blocks tile `inner`; pixel() does one anywhere. The band around `inner`
// has the first `edge_rows` rows of the range to itself, so that it holds up no warp that does blocks.
kernel void NAME(PARAMETERS, int4 whole, int4 inner, int edge_rows) {
    const int2 id = (int2)(get_global_id(0), get_global_id(1));
    int2 p;
    uint count = 1;
    if (id.y >= edge_rows) {
        p = (int2)(PLUS(inner.x, (uint)id.x * LANES), PLUS(inner.y, ((uint)id.y - edge_rows) * ROWS));
        if (p.x >= inner.z || p.y >= inner.w || block(ARGUMENTS, p.x, p.y)) return;
        count = LANES * ROWS;
    } else {
        p = place_at_edge(id.y * (uint)get_global_size(0) + id.x, as_uint4(whole), as_uint4(inner));
        if (p.y >= whole.w) return;
    }
#pragma unroll 1
    for (uint i = 0; i < count; ++i) pixel(ARGUMENTS, PLUS(p.x, i % LANES), PLUS(p.y, i / LANES));
}
