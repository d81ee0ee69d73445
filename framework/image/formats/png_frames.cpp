// PNG, third edition, section 11.3.6.

#include "image/formats/png_frames.hpp"

#include <array>

#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/png_annotations.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

constexpr const char* frames_out_of_order = "its frames are out of order";

}  // namespace

PngFrames::PngFrames(ByteSource& source, PngOutline outline) : source_(source), outline_(std::move(outline)) {
    const PngChunk* const control = outline_.find("acTL");
    const PngChunk* const first = outline_.find("IHDR");
    if (control == nullptr || first == nullptr) return;
    const std::size_t claimed = ByteCursor(control->data(source)).big_endian(4);
    const std::string fields = first->data(source);
    ByteCursor at(fields);
    const std::uint32_t width = at.big_endian(4);
    const Size canvas = checked_size(width, at.big_endian(4));
    format_ = at.rest();
    constexpr std::size_t longest_palette = 3 * 256;
    for (const char* name : {"PLTE", "tRNS"})
        if (const PngChunk* chunk = outline_.find(name); chunk != nullptr && chunk->length <= longest_palette)
            palette_ += source.part(chunk->offset - 8, chunk->length + 12);

    begins_with_frame = outline_.find("fcTL") != nullptr;
    for (const PngChunk& chunk : outline_.chunks) {
        if (chunk.name == "fcTL") add_frame(chunk, canvas);
        require_few_pictures(frames.size());
        if (chunk.name == "fdAT") ++numbered_;
        if (!stored_.empty() && (chunk.name == "fdAT" || chunk.name == "IDAT"))
            stored_.back().data.push_back(chunk);
    }
    if (claimed <= frames.size()) return;
    frames.push_back({.size = canvas});
    stored_.push_back({.damage = "a frame is missing"});
}

void PngFrames::add_frame(const PngChunk& control, Size canvas) {
    AnimationFrame& frame = frames.emplace_back(AnimationFrame{.size = canvas});
    Stored& stored = stored_.emplace_back(Stored{.sequence_number = numbered_++});
    try {
        const std::string data = control.data(source_);
        ByteCursor at(data);
        if (at.big_endian(4) != stored.sequence_number) throw CodecError(frames_out_of_order);
        std::array<std::int64_t, 4> place{};
        for (std::int64_t& value : place) value = at.big_endian(4);
        const auto [width, height, left, top] = place;
        if (left + width > canvas.width || top + height > canvas.height)
            throw CodecError("a frame lies outside the picture");
        const double delay = at.big_endian(2);
        const std::uint32_t units = at.big_endian(2);
        const std::uint32_t disposal = at.byte();
        const std::uint32_t blending = at.byte();
        if (disposal > 2 || blending > 1) throw CodecError("a frame's disposal or blending is unknown");
        frame = {.left = static_cast<int>(left),
                 .top = static_cast<int>(top),
                 .size = checked_size(width, height),
                 .blends = blending == 1,
                 .disposal = std::array{Disposal::keep, Disposal::clear, Disposal::restore}[disposal],
                 .seconds = delay / (units == 0 ? 100 : units)};
    } catch (const CodecError& error) {
        stored.damage = error.what();
    }
}

std::string PngFrames::file_of(std::size_t index) const {
    const Stored& stored = stored_[index];
    if (!stored.damage.empty()) throw CodecError(stored.damage);
    if (stored.data.empty()) throw CodecError(outline_.end ? "a frame has no pixels" : ends_early);
    const Size size = frames[index].size;
    std::string file(png_signature);
    file +=
        png_chunk_bytes("IHDR", big_endian_bytes(size.width, 4) + big_endian_bytes(size.height, 4) + format_);
    file += palette_;
    std::uint32_t number = stored.sequence_number;
    for (const PngChunk& chunk : stored.data) {
        const std::string data = chunk.data(source_);
        ByteCursor at(data);
        if (chunk.name == "fdAT" && at.big_endian(4) != ++number) throw CodecError(frames_out_of_order);
        file += png_chunk_bytes("IDAT", at.rest());
    }
    return file + png_chunk_bytes("IEND", "");
}

void PngFrames::draw(std::size_t index, Canvas& canvas) {
    const std::string file = file_of(index);
    ByteSource bytes(file);
    const std::unique_ptr<RowReader> rows = png_codec().reader(bytes);
    if (rows->header.info.pixel_bytes() != header.info.pixel_bytes())
        throw CodecError("its palette is damaged");
    std::vector<std::byte> row(rows->header.info.row_bytes());
    rows->start();
    for (int y = 0; y < frames[index].size.height; ++y) {
        rows->read(row);
        canvas.draw(y, row);
    }
}

Annotations PngFrames::annotations() {
    std::vector<std::string> lost;
    return png_annotations(source_, outline_, lost);
}

}  // namespace pixvet
