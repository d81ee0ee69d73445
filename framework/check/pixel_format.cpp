#include "check/pixel_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <pixvet/error.hpp>

#include "support/text.hpp"

namespace pixvet {
namespace {

/// The last two are a chain's layouts, which a device holds in four channels.
constexpr std::array orders{std::pair{ChannelOrder::r, "r"},       std::pair{ChannelOrder::rg, "rg"},
                            std::pair{ChannelOrder::rgba, "rgba"}, std::pair{ChannelOrder::bgra, "bgra"},
                            std::pair{ChannelOrder::rgba, "ra"},   std::pair{ChannelOrder::rgba, "rgb"}};

constexpr std::array types{
    std::pair{ChannelType::unorm8, "8"},       std::pair{ChannelType::unorm16, "16"},
    std::pair{ChannelType::snorm8, "8_snorm"}, std::pair{ChannelType::snorm16, "16_snorm"},
    std::pair{ChannelType::sint8, "8i"},       std::pair{ChannelType::sint16, "16i"},
    std::pair{ChannelType::sint32, "32i"},     std::pair{ChannelType::uint8, "8ui"},
    std::pair{ChannelType::uint16, "16ui"},    std::pair{ChannelType::uint32, "32ui"},
    std::pair{ChannelType::half, "16f"},       std::pair{ChannelType::single, "32f"}};

}  // namespace

std::string to_string(PixelFormat format) {
    for (const auto& [order, prefix] : orders)
        for (const auto& [type, suffix] : types)
            if (format == PixelFormat{order, type}) return std::string(prefix) + suffix;
    return fmt::format("order {:#x}, type {:#x}", static_cast<int>(format.order),
                       static_cast<int>(format.type));
}

bool has_name(PixelFormat format) {
    const auto key = [](const auto& entry) { return entry.first; };
    return std::ranges::count(orders, format.order, key) > 0 &&
           std::ranges::count(types, format.type, key) > 0;
}

PixelFormat parse_pixel_format(std::string_view name) {
    std::vector<std::string> suffixes;
    for (const auto& [type, suffix] : types) {
        suffixes.emplace_back(suffix);
        for (const auto& [order, prefix] : orders)
            if (lower_case(name) == std::string(prefix) + suffix) return {order, type};
    }
    throw InputError(fmt::format("'{}' is no image format: write r, rg, rgba or bgra, and then {}", name,
                                 join_words(suffixes, "or")));
}

}  // namespace pixvet
