#include "image/formats/tiff/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <utility>

#include "image/convert.hpp"
#include "image/names.hpp"

namespace pixvet {
namespace {

/// Of up to 15 bits, packed from the top bit.
std::uint32_t packed_sample(const std::byte* row, std::size_t index, int bits) {
    const std::size_t end = (index + 1) * bits;
    std::uint32_t value = 0;
    for (std::size_t i = index * bits / 8; i * 8 < end; ++i)
        value = value << 8 | std::to_integer<std::uint32_t>(row[i]);
    return value >> (-end % 8) & ((1U << bits) - 1);
}

template <class T>
constexpr T full_scale = std::is_integral_v<T> ? std::numeric_limits<T>::max() : T{1};

template <class T>
T unpremultiplied(T value, T alpha) {
    if (!(alpha > 0)) return value;
    if constexpr (std::is_integral_v<T>)
        return std::min<std::uint32_t>((std::uint32_t{value} * full_scale<T> + alpha / 2) / alpha,
                                       full_scale<T>);
    else
        return value / alpha;
}

SampleType sample_type_of(const TiffLayout& layout) {
    const bool is_real = layout.format == SAMPLEFORMAT_IEEEFP;
    const int bits = is_real || layout.bits > 16 || layout.bits < 1 ? layout.bits : layout.bits > 8 ? 16 : 8;
    const char kind = is_real                                                                    ? 'f'
                      : layout.format == SAMPLEFORMAT_INT                                        ? 'i'
                      : layout.format == SAMPLEFORMAT_UINT || layout.format == SAMPLEFORMAT_VOID ? 'u'
                                                                                                 : '?';
    const std::optional<SampleType> type = find_sample_type(kind, bits % 8 == 0 ? bits / 8 : 0);
    if (!type)
        throw CodecError(fmt::format("its samples, of {} bits in format {}, are not supported", layout.bits,
                                     layout.format));
    return *type;
}

/// How many samples give the colour.
int colour_samples(const TiffLayout& layout) {
    if (layout.photometric == PHOTOMETRIC_SEPARATED) return std::min(layout.samples, 4);
    return layout.photometric == PHOTOMETRIC_RGB || layout.photometric == PHOTOMETRIC_CIELAB ? 3 : 1;
}

bool can_convert(const TiffFile& file, const TiffLayout& layout, SampleType type) {
    if (layout.samples > colour_samples(layout) + 1 || !has_white(type)) return false;
    switch (layout.photometric) {
        case PHOTOMETRIC_MINISWHITE: return type == type_of(depth_of(type));
        case PHOTOMETRIC_CIELAB: return true;
        case PHOTOMETRIC_PALETTE: return !is_float(type);
        case PHOTOMETRIC_SEPARATED:
            return !is_float(type) && layout.samples >= 4 &&
                   file.field<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK;
        default: return false;
    }
}

}  // namespace

TiffLayout::TiffLayout(const TiffFile& file, int slice_index)
    : size(checked_size(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                        file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH))),
      bits(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      samples(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
      format(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)),
      compression(file.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)),
      photometric(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, samples >= 3 ? PHOTOMETRIC_RGB
                                                                 : bits == 1  ? PHOTOMETRIC_MINISWHITE
                                                                              : PHOTOMETRIC_MINISBLACK)),
      is_planar(samples > 1 && file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
      slice(slice_index) {
    if (samples < 1 || samples > max_bands)
        throw CodecError(fmt::format("it has {} samples a pixel, and the limit is {}", samples, max_bands));
    if (TIFFIsCODECConfigured(compression) == 0)
        throw CodecError(fmt::format("its compression, number {}, is not supported", compression));
    if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !is_planar)
        photometric = PHOTOMETRIC_RGB;  // as a TiffFile gives it
    if (photometric == PHOTOMETRIC_MASK) photometric = PHOTOMETRIC_MINISBLACK;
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

TiffSamples::TiffSamples(const TiffFile& file, const TiffLayout& layout, StoredHeader& header, bool converts)
    : layout_(layout),
      stored_(layout.size, layout.samples, sample_type_of(layout)),
      converts_(converts && can_convert(file, layout, stored_.type)) {
    const int colours = colour_samples(layout);
    if (layout.samples < colours)
        throw CodecError(
            fmt::format("its colours need {} samples a pixel, and it has {}", colours, layout.samples));
    describe_bands(file, colours, header.metadata);
    header.info = stored_;
    if (!has_whole_samples() && layout.photometric == PHOTOMETRIC_MINISBLACK && has_white(stored_.type))
        header.stated_white = (1 << layout.bits) - 1;
    if (converts_) prepare_conversion(file, header);
}

void TiffSamples::describe_bands(const TiffFile& file, int colours, Metadata& metadata) {
    std::vector<std::string> names(layout_.samples);
    if (layout_.photometric == PHOTOMETRIC_RGB) std::ranges::copy(std::array{"R", "G", "B"}, names.begin());
    std::uint16_t count = 0;
    std::uint16_t* kinds = nullptr;
    TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (int i = 0; i < count; ++i) {
        const int sample = layout_.samples - count + i;
        if (kinds[i] == EXTRASAMPLE_UNSPECIFIED || sample < colours) continue;
        hides_alpha_ = stored_.alpha != Alpha::data;
        if (hides_alpha_) break;
        names[sample] = "A";
        stored_.alpha = kinds[i] == EXTRASAMPLE_ASSOCALPHA && layout_.photometric != PHOTOMETRIC_PALETTE
                            ? Alpha::premultiplied
                            : Alpha::straight;
    }
    const bool has_plain_colours = converts_ || layout_.photometric <= PHOTOMETRIC_RGB;
    if (has_plain_colours && layout_.samples <= colours + 1) return;
    if (layout_.samples == 4 && std::exchange(stored_.alpha, Alpha::data) == Alpha::premultiplied)
        hides_alpha_ = true;
    metadata.band_names = std::move(names);
}

void TiffSamples::prepare_conversion(const TiffFile& file, StoredHeader& header) {
    const bool has_extra = layout_.samples > colour_samples(layout_);
    header.info = {layout_.size, layout_with(layout_.photometric != PHOTOMETRIC_MINISWHITE, has_extra),
                   stored_.depth(), stored_.alpha == Alpha::data ? Alpha::data : Alpha::straight};
    if (layout_.photometric == PHOTOMETRIC_PALETTE) read_palette(file);
    if (layout_.photometric == PHOTOMETRIC_SEPARATED) cmyk_converter_.emplace(header);
    if (layout_.photometric == PHOTOMETRIC_CIELAB) lab_.emplace(file, header);
    if (layout_.photometric == PHOTOMETRIC_MINISWHITE && is_float(stored_.type))
        header.converted_from = "floats whose 0 is white";
}

void TiffSamples::read_palette(const TiffFile& file) {
    std::array<std::uint16_t*, 3> tables{};
    if (TIFFGetField(file.get(), TIFFTAG_COLORMAP, tables.data(), &tables[1], &tables[2]) != 1)
        throw CodecError("it has no palette");
    for (int index = 0; index < 1 << layout_.bits; ++index)
        for (const std::uint16_t* table : tables) palette_.push_back(table[index]);
    // Some programs fill only the low byte.
    if (stored_.depth() == Depth::u8 && std::ranges::max(palette_) > 255)
        for (std::uint16_t& value : palette_) value >>= 8;
}

bool TiffSamples::is_plain() const {
    return !converts_ && !layout_.is_planar && has_whole_samples();
}

std::vector<std::string> TiffSamples::unwritable() const {
    std::vector<std::string> parts;
    if (layout_.photometric == PHOTOMETRIC_PALETTE) parts.emplace_back("its palette");
    if (layout_.photometric == PHOTOMETRIC_SEPARATED) parts.emplace_back("its inks");
    if (layout_.photometric == PHOTOMETRIC_CIELAB) parts.emplace_back("its Lab colours");
    if (layout_.photometric == PHOTOMETRIC_MINISWHITE) parts.emplace_back("its 0 for white");
    if (hides_alpha_) parts.emplace_back("the kinds of its extra samples");
    if (!has_whole_samples()) parts.push_back(fmt::format("its {}-bit samples", layout_.bits));
    return parts;
}

/// Interleaves the planes. Packed samples are widened, with white kept white.
void TiffSamples::gather(const std::vector<std::vector<std::byte>>& planes, std::span<std::byte> row) const {
    const std::size_t bands = layout_.samples;
    const std::size_t step = layout_.samples_a_plane();
    const auto width = static_cast<std::size_t>(layout_.size.width);
    with_sample_type(stored_.type, [&]<class T>(T) {
        for (std::size_t band = 0; band < bands; ++band) {
            const std::byte* const plane = planes[layout_.is_planar ? band : 0].data();
            const std::size_t first = layout_.is_planar ? 0 : band;
            std::byte* const target = &row[band * sizeof(T)];
            if (has_whole_samples()) {
                for (std::size_t x = 0; x < width; ++x)
                    std::memcpy(target + x * bands * sizeof(T), plane + (first + x * step) * sizeof(T),
                                sizeof(T));
            } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
                const std::uint32_t most = (1U << layout_.bits) - 1;
                const bool is_index = band == 0 && layout_.photometric == PHOTOMETRIC_PALETTE;
                for (std::size_t x = 0; x < width; ++x) {
                    const std::uint32_t code = packed_sample(plane, first + x * step, layout_.bits);
                    const auto value =
                        static_cast<T>(std::is_signed_v<T> ? (code > most / 2 ? code | ~most : code)
                                       : is_index          ? code
                                                           : (code * full_scale<T> + most / 2) / most);
                    std::memcpy(target + x * bands * sizeof(T), &value, sizeof value);
                }
            }
        }
    });
}

