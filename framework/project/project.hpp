#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "check/program.hpp"

// pixvet.toml, which docs/projects.md describes.

namespace pixvet {

enum class RuleSwitch { off, warning, error };

/// What a project says of one file. Paths start from the working folder.
struct FileSettings {
    std::filesystem::path folder;  ///< the project's, from which the paths in `options` and `variants` start
    std::vector<std::string> options;  ///< as clBuildProgram takes them
    std::vector<std::string> variants;
    std::vector<std::string> preludes;
    std::vector<GivenContract> contracts;
    std::map<Rule, RuleSwitch> rules;

    /// Adds the options, with one variant's, and the preludes and contracts.
    void apply(const std::string& variant, Source& source) const;
};

class Project {
public:
    static constexpr const char* file_name = "pixvet.toml";

    /// The project of that folder or of the nearest above it, or else an empty one. Throws InputError.
    static Project around(const std::filesystem::path& folder);
    static Project of_file(const std::filesystem::path& file) { return around(file.parent_path()); }

    const std::filesystem::path& folder() const { return folder_; }
    const std::optional<std::filesystem::path>& baseline() const { return baseline_; }

    /// Its sources below a folder, in order.
    std::vector<std::string> files_below(const std::filesystem::path& folder) const;
    FileSettings settings_of(const std::filesystem::path& file) const;
    /// Those of all its files.
    std::vector<GivenContract> contracts() const;

private:
    struct Section {
        std::vector<std::string> patterns;  ///< none for all files
        FileSettings settings;
    };

    bool matches(const std::vector<std::string>& patterns, const std::filesystem::path& file) const;
    void read(const std::filesystem::path& file);

    std::filesystem::path folder_;
    std::vector<std::string> files_{"*.cl"};
    std::vector<std::string> excluded_;
    std::optional<std::filesystem::path> baseline_;
    std::vector<Section> sections_;
};

}  // namespace pixvet
