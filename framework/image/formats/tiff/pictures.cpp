#include "image/formats/tiff/pictures.hpp"

#include <fmt/core.h>

#include <set>

#include "image/source.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

Role role_of(const TiffFile& file, bool is_below_another) {
    const auto kind = file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
    if ((kind & FILETYPE_REDUCEDIMAGE) != 0) return Role::preview;
    return (kind & FILETYPE_MASK) != 0 || is_below_another ? Role::attachment : Role::page;
}

std::int64_t slices_of(const TiffFile& file, bool is_alone) {
    const char* description = nullptr;
    TIFFGetField(file.get(), TIFFTAG_IMAGEDESCRIPTION, &description);
    if (is_alone && description != nullptr && std::string_view(description).starts_with("ImageJ="))
        for (const std::string_view line : split(description, "\n"))
            if (line.starts_with("images="))
                return parse_number<std::int64_t>(line.substr(line.find('=') + 1)).value_or(1);
    return file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1);
}

}  // namespace

std::uint32_t count_of_blocks(TIFF* tiff) {
    return TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
}

bool holds_block(ByteSource& source, TIFF* tiff, std::uint32_t index) {
    return source.has(TIFFGetStrileOffset(tiff, index), TIFFGetStrileByteCount(tiff, index));
}

TiffPictures find_tiff_pictures(ByteSource& source) {
    TiffFile file(source);
    TIFF* const tiff = file.get();
    TiffPictures found;
    std::vector<std::uint64_t> below;
    std::set<std::uint64_t> seen;
    const auto follow_chain = [&](bool is_below, bool is_read) {
        for (; is_read; is_read = TIFFReadDirectory(tiff) == 1) {
            if (!seen.insert(TIFFCurrentDirOffset(tiff)).second) return;
            const bool is_last = TIFFLastDirectory(tiff) != 0;
            const std::int64_t slices =
                std::max<std::int64_t>(1, slices_of(file, is_last && found.list.empty()));
            if (std::ssize(found.list) + slices > max_pictures)
                throw CodecError(fmt::format("it has more than {} pictures", max_pictures));
            for (int slice = 0; slice < slices; ++slice)
                found.list.push_back({TIFFCurrentDirOffset(tiff), role_of(file, is_below), slice});
            found.is_cut = found.is_cut || !holds_block(source, tiff, count_of_blocks(tiff) - 1);

            std::uint16_t count = 0;
            const std::uint64_t* offsets = nullptr;
            if (!is_below && TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) == 1)
                below.insert(below.end(), offsets, offsets + count);
            if (is_last) return;
        }
        found.list.push_back({0, is_below ? Role::attachment : Role::page});
    };
    follow_chain(false, true);
    for (const std::uint64_t offset : below)
        if (offset != 0 && !seen.contains(offset) && std::ssize(found.list) < max_pictures)
            follow_chain(true, TIFFSetSubDirectory(tiff, offset) == 1);
    found.is_cut = found.is_cut || file.is_cut();
    return found;
}

}  // namespace pixvet
