#pragma once

#include <pixvet/image.hpp>

namespace pixvet {

/// Channel values from black to white, the same for a seed on every machine.
Image make_noise(const ImageInfo& info, unsigned seed);

/// For floats: colours from -1 to 1, with alpha from 0 to 1. In half of the pixels they are multiples of 1/4,
/// so that sums and differences often cancel exactly.
Image make_signed_noise(const ImageInfo& info, unsigned seed);

/// Slopes with a little noise and hard steps: neighbours are alike, as they are in a photograph.
Image make_slopes(const ImageInfo& info, unsigned seed);

/// Every channel has `value`, alpha too. White is 1.
Image make_flat(const ImageInfo& info, float value);

/// One white pixel, whose place the seed chooses, on opaque black.
Image make_impulse(const ImageInfo& info, unsigned seed);

/// A ramp from black to white in each channel, each in another direction.
Image make_gradient(const ImageInfo& info, unsigned seed);

/// Noise of which half is darker than 1/255, so that it shows a large gain without saturating.
Image make_dark_noise(const ImageInfo& info, unsigned seed);

/// Crossing waves of 30 to 50 pixels, which interpolation hardly blurs.
Image make_waves(const ImageInfo& info, unsigned seed);

}  // namespace pixvet
