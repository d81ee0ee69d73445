#include <algorithm>

#include "resizing.hpp"

namespace pixvet::filters {

struct Thumbnail : Resizing, MakesThumbnails {
    using Resizing::Resizing;

    Size box(const Stage& stage) const {
        const Size whole = stage.info(src).size;
        return {stage[width] != 0 ? stage[width] : whole.width, stage[height] != 0  ? stage[height]
                                                                : stage[width] != 0 ? stage[width]
                                                                                    : whole.height};
    }

    // With three pixels or more left for each of the result's, the means that the decoder takes dull little.
    std::string for_shrunk_input(const Stage& stage, int factor) const override {
        const auto [across, down] = window(stage);
        const Size to = stage.info(dst).size;
        if (stage[method] != ResizeMethod::smooth || is_linear(stage) ||
            std::min(across.length / to.width, down.length / to.height) < 3 * factor)
            return {};
        return concat("resize=", to.width, ":", to.height, ":window=", across.start / factor, "|",
                      down.start / factor, "|", across.length / factor, "|", down.length / factor);
    }
};

struct Fit : Thumbnail {
    Fit()
        : Thumbnail({0, -1, "Of the box; -1 sets no limit, and 0 means the input's"},
                    {0, -1, "Likewise, but 0 means the box's width"}) {}

    Definition definition{
        this,
        "The aspect stays, and a picture that fits already keeps its size. The methods are those of resize."};
    Examples examples{this, {"13:7", "256"}};

    Size size(const Stage& stage) const override {
        const Size from = stage.info(src).size, most = box(stage);
        const int across = most.width < 0 ? from.width : std::min(most.width, from.width);
        const int down = most.height < 0 ? from.height : std::min(most.height, from.height);
        return 1.0 * across * from.height <= 1.0 * down * from.width
                   ? Size{across, scaled(from.height, across, from.width)}
                   : Size{scaled(from.width, down, from.height), down};
    }
};
PIXVET_FILTER(Fit, "fit", "Shrinks the picture to fit into a box, and never enlarges it");

struct Cover : Thumbnail {
    Cover()
        : Thumbnail({0, 0, "Of the result; 0 means the input's"},
                    {0, 0, "Likewise, but 0 means the result's width"}) {}

    Definition definition{this,
                          "The result shows the largest part in the centre that has its aspect. The methods "
                          "are those of resize."};
    Examples examples{this, {"13:7", "32"}};

    Size size(const Stage& stage) const override { return box(stage); }

    std::array<Span, 2> window(const Stage& stage) const override {
        const Size from = stage.info(src).size, to = box(stage);
        const double across = std::min<double>(from.width, 1.0 * from.height * to.width / to.height);
        const double down = std::min<double>(from.height, 1.0 * from.width * to.height / to.width);
        return {{{(from.width - across) / 2, across}, {(from.height - down) / 2, down}}};
    }
};
PIXVET_FILTER(Cover, "cover", "Resizes the picture to fill a box, and crops what is beyond it");

}  // namespace pixvet::filters
