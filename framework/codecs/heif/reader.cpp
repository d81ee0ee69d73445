// HEIC and AVIF. libheif crops, turns and mirrors an image as its properties say, and EXIF's orientation does
// not count.

#include <fmt/core.h>
#include <libheif/heif.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "boxes.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/modules.hpp"
#include "image/source.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

using Handle = std::shared_ptr<heif_image_handle>;
using Nclx = std::unique_ptr<heif_color_profile_nclx, decltype(&heif_nclx_color_profile_free)>;

void require(const heif_error& error) {
    if (error.code == heif_error_Ok) return;
    throw CodecError(error.subcode == heif_suberror_End_of_data ? ends_early
                                                                : std::string(trim(error.message)));
}

/// Calls one of the functions that give a handle by its ID. Null if it fails.
template <class Get, class Parent>
Handle handle_from(Get get, Parent* parent, heif_item_id id) {
    heif_image_handle* handle = nullptr;
    return get(parent, id, &handle).code == heif_error_Ok ? Handle(handle, heif_image_handle_release)
                                                          : nullptr;
}

/// Calls one of the functions that list IDs.
template <class List, class... Arguments>
std::vector<heif_item_id> ids_from(int count, List list, Arguments... arguments) {
    std::vector<heif_item_id> ids(count);
    if (count > 0) ids.resize(list(arguments..., ids.data(), count));
    return ids;
}

template <class Get, class Owner>
Nclx nclx_from(Get get, const Owner* owner) {
    heif_color_profile_nclx* nclx = nullptr;
    const heif_error error = get(owner, &nclx);
    // After an error, only the oldest libheif leaves it to be freed.
    const bool is_ours =
        error.code == heif_error_Ok || heif_get_version_number() <= LIBHEIF_MAKE_VERSION(1, 15, 1);
    Nclx owned(is_ours ? nclx : nullptr, heif_nclx_color_profile_free);
    if (error.code != heif_error_Color_profile_does_not_exist) require(error);
    return owned;
}

ColourSpace colour_of(const heif_image_handle* handle) {
    ColourSpace colour;
    colour.icc_profile.resize(heif_image_handle_get_raw_color_profile_size(handle));
    if (!colour.icc_profile.empty()) {  // it overrides the code points
        require(heif_image_handle_get_raw_color_profile(handle, colour.icc_profile.data()));
    } else if (const Nclx nclx = nclx_from(heif_image_handle_get_nclx_color_profile, handle)) {
        constexpr std::array<std::uint8_t, 4> srgb{1, 13, 0, 1};
        const auto said = [](int code, std::uint8_t unspecified) -> std::uint8_t {
            return code == 2 ? unspecified : code;
        };
        colour.cicp = {said(nclx->color_primaries, srgb[0]), said(nclx->transfer_characteristics, srgb[1]), 0,
                       1};
        if (colour.cicp == srgb) colour.cicp.reset();
    }
    return colour;
}

class HeifFile {
public:
    struct Picture {
        Role role;
        heif_item_id id = 0;
        Handle handle;
        const char* why_unreadable = nullptr;
    };

    explicit HeifFile(ByteSource& source) : bytes_(source.whole()), boxes(bytes_) {
        static const heif_error plugins = heif_init(nullptr);
        require(plugins);
        context_.reset(heif_context_alloc());
        heif_context* const context = context_.get();
        require(heif_context_read_from_memory_without_copy(context, bytes_.data(), bytes_.size(), nullptr));

        heif_item_id primary = 0;
        require(heif_context_get_primary_image_ID(context, &primary));
        std::vector<heif_item_id> pages = ids_from(heif_context_get_number_of_top_level_images(context),
                                                   heif_context_get_list_of_top_level_image_IDs, context);
        std::erase(pages, primary);
        pages.insert(pages.begin(), primary);
        std::set<heif_item_id> tiles;  // which some programs do not mark as hidden
        for (const heif_item_id id : pages)
            if (const auto& sources = boxes.items[id].sources; sources.size() > 1)
                tiles.insert(sources.begin(), sources.end());
        for (const heif_item_id id : pages)
            if (id == primary || !tiles.contains(id)) add_page(id);

        for (const auto& [id, item] : std::map(boxes.items))
            if (item.is_coded && !used_.contains(id))
                add(Role::attachment, id, handle_from(heif_context_get_image_handle, context, id));
        if (boxes.frames > max_pictures) throw CodecError("it has too many frames");
        for (int frame = 1; frame < boxes.frames; ++frame)
            pictures.push_back({Role::page, 0, nullptr, "of a sequence, only the first frame can be read"});
    }

private:
    void use(heif_item_id first) {
        for (std::vector ids{first}; !ids.empty();) {
            const heif_item_id id = ids.back();
            ids.pop_back();
            if (used_.insert(id).second) std::ranges::copy(boxes.items[id].sources, std::back_inserter(ids));
        }
    }

