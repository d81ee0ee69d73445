#pragma once

#include <pixvet/plan.hpp>

// Straight alpha hides a pixel's colour, which must not show in the pixels around it. A filter that takes a
// mean weighs the colours by alpha, with <pixvet/alpha.h>. Any other that looks at neighbours has a
// HiddenColourEraser. Premultiplied alpha and data are ordinary channels to both.

namespace pixvet {

/// Whether its colours count by their alpha when they are mixed.
constexpr bool is_straight(const ImageInfo& info) {
    return has_alpha(info, Alpha::straight);
}

/// 1 if it is_straight(), for a kernel's `int weighs`.
constexpr int alpha_flag(const ImageInfo& info) {
    return is_straight(info) ? 1 : 0;
}

/// Whether it has straight or premultiplied alpha.
constexpr bool has_opacity(const ImageInfo& info) {
    return has_alpha(info.layout) && info.alpha != Alpha::data;
}

/// Whether it has a last channel that a mean takes like any other.
constexpr bool has_ordinary_alpha(const ImageInfo& info) {
    return has_alpha(info.layout) && !is_straight(info);
}

/// For the output of a filter that makes pixels transparent: the image, with alpha. Throws InputError if data
/// is in its place.
PIXVET_API ImageInfo with_opacity(ImageInfo info);

/// A member of a filter that has transparent pixels count as black. Its plan() begins with
///
///     if (eraser.add_to(plan)) return;
class PIXVET_API HiddenColourEraser {
public:
    explicit HiddenColourEraser(Filter* owner);

    /// Returns false unless an input is_straight(). Else it copies each such input without its hidden colour,
    /// and adds Plan::run_again_as_data() for the copies.
    bool add_to(Plan& plan) const;

private:
    const Filter* owner_;
    Kernel kernel_;
};

}  // namespace pixvet
