#include "check/symbolic/example.hpp"

#include <algorithm>

namespace pixvet {
namespace {

constexpr Wide least_size = 32;

/// Moves one input at a time, until all needs are met.
class Repair {
public:
    explicit Repair(const Atoms& atoms) : atoms_(atoms) {}

    bool is_met(const Need& need) {
        const Wide value = atoms_.evaluate(need.value, [&](AtomId id) { return value_of(id); });
        return need.divisor == 0 ? value >= 0 : value % need.divisor == 0;
    }

    /// `turn` chooses among the inputs that would do.
    bool meet(const Need& need, int turn) {
        std::vector<AtomId> leaves = atoms_.leaves(need.value);
        if (leaves.empty()) return false;
        std::ranges::rotate(leaves, leaves.begin() + turn % std::ssize(leaves));
        std::ranges::stable_partition(leaves, [&](AtomId id) { return atoms_.is_buffer_size(id); });
        for (const bool raises : {turn % 8 < 6, turn % 8 >= 6})
            if (std::ranges::any_of(leaves, [&](AtomId id) { return move(need, id, raises); })) return true;
        return false;
    }

    Example example() const {
        Example inputs;
        for (const auto& [id, value] : values_) inputs[atoms_.input_of(id)->packed()] = value;
        return inputs;
    }

private:
    Bounds limits_of(AtomId id) const {
        const Atom& atom = atoms_[id];
        const Range& range = atoms_.prover().range(atom.term);
        const Bounds all = atom.kind == Atom::leaf ? Bounds{range.lo, range.hi}
                                                   : unsigned_bounds(range, atoms_.terms()[atom.term].type);
        if (atoms_.is_buffer_size(id)) return {all.lo, std::clamp(Wide{1} << 32, all.lo, all.hi)};
        const Input input = *atoms_.input_of(id);
        const bool is_group = input.kind == Input::local_size && !atoms_[id].may_be_one;
        const Wide least = atoms_.is_size(id)                 ? least_size
                           : is_group                         ? 8 >> input.index
                           : input.kind == Input::global_size ? 2
                                                              : 1;
        const Wide most = input.kind == Input::local_size ? 1024 : 1 << 24;
        return {std::clamp(least, all.lo, all.hi), std::clamp(most, all.lo, all.hi)};
    }

    Wide& value_of(AtomId id) {
        if (const auto known = values_.find(id); known != values_.end()) return known->second;
        const auto [least, most] = limits_of(id);
        const Wide usual =
            usual_value(atoms_[id].bounds_an_id ? Input{Input::image_width} : *atoms_.input_of(id));
        return values_[id] = std::clamp(usual, least, most);
    }

    /// No further than it must.
    bool move(const Need& need, AtomId id, bool raises) {
        constexpr Wide single_steps = 64;
        Wide& value = value_of(id);
        const Wide start = value;
        const Wide room = raises ? limits_of(id).hi - start : start - limits_of(id).lo;
        const auto is_met_at = [&](Wide distance) {
            value = start + (raises ? distance : -distance);
            return is_met(need);
        };
        Wide fails = 0;
        Wide works = 0;
        do {
            fails = works;
            works = std::min(room, works < single_steps ? works + 1 : 2 * works);
        } while (works > fails && !is_met_at(works));
        if (works == fails) {
            value = start;
            return false;
        }
        while (works - fails > 1) (is_met_at((works + fails) / 2) ? works : fails) = (works + fails) / 2;
        return is_met_at(works);
    }

    const Atoms& atoms_;
    std::map<AtomId, Wide> values_;
};

/// The range is far larger than any size, so that a bound by a guard is preferred to one by the range.
Wide sample_of(const Atoms& atoms, AtomId id, int sample) {
    const std::optional<Input> input = atoms.input_of(id);
    if (input && input->kind == Input::global_size) return 61440;
    const auto place = static_cast<std::uint64_t>(std::get<2>(atoms[id].rank));
    std::uint64_t hash = (place + 1) * 0x9E3779B97F4A7C15 + sample * 0xD1B54A32D192ED03;
    hash = (hash ^ hash >> 31) * 0xBF58476D1CE4E5B9 >> 40;
    if (input && input->kind == Input::local_size) return 4 << hash % 3 * 2;
    // Their remainders differ, so that a bound that is rounded down shows as the better.
    return (atoms.is_size(id) ? std::array{3000, 300}[hash % 2] : std::array{3000, 40, 2}[hash % 3]) +
           sample % 4;
}

}  // namespace

Wide usual_value(Input input) {
    switch (input.kind) {
        case Input::buffer_bytes: return 0;
        case Input::global_size: return input.index < 2 ? 64 : 4;
        case Input::image_width:
        case Input::image_height: return 48;
        default: return 2;
    }
}

std::optional<Example> find_example(const Atoms& atoms, Needs needs) {
    constexpr int most_rounds = 24;
    const bool is_single = needs.size() == 1;
    // A range has at least one group.
    std::array<std::map<int, AtomId>, 2> sizes;
    for (const Need& need : needs)
        for (const AtomId id : atoms.leaves(need.value))
            if (const Input input = *atoms.input_of(id); input.is_of_range())
                sizes[input.kind == Input::local_size ? 1 : 0][input.index] = id;
    for (const auto& [axis, range] : sizes[0])
        if (sizes[1].contains(axis)) needs.insert({Polynomial::of(range) - Polynomial::of(sizes[1][axis])});

    Repair repair(atoms);
    for (int round = 0; round < most_rounds; ++round) {
        bool is_done = true;
        for (const Need& need : needs) {
            if (repair.is_met(need)) continue;
            is_done = false;
            if (!repair.meet(need, round) && is_single) return std::nullopt;
        }
        if (is_done) return repair.example();
    }
    return std::nullopt;
}

Signs signs_of(const Atoms& atoms, const Polynomial& value) {
    constexpr int samples = 16;
    Signs signs;
    for (int sample = 0; sample < samples; ++sample) {
        const Wide number = atoms.evaluate(value, [&](AtomId id) { return sample_of(atoms, id, sample); });
        signs.negative += number < 0 ? 1 : 0;
        signs.positive += number > 0 ? 1 : 0;
    }
    return signs;
}

}  // namespace pixvet
