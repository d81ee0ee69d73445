#include "graph/kernel_file/indexing.hpp"

#include <algorithm>
#include <set>

#include "check/size_names.hpp"
#include "graph/kernel_file/arguments.hpp"

namespace pixvet {
namespace {

/// The terms that values are computed from. Whether a work-item exists, or enters a loop, is none of them.
std::set<TermId> ingredients_of(const Terms& terms, std::vector<TermId> pending) {
    std::set<TermId> found;
    while (!pending.empty()) {
        const TermId id = pending.back();
        pending.pop_back();
        if (id == no_term || terms[id].op == Op::holds || !found.insert(id).second) continue;
        pending.insert(pending.end(), terms[id].operands.begin(), terms[id].operands.end());
        if (const LoopVariable* variable = terms.variable_of(id))
            pending.insert(pending.end(), {variable->first, variable->next});
    }
    return found;
}

/// How much a factor looks like a row: not at all if it is one for the whole launch, and most if it follows
/// the second id alone.
int row_likeness(const Terms& terms, TermId factor) {
    bool varies = false;
    std::array<bool, 3> asks{};
    for (const TermId id : ingredients_of(terms, {factor})) {
        if (terms[id].op == Op::work_item) asks.at(terms[id].value) = true;
        varies = varies || terms[id].op == Op::work_item || terms[id].loop != no_loop;
    }
    return !varies ? 0 : !asks[1] ? 1 : asks[0] ? 2 : 3;
}

bool is_multiple_of(const Terms& terms, TermId id, int parameter) {
    const Term& term = terms[id];
    const auto holds = [&](int side) {
        return is_multiple_of(terms, term.operands[side], parameter) &&
               row_likeness(terms, term.operands[1 - side]) == 0;
    };
    if (term.op == Op::input) return term.value == Input{Input::scalar, parameter}.packed();
    if (is_any_of(term.op, Op::sext, Op::zext, Op::trunc, Op::shl, Op::lshr, Op::ashr, Op::sdiv, Op::udiv))
        return is_multiple_of(terms, term.operands[0], parameter);
    return term.op == Op::mul && (holds(0) || holds(1));
}

/// The greatest row_likeness() of what the parameter multiplies, or of a loop's variable that it advances.
int row_likeness_beside(const Terms& terms, const std::set<TermId>& index, int parameter) {
    int most = 0;
    for (const TermId id : index) {
        const Term& term = terms[id];
        for (const int side : {0, 1}) {
            const TermId other = term.operands[1 - side];
            if (!is_any_of(term.op, Op::mul, Op::add) ||
                !is_multiple_of(terms, term.operands[side], parameter))
                continue;
            if (term.op == Op::mul)
                most = std::max(most, row_likeness(terms, other));
            else if (const LoopVariable* variable = terms.variable_of(other);
                     variable != nullptr && variable->next == id)
                most = std::max(most, 1);
        }
    }
    return most;
}

bool is_pitch_name(const std::string& name) {
    const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
    if (name.starts_with('x') ||
        std::ranges::any_of(std::array{"pixelst", "plane", "channel", "slice", "batch", "col"},
                            [&](const char* word) { return has(word) && !has("color") && !has("colour"); }))
        return false;
    return has("pitch") || has("stride") || has("linesize") || has("perrow") ||
           (name.ends_with("step") && name != "step");
}

}  // namespace

bool asks_second_id(const Summary& summary) {
    std::vector<TermId> roots;
    std::ranges::transform(summary.memory_accesses, std::back_inserter(roots), &MemoryAccess::offset);
    for (const ImageAccess& access : summary.image_accesses)
        roots.insert(roots.end(), {access.coord[0], access.coord[1]});
    return std::ranges::any_of(ingredients_of(summary.terms, roots), [&](TermId id) {
        return summary.terms[id].op == Op::work_item && summary.terms[id].value > 0;
    });
}

std::optional<int> find_pitch(const Summary& summary, int pointer) {
    std::vector<TermId> offsets;
    for (const MemoryAccess& access : summary.memory_accesses)
        if (summary.objects[access.object].parameter == pointer) offsets.push_back(access.offset);
    const std::set<TermId> index = ingredients_of(summary.terms, offsets);
    std::optional<int> pitch;
    int best = 0;
    const std::vector<Parameter>& parameters = summary.signature.parameters;
    for (int i = 0; i < std::ssize(parameters); ++i) {
        const std::string name = folded_name(parameters[i].name);
        const bool is_pitch = is_pitch_name(name);
        const bool is_width = name.ends_with("width") || name.ends_with("cols") || name == "w";
        if (!is_integer(parameters[i]) || !(is_pitch || is_width)) continue;
        // A pitch wins over a width that is as likely.
        const int likeness = row_likeness_beside(summary.terms, index, i);
        if (const int score = 2 * likeness + (is_pitch ? 1 : 0); likeness > 0 && score > best) {
            best = score;
            pitch = is_pitch ? std::optional(i) : std::nullopt;
        }
    }
    return pitch;
}

}  // namespace pixvet
