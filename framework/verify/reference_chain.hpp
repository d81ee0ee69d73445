#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "graph/chain.hpp"
#include "support/text.hpp"

namespace pixvet {

class Runner;

/// What a chain takes, in the order of its inputs, from what there is for each of the labels. Throws
/// InputError.
template <class T>
std::vector<T> in_order_of(const Chain& chain, const std::vector<std::string>& labels,
                           const std::vector<T>& given) {
    std::vector<T> ordered;
    for (const std::string& label : inputs_of(chain)) {
        const auto at = std::ranges::find(labels, label);
        if (at == labels.end())
            throw InputError(fmt::format("the reference reads [{}], and the chain does not: {}", label,
                                         suggest(label, labels, "inputs")));
        ordered.push_back(given.at(at - labels.begin()));
    }
    return ordered;
}

/// The outputs of a chain that is a reference, with its kernels as they are written. Throws as a Pipeline
/// does, but InputError for a refusal.
std::vector<Image> run_as_reference(Runner& runner, const Chain& reference,
                                    const std::vector<const Image*>& inputs);

}  // namespace pixvet
