#include "families.hpp"
#include "idioms.hpp"

namespace pixvet::property {
namespace {

/// Each shape sets the launch and returns the kernel's body.
class Filter {
public:
    Filter(KernelBuilder& builder, Object::Kind input, Object::Kind output)
        : builder_(builder),
          size_{side(), side()},
          src_(surface(builder, input, builder.one_in(2) ? size_ : Pair{side(), side()})),
          dst_(surface(builder, output, size_)) {}

    Block any_shape() {
        const auto shape = builder_.pick(
            {&Filter::pointwise, &Filter::mirror, &Filter::shifted, &Filter::shrink, &Filter::several_pixels,
             &Filter::flat_index, &Filter::grid_stride, &Filter::stencil, &Filter::window, &Filter::row_sum});
        return (this->*shape)();
    }

private:
    std::int64_t side() {
        return builder_.one_in(8) ? builder_.pick({1, 2, 16, 32}) : builder_.between(3, 45);
    }

    /// Launches, and declares the work-item's position at the start of the block.
    std::pair<Variable, Variable> begin(Block& block, Pair items) {
        builder_.launch(items, {builder_.pick({1, 3, 4, 7, 8, 16}), builder_.pick({1, 2, 5, 8})});
        if (builder_.one_in(6)) builder_.kernel.offset = {builder_.between(0, 9), builder_.between(0, 3)};
        return {position(builder_, block, 0), position(builder_, block, 1)};
    }

    Block in_output(const Expr& x, const Expr& y, const Block& body, Flow escape = Flow::return_from_kernel) {
        const Surface& asked = builder_.slips() ? src_ : dst_;
        return guard(builder_, {x, asked.width}, {y, asked.height}, body, escape);
    }

    Statement read_near(const Expr& x, const Expr& y) {
        return src_.access(border(builder_, x, src_.width), border(builder_, y, src_.height));
    }

    Block copy(const Expr& x, const Expr& y) { return {read_near(x, y), dst_.access(x, y)}; }

    Block pointwise() {
        Block block;
        const auto [x, y] = begin(block, size_);
        if (builder_.slips()) block.push_back(src_.access(x, y));
        return block + in_output(x, y, copy(x, y));
    }

    Block mirror() {
        Block block;
        const auto [x, y] = begin(block, size_);
        const Expr opposite = (builder_.slips() ? dst_.width : dst_.width - 1) - x;
        return block + in_output(x, y, {read_near(x, y), dst_.access(opposite, y)});
    }

    Block shifted() {
        Block block;
        const auto [x, y] = begin(block, size_);
        const Variable u = builder_.let(block, builder_.pick({int_type, uint_type, short_type, uchar_type}),
                                        x + builder_.number(builder_.between(-5, 5)));
        const Variable v =
            builder_.let(block, builder_.pick({int_type, size_type}), y - builder_.between(0, 2));
        return block + guard(builder_, {u, dst_.width, true}, {v, dst_.height, true}, copy(u, v));
    }

    Block shrink() {
        Block block;
        const auto [x, y] = begin(block, size_);
        const Expr factor = builder_.number(builder_.between(2, 4));
        const Expr columns = (builder_.slips() ? src_.width + factor - 1 : src_.width) / factor;
        const Expr rows = (builder_.slips() ? src_.height + 1 : src_.height) >> 1;
        return block +
               guard(builder_, {x, columns}, {y, rows}, {src_.access(x * factor + factor - 1, y << 1 | 1)}) +
               in_output(x, y, {dst_.access(x, y)});
    }

    Block several_pixels() {
        Block block;
        const int each = builder_.between(2, 5);
        const auto place = begin(block, {(size_[0] + each - 1) / each, size_[1]});
        const Variable left = builder_.let(block, int_type, place.first * each);
        const Expr y = place.second;
        if (builder_.one_in(2))
            return block + Block{count(builder_, 0, builder_.number(each), [&](const Expr& i) {
                       return in_output(builder_.slips() ? Expr(left) : left + i, y, copy(left + i, y),
                                        Flow::continue_loop);
                   })};
        const Expr end = min(left + each, dst_.width);
        return block +
               in_output(left, y, {count(builder_, left, end, [&](const Expr& x) { return copy(x, y); })});
    }

