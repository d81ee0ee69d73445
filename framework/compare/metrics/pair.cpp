#include "compare/metrics/pair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <pixvet/error.hpp>

#include "compare/metrics/allowances.hpp"
#include "image/convert.hpp"
#include "image/names.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

bool is_opaque(const Raster& raster) {
    const RasterInfo& info = raster.info();
    if (!info.has_extra_band()) return true;
    return with_sample_type(info.type, [&]<class T>(T) {
        const T* values = samples<T>(raster, 0);
        for (std::size_t i = info.bands - 1; i < info.bytes() / sizeof(T); i += info.bands)
            if (values[i] != static_cast<T>(white(info.depth()))) return false;
        return true;
    });
}

/// An alpha channel that only one image has, and that is opaque, would just water down the means. Alpha of
/// two kinds is plain numbers.
RasterInfo common_form(const Raster& one, const Raster& other) {
    const RasterInfo& first = one.info();
    const RasterInfo& second = other.info();
    if (first == second) return first;
    const bool have_both = first.has_extra_band() && second.has_extra_band();
    const bool alpha = have_both || !is_opaque(one) || !is_opaque(other);
    return {first.size, channel_count(layout_with(std::max(first.bands, second.bands) >= 3, alpha)),
            common_type(first.type, second.type),
            have_both && first.alpha != second.alpha ? Alpha::data
            : first.has_extra_band()                 ? first.alpha
                                                     : second.alpha};
}

/// As many bands of gray.
Raster convert_bands(const Raster& raster, SampleType type) {
    RasterInfo info = raster.info();
    const Size flat{info.size.width * info.bands, info.size.height};
    const Raster gray = convert_raster(raster.relabelled({flat, 1, info.type}), {flat, 1, type});
    info.type = type;
    return gray.relabelled(info);
}

}  // namespace

std::string why_incomparable(const RasterInfo& expected, const RasterInfo& actual) {
    const auto differ = [](std::string_view what, const std::string& wanted, const std::string& found) {
        return fmt::format("the {} differ: {} is expected, and the actual one is {}", what, wanted, found);
    };
    if (expected.size != actual.size)
        return differ("sizes", to_string(expected.size), to_string(actual.size));
    if (expected.type != actual.type && !(has_white(expected.type) && has_white(actual.type)))
        return differ("types", to_string(expected.type), to_string(actual.type));
    const auto has_data = [](const RasterInfo& info) { return info.bands > 4 || !has_white(info.type); };
    const bool lacks_a_band = expected.has_extra_band() != actual.has_extra_band() &&
                              (expected.has_alpha(Alpha::data) || actual.has_alpha(Alpha::data));
    if (expected.bands != actual.bands && (has_data(expected) || has_data(actual) || lacks_a_band))
        return fmt::format("the expected image has {}, and the actual one {}",
                           counted(expected.bands, "band"), actual.bands);
    return {};
}

SampleType common_type(SampleType one, SampleType other) {
    if (one == other) return one;
    if (one == SampleType::f64 || other == SampleType::f64) return SampleType::f64;
    return type_of(deeper(depth_of(one), depth_of(other)));
}

ImagePair::ImagePair(const Raster& expected, const Raster& actual, const Thresholds& thresholds)
    : expected_(expected), actual_(actual) {
    if (expected.info().bands > 4) {
        const SampleType type = common_type(expected.info().type, actual.info().type);
        for (Raster* raster : {&expected_, &actual_}) *raster = convert_bands(*raster, type);
    } else {
        const RasterInfo common = common_form(expected, actual);
        for (Raster* raster : {&expected_, &actual_})
            *raster = convert_raster(raster->relabelled(common.alpha), common);
    }
    compared_pixels_ = std::int64_t{info().size.width} * info().size.height;
    if (!thresholds.ignore.empty() || thresholds.mask)
        ignored_ = std::make_shared<std::vector<std::uint8_t>>(mark_ignored(thresholds));
    if (has_allowances(thresholds))
        excused_ = std::make_shared<std::vector<std::uint8_t>>(
            mark_allowed(expected_, actual_, thresholds, ignored_.get()));
    if (!ignored_) return;

    actual_ = make_raster(info(), [&](std::span<std::byte> bytes) {
        std::ranges::copy(actual_.bytes(), bytes.begin());
        const std::size_t pixel = info().pixel_bytes();
        for (std::size_t i = 0; i < ignored_->size(); ++i) {
            if ((*ignored_)[i] == 0) continue;
            std::memcpy(&bytes[i * pixel], &expected_.bytes()[i * pixel], pixel);
            --compared_pixels_;
        }
    });
}

std::optional<ImagePair> ImagePair::visible() const {
    if (!info().has_alpha(Alpha::straight) || !has_white(info().type) ||
        (is_opaque(expected_) && is_opaque(actual_)))
        return std::nullopt;
    ImagePair pair = *this;
    const RasterInfo shown{info().size, info().bands, SampleType::f32, Alpha::premultiplied};
    for (Raster* raster : {&pair.expected_, &pair.actual_}) *raster = convert_raster(*raster, shown);
    return pair;
}

ImagePair ImagePair::bands(int first, int count) const {
    ImagePair pair = *this;
    for (Raster* raster : {&pair.expected_, &pair.actual_})
        *raster = Raster(image_of_bands(*raster, first, count));
    return pair;
}

std::vector<std::uint8_t> ImagePair::mark_ignored(const Thresholds& thresholds) const {
    const auto [width, height] = info().size;
    std::vector<std::uint8_t> ignored(index(0, height));
    for (const Region& region : thresholds.ignore) {
        const auto clipped = [](std::int64_t at, int end) {
            return static_cast<int>(std::clamp<std::int64_t>(at, 0, end));
        };
        const int left = clipped(region.x, width);
        const int right = clipped(std::int64_t{region.x} + region.width, width);
        for (int y = clipped(region.y, height); y < clipped(std::int64_t{region.y} + region.height, height);
             ++y)
            std::fill_n(ignored.data() + index(left, y), right - left, 1);
    }
    if (!thresholds.mask) return ignored;
    const Image& mask = *thresholds.mask;
    if (mask.info().size != info().size)
        throw InputError(fmt::format("the mask is {}, but the images are {}", to_string(mask.info().size),
                                     to_string(info().size)));
    Image row({{width, 1}, Layout::rgba, Depth::f32, mask.info().alpha});
    for (int y = 0; y < height; ++y) {
        convert_row(mask.info(), mask.row(y), row.info(), row.row(0));
        const float* pixel = samples<float>(row, 0);
        for (int x = 0; x < width; ++x, pixel += 4)
            if (pixel[3] > 0 && std::max({pixel[0], pixel[1], pixel[2]}) > 0) ignored[index(x, y)] = 1;
    }
    return ignored;
}

bool ImagePair::has_same_row(int y) const {
    return std::memcmp(expected().row(y).data(), actual().row(y).data(), info().row_bytes()) == 0;
}

void ImagePair::row_differences(int y, std::span<double> differences) const {
    with_raster_type(info(), [&]<class T>(T, auto channels) {
        const T* one = samples<T>(expected(), y);
        const T* other = samples<T>(actual(), y);
        for (std::size_t x = 0; x < differences.size(); ++x) {
            decltype(distance(T{}, T{})) worst = 0;
            for (int c = 0; c < channels; ++c)
                worst = std::max(worst, distance(one[x * channels + c], other[x * channels + c]));
            differences[x] = worst;
        }
    });
}

}  // namespace pixvet
