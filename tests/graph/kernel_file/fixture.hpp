#pragma once

#include <functional>
#include <pixvet/image.hpp>

#include "testing/program.hpp"

namespace pixvet::testing {

/// Runs chains on "in.png", which is 37x23 noise in 8-bit RGBA until a test calls set_input().
class KernelFileTest : public ProgramTest {
protected:
    KernelFileTest() { set_input(Layout::rgba); }

    void set_input(Layout layout, Depth depth = Depth::u8, Size size = {37, 23});

    /// Writes "k.cl", with a kernel `k` that takes `src`, `dst` and `more`. In its body the work-item is at
    /// `p`, and `s` is a sampler that clamps to the edge.
    void write_kernel(const std::string& more, const std::string& body) const;

    /// "out.png" after a run that must succeed.
    Image result_of(const std::string& chain, const Words& flags = {}) const;

    /// The first pixel of that, in code values.
    std::vector<double> first_pixel(const std::string& chain) const;

    /// The launches of the first stage, as the JSON has them.
    Json launches_of(const std::string& chain, const Words& flags = {}) const;

    /// The message of a run that must end with status 1, and write nothing.
    std::string refusal_of(const std::string& chain, const Words& flags = {}) const;

    /// The same for status 2.
    std::string mistake_in(const std::string& chain) const;

    /// A code value of the input.
    double in(int x, int y, int channel) const;

    Image input{{{1, 1}}};
};

double value_at(const Image& image, int x, int y, int channel);

using Expected = std::function<double(int x, int y, int channel)>;

::testing::AssertionResult has_pixels(const Image& image, const ImageInfo& info, const Expected& expected,
                                      double tolerance = 0);

}  // namespace pixvet::testing
