#pragma once

#include <functional>
#include <span>

#include "image/formats/animation.hpp"
#include "image/formats/png_chunks.hpp"

namespace pixvet {

/// The frames of an APNG. A plain file has none.
class PngFrames : public Animation {
public:
    PngFrames(ByteSource& source, PngOutline outline);

    /// Of the file: its frames, and before them the default image if that is none of them.
    std::size_t pages() const { return frames.size() + (begins_with_frame ? 0 : 1); }
    const PngOutline& outline() const { return outline_; }

    void draw(std::size_t index, Canvas& canvas) override;
    Annotations annotations() override;
    std::unique_ptr<RowReader> after() override { return following(); }

    bool begins_with_frame = false;
    std::function<std::unique_ptr<RowReader>()> following;

private:
    struct Stored {
        std::vector<PngChunk> data;
        std::uint32_t sequence_number = 0;
        std::string damage;
    };

    void add_frame(const PngChunk& control, Size canvas);
    /// A plain PNG file of that frame alone.
    std::string file_of(std::size_t index) const;

    ByteSource& source_;
    PngOutline outline_;
    std::string format_;   // IHDR, after the size
    std::string palette_;  // the chunks PLTE and tRNS
    std::vector<Stored> stored_;
    std::uint32_t numbered_ = 0;
};

}  // namespace pixvet
