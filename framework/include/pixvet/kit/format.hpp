#pragma once

#include <optional>
#include <pixvet/image.hpp>
#include <string_view>

// For an output of another format than its input's.

namespace pixvet {

constexpr Layout layout_with(bool colour, bool alpha) {
    return detail::layout_of((colour ? 3 : 1) + (alpha ? 1 : 0));
}

/// A layout, a depth or both.
struct FormatChange {
    std::optional<Layout> layout;
    std::optional<Depth> depth;

    ImageInfo applied_to(const ImageInfo& info) const {
        return {info.size, layout.value_or(info.layout), depth.value_or(info.depth),
                has_alpha(info.layout) ? info.alpha : Alpha::straight};
    }
};

/// Such as "rgb16", "gray" or "32f". Throws InputError.
PIXVET_API FormatChange parse_format_change(std::string_view text);

}  // namespace pixvet
