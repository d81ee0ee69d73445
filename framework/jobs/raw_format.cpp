#include "jobs/raw_format.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>
#include <vector>

#include "support/any_of.hpp"
#include "support/text.hpp"

namespace pixvet {

namespace {

RawFormat format_named(std::string_view name) {
    using enum Layout;
    using enum Depth;
    std::vector<RawFormat> formats{{"gray", gray, u8},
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
    formats.push_back({.name = "nv12", .sampling = 420});
    formats.push_back({.name = "p010le", .depth = u16, .sampling = 420, .bits = 10});
    for (const int sampling : {420, 422, 444})
        for (const int bits : {8, 10, 12, 16})
            formats.push_back(
                {.name = fmt::format("yuv{}p{}", sampling, bits == 8 ? "" : fmt::format("{}le", bits)),
                 .depth = bits == 8 ? u8 : u16,
                 .sampling = sampling,
                 .is_planar = true,
                 .bits = bits});
    const std::string wanted = lower_case(trim(name));
    std::vector<std::string> names;
    for (const RawFormat& format : formats) {
        if (format.name == wanted || format.name == wanted + "le") return format;
        names.push_back(format.name);
    }
    throw InputError(fmt::format("'{}' is no format of raw frames\n  help: give ffmpeg and pixvet one of {}",
                                 name, join_words(names, "or")));
}

}  // namespace

std::vector<ImageInfo> RawFormat::planes(Size size) const {
    if (!is_yuv()) return {{size, layout, depth}};
    Size chroma{sampling == 444 ? size.width : (size.width + 1) / 2,
                sampling == 420 ? (size.height + 1) / 2 : size.height};
    (is_planar ? chroma.height : chroma.width) *= 2;
    return {{size, Layout::gray, depth}, {chroma, Layout::gray, depth}};
}

std::size_t RawFormat::bytes(Size size) const {
    std::size_t count = 0;
    for (const ImageInfo& plane : planes(size)) count += plane.row_bytes() * plane.size.height;
    return count;
}

std::string RawFormat::yuv_values() const {
    return fmt::format("{}:{}:{}:{}:{}:{}", matrix, range, is_planar ? "planar" : "interleaved", sampling,
                       bits, is_planar ? 0 : 1);
}

void RawFormat::complete_from(const RawFormat& other) {
    const RawFormat own = *this;
    if (name.empty()) *this = other;
    matrix = own.matrix.empty() ? other.matrix : own.matrix;
    range = own.range.empty() ? other.range : own.range;
    is_y4m = own.is_y4m;
}

RawFormat parse_raw_format(std::string_view text) {
    RawFormat said;
    RawFormat pixels;
    for (const std::string_view part : split(text, ":")) {
        const std::string word = lower_case(trim(part));
        if (is_any_of(word, "y4m", "raw"))
            said.is_y4m = word == "y4m";
        else if (is_any_of(word, "bt601", "bt709", "bt2020"))
            said.matrix = word;
        else if (is_any_of(word, "limited", "full"))
            said.range = word;
        else if (pixels.name.empty())
            pixels = format_named(part);
        else
            throw InputError(fmt::format(
                "'{}' is no matrix or range\n  help: write bt601, bt709, bt2020, limited or full", part));
    }
    said.complete_from(pixels);
    return said;
}

}  // namespace pixvet
