#pragma once

#include <string>
#include <vector>

#include "runtime/pipeline.hpp"

namespace pixvet::testing {

/// A filter named "lookup", whose kernel has `src`, `dst` and `global const float* table`. Its body begins on
/// line 4 of lookup.cl, where `p` is a position in the image and `n` the red value there, from 0 to 255.
class Lookup {
public:
    /// Without `tests_position`, work-items outside the image run the body too.
    explicit Lookup(const std::string& body, std::vector<float> table = {0}, bool tests_position = true);
    Lookup(const Lookup&) = delete;
    Lookup& operator=(const Lookup&) = delete;

    /// May name the built-in filters too. Valid while this lives.
    Chain chain(std::string_view text = "lookup") const { return parse_chain(text, registry_); }

    /// Why the run on marked(red) fails or is refused; empty if it gives an image.
    std::string failure(int red) const;

private:
    KernelFiles files_;
    Registry registry_;
};

/// An 8-bit RGBA image that is all 0, but for the red value at (5, 3).
Image marked(int red, Size size = {16, 8});

Image run(Pipeline& pipeline, const Image& input);

/// The message of the RefusedError that `work` throws; empty if it throws none.
template <class Work>
std::string refusal_from(Work work) {
    try {
        work();
    } catch (const RefusedError& error) {
        return error.what();
    }
    return {};
}

}  // namespace pixvet::testing
