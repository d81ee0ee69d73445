// A work-group does a stage's work-items in `region`: in blocks within the stage's `inner`, and the band around that by its
// pixel(). Blocks begin at multiples of `lanes`, and so may reach past the region's sides, where nothing reads their results.
// The last row of them is moved up, and writes some pixels again.
#define STAGE(stage, lanes, rows, region) {                                                                        \
    const int4 all = region;                                                                                       \
    int4 in = (int4)(max((int2)(all.x & -lanes, all.y), inner##stage.xy),                                          \
                     min((int2)(PLUS(all.z, lanes - 1) & -lanes, all.w), inner##stage.zw));                        \
    if (in.x >= in.z || in.y > PLUS(in.w, -rows)) in = all.xyxy;                                                   \
    _Pragma("unroll 1") for (int y = PLUS(in.y, id.y * rows); y < in.w; y = PLUS(y, group.y * rows)) {             \
        const int top = min(y, PLUS(in.w, -rows));                                                                 \
        _Pragma("unroll 1") for (int x = PLUS(in.x, id.x * lanes); x < in.z; x = PLUS(x, group.x * lanes)) {       \
            if (block##stage(ARGUMENTS, x, top)) continue;                                                         \
            _Pragma("unroll 1") for (uint i = 0; i < lanes * rows; ++i)                                            \
                pixel##stage(ARGUMENTS, PLUS(x, i % lanes), PLUS(top, i / lanes));                                 \
        }                                                                                                          \
    }                                                                                                              \
    const uint4 done = as_uint4(min(max(in, all.xyxy), all.zwzw));                                                 \
    const uint count = area(as_uint4(all)) - area(done);                                                           \
    _Pragma("unroll 1") for (uint i = id.y * group.x + id.x; i < count; i += group.x * group.y) {                  \
        const int2 p = place_at_edge(i, as_uint4(all), done);                                                      \
        pixel##stage(ARGUMENTS, p.x, p.y);                                                                         \
    }                                                                                                              \
}

static uint area(uint4 region) {
    return (region.z - region.x) * (region.w - region.y);
}

// The tile with its margins, as far as the image goes. An empty tile needs nothing.
static int4 grown(int4 tile, int4 reach, int2 size) {
    if (area(as_uint4(tile)) == 0) return tile;
    return (int4)(max(as_int2(as_uint2(tile.xy) - as_uint2(reach.xy)), (int2)0),
                  min(as_int2(as_uint2(tile.zw) + as_uint2(reach.zw)), size));
}

#define RING_STAGE(stage, lanes, rows, ring)                         \
    STAGE(stage, lanes, rows, grown(own, ring##_reach, ring##_size)) \
    barrier(CLK_LOCAL_MEM_FENCE);

// `whole` is the rectangle of work-items to do, as left, top, right and bottom. Each work-group takes a tile of it.
kernel void NAME(KERNEL_PARAMETERS, int4 whole, INTERIORS int2 tile) {
    local uint4 words[LOCAL_BYTES / 16];
    local uchar* const planes = (local uchar*)words;
    const uint2 id = (uint2)(get_local_id(0), get_local_id(1));
    const uint2 group = (uint2)(get_local_size(0), get_local_size(1));
    const int2 origin = as_int2(as_uint2(whole.xy) + as_uint2(tile) * (uint2)(get_group_id(0), get_group_id(1)));
    const int4 own = (int4)(origin, max(origin, min(as_int2(as_uint2(origin) + as_uint2(tile)), whole.zw)));
    RING_STAGES
    STAGE(, LANES, ROWS, own)
}
