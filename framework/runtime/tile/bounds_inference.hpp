#pragma once

#include <deque>

#include "check/footprint.hpp"
#include "runtime/tile/cut.hpp"

namespace pixvet {

/// A parameter that is given one of the chain's images.
struct ImageParameter {
    int index = 0;
    std::size_t image = 0;   ///< its number in the plan
    bool is_buffer = false;  ///< then its region has whole rows
    bool is_whole = false;   ///< it cannot be given a region
};

/// One of a plan's launches, as its author wrote it.
struct TiledLaunch {
    enum Kind { shifted, lowered, fused, stencil };

    bool writes(const ImageParameter& image) const {
        return checked->signature().parameters[image.index].access != Access::read_only;
    }

    Kind kind = shifted;
    const FilterUse* use = nullptr;
    const CheckedLaunch* checked = nullptr;
    std::vector<ImageParameter> images;
    std::optional<Footprints> footprints;  ///< of any but a tuned kernel, which has a halo
    Halo halo;
    Rect all_items;
    Size step{1, 1};  ///< a tile's work-items begin and end at multiples of this
    int lead = 0;     ///< if their rows are counted from this many above the first
    int margin = 0;   ///< more of them on the left and on the right
    /// Each work-item makes its own pixel of each output, even where the kernel as written leaves it alone.
    bool makes_own_pixels = false;
};

/// All that it takes to make one tile.
struct TileBounds {
    /// The read that grows a tile the most.
    struct Widest {
        std::size_t launch = 0;
        int parameter = -1;
        Rect pixels;
        double growth = 0;
    };

    /// `room` is all that the launch touches of the image.
    void add_read(std::size_t launch, const ImageParameter& image, const Rect& read, const Rect& room);

    std::vector<Rect> items;    ///< by launch
    std::vector<Rect> needed;   ///< by image: the pixels that must be right
    std::vector<Rect> touched;  ///< by image: those that its region must have room for
    Widest widest;
    bool is_tail = false;
};

/// Works back from a tile of a cut's targets, through each launch's footprints, to the inputs.
class BoundsInference {
public:
    /// Throws RefusedError for a launch that cannot be done in parts. It builds the shifted kernels. The plan
    /// must outlive this.
    BoundsInference(Runner& runner, const ChainPlan& plan, Cut cut);

    const Cut& cut() const { return cut_; }
    const std::vector<TiledLaunch>& launches() const { return launches_; }

    /// `tiles` are by target.
    TileBounds infer(std::span<const Rect> tiles) const;

    /// The cut's tail, as one more tile.
    TileBounds tail() const;

    /// A refusal that blames the tile's widest read, and ends with `consequence`.
    RefusedError blame(const TileBounds& bounds, const std::string& consequence) const;

private:
    void add(Runner& runner, const FilterUse& use, const WrittenLaunch& written);
    void infer_launch(std::size_t index, TileBounds& bounds) const;
    Rect whole(std::size_t image) const;

    const ChainPlan& plan_;
    Cut cut_;
    std::deque<CheckedLaunch> shifted_;
    std::vector<TiledLaunch> launches_;
};

}  // namespace pixvet
