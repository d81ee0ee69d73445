#pragma once

#include "check/pixel_format.hpp"
#include "graph/chain.hpp"
#include "graph/inside.hpp"

// The kernel that copies an image into the form which another kernel expects.

namespace pixvet {

constexpr const char* adapter_file = "<pixvet>/adapt.cl";

const KernelFiles& adapter_files();

/// What the adapter does to the channels, numbered as in its text.
enum class ChannelChange { none = 0, spread_gray = 1, keep_gray = 2, make_opaque = 3 };

/// An image on one side of the adapter.
struct PixelForm {
    Texel texel = Texel::floating;
    int white = 1;
};

/// Adds a launch of `kernel`, which is that of adapter_file. Its images, "from" and "to", are left unbound.
Pass& adapt(Plan& plan, const Kernel& kernel, Size size, PixelForm from, PixelForm to, ChannelChange change);

/// Whether it is stored with channels that it lacks. Saving ignores those, but a filter may not.
constexpr bool has_spare_channels(Layout layout) {
    return layout == Layout::gray_alpha || layout == Layout::rgb;
}

/// Copies such an image, and gives the spare channels the values that filters expect. It has no labels.
const FilterUse& spare_channel_reset();

}  // namespace pixvet
