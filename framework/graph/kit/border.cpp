#include <opencv2/core.hpp>
#include <pixvet/kit/border.hpp>

namespace pixvet {

BorderParam::BorderParam(Filter* owner, Border initial)
    : Param(owner, "border", initial, {"reflect101", "replicate", "reflect", "wrap", "constant"},
            "What lies beyond the edges; constant is black") {}

int opencv_border(Border border) {
    switch (border) {
        case Border::reflect101: return cv::BORDER_REFLECT_101;
        case Border::replicate: return cv::BORDER_REPLICATE;
        case Border::reflect: return cv::BORDER_REFLECT;
        case Border::wrap: return cv::BORDER_WRAP;
        case Border::constant: return cv::BORDER_CONSTANT;
    }
    return {};
}

}  // namespace pixvet