    /// With its auxiliary images, but for alpha, which is a band.
    void add(Role role, heif_item_id id, const Handle& handle) {
        if (!listed_.insert(id).second) return;
        use(id);
        const std::size_t index = pictures.size();
        pictures.push_back({role, id, handle, handle ? nullptr : "libheif cannot open this hidden image"});
        if (!handle || role == Role::attachment) return;
        for (const heif_item_id other :
             ids_from(heif_image_handle_get_number_of_auxiliary_images(handle.get(), 0),
                      heif_image_handle_get_list_of_auxiliary_image_IDs, handle.get(), 0)) {
            if (!boxes.items[other].is_alpha) {
                add(Role::attachment, other,
                    handle_from(heif_image_handle_get_auxiliary_image_handle, handle.get(), other));
                continue;
            }
            use(other);
            // libheif would leave such alpha out, or lay it on the wrong pixels.
            if (heif_image_handle_has_alpha_channel(handle.get()) == 0 ||
                boxes.items[other].transforms != boxes.items[id].transforms)
                pictures[index].why_unreadable =
                    "libheif cannot read alpha that lies otherwise than its colours";
        }
    }

    void add_page(heif_item_id id) {
        const Handle page = handle_from(heif_context_get_image_handle, context_.get(), id);
        add(Role::page, id, page);
        if (!page) return;
        for (const heif_item_id small : ids_from(heif_image_handle_get_number_of_thumbnails(page.get()),
                                                 heif_image_handle_get_list_of_thumbnail_IDs, page.get()))
            add(Role::preview, small, handle_from(heif_image_handle_get_thumbnail, page.get(), small));
    }

    std::string bytes_;
    std::unique_ptr<heif_context, decltype(&heif_context_free)> context_{nullptr, heif_context_free};
    std::set<heif_item_id> listed_;
    std::set<heif_item_id> used_;  // by those, as tiles or alpha too

public:
    HeifBoxes boxes;
    std::vector<Picture> pictures;
};

/// One channel of a decoded image, and the value that each of its codes has in the picture.
struct Plane {
    const std::uint8_t* rows = nullptr;
    int stride = 0;
    bool is_wide = false;
    std::vector<std::uint16_t> values;
};

class HeifReader : public RowReader {
public:
    HeifReader(std::shared_ptr<HeifFile> file, std::size_t index)
        : file_(std::move(file)), index_(index), handle_(file_->pictures[index].handle.get()) {
        header.why_not_streamed = decoded_whole;
        header.info.size = {1, 1};
        if (handle_ == nullptr) return;  // start() says why, so that later pictures can be reached
        const bool is_gray = file_->boxes.items[file_->pictures[index].id].is_gray;
        header.info = {
            checked_size(heif_image_handle_get_width(handle_), heif_image_handle_get_height(handle_)),
            (is_gray ? 1 : 3) + (heif_image_handle_has_alpha_channel(handle_) != 0 ? 1 : 0),
            heif_image_handle_get_luma_bits_per_pixel(handle_) > 8 ? SampleType::u16 : SampleType::u8,
            heif_image_handle_is_premultiplied_alpha(handle_) != 0 ? Alpha::premultiplied : Alpha::straight};
        header.metadata.colour = colour_of(handle_);
    }

    void start() override {
        if (const char* why = file_->pictures[index_].why_unreadable) throw CodecError(why);
        const auto [width, height] = header.info.size;
        if (std::int64_t{heif_image_handle_get_ispe_width(handle_)} *
                heif_image_handle_get_ispe_height(handle_) >
            std::max(max_image_pixels, std::int64_t{2} * width * height))
            throw CodecError("it is cut from an image that is over the limit of pixels");

        const bool is_gray = header.info.bands < 3;
        heif_image* image = nullptr;
        require(heif_decode_image(handle_, &image, is_gray ? heif_colorspace_undefined : heif_colorspace_RGB,
                                  is_gray ? heif_chroma_undefined : heif_chroma_444, nullptr));
        image_.reset(image);
        if (heif_image_has_channel(image, heif_channel_Cb) != 0)
            throw CodecError("it has colour, but claims none");
        Nclx nclx = nclx_from(heif_image_handle_get_nclx_color_profile, handle_);
        if (!nclx) nclx = nclx_from(heif_image_get_nclx_color_profile, image);
        const bool is_limited = nclx && nclx->full_range_flag == 0;
        if (!is_gray)
            for (const heif_channel channel : {heif_channel_R, heif_channel_G, heif_channel_B})
                add_plane(channel);
        else if (heif_image_has_channel(image, heif_channel_Y) != 0)
            add_plane(heif_channel_Y, is_limited);
        else  // a grid of gray tiles may come as RGB, with its range as it was
            add_plane(heif_channel_R, is_limited);
        if (header.info.bands % 2 == 0) add_plane(heif_channel_Alpha);
    }

