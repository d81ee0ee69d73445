#include "idioms.hpp"

#include <fmt/core.h>

namespace pixvet::property {

const std::string_view prelude = R"(#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define LEAVE_IF(condition) do { if (condition) return; } while (0)
constant sampler_t unchecked = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;
constant sampler_t unit_unchecked = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t unit_smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;
bool inside(int2 p, int2 size) { return all(p >= 0) && all(p < size); }
int wrap(int v, int size) { int r = v % size; return r < 0 ? r + size : r; }
int reflect(int v, int size) { if (v < 0) v = -v; if (v < size) return v; return 2 * size - 2 - v; }
void put(write_only image2d_t image, int2 p, float v) { write_imagef(image, p, (float4)(v)); }
)";

namespace {

Expr holds(KernelBuilder& builder, const Bound& bound) {
    const auto& [value, size, may_be_negative] = bound;
    if (may_be_negative && builder.one_in(3))
        return cast(builder.slips() ? int_type : uint_type, value) < size;
    const bool slips = builder.slips();
    const Expr below = builder.one_in(3) ? (slips ? value - 1 < size : value <= size - 1)
                                         : (slips ? value <= size : value < size);
    return may_be_negative ? value >= (builder.slips() ? -1 : 0) && below : below;
}

Expr fails(KernelBuilder& builder, const Bound& bound) {
    if (builder.one_in(4)) return !holds(builder, bound);
    const Expr beyond = builder.slips() ? bound.value > bound.size : bound.value >= bound.size;
    return bound.may_be_negative && !builder.slips() ? bound.value < 0 || beyond : beyond;
}

std::string int2(const Expr& x, const Expr& y) {
    return fmt::format("(int2)({}, {})", x.text, y.text);
}

Expr vector_holds(KernelBuilder& builder, const Bound& across, const Bound& down) {
    const Expr x = to_int(across.value);
    const Expr y = to_int(down.value);
    const Expr width = to_int(across.size);
    const Expr height = to_int(down.size);
    const std::string p = int2(x, y);
    const std::string size = int2(width, height);
    if (across.may_be_negative || down.may_be_negative)
        return spelled(fmt::format("inside({}, {})", p, size), x >= 0 && y >= 0 && x < width && y < height);
    const bool slips = builder.slips();
    const Expr meaning = slips ? x < width || y < height : x < width && y < height;
    return spelled(builder.one_in(2) ? fmt::format("{}({} < {})", slips ? "any" : "all", p, size)
                                     : fmt::format("!{}({} >= {})", slips ? "all" : "any", p, size),
                   meaning);
}

}  // namespace

Surface surface(KernelBuilder& builder, Object::Kind kind, Pair size) {
    const auto passed = [&](int axis) {
        return builder.argument(size[axis] + (builder.slips() ? 1 : 0),
                                builder.one_in(5) ? uint_type : int_type);
    };
    if (kind == Object::input_image || kind == Object::output_image) {
        const int image = builder.add(kind, size);
        const bool asks = !builder.one_in(3);
        return {
            asks ? builder.image_size(image, 0) : passed(0),
            asks ? builder.image_size(image, builder.slips() ? 0 : 1) : passed(1),
            [&builder, image](const Expr& x, const Expr& y) { return builder.access_pixel(image, x, y); }};
    }
    const int padding = builder.pick({0, 0, 3});
    const std::int64_t length = (size[0] + padding) * size[1] - padding;
    const int buffer = builder.add(kind, {length - (builder.slips() && length > 1 ? 1 : 0), 1});
    const Expr width = passed(0);
    const Expr stride = padding == 0 ? width : builder.argument(size[0] + padding);
    return {width, passed(1), [=, &builder](const Expr& x, const Expr& y) {
                const Expr index = y * stride + x;
                return kind == Object::input_buffer ? builder.read(buffer, index)
                                                    : builder.write(buffer, index);
            }};
}

