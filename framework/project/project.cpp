#include "project/project.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "check/build_options.hpp"
#include "project/document.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

constexpr int project_version = 1;

class SettingsReader {
public:
    SettingsReader(const Document& document, fs::path file) : document_(document), file_(std::move(file)) {}

    /// The table may also have the `others`.
    FileSettings read(const toml::table& table, std::vector<std::string> others) const {
        for (const char* key : {"options", "variants", "prelude", "require", "rules"})
            others.emplace_back(key);
        document_.allow_only(table, others);
        FileSettings settings{.options = options(table, "options"), .variants = options(table, "variants")};
        for (const std::string& prelude : texts(table, "prelude"))
            settings.preludes.push_back((file_.parent_path() / prelude).lexically_normal());
        if (const toml::node* contracts = table.get("require"))
            for (const auto& [kernel, stated] : document_.table(*contracts, "require"))
                add_contracts(std::string(kernel.str()), stated, settings);
        if (const toml::node* rules = table.get("rules"))
            for (const auto& [name, level] : document_.table(*rules, "rules"))
                settings.rules[rule(name)] = rule_switch(level, name);
        return settings;
    }

    std::vector<std::string> texts(const toml::table& table, const char* key) const {
        const toml::node* value = table.get(key);
        return value != nullptr ? document_.texts(*value, key) : std::vector<std::string>{};
    }

private:
    /// An empty one is a build with no more options.
    std::vector<std::string> options(const toml::table& table, const char* key) const {
        std::vector<std::string> all;
        const auto add = [&](const toml::node& value) {
            all.push_back(value.is_string() && value.as_string()->get().empty() ? ""
                                                                                : document_.text(value, key));
            try {
                Source trial;
                apply_build_options(all.back(), trial);
            } catch (const InputError& error) {
                document_.reject(value.source(), error.what());
            }
        };
        if (const toml::array* list = table.get_as<toml::array>(key))
            std::ranges::for_each(*list, add);
        else if (const toml::node* value = table.get(key))
            add(*value);
        return all;
    }

    void add_contracts(const std::string& kernel, const toml::node& stated, FileSettings& settings) const {
        const auto add = [&](const toml::node& value) {
            const auto [line, column] = value.source().begin;
            settings.contracts.push_back(
                {kernel,
                 document_.text(value, kernel),
                 {file_.string(), static_cast<int>(line), static_cast<int>(column)}});
        };
        if (const toml::array* list = stated.as_array())
            std::ranges::for_each(*list, add);
        else
            add(stated);
    }

    Rule rule(const toml::key& name) const {
        std::vector<std::string> names;
        for (const Rule one : all_rules()) {
            if (to_string(one) == name.str()) return one;
            names.emplace_back(to_string(one));
        }
        document_.reject(name.source(), fmt::format("there is no rule '{}'", name.str()),
                         suggest(name.str(), names, "rules"));
    }

    RuleSwitch rule_switch(const toml::node& value, const toml::key& name) const {
        const std::vector<std::string> words{"off", "warning", "error"};
        const auto word = std::ranges::find(words, value.value_or(std::string()));
        if (word == words.end())
            document_.reject(value.source(),
                             fmt::format(R"('{}' takes "off", "warning" or "error")", name.str()));
        return static_cast<RuleSwitch>(word - words.begin());
    }

    const Document& document_;
    fs::path file_;
};

}  // namespace

void FileSettings::apply(const std::string& variant, Source& source) const {
    const std::size_t folders = source.include_folders.size();
    source.preludes.insert(source.preludes.end(), preludes.begin(), preludes.end());
    const std::size_t files = source.preludes.size();
    for (const std::string& text : options) apply_build_options(text, source);
    if (!variant.empty()) apply_build_options(variant, source);
    for (const std::span<std::string> paths :
         {std::span(source.include_folders).subspan(folders), std::span(source.preludes).subspan(files)})
        for (std::string& path : paths) path = (folder / path).lexically_normal();
    source.contracts = contracts;
}

