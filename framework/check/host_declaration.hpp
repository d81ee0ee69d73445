#pragma once

#include <span>
#include <string>
#include <vector>

#include "check/struct_layout.hpp"

namespace pixvet {

/// Bytes of a struct that belong to no member.
struct Padding {
    std::int64_t offset = 0;
    std::int64_t bytes = 0;
};

std::vector<Padding> padding_of(const StructLayout& layout);

/// Such as "[2][3]"; empty for a member that is no array.
std::string extents_of(const StructMember& member);

/// What a host's programmer may not expect of the layout.
std::vector<std::string> notes_on(const StructLayout& layout);

/// The same bytes in C11 and C++11, with explicit padding and an assertion of each offset. It follows the
/// declarations of the structs that it holds, which are among `all`.
std::string host_declaration(const StructLayout& layout, std::span<const StructLayout> all);

}  // namespace pixvet
