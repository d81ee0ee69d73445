#include <fmt/format.h>

#include <numeric>
#include <random>

#include "fixture.hpp"
#include "graph/conversions.hpp"
#include "image/noise.hpp"
#include "testing/sample.hpp"

namespace pixvet::testing {
namespace {

using TileProperty = TileTest;
PIXVET_FOR_FORMS(TileProperty, KernelForm::as_written, KernelForm::optimized, KernelForm::for_gpu);

/// Each takes one image and gives one. `B` stands for a border, and `#` makes a label its own.
const std::vector<std::string> local_filters{
    "gaussian=2:border=B",
    "gaussian=0.8:border=B",
    "gaussian=6:border=B",
    "box=5:border=B",
    "box=35:border=B",
    "sobel=border=B",
    "scharr=x:border=B",
    "median=3:border=B",
    "median=5:border=B",
    "median=9:border=B",
    "erode=3:border=B",
    "dilate=13:border=B",
    "tophat=5:border=B",
    "close=5:ellipse:border=B",
    "laplacian=border=B",
    "roberts=border=B",
    "bilateral=5:0.2:2:border=B",
    "unsharp=1.5:border=B",
    "guided=3:border=B",
    "nlmeans=0.1:3:5:border=B",
    "separable=1|2|3|4:2|-1:border=B",
    "convolve=1|0|-2|3|1|0:3:border=B",
    "harris=border=B",
    "adaptive_threshold=7:border=B",
    "invert",
    "gamma=1.7",
    "gray",
    "format=rgba16",
    "format=r32f",
    "split[a#][b#];[a#]gaussian=1[c#];[b#][c#]absdiff",
    "split[a#][b#];[b#]resize=23:17[c#];[a#][c#]overlay=x=9:y=5:opacity=0.5"};

const std::vector<std::string> moving_filters{"hflip",
                                              "vflip",
                                              "transpose",
                                              "rotate=17:border=B",
                                              "rotate=-100:border=B",
                                              "pyr_down",
                                              "pyr_up",
                                              "resize=97:61:nearest",
                                              "resize=41:150:cubic",
                                              "resize=33:29:area",
                                              "resize=260:70:lanczos",
                                              "pad=400:170:31:9:border=B",
                                              "resize=90:80,crop=50:40:33:21",
                                              "affine=1.3|0.2|-9|-0.1|0.7|4:border=B",
                                              "perspective=1|0.1|2|0.05|1|-3|0.001|0.0005|1:border=B"};

class TileDice {
public:
    explicit TileDice(int turn) : random_(turn) {}

    int number(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }

    std::string filter(const std::vector<std::string>& choices, int which) {
        std::string text;
        const char* border =
            std::array{"reflect101", "replicate", "reflect", "constant", "wrap"}[number(0, 4)];
        const std::string label = std::to_string(filters_++);
        for (const char letter : choices[which % choices.size()])
            text += letter == 'B' ? border : letter == '#' ? label : std::string(1, letter);
        return text;
    }

    /// The first is large enough for regions that touch no edge.
    std::vector<Size> sizes() {
        return {{number(200, 330), number(100, 150)}, {number(1, 70), number(1, 40)}};
    }

    /// Up to some 40 tiles of each kind: any, strips, columns, and some that may exceed the image.
    std::vector<Size> tiles(Size image) {
        const auto side = [&](int whole, int most) {
            return number((whole + most - 1) / most, (whole + 1) / 2);
        };
        return {
            {side(image.width, 7), side(image.height, 6)},
            {side(image.width, 7), side(image.height, 6)},
            {side(image.width, 20), image.height},
            {image.width, side(image.height, 40)},
            {number(image.width / 2 + 1, 2 * image.width), number(image.height / 2 + 1, 2 * image.height)}};
    }

private:
    std::mt19937 random_;
    int filters_ = 0;
};

/// A build takes seconds, so each form has turns of its own.
std::vector<int> turns_for(KernelForm form, int count) {
    std::vector<int> turns(count);
    std::iota(turns.begin(), turns.end(), count * (3 * (sample_seed() - 1) + static_cast<int>(form)));
    return turns;
}

/// Twelve turns in a row have every format.
ImageInfo format_for(int turn, Size size) {
    return {size, static_cast<Layout>(turn % 4), static_cast<Depth>((turn + turn / 4) % 3)};
}

Size output_size(const std::string& chain, const ImageInfo& input) {
    const Chain uses = parse_chain(chain);
    return images_of(uses, {input}).at(outputs_of(uses)[0]).size;
}

TEST_P(TileProperty, AChainOfFiltersGivesTheWholeImagesBytes) {
    for (const int turn : turns_for(GetParam(), case_count(1, 4))) {
        SCOPED_TRACE(fmt::format("turn {}", turn));
        TileDice dice(turn);
        // The turns go through both lists, with any neighbours.
        std::vector filters{dice.filter(local_filters, 7 * turn),
                            dice.filter(local_filters, dice.number(0, 999))};
        if (turn % 2 == 1)
            filters.insert(filters.begin() + dice.number(0, 2), dice.filter(moving_filters, 4 * (turn / 2)));
        const std::string chain = fmt::format("{}", fmt::join(filters, ","));
        for (const Size size : dice.sizes()) {
            const ImageInfo info = format_for(turn, size);
            expect_same(chain, make_noise(info, turn), dice.tiles(output_size(chain, info)));
        }
    }
}

}  // namespace
}  // namespace pixvet::testing
