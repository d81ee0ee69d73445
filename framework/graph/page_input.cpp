#include "graph/page_input.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "graph/conversions.hpp"
#include "graph/kernel_file/call.hpp"

namespace pixvet {
namespace {

using PixelIndex = std::uint32_t;  // as the four bytes of a pixel

bool needs_indices(const FileReader& file) {
    const RasterInfo& info = file.header().info;
    const ReadOptions& options = file.options();
    const std::int64_t pixels = std::int64_t{info.size.width} * info.size.height;
    return (info.bands > 4 || (sample_bytes(info.type) > 2 && !info.is_image())) && options.bands.empty() &&
           !options.range && !options.to_srgb && file.is_loadable() &&
           pixels <= std::numeric_limits<PixelIndex>::max();
}

bool is_read_as_stored(const Chain& chain, const SideInputs& sides, const FileReader& file) {
    const RasterInfo& info = file.header().info;
    if (info.is_image() || info.bands > 4 || !file.options().bands.empty() || file.options().range)
        return false;
    const std::string label = inputs_of(chain).at(std::ranges::find(sides, nullptr) - sides.begin());
    for (const FilterUse& use : chain)
        for (std::size_t i = 0; i < use.inputs.size(); ++i)
            if (use.inputs[i] == label && !points_to(use.filter(), i, info.type)) return false;
    return true;
}

/// Whether the chain would hand on premultiplied alpha, and never treat it as another kind.
bool stays_premultiplied(const Chain& chain, const SideInputs& sides, const ImageInfo& main) {
    const std::map<std::string, ImageInfo> images = images_of(chain, infos_with(sides, main));
    const auto holds = [&](const FilterUse& use) {
        return std::ranges::all_of(use.outputs, [&](const std::string& label) {
            return has_alpha(images.at(label), Alpha::premultiplied);
        });
    };
    return has_alpha(main, Alpha::premultiplied) && std::ranges::all_of(chain, holds);
}

}  // namespace

Chain with_codes_of(const StoredHeader& header, Chain chain) {
    if (header.stated_white == 0) return chain;
    const ImageInfo gray{header.info.size, Layout::gray, header.info.depth()};
    for (FilterUse& use : chain)
        if (const auto* filter = dynamic_cast<const CountsCodeValues*>(&use.filter()))
            use = linked_use(filter->for_scaled_input(use.stage({gray}), header.stated_white), use.inputs,
                             use.outputs);
    return chain;
}

PageInput::PageInput(const Chain& chain, FileReader* file, const SideInputs& sides, Settings settings)
    : file_(file) {
    Metadata own;
    if (file != nullptr && settings.may_carry_indices && needs_indices(*file) && only_moves_pixels(chain)) {
        info_ = {file->header().info.size, Layout::rgba, Depth::u8, Alpha::data};
        own = file->header().metadata;
    } else if (file != nullptr && is_read_as_stored(chain, sides, *file)) {
        const RasterInfo& stored = file->header().info;
        info_ = array_info(stored.size, stored.layout(), {stored.type, stored.axes});
    } else if (file != nullptr) {
        const ImageInfo& info = reader_.emplace(*file, file->options()).header().info;
        // Dividing after a curve, as of gamma or a tone map, would brighten the edges.
        if (settings.stores_straight_alpha && stays_premultiplied(chain, sides, info))
            reader_->make_alpha_straight();
        info_ = info;
        own = reader_->header().metadata;
    }
    if (file != nullptr && settings.keeps_annotations) own.annotations = file->annotations();
    sides_ = in_colour_space(chain, sides, own.colour);
    metadata_ = carries_indices() ? std::vector(outputs_of(chain).size(), own)
                                  : metadata_of_outputs(chain, sides_, info_, own);

    using enum ImageReader::Rounding;
    const bool is_exact = keeps_type(metadata_);
    if (reader_)
        reader_->set_rounding(!is_exact ? allowed : settings.may_round_doubles ? only_of_floats : refused);
    for (const std::shared_ptr<const LoadedImage>& side : sides_)
        if (side && is_exact && !side->inexact_integer.empty()) throw InputError(side->inexact_integer);
}

std::vector<std::string> PageInput::notes() const {
    return reader_            ? reader_->header().notes
           : file_ != nullptr ? file_->header().notes
                              : std::vector<std::string>{};
}

Image PageInput::load() {
    if (reader_) return reader_->load();
    if (info_.array) {
        Image array(info_);
        std::ranges::copy(file_->load().bytes(), array.bytes().begin());
        return array;
    }
    stored_ = file_->load();
    Image indices(info_);
    for (std::size_t at = 0; at < indices.bytes().size(); at += sizeof(PixelIndex)) {
        const auto index = static_cast<PixelIndex>(at / sizeof(PixelIndex));
        std::memcpy(&indices.bytes()[at], &index, sizeof index);
    }
    return indices;
}

RasterInfo PageInput::restored(const ImageInfo& output) const {
    if (!carries_indices()) return output;
    RasterInfo info = file_->header().info;
    info.size = output.size;
    return info;
}

std::span<const std::byte> PageInput::restored(std::span<const std::byte> rows,
                                               std::vector<std::byte>& room) const {
    if (!carries_indices()) return rows;
    const std::size_t size = stored_.value().info().pixel_bytes();
    room.resize(rows.size() / sizeof(PixelIndex) * size);
    for (std::size_t i = 0; i < rows.size() / sizeof(PixelIndex); ++i) {
        PixelIndex index = 0;
        std::memcpy(&index, &rows[i * sizeof index], sizeof index);
        if (index * size >= stored_->bytes().size())
            throw SystemError("the device has changed a pixel that it was to move");
        std::memcpy(&room[i * size], &stored_->bytes()[index * size], size);
    }
    return room;
}

Raster PageInput::restored(Image output) const {
    if (!carries_indices()) return Raster(std::move(output));
    return make_raster(restored(output.info()), [&](std::span<std::byte> bytes) {
        std::vector<std::byte> room;
        for (int y = 0; y < output.info().size.height; ++y) {
            const std::span<const std::byte> row = restored(output.row(y), room);
            std::ranges::copy(row, &bytes[y * row.size()]);
        }
    });
}

std::shared_ptr<const LoadedImage> load_side_input(const std::filesystem::path& path, ReadOptions options) {
    FileReader file(path, options);
    if (file.header().info.bands <= 4) options.bands.clear();
    if (has_white(file.header().info.type)) options.range.reset();
    options.to_srgb = false;
    return std::make_shared<LoadedImage>(load_page(file, options, ImageReader::Rounding::allowed));
}

}  // namespace pixvet
