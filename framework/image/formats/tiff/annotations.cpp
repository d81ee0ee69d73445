#include "image/formats/tiff/annotations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "image/formats/photoshop.hpp"
#include "image/formats/tiff/exif_directories.hpp"
#include "image/formats/xmp.hpp"
#include "image/names.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

bool is_one_of(std::uint32_t tag, std::initializer_list<std::uint32_t> tags) {
    return std::ranges::count(tags, tag) > 0;
}

/// The writer makes these anew, or they tell only how the old pixels were stored.
bool is_of_the_storage(std::uint32_t tag) {
    return is_one_of(tag, {TIFFTAG_ICCPROFILE, TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD, TIFFTAG_YCBCRCOEFFICIENTS,
                           TIFFTAG_REFERENCEBLACKWHITE, TIFFTAG_INKSET, TIFFTAG_DOTRANGE,
                           TIFFTAG_LERC_PARAMETERS, TIFFTAG_PREDICTOR, TIFFTAG_JPEGTABLES}) ||
           (tag >= TIFFTAG_JPEGPROC && tag <= TIFFTAG_JPEGACTABLES);
}

/// What a field is, if it holds offsets into the file, old pixels or a signature.
std::optional<std::string> uncopyable(const TiffField& field) {
    constexpr std::uint32_t content_credentials = 52545;
    constexpr std::uint32_t zeiss_lsm = 34412;
    constexpr std::uint32_t olympus_sis = 33560;
    const bool is_metamorph = field.tag >= 33628 && field.tag <= 33631;
    if (field.tag == TIFFTAG_IMAGESOURCEDATA) return "its Photoshop layers";
    if (field.tag == content_credentials) return "its content credentials";
    if (field.values.empty() || is_any_of(field.type, TIFF_IFD, TIFF_IFD8) || is_metamorph ||
        is_one_of(field.tag, {zeiss_lsm, olympus_sis, TIFFTAG_DNGVERSION, TIFFTAG_DNGPRIVATEDATA}))
        return fmt::format("its field {}", field.tag);
    return std::nullopt;
}

/// GeoTIFF's pixel scale, tie points and transformation, and rational polynomial coefficients.
bool places_pixels_on_earth(std::uint32_t tag) {
    return is_one_of(tag, {33550, 33922, 34264, 50844});
}

bool has_field(const Annotations& annotations, std::uint32_t tag, std::string_view start) {
    const auto block = std::ranges::find(annotations.blocks, std::to_string(tag), &Annotations::Block::name);
    return block != annotations.blocks.end() && TiffField::from(*block).values.starts_with(start);
}

}  // namespace

Annotations tiff_annotations(const TiffFile& page, TiffFile& reader, const TiffShape& shape,
                             bool has_resolution, std::vector<std::string>& unwritable) {
    constexpr std::size_t longest_shared = 4096;
    Annotations found;
    std::vector<TiffField> shared;
    bool depends_on_shape = false;
    for (TiffField& field : descriptive_fields(page)) {
        const bool is_array = field.tag == TIFFTAG_IMAGEDESCRIPTION && describes_array(field.text());
        depends_on_shape = depends_on_shape || is_array || places_pixels_on_earth(field.tag);
        if (is_of_the_storage(field.tag)) continue;
        const bool is_axis = is_one_of(field.tag, {TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION});
        if (has_resolution && (is_axis || field.tag == TIFFTAG_RESOLUTIONUNIT)) continue;
        if (is_axis && swaps_sides(shape.orientation))
            field.tag = TIFFTAG_XRESOLUTION + TIFFTAG_YRESOLUTION - field.tag;
        if (const std::optional<std::string> what = uncopyable(field))
            unwritable.push_back(*what);
        else if (field.tag == TIFFTAG_XMLPACKET)
            found.xmp = std::move(field.values);
        else if (is_shared_with_exif(field.tag) && !is_array && field.values.size() <= longest_shared)
            shared.push_back(std::move(field));
        else
            found.blocks.push_back(field.block());
    }
    if (depends_on_shape) found.blocks.insert(found.blocks.begin(), {TiffShape::name, shape.bytes()});
    if (page.has_skipped_fields()) unwritable.emplace_back("its damaged fields");
    if (xmp_holds_picture(found.xmp)) unwritable.emplace_back(picture_in_xmp);
    found.exif = exif_of_tiff(page, reader, shared, unwritable);
    return found;
}

void write_tiff_annotations(TiffFile& file, const FileSpec& spec) {
    const Annotations& annotations = spec.metadata.annotations;
    write_exif_directories(file, updated_exif(spec));
    if (!annotations.xmp.empty())
        set_tiff_field(file, {TIFFTAG_XMLPACKET, TIFF_BYTE, updated_xmp(annotations.xmp, spec)});
    std::optional<TiffShape> old;
    for (const Annotations::Block& block : annotations.blocks) {
        if (block.name == TiffShape::name) {
            old = TiffShape::from(block.bytes);
            continue;
        }
        TiffField field = TiffField::from(block);
        if (old && places_pixels_on_earth(field.tag) &&
            (old->size != spec.info.size || old->orientation != Orientation::upright))
            throw CodecError(
                fmt::format("its georeferencing is that of the stored {} pixels\n  help: write another file, "
                            "without --keep-metadata",
                            to_string(old->size)));
        if (old && field.tag == TIFFTAG_IMAGEDESCRIPTION)
            field = TiffField::of_text(field.tag, updated_description(field.text(), *old, spec));
        if (field.tag == TIFFTAG_PHOTOSHOP) field.values = without_photoshop_thumbnails(field.values);
        set_tiff_field(file, std::move(field));
    }
}

bool needs_big_endian(const Annotations& annotations) {
    constexpr std::uint32_t imagej_metadata = 50839;
    return exif_needs_big_endian(annotations.exif) || has_field(annotations, imagej_metadata, "IJIJ");
}

bool has_long_integers(const Annotations& annotations) {
    return std::ranges::any_of(annotations.blocks, [](const Annotations::Block& block) {
        return block.name != TiffShape::name &&
               is_any_of(TiffField::from(block).type, TIFF_LONG8, TIFF_SLONG8);
    });
}

bool has_imagej_stack(const FileSpec& spec) {
    return spec.pages > 1 && has_field(spec.metadata.annotations, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=");
}

}  // namespace pixvet
