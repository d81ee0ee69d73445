#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/engine.hpp>
#include <vector>

#include "support/text.hpp"

// These throw InputError. `kind` is "input" or "output".

namespace pixvet {

template <class T>
std::vector<T> in_order(const ByLabel<T>& given, const std::vector<std::string>& labels,
                        const std::string& kind) {
    for (const auto& [label, value] : given)
        if (std::ranges::count(labels, label) == 0)
            throw InputError(
                fmt::format("the chain has no {} [{}]: {}", kind, label, suggest(label, labels, kind + "s")));
    std::vector<T> values;
    for (const std::string& label : labels) {
        if (!given.contains(label))
            throw InputError(fmt::format("nothing is given for the chain's {} [{}]", kind, label));
        values.push_back(given.at(label));
    }
    return values;
}

inline void require_one(const std::vector<std::string>& labels, const char* kind) {
    if (labels.empty()) throw InputError("the chain has no input: prepare it with prepare_graph()");
    if (labels.size() != 1)
        throw InputError(fmt::format("the chain has the {}s {}, so each must be given by its label", kind,
                                     join_words(labels, "and")));
}

}  // namespace pixvet
