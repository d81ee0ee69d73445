#include "support/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <vector>

#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> lines_of_file(const fs::path& path) {
    std::vector<std::string> lines;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
}

bool lists_memory(std::string_view controllers) {
    return std::ranges::count(split(controllers, ","), "memory") > 0;
}

/// From lines of ID:CONTROLLERS:PATH, where version 2 has no controllers; see cgroups(7).
std::optional<fs::path> own_cgroup(const std::vector<std::string>& lines, bool is_unified) {
    for (const std::string& line : lines) {
        const std::size_t first = line.find(':') + 1;
        const std::size_t second = line.find(':', first);
        if (second == std::string::npos) continue;
        const std::string controllers = line.substr(first, second - first);
        if (is_unified ? controllers.empty() : lists_memory(controllers)) return line.substr(second + 1);
    }
    return std::nullopt;
}

fs::path mount_path(std::string_view field) {
    return replace_all(replace_all(std::string(field), "\\040", " "), "\\134", "\\");
}

}  // namespace

std::optional<std::int64_t> cgroup_memory_limit(const fs::path& root) {
    constexpr std::int64_t unlimited = std::int64_t{1} << 62;  // version 1 has no word for it
    std::int64_t least = unlimited;
    const std::vector<std::string> groups = lines_of_file(root / "proc/self/cgroup");
    for (const std::string& line : lines_of_file(root / "proc/self/mountinfo")) {
        // ID PARENT DEVICE ROOT PLACE ... - TYPE SOURCE OPTIONS; see proc(5).
        if (line.find(" - cgroup") == std::string::npos) continue;
        const std::vector<std::string_view> fields = split(line, " ");
        if (fields.size() < 10) continue;
        const bool is_unified = fields[fields.size() - 3] == "cgroup2";
        const std::optional<fs::path> group = own_cgroup(groups, is_unified);
        if (!group || (!is_unified && !lists_memory(fields.back()))) continue;

        const auto lower_to = [&](const fs::path& file) {
            for (const std::string& text : lines_of_file(file))
                least = std::min(least, parse_number<std::int64_t>(text).value_or(unlimited));
        };
        // A container sees only a part of the tree.
        const fs::path below = group->lexically_relative(mount_path(fields[3]));
        if (below.empty() || *below.begin() == "..") continue;
        fs::path folder = root / mount_path(fields[4]).relative_path();
        for (const fs::path& step : "." / below) {
            folder /= step;
            lower_to(folder / (is_unified ? "memory.max" : "memory.limit_in_bytes"));
            if (is_unified) lower_to(folder / "memory.high");
        }
    }
    return least < unlimited ? std::optional(least) : std::nullopt;
}

}  // namespace pixvet