    Block flat_index() {
        Block block;
        const Variable i = begin(block, {size_[0] * size_[1], 1}).first;
        Block body;
        const Variable y = builder_.let(body, int_type, i / (builder_.slips() ? dst_.height : dst_.width));
        const Variable x =
            builder_.let(body, int_type, builder_.one_in(2) ? i % dst_.width : i - y * dst_.width);
        return block + guard(builder_, {i, dst_.width * dst_.height}, {local_id(1), 1}, body + copy(x, y));
    }

    Block grid_stride() {
        Block block;
        const auto [left, top] = begin(block, {builder_.between(1, 12), builder_.between(1, 6)});
        const auto stride = [&](const Expr& first, int axis, const Variable& i, const Expr& size,
                                const Block& body) {
            const Expr step = builder_.one_in(2) ? global_size(axis) : num_groups(axis) * local_size(axis);
            if (builder_.slips()) return do_loop(i, first, i < size, i + step, body);
            return for_loop(i, first, builder_.slips() ? i <= size : i < size, i + step, body);
        };
        const Variable x = builder_.variable(left.type);
        const Variable y = builder_.variable(top.type);
        return block + Block{stride(top, 1, y, dst_.height, {stride(left, 0, x, dst_.width, copy(x, y))})};
    }

    Block stencil() {
        Block block;
        const auto place = begin(block, size_);
        const Expr x = to_int(place.first);
        const Expr y = to_int(place.second);
        const Expr radius = builder_.number(builder_.between(1, 2));
        const int policy = builder_.between(0, 2);
        const auto tap = [&](const Expr& u, const Expr& v) -> Block {
            if (policy == 0) return {read_near(u, v)};
            if (policy == 1) return {src_.access(u, v)};
            return guard(builder_, {u, src_.width, true}, {v, src_.height, true}, {src_.access(u, v)},
                         builder_.pick({Flow::continue_loop, Flow::break_loop}));
        };
        Block taps{count(builder_, 0 - radius, radius + 1, [&](const Expr& dy) {
            return Block{
                count(builder_, 0 - radius, radius + 1, [&](const Expr& dx) { return tap(x + dx, y + dy); })};
        })};
        if (policy == 1)
            taps = guard(builder_, {x - radius, to_int(src_.width) - radius * 2, true},
                         {y - radius, to_int(src_.height) - radius * 2, true}, taps);
        return block + in_output(x, y, taps + Block{dst_.access(x, y)});
    }

    /// Gathers into a private array, by an index that is carried from one iteration to the next.
    Block window() {
        Block block;
        const auto place = begin(block, size_);
        const Expr x = place.first;
        const Expr y = place.second;
        const int side = builder_.between(2, 4);
        const int array = builder_.add(Object::private_array, {side * side - (builder_.slips() ? 1 : 0), 1});
        const Variable filled = builder_.let(block, int_type, builder_.slips() ? 1 : 0);
        const Expr n = builder_.number(side);
        const Statement gather = count(builder_, 0, n, [&](const Expr& j) {
            return Block{count(builder_, 0, n, [&](const Expr& i) {
                return Block{read_near(x + i, y + j),
                             builder_.write(array, builder_.one_in(2) ? Expr(filled) : j * n + i),
                             assign(filled, filled + 1)};
            })};
        });
        const Expr chosen = builder_.pick({filled / 2, filled - 1, (x + y) % (n * n)});
        return block + in_output(x, y, {gather, builder_.read(array, chosen), dst_.access(x, y)});
    }

    /// The trip count differs between work-items.
    Block row_sum() {
        Block block;
        const auto place = begin(block, size_);
        const Expr x = place.first;
        const Expr y = place.second;
        const Statement sum = count(builder_, 0, min(x + 1, src_.width), [&](const Expr& i) {
            return Block{when(equal(i % 3, builder_.between(0, 3)), {jump(Flow::continue_loop)}),
                         src_.access(i, border(builder_, y, src_.height))};
        });
        return block + in_output(x, y, {sum, dst_.access(x, y)});
    }

    KernelBuilder& builder_;
    Pair size_;
    Surface src_;
    Surface dst_;
};

}  // namespace

void image_filter(KernelBuilder& builder) {
    builder.kernel.body = Filter(builder, Object::input_image, Object::output_image).any_shape();
}

void buffer_filter(KernelBuilder& builder) {
    builder.kernel.body = Filter(builder, Object::input_buffer, Object::output_buffer).any_shape();
}

}  // namespace pixvet::property
