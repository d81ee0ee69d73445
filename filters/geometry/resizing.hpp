#pragma once

#include <pixvet/kit.hpp>

#include "resize_methods.hpp"

namespace pixvet::filters {

/// The base of the filters that resample a window of the picture to some size.
struct Resizing : Filter {
    enum class Light { stored = 0, linear = 1 };

    /// What a filter says of its sides.
    struct Side {
        int initial;
        double least;
        std::string help;
    };

    Resizing(const Side& across, const Side& down)
        : width(this, "width", across.initial, {across.least, longest_side}, across.help),
          height(this, "height", down.initial, {down.least, longest_side}, down.help) {}

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) { return result(stage); }};
    LengthParam width;
    LengthParam height;
    Param<ResizeMethod> method{this,
                               "method",
                               ResizeMethod::smooth,
                               {"auto", "nearest", "linear", "cubic", "area", "lanczos"},
                               "How to weigh the input's pixels"};
    Param<Light> light{
        this,
        "light",
        Light::stored,
        {"stored", "linear"},
        "With linear, sRGB's curve is undone in floats first, so that fine detail keeps its brightness"};
    Kernel to_linear{this, "geometry/light.cl", "to_linear"};
    Kernel from_linear{this, "geometry/light.cl", "from_linear"};

    virtual Size size(const Stage& stage) const = 0;
    /// Across and down. By default it is the whole picture.
    virtual std::array<Span, 2> window(const Stage& stage) const;

    void plan(Plan& plan) const override;
    void reference(Reference& r) const override;
    Tolerance tolerance(const Stage& stage) const override;

protected:
    bool only_picks(const Stage& stage) const { return stage[method] == ResizeMethod::nearest; }
    bool is_linear(const Stage& stage) const { return stage[light] == Light::linear && !only_picks(stage); }
    /// The length that is to `side` as `now` is to `before`.
    static int scaled(double side, double now, double before, int multiple = 1);

private:
    ImageInfo result(const Stage& stage) const;
    std::array<Taps, 2> taps(const Stage& stage) const;
};

}  // namespace pixvet::filters
