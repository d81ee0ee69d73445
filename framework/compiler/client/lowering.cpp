#include "compiler/client/lowering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace pixvet {

PixelLayout::PixelLayout(PixelFormat format) : channels(format.order == ChannelOrder::r ? 1 : 4) {
    using enum ChannelType;
    if (format.order == ChannelOrder::rg || is_any_of(format.type, snorm8, snorm16, half))
        throw Unsupported(fmt::format("it has an image of format {}", to_string(format)));
    bits = is_any_of(format.type, unorm8, sint8, uint8)      ? 8
           : is_any_of(format.type, unorm16, sint16, uint16) ? 16
                                                             : 32;
}

int step_of(const LoweringRequest& request) {
    const auto is_window = [](const KernelPart& part) { return part.window_radius.has_value(); };
    return std::ranges::any_of(request.parts, is_window) ? window_step : 1;
}

std::string lowered_name(const LoweringRequest& request) {
    return request.parts.back().source.kernel + (request.parts.size() > 1 ? "_fused" : "_lowered");
}

std::string lowered_image(int image, std::string_view suffix) {
    return fmt::format("image{}{}", image, suffix);
}

std::string lowered_argument(int part, int index, const Parameter& parameter) {
    std::string name = parameter.name;
    std::erase_if(name, [](unsigned char c) { return c > 127 || (std::isalnum(c) == 0 && c != '_'); });
    return fmt::format("k{}_{}_{}", part, index, name);
}

std::string lowered_interior(const Lowered& lowered, std::size_t stage) {
    return stage + 1 == lowered.stages.size() ? "inner" : fmt::format("inner{}", stage);
}

std::string lowered_range(int part) {
    return fmt::format("range{}", part);
}

}  // namespace pixvet
