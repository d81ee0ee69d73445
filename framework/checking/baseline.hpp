#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <pixvet/diagnostic.hpp>
#include <set>

namespace pixvet {

/// Gives findings their fingerprints, and knows those that a file accepts.
class Baseline {
public:
    /// With no file it accepts nothing. If it `is_updated`, it accepts everything, and the file need not
    /// exist. Throws InputError.
    Baseline(std::optional<std::filesystem::path> file, bool is_updated);

    /// Makes a note of a finding that is accepted. `source` is the kernel's file, or empty if it has none.
    void mark(const std::string& source, const std::string& kernel, Diagnostic& finding);

    /// If it is updated, writes what was marked. It keeps the file's entries of the kernels that were not
    /// examined.
    void save(const std::function<bool(const std::filesystem::path& source, const std::string& kernel)>&
                  was_examined) const;

private:
    struct Entry {
        std::string file;  ///< from the baseline's folder
        std::string kernel;
        std::string rule;
        std::string text;
        std::string fingerprint;
        auto operator<=>(const Entry&) const = default;
    };

    std::optional<std::filesystem::path> file_;
    bool is_updated_;
    std::vector<Entry> stored_;
    std::set<std::array<std::string, 2>> accepted_;  // files and fingerprints
    std::set<Entry> marked_;
    std::map<std::array<std::string, 2>, std::vector<std::string>>
        places_;  // of a source's findings that read alike
};

}  // namespace pixvet
