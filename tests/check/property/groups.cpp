#include "families.hpp"
#include "idioms.hpp"

namespace pixvet::property {
namespace {

/// Each shape returns code in which the `size_` work-items of a group share `tile_`.
class Team {
public:
    explicit Team(KernelBuilder& builder)
        : builder_(builder),
          local_{builder.pick({2, 4, 4, 8, 16, 3, 5}), builder.pick({1, 1, 2, 4})},
          items_(static_cast<int>(local_[0] * local_[1])),
          rank_(builder.variable(builder.pick({int_type, int_type, uint_type, size_type}))),
          size_(builder.one_in(2) ? builder.number(items_) : to_int(local_size(0) * local_size(1))) {}

    Block any_shape() {
        const int width = builder_.between(1, 40);
        builder_.launch({width, builder_.between(1, 5)}, local_);
        const Surface out = surface(builder_, Object::output_buffer, {width, builder_.kernel.global[1]});
        const Expr beyond = global_id(0) >= out.width;

        Block block{
            declare(rank_, builder_.slips() ? local_id(0) : local_id(1) * local_size(0) + local_id(0))};
        if (builder_.slips()) block.push_back(when(beyond, {jump(Flow::return_from_kernel)}));
        const auto shape = builder_.pick({&Team::exchange, &Team::broadcast, &Team::reduce, &Team::scan,
                                          &Team::halo, &Team::rounds, &Team::own_cells});
        return block + uniformly((this->*shape)()) +
               Block{when(!beyond, {out.access(global_id(0), global_id(1))})};
    }

private:
    void make_tile(int cells) {
        tile_ = builder_.add(builder_.one_in(3) ? Object::local_buffer : Object::local_array,
                             {cells - (cells > 1 && builder_.slips() ? 1 : 0), 1});
    }

    Statement load(const Expr& cell) { return builder_.read(tile_, cell); }
    Statement store(const Expr& cell) { return builder_.write(tile_, cell); }

    /// A condition on which the work-items of a group agree.
    Expr uniform_condition() {
        if (builder_.slips())
            return builder_.pick({global_id(0) % 3 < 2, rank_ < size_ - 1, equal(local_id(1), 0)});
        return builder_.pick({group_id(0) % 3 < 2, builder_.number(1) > 0, rank_ < size_,
                              equal(global_id(0) / local_size(0) & 1, 0)});
    }

    Block uniformly(const Block& body) {
        switch (builder_.between(0, 4)) {
            case 0: return {when(uniform_condition(), body)};
            case 1: return Block{when(!uniform_condition(), {jump(Flow::return_from_kernel)})} + body;
            default: return body;
        }
    }

    Block synchronise() {
        if (builder_.slips()) return {};
        if (builder_.one_in(8))
            return {when(uniform_condition(), {builder_.barrier()}, {builder_.barrier()})};
        return {builder_.barrier()};
    }

    /// A slip puts the barrier inside the branch.
    Block step(const Expr& condition, const Block& body) {
        if (builder_.slips()) return {when(condition, body + synchronise())};
        return Block{when(condition, body)} + synchronise();
    }

    Expr partner() {
        if (builder_.slips()) return builder_.pick({rank_ + 1, size_ - rank_});
        return builder_.pick({(rank_ + 1) % size_, size_ - 1 - rank_, rank_ / 2,
                              border(builder_, to_int(rank_) - 1, size_),
                              local_id(0) * local_size(1) + local_id(1)});
    }

    Block exchange() {
        make_tile(items_);
        return Block{store(rank_)} + synchronise() + Block{load(partner())};
    }

    Block broadcast() {
        make_tile(1);
        return step(builder_.slips() ? rank_ <= 1 : equal(rank_, 0), {store(0)}) + Block{load(0)};
    }

    Block reduce() {
        make_tile(items_);
        const Variable half = builder_.variable(builder_.pick({int_type, uint_type}));
        const Expr active = builder_.slips() ? rank_ <= half : rank_ < half;
        return Block{store(rank_)} + synchronise() +
               Block{for_loop(half, size_ / 2, half > 0, half >> 1,
                              step(active, {load(rank_ + half), store(rank_)})),
                     load(0)};
    }

    Block scan() {
        make_tile(items_);
        const Variable distance = builder_.variable(int_type);
        const Expr more = builder_.slips() ? distance <= rank_ : distance < size_;
        const Block body =
            step(rank_ >= distance, {load(rank_ - distance)}) + Block{store(rank_)} + synchronise();
        return Block{store(rank_)} + synchronise() + Block{for_loop(distance, 1, more, distance * 2, body)};
    }

    /// The group fills a tile that is wider than itself.
    Block halo() {
        const int extra = builder_.between(1, 6);
        make_tile(items_ + extra);
        const Variable i = builder_.variable(int_type);
        const Expr stride = builder_.slips() ? size_ - 1 : size_;
        const Block fill = builder_.slips() ? Block{store(i), builder_.barrier()} : Block{store(i)};
        const Expr reach = builder_.number(extra);
        return Block{for_loop(i, rank_, i < size_ + reach, i + stride, fill)} + synchronise() +
               Block{
                   count(builder_, 0, reach + 1, [&](const Expr& tap) { return Block{load(rank_ + tap)}; })};
    }

    /// One round's reads must be over before the next one's writes, unless the rounds take turns at two
    /// halves.
    Block rounds() {
        const bool alternates = builder_.one_in(3);
        make_tile(alternates ? 2 * items_ : items_);
        const Expr total =
            builder_.slips() ? rank_ % 2 + 2 : builder_.pick({builder_.number(3), group_id(0) % 3 + 1});
        return {count(builder_, 0, total, [&](const Expr& round) {
            const Expr base = alternates ? (round & 1) * size_ : 0;
            Block body;
            if (builder_.one_in(3))
                body.push_back(when(equal(round, 2) && uniform_condition(), {jump(Flow::break_loop)}));
            body = body + Block{store(base + rank_)} + synchronise() + Block{load(base + partner())};
            return alternates ? body : body + synchronise();
        })};
    }

    /// No barrier is needed, since no cell is shared.
    Block own_cells() {
        const int each = builder_.between(2, 4);
        make_tile(items_ * each);
        const bool interleaved = builder_.one_in(2);
        const auto cell = [&](const Expr& i) {
            const int error = builder_.slips() ? 1 : 0;
            return interleaved ? i * (size_ - error) + rank_ : rank_ * (each - error) + i;
        };
        return {count(builder_, 0, each, [&](const Expr& i) { return Block{store(cell(i))}; }),
                load(cell(builder_.between(0, each - 1)))};
    }

    KernelBuilder& builder_;
    Pair local_;
    int items_;
    Variable rank_;  // the work-item's number in its group
    Expr size_;
    int tile_ = 0;
};

}  // namespace

void work_group(KernelBuilder& builder) {
    builder.kernel.body = Team(builder).any_shape();
}

}  // namespace pixvet::property
