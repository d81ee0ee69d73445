#include "families.hpp"
#include "idioms.hpp"

namespace pixvet::property {
namespace {

/// Each shape returns code that gives every work-item its own cells of `out_`, which has room for any slip.
class Division {
public:
    explicit Division(KernelBuilder& builder)
        : builder_(builder),
          size_{builder.between(3, 40), builder.between(2, 9)},
          out_(builder.add(Object::output_buffer, {1 << 14, 1})),
          width_(builder.number(static_cast<int>(size_[0]))),
          height_(builder.number(static_cast<int>(size_[1]))) {
        builder.launch(size_, {builder.pick({2, 4, 8, 3}), builder.pick({1, 2})});
    }

    Block any_shape() {
        const auto shape = builder_.pick({&Division::rows, &Division::channels, &Division::chunks,
                                          &Division::strides, &Division::one_per_group, &Division::in_place,
                                          &Division::by_parity, &Division::group_scratch, &Division::flag});
        return (this->*shape)();
    }

private:
    Statement store(const Expr& cell) { return builder_.write(out_, cell); }
    Statement load(const Expr& cell) { return builder_.read(out_, cell); }
    Expr less_one_if_slip(const Expr& value) { return builder_.slips() ? value - 1 : value; }

    static Expr flat_id() { return to_int(global_id(1) * global_size(0) + global_id(0)); }
    static Expr rank() { return to_int(local_id(1) * local_size(0) + local_id(0)); }
    static Expr group() { return to_int(group_id(1) * num_groups(0) + group_id(0)); }

    /// Runs the body for the pixels of the picture.
    Block each_pixel(const std::function<Block(const Expr&, const Expr&)>& body) {
        Block block;
        const Expr x = to_int(position(builder_, block, 0));
        const Expr y = to_int(position(builder_, block, 1));
        return block + guard(builder_, {x, width_}, {y, height_}, body(x, y));
    }

    Expr cell_of(const Expr& x, const Expr& y) {
        switch (builder_.between(0, 3)) {
            case 0: return x * less_one_if_slip(height_) + y;
            case 1: return y * less_one_if_slip(width_) + (width_ - x);
            case 2: return (y << (builder_.slips() ? 1 : 6)) | x;
            default: return y * (builder_.slips() ? width_ - 1 : width_ + builder_.between(0, 3)) + x;
        }
    }

    Block rows() {
        return each_pixel([&](const Expr& x, const Expr& y) { return Block{store(cell_of(x, y))}; });
    }

    Block channels() {
        const int each = builder_.between(2, 4);
        const bool is_planar = builder_.one_in(2);
        return each_pixel([&](const Expr& x, const Expr& y) {
            const Expr pixel = y * width_ + x;
            const Expr step = less_one_if_slip(is_planar ? width_ * height_ : Expr(each));
            const auto channel = [&](const Expr& c) {
                return store(is_planar ? c * step + pixel : pixel * step + c);
            };
            if (builder_.one_in(2)) return Block{channel(0), channel(each - 1)};
            return Block{count(builder_, 0, each, [&](const Expr& c) { return Block{channel(c)}; })};
        });
    }

    Block chunks() {
        const Expr each = builder_.number(builder_.between(2, 5));
        Block block;
        const Variable first = builder_.let(block, int_type, flat_id() * less_one_if_slip(each));
        return block +
               Block{count(builder_, first, first + each, [&](const Expr& i) { return Block{store(i)}; })};
    }

    Block strides() {
        const Variable i = builder_.variable(builder_.pick({int_type, uint_type, size_type}));
        const Expr step =
            builder_.slips() ? global_size(0) : less_one_if_slip(global_size(0) * global_size(1));
        return {for_loop(i, flat_id(), i < builder_.number(builder_.between(500, 2000)), i + step,
                         {load(i), store(i)})};
    }

    Block one_per_group() {
        const Expr leads =
            builder_.slips() ? rank() < 2 : builder_.pick({equal(rank(), 0), equal(rank(), 1)});
        return {when(leads, {store(builder_.slips() ? to_int(group_id(0)) / 2 : group())})};
    }

    Block in_place() {
        return each_pixel([&](const Expr& x, const Expr& y) {
            const Expr own = y * width_ + x;
            const Expr other = builder_.slips() ? own + 1 : own + less_one_if_slip(width_ * height_);
            return Block{load(own), load(other), store(own)};
        });
    }

    /// Red-black relaxation: the even cells are made from the odd ones.
    Block by_parity() {
        const Expr i = flat_id();
        if (builder_.one_in(2)) return {when(equal(i % (builder_.slips() ? 1 : 2), 0), {store(i / 2)})};
        return {when(equal(i & 1, 0), {load(i + (builder_.slips() ? 2 : 1)), store(i)})};
    }

    Block group_scratch() {
        const Expr items = to_int(local_size(0) * local_size(1));
        const Expr start = group() * less_one_if_slip(items);
        const Expr partner =
            builder_.slips() ? rank() + 1 : builder_.pick({(rank() + 1) % items, items - 1 - rank()});
        return {store(start + rank()), builder_.barrier(!builder_.slips()), load(start + partner)};
    }

    Block flag() {
        const Expr cell = builder_.pick({Expr(0), flat_id() / 4, group()});
        Block block{
            when(flat_id() % 3 < 2, {builder_.slips() ? store(cell) : builder_.raise_flag(out_, cell)})};
        if (builder_.slips()) block.push_back(when(equal(flat_id() % 3, 2), {load(cell)}));
        return block;
    }

    KernelBuilder& builder_;
    Pair size_;
    int out_;
    Expr width_;
    Expr height_;
};

}  // namespace

void shared_output(KernelBuilder& builder) {
    builder.kernel.body = Division(builder).any_shape();
}

}  // namespace pixvet::property
