#include "compiler/frontend/source_lines.hpp"

#include <algorithm>
#include <ranges>

namespace pixvet {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string plain_name(std::string_view file) {
    while (file.starts_with("./")) file.remove_prefix(2);
    return std::string(file);
}

}  // namespace

void SourceLines::add_file(std::string_view name, std::string_view text) {
    const auto [file, is_new] = files_.try_emplace(plain_name(name));
    if (!is_new) return;
    stretches_[file->first].push_back({file->first});
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        file->second.lines.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    }
}

void SourceLines::rename(std::string_view file, int from, std::string_view name, int line) {
    const auto known = files_.find(plain_name(file));
    if (known == files_.end()) return;
    std::vector<int>& starts = known->second.renamed_from;
    if (!starts.empty() && starts.back() >= from) return;  // the file is included again
    starts.push_back(from);
    stretches_[plain_name(name)].push_back({known->first, from, line});
}

/// Where two lines have one name and number, the later is taken.
const std::string* SourceLines::find(const std::string& name, int line) const {
    const auto named = stretches_.find(name);
    if (named == stretches_.end()) return nullptr;
    for (const Stretch& stretch : std::views::reverse(named->second)) {
        const File& file = files_.at(stretch.file);
        const std::int64_t actual = std::int64_t{line} - stretch.line + stretch.from;
        const auto next = std::ranges::upper_bound(file.renamed_from, stretch.from);
        const std::int64_t end = next == file.renamed_from.end() ? std::ssize(file.lines) + 1 : *next - 1;
        if (actual >= stretch.from && actual < end && actual <= std::ssize(file.lines))
            return &file.lines[actual - 1];
    }
    return nullptr;
}

Location SourceLines::locate(std::string_view file, int line, int column) const {
    constexpr std::size_t longest_shown = 400;
    Location where{plain_name(file), line, column};
    const std::string* text = find(where.file, line);
    if (text == nullptr) return where;
    std::string_view shown = *text;
    if (line == 1 && shown.starts_with(byte_order_mark)) {
        shown.remove_prefix(byte_order_mark.size());
        where.column = std::max(column - static_cast<int>(byte_order_mark.size()), 1);
    }
    if (shown.size() <= longest_shown) where.text = shown;
    return where;
}

}  // namespace pixvet
