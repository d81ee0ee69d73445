#include "image/formats/tiff/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "image/names.hpp"

namespace pixvet {
namespace {

template <class T>
T load_sample(const std::byte* row, std::size_t index) {
    T value{};
    std::memcpy(&value, row + index * sizeof value, sizeof value);
    return value;
}

/// Whole bytes are in the host's order, and other sizes are packed from the top bit.
std::uint32_t integer_sample(const std::byte* row, std::size_t index, int bits) {
    if (bits == 8) return load_sample<std::uint8_t>(row, index);
    if (bits == 16) return load_sample<std::uint16_t>(row, index);
    if (bits == 32) return load_sample<std::uint32_t>(row, index);
    const std::size_t end = (index + 1) * bits;
    std::uint32_t value = 0;
    for (std::size_t i = index * bits / 8; i * 8 < end; ++i)
        value = value << 8 | std::to_integer<std::uint32_t>(row[i]);
    return value >> (-end % 8) & ((1U << bits) - 1);
}

float float_sample(const std::byte* row, std::size_t index, int bits) {
    if (bits == 32) return load_sample<float>(row, index);
    if (bits == 64) return static_cast<float>(load_sample<double>(row, index));
    const int half = load_sample<std::uint16_t>(row, index);
    const int exponent = half >> 10 & 31;
    const auto fraction = static_cast<float>(half & 1023);
    const float size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                       : exponent == 0 ? std::ldexp(fraction, -24)
                                       : std::ldexp(1024 + fraction, exponent - 25);
    return half >> 15 != 0 ? -size : size;
}

template <class T>
constexpr T full_scale = std::is_integral_v<T> ? std::numeric_limits<T>::max() : T{1};

/// Copies every `from_step`th sample, from the `first`, to every `step`th of `target`, with white kept white.
template <class T>
void gather_samples(const TiffLayout& layout, const std::byte* row, std::size_t first, T* target,
                    std::size_t step, bool is_index) {
    const std::size_t from_step = layout.samples_a_plane();
    const int bits = layout.bits;
    const auto each = [&, width = static_cast<std::size_t>(layout.size.width)](auto sample) {
        for (std::size_t x = 0; x < width; ++x)
            target[x * step] = static_cast<T>(sample(first + x * from_step));
    };
    if (layout.format == SAMPLEFORMAT_IEEEFP)
        return each([&](std::size_t i) { return float_sample(row, i, bits); });
    const std::uint32_t sign = layout.format == SAMPLEFORMAT_INT ? 1U << (bits - 1) : 0;
    if constexpr (std::is_integral_v<T>) {
        if (bits == 8 * sizeof(T)) return each([&](std::size_t i) { return load_sample<T>(row, i) ^ sign; });
    }
    const double scale = is_index ? 1 : full_scale<T> / (std::ldexp(1, bits) - 1);
    const double rounding = std::is_integral_v<T> ? 0.5 : 0;
    each([&](std::size_t i) { return (integer_sample(row, i, bits) ^ sign) * scale + rounding; });
}

template <class T>
T unpremultiplied(T value, T alpha) {
    if (!(alpha > 0)) return value;
    if constexpr (std::is_integral_v<T>)
        return std::min<std::uint32_t>((std::uint32_t{value} * full_scale<T> + alpha / 2) / alpha,
                                       full_scale<T>);
    else
        return value / alpha;
}

Depth depth_for(const TiffLayout& layout, std::vector<std::string>& notes) {
    const int bits = layout.bits;
    const bool is_table =
        layout.photometric == PHOTOMETRIC_PALETTE || layout.photometric == PHOTOMETRIC_SEPARATED;
    if (layout.format == SAMPLEFORMAT_IEEEFP && !is_table && (bits == 16 || bits == 32 || bits == 64)) {
        if (bits == 64) notes.emplace_back("its 64-bit floats are rounded to 32 bits");
        return Depth::f32;
    }
    const bool is_signed = layout.format == SAMPLEFORMAT_INT;
    const bool is_integer =
        is_signed || layout.format == SAMPLEFORMAT_UINT || layout.format == SAMPLEFORMAT_VOID;
    if (!is_integer || bits < 1 || (bits > 16 && (bits != 32 || is_table)))
        throw CodecError(
            fmt::format("its samples, of {} bits in format {}, are not supported", bits, layout.format));
    if (is_signed) notes.emplace_back("its signed samples are shifted, so that the lowest is black");
    if (bits == 32) notes.emplace_back("its 32-bit integers are read as floats from 0 to 1");
    return bits <= 8 ? Depth::u8 : bits <= 16 ? Depth::u16 : Depth::f32;
}

}  // namespace

TiffLayout::TiffLayout(const TiffFile& file)
    : size(checked_size(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                        file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH))),
      bits(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      samples(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
      format(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)),
      compression(file.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)),
      photometric(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, samples >= 3 ? PHOTOMETRIC_RGB
                                                                 : bits == 1  ? PHOTOMETRIC_MINISWHITE
                                                                              : PHOTOMETRIC_MINISBLACK)),
      is_planar(samples > 1 && file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
    constexpr int most_samples = 256;
    if (samples < 1 || samples > most_samples)
        throw CodecError(
            fmt::format("it has {} samples a pixel, and the limit is {}", samples, most_samples));
    if (TIFFIsCODECConfigured(compression) == 0)
        throw CodecError(fmt::format("its compression, number {}, is not supported", compression));
    if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !is_planar)
        photometric = PHOTOMETRIC_RGB;  // as a TiffFile gives it
    if (photometric == PHOTOMETRIC_CIELAB && format == SAMPLEFORMAT_INT)
        format = SAMPLEFORMAT_UINT;  // a* and b* have a sign either way
}

