#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Median : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<int> size{this, "size", 3, {1, 31, true}, "The side of the window"};
    BorderParam border{this, Border::replicate};
    HiddenColourEraser eraser{this};
    Examples examples{this, {"7", "5"}};

    void plan(Plan& plan) const override {
        if (!eraser.add_to(plan)) plan.reduce(WindowMedian{plan[size]}, plan[border]);
    }

    // cv::medianBlur takes floats, which hold every depth's values apart, but only up to size 5.
    void reference(Reference& r) const override {
        const int n = r[size];
        r[dst] = in_strips(
            without_hidden_colour(r, src), n / 2, r[border], [&](const cv::Mat& strip, cv::Mat& result) {
                if (n <= 5) {
                    cv::Mat floats;
                    cv::Mat(strip).adjustROI(n / 2, n / 2, n / 2, n / 2).convertTo(floats, CV_32F);
                    cv::medianBlur(floats, floats, n);
                    return floats({{n / 2, n / 2}, strip.size()}).convertTo(result, CV_64F);
                }
                for (int y = 0; y < strip.rows; ++y) {
                    cv::Mat windows;  // a column for each channel value of the row
                    for (int i = 0; i < n * n; ++i)
                        windows.push_back(shifted(strip, i % n - n / 2, i / n - n / 2).row(y).reshape(1));
                    cv::sort(windows, windows, cv::SORT_EVERY_COLUMN);
                    result.push_back(windows.row(n * n / 2).reshape(strip.channels()));
                }
            });
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        const bool has_call = stage[size] <= 5 || (input.depth() == CV_8U && input.channels() != 2);
        if (stage[border] != Border::replicate || !has_call) return false;
        cv::medianBlur(input, output, stage[size]);
        return true;
    }
};
PIXVET_FILTER(Median, "median", "Takes each channel's median in a square, which removes specks");

}  // namespace pixvet::filters
