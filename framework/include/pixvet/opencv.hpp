#pragma once

#include <algorithm>
#include <array>
#include <opencv2/core/mat.hpp>
#include <pixvet/engine.hpp>

// cv::Mat and cv::UMat in and out. A matrix has 1 to 4 channels of any depth but CV_64F, and may be a part of
// a larger one. It does not say in which order its colours are, so the caller does: cv::imread() gives
// Order::bgr. A fourth channel is straight alpha, unless the depth is signed. The second of two is data.

namespace pixvet {
namespace detail {

/// By OpenCV's number of the depth.
inline constexpr std::array mat_samples{SampleType::u8,  SampleType::i8,  SampleType::u16, SampleType::i16,
                                        SampleType::i32, SampleType::f32, SampleType::f64, SampleType::f16};

template <class Matrix>
ImageInfo info_of_matrix(const Matrix& mat) {
    const int depth = mat.depth();
    if (mat.empty() || mat.dims != 2)
        throw InputError("the cv::Mat is empty, or has more than two dimensions");
    if (mat.channels() > 4 || depth == CV_64F || depth > CV_16F)
        throw InputError(
            "the cv::Mat is " + cv::typeToString(mat.type()) +
            ", but an image has 1 to 4 channels of CV_8U, CV_8S, CV_16U, CV_16S, CV_32S, CV_16F or CV_32F");
    const bool is_data = mat.channels() == 2 || depth == CV_8S || depth == CV_16S || depth == CV_32S;
    return {{mat.cols, mat.rows},
            layout_of(mat.channels()),
            depth == CV_8U    ? Depth::u8
            : depth == CV_16U ? Depth::u16
                              : Depth::f32,
            is_data ? Alpha::data : Alpha::straight};
}

inline bool is_depth(int depth) {
    return depth == CV_8U || depth == CV_16U || depth == CV_32F;
}

inline int mat_depth(SampleType type) {
    const auto* const found = std::ranges::find(mat_samples, type);
    if (found == mat_samples.end()) throw InputError("a cv::Mat cannot have the view's type of sample");
    return static_cast<int>(found - mat_samples.begin());
}

}  // namespace detail

/// Its depth is `f32` for signed integers and half floats. Throws InputError for a matrix that is empty, or
/// no such image.
inline ImageInfo info_of(const cv::Mat& mat) {
    return detail::info_of_matrix(mat);
}

inline ImageInfo info_of(const cv::UMat& mat) {
    return detail::info_of_matrix(mat);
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
    return {info, reinterpret_cast<std::byte*>(mat.data), static_cast<std::ptrdiff_t>(mat.step[0]), order,
            detail::is_depth(mat.depth()) ? std::nullopt : std::optional(detail::mat_samples[mat.depth()])};
}

/// A matrix on the image's own pixels, which does not keep them alive.
inline cv::Mat mat_of(const PinnedImage& image) {
    const ImageInfo& info = image.info();
    return {info.size.height, info.size.width, mat_type(info), image.view().data};
}

/// For an engine on OpenCV's own OpenCL context and queue. `access` is cv::ACCESS_READ for an input. Throws
/// InputError unless the matrix is on the device, and is of CV_8U, CV_16U or CV_32F.
inline DeviceView view(const cv::UMat& mat, Order order, cv::AccessFlag access = cv::ACCESS_RW) {
    const ImageInfo info = info_of(mat);
    if (!detail::is_depth(mat.depth()))
        throw InputError(
            "the cv::UMat is " + cv::typeToString(mat.type()) +
            ", but on a device an image is of CV_8U, CV_16U or CV_32F: convert it, or pass a cv::Mat");
    auto* const buffer = static_cast<_cl_mem*>(mat.handle(access));
    if (buffer == nullptr)
        throw InputError("the cv::UMat is in host memory, since OpenCV is not using OpenCL");
    DeviceView result(buffer, order, mat.step[0], mat.offset);
    result.info = info;
    return result;
}

/// As with OpenCV's own functions, `output` is allocated only if its size or type is not right, and may be
/// `input`. Both have their colours in `order`. Its depth is PreparedChain::output_type().
inline void run(PreparedChain& chain, const cv::Mat& input, cv::Mat& output, Order order) {
    const ImageInfo info = chain.output();
    const ImageView from = view(input, order);
    cv::Mat result = output;
    result.create(
        info.size.height, info.size.width,
        from.type ? CV_MAKETYPE(detail::mat_depth(chain.output_type(*from.type)), channel_count(info.layout))
                  : mat_type(info));
    chain.run(from, view(result, order));
    output = result;
}

/// The same on the device.
inline void run(PreparedChain& chain, const cv::UMat& input, cv::UMat& output, Order order) {
    const ImageInfo info = chain.output();
    cv::UMat result = output;
    result.create(info.size.height, info.size.width, mat_type(info));
    chain.run(view(input, order, cv::ACCESS_READ), view(result, order));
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
