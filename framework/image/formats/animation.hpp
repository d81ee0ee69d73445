#pragma once

#include <memory>
#include <vector>

#include "image/formats/canvas.hpp"
#include "image/rows.hpp"

namespace pixvet {

/// What a format knows of its frames.
class Animation {
public:
    virtual ~Animation() = default;

    /// Gives the canvas the rows of each frame in turn. Throws CodecError if they are damaged.
    virtual void draw(std::size_t frame, Canvas& canvas) = 0;

    virtual Annotations annotations() { return {}; }

    /// The reader of the picture that follows the last frame, if the file has one.
    virtual std::unique_ptr<RowReader> after() { return nullptr; }

    /// Of every page. One gains alpha if its frames may leave some of the canvas transparent.
    StoredHeader header;
    std::vector<AnimationFrame> frames;
};

/// Gives the frames from `first` on as pages, as a viewer shows them. One that is skipped is decoded only
/// once a later one is read.
std::unique_ptr<RowReader> animation_reader(std::unique_ptr<Animation> animation, std::size_t first = 0);

}  // namespace pixvet
