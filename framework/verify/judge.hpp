#pragma once

#include <cstdint>
#include <memory>

#include "graph/chain.hpp"

namespace pixvet {

/// How a stage's output differs from its reference, which is not rounded. In the output's code values.
struct Agreement {
    double allowed =
        0;  ///< for the worst value, which is the one nearest to its own limit or furthest past it
    double max_diff = 0;                ///< infinite for NaN against a number
    std::int64_t differing_pixels = 0;  ///< by more than is allowed
    // The worst channel value.
    int x = 0;
    int y = 0;
    int channel = 0;
    double actual = 0;
    double expected = 0;
    const char* against = "OpenCV";

    bool passed() const { return differing_pixels == 0; }
};

/// One line, with the worst pixel if it failed.
std::string to_text(const Agreement& agreement);

/// Compares outputs with their filters' OpenCV references, or with the user's own. It keeps the last
/// reference, so that judging a second output of the same input is cheap.
class Judge {
public:
    Judge();
    Judge(const Judge&) = delete;
    Judge& operator=(const Judge&) = delete;
    ~Judge();

    /// `inputs` are by port, and `output` is that of the port with the index `port`. Throws as call_filter()
    /// does.
    Agreement compare(const FilterUse& use, const std::vector<const Image*>& inputs, const Image& output,
                      std::size_t port = 0);

    /// The reference of the last comparison, row by row, in code values: saturated, but not rounded.
    std::vector<double> expected(std::size_t port, const ImageInfo& output) const;

private:
    struct Expected;
    std::unique_ptr<Expected> last_;
};

}  // namespace pixvet
