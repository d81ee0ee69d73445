#include "image/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "image/convert.hpp"
#include "support/text.hpp"

namespace pixvet {

ImageReader::ImageReader(FileReader& file, const ReadOptions& options)
    : file_(file), options_(options), chosen_(file.header().info) {
    const StoredHeader& stored = file.header();
    header_ = {file.codec().name, {}, stored.metadata, stored.notes, stored.why_not_streamed};
    choose_bands();
    ImageInfo& info = header_.info = chosen_.image();
    Metadata& metadata = header_.metadata;
    if (std::string& profile = metadata.colour.icc_profile; !profile.empty() && !profile_space(profile)) {
        profile.clear();
        header_.notes.emplace_back("its colour profile is not valid, and is left out");
    }
    if (options.range)
        info.depth = Depth::f32;
    else if (!chosen_.is_image())
        metadata.type = chosen_.type;
    if (has_alpha(info.layout)) metadata.alpha = info.alpha;
    // Floats may have light where alpha is 0, which dividing would hide.
    if (info.alpha == Alpha::premultiplied && info.depth != Depth::f32) info.alpha = Alpha::straight;

    if (!options.to_srgb) return;
    if (!is_same_space(metadata.colour, {}))
        file.naming([&] { converter_.emplace(info, metadata.colour, ColourSpace{}); });
    metadata.colour = {};
}

void ImageReader::choose_bands() {
    const std::vector<int>& bands = options_.bands;
    const int count = chosen_.bands;
    if (bands.empty() && count > 4)
        file_.fail(fmt::format(
            "it has {} bands, and filters take at most four\n  help: choose them, as with --bands 1,2,3",
            count));
    if (bands.empty()) return;
    if (std::ranges::max(bands) >= count)
        file_.fail(fmt::format("it has {}, and --bands asks for band {}", counted(count, "band"),
                               std::ranges::max(bands) + 1));
    const std::vector<std::string>& names = header_.metadata.band_names;
    const bool ends_in_alpha =
        names.empty() ? chosen_.has_extra_band() && bands.back() == count - 1 : names[bands.back()] == "A";
    if (!ends_in_alpha) chosen_.alpha = Alpha::data;
    chosen_.bands = static_cast<int>(bands.size());
    chosen_row_.resize(chosen_.row_bytes());
    header_.metadata.band_names.clear();
    const std::size_t colours = bands.size() >= 3 ? 3 : 1;
    if (!std::equal(bands.begin(), bands.begin() + colours, std::array{0, 1, 2}.begin()))
        header_.metadata.colour = {};
}

bool ImageReader::is_as_stored() const {
    return chosen_row_.empty() && chosen_.is_image() && !options_.range;
}

void ImageReader::look_for_rounding(std::span<const std::byte> samples) {
    const std::optional<long double> value =
        has_rounded_ ? std::nullopt : find_inexact(chosen_.type, samples);
    if (!value) return;
    has_rounded_ = true;
    const std::string why = describe_inexact(chosen_.type, *value);
    if (rounding_ == Rounding::refused || (rounding_ == Rounding::only_of_floats && !is_float(chosen_.type)))
        file_.fail(why);
    if (!is_float(chosen_.type)) inexact_integer_ = file_.message(why);
    header_.notes.emplace_back("filters compute in 32-bit floats, to which its values are rounded");
}

void ImageReader::import_row(std::span<const std::byte> stored, std::span<std::byte> row) {
    if (!chosen_row_.empty()) {
        const std::size_t size = sample_bytes(chosen_.type);
        const std::size_t pixel = file_.header().info.pixel_bytes();
        std::byte* target = chosen_row_.data();
        for (std::size_t at = 0; at < stored.size(); at += pixel)
            for (const int band : options_.bands)
                target = std::copy_n(&stored[at + band * size], size, target);
        stored = chosen_row_;
    }
    if (!options_.range) {
        if (!chosen_.is_image()) look_for_rounding(stored);
        return convert_samples(chosen_.type, stored, type_of(chosen_.depth()), row);
    }
    std::vector<double> values(row.size() / sizeof(float));
    convert_samples(chosen_.type, stored, SampleType::f64, std::as_writable_bytes(std::span(values)));
    const auto [black, brightest] = *options_.range;
    const bool has_opacity = chosen_.has_extra_band() && chosen_.alpha != Alpha::data;
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = has_opacity && (i + 1) % chosen_.bands == 0 ? values[i] / white(chosen_.depth())
                                                                : (values[i] - black) / (brightest - black);
    convert_samples(SampleType::f64, std::as_bytes(std::span(values)), SampleType::f32, row);
}

void ImageReader::finish_rows(std::span<std::byte> rows) const {
    const ImageInfo& info = header_.info;
    const ImageInfo stored{info.size, info.layout, info.depth, chosen_.alpha};
    for (std::size_t at = 0; stored != info && at < rows.size(); at += info.row_bytes())
        convert_row(stored, rows.subspan(at, info.row_bytes()), info, rows.subspan(at, info.row_bytes()));
    if (converter_) converter_->convert(rows);
}

Image ImageReader::load() {
    std::optional<Image> image;
    if (is_as_stored()) {
        file_.load([&] { return image.emplace(header_.info).bytes(); });
    } else {
        const Raster stored = file_.load();
        file_.naming([&] { image.emplace(header_.info); });
        for (int y = 0; y < header_.info.size.height; ++y) import_row(stored.row(y), image->row(y));
    }
    finish_rows(image.value().bytes());
    return std::move(*image);
}

void ImageReader::read(std::span<std::byte> rows) {
    if (is_as_stored()) {
        file_.read(rows);
    } else {
        std::vector<std::byte> stored(file_.header().info.row_bytes());
        for (std::size_t at = 0; at < rows.size(); at += header_.info.row_bytes()) {
            file_.read(stored);
            import_row(stored, rows.subspan(at, header_.info.row_bytes()));
        }
    }
    finish_rows(rows);
}

std::vector<std::size_t> chosen_pages(const FileReader& file) {
    std::vector<std::size_t> pages = file.pictures(Role::page);
    if (pages.empty()) return {0};  // a file of previews, such as a camera's raw one
    const std::optional<int> page = file.options().page;
    if (!page || pages.size() == 1) return pages;
    if (*page >= std::ssize(pages))
        file.fail(fmt::format("it has {} pages, and --page asks for page {}", pages.size(), *page + 1));
    return {pages[*page]};
}

std::string only_the_first(std::size_t pages) {
    return fmt::format("only the first of its {} pages is read", pages);
}

LoadedImage load_page(FileReader& file, const ReadOptions& options, ImageReader::Rounding rounding) {
    const std::vector<std::size_t> pages = chosen_pages(file);
    file.seek(pages[0]);
    ImageReader reader(file, options);
    reader.set_rounding(rounding);
    LoadedImage loaded{reader.load(), reader.header().metadata, reader.header().notes, pages.size(),
                       reader.inexact_integer()};
    if (file.roles()[pages[0]] != Role::page) loaded.notes.emplace_back(only_its_preview);
    if (pages.size() > 1) loaded.notes.push_back(only_the_first(pages.size()));
    return loaded;
}

}  // namespace pixvet
