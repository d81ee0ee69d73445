#pragma once

#include <opencv2/core/mat.hpp>
#include <pixvet/engine.hpp>

// cv::Mat in and out. A matrix has 1 to 4 channels of CV_8U, CV_16U or CV_32F, and may be a part of a larger
// one. It does not say in which order its colours are, so the caller does: cv::imread() gives Order::bgr.
// A fourth channel is straight alpha, and the second of two is data.

namespace pixvet {

/// Throws InputError for a matrix that is empty, or no such image.
inline ImageInfo info_of(const cv::Mat& mat) {
    const int depth = mat.depth();
    if (mat.empty() || mat.dims != 2)
        throw InputError("the cv::Mat is empty, or has more than two dimensions");
    if (mat.channels() > 4 || (depth != CV_8U && depth != CV_16U && depth != CV_32F))
        throw InputError("the cv::Mat is " + cv::typeToString(mat.type()) +
                         ", but an image has 1 to 4 channels of CV_8U, CV_16U or CV_32F");
    return {{mat.cols, mat.rows},
            detail::layout_of(mat.channels()),
            depth == CV_8U    ? Depth::u8
            : depth == CV_16U ? Depth::u16
                              : Depth::f32,
            mat.channels() == 2 ? Alpha::data : Alpha::straight};
}

/// Such as CV_8UC3.
constexpr int mat_type(const ImageInfo& info) {
    return CV_MAKETYPE(info.depth == Depth::u8    ? CV_8U
                       : info.depth == Depth::u16 ? CV_16U
                                                  : CV_32F,
                       channel_count(info.layout));
}

/// Of the matrix's own pixels, and valid as long as they are. Throws as info_of() does.
inline MutableView view(const cv::Mat& mat, Order order) {
    const ImageInfo info = info_of(mat);
    return {info, reinterpret_cast<std::byte*>(mat.data), static_cast<std::ptrdiff_t>(mat.step[0]), order};
}

/// As with OpenCV's own functions, `output` is allocated only if its size or type is not right, and may be
/// `input`. Both have their colours in `order`.
inline void run(PreparedChain& chain, const cv::Mat& input, cv::Mat& output, Order order) {
    const ImageInfo info = chain.output();
    cv::Mat result = output;
    result.create(info.size.height, info.size.width, mat_type(info));
    chain.run(view(input, order), view(result, order));
    output = result;
}

/// Prepares the chain, and runs it once.
inline cv::Mat run(const Engine& engine, std::string_view chain, const cv::Mat& input, Order order) {
    PreparedChain prepared = engine.prepare(chain, info_of(input));
    cv::Mat output;
    run(prepared, input, output, order);
    return output;
}

}  // namespace pixvet
