#include "check/rules/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pixvet {
namespace {

/// First, last, middle, second and last but one.
std::array<TermId, 5> places_along(Builder& build, TermId size) {
    const auto plus = [&](int n) { return build.make(Op::add, size, build.integer(n)); };
    return {build.integer(0), plus(-1), build.make(Op::sdiv, size, build.integer(2)),
            build.make(Op::smin, plus(-1), build.integer(1)),
            build.make(Op::smax, plus(-2), build.integer(0))};
}

/// The least argument that a guard before the site keeps the global id below.
std::optional<std::int64_t> guard_limit(const Prover& prover, const Site& site, int axis) {
    const Terms& terms = prover.terms();
    const auto bare = [&](TermId id) -> const Term& {
        while (is_any_of(terms[id].op, Op::sext, Op::zext)) id = terms[id].operands[0];
        return terms[id];
    };
    const auto is_item = [&](TermId id) { return terms[id].op == Op::work_item && terms[id].value == axis; };
    std::optional<std::int64_t> least;
    for (const TermId test : conjuncts(terms, site.reach)) {
        const auto [a, b, unused] = terms[test].operands;
        if (!is_any_of(terms[test].op, Op::slt, Op::ult) || bare(b).op != Op::input ||
            !prover.range(b).single() ||
            !is_any_of(Input::unpack(bare(b).value).kind, Input::scalar, Input::member) ||
            bare(a).op != Op::add)
            continue;
        const auto [x, y, none] = bare(a).operands;
        if ((is_item(x) && prover.range(y) == Range::exactly(0)) ||
            (is_item(y) && prover.range(x) == Range::exactly(0)))
            least = std::min(least.value_or(prover.range(b).lo), prover.range(b).lo);
    }
    return least;
}

}  // namespace

void check_buffer_coverage(const Summary& summary, const std::vector<Hazard>& hazards, const Prover& prover,
                           const Launch& launch, std::vector<Diagnostic>& found) {
    // A filter's launch may be one of several that fill a buffer.
    if (!launch.range || launch.complete || summary.asks_range) return;
    for (const Hazard& hazard : hazards) {
        if (hazard.rule != Rule::buffer_out_of_bounds || !hazard.guard ||
            hazard.guard->kind != RuntimeGuard::memory_access)
            continue;
        const MemoryAccess& write = summary.memory_accesses[hazard.guard->index];
        const MemoryObject& object = summary.objects[write.object];
        if (!write.writes || write.kind != MemoryAccess::plain || object.space != Space::global ||
            write.site.loop != no_loop)
            continue;
        Launch whole = launch;
        whole.range->local.reset();
        for (int axis = 0; axis < 3; ++axis)
            whole.range->global[axis] = std::clamp<std::int64_t>(
                guard_limit(prover, write.site, axis).value_or(launch.range->global[axis]), 1,
                NDRange::most_items);
        const auto is_within = [&](int axis) {
            return whole.range->global[axis] <= launch.range->global[axis];
        };
        if (is_within(0) && is_within(1) && is_within(2)) continue;
        const Prover wider(summary.terms, summary.signature, whole);
        if (!wider.refutes(hazard.questions[0].goal, wider.all_items()) ||
            wider.range(write.offset).hi <= 0 || prover.range(write.site.reach).is_false())
            return;
        const int axes = std::max(launch.range->dimensions, whole.range->global[1] > 1 ? 2 : 1);
        return found.push_back(
            {Rule::output_not_covered, write.site.where,
             fmt::format("part of '{}' is never written: the guard admits {} work-items, and the range is {}",
                         object.name, to_string(whole.range->global, axes),
                         to_string(launch.range->global, axes)),
             "launch at least that many on each axis, in the order of get_global_id()"});
    }
}

Coverage::Coverage(const Summary& summary, int port, Builder& build)
    : port_(&summary.signature.parameters[port]) {
    for (const ImageAccess& access : summary.image_accesses)
        if (access.writes && access.port == port) writes_.push_back(&access);
    const auto xs = places_along(build, build.input({Input::image_width, port}));
    const auto ys = places_along(build, build.input({Input::image_height, port}));
    for (const auto& [i, j] :
         {std::pair{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 2}, {3, 2}, {2, 3}, {3, 3}, {4, 4}}) {
        Probe probe{xs[i], ys[j]};
        for (const ImageAccess* write : writes_) {
            const TermId x = build.make(Op::eq, write->coord[0], probe.x);
            const TermId here = build.both(x, build.make(Op::eq, write->coord[1], probe.y));
            probe.hits.push_back(build.both(write->site.reach, here));
        }
        probes_.push_back(std::move(probe));
    }
}

void Coverage::check(const Prover& prover, const Launch& launch, std::vector<Diagnostic>& found) const {
    const auto* image = launch.find<ImageArgument>(port_->name);
    if (image != nullptr && image->partial) return;
    const auto never = [&](TermId goal) { return prover.refutes(goal, prover.all_items()); };
    if (std::ranges::all_of(writes_, [&](const ImageAccess* write) { return never(write->site.reach); })) {
        found.push_back(
            {Rule::output_never_written, port_->where, fmt::format("'{}' is never written", port_->name),
             writes_.empty()
                 ? fmt::format("write each pixel with write_imagef({}, ...)", port_->name)
                 : fmt::format("no work-item gets to the write on line {}: check the tests before it",
                               writes_[0]->site.where.line)});
        return;
    }
    if (image == nullptr || !image->size || !launch.range) return;

    const auto [width, height] = *image->size;
    const Extent& global = launch.range->global;
    // Another program may mean to fill just the part that its arguments give.
    const auto is_left_out = [&](int axis, std::int64_t place) {
        return !launch.complete && std::ranges::all_of(writes_, [&](const ImageAccess* write) {
            const std::optional<std::int64_t> limit = guard_limit(prover, write->site, axis);
            return limit && place >= *limit;
        });
    };
    Diagnostic gap{Rule::output_not_covered, port_->where};
    gap.notes = {fmt::format("the range is {}", to_string(global, launch.range->dimensions))};
    gap.help = fmt::format("launch enough work-items for {}x{} pixels, and let the guard pass all of them",
                           width, height);
    for (const Probe& probe : probes_) {
        if (is_left_out(0, prover.range(probe.x).lo) || is_left_out(1, prover.range(probe.y).lo) ||
            !std::ranges::all_of(probe.hits, never))
            continue;
        gap.message =
            fmt::format("pixel ({}, {}) of the {}x{} image '{}' is never written", prover.range(probe.x).lo,
                        prover.range(probe.y).lo, width, height, port_->name);
        return found.push_back(gap);
    }
    const bool loops =
        std::ranges::any_of(writes_, [](const ImageAccess* write) { return write->site.loop != no_loop; });
    const Wide most = Wide{global[0]} * global[1] * global[2] * std::ssize(writes_);
    if (loops || most >= Wide{width} * height || is_left_out(0, width - 1) || is_left_out(1, height - 1))
        return;
    gap.message = fmt::format("at most {} pixels of the {}x{} image '{}' are written", most, width, height,
                              port_->name);
    found.push_back(gap);
}

}  // namespace pixvet