bool TiffSamples::handles(const TiffLayout& layout) {
    constexpr std::array kinds = {PHOTOMETRIC_MINISWHITE, PHOTOMETRIC_MINISBLACK, PHOTOMETRIC_RGB,
                                  PHOTOMETRIC_PALETTE, PHOTOMETRIC_SEPARATED};
    if (layout.photometric == PHOTOMETRIC_CIELAB)
        return layout.format == SAMPLEFORMAT_IEEEFP || layout.bits == 8 || layout.bits == 16;
    return std::ranges::count(kinds, layout.photometric) > 0 && layout.compression != COMPRESSION_OJPEG;
}

TiffSamples::TiffSamples(const TiffFile& file, const TiffLayout& layout, StoredHeader& header)
    : layout_(layout) {
    choose_samples(file, header);
    const bool is_gray = layout.photometric <= PHOTOMETRIC_MINISBLACK;
    info_ = header.info = {layout.size, layout_with(!is_gray, std::ssize(wanted_) > colours_),
                           depth_for(layout, header.notes)};
    if (layout.photometric == PHOTOMETRIC_PALETTE) read_palette(file);
    if (layout.photometric == PHOTOMETRIC_SEPARATED) cmyk_converter_.emplace(header);
    if (layout.photometric == PHOTOMETRIC_CIELAB) lab_.emplace(file, header);
}

void TiffSamples::choose_samples(const TiffFile& file, StoredHeader& header) {
    if (layout_.photometric == PHOTOMETRIC_RGB || layout_.photometric == PHOTOMETRIC_CIELAB) colours_ = 3;
    if (layout_.photometric == PHOTOMETRIC_SEPARATED) colours_ = 4;
    if (layout_.samples < colours_)
        throw CodecError(
            fmt::format("its colours need {} samples a pixel, and it has {}", colours_, layout_.samples));
    if (colours_ == 4 && file.field<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK)
        throw CodecError("its inks are not CMYK");
    for (int i = 0; i < colours_; ++i) wanted_.push_back(i);

    std::uint16_t count = 0;
    std::uint16_t* kinds = nullptr;
    TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (int i = 0; i < count && std::ssize(wanted_) == colours_; ++i) {
        const int sample = layout_.samples - count + i;
        if (kinds[i] == EXTRASAMPLE_UNSPECIFIED || sample < colours_) continue;
        wanted_.push_back(sample);
        is_premultiplied_ = kinds[i] == EXTRASAMPLE_ASSOCALPHA && layout_.photometric != PHOTOMETRIC_PALETTE;
    }
    // Many programs do not say that their one extra sample is alpha.
    if (std::ssize(wanted_) == colours_ && layout_.samples == colours_ + 1) wanted_.push_back(colours_);
    if (std::ssize(wanted_) < layout_.samples)
        header.notes.push_back(fmt::format("only {} of its {} channels {} read", wanted_.size(),
                                           layout_.samples, wanted_.size() == 1 ? "is" : "are"));
}

