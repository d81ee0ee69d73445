#include <pixvet/kit/reference.hpp>

namespace pixvet {

double scale_of(const cv::Mat& image) {
    return std::max(1.0, cv::norm(image, cv::NORM_INF));
}

void magnify(Reference& r, const WriteOnlyImage& dst, const cv::Mat& factors) {
    cv::Mat& all = r.magnification(dst);
    all = all.empty() ? factors : cv::Mat(all.mul(factors));
}

void magnify(Reference& r, const WriteOnlyImage& dst, double factor) {
    if (factor != 1) magnify(r, dst, cv::Mat(r[dst].size(), r[dst].type(), cv::Scalar::all(factor)));
}

void leave_undecided(Reference& r, const WriteOnlyImage& dst, const cv::Mat& mask) {
    cv::Scalar any = cv::Scalar::all(HUGE_VAL);
    if (r[dst].channels() % 2 == 0) any[r[dst].channels() - 1] = 1;
    magnify(r, dst, cv::Mat(r[dst].size(), r[dst].type(), cv::Scalar::all(1)).setTo(any, mask));
}

}  // namespace pixvet
