#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <pixvet/image.hpp>

namespace pixvet {

/// The image's own pixels, to be read only, with the channels in the order R, G, B, A.
inline cv::Mat view_of(const Image& image) {
    const ImageInfo& info = image.info();
    const int depth = info.depth == Depth::u8 ? CV_8U : info.depth == Depth::u16 ? CV_16U : CV_32F;
    return {info.size.height, info.size.width, CV_MAKETYPE(depth, channel_count(info.layout)),
            const_cast<std::byte*>(image.bytes().data())};
}

}  // namespace pixvet
