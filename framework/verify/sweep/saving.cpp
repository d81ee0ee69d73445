#include "verify/sweep/saving.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <pixvet/error.hpp>

#include "image/convert.hpp"
#include "image/names.hpp"
#include "image/writer.hpp"
#include "support/cache.hpp"
#include "support/files.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

std::string_view as_text(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// A picture has an axis for the channels, even if there is one.
void save_array(const fs::path& file, const ImageInfo& image, SampleType type,
                std::span<const std::byte> values) {
    RasterInfo info = image;
    info.type = type;
    info.alpha = Alpha::data;
    ImageWriter writer(file);
    writer.begin({file, info, {.band_names = std::vector<std::string>(image.array ? 0 : info.bands)}});
    writer.write(values);
    writer.finish();
}

/// Gray, so that a difference in alpha shows too. The largest finite one is white, and so is a NaN.
Image picture_of(const ImageInfo& info, const std::vector<double>& difference) {
    double largest = 0;
    for (const double value : difference)
        if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
    const std::size_t channels = channel_count(info.layout);
    std::vector<double> shades(difference.size() / channels);
    for (std::size_t i = 0; i < difference.size(); ++i)
        if (difference[i] != 0)
            shades[i / channels] =
                std::max(shades[i / channels],
                         std::isfinite(difference[i]) ? 255 * std::abs(difference[i]) / largest : 255);
    return from_code_values({info.size, Layout::gray, Depth::u8}, shades);
}

std::string safe_name(std::string_view text) {
    std::string name(text.substr(0, 40));
    std::ranges::replace_if(
        name, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
    return name;
}

std::string folder_name(const FailedTrial& failed) {
    const auto& [trial, failure] = failed;
    std::string content = trial.use.text + failure.message;
    for (const Image& input : trial.inputs) content += to_string(input.info()).append(as_text(input.bytes()));
    if (failure.actual) content += as_text(failure.actual->bytes());
    content += as_text(std::as_bytes(std::span(failure.expected)));
    return fmt::format("{}-{}", safe_name(trial.use.entry->name), hash_of(content).substr(0, 8));
}

std::vector<std::string> write_files(const fs::path& folder, const FailedTrial& failed) {
    std::vector<std::string> names;
    const auto path_of = [&](const std::string& name) { return folder / names.emplace_back(name); };
    const auto save = [&](const std::string& stem, const Image& image) {
        if (image.info().array || image.info().depth == Depth::f32)
            save_array(path_of(stem + ".npy"), image.info(), type_of(image.info()), image.bytes());
        else
            save_image(path_of(stem + ".png"),
                       relabelled(image, Alpha::straight));  // the numbers as they are
    };
    const std::vector<Image>& inputs = failed.trial.inputs;
    for (std::size_t i = 0; i < inputs.size(); ++i)
        save(inputs.size() == 1 ? "input" : fmt::format("input{}", i + 1), inputs[i]);
    const Failure& failure = failed.failure;
    if (failure.actual) save("actual", *failure.actual);
    if (failure.expected.empty()) return names;

    const ImageInfo& info = failure.actual->info();
    const auto save_doubles = [&](const std::string& name, const std::vector<double>& values) {
        save_array(path_of(name), info, SampleType::f64, std::as_bytes(std::span(values)));
    };
    if (!failure.expected_is_reference)
        save("other-run", from_code_values(info, failure.expected));
    else if (info.depth != Depth::f32)
        save("expected", from_code_values(info, failure.expected));
    if (failure.expected_is_reference) save_doubles("expected.npy", failure.expected);

    std::vector<double> difference = code_values(*failure.actual);
    std::ranges::transform(difference, failure.expected, difference.begin(), std::minus());
    save("difference", picture_of(info, difference));
    save_doubles("difference.npy", difference);
    return names;
}

}  // namespace

SavedFailure save_failure(const fs::path& parent, const FailedTrial& failed) {
    const std::string name = folder_name(failed);
    const fs::path staging = parent / fmt::format(".{}.{}", name, getpid());
    const auto cannot = [&](const std::error_code& error) {
        return InputError(fmt::format("cannot save the failure in '{}': {}; name another folder with --save",
                                      parent.string(), error.message()));
    };
    std::error_code error;
    fs::create_directories(staging, error);
    if (error) throw cannot(error);

    std::error_code ignored;
    SavedFailure saved{parent / name};
    try {
        saved.files = write_files(staging, failed);
        fs::rename(staging, saved.folder, error);
        if (error == std::errc::directory_not_empty || error == std::errc::file_exists) {
            // The same failure was saved before, and may have lost a file since.
            error.clear();
            for (const std::string& file : saved.files)
                if (!error) fs::rename(staging / file, saved.folder / file, error);
        }
        if (error) throw cannot(error);
    } catch (const Error&) {
        fs::remove_all(staging, ignored);
        throw;
    }
    fs::remove(staging, ignored);
    return saved;
}

}  // namespace pixvet
