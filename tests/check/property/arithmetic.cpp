#include "families.hpp"
#include "interpreter.hpp"

namespace pixvet::property {
namespace {

/// Writes random integer code.
class Scribbler {
public:
    explicit Scribbler(KernelBuilder& builder) : builder_(builder) {
        known_ = {
            global_id(0),
            to_int(global_id(0)),
            to_int(global_id(1)),
            cast(uint_type, local_id(0)),
            to_int(group_id(0)),
            builder.argument(builder.between(-20, 40), builder.pick({int_type, uint_type, short_type}))};
    }

    Expr expression(int depth) {
        if (depth == 0) return builder_.one_in(4) ? literal() : known();
        const Expr a = expression(depth - 1);
        const Expr b = expression(builder_.between(0, depth - 1));
        switch (builder_.between(0, 19)) {
            case 0:
            case 1: return a + b;
            case 2:
            case 3: return a - b;
            case 4: return a * b;
            case 5: return a * literal();
            case 6: return a / divisor(b);
            case 7: return a % divisor(b);
            case 8: return a << (builder_.one_in(3) ? b : builder_.between(0, 33));
            case 9: return a >> (builder_.one_in(3) ? b : builder_.between(0, 5));
            case 10: return a & b;
            case 11: return builder_.one_in(2) ? a | b : a ^ b;
            case 12: return builder_.one_in(2) ? min(a, b) : max(a, b);
            case 13: return clamp(a, builder_.between(0, 5), builder_.between(5, 100));
            case 14: return builder_.one_in(2) ? abs(a) : abs_diff(a, b);
            case 15: return builder_.one_in(2) ? choose(condition(), a, b) : select(a, b, condition());
            case 16: return builder_.pick({hadd, add_sat, sub_sat})(narrow(a), narrow(b));
            case 17: return convert_sat(type(), a);
            default: return cast(type(), a);
        }
    }

    /// Up to `depth` branches and loops around the statement that `innermost` writes.
    Block around(int depth, const std::function<Statement()>& innermost, bool in_loop = false) {
        Block block;
        const Variable variable = builder_.let(block, type(), expression(builder_.between(1, 2)));
        if (builder_.one_in(3)) block.push_back(when(condition(), {assign(variable, expression(1))}));
        known_.push_back(variable);
        if (depth == 0) return block + Block{innermost()};
        switch (builder_.between(0, 3)) {
            case 0: {
                const Expr test = condition();
                return block + Block{when(test, around(depth - 1, innermost, in_loop))};
            }
            case 1: {
                const Flow escape = in_loop ? builder_.pick({Flow::break_loop, Flow::continue_loop})
                                            : Flow::return_from_kernel;
                block.push_back(when(condition(), {jump(escape)}));
                return block + around(depth - 1, innermost, in_loop);
            }
            case 2:  // the code that follows sees what the loop left in the variable
                block.push_back(loop([&] {
                    return Block{
                        assign(variable, variable + expression(1)),
                        when(condition(), {jump(builder_.pick({Flow::break_loop, Flow::continue_loop}))})};
                }));
                return block + around(depth - 1, innermost, in_loop);
            default:
                return block + Block{loop([&] {
                           const Statement step = assign(variable, expression(1));
                           return around(depth - 1, innermost, true) + Block{step};
                       })};
        }
    }

    IntType type() {
        return builder_.pick({int_type, int_type, int_type, uint_type, size_type, long_type, short_type,
                              ushort_type, char_type, uchar_type});
    }

private:
    /// The checker does not follow 64-bit arithmetic that saturates or halves.
    static Expr narrow(const Expr& a) { return a.type.bits == 64 ? to_int(a) : a; }

    /// Prefers the latest variables.
    Expr known() {
        const int last = static_cast<int>(known_.size()) - 1;
        return known_[builder_.between(builder_.one_in(2) ? last - 1 : 0, last)];
    }

    Expr literal() {
        return builder_.one_in(5) ? builder_.pick({127, 255, 1000, 32767, 65536, 1 << 30, 0x7FFFFFFF, -32768})
                                  : builder_.between(-4, 17);
    }

    Expr divisor(const Expr& any) {
        return builder_.one_in(3) ? (any & 7) + 1 : builder_.pick({2, 3, 4, 7, 10, 16, -3});
    }

    Expr condition() {
        const Expr a = expression(builder_.between(0, 1));
        const Expr b = expression(0);
        Expr test = builder_.pick({a<b, a <= b, a> b, a >= b, !equal(a, b), equal(a & 3, 1)});
        if (!builder_.one_in(4)) return test;
        return builder_.one_in(2) ? test && condition() : test || condition();
    }

    Statement loop(const std::function<Block()>& write_body) {
        const Variable i = builder_.variable(builder_.pick({int_type, int_type, uint_type, short_type}));
        const Expr end = builder_.one_in(2) ? builder_.number(builder_.between(1, 9)) : (known() & 7) + 1;
        const std::vector<Expr> outside = known_;
        known_.push_back(i);
        const Block body = write_body();
        known_ = outside;
        switch (builder_.between(0, 3)) {
            case 0: return for_loop(i, end, i > 0, builder_.one_in(2) ? i - 1 : i >> 1, body);
            case 1: return do_loop(i, 1, i < end, i * 2, body);
            default: return for_loop(i, builder_.between(0, 2), i < end, i + builder_.between(1, 3), body);
        }
    }

    KernelBuilder& builder_;
    std::vector<Expr> known_;
};

}  // namespace

void arithmetic(KernelBuilder& builder) {
    constexpr std::int64_t most_elements = 1 << 20;
    builder.launch({builder.between(1, 300), builder.between(1, 4)},
                   {builder.pick({1, 3, 8, 13}), builder.pick({1, 2})});
    if (builder.one_in(4)) builder.kernel.offset = {builder.pick({5, 32700, 65500, 0x7FFFFE00}), 0};
    const int buffer = builder.add(Object::input_buffer, {1, 1});
    const Expr base = builder.argument(0, long_type);
    Scribbler scribbler(builder);
    builder.kernel.body = scribbler.around(builder.between(0, 3), [&] {
        return builder.read(buffer, cast(long_type, scribbler.expression(builder.between(1, 3))) - base);
    });

    const std::optional<Pair> span = interpret(builder.kernel).spans[buffer];
    if (!span) throw Undefined();
    const auto [least, greatest] = *span;
    const std::uint64_t spread = static_cast<std::uint64_t>(greatest) - least;
    if (spread == 0 || spread > most_elements) throw Undefined();
    const bool starts_late = builder.slips();
    const bool ends_early = builder.slips();
    builder.kernel.scalars[0].value = least + (starts_late ? 1 : 0);
    builder.kernel.objects[buffer].size[0] = greatest - least + (ends_early ? 0 : 1);
}

}  // namespace pixvet::property
