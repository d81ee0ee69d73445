#include "jobs/raw_format.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>
#include <vector>

#include "support/text.hpp"

namespace pixvet {

RawFormat parse_raw_format(std::string_view name) {
    using enum Layout;
    using enum Depth;
    const std::vector<RawFormat> formats{{"gray", gray, u8},
                                         {"gray16le", gray, u16},
                                         {"grayf32le", gray, f32},
                                         {"ya8", gray_alpha, u8},
                                         {"ya16le", gray_alpha, u16},
                                         {"rgb24", rgb, u8},
                                         {"bgr24", rgb, u8, Order::bgr},
                                         {"rgb48le", rgb, u16},
                                         {"bgr48le", rgb, u16, Order::bgr},
                                         {"rgbf32le", rgb, f32},
                                         {"rgba", rgba, u8},
                                         {"bgra", rgba, u8, Order::bgr},
                                         {"rgba64le", rgba, u16},
                                         {"bgra64le", rgba, u16, Order::bgr},
                                         {"rgbaf32le", rgba, f32}};
    const std::string wanted = lower_case(trim(name));
    std::vector<std::string> names;
    for (const RawFormat& format : formats) {
        if (format.name == wanted || format.name == wanted + "le") return format;
        names.push_back(format.name);
    }
    throw InputError(fmt::format("'{}' is no format of raw frames\n  help: give ffmpeg and pixvet one of {}",
                                 name, join_words(names, "or")));
}

}  // namespace pixvet
