// Sums wrap, so that the proof for a tile, whose arguments may have any value, rests on nothing undefined.
#define PLUS(a, b) as_int((uint)(a) + (uint)(b))

// Work-item number `i` of those in `whole` that are not in `inner`: first those above, then those beside and
// then those below. A number that is too large gives a row beyond `whole`.
static int2 place_at_edge(uint i, uint4 whole, uint4 inner) {
    // With a sign, a divisor is proven by its interval alone.
    const uint width = max(as_int(whole.z - whole.x), 1);
    const uint above = (inner.y - whole.y) * width;
    if (i < above) return as_int2(whole.xy + (uint2)(i % width, i / width));
    i -= above;
    const uint sides = width - (inner.z - inner.x);
    const uint beside = (inner.w - inner.y) * sides;
    if (i < beside) {
        const uint x = whole.x + i % max(as_int(sides), 1);
        return (int2)(x < inner.x ? x : x + inner.z - inner.x, inner.y + i / max(as_int(sides), 1));
    }
    i -= beside;
    return (int2)(whole.x + i % width, inner.w + i / width);
}
