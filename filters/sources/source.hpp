#pragma once

#include <pixvet/kit.hpp>

namespace pixvet::filters {

/// The size and format of a filter with no input, as three of its members.
struct Canvas {
    explicit Canvas(Filter* owner)
        : width(owner, "width", 640, {1, longest_side}, "In pixels"),
          height(owner, "height", 480, {1, longest_side}, "In pixels"),
          pixel(owner, "pixel", "rgb8", "The format, such as gray, rgba16 or rgb32f") {}

    OutputRule rule() const {
        return [this](const Stage& stage) {
            return parse_format_change(stage[pixel]).applied_to({{stage[width], stage[height]}, Layout::rgb});
        };
    }

    Param<int> width;
    Param<int> height;
    Param<std::string> pixel;
};

}  // namespace pixvet::filters
