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
