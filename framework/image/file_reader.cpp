#include "image/file_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>
#include <utility>

#include "image/formats/all.hpp"
#include "image/names.hpp"
#include "support/pages.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// The limits count pixels of up to four doubles. A wider one counts as several.
constexpr std::int64_t widest_pixel = 32;

/// More than the file of any image within the limit takes.
std::uint64_t most_piped_bytes(const ReadOptions& options) {
    constexpr std::uint64_t for_metadata = std::uint64_t{64} << 20;
    constexpr std::int64_t largest_image = std::int64_t{max_image_side} * max_image_side;
    return std::min(options.max_streamed_pixels(), largest_image) * widest_pixel + for_metadata;
}

/// Whether the pixels would take much memory, and far more than the file does.
bool claims_much(const RasterInfo& info, ByteSource& source) {
    constexpr std::size_t much = std::size_t{64} << 20;
    constexpr std::size_t usual_compression = 100;
    return info.bytes() > much && !source.has(0, info.bytes() / usual_compression);
}

const Codec* recognised(ByteSource& source) {
    const std::string start = source.part(0, signature_bytes);
    const auto codec = std::ranges::find_if(
        codecs(), [&](const Codec& one) { return one.reader != nullptr && one.recognises(start); });
    return codec == codecs().end() ? nullptr : &*codec;
}

}  // namespace

FileReader::FileReader(const std::filesystem::path& path, ReadOptions options)
    : name_(name_of_input(path)), options_(std::move(options)), source_(path, most_piped_bytes(options_)) {
    open();
}

FileReader::FileReader(std::string_view bytes, const std::string& name, ReadOptions options)
    : name_(name_of_input(name)), options_(std::move(options)), source_(bytes) {
    open();
}

void FileReader::open() {
    codec_ = recognised(source_);
    if (codec_ == nullptr) {
        std::vector<std::string> names;
        for (const Codec& codec : codecs())
            if (codec.reader != nullptr) names.push_back(codec.name);
        fail(source_.has(0, 1) ? "it is not a " + join_words(names, "or") + " image" : "it is empty");
    }
    reopen(0);
    roles_ = rows_->roles;
    take_header();
}

void FileReader::reopen(std::size_t picture) {
    naming([&] {
        rows_.reset();
        picture_ = 0;
        rows_ = codec_->reader(source_);
        if (is_searched_) rows_->search_for_pictures();
    });
    advance_to(picture);
}

/// After a failure there is no reader, so that the next seek() starts again.
void FileReader::advance_to(std::size_t picture) {
    while (picture_ < picture) {
        ++picture_;
        rows_ = naming([&] { return std::exchange(rows_, nullptr)->next(); });
    }
}

void FileReader::take_header() {
    header_ = rows_->header;
    bytes_read_ = 0;
    whole_.reset();
    if (!header_.damage.empty()) fail(header_.damage);
    if (header_.orientation != Orientation::upright) header_.why_not_streamed = "it is not stored upright";
    if (swaps_sides(header_.orientation)) {
        std::swap(header_.info.size.width, header_.info.size.height);
        if (auto& resolution = header_.metadata.resolution) std::swap(resolution->x, resolution->y);
    }
    if (header_.why_not_streamed)
        require_loadable();
    else
        require_within(options_.max_streamed_pixels(), "");
}

std::vector<std::size_t> FileReader::pictures(Role role) const {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < roles_.size(); ++i)
        if (roles_[i] == role) indices.push_back(i);
    return indices;
}

void FileReader::seek(std::size_t picture) {
    if (picture >= roles_.size()) throw std::logic_error("a file is asked for a picture that it lacks");
    if (!rows_ || picture < picture_ || (picture == picture_ && (bytes_read_ > 0 || is_altered_)))
        reopen(picture);
    advance_to(picture);
    is_altered_ = false;
    take_header();
}

void FileReader::search_for_pictures() {
    is_searched_ = true;
    naming([&] { rows_->search_for_pictures(); });
    roles_ = rows_->roles;
}

void FileReader::leave_unconverted() {
    naming([&] { rows_->leave_unconverted(); });
    is_altered_ = true;
    take_header();
}

bool FileReader::shrink(int factor) {
    if (!naming([&] { return rows_->shrink(factor); })) return false;
    is_altered_ = true;
    take_header();
    return true;
}