template <class T>
void TiffSamples::convert_colours(std::span<std::byte> row) {
    const std::size_t step = layout_.samples;
    const std::size_t count = step * layout_.size.width;
    T* const samples = reinterpret_cast<T*>(working_.data());
    if (lab_) lab_->to_rgb(std::span(samples, count));
    if (stored_.alpha == Alpha::premultiplied)
        for (T* pixel = samples; pixel < samples + count; pixel += step)
            for (std::size_t c = 0; c + 1 < step; ++c) pixel[c] = unpremultiplied(pixel[c], pixel[step - 1]);
    if (layout_.photometric == PHOTOMETRIC_MINISWHITE)
        for (T* pixel = samples; pixel < samples + count; pixel += step) *pixel = full_scale<T> - *pixel;

    if (cmyk_converter_) return cmyk_converter_->to_rgb(working_, row);
    if (palette_.empty()) return void(std::ranges::copy(working_, row.begin()));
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
    if (!converts_) return gather(planes, row);
    const Depth depth = stored_.depth();
    working_.resize(RasterInfo(layout_.size, layout_.samples, type_of(depth)).row_bytes());
    if (stored_.type == type_of(depth)) {
        gather(planes, working_);
    } else {
        gathered_.resize(stored_.row_bytes());
        gather(planes, gathered_);
        convert_samples(stored_.type, gathered_, type_of(depth), working_);
    }
    if (depth == Depth::u8) convert_colours<std::uint8_t>(row);
    if (depth == Depth::u16) convert_colours<std::uint16_t>(row);
    if (depth == Depth::f32) convert_colours<float>(row);
}

}  // namespace pixvet
