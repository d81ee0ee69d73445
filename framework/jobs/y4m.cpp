#include "jobs/y4m.hpp"

#include <fmt/format.h>

#include <climits>
#include <numeric>
#include <pixvet/error.hpp>

#include "support/any_of.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// From such as "420jpeg" or "444p10".
RawFormat format_of_tag(std::string_view tag) {
    if (tag == "mono" || tag == "mono16") return parse_raw_format(tag == "mono" ? "gray" : "gray16le");
    const std::string_view rest = tag.substr(std::min<std::size_t>(tag.size(), 3));
    if (!is_any_of(tag.substr(0, 3), "420", "422", "444") ||
        !is_any_of(rest, "", "jpeg", "mpeg2", "paldv", "p10", "p12", "p16"))
        throw InputError(
            fmt::format("the Y4M stream has the format '{}'\n  help: give ffmpeg -pix_fmt yuv420p", tag));
    return parse_raw_format(fmt::format("yuv{}{}", tag.substr(0, 3), rest.starts_with("p1") ? rest : "p"));
}

std::string tag_of_format(const RawFormat& format) {
    if (format.name == "gray" || format.name == "gray16le") return format.name == "gray" ? "mono" : "mono16";
    if (!format.is_planar)
        throw InputError(
            fmt::format("Y4M cannot hold {}\n  help: add --raw-output y4m:yuv420p", format.name));
    return fmt::format("{}{}", format.sampling,
                       format.bits > 8          ? fmt::format("p{}", format.bits)
                       : format.sampling == 420 ? "jpeg"
                                                : "");
}

}  // namespace

Y4mHeader Y4mHeader::parse(std::string_view line) {
    constexpr std::string_view signature = "YUV4MPEG2 ";
    if (!line.starts_with(signature)) throw InputError("the input is no Y4M stream");
    Y4mHeader header{{}, format_of_tag("420"), {}};
    std::string range;
    for (const std::string_view tag : split(line.substr(signature.size()), " ")) {
        if (tag.empty()) continue;
        if (tag[0] == 'W' || tag[0] == 'H') {
            (tag[0] == 'W' ? header.size.width : header.size.height) =
                parse_number<int>(tag.substr(1)).value_or(0);
            continue;
        }
        if (tag == "Im") throw InputError("the Y4M stream mixes interlaced and progressive frames");
        if (tag[0] == 'C') header.format = format_of_tag(tag.substr(1));
        if (tag.starts_with("XCOLORRANGE=")) range = tag.ends_with("=FULL") ? "full" : "limited";
        header.tags.emplace_back(tag);
    }
    header.format.range = range;
    return header;
}

void Y4mHeader::transpose() {
    for (std::string& tag : tags)
        if (const std::size_t colon = tag.find(':'); tag[0] == 'A' && colon != std::string::npos)
            tag = fmt::format("A{}:{}", tag.substr(colon + 1), tag.substr(1, colon - 1));
}

void Y4mHeader::stretch(Size from, Size to) {
    for (std::string& tag : tags) {
        const std::size_t colon = tag.find(':');
        if (tag[0] != 'A' || colon == std::string::npos) continue;
        const int wide = parse_number<int>(tag.substr(1, colon - 1)).value_or(0);
        const int high = parse_number<int>(tag.substr(colon + 1)).value_or(0);
        if (wide <= 0 || high <= 0 || wide == high || std::max(wide, high) > 1 << 16) continue;
        const std::int64_t across = std::int64_t{from.width} * to.height * wide;
        const std::int64_t down = std::int64_t{from.height} * to.width * high;
        const std::int64_t common = std::gcd(across, down);
        const std::int64_t divisor =
            common * (1 + std::max(across, down) / common / INT_MAX);  // readers take ints
        tag = fmt::format("A{}:{}", across / divisor, down / divisor);
    }
}

std::string Y4mHeader::line_for(Size frames, const RawFormat& pixels) const {
    std::vector<std::string> kept = tags;
    if (pixels.name != format.name) {
        std::erase_if(
            kept, [](const std::string& tag) { return tag.starts_with('C') || tag.starts_with("XYSCSS="); });
        kept.push_back("C" + tag_of_format(pixels));
    }
    const auto range_of = [](const RawFormat& one) {
        return !one.range.empty() ? one.range : one.is_yuv() ? "limited" : "full";
    };
    if (const std::string range = range_of(pixels);
        range != range_of(format) || pixels.is_yuv() != format.is_yuv()) {
        std::erase_if(kept, [](const std::string& tag) { return tag.starts_with("XCOLORRANGE="); });
        kept.emplace_back(range == "full" ? "XCOLORRANGE=FULL" : "XCOLORRANGE=LIMITED");
    }
    return fmt::format("YUV4MPEG2 W{} H{} {}\n", frames.width, frames.height, fmt::join(kept, " "));
}

}  // namespace pixvet
