#include "image/convert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

namespace pixvet {
namespace {

/// Calls `use` with a value of the depth's C++ type.
template <class Use>
void with_depth_type(Depth depth, Use use) {
    if (depth == Depth::u8) use(std::uint8_t{});
    if (depth == Depth::u16) use(std::uint16_t{});
    if (depth == Depth::f32) use(float{});
}

template <class T>
T sample_of(double value) {
    if constexpr (std::is_unsigned_v<T> && sizeof(T) <= 2) {
        value = value > 0 ? std::min<double>(value, std::numeric_limits<T>::max()) + 0.5 : 0;
    } else if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        if (value >= static_cast<double>(Limits::max())) return Limits::max();
        value = std::isnan(value) ? 0 : std::max(std::round(value), static_cast<double>(Limits::min()));
    }
    return static_cast<T>(value);
}

/// `From` and `To` are the types of the depths, or double in place of float.
template <class From, class To>
void convert_pixels(const ImageInfo& from, const std::byte* source, const ImageInfo& to, std::byte* target) {
    const double scale = white(to.depth) / white(from.depth);
    const double brightest = white(to.depth);
    const bool is_blended = !has_alpha(to.layout) && has_alpha(from.layout) && from.alpha != Alpha::data;
    const bool multiplies =
        has_alpha(from, Alpha::straight) && (is_blended || has_alpha(to, Alpha::premultiplied));
    const bool divides = has_alpha(from, Alpha::premultiplied) && has_alpha(to, Alpha::straight);
    const auto take = [&] {
        From sample{};
        std::memcpy(&sample, source, sizeof sample);
        source += sizeof sample;
        return sample * scale;
    };
    const auto put = [&](double value) {
        const To sample = sample_of<To>(value);
        std::memcpy(target, &sample, sizeof sample);
        target += sizeof sample;
    };
    for (int x = 0; x < from.size.width; ++x) {
        std::array<double, 3> colour{};
        if (has_colour(from.layout))
            colour = {take(), take(), take()};
        else
            colour.fill(take());
        const double alpha = has_alpha(from.layout) ? take() : brightest;
        if (alpha != brightest) {
            const double opacity = is_blended ? std::clamp(alpha / brightest, 0.0, 1.0) : alpha / brightest;
            for (double& value : colour) {
                if (multiplies) value = opacity == 0 ? 0 : value * opacity;  // even a NaN may be hidden
                if (divides && opacity > 0) value /= opacity;
                if (is_blended) value += (1 - opacity) * brightest;
            }
        }

        if (has_colour(to.layout))
            std::ranges::for_each(colour, put);
        else if (has_colour(from.layout))
            put(0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]);
        else
            put(colour[0]);
        if (has_alpha(to.layout)) put(alpha);
    }
}

}  // namespace

void convert_row(const ImageInfo& from, std::span<const std::byte> source, const ImageInfo& to,
                 std::span<std::byte> target) {
    if (from == ImageInfo{from.size, to.layout, to.depth, to.alpha}) {
        std::ranges::copy(source, target.begin());
        return;
    }
    with_depth_type(from.depth, [&]<class From>(From) {
        with_depth_type(to.depth, [&]<class To>(To) {
            convert_pixels<From, To>(from, source.data(), to, target.data());
        });
    });
}

void convert_samples(SampleType from, std::span<const std::byte> source, SampleType to,
                     std::span<std::byte> target) {
    if (from == to) return void(std::ranges::copy(source, target.begin()));
    std::array<double, 1024> values;
    while (!source.empty()) {
        const std::span part =
            std::span(values).first(std::min(values.size(), source.size() / sample_bytes(from)));
        with_sample_type(from, [&](auto sample) {
            for (double& value : part) {
                std::memcpy(&sample, source.data(), sizeof sample);
                source = source.subspan(sizeof sample);
                value = static_cast<double>(sample);
            }
        });
        with_sample_type(to, [&](auto sample) {
            for (const double value : part) {
                sample = sample_of<decltype(sample)>(value);
                std::memcpy(target.data(), &sample, sizeof sample);
                target = target.subspan(sizeof sample);
            }
        });
    }
}

