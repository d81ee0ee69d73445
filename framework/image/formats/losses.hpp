#pragma once

#include <set>
#include <string>
#include <string_view>

namespace pixvet {

/// The phrases of RowReader::unwritable(), each once.
using Losses = std::set<std::string>;

/// Annotations hold one set of a kind of data, though a file may have more.
inline void keep_first(std::string& first, std::string_view data, const std::string& kind, Losses& lost) {
    if (first.empty()) first = data;
    if (first != data) lost.insert("its second set of " + kind + " data");
}

}  // namespace pixvet
