#include "families.hpp"

namespace pixvet::property {

void sized_by_arguments(KernelBuilder& builder) {
    constexpr std::int64_t plenty = 1 << 16;
    const int in = builder.add(Object::input_buffer, {plenty, 1});
    const int out = builder.add(Object::output_buffer, {plenty, 1});
    const Pair size{builder.between(2, 20), builder.between(2, 12)};
    const IntType type = builder.pick({int_type, int_type, uint_type});
    const Expr width = builder.argument(size[0], type);
    const Expr height = builder.argument(size[1], type);
    const Pair group{builder.pick({1, 4, 8}), builder.pick({1, 2, 3})};
    builder.launch({size[0] + 1, size[1] + 1}, group);
    const auto stride = [&] {
        return builder.one_in(2) ? width : builder.argument(size[0] + builder.between(0, 4), type);
    };
    const auto start = [&] { return builder.one_in(2) ? Expr(0) : builder.number(builder.between(1, 9)); };
    const auto loop = [&](const Expr& first, const Expr& end, const Expr& step,
                          const std::function<Block(const Expr&)>& body) {
        const Variable i = builder.variable(int_type);
        return Block{for_loop(i, first, builder.slips() ? i <= end : i < end, i + step, body(i))};
    };

    Block block;
    const Variable x = builder.let(block, type, global_id(0));
    const Variable y = builder.let(block, type, global_id(1));
    const Expr inside = (builder.slips() ? x <= width : x < width) && y < height;
    const Expr row = stride();
    const Expr place = start() + y * row + x;
    Block body;
    switch (builder.between(0, 5)) {
        case 0: body = {builder.read(in, y * stride() + x + start()), builder.write(out, place)}; break;
        case 1: body = {builder.read(in, x * height + y), builder.write(out, place)}; break;
        case 2: {
            const Expr channels = builder.number(builder.between(1, 4));
            body = loop(0, channels, 1, [&](const Expr& c) {
                return Block{builder.read(in, (c * height + y) * width + x),
                             builder.write(out, place * channels + c)};
            });
            break;
        }
        case 3: {
            const Expr side = builder.number(builder.between(1, 4));
            body = loop(0, side, 1,
                        [&](const Expr& dy) {
                            return loop(0, side, 1, [&](const Expr& dx) {
                                return Block{builder.read(in, (y + dy) * (width + side - 1) + x + dx)};
                            });
                        }) +
                   Block{builder.write(out, place)};
            break;
        }
        case 4: {
            const int factor = builder.between(2, 3);
            body = {builder.read(in, y / factor * stride() + x / factor), builder.write(out, place)};
            break;
        }
        default: {
            const Expr near = clamp(to_int(x) + builder.between(0, 3), 0, to_int(width) - 1);
            body = {builder.read(in, min(y + 1, height - 1) * width + near), builder.write(out, place)};
        }
    }
    builder.kernel.body = block + Block{when(inside, body)};
}

}  // namespace pixvet::property
