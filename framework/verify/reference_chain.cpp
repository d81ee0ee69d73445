#include "verify/reference_chain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graph/filter_call.hpp"
#include "runtime/pipeline.hpp"
#include "support/text.hpp"

namespace pixvet {

void require_one_output(const Chain& chain, std::string_view role) {
    if (const std::vector<std::string> labels = outputs_of(chain); labels.size() != 1)
        throw InputError(
            fmt::format("{} must have one output, and it has {}", role, join_words(labels, "and")));
}

std::vector<const Image*> inputs_for(const Chain& reference, const std::vector<std::string>& labels,
                                     const std::vector<const Image*>& images) {
    std::vector<const Image*> inputs;
    for (const std::string& label : inputs_of(reference)) {
        const auto at = std::ranges::find(labels, label);
        if (at == labels.end())
            throw InputError(fmt::format("the reference reads [{}], and the chain does not: {}", label,
                                         suggest(label, labels, "inputs")));
        inputs.push_back(images.at(at - labels.begin()));
    }
    return inputs;
}

Image run_as_reference(Runner& runner, const Chain& reference, const std::vector<const Image*>& inputs) try {
    require_one_output(reference, "a reference");
    return std::move(run_once(runner, reference, inputs, {.optimize = false, .keeps_stages = false}).at(0));
} catch (const RefusedError& error) {
    if (std::ranges::count(error.diagnostics(), Rule::contract_violation, &Diagnostic::rule) > 0)
        throw FilterDeclined(error.what());
    throw InputError(fmt::format("the reference cannot run: {}", error.what()));
}

}  // namespace pixvet
