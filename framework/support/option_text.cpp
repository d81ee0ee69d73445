#include "support/option_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <pixvet/error.hpp>
#include <vector>

#include "support/text.hpp"

namespace pixvet {
namespace {

Compression parse_method(const std::string& word) {
    if (word == "zip") return Compression::deflate;
    std::vector<std::string> methods;
    for (const Compression method : {Compression::none, Compression::deflate, Compression::lzw,
                                     Compression::packbits, Compression::zstd, Compression::jpeg})
        if (methods.emplace_back(to_string(method)) == word) return method;
    throw InputError(
        fmt::format("there is no compression '{}'; {}", word, suggest(word, methods, "methods")));
}

int parse_level(std::string_view word) {
    const std::optional<int> level = parse_number<int>(word);
    if (!level || *level < 1 || *level > 9)
        throw InputError(fmt::format("a level of compression is from 1 to 9, not '{}'", word));
    return *level;
}

}  // namespace

std::string to_string(Compression compression) {
    switch (compression) {
        case Compression::usual: return "usual";
        case Compression::none: return "none";
        case Compression::deflate: return "deflate";
        case Compression::lzw: return "lzw";
        case Compression::packbits: return "packbits";
        case Compression::zstd: return "zstd";
        case Compression::jpeg: return "jpeg";
    }
    return {};
}

void parse_compression(std::string_view text, WriteOptions& options) {
    const std::string lower = lower_case(trim(text));
    const std::size_t colon = lower.find(':');
    if (lower == "0") {  // as other programs have it
        options.compression = Compression::none;
    } else if (parse_number<double>(lower)) {
        options.level = parse_level(lower);
    } else {
        options.compression = parse_method(lower.substr(0, colon));
        if (colon != std::string::npos) options.level = parse_level(lower.substr(colon + 1));
    }
}

std::vector<int> parse_bands(std::string_view text) {
    std::vector<int> bands;
    for (const std::string_view word : split(text, ","))
        bands.push_back(std::max(parse_number<int>(word).value_or(0), 0) - 1);
    if (bands.size() > 4 || std::ranges::min(bands) < 0)
        throw InputError(fmt::format("'{}' is not one to four bands, counted from 1, such as 4,3,2", text));
    return bands;
}

std::pair<double, double> parse_range(std::string_view text) {
    const std::vector<std::string_view> words = split(text, ":");
    const double black = parse_number<double>(words.front()).value_or(NAN);
    const double white = parse_number<double>(words.back()).value_or(NAN);
    if (words.size() != 2 || !std::isfinite(white - black) || black == white)
        throw InputError(fmt::format("'{}' is not two different numbers, such as -160:240", text));
    return {black, white};
}

std::int64_t parse_pixel_limit(std::string_view text) {
    constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();
    std::string number = lower_case(trim(text));
    if (number == "none") return unlimited;
    const std::size_t suffix =
        number.empty() ? std::string::npos : std::string_view("kmg").find(number.back());
    if (suffix != std::string::npos) number.replace(number.size() - 1, 1, fmt::format("e{}", 3 * suffix + 3));
    const double pixels = parse_number<double>(number).value_or(0);
    if (!(pixels >= 1))
        throw InputError(
            fmt::format("'{}' is not a number of pixels, such as 1000000, 500M, 2G or none", text));
    return pixels >= 0x1p62 ? unlimited : static_cast<std::int64_t>(pixels);
}

Size parse_size(std::string_view text) {
    const std::vector<std::string_view> sides = split(text, "xX");
    const Size size{parse_number<int>(sides.front()).value_or(0),
                    parse_number<int>(sides.back()).value_or(0)};
    if (sides.size() != 2 || size.width < 1 || size.height < 1)
        throw InputError(fmt::format(
            "'{}' is no size: write WIDTHxHEIGHT, such as 640x480, with sides from 1 to 2147483647", text));
    return size;
}

std::int64_t parse_count(std::string_view text) {
    const std::optional<std::int64_t> count = parse_number<std::int64_t>(text);
    if (!count || *count < 0) throw InputError(fmt::format("'{}' is no whole number from 0 up", text));
    return *count;
}

std::vector<std::int64_t> parse_axes(std::string_view text) {
    std::vector<std::int64_t> axes;
    for (const std::string_view side : split(text, ",xX")) axes.push_back(parse_count(side));
    return axes;
}

std::pair<std::string, std::string> parse_named_value(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) throw InputError("write NAME=VALUE");
    return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

std::int64_t parse_memory(std::string_view text) {
    const std::string lower = lower_case(text);
    const std::size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
    const std::optional<double> number = parse_number<double>(lower.substr(0, digits));
    const std::string_view unit = trim(std::string_view(lower).substr(digits));
    const std::size_t power = unit.empty() ? 1 : std::string_view("kmgt").find(unit[0]);
    const bool has_unit = power != std::string_view::npos &&
                          (unit.size() <= 1 || unit.substr(1) == "b" || unit.substr(1) == "ib");
    const double bytes = number && has_unit ? std::ldexp(*number, 10 * static_cast<int>(power + 1)) : 0;
    if (bytes < 1 || bytes > 0x1p60)
        throw InputError(fmt::format("'{}' is no amount of memory: write such as 512M or 4G", text));
    return static_cast<std::int64_t>(bytes);
}

}  // namespace pixvet
