#pragma once

#include <pixvet/opencv.hpp>

namespace pixvet {

/// The image's own pixels, to be read only, with the channels in the order R, G, B, A.
inline cv::Mat view_of(const Image& image) {
    const ImageInfo& info = image.info();
    return {info.size.height, info.size.width, mat_type(info), const_cast<std::byte*>(image.bytes().data())};
}

}  // namespace pixvet
