#include "image/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "image/formats/all.hpp"
#include "image/names.hpp"
#include "image/source.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// More than the file of any image within the limit takes.
std::uint64_t most_piped_bytes(const ReadOptions& options) {
    constexpr std::uint64_t widest_pixel = 32;
    constexpr std::uint64_t for_metadata = std::uint64_t{64} << 20;
    constexpr std::int64_t largest_image = std::int64_t{max_image_side} * max_image_side;
    return std::min(options.max_streamed_pixels(), largest_image) * widest_pixel + for_metadata;
}

/// Whether the pixels would take much memory, and far more than the file does.
bool claims_much(const ImageInfo& info, ByteSource& source) {
    constexpr std::size_t much = std::size_t{64} << 20;
    constexpr std::size_t usual_compression = 100;
    const std::size_t bytes = info.row_bytes() * info.size.height;
    return bytes > much && !source.has(0, bytes / usual_compression);
}

ImageHeader upright_header(const Codec& codec, const StoredHeader& stored) {
    ImageHeader header{codec.name, stored.info, stored.metadata, stored.notes, stored.why_not_streamed};
    if (stored.orientation != Orientation::upright) header.why_not_streamed = "it is not stored upright";
    if (swaps_sides(stored.orientation)) {
        std::swap(header.info.size.width, header.info.size.height);
        if (auto& resolution = header.metadata.resolution) std::swap(resolution->x, resolution->y);
    }
    std::string& profile = header.metadata.icc_profile;
    if (!profile.empty() && !profile_space(profile)) {
        profile.clear();
        header.notes.emplace_back("its colour profile is not valid, and is left out");
    }
    return header;
}

}  // namespace

struct ImageReader::State {
    State(const std::filesystem::path& path, const ReadOptions& limits)
        : name(name_of_input(path)), options(limits), source(path, most_piped_bytes(limits)) {}
    State(std::string_view bytes, const std::string& file, const ReadOptions& limits)
        : name(name_of_input(file)), options(limits), source(bytes) {}

    /// Does `work`, and puts the file's name to a codec's error.
    template <class Work>
    auto naming(Work work) {
        try {
            return work();
        } catch (const CodecError& error) {
            fail(error.what());
        } catch (const std::bad_alloc&) {
            throw SystemError(fmt::format("cannot read {}: {}", name, no_memory));
        }
    }

    [[noreturn]] void fail(const std::string& why) const {
        if (!source.failure().empty()) {
            const std::string message = fmt::format("cannot read {}: {}", name, source.failure());
            if (source.failure_is_the_systems()) throw SystemError(message);
            throw InputError(message);
        }
        throw InputError(
            fmt::format("cannot read {}{}: {}", name, codec == nullptr ? "" : " as " + codec->name, why));
    }

    const Codec& recognise() {
        const std::string start = source.part(0, signature_bytes);
        std::vector<std::string> names;
        for (const Codec& candidate : codecs()) {
            if (candidate.reader == nullptr) continue;
            if (candidate.recognises(start)) return candidate;
            names.push_back(candidate.name);
        }
        fail(start.empty() ? "it is empty" : "it is not a " + join_words(names, "or") + " image");
    }

    void open() {
        codec = &recognise();
        rows = naming([&] { return codec->reader(source); });
        header = upright_header(*codec, rows->header);
        if (header.why_not_streamed)
            require_loadable();
        else
            require_within(options.max_streamed_pixels(), "");
    }

    void require_within(std::int64_t most, const std::string& remark) const {
        const Size size = header.info.size;
        if (std::int64_t{size.width} * size.height > most)
            fail(fmt::format("{} is over the limit of {} pixels{}; --max-pixels raises the limit",
                             to_string(size), most, remark));
    }

    void require_loadable() const {
        std::string remark;
        if (!options.max_pixels) {
            remark = " for an image in memory";
            if (header.why_not_streamed) remark += ", and " + *header.why_not_streamed;
        }
        require_within(options.max_loaded_pixels(), remark);
    }

    Image load() {
        require_loadable();
        return naming([&] {
            const StoredHeader stored = rows->header;
            rows->start();
            if (!stored.why_not_streamed && claims_much(stored.info, source)) {
                // See that the rows are there before making room for them.
                std::vector<std::byte> row(stored.info.row_bytes());
                for (int y = 0; y < stored.info.size.height; ++y) rows->read(row);
                rows = codec->reader(source);
                if (rows->header.info != stored.info) throw CodecError("it changed while it was read");
                rows->start();
            }
            Image image(stored.info);
            rows->read_rows(image.bytes());
            rows.reset();
            return make_upright(std::move(image), stored.orientation);
        });
    }

    std::string name;
    ReadOptions options;
    ByteSource source;
    const Codec* codec = nullptr;
    std::unique_ptr<RowReader> rows;
    ImageHeader header;
    std::size_t bytes_read = 0;
    std::optional<Image> whole;  ///< for read(), if the file cannot be streamed
};

ImageReader::ImageReader(const std::filesystem::path& path, const ReadOptions& options)
    : state_(std::make_unique<State>(path, options)) {
    state_->open();
}

ImageReader::ImageReader(std::string_view bytes, const std::string& name, const ReadOptions& options)
    : state_(std::make_unique<State>(bytes, name, options)) {
    state_->open();
}

ImageReader::ImageReader(ImageReader&&) noexcept = default;
ImageReader& ImageReader::operator=(ImageReader&&) noexcept = default;
ImageReader::~ImageReader() = default;

const ImageHeader& ImageReader::header() const {
    return state_->header;
}

LoadedImage ImageReader::load() {
    if (state_->bytes_read > 0) throw std::logic_error("an ImageReader is read twice");
    state_->bytes_read = header().info.row_bytes() * header().info.size.height;
    return {state_->load(), header().metadata, header().notes};
}

void ImageReader::read(std::span<std::byte> rows) {
    State& state = *state_;
    const std::size_t row_bytes = header().info.row_bytes();
    const std::size_t done = state.bytes_read;
    if (rows.size() % row_bytes != 0 || done + rows.size() > row_bytes * header().info.size.height)
        throw std::logic_error("an ImageReader is asked for rows that it does not have");
    if (rows.empty()) return;
    state.bytes_read += rows.size();
    if (header().why_not_streamed) {
        if (done == 0) state.whole = state.load();
        std::ranges::copy(state.whole.value().bytes().subspan(done, rows.size()), rows.begin());
        return;
    }
    state.naming([&] {
        if (done == 0) state.rows->start();
        state.rows->read_rows(rows);
    });
}

}  // namespace pixvet
