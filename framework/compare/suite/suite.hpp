#pragma once

#include <filesystem>
#include <map>
#include <pixvet/compare.hpp>

#include "support/option_text.hpp"

namespace pixvet {

/// Its paths lead from the current folder.
struct Case {
    /// `values` is a JSON file of all that the chain measures. A `recording` is one of a launch, and has no
    /// chain.
    enum Against { file, values, recording, opencv, device, other_chain };

    std::string name;
    std::string group;  ///< the name that the suite gives, before a pattern's files are told apart
    std::filesystem::path input;
    std::map<std::string, std::filesystem::path> with;  ///< further inputs, by label
    ReadOptions read;                                   ///< of the inputs, without the limit of pixels
    std::string chain;
    bool optimize = true;
    Against against = file;
    std::string reference;  ///< the file, the device or the chain
    std::string output;     ///< the label that a file is compared with; the first if empty
    Thresholds thresholds;  ///< without the mask
    bool inherits_max_diff = false;
    std::filesystem::path mask;
    /// Why updating must leave the file alone; empty if it need not.
    std::string keeps_reference;

    bool has_reference_file() const { return against == file || against == values || against == recording; }
};

/// Throws InputError if the case has inherited a `max_diff` that would let any numbers of that type pass.
void require_own_limit(const Case& test, const Thresholds& limits, SampleType type);

struct Suite {
    std::filesystem::path folder;  ///< which the paths in its chains start from
    std::vector<Case> cases;
    /// Files that a pattern's reference would name, but whose input is gone.
    std::vector<std::filesystem::path> orphans;
};

/// Loads the suite's plugins too. Throws InputError, with the line. It opens no image: a pattern that matches
/// no file stays, as the input of one case.
Suite load_suite(const std::filesystem::path& file);

/// The cases with those names or groups, or that match those patterns, in the suite's order; all if there are
/// no names. Throws InputError if that leaves none, or one of the names selects none.
std::vector<const Case*> select_cases(const Suite& suite, const std::vector<std::string>& names);

}  // namespace pixvet