    void read(std::span<std::byte> row) override {
        header.info.type == SampleType::u8 ? interleave<std::uint8_t>(row) : interleave<std::uint16_t>(row);
        ++y_;
    }

    std::unique_ptr<RowReader> next() override { return std::make_unique<HeifReader>(file_, index_ + 1); }

    Annotations annotations() override {
        Annotations found;
        if (handle_ == nullptr) return found;
        for (const heif_item_id id :
             ids_from(heif_image_handle_get_number_of_metadata_blocks(handle_, nullptr),
                      heif_image_handle_get_list_of_metadata_block_IDs, handle_, nullptr)) {
            std::string bytes(heif_image_handle_get_metadata_size(handle_, id), '\0');
            if (bytes.empty()) continue;
            require(heif_image_handle_get_metadata(handle_, id, bytes.data()));
            const std::string type = heif_image_handle_get_metadata_type(handle_, id);
            const std::string content = heif_image_handle_get_metadata_content_type(handle_, id);
            if (type == "Exif" && found.exif.empty()) {
                ByteCursor at(bytes);
                at.take(at.big_endian(4));  // what comes before its TIFF header
                found.exif = at.rest();
            } else if (content == "application/rdf+xml" && found.xmp.empty()) {
                found.xmp = std::move(bytes);
            } else {
                found.blocks.push_back({type, std::move(bytes)});
            }
        }
        return found;
    }

private:
    /// In the limited range of video, black is 16 and white 235, of 8 bits.
    void add_plane(heif_channel channel, bool is_limited = false) {
        const heif_image* const image = image_.get();
        const int bits = heif_image_has_channel(image, channel) != 0
                             ? heif_image_get_bits_per_pixel_range(image, channel)
                             : 0;
        if (bits < 8 || bits > 16 || (bits > 8 && header.info.type == SampleType::u8) ||
            Size{heif_image_get_width(image, channel), heif_image_get_height(image, channel)} !=
                header.info.size)
            throw CodecError("its pixels differ from its header in their size, depth or channels");
        Plane& plane = planes_.emplace_back();
        plane.rows = heif_image_get_plane_readonly(image, channel, &plane.stride);
        plane.is_wide = bits > 8;
        const std::int64_t black = is_limited ? 16 << (bits - 8) : 0;
        const std::int64_t range = is_limited ? 219 << (bits - 8) : (1 << bits) - 1;
        const std::int64_t most = header.info.type == SampleType::u8 ? 0xFF : 0xFFFF;
        for (std::int64_t code = 0; code < (plane.is_wide ? 0x10000 : 0x100); ++code)
            plane.values.push_back((std::clamp<std::int64_t>(code - black, 0, range) * most + range / 2) /
                                   range);
    }

    template <class Sample>
    void interleave(std::span<std::byte> row) const {
        const std::size_t step = header.info.pixel_bytes();
        for (std::size_t band = 0; band < planes_.size(); ++band) {
            const Plane& plane = planes_[band];
            const std::uint8_t* const codes = plane.rows + y_ * plane.stride;
            for (int x = 0; x < header.info.size.width; ++x) {
                std::uint16_t code = codes[x];
                if (plane.is_wide) std::memcpy(&code, codes + 2 * x, 2);
                const Sample sample = plane.values[code];
                std::memcpy(&row[x * step + band * sizeof sample], &sample, sizeof sample);
            }
        }
    }

    std::shared_ptr<HeifFile> file_;
    std::size_t index_;
    const heif_image_handle* handle_;
    std::unique_ptr<heif_image, decltype(&heif_image_release)> image_{nullptr, heif_image_release};
    std::vector<Plane> planes_;
    std::size_t y_ = 0;
};

std::unique_ptr<RowReader> heif_reader(ByteSource& source) {
    const auto file = std::make_shared<HeifFile>(source);
    auto reader = std::make_unique<HeifReader>(file, 0);
    reader->roles.clear();
    for (const HeifFile::Picture& picture : file->pictures) reader->roles.push_back(picture.role);
    return reader;
}

}  // namespace
}  // namespace pixvet

const pixvet::CodecModule pixvet_codec_module{pixvet::heif_reader};
