#include "jobs/batch/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const fs::path& name) {
    return name.native().starts_with('.');
}

bool is_skipped(const fs::path& folder, const FolderRules& rules) {
    const fs::path identity = identity_of(folder);
    return std::ranges::any_of(rules.skipped,
                               [&](const fs::path& one) { return identity_of(one) == identity; });
}

void add_folder(const fs::path& folder, const fs::path& below, const FolderRules& rules, FoundInputs& found) {
    std::error_code error;
    std::error_code ignored;
    std::vector<fs::path> subfolders;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const fs::path name = entry->path().filename();
        if (is_hidden(name)) continue;
        if (entry->is_directory(ignored)) {
            if (!entry->is_symlink(ignored) && !is_skipped(entry->path(), rules)) subfolders.push_back(name);
        } else if (rules.is_picture(entry->path()) && !entry->is_other(ignored)) {
            found.files.push_back({entry->path().string(), below.string()});
        } else {
            ++found.other_files;
        }
    }
    if (error) throw InputError(fmt::format("cannot list '{}': {}", folder.string(), error.message()));
    if (!rules.recursive)
        found.subfolders += subfolders.size();
    else
        for (const fs::path& name : subfolders) add_folder(folder / name, below / name, rules, found);
}

std::string own_folder(const fs::path& file) {
    fs::path folder;
    for (const fs::path& part : file.lexically_normal().relative_path().parent_path())
        if (part != "..") folder /= part;
    return folder.string();
}

/// The blanks around a name are a part of it only if there is such a file.
std::string_view name_on(std::string_view line) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::string_view bare = trim(line);
    std::error_code ignored;
    for (const std::string_view name : {line, line.substr(0, line.find_last_not_of(" \t\r") + 1)})
        if (name != bare && fs::exists(fs::symlink_status(name, ignored))) return name;
    return bare;
}

}  // namespace

FoundInputs find_inputs(const std::vector<std::string>& names, const FolderRules& rules) {
    FoundInputs found;
    for (const std::string& name : names) {
        std::error_code ignored;
        if (name == "-" || !fs::is_directory(name, ignored)) {
            found.files.push_back({name, own_folder(name)});
            continue;
        }
        const auto before = std::ssize(found.files);
        add_folder(found.folders.emplace_back(name), {}, rules, found);
        std::ranges::sort(found.files.begin() + before, found.files.end(), {}, &BatchInput::path);
    }
    return found;
}

bool would_be_found(const fs::path& file, const std::vector<fs::path>& folders, const FolderRules& rules) {
    if (is_hidden(file.filename()) || !rules.is_picture(file)) return false;
    std::error_code ignored;
    fs::path folder = identity_of(fs::absolute(file, ignored).parent_path());
    for (;; folder = folder.parent_path()) {
        if (std::ranges::any_of(folders, [&](const fs::path& one) { return identity_of(one) == folder; }))
            return true;
        if (!rules.recursive || !folder.has_relative_path() || is_hidden(folder.filename()) ||
            is_skipped(folder, rules))
            return false;
    }
}

std::vector<std::string> names_in_list(std::string_view bytes) {
    const std::string text = text_of_file(bytes);
    const char separator = text.find('\0') != std::string::npos ? '\0' : '\n';
    std::vector<std::string> names;
    for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
        end = std::min(text.find(separator, at), text.size());
        std::string_view name = std::string_view(text).substr(at, end - at);
        if (separator == '\n') name = name_on(name);
        if (!trim(name).empty()) names.emplace_back(name == "-" ? "./-" : name);
    }
    return names;
}

}  // namespace pixvet
