#pragma once

#include "check/launch.hpp"
#include "check/model/builder.hpp"
#include "check/proof/prover.hpp"
#include "check/summary.hpp"
#include "check/symbolic/example.hpp"

namespace pixvet {

/// What a kernel's accesses make of a work-item's id on one axis, beyond knowing that it exists.
enum class IdUse { none, local_only, global };
IdUse id_use(const Summary& summary, int axis);

/// What a check takes for granted of the launches that it is not given. docs/assumptions.md has the list.
class Assumptions {
public:
    static constexpr int longest_side = 65536;

    /// Nothing is assumed of what `launch` gives. Unless it `ties_sizes`, the images and the range have sizes
    /// of their own. `summary` must outlive this.
    Assumptions(const Summary& summary, const Launch& launch, bool ties_sizes);

    /// Those that apply, as sentences.
    const std::vector<std::string>& stated() const { return stated_; }

    /// Whether the range is taken to be that of an image.
    bool has_range() const { return is_planar_ && main_ >= 0; }

    int main_image() const { return main_; }
    bool is_named_as_size(Input input) const {
        return input.kind == Input::scalar && scalars_.contains(input.index);
    }

    /// Puts one size for all that are taken to be equal. The range is left open unless `is_exact`.
    Substitute sizes(bool is_exact) const;

    /// The limits of the inputs that are left by that.
    AssumedSizes limits() const;

    /// As a contract writes it. The side of an image has the name of the argument that is taken for it.
    std::string spell(Input input) const;

    /// Only this much: arguments that are named as sizes are positive.
    Substitute positive_sizes() const;

    /// Whether the kernel has a width and a height, as an image's or as arguments, and an id on just those
    /// axes.
    bool is_planar() const { return is_planar_; }

    /// One launch that meets the assumptions, with what `launch` gives. Only a planar kernel's has a range.
    Launch example(Launch launch, bool is_rounded) const;

    /// The same with an exact range on the axes that the kernel uses, in groups that are as small as can be
    /// shared.
    Launch example_in_groups(const Launch& launch) const;

    /// The launch with those values, and with what `launch` gives.
    Launch example_of(const Example& values, Launch launch) const;

private:
    struct Side {
        int image = 0;  ///< -1 in a kernel that has none
        Input::Kind kind = Input::image_width;
    };

    void find_size_arguments(const Launch& launch, bool ties_sizes);
    /// The input that is taken to be equal, or else itself.
    Input stand_in(Input input) const;
    ImageArgument example_image(const Parameter& port, const Launch& launch, Size size) const;

    PixelFormat example_format(int port) const;

    const Summary& summary_;
    const Signature& signature_;

    int main_ = -1;                // the first output, else the first input
    std::set<int> own_size_;       // the images that need not be as large as it
    std::map<int, Side> scalars_;  // by parameter
    bool is_planar_ = false;
    std::vector<std::string> stated_;
};

}  // namespace pixvet
