#include "image/formats/tiff/pictures.hpp"

#include <set>

#include "image/formats/tiff/description.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

Role role_of(const TiffFile& file, bool is_below_another) {
    const auto kind = file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
    if ((kind & FILETYPE_REDUCEDIMAGE) != 0) return Role::preview;
    return (kind & FILETYPE_MASK) != 0 || is_below_another ? Role::attachment : Role::page;
}

std::int64_t slices_of(const TiffFile& file, bool is_alone) {
    constexpr std::uint32_t metamorph_planes = 33629;  // which has an entry for each
    TIFF* const tiff = file.get();
    std::uint32_t planes = 0;
    const void* entries = nullptr;
    const TIFFField* const field = TIFFFindField(tiff, metamorph_planes, TIFF_ANY);
    if (is_alone && field != nullptr && TIFFFieldSetGetCountSize(field) == 4 &&
        TIFFGetField(tiff, metamorph_planes, &planes, &entries) == 1)
        return planes;
    const std::uint64_t samples = std::uint64_t{file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)} *
                                  file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH) *
                                  file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    return std::max<std::int64_t>(
        file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1),
        pictures_in_one_directory(file.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""), is_alone, samples));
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
            require_few_pictures(found.list.size() + slices);
            for (int slice = 0; slice < slices; ++slice)
                found.list.push_back({TIFFCurrentDirOffset(tiff), role_of(file, is_below), slice});
            found.is_cut = found.is_cut || !holds_block(source, tiff, count_of_blocks(tiff) - 1);

            std::uint16_t count = 0;
            const std::uint64_t* offsets = nullptr;
            if (TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) == 1)
                below.insert(below.end(), offsets, offsets + count);
            if (is_last) return;
        }
        found.list.push_back({0, is_below ? Role::attachment : Role::page});
    };
    follow_chain(false, true);
    for (std::size_t i = 0; i < below.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
        if (below[i] != 0 && !seen.contains(below[i]))
            follow_chain(true, TIFFSetSubDirectory(tiff, below[i]) == 1);
        require_few_pictures(std::max(found.list.size(), below.size()));
    }
    found.is_cut = found.is_cut || file.is_cut();
    return found;
}

}  // namespace pixvet
