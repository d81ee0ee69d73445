#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Transpose : Filter, MovesPixels {
    enum class Direction { cclock_flip = 0, clock = 1, cclock = 2, clock_flip = 3 };

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           ImageInfo info = stage.info(src);
                           std::swap(info.size.width, info.size.height);
                           return info;
                       }};
    Param<Direction> dir{
        this,
        "dir",
        Direction::cclock_flip,
        {"cclock_flip", "clock", "cclock", "clock_flip"},
        "As in FFmpeg: a quarter turn, and then perhaps a vflip. The default is a plain transposition"};

    void plan(Plan& plan) const override {
        const int bits = static_cast<int>(plan[dir]);
        plan.flip({.transposes = true, .mirrors_x = (bits & 2) != 0, .mirrors_y = (bits & 1) != 0});
    }

    void reference(Reference& r) const override { call_opencv(r, r[src], r[dst]); }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        if (stage[dir] == Direction::cclock_flip)
            cv::transpose(input, output);
        else
            cv::rotate(
                input, output,
                stage[dir] == Direction::cclock ? cv::ROTATE_90_COUNTERCLOCKWISE : cv::ROTATE_90_CLOCKWISE);
        if (stage[dir] == Direction::clock_flip) cv::flip(output, output, 0);
        return true;
    }
};
PIXVET_FILTER(Transpose, "transpose", "Exchanges rows and columns, or makes a quarter turn");

}  // namespace pixvet::filters
