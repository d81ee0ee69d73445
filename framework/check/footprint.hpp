#pragma once

#include <span>

#include "check/checker.hpp"
#include "check/rect.hpp"

namespace pixvet {

/// Whole work-groups of a checked launch, which are proven to stay inside a region of each picture. Only
/// Footprints can make one.
class CheckedTile {
public:
    const CheckedLaunch& whole() const { return *whole_; }
    /// If it is empty, there is nothing to enqueue.
    const Rect& items() const { return items_; }
    /// By parameter; empty for one that is no picture. A buffer's has whole rows.
    const std::vector<Rect>& regions() const { return regions_; }
    /// By parameter: the bytes of a picture in a buffer that lie before its region, and in it.
    std::int64_t bytes_before(int parameter) const { return regions_[parameter].top * pitches_[parameter]; }
    std::int64_t bytes_in(int parameter) const {
        return regions_[parameter].size().height * pitches_[parameter];
    }

private:
    friend class Footprints;
    CheckedTile() = default;

    const CheckedLaunch* whole_ = nullptr;
    Rect items_;
    std::vector<Rect> regions_;
    std::vector<std::int64_t> pitches_;
};

/// Finds the pixels that a rectangle of a launch's work-items may touch. Each answer is proven, for any
/// pixels, and is found without the solver. It remembers them, and is for one thread at a time.
class Footprints {
public:
    /// What is known of a buffer: it is a picture, or a table that no kernel writes.
    struct Buffer {
        Size size;
        std::int64_t pitch = 0;
        std::span<const std::byte> table;
    };

    /// The samplers with normalized coordinates that can be made to read a region. Any other needs the whole
    /// image.
    enum class Normalized { none, constant_and_clamping, all };

    /// The launch has two dimensions, no offset and nothing unmodelled. It and the tables must outlive this.
    /// `buffers` are by parameter.
    Footprints(const CheckedLaunch& checked, std::map<int, Buffer> buffers, Normalized normalized);
    Footprints(Footprints&&) noexcept;
    ~Footprints();

    Rect all_items() const;

    /// These are by parameter, and last until the next call. A read beyond an edge counts as one at the edge.
    const std::vector<Rect>& reads(const Rect& items) const;
    const std::vector<Rect>& writes(const Rect& items) const;

    /// How far from its own pixel any work-item of an image of that size may read, for an image parameter of
    /// that size. Nothing unless it is a stencil of up to `most` pixels on each side, whose border stays as
    /// near.
    std::optional<Margins> halo(int parameter, Size size, int most) const;

    /// Holds each work-item that may write one of those pixels.
    Rect writers(int parameter, const Rect& pixels) const;

    /// Why its reads of a picture may lie anywhere, as a phrase with their line. Empty if they follow from
    /// the work-item's position.
    std::string doubt(int parameter) const;

    /// Throws std::logic_error unless the claim of a CheckedTile holds.
    CheckedTile admit(const Rect& items, std::vector<Rect> regions) const;

private:
    class Accesses;

    const CheckedLaunch* checked_;
    std::map<int, Buffer> buffers_;
    std::unique_ptr<Accesses> reads_;
    std::unique_ptr<Accesses> writes_;
};

}  // namespace pixvet
