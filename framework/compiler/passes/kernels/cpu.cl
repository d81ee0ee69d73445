// Sums wrap, so that the proof for a tile, whose arguments may have any value, rests on nothing undefined.
#define PLUS(a, b) as_int((uint)(a) + (uint)(b))

// A stage's block() does `lanes` work-items of a row, unless it declines. This does blocks from `x` on, and returns how far
// it got. Those between the first and the last are a multiple of `lanes` from `aligned`, so some pixels are written twice.
// A function of its own has all the registers, and the attribute keeps LLVM from using half of each.
#define BLOCKS(stage, lanes)                                                                                             \
    static __attribute__((noinline, min_vector_width(512))) int blocks##stage(PARAMETERS, int x, int to, int y, uint aligned) { \
        for (uint next = ((x - aligned) | (lanes - 1)) + 1 + aligned; x < to; x = next, next += lanes)                   \
            if (!block##stage(ARGUMENTS, min(x, PLUS(to, -lanes)), y)) break;                                            \
        return min(x, to);                                                                                               \
    }
#define RING_STAGE(stage, lanes, ring) BLOCKS(stage, lanes)
RING_STAGES
BLOCKS(, LANES)
#undef RING_STAGE

// Does a stage's work-items of the row `line`, from `left` to before `right`: in blocks within its `inner`, and
// elsewhere by its pixel().
#define ROW(stage, lanes, left, right, line, aligned) {                                                            \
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

// A stage that fills a ring reaches beyond the tile, but not beyond the image.
#define RING_STAGE(stage, lanes, ring) {                                      \
    const int row = PLUS(y, ring##_reach.s3);                                 \
    const int start = max(PLUS(first.x, -(uint)ring##_reach.s0), 0);          \
    const int stop = min(PLUS(last.x, ring##_reach.s2), ring##_size.x);       \
    if (row >= max(PLUS(first.y, -(uint)ring##_reach.s1), 0) && row < ring##_size.y) \
        ROW(stage, lanes, start, stop, row, (uint)first.x - ring##_reach.s0)  \
}

// `whole` is the rectangle of work-items to do, as left, top, right and bottom. Each work-item here takes a tile,
// and begins `lead` rows above it, so that the rings are full when it gets there.
kernel void NAME(KERNEL_PARAMETERS, int4 whole, INTERIORS int2 tile, int lead) {
    const int2 first = as_int2(as_uint2(whole.xy) + as_uint2(tile) * (uint2)(get_global_id(0), get_global_id(1)));
    const int2 last = min(as_int2(as_uint2(first) + as_uint2(tile)), whole.zw);
    if (first.x >= last.x || first.y >= last.y) return;
    uint words[PLANE_WORDS] __attribute__((aligned(64)));
    private uchar* const planes = (private uchar*)words;
    const int origin = first.x;
    TABLES
    for (int y = PLUS(first.y, -(uint)lead); y < last.y; y = PLUS(y, 1)) {
        RING_STAGES
        if (y >= first.y) ROW(, LANES, first.x, last.x, y, first.x)
    }
}