Project Project::around(const fs::path& folder) {
    Project project;
    project.folder_ = folder.empty() ? "." : folder;
    std::error_code ignored;
    for (fs::path place = identity_of(project.folder_);; place = place.parent_path()) {
        if (fs::is_regular_file(place / file_name, ignored)) {
            project.folder_ = folder.is_absolute() ? place : fs::proximate(place, ignored);
            project.read((project.folder_ / file_name).lexically_normal());
            return project;
        }
        if (!place.has_relative_path()) return project;
    }
}

void Project::read(const fs::path& file) {
    const Document document(file);
    const SettingsReader reader(document, file);
    const toml::table& root = document.root();
    if (const toml::node* version = root.get("version");
        version != nullptr && document.number(*version, "version") != project_version)
        document.reject(version->source(),
                        fmt::format("this pixvet reads projects of version {}", project_version));
    sections_.push_back({{}, reader.read(root, {"version", "files", "exclude", "baseline", "file"})});
    if (root.contains("files")) files_ = reader.texts(root, "files");
    excluded_ = reader.texts(root, "exclude");
    if (const toml::node* value = root.get("baseline")) {
        const fs::path path = document.text(*value, "baseline");
        if (!stays_below(path))
            document.reject(value->source(), "the baseline is a file in the project's folder, or below it");
        baseline_ = (folder_ / path).lexically_normal();
    }
    const toml::node* files = root.get("file");
    if (files == nullptr) return;
    if (!files->is_array_of_tables())
        document.reject(files->source(), "write [[file]] before the settings of each file");
    for (const toml::node& item : *files->as_array()) {
        sections_.push_back(
            {reader.texts(*item.as_table(), "path"), reader.read(*item.as_table(), {"path"})});
        if (sections_.back().patterns.empty()) document.reject(item.source(), "this [[file]] needs a 'path'");
    }
}

bool Project::matches(const std::vector<std::string>& patterns, const fs::path& file) const {
    const fs::path place = identity_of(file.has_parent_path() ? file.parent_path() : ".") / file.filename();
    const std::string path = place.lexically_relative(identity_of(folder_));
    return std::ranges::any_of(patterns, [&](const std::string& written) {
        std::string pattern = replace_all(fs::path(written).lexically_normal(), "**/", "*");
        if (pattern.ends_with('/')) pattern.pop_back();
        return pattern == path || fnmatch(pattern.c_str(), path.c_str(), FNM_LEADING_DIR) == 0;
    });
}

std::vector<std::string> Project::files_below(const fs::path& folder) const {
    std::vector<std::string> found;
    std::error_code error;
    for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
        std::error_code ignored;
        if (at->path().filename().string().starts_with('.') || matches(excluded_, at->path()))
            at.disable_recursion_pending();
        else if (!at->is_directory(ignored) && matches(files_, at->path()))
            found.push_back(at->path().lexically_normal());
    }
    if (error) throw InputError(fmt::format("cannot list all of '{}': {}", folder.string(), error.message()));
    std::ranges::sort(found);
    return found;
}

FileSettings Project::settings_of(const fs::path& file) const {
    FileSettings all{folder_};
    for (const auto& [patterns, own] : sections_) {
        if (!patterns.empty() && !matches(patterns, file)) continue;
        std::ranges::copy(own.options, std::back_inserter(all.options));
        std::ranges::copy(own.preludes, std::back_inserter(all.preludes));
        std::ranges::copy(own.contracts, std::back_inserter(all.contracts));
        if (!own.variants.empty()) all.variants = own.variants;
        for (const auto& [rule, level] : own.rules) all.rules[rule] = level;
    }
    return all;
}

std::vector<GivenContract> Project::contracts() const {
    std::vector<GivenContract> all;
    for (const Section& section : sections_)
        std::ranges::copy(section.settings.contracts, std::back_inserter(all));
    return all;
}

}  // namespace pixvet