Variable position(KernelBuilder& builder, Block& block, int axis) {
    const IntType type =
        builder.pick({int_type, int_type, int_type, uint_type, size_type, short_type, long_type});
    return builder.let(block, type,
                       builder.pick({global_id(axis), global_id(axis), global_id(axis) - global_offset(axis),
                                     group_id(axis) * local_size(axis) + local_id(axis)}));
}

Block guard(KernelBuilder& builder, const Bound& x, const Bound& y, const Block& body, Flow escape) {
    const auto leave_if = [&](const Expr& condition) {
        Statement leave = when(condition, {jump(escape)});
        if (escape == Flow::return_from_kernel && builder.one_in(4))
            leave.text = fmt::format("LEAVE_IF({});\n", condition.text);
        return Block{leave};
    };
    switch (builder.between(0, 7)) {
        case 0:
            return leave_if(builder.slips() ? fails(builder, x) && fails(builder, y)
                                            : fails(builder, x) || fails(builder, y)) +
                   body;
        case 1: return leave_if(fails(builder, x)) + leave_if(fails(builder, builder.slips() ? x : y)) + body;
        case 2:
            return {when(builder.slips() ? holds(builder, x) || holds(builder, y)
                                         : holds(builder, x) && holds(builder, y),
                         body)};
        case 3: return {when(holds(builder, x), {when(holds(builder, y), body)})};
        case 4: return {when(fails(builder, x) | fails(builder, y), {jump(escape)}, body)};
        case 5: return {when(vector_holds(builder, x, y), body)};
        case 6: return leave_if(!vector_holds(builder, x, y)) + body;
        default: {
            Block block;
            const Variable ok = builder.let(block, int_type, holds(builder, x));
            return block + Block{when(fails(builder, y), {assign(ok, 0)}), when(ok, body)};
        }
    }
}

Expr border(KernelBuilder& builder, const Expr& coordinate, const Expr& size) {
    const Expr v = to_int(coordinate);
    const Expr n = to_int(size);
    const bool slips = builder.slips();
    const Expr last = slips ? n : n - 1;
    const auto call = [](std::string_view name, const Expr& a, const Expr& b, const Expr& meaning) {
        return spelled(fmt::format("{}({}, {})", name, a.text, b.text), meaning);
    };
    switch (builder.between(0, 8)) {
        case 0: return clamp(v, 0, last);
        case 1: return min(max(v, 0), last);
        case 2: return max(call("LESSER", v, n - 1, min(v, n - 1)), slips ? -1 : 0);
        case 3: return choose(v < 0, 0, choose(v > last, n - 1, v));
        case 4: return select(v, 0, v < 0 || v > last);
        case 5: return slips ? v % n : call("wrap", v, n, choose(v % n < 0, v % n + n, v % n));
        case 6: return slips ? abs(v) : min(abs(v), n - 1);
        case 7: return (slips ? v + 1 : v + n * 8) % n;
        default: {
            const Expr distance = to_int(abs(v));
            return call("reflect", v, last + 1, choose(distance <= last, distance, last * 2 - distance));
        }
    }
}

Statement count(KernelBuilder& builder, const Expr& first, const Expr& end,
                const std::function<Block(const Expr&)>& body) {
    const Variable i = builder.variable(int_type);
    const Expr from = to_int(first);
    const Expr to = to_int(end);
    const bool slips = builder.slips();
    const Expr more = slips ? i <= to : i < to;
    switch (builder.between(0, 5)) {
        case 0: return for_loop(i, slips ? to : to - 1, i >= from, i - 1, body(i));
        case 1: return for_loop(i, from, 1, i + 1, Block{when(!more, {jump(Flow::break_loop)})} + body(i));
        case 2: return do_loop(i, from, more, i + 1, body(i));
        default: return for_loop(i, from, more, i + 1, body(i));
    }
}

}  // namespace pixvet::property
