#pragma once

#include <initializer_list>
#include <random>

#include "statement.hpp"

namespace pixvet::property {

/// A kernel being written by an author who makes at most one slip.
class KernelBuilder {
public:
    static constexpr int no_slip = -1;

    /// Two drafts with one seed make the same choices, at least until one of them slips.
    KernelBuilder(std::uint64_t seed, int slip_at) : random_(seed), slip_at_(slip_at) {}

    Kernel kernel;

    /// Asked at each chance of a mistake: whether to make it. A slip may do no harm.
    bool slips() { return chances_++ == slip_at_; }
    int chances() const { return chances_; }

    int between(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }
    bool one_in(int count) { return between(1, count) == 1; }
    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[between(0, static_cast<int>(choices.size()) - 1)];
    }

    /// Sets the range to at least that many work-items, in whole groups.
    void launch(Pair items, Pair local);

    Variable variable(IntType type) { return {type, kernel.variables++}; }
    /// Declares a variable at the end of the block.
    Variable let(Block& block, IntType type, const Expr& value);
    /// A new scalar parameter.
    Expr argument(std::int64_t value, IntType type = int_type);
    /// An int that is a literal or an argument.
    Expr number(int value);

    /// Returns the object's index.
    int add(Object::Kind kind, Pair size);
    Expr image_size(int image, int axis);

    /// A read adds to the kernel's `sum`, and a write stores it.
    Statement access_pixel(int image, const Expr& x, const Expr& y);
    Statement read(int array, const Expr& index);
    Statement write(int array, const Expr& index);
    /// Stores 1.
    Statement raise_flag(int array, const Expr& index);
    /// Its fence is local, and perhaps global too.
    Statement barrier() { return barrier(one_in(4)); }
    Statement barrier(bool has_global_fence);
    /// A uint from a new data buffer, which depends on the work-item.
    Expr datum();
    /// A read of an image with no address mode, at a float coordinate on each axis. `pixels` gives the first
    /// and the last pixel that it touches.
    Statement sample(const std::string& call, int image,
                     const std::function<std::array<Pair, 2>(Item&)>& pixels);

private:
    Statement access(const std::string& text, int object, bool writes, const Expr& x, const Expr& y,
                     bool is_flag = false);
    std::string element(int array, const Expr& index);

    std::mt19937_64 random_;
    int slip_at_;
    int chances_ = 0;
    int sites_ = 0;
};

Expr global_id(int axis);
Expr local_id(int axis);
Expr group_id(int axis);
Expr global_size(int axis);
Expr local_size(int axis);
Expr num_groups(int axis);
Expr global_offset(int axis);

}  // namespace pixvet::property
