#include "compare/metrics/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "compare/metrics/pair.hpp"
#include "image/convert.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

constexpr std::size_t most_named_pictures = 10;

/// If only one is premultiplied, the other is made so, since dividing would lose more.
void agree_on_alpha(Raster& one, Raster& other) {
    for (const auto& [straight, multiplied] : {std::pair{&one, &other}, {&other, &one}}) {
        RasterInfo info = straight->info();
        const RasterInfo& model = multiplied->info();
        if (!info.has_alpha(Alpha::straight) || !model.has_alpha(Alpha::premultiplied)) continue;
        info.alpha = Alpha::premultiplied;
        if (has_white(info.type) && has_white(model.type)) info.type = common_type(info.type, model.type);
        *straight = convert_raster(*straight, info);
    }
}

std::string name_of_alpha(const RasterInfo& info) {
    return info.alpha == Alpha::data       ? "data"
           : info.alpha == Alpha::straight ? "straight alpha"
                                           : "premultiplied alpha";
}

std::string differ_as(std::string_view what, const std::string& expected, const std::string& actual) {
    return fmt::format("{} differ: the expected image has {}, and the actual one {}", what, expected, actual);
}

std::string listed_bands(const StoredHeader& header) {
    std::string text;
    for (const std::string& name : header.metadata.band_names) text += name.empty() ? "" : " '" + name + "'";
    return counted(header.info.bands, "band") + (text.empty() ? "" : ":" + text);
}

/// What two headers say that makes equal numbers mean different things. Only one format can say the same
/// things of bands.
std::vector<std::string> header_differences(const StoredHeader& one, const StoredHeader& other,
                                            bool is_one_format) {
    std::vector<std::string> failures;
    if (!is_same_space(one.metadata.colour, other.metadata.colour,
                       (one.info.bands > other.info.bands ? one : other).info.colours()))
        failures.push_back(
            differ_as("the colour spaces", to_string(one.metadata.colour), to_string(other.metadata.colour)));
    const bool has_bands = !one.metadata.band_names.empty() || !other.metadata.band_names.empty();
    if (has_bands &&
        (one.info.bands != other.info.bands || (is_one_format && listed_bands(one) != listed_bands(other))))
        failures.push_back(differ_as("the bands", listed_bands(one), listed_bands(other)));
    const bool have_alpha = one.info.bands == other.info.bands && (one.info.has_extra_band() || has_bands);
    const bool one_is_data = (one.info.alpha == Alpha::data) != (other.info.alpha == Alpha::data);
    if (is_one_format && have_alpha && one.info.alpha != other.info.alpha && (one_is_data || has_bands))
        failures.push_back(differ_as("the extra bands", name_of_alpha(one.info), name_of_alpha(other.info)));
    // Formats count time in hundredths or in thousandths of a second.
    if (one.seconds && other.seconds &&
        std::abs(*one.seconds - *other.seconds) > (is_one_format ? 1e-9 : 0.005))
        failures.push_back(differ_as("the durations", fmt::format("{} s", *one.seconds),
                                     fmt::format("{} s", *other.seconds)));
    return failures;
}

/// Regions and masks are drawn on a page.
Thresholds for_role(Thresholds thresholds, Role role) {
    if (role == Role::page) return thresholds;
    thresholds.ignore.clear();
    thresholds.mask.reset();
    return thresholds;
}

void compare_pictures(FileReader& expected, FileReader& actual, const Thresholds& thresholds,
                      const std::string& name, int page, PictureTally& tally) {
    const std::string model = expected.header().converted_from;
    const bool is_unconverted = !model.empty() && model == actual.header().converted_from;
    if (is_unconverted) {
        expected.leave_unconverted();
        actual.leave_unconverted();
    }
    std::future<Raster> second = std::async(std::launch::async, [&] { return actual.load(); });
    Raster one = expected.load();
    Raster other = second.get();
    agree_on_alpha(one, other);
    Comparison comparison = compare_rasters(one, other, thresholds);
    for (std::string& failure :
         header_differences(expected.header(), actual.header(), &expected.codec() == &actual.codec()))
        comparison.failures.push_back(std::move(failure));
    if (is_unconverted)
        comparison.notes.push_back(fmt::format("both are compared as they are stored, in {}", model));
    tally.add(name, page, comparison, one, other);
}

}  // namespace

void PictureTally::add(const std::string& name, int page, const Comparison& comparison,
                       const Raster& expected, const Raster& actual) {
    const auto most = [](const Comparison& one) { return one.metrics ? one.metrics->max_diff : 0; };
    if (failed_ == 0 && (!comparison.passed() || !rasters_.actual || most(comparison) > most(all_))) {
        all_.metrics = comparison.metrics;
        if (all_.metrics) all_.metrics->page = page;
        rasters_ = {expected, actual};
        name_ = name;
    }
    for (const std::string& text : comparison.notes) note(text);
    if (comparison.passed() || ++failed_ > most_named_pictures) return;
    for (const std::string& why : comparison.failures)
        fail(name.empty() ? why : fmt::format("{}: {}", name, why));
}

