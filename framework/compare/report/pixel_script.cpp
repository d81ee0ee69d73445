#include "compare/report/pixel_script.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <bit>
#include <new>

#include "support/bands.hpp"

namespace pixvet {
namespace {

using Bytes = std::vector<unsigned char>;

Bytes deflated(Bytes bytes) {
    Bytes packed(compressBound(bytes.size()) + bytes.size() / 8 + 64);
    z_stream stream{.next_in = bytes.data(),
                    .avail_in = static_cast<uInt>(bytes.size()),
                    .next_out = packed.data(),
                    .avail_out = static_cast<uInt>(packed.size())};
    const bool is_whole = deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS, 8, Z_RLE) == Z_OK &&
                          deflate(&stream, Z_FINISH) == Z_STREAM_END;
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    if (!is_whole) throw std::bad_alloc();
    return packed;
}

std::string base64(const Bytes& bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        unsigned group = 0;
        for (std::size_t i = 0; i < count; ++i) group |= unsigned{bytes[at + i]} << (16 - 8 * i);
        for (std::size_t i = 0; i <= count; ++i) text[at / 3 * 4 + i] = digits[group >> (18 - 6 * i) & 63];
    }
    return text;
}

/// Each byte less that of `base`, or without one, less that of the pixel before.
Bytes residuals(const Image& image, const Image* base, int top, int bottom) {
    const auto start = [&](const Image& of) {
        return reinterpret_cast<const unsigned char*>(of.row(top).data());
    };
    const std::size_t lag = base != nullptr ? 0 : image.info().row_bytes() / image.info().size.width;
    const unsigned char* guesses = start(base != nullptr ? *base : image);
    Bytes bytes(start(image), start(image) + (bottom - top) * image.info().row_bytes());
    const std::span<unsigned char> guessed = std::span(bytes).subspan(lag);
    for (std::size_t i = 0; i < guessed.size(); ++i) guessed[i] -= guesses[i];
    return bytes;
}

/// Bands are packed apart, so the page unpacks only the one under the pointer.
void append_image(std::string& script, const char* side, const Image& image, const Image* base) {
    const std::vector<std::string> bands = map_bands(image.info().size.height, [&](int top, int bottom) {
        return fmt::format("{{top: {}, data: \"{}\"}},\n", top,
                           base64(deflated(residuals(image, base, top, bottom))));
    });
    script += fmt::format("{}: {{relative: {}, bands: [\n", side, base != nullptr);
    std::size_t size = script.size() + 16;
    for (const std::string& band : bands) size += band.size();
    script.reserve(size);
    for (const std::string& band : bands) script += band;
    script += "]},\n";
}

}  // namespace

std::string pixel_script(std::size_t index, const std::optional<Image>& expected,
                         const std::optional<Image>& actual) {
    std::string script = fmt::format("receivePixels({}, {{littleEndian: {},\n", index,
                                     std::endian::native == std::endian::little);
    if (expected) append_image(script, "expected", *expected, nullptr);
    if (actual)
        append_image(script, "actual", *actual,
                     expected && expected->info() == actual->info() ? &*expected : nullptr);
    script += "});\n";
    return script;
}

}  // namespace pixvet
