#include "families.hpp"
#include "idioms.hpp"

namespace pixvet::property {
namespace {

/// Brings any datum to an index below `size`.
Expr index_from(KernelBuilder& builder, const Expr& datum, const Expr& size) {
    const Expr n = to_int(size);
    const bool slips = builder.slips();
    switch (builder.between(0, 4)) {
        case 0: return slips ? to_int(datum) % n : datum % cast(uint_type, n);
        case 1: return slips ? min(to_int(datum), n - 1) : min(datum, cast(uint_type, n - 1));
        case 2: return to_int(datum & 255) * n / (slips ? 255 : 256);
        case 3: return (to_int(datum >> 24) * (slips ? n + 1 : n)) >> 8;
        default: return clamp(to_int(datum), slips ? -1 : 0, n - 1);
    }
}

Block look_up(KernelBuilder& builder, const Expr& datum, int table, const Expr& entries) {
    if (builder.one_in(2)) return {builder.read(table, index_from(builder, datum, entries))};
    Block block;
    const Variable i = builder.let(block, builder.pick({int_type, short_type, char_type}), datum);
    return block + guard(builder, {i, entries, true}, {0, 1}, {builder.read(table, i)});
}

/// Goes through the table for as long as the datum says.
Block walk(KernelBuilder& builder, const Expr& datum, int table, const Expr& entries) {
    Block block;
    const Variable steps = builder.let(block, int_type, datum & 63);
    const Variable i = builder.variable(int_type);
    const Expr more =
        builder.slips() ? i < steps : i < steps && (builder.slips() ? i <= entries : i < entries);
    return block + Block{for_loop(i, 0, more, i + 1, {builder.read(table, i)})};
}

}  // namespace

void data_dependent(KernelBuilder& builder) {
    const Pair size{builder.between(3, 30), builder.between(2, 12)};
    const Surface dst = surface(builder, Object::output_buffer, size);
    builder.launch(size, {builder.pick({1, 4, 8}), builder.pick({1, 2})});
    const int entries = builder.between(2, 50);
    const int table = builder.add(Object::input_buffer, {entries, 1});
    const Expr datum = builder.datum();

    Block block;
    const Expr x = to_int(position(builder, block, 0));
    const Expr y = to_int(position(builder, block, 1));
    Block body;
    switch (builder.between(0, 3)) {
        case 0: body = look_up(builder, datum, table, builder.number(entries)); break;
        case 1: body = walk(builder, datum, table, builder.number(entries)); break;
        case 2: {  // a displacement map
            const Surface src = surface(builder, Object::input_buffer, size);
            body = {src.access(border(builder, x + to_int(datum & 3), src.width),
                               index_from(builder, datum, src.height))};
            break;
        }
        default: {  // each work-item has bins of its own
            const int bins = builder.add(Object::output_buffer, {1 << 16, 1});
            const Expr start = (y * to_int(dst.width) + x) * (builder.slips() ? entries - 1 : entries);
            body = {builder.write(bins, start + 64 + to_int(index_from(builder, datum, entries)))};
        }
    }
    builder.kernel.body =
        block + guard(builder, {x, dst.width}, {y, dst.height}, body + Block{dst.access(x, y)});
}

}  // namespace pixvet::property
