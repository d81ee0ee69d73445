#include "jobs/labelled_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "graph/chain_syntax.hpp"
#include "graph/measured.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

using EndFiles = std::vector<std::optional<std::string>>;

/// Gives the file of LABEL=FILE to its label. Returns false if there is no such label.
bool assign(const std::string& value, const std::vector<std::string>& labels, EndFiles& files) {
    const std::size_t equals = value.find('=');
    const auto label = std::ranges::find(labels, value.substr(0, equals));
    if (equals == std::string::npos || label == labels.end()) return false;
    std::optional<std::string>& file = files[label - labels.begin()];
    if (file) throw InputError(fmt::format("[{}] is given two files", *label));
    file = value.substr(equals + 1);
    return true;
}

InputError unknown_label(const std::string& value, const std::vector<std::string>& labels,
                         const std::string& kind) {
    const std::string label = value.substr(0, value.find('='));
    return InputError(
        label == value || !is_label(label)
            ? fmt::format("'{}' needs a label, as in LABEL=FILE: {}", value,
                          suggest("", labels, "chain's " + kind + "s"))
            : fmt::format("the chain has no {} [{}]: {}", kind, label, suggest(label, labels, kind + "s")));
}

}  // namespace

EndFiles match_inputs(const Chain& chain, const std::vector<std::string>& with, bool has_input) {
    const std::vector<std::string> labels = inputs_of(chain);
    EndFiles files(labels.size());
    for (const std::string& value : with)
        if (!assign(value, labels, files)) throw unknown_label(value, labels, "input");
    const auto main = std::ranges::find(files, std::optional<std::string>());
    if (has_input && labels.empty()) throw InputError("the chain makes its own pictures, so leave INPUT out");
    if (has_input && main == files.end())
        throw InputError("--with feeds every input of the chain, so none is left for INPUT");
    if (!has_input && main != files.end())
        throw InputError(
            "INPUT is required, since the chain reads a picture\n  help: see 'pixvet run --help'");
    if (main == files.end()) return files;
    if (const auto other = std::find(main + 1, files.end(), std::nullopt); other != files.end()) {
        const std::string& label = labels[other - files.begin()];
        reject_label(chain, label, fmt::format("nothing feeds the chain's input [{}]", label),
                     fmt::format("add --with {}=FILE", label));
    }
    return files;
}

std::vector<std::string> match_outputs(Chain& chain, const std::vector<std::string>& outputs) {
    for (const std::string& value : outputs)
        if (const std::size_t equals = value.find('='); equals != std::string::npos)
            make_output(chain, value.substr(0, equals));
    const std::vector<std::string> labels = outputs_of(chain);
    EndFiles files(labels.size());
    std::vector<std::string> plain;
    for (const std::string& value : outputs)
        if (!assign(value, labels, files)) plain.push_back(value);
    // One that only looks as if it had a label is the likeliest slip.
    std::ranges::stable_partition(
        plain, [](const std::string& value) { return value.find('=') == std::string::npos; });
    for (const std::string& value : plain) {
        const auto free = std::ranges::find(files, std::optional<std::string>());
        if (free == files.end() || &value != plain.data()) throw unknown_label(value, labels, "output");
        *free = value;
    }
    const std::vector<ValuePort> values = value_ports(chain);
    const bool only_measures = !values.empty() && std::ranges::all_of(outputs, [&](const std::string& value) {
        return std::ranges::count(values, value.substr(0, value.find('=')), &ValuePort::name) > 0;
    });
    if (outputs.empty() && values.empty())
        throw InputError(
            "--output is required, since the chain measures nothing\n  help: see 'pixvet run --help'");
    std::vector<std::string> matched;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const std::string& label = labels[i];
        if (files[i])
            matched.push_back(*files[i]);
        else if (only_measures || std::ranges::count(values, label, &ValuePort::name) > 0)
            drop_output(chain, label);
        else
            reject_label(chain, label, fmt::format("the chain's output [{}] goes nowhere", label),
                         fmt::format("add -o {}=FILE", label));
    }
    return matched;
}

}  // namespace pixvet
