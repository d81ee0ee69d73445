#include "compare/report/html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <future>
#include <map>
#include <pixvet/error.hpp>
#include <pixvet/kit/alpha.hpp>

#include "compare/metrics/heat_map.hpp"
#include "compare/report/histogram.hpp"
#include "compare/report/html_folder.hpp"
#include "compare/report/json.hpp"
#include "compare/report/pixel_script.hpp"
#include "image/convert.hpp"
#include "image/names.hpp"
#include "image/writer.hpp"
#include "support/text.hpp"

namespace pixvet {

namespace detail {
/// The files of page/, which the build embeds.
const std::map<std::string, std::string>& report_page();
}  // namespace detail

namespace {

/// With 8 bits, which is what a browser shows.
std::string png_of(const Image& image) {
    const Layout layout = image.info().layout;
    const ImageInfo shown{image.info().size, layout_with(has_colour(layout), has_opacity(image.info()))};
    const auto copy_row = [&](int y, std::span<std::byte> row) {
        convert_row(image.info(), image.row(y), shown, row);
    };
    try {
        return encode_file("report.png", {shown, copy_row});
    } catch (const InputError& error) {
        throw SystemError(
            fmt::format("cannot put a {} image in the report: {}", to_string(image.info()), error.what()));
    }
}

/// Each pixel is the hottest of those that it stands for, so that a single wrong one still shows.
Image thumbnail_of(const Image& map) {
    constexpr int longest = 48;
    const auto [width, height] = map.info().size;
    const int step = (std::max(width, height) + longest - 1) / longest;
    Image small({{(width + step - 1) / step, (height + step - 1) / step}, Layout::rgb});
    const auto heat = [](const std::uint8_t* rgb) {
        return std::max(rgb[0], rgb[2]) << 16 | rgb[0] << 8 | rgb[1];
    };
    for (int y = 0; y < height; ++y) {
        const auto* from = samples<std::uint8_t>(map, y);
        auto* to = reinterpret_cast<std::uint8_t*>(small.row(y / step).data());
        for (int left = 0; left < width; left += step, to += 3)
            for (int x = left; x < std::min(width, left + step); ++x, from += 3)
                if (heat(from) > heat(to)) std::memcpy(to, from, 3);
    }
    return small;
}

/// Of more than four bands, that one.
std::optional<Image> image_to_show(const std::optional<Raster>& raster, int band) {
    if (!raster) return std::nullopt;
    const int bands = raster->info().bands;
    return bands <= 4 ? image_of_bands(*raster, 0, bands) : image_of_bands(*raster, band, 1);
}

/// Whether the floats that stand for it may have lost digits.
bool is_rounded(const std::optional<Raster>& raster) {
    return raster && raster->info().type != SampleType::f32 && sample_bytes(raster->info().type) >= 4;
}

Json write_picture(const HtmlFolder& folder, std::size_t index, HtmlFolder::Part part,
                   const std::optional<Image>& image) {
    if (!image) return nullptr;
    const ImageInfo& info = image->info();
    return {{"file", folder.write(index, part, png_of(*image))},
            {"width", info.size.width},
            {"height", info.size.height},
            {"pixel", to_string(PixelType{info.layout, info.depth})},
            {"channels", channel_count(info.layout)},
            {"opacity", has_opacity(info)},
            {"premultiplied", has_alpha(info, Alpha::premultiplied)},
            {"bytes", channel_bytes(info.depth)}};
}

Json write_difference(const HtmlFolder& folder, std::size_t index, const CaseImages& images) {
    if (!images.expected || !images.actual) return nullptr;
    const Size size = images.expected->info().size;
    const std::optional<Image>& mask = images.thresholds.mask;
    if (!why_incomparable(images.expected->info(), images.actual->info()).empty() ||
        (mask && mask->info().size != size))
        return nullptr;

    const ImagePair pair(*images.expected, *images.actual, images.thresholds);
    const double allowed = images.thresholds.max_diff.value_or(0);
    Json bins = Json::array();
    for (const Bin& bin : histogram_of(pair, allowed)) bins.push_back(Json::array({bin.top, bin.pixels}));
    const Image map = heat_map(pair, allowed);
    return {{"file", folder.write(index, HtmlFolder::difference, png_of(map))},
            {"thumbnail", folder.write(index, HtmlFolder::thumbnail, png_of(thumbnail_of(map)))},
            {"width", size.width},
            {"height", size.height},
            {"allowed", allowed},
            {"ignores", pair.compared_pixels() < std::int64_t{size.width} * size.height},
            {"histogram", std::move(bins)}};
}

/// Users' texts reach the page only as JSON without a '<', which nothing can break out of.
std::string page_with(const Json& data) {
    const std::map<std::string, std::string>& files = detail::report_page();
    std::string scripts;
    for (const auto& [name, text] : files)
        if (name.ends_with(".js")) scripts += text;
    std::string page = replace_all(files.at("index.html"), "@style@", files.at("style.css"));
    page = replace_all(std::move(page), "@scripts@", scripts);
    return replace_all(
        std::move(page), "@data@",
        replace_all(data.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c"));
}

}  // namespace

struct HtmlReport::State {
    explicit State(std::filesystem::path path) : folder(std::move(path)) {}

    HtmlFolder folder;
    std::vector<Json> pictures;  ///< of each case; null if it has none
};

HtmlReport::HtmlReport(std::filesystem::path folder) : state_(std::make_unique<State>(std::move(folder))) {}

HtmlReport::~HtmlReport() = default;

void HtmlReport::add(const CaseResult& result, const CaseImages& images) {
    const std::size_t index = state_->pictures.size();
    Json& pictures = state_->pictures.emplace_back();
    if (result.outcome == CaseResult::passed || (!images.expected && !images.actual)) return;

    const HtmlFolder& folder = state_->folder;
    const int band = result.comparison.metrics ? std::max(0, result.comparison.metrics->worst_band - 1) : 0;
    const std::optional<Image> wanted = image_to_show(images.expected, band);
    const std::optional<Image> found = image_to_show(images.actual, band);
    auto expected = std::async([&] { return write_picture(folder, index, HtmlFolder::expected, wanted); });
    auto actual = std::async([&] { return write_picture(folder, index, HtmlFolder::actual, found); });
    pictures["difference"] = write_difference(folder, index, images);
    pictures["expected"] = expected.get();
    pictures["actual"] = actual.get();
    pictures["rounded"] = is_rounded(images.expected) || is_rounded(images.actual);
    pictures["values"] = folder.write(index, HtmlFolder::values, pixel_script(index, wanted, found));
}

std::filesystem::path HtmlReport::finish(const SuiteResult& run) {
    Json data = json_of(run);
    data["time"] = std::time(nullptr);
    for (std::size_t i = 0; i < run.cases.size(); ++i)
        data["cases"][i]["pictures"] = std::move(state_->pictures.at(i));
    return state_->folder.publish(page_with(data));
}

}  // namespace pixvet
