#pragma once

#include <filesystem>
#include <pixvet/error.hpp>

#include "graph/chain_syntax.hpp"
#include "graph/kernel_file/options.hpp"

namespace pixvet {

/// The values of one use of a file filter. Each is taken once, so a name that is both an option's and a
/// parameter's goes to whichever asks first. The functions throw InputError, with a caret.
class GivenValues {
public:
    /// All that is referred to must outlive this.
    GivenValues(std::string_view chain, const FilterSyntax& syntax, const FileFilter& filter,
                std::filesystem::path folder = {});

    const FileFilter& filter() const { return filter_; }
    /// Paths start from it.
    const std::filesystem::path& folder() const { return folder_; }

    std::optional<Word> option(const std::string& name);
    std::vector<Word> repeated_option(const std::string& name);
    std::optional<Word> parameter(const std::string& name);
    /// Whether there is a value for it, or for one of its members.
    bool has_parameter(const std::string& name) const;

    /// How many labels stand before the filter.
    std::size_t input_labels() const { return syntax_.inputs.size(); }

    /// The name of the first value that nothing has taken.
    std::optional<Word> leftover() const;

    [[noreturn]] void reject(const Word& place, std::string_view message, std::string_view help) const;
    /// Marks the filter's name.
    [[noreturn]] void reject(std::string_view message, std::string_view help) const;

    /// Returns `parse` of the value's text, and marks the value if that throws.
    template <class Parse>
    auto read(const Word& value, std::string_view help, Parse parse) const {
        if (value.text.empty()) reject(value, "a value is missing here", help);
        try {
            return parse(value.text);
        } catch (const InputError& error) {
            reject(value, error.what(), help);
        }
    }

private:
    struct Value {
        Word name;  ///< as it was typed; at the value's place if it was not
        std::string key;
        Word word;
        bool is_taken = false;
    };

    std::vector<Value*> take(const std::string& prefix, const std::string& name);
    std::optional<Word> take_one(const std::string& prefix, const std::string& name);

    std::string_view chain_;
    const FilterSyntax& syntax_;
    const FileFilter& filter_;
    std::filesystem::path folder_;
    std::vector<Value> values_;
};

}  // namespace pixvet
