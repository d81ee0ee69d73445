#include "image/encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <pixvet/error.hpp>

#include "image/cicp.hpp"
#include "image/convert.hpp"
#include "image/formats/all.hpp"
#include "image/names.hpp"
#include "image/sink.hpp"
#include "support/any_of.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

std::vector<std::string> pixel_losses(const ImageInfo& info, const StoredForm& storage) {
    const ImageInfo& stored = storage.info;
    std::vector<std::string> losses;
    if (has_colour(info.layout) && !has_colour(stored.layout)) losses.emplace_back("drops colour");
    if (has_alpha(info.layout) && !has_alpha(stored.layout))
        losses.emplace_back(info.alpha == Alpha::data ? "drops the last band" : "blends alpha onto white");
    if (is_deeper(info.depth, stored.depth) && info.depth == Depth::f32)
        losses.emplace_back("clamps to 0..1");
    if (!storage.loss.empty())
        losses.push_back(storage.loss);
    else if (is_deeper(info.depth, stored.depth))
        losses.push_back(fmt::format("keeps only {} bits", 8 * channel_bytes(stored.depth)));
    return losses;
}

/// From 2^24 on, a float may be the rounding of another integer.
void require_exact_integers(std::span<const std::byte> floats) {
    for (std::size_t at = 0; at < floats.size(); at += sizeof(float)) {
        float value = 0;
        std::memcpy(&value, &floats[at], sizeof value);
        if (std::abs(value) >= 0x1p24F)
            throw CodecError(
                fmt::format("filters compute in 32-bit floats, so the result {:.0f} may not be exact\n  "
                            "help: to write floats, put "
                            "format=32f in the chain",
                            value));
    }
}

const Codec* find_writer(const std::filesystem::path& path, const WriteOptions& options) {
    const std::string extension = lower_case(!options.format.empty()   ? "." + options.format
                                             : path == standard_stream ? ".png"
                                                                       : path.extension().string());
    for (const Codec& codec : codecs())
        if (codec.writer != nullptr && std::ranges::count(codec.extensions, extension) > 0) return &codec;
    return nullptr;
}

/// For names that are meant for something other than a picture.
const char* help_with_name(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (is_any_of(extension, ".y4m", ".yuv", ".raw", ".mp4", ".mkv", ".mov", ".webm"))
        return "\n  help: a video is one Y4M stream a run, or frames that --raw describes; ffmpeg reads and "
               "writes other kinds";
    if (is_any_of(extension, ".csv", ".json"))
        return "\n  help: for a chain's values, give --format csv or --format json in place of -o";
    return path.has_filename() ? "" : "\n  help: for a folder, add a pattern such as {stem}.png";
}

}  // namespace

bool stores_straight_alpha(const std::filesystem::path& path, const WriteOptions& options) {
    const Codec* codec = find_writer(path, options);
    const ImageInfo premultiplied{{1, 1}, Layout::rgba, Depth::f32, Alpha::premultiplied};
    return codec != nullptr && has_alpha(codec->storage(premultiplied, options).info, Alpha::straight);
}

const Codec& codec_to_write(const std::filesystem::path& path, const WriteOptions& options) {
    if (const Codec* codec = find_writer(path, options)) return *codec;
    std::vector<std::string> known;
    for (const Codec& codec : codecs())
        if (codec.writer != nullptr)
            known.push_back(codec.extensions[0].substr(options.format.empty() ? 0 : 1));
    throw InputError(fmt::format(
        "cannot write {}: {} {}{}", name_of_output(path),
        options.format.empty() ? "its name must end in" : fmt::format("'{}' is not", options.format),
        join_words(known, "or"), help_with_name(path)));
}

Encoding::Encoding(const std::filesystem::path& path, const RasterInfo& info, const Metadata& metadata,
                   const WriteOptions& options)
    : codec(&codec_to_write(path, options)),
      given(info),
      spec{info, metadata, options},
      name_(name_of_output(path)) {
    if (!info.is_image() && !codec->can_hold(info, options))
        fail(fmt::format(
            "it cannot hold {}\n  help: write TIFF or NumPy's .npy, or end the chain with format=32f",
            to_string(info)));
    const StoredForm storage = codec->storage(info.is_image() ? info.image() : ImageInfo{info.size}, options);
    if (info.is_image()) choose_samples(metadata, storage);
    choose_metadata(storage);
    note_unused_options(storage);
}