void TiffSamples::read_palette(const TiffFile& file) {
    std::array<std::uint16_t*, 3> tables{};
    if (TIFFGetField(file.get(), TIFFTAG_COLORMAP, tables.data(), &tables[1], &tables[2]) != 1)
        throw CodecError("it has no palette");
    for (int index = 0; index < 1 << layout_.bits; ++index)
        for (const std::uint16_t* table : tables) palette_.push_back(table[index]);
    // Some programs fill only the low byte.
    if (info_.depth == Depth::u8 && std::ranges::max(palette_) > 255)
        for (std::uint16_t& value : palette_) value >>= 8;
}

bool TiffSamples::is_plain() const {
    const bool is_float = layout_.format == SAMPLEFORMAT_IEEEFP;
    return (layout_.photometric == PHOTOMETRIC_MINISBLACK || layout_.photometric == PHOTOMETRIC_RGB) &&
           !layout_.is_planar && !is_premultiplied_ && std::ssize(wanted_) == layout_.samples &&
           layout_.bits == 8 * channel_bytes(info_.depth) && layout_.format != SAMPLEFORMAT_INT &&
           is_float == (info_.depth == Depth::f32);
}

template <class T>
void TiffSamples::convert_as(const std::vector<std::vector<std::byte>>& planes, std::span<std::byte> row) {
    const std::size_t step = wanted_.size();
    const std::size_t count = step * info_.size.width;
    gathered_.resize(count * sizeof(T));
    T* const samples = reinterpret_cast<T*>(gathered_.data());
    for (std::size_t c = 0; c < step; ++c)
        gather_samples(layout_, planes[layout_.is_planar ? c : 0].data(), layout_.is_planar ? 0 : wanted_[c],
                       samples + c, step, c == 0 && !palette_.empty());
    if (lab_) lab_->to_rgb(std::span(samples, count));
    if (is_premultiplied_)
        for (T* pixel = samples; pixel < samples + count; pixel += step)
            for (int c = 0; c < colours_; ++c) pixel[c] = unpremultiplied(pixel[c], pixel[colours_]);
    if (layout_.photometric == PHOTOMETRIC_MINISWHITE)
        for (T* pixel = samples; pixel < samples + count; pixel += step) *pixel = full_scale<T> - *pixel;

    if (cmyk_converter_) return cmyk_converter_->to_rgb(gathered_, row);
    if (palette_.empty()) return void(std::ranges::copy(gathered_, row.begin()));
    std::byte* target = row.data();
    for (const T* pixel = samples; pixel < samples + count; pixel += step) {
        const std::uint16_t* colour = &palette_[3 * static_cast<std::size_t>(*pixel)];
        for (std::size_t c = 0; c < step + 2; ++c, target += sizeof(T)) {
            const T value = c < 3 ? static_cast<T>(colour[c]) : pixel[1];
            std::memcpy(target, &value, sizeof value);
        }
    }
}

void TiffSamples::convert(const std::vector<std::vector<std::byte>>& planes, std::span<std::byte> row) {
    if (info_.depth == Depth::u8) convert_as<std::uint8_t>(planes, row);
    if (info_.depth == Depth::u16) convert_as<std::uint16_t>(planes, row);
    if (info_.depth == Depth::f32) convert_as<float>(planes, row);
}

}  // namespace pixvet
