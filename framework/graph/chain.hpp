#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/registry.hpp"
#include "graph/values.hpp"

namespace pixvet {

/// The text of a chain, without comments, and the file that it is from, if any.
struct ChainText {
    std::string text;
    std::string file;
};

struct OwnReference;  // in verify/own_reference.hpp

/// A filter in a chain.
struct FilterUse {
    std::shared_ptr<const FilterEntry> entry;
    std::vector<ParamValue> values;  ///< of its parameters, in their order
    std::string text;                ///< as it was typed, without its labels
    /// The label of the image at each port, in their order. One use at most writes a label.
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::string converts_for;                 ///< of a conversion that the runner adds: the use that needs it
    std::shared_ptr<const ChainText> origin;  ///< null unless it was parsed
    Word place;                               ///< of its name there
    std::vector<bool> given;  ///< by parameter: whether the text has a value. Empty for a kernel file
    /// If it is set, this use stands for the chain that it begins, and that is held to this.
    std::shared_ptr<const OwnReference> own_reference;

    bool has_reference() const { return own_reference || entry->has_reference(); }
    const Filter& filter() const { return *entry->filter; }
    const FilterMembers& members() const { return members_of(filter()); }

    /// Throws as call_filter() does, and InputError for an output of no size or beyond the limit.
    Stage stage(const std::vector<ImageInfo>& input_infos) const;

    /// Makes a call to the filter's own code, as call_filter() does, and marks this use in a refusal.
    void call(std::string_view what, const std::function<void()>& work) const;
};

/// Each use comes after those whose outputs it reads. Any one use is a chain too.
using Chain = std::vector<FilterUse>;

/// Throws InputError, with a caret under the place and a suggestion. Files are looked for from `folder`. The
/// text "@FILE" stands for that graph file's, whose own files are looked for from its folder.
Chain parse_chain(std::string_view text, const Registry& registry = Registry::global(),
                  const std::filesystem::path& folder = {});

/// One filter with its values, between those labels. Throws as parse_chain() does.
FilterUse linked_use(const std::string& text, std::vector<std::string> inputs,
                     std::vector<std::string> outputs);

/// How many uses read the label.
std::ptrdiff_t count_readers(const Chain& chain, const std::string& label);

/// Whether pixvet has made the label up. Such a one is no end of a chain, even if nothing reads it.
inline bool is_hidden(std::string_view label) {
    return label.starts_with('#');
}

/// The labels that no use writes, and those that none reads. "in" and "out" come first.
std::vector<std::string> inputs_of(const Chain& chain);
std::vector<std::string> outputs_of(const Chain& chain);

/// Throws an InputError with a caret under a label of the chain, or under the filter whose port it names.
[[noreturn]] void reject_label(const Chain& chain, const std::string& label, std::string_view message,
                               std::string_view help);

}  // namespace pixvet