void Encoding::choose_samples(const Metadata& metadata, const StoredForm& storage) {
    const ImageInfo image = given.image();
    spec.info = storage.info;
    spec.info.axes = given.axes;
    losses = pixel_losses(image, storage);

    const bool has_bands = std::ssize(metadata.band_names) == given.bands;
    if (spec.info.bands < given.bands && has_bands)
        fail(fmt::format("it cannot hold {} bands\n  help: write TIFF, or choose bands with --bands",
                         given.bands));
    if (given.has_alpha(Alpha::data) && metadata.alpha == Alpha::data && !spec.info.has_alpha(Alpha::data)) {
        if (!has_alpha(storage.info.layout) || !metadata.may_have_alpha)
            fail(fmt::format(
                "it cannot hold the last band, which is data\n  help: write TIFF, drop the band with "
                "format={}, or put format=alpha=straight in the chain to take it for opacity",
                has_colour(image.layout) ? "rgb" : "gray"));
        losses.emplace_back("takes the last band for alpha");
    }
    // Colours that a chain has multiplied are wanted so.
    if (given.has_alpha(Alpha::premultiplied) && metadata.alpha != Alpha::premultiplied &&
        spec.info.has_alpha(Alpha::straight))
        given.alpha = Alpha::straight;

    if (!metadata.type || image.depth != Depth::f32) return;
    if (codec->can_hold({spec.info.size, spec.info.bands, *metadata.type, spec.info.alpha}, spec.options))
        spec.info.type = *metadata.type;
    else if (!has_white(*metadata.type) && (storage.info.depth != Depth::f32 || !storage.loss.empty()))
        fail(fmt::format(
            "it cannot hold {} values\n  help: write TIFF or NumPy's .npy, or say which values are black and "
            "white, as with --range 0:4095",
            to_string(*metadata.type)));
}

void Encoding::choose_metadata(const StoredForm& storage) {
    Metadata& metadata = spec.metadata;
    if (std::ssize(metadata.band_names) != spec.info.bands) metadata.band_names.clear();

    ColourSpace& colour = metadata.colour;
    const Layout layout = spec.info.colours();
    const bool is_stated = codec->states != nullptr && codec->states(colour);
    if (!is_stated && !storage.keeps_profile) {
        if (!colour.icc_profile.empty() || !is_same_space(colour, {}))
            losses.emplace_back("drops the colour profile");
        colour = {};
    }
    if (!colour.icc_profile.empty() && !profile_fits(colour.icc_profile, layout) &&
        (metadata.band_names.empty() || !profile_space(colour.icc_profile))) {
        const std::optional<std::string> fitting = profile_with_curve_of(colour.icc_profile, layout);
        if (!fitting)
            remarks_.push_back(fmt::format(
                "the {} colour profile is left out, since the file's pixels are {}",
                profile_space(colour.icc_profile).value_or("damaged"), has_colour(layout) ? "RGB" : "gray"));
        colour.icc_profile = fitting.value_or("");
    }
    if (!is_stated && colour.icc_profile.empty()) {
        const bool is_srgb = is_same_space(colour, {});
        colour.icc_profile = profile_for(colour, layout);
        if (!is_srgb && colour.icc_profile.empty()) losses.emplace_back("drops the colour space");
        if (colour.cicp && is_high_dynamic_range(*colour.cicp))
            losses.emplace_back("shows nothing brighter than white");
    }
    if (!is_stated) colour = {.icc_profile = std::move(colour.icc_profile)};

    if (metadata.resolution && !storage.keeps_resolution) losses.emplace_back("drops the resolution");

    Annotations& annotations = metadata.annotations;
    if (!storage.keeps_exif && !(annotations.exif.empty() && annotations.xmp.empty())) {
        losses.emplace_back("drops EXIF and XMP data");
        annotations.exif = annotations.xmp = "";
    }
    if (!annotations.blocks.empty() && annotations.format != codec->name &&
        annotations.format != codec->read_as) {
        losses.push_back(fmt::format("drops the metadata that only {} has", annotations.format));
        annotations.blocks.clear();
    }
}

void Encoding::note_unused_options(const StoredForm& storage) {
    const WriteOptions& options = spec.options;
    std::vector<std::string> unused;
    if (options.quality && !storage.uses_quality) unused.emplace_back("the quality");
    if (options.compression != Compression::usual && !storage.uses_compression)
        unused.push_back(fmt::format("the compression '{}'", to_string(options.compression)));
    if (options.level && !storage.uses_level) unused.emplace_back("the level of compression");
    if (!unused.empty())
        remarks_.push_back(fmt::format("{} ignores {}", codec->name, join_words(unused, "and")));
}

std::vector<std::string> Encoding::notes() const {
    std::vector<std::string> all = remarks_;
    if (!losses.empty())
        all.insert(all.begin(), fmt::format("{} {}", codec->name, join_words(losses, "and")));
    return all;
}

std::span<const std::byte> Encoding::stored_row(std::span<const std::byte> row,
                                                std::vector<std::byte>& room) const {
    if (!given.is_image()) return row;
    const ImageInfo converted = spec.info.image();
    room.resize(converted.row_bytes() + spec.info.row_bytes());
    if (converted != given.image()) {
        convert_row(given.image(), row, converted, room);
        row = std::span(room).first(converted.row_bytes());
    }
    if (spec.info.is_image()) return row;
    if (!is_float(spec.info.type) && sample_bytes(spec.info.type) > 2) require_exact_integers(row);
    convert_samples(SampleType::f32, row, spec.info.type, std::span(room).last(spec.info.row_bytes()));
    return std::span(room).last(spec.info.row_bytes());
}

void Encoding::fail(const std::string& why) const {
    throw InputError(fmt::format("cannot write {} as {}: {}", name_, codec->name, why));
}

}  // namespace pixvet
