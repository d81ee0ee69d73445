#include "verify/reference_chain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graph/filter_call.hpp"
#include "runtime/pipeline.hpp"

namespace pixvet {

std::vector<Image> run_as_reference(Runner& runner, const Chain& reference,
                                    const std::vector<const Image*>& inputs) try {
    return run_once(runner, reference, inputs, {.optimize = false, .keeps_stages = false});
} catch (const RefusedError& error) {
    if (std::ranges::count(error.diagnostics(), Rule::contract_violation, &Diagnostic::rule) > 0)
        throw FilterDeclined(error.what());
    throw InputError(fmt::format("the reference cannot run: {}", error.what()));
}

}  // namespace pixvet