void PictureTally::note(const std::string& text) {
    if (std::ranges::count(all_.notes, text) == 0) all_.notes.push_back(text);
}

Comparison PictureTally::comparison() const {
    Comparison result = all_;
    if (failed_ > most_named_pictures)
        result.failures.push_back(
            fmt::format("{} more of their pictures differ", failed_ - most_named_pictures));
    if (!name_.empty() && result.metrics && result.metrics->differing_pixels > 0)
        result.notes.push_back("the figures are those of " + name_);
    return result;
}

PictureTally compare_files(FileReader& expected, FileReader& actual, const Thresholds& thresholds) {
    expected.search_for_pictures();
    actual.search_for_pictures();
    PictureTally tally;
    for (const Role role : {Role::page, Role::attachment, Role::preview}) {
        const std::vector<std::size_t> ones = expected.pictures(role);
        const std::vector<std::size_t> others = actual.pictures(role);
        const bool has_pages = !expected.pictures(Role::page).empty();
        // A preview adds nothing to a page, so it need not be there.
        if (role == Role::preview && has_pages && ones.empty() != others.empty())
            tally.note("only one file has previews, which are not compared");
        else if (ones.size() != others.size())
            tally.fail(fmt::format("the expected file has {}, and the actual one {}",
                                   counted(ones.size(), to_string(role)), others.size()));
        const bool is_alone = role == Role::page && std::max(ones.size(), others.size()) == 1;
        const Thresholds limits = for_role(thresholds, role);
        for (std::size_t i = 0; i < std::min(ones.size(), others.size()); ++i) {
            expected.seek(ones[i]);
            actual.seek(others[i]);
            compare_pictures(expected, actual, limits,
                             is_alone ? "" : fmt::format("{} {}", to_string(role), i + 1),
                             role == Role::page ? static_cast<int>(i) + 1 : 0, tally);
        }
    }
    return tally;
}

void compare_with_reference(FileReader& reference, std::size_t page, std::size_t pages, const Raster& actual,
                            const Metadata& metadata, const Thresholds& thresholds, PictureTally& tally) {
    Raster expected = reference.load();
    Raster made = metadata.type == expected.info().type ? convert_samples(actual, *metadata.type) : actual;
    if (made.info().type == SampleType::f64 && expected.info().type != SampleType::f64)
        made = convert_samples(made, SampleType::f32);
    // NumPy counts in 64 bits.
    if (expected.info().type == SampleType::i64 && !has_white(made.info().type) &&
        sample_bytes(made.info().type) < 8)
        made = convert_samples(made, SampleType::i64);
    // Floats stand in for integers that have no white, and doubles hold both.
    if (!has_white(expected.info().type) && made.info().type == SampleType::f32)
        expected = convert_samples(expected, SampleType::f64);
    // Colours that a chain has multiplied are stored as they are.
    if (made.info().has_alpha(Alpha::premultiplied) && metadata.alpha != Alpha::premultiplied &&
        expected.info().has_alpha(Alpha::straight))
        made = made.relabelled(Alpha::straight);
    agree_on_alpha(expected, made);
    Comparison comparison = compare_rasters(expected, made, thresholds);

    const ColourSpace& colour = reference.header().metadata.colour;
    if (!colour.empty() && !is_same_space(colour, metadata.colour, made.info().colours()))
        comparison.failures.push_back(
            differ_as("the colour spaces", to_string(colour), to_string(metadata.colour)));

    tally.add(pages > 1 ? fmt::format("page {}", page + 1) : "", static_cast<int>(page) + 1, comparison,
              expected, made);
}

Comparison compare_images(const std::filesystem::path& expected, const Image& actual,
                          const Thresholds& thresholds) {
    FileReader file(expected);
    const std::vector<std::size_t> pages = file.pictures(Role::page);
    PictureTally tally;
    if (pages.size() != 1)
        tally.fail(fmt::format("the expected file has {}, and the actual image is one",
                               counted(pages.size(), "page")));
    if (!pages.empty()) file.seek(pages[0]);
    // As load_image() and save_image() have it. An Image names no colour space.
    const Metadata metadata{
        .colour = file.header().metadata.colour,
        .alpha = actual.info().depth == Depth::f32 ? Alpha::premultiplied : Alpha::straight};
    compare_with_reference(file, 0, pages.size(), Raster::view_of(actual), metadata, thresholds, tally);
    return tally.comparison();
}

}  // namespace pixvet
