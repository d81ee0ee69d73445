#include "watch/working_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <fstream>
#include <pixvet/error.hpp>
#include <utility>

#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet::watch {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t line_at(std::string_view text, std::size_t offset) {
    return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

/// Each folder's in order, and a folder's before those of its subfolders. Hidden ones are left out, and so
/// are the copies in captures and recordings.
std::vector<fs::path> nearest_files(const fs::path& root) {
    constexpr std::size_t most_entries = 20'000;
    std::vector<fs::path> files;
    std::size_t entries = 0;
    std::error_code error;
    for (std::deque<fs::path> folders{root}; !folders.empty() && entries < most_entries;
         folders.pop_front()) {
        std::vector<fs::directory_entry> all;
        for (fs::directory_iterator at(folders.front(), error), end;
             !error && at != end && ++entries < most_entries; at.increment(error))
            if (!at->path().filename().string().starts_with('.') &&
                !(at->is_symlink(error) && at->is_directory(error)))
                all.push_back(*at);
        const auto marks_a_copy = [&](const fs::directory_entry& entry) {
            const fs::path name = entry.path().filename();
            if (folders.front() == root || (name != "check" && name != "source.json")) return false;
            std::string start(4096, 0);
            std::ifstream(entry.path()).read(start.data(), std::ssize(start));
            return start.find(name == "check" ? "pixvet check" : "\"main\":") != std::string::npos;
        };
        if (std::ranges::any_of(all, marks_a_copy)) continue;
        std::ranges::sort(all);
        for (const fs::directory_entry& entry : all) {
            if (entry.is_directory(error)) folders.push_back(entry);
            if (entry.is_regular_file(error)) files.push_back(entry);
        }
    }
    return files;
}

/// Each one's path and name. What a build has copied comes last.
std::vector<std::pair<fs::path, fs::path>> files_of_tree() {
    std::error_code error;
    const fs::path here = fs::current_path(error);
    fs::path top = here;
    while (top.has_relative_path() && !fs::exists(top / ".git", error)) top = top.parent_path();
    if (!top.has_relative_path()) top = here;
    std::vector<std::pair<fs::path, fs::path>> files;
    for (const fs::path& file : nearest_files(here))
        files.emplace_back(file.lexically_relative(here), file.lexically_relative(here));
    for (const fs::path& file : top != here ? nearest_files(top) : std::vector<fs::path>{})
        if (*file.lexically_relative(here).begin() == "..")
            files.emplace_back(file.lexically_relative(here), file.lexically_relative(top));
    std::ranges::stable_partition(files, [&](const auto& file) {
        return std::ranges::none_of(
            (here / file.first).lexically_normal().lexically_relative(top).parent_path(),
            [](const fs::path& part) { return part.string().starts_with("build"); });
    });
    return files;
}

/// Where the text has the file as whole lines.
std::size_t find_lines(std::string_view text, std::string_view piece) {
    constexpr std::size_t shortest = 32;
    const std::size_t at = piece.size() < shortest ? std::string::npos : text.find(piece);
    if (at == std::string::npos) return at;
    const std::string_view before = text.substr(0, at);
    const std::string_view after = text.substr(at + piece.size());
    return trim(before.substr(before.rfind('\n') + 1)).empty() &&
                   trim(after.substr(0, after.find('\n'))).empty()
               ? at
               : std::string::npos;
}

}  // namespace

const std::vector<WorkingTree::File>& WorkingTree::files() {
    if (files_) return *files_;
    std::int64_t room = 32 << 20;
    files_.emplace();
    const auto found = files_of_tree();
    for (const bool is_kernel : {true, false}) {
        for (const auto& [file, shown] : found) {
            const std::string kind = lower_case(file.extension().string());
            const std::string name = shown;
            const bool is_wanted = is_kernel ? is_any_of(kind, ".cl", ".ocl", ".clh", ".opencl", ".h")
                                             : is_any_of(kind, ".py", ".c", ".cc", ".cpp", ".cxx", ".hpp",
                                                         ".rs", ".java", ".cs", ".go", ".jl");
            if (!is_wanted || room < 0 || name.find_first_of("\"\\\n") != std::string::npos) continue;
            try {
                room -= std::ssize(
                    files_->emplace_back(File{name, file, read_text(file, Source::most_bytes), is_kernel})
                        .text);
            } catch (const InputError&) {
                continue;
            }
        }
    }
    return *files_;
}

std::vector<std::string> WorkingTree::files_with(std::string_view text) {
    std::vector<std::string> names;
    for (const File& file : files())
        if (file.is_kernel && file.text == text) names.push_back(file.path);
    return names;
}

void WorkingTree::trace(Source& source) {
    std::string text = replace_all(source.text, "\r\n", "\n");
    const std::string_view whole = trim(text);
    if (whole.empty() || text.find("__LINE__") != std::string::npos) return;
    const std::ptrdiff_t first_line = line_at(text, whole.data() - text.data());
    for (const File& file : files()) {
        const std::size_t at = file.text.find(whole);
        if (at == std::string::npos) continue;
        if (file.is_kernel && trim(file.text) == whole && !source.embedded.contains(file.name)) {
            source.embedded.erase(std::exchange(source.name, file.name));
            source.embedded[source.name] = {};
            source.text = file.text;
        } else {
            source.text = fmt::format("#line {} \"{}\"\n{}",
                                      std::max<std::ptrdiff_t>(line_at(file.text, at) - first_line + 1, 1),
                                      file.name, text);
        }
        return;
    }
    for (const File& file : files()) {
        const std::string_view piece = trim(file.text);
        const std::size_t at = file.is_kernel ? find_lines(text, piece) : std::string::npos;
        if (at == std::string::npos || !source.embedded.try_emplace(file.name, file.text).second) continue;
        // The lines after it keep their numbers.
        text.replace(
            at, piece.size(),
            fmt::format("#include \"{}\"{}", file.name, std::string(std::ranges::count(piece, '\n'), '\n')));
        source.text = text;
    }
}

}  // namespace pixvet::watch
