// Sums wrap, so that the proof for a tile, whose arguments may have any value, rests on nothing undefined.
#define PLUS(a, b) as_int((uint)(a) + (uint)(b))

// A stage's block() does `lanes` work-items of a row, unless it declines. This does blocks from `x` on, and returns how far
// it got. Those between the first and the last are a multiple of `lanes` from `aligned`, so some pixels are written twice.
// Its wide() does the same for WIDE work-items, or else is false.
// A function of its own has all the registers, and the attribute keeps LLVM from using half of each.
#define BLOCKS(stage, lanes)                                                                           \
    static __attribute__((noinline, min_vector_width(512)))                                            \
    int blocks##stage(PARAMETERS, int x, int to, int y, uint aligned) {                                \
        for (uint next = ((x - aligned) | (lanes - 1)) + 1 + aligned; x < to; x = next, next += lanes) { \
            if (x <= PLUS(to, -WIDE) && wide##stage(ARGUMENTS, x, y))                                  \
                next += WIDE - lanes;                                                                  \
            else if (!block##stage(ARGUMENTS, min(x, PLUS(to, -lanes)), y))                            \
                break;                                                                                 \
        }                                                                                              \
        return min(x, to);                                                                             \
    }
#define RING_STAGE(stage, lanes, rows, ring) BLOCKS(stage, lanes)
#define WINDOW_STAGE(from, to, radius, pixel_bytes, function, arguments)
RING_STAGES
BLOCKS(, LANES)
#undef RING_STAGE
#undef WINDOW_STAGE

// Does a stage's work-items of the row `line`, from `left` to before `right`: in blocks within its `inner`, and
// elsewhere by its pixel().
#define ROW(stage, lanes, left, right, line, aligned) {                                                        \
    const int from = max(left, inner##stage.x);                                                                \
    const int to = min(right, inner##stage.z);                                                                 \
    const bool has_blocks = line >= inner##stage.y && line < inner##stage.w && PLUS(to, -(uint)from) >= lanes; \
    for (int x = left; x < right;) {                                                                           \
        int end = has_blocks && x < from ? from : right;                                                       \
        if (has_blocks && x >= from && x < to) {                                                               \
            x = blocks##stage(ARGUMENTS, x, to, line, aligned);                                                \
            if (x < to) end = min(PLUS(x, lanes), to);                                                         \
        }                                                                                                      \
        for (; x < end; x = PLUS(x, 1)) pixel##stage(ARGUMENTS, x, line);                                      \
    }                                                                                                          \
}

#define TABLE(fill, lanes, entries) \
    _Pragma("unroll 1") for (int x = 0; x < entries; x += lanes) fill(ARGUMENTS, x, 0);

// What a stage that fills a ring has to do in this step, with `more` columns on each side. It reaches beyond the tile,
// but not beyond the image.
#define FIND_PART_OF(ring, more)                                                                        \
    const int start = max(PLUS(first.x, -(uint)ring##_reach.s0 - more), 0);                             \
    const int stop = min(PLUS(last.x, (uint)ring##_reach.s2 + more), ring##_size.x);                    \
    const int top = max(max(PLUS(y, ring##_reach.s3), PLUS(first.y, -(uint)ring##_reach.s1)), 0);       \
    const int bottom = min(PLUS(below, ring##_reach.s3), ring##_size.y);

#define RING_STAGE(stage, lanes, rows, ring) {                                                                \
    FIND_PART_OF(ring, 0)                                                                                     \
    for (int row = top; row < bottom; ++row) ROW(stage, lanes, start, stop, row, (uint)first.x - ring##_reach.s0) \
}

// A window takes those columns for a whole image. Where that ends and the picture does not, it spoils only the
// columns that are there for it to read.
#define WINDOW_STAGE(from, to, radius, pixel_bytes, function, arguments) {                      \
    FIND_PART_OF(to, radius)                                                                    \
    const uint offset = min((uint)start - first.x + WIDEST_REACH, (uint)WIDEST_REACH) * pixel_bytes; \
    if (top < bottom) function arguments;                                                       \
}
#define WINDOW_ARGUMENTS(from, to)                                                                              \
    planes + 4 * from##_first + offset, from##_mask, planes + 4 * to##_first + offset, to##_mask, top, bottom, \
        clamp(PLUS(stop, -(uint)start), 1, RING_COLUMNS + 2 * WIDEST_REACH), to##_size.y

// `whole` is the rectangle of work-items to do, as left, top, right and bottom. Each work-item here takes a tile, STEP
// rows at a time, and begins `lead` rows above it, so that the rings are full when it gets there.
kernel void NAME(KERNEL_PARAMETERS, int4 whole, INTERIORS int2 tile, int lead) {
    const int2 first = as_int2(as_uint2(whole.xy) + as_uint2(tile) * (uint2)(get_global_id(0), get_global_id(1)));
    const int2 last = min(as_int2(as_uint2(first) + as_uint2(tile)), whole.zw);
    if (first.x >= last.x || first.y >= last.y) return;
    uint words[PLANE_WORDS] __attribute__((aligned(64)));
    private uchar* const planes = (private uchar*)words;
    const int origin = first.x;
    TABLES
    for (int y = PLUS(first.y, -(uint)lead); y < last.y; y = PLUS(y, STEP)) {
        const int below = min(PLUS(y, STEP), last.y);
        RING_STAGES
        for (int row = max(y, first.y); row < below; ++row) ROW(, LANES, first.x, last.x, row, first.x)
    }
}