Raster convert_samples(const Raster& raster, SampleType type) {
    RasterInfo info = raster.info();
    if (std::exchange(info.type, type) == type) return raster;
    return make_raster(info, [&](std::span<std::byte> bytes) {
        convert_samples(raster.info().type, raster.bytes(), type, bytes);
    });
}

Image image_of_bands(const Raster& raster, int first, int count) {
    const RasterInfo& from = raster.info();
    const RasterInfo part{from.size, count, from.type, count == from.bands ? from.alpha : Alpha::data};
    Image image(part.image());
    std::vector<std::byte> picked(part.row_bytes());
    for (int y = 0; y < from.size.height; ++y) {
        const std::byte* const source = &raster.row(y)[std::size_t{1} * first * sample_bytes(from.type)];
        for (std::size_t x = 0, size = part.pixel_bytes(), step = from.pixel_bytes();
             x * size < picked.size(); ++x)
            std::memcpy(&picked[x * size], source + x * step, size);
        convert_samples(from.type, picked, type_of(part.depth()), image.row(y));
    }
    return image;
}

Raster convert_raster(const Raster& raster, const RasterInfo& info) {
    const RasterInfo& from = raster.info();
    if (from == info) return raster;
    return make_raster(info, [&](std::span<std::byte> bytes) {
        std::vector<std::byte> given(from.row_bytes() / sample_bytes(from.type) * sizeof(double));
        std::vector<std::byte> made(info.row_bytes() / sample_bytes(info.type) * sizeof(double));
        for (int y = 0; y < info.size.height; ++y) {
            const std::span<std::byte> row = bytes.subspan(y * info.row_bytes(), info.row_bytes());
            if (from.is_image() && info.is_image()) {
                convert_row(from.image(), raster.row(y), info.image(), row);
                continue;
            }
            convert_samples(from.type, raster.row(y), SampleType::f64, given);
            convert_pixels<double, double>(from.image(), given.data(), info.image(), made.data());
            convert_samples(SampleType::f64, made, info.type, row);
        }
    });
}

std::vector<double> code_values(const Image& image) {
    const SampleType type = type_of(image.info());
    std::vector<double> values(image.bytes().size() / sample_bytes(type));
    convert_samples(type, image.bytes(), SampleType::f64, std::as_writable_bytes(std::span(values)));
    return values;
}

Image from_code_values(const ImageInfo& info, const std::vector<double>& values) {
    Image image(info);
    if (values.size() != image.bytes().size() / sample_bytes(type_of(info)))
        throw std::invalid_argument("an image needs one value for each channel of each pixel");
    convert_samples(SampleType::f64, std::as_bytes(std::span(values)), type_of(info), image.bytes());
    return image;
}

Image convert_image(const Image& image, Layout layout, Depth depth) {
    Image converted({image.info().size, layout, depth, image.info().alpha});
    for (int y = 0; y < image.info().size.height; ++y)
        convert_row(image.info(), image.row(y), converted.info(), converted.row(y));
    return converted;
}

std::optional<long double> find_inexact(SampleType type, std::span<const std::byte> samples) {
    return with_sample_type(type, [&](auto sample) -> std::optional<long double> {
        constexpr std::size_t size = sizeof sample;
        for (std::size_t i = 0; size > 2 && i < samples.size(); i += size) {
            std::memcpy(&sample, &samples[i], size);
            const auto value = static_cast<std::conditional_t<(size > 4), long double, double>>(sample);
            if (static_cast<float>(sample) != value && !std::isnan(value)) return value;
        }
        return std::nullopt;
    });
}

std::string describe_inexact(SampleType type, long double value) {
    return fmt::format(
        "filters compute in 32-bit floats, which cannot hold its value {:.{}g}\n  help: to have such values "
        "rounded, put format=32f in the chain",
        value, is_float(type) ? 17 : 20);
}

}  // namespace pixvet
