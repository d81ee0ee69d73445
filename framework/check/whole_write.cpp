#include "check/whole_write.hpp"

#include <algorithm>
#include <array>

#include "check/model/substitute.hpp"
#include "check/proof/inputs.hpp"

namespace pixvet {
namespace {

/// x * [0] + y * [1] + [2], for the work-item (x, y).
using Affine = std::array<Wide, 3>;

/// A write lands on the work-item's own pixel if each of its terms has the form beside it.
struct Write {
    TermId reach = no_term;
    std::array<std::pair<TermId, Affine>, 2> place;
};

/// The only parameter that has this memory.
std::optional<int> parameter_with(const CheckedLaunch& checked, MemoryId memory) {
    std::vector<int> found;
    const std::vector<Parameter>& parameters = checked.signature().parameters;
    for (int i = 0; i < std::ssize(parameters); ++i) {
        const auto* image = checked.launch().find<ImageArgument>(parameters[i].name);
        const auto* buffer = checked.launch().find<BufferArgument>(parameters[i].name);
        if ((image != nullptr && image->memory == memory) || (buffer != nullptr && buffer->memory == memory))
            found.push_back(i);
    }
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

/// Those outside loops. None if the kernel also reads the parameter.
std::vector<Write> writes_to(const Summary& summary, int parameter, const PixelGrid& grid) {
    std::vector<Write> writes;
    for (const ImageAccess& access : summary.image_accesses) {
        if (access.port != parameter) continue;
        if (!access.writes) return {};
        if (access.site.loop == no_loop)
            writes.push_back(
                {access.site.reach, {{{access.coord[0], {1, 0, 0}}, {access.coord[1], {0, 1, 0}}}}});
    }
    for (const MemoryAccess& access : summary.memory_accesses) {
        if (summary.objects[access.object].parameter != parameter) continue;
        if (!access.writes || access.kind != MemoryAccess::plain) return {};
        if (access.site.loop == no_loop)
            writes.push_back({access.site.reach,
                              {{{access.offset, {grid.pixel_bytes, grid.pitch, 0}},
                                {access.bytes, {0, 0, grid.pixel_bytes}}}}});
    }
    return writes;
}

/// Reasons about the work-items of `prover`, which are those of one image.
class OwnPixels {
public:
    explicit OwnPixels(const Prover& prover) : prover_(prover), terms_(prover.terms()) {
        for (TermId id = 0; id < terms_.size(); ++id) forms_.push_back(form_of(id));
    }

    bool has_form(TermId id, Affine wanted) const {
        for (int axis = 0; axis < 2; ++axis)
            if (prover_.all_items()[axis].single()) wanted[axis] = 0;
        return forms_[id] == wanted;
    }

    /// Whether one of the conditions is true, whatever the outcome of each test that is open. So the two
    /// branches of a test of data make a whole.
    bool is_one_true(const std::vector<TermId>& conditions) const {
        constexpr std::size_t most_open = 10;
        std::vector<bool> needed(terms_.size());
        for (const TermId id : conditions) needed[id] = true;
        std::vector<TermId> parts;
        std::vector<TermId> open;
        for (TermId id = terms_.size() - 1; id >= 0; --id) {
            if (!needed[id]) continue;
            const Op op = terms_[id].op;
            if (prover_.range(id).single()) continue;
            const bool is_logic = op == Op::negation || op == Op::conjunction || op == Op::disjunction;
            (is_logic ? parts : open).push_back(id);
            for (const TermId operand : terms_[id].operands)
                if (is_logic && operand != no_term) needed[operand] = true;
        }
        if (open.size() > most_open) return false;
        std::ranges::reverse(parts);

        std::vector<Range> values = prover_.invariants();
        for (unsigned outcomes = 0; outcomes < 1U << open.size(); ++outcomes) {
            for (std::size_t i = 0; i < open.size(); ++i) values[open[i]] = Range::exactly(outcomes >> i & 1);
            for (const TermId id : parts) values[id] = terms_.evaluate(id, values);
            if (std::ranges::none_of(conditions, [&](TermId id) { return values[id].is_true(); }))
                return false;
        }
        return true;
    }

private:
    /// Only of a term that is never negative and never wraps, and so is the same at any width that holds it.
    std::optional<Affine> form_of(TermId id) const {
        const Term& term = terms_[id];
        const Range& range = prover_.range(id);
        if (term.type.is_float) return std::nullopt;
        if (range.single()) return range.lo < 0 ? std::nullopt : std::optional(Affine{0, 0, range.lo});
        if (term.op == Op::work_item) return term.value == 0 ? Affine{1, 0, 0} : Affine{0, 1, 0};
        const auto operand = [&](int i) {
            return term.operands[i] == no_term ? std::nullopt : forms_[term.operands[i]];
        };
        std::optional<Affine> a = operand(0);
        std::optional<Affine> b = operand(1);
        if (!a) return std::nullopt;
        if (term.op == Op::add && b) {
            for (int i = 0; i < 3; ++i) (*a)[i] += (*b)[i];
        } else if (term.op == Op::mul && b) {
            if (prover_.range(term.operands[0]).single()) std::swap(a, b);
            if ((*b)[0] != 0 || (*b)[1] != 0) return std::nullopt;
            for (Wide& factor : *a) factor *= (*b)[2];
        } else if (term.op != Op::sext && term.op != Op::zext && term.op != Op::trunc) {
            return std::nullopt;
        }
        const Box& items = prover_.all_items();
        const Wide most = (*a)[0] * items[0].hi + (*a)[1] * items[1].hi + (*a)[2];
        return most <= Range::all(term.type).hi ? a : std::nullopt;
    }

    const Prover& prover_;
    const Terms& terms_;
    std::vector<std::optional<Affine>> forms_;  // by term
};

}  // namespace

bool replaces_every_pixel(const CheckedLaunch& checked, MemoryId memory, const PixelGrid& grid) {
    const Summary& summary = checked.summary();
    Launch launch = checked.launch();
    const std::optional<int> parameter = parameter_with(checked, memory);
    if (!parameter || !summary.unmodelled.empty() || launch.range->global[0] < grid.size.width ||
        launch.range->global[1] < grid.size.height)
        return false;
    const std::vector<Write> writes = writes_to(summary, *parameter, grid);
    std::vector<TermId> roots;
    for (const auto& [reach, place] : writes)
        roots.insert(roots.end(), {reach, place[0].first, place[1].first});
    // A launch with a loop that does not end has no result.
    const Slice part = slice(summary.terms, roots, Loops::ending);

    // With the launch's numbers in the terms, its range can be cut down to the image.
    Terms terms;
    Builder build(terms, [&](Builder& into, Input input, Type type) {
        const Range range = input_range(input, type, summary.signature, launch);
        return !type.is_float && range.single() ? into.integer(range.lo, type) : no_term;
    });
    const std::vector<TermId> ids = rebuild(part.terms, build);
    launch.range->global = {grid.size.width, grid.size.height, 1};
    const Prover prover(terms, summary.signature, launch);
    const OwnPixels pixels(prover);

    std::vector<TermId> reaches;
    for (const Write& write : writes)
        if (std::ranges::all_of(write.place, [&](const auto& one) {
                return pixels.has_form(ids[part.find(one.first)], one.second);
            }))
            reaches.push_back(ids[part.find(write.reach)]);
    return pixels.is_one_true(reaches);
}

}  // namespace pixvet
