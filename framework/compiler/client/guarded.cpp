#include "compiler/client/guarded.hpp"

#include <stdexcept>

#include "check/model/evaluate.hpp"
#include "check/obligations.hpp"

namespace pixvet {

AccessCounts count_accesses(const Summary& summary) {
    return {summary.image_accesses.size(), summary.memory_accesses.size(), summary.subscripts.size()};
}

std::vector<std::string> guard_values(const Signature& signature, const Launch& launch) {
    std::vector<std::string> values;
    const auto add = [&](const auto& value) {
        values.emplace_back(reinterpret_cast<const char*>(&value), sizeof value);
    };
    for (const Parameter& parameter : signature.parameters) {
        if (parameter.kind == Parameter::image) add(launch.find<ImageArgument>(parameter.name)->size.value());
        if (parameter.kind == Parameter::buffer) add(launch.find<BufferArgument>(parameter.name)->bytes);
        if (parameter.kind == Parameter::sampler) add(flags_of(*launch.find<Sampler>(parameter.name)));
    }
    return values;
}

Diagnostic diagnose(const GuardRecord& record, const RuntimeGuard& guard, const Summary& summary,
                    const Launch& launch) {
    const ProofObligations obligations(summary);
    for (const Hazard& hazard : obligations.hazards()) {
        if (hazard.guard != guard || (hazard.rule == Rule::misaligned_access) != record.is_misaligned())
            continue;
        Answer answer{Answer::certain};
        for (int axis = 0; axis < 3; ++axis)
            answer.item[axis] = record.global_id[axis] - launch.range->offset[axis];
        // A record's values are those that the hazard shows.
        for (const TermId shown : hazard.questions[0].shown) {
            const std::uint64_t bits = record.values.at(answer.values.size());
            const Type type = obligations.terms()[shown].type;
            answer.values.push_back(type == bool1 ? Range::boolean(bits == 0, bits != 0)
                                                  : decode(bits, type));
        }
        return report_fault(hazard, answer, obligations.terms(), summary.signature, launch);
    }
    throw std::logic_error("a guard is for no hazard");
}

}  // namespace pixvet
