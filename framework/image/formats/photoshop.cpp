// A resource is a signature, a number, a name after its length, and data after theirs. The last two are
// padded to even lengths.

#include "image/formats/photoshop.hpp"

#include <array>

#include "image/formats/byte_cursor.hpp"

namespace pixvet {

std::string without_photoshop_thumbnails(std::string_view resources) {
    constexpr std::array outdated = {1033U, 1036U, 1058U, 1059U, 1060U};
    constexpr std::array signatures = {"8BIM", "PHUT", "AgHg", "DCSR", "MeSa"};
    std::string kept;
    while (resources.size() >= 12 && std::ranges::count(signatures, resources.substr(0, 4)) > 0) {
        ByteCursor at(resources, 4);
        const std::uint32_t number = at.big_endian(2);
        const std::size_t data = 12 + (at.byte() & ~1U);
        if (data > resources.size()) break;
        const std::size_t length = ByteCursor(resources, data - 4).big_endian(4);
        const std::string_view resource = resources.substr(0, data + length + length % 2);
        if (std::ranges::count(outdated, number) == 0) kept += resource;
        resources.remove_prefix(resource.size());
    }
    return kept.append(resources);
}

}  // namespace pixvet