Annotations FileReader::annotations() {
    Annotations found = naming([&] { return rows_->annotations(); });
    if (!found.blocks.empty()) found.format = codec_->name;
    return found;
}

std::vector<std::string> FileReader::unwritable() {
    return naming([&] { return rows_->unwritable(); });
}

void FileReader::fail(const std::string& why) const {
    if (!source_.failure().empty()) {
        const std::string text = fmt::format("cannot read {}: {}", name_, source_.failure());
        if (source_.failure_is_the_systems()) throw SystemError(text);
        throw InputError(text);
    }
    throw InputError(message(why));
}

std::string FileReader::message(const std::string& why) const {
    std::string part;
    if (picture_ > 0) {
        const Role role = roles_[picture_];
        part = fmt::format("{} {} of ", to_string(role),
                           std::count(roles_.begin(), roles_.begin() + picture_ + 1, role));
    }
    return fmt::format("cannot read {}{}{}: {}", part, name_, codec_ == nullptr ? "" : " as " + codec_->name,
                       why);
}

void FileReader::fail_for_memory() const {
    throw SystemError(fmt::format("cannot read {}: {}", name_, no_memory));
}

std::int64_t FileReader::counted_pixels() const {
    const RasterInfo& info = header_.info;
    const std::int64_t weight = (static_cast<std::int64_t>(info.pixel_bytes()) - 1) / widest_pixel + 1;
    return std::int64_t{info.size.width} * info.size.height * weight;
}

void FileReader::require_within(std::int64_t most, const std::string& remark) const {
    const RasterInfo& info = header_.info;
    if (counted_pixels() > most)
        fail(fmt::format("{} is over the limit of {} pixels{}; --max-pixels raises the limit",
                         info.bands > 4 ? to_string(info) : to_string(info.size), most, remark));
}

void FileReader::require_loadable() const {
    std::string remark;
    if (!options_.max_pixels) {
        remark = " for an image in memory";
        if (header_.why_not_streamed) remark += ", and " + *header_.why_not_streamed;
    }
    require_within(options_.max_loaded_pixels(), remark);
}

void FileReader::load(const std::function<std::span<std::byte>()>& room) {
    if (bytes_read_ > 0) throw std::logic_error("a picture is read twice");
    require_loadable();
    bytes_read_ = header_.info.bytes();
    naming([&] {
        const StoredHeader stored = rows_->header;
        rows_->start();
        if (!stored.why_not_streamed && claims_much(stored.info, source_)) {
            // See that the rows are there before making room for them.
            std::vector<std::byte> row(stored.info.row_bytes());
            for (int y = 0; y < stored.info.size.height; ++y) rows_->read(row);
            reopen(picture_);
            if (is_altered_) rows_->leave_unconverted();
            if (rows_->header.info != stored.info) throw CodecError("it changed while it was read");
            rows_->start();
        }
        const auto read_all = [&](std::span<std::byte> bytes) {
            rows_->read_rows(bytes);
            if (picture_ + 1 == roles_.size()) rows_.reset();  // and what it has decoded
        };
        if (stored.orientation == Orientation::upright) return read_all(room());
        const Raster as_stored = make_raster(stored.info, read_all);
        make_upright(as_stored, stored.orientation, room());
    });
}

Raster FileReader::load() {
    std::unique_ptr<std::byte[]> bytes;
    load([&] {
        bytes = untouched_bytes(header_.info.bytes());
        prefer_huge_pages(bytes.get(), header_.info.bytes());
        return std::span(bytes.get(), header_.info.bytes());
    });
    return {header_.info, std::move(bytes)};
}

void FileReader::read(std::span<std::byte> rows) {
    const std::size_t done = bytes_read_;
    if (rows.size() % header_.info.row_bytes() != 0 || done + rows.size() > header_.info.bytes())
        throw std::logic_error("a picture is asked for rows that it does not have");
    if (rows.empty()) return;
    if (header_.why_not_streamed && done == 0) whole_ = load();
    bytes_read_ = done + rows.size();
    if (whole_) return void(std::ranges::copy(whole_->bytes().subspan(done, rows.size()), rows.begin()));
    naming([&] {
        if (done == 0) rows_->start();
        rows_->read_rows(rows);
    });
}

bool looks_like_image(const std::filesystem::path& path) {
    try {
        ByteSource source(path, signature_bytes);
        return recognised(source) != nullptr || !source.failure().empty();
    } catch (const InputError&) {
        return true;
    }
}

}  // namespace pixvet
