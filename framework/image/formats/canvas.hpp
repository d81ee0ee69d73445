#pragma once

#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "image/raster.hpp"

namespace pixvet {

/// What becomes of a frame's rectangle before the next frame is drawn.
enum class Disposal { keep, clear, restore };

struct AnimationFrame {
    int left = 0;
    int top = 0;
    Size size;
    bool has_alpha = false;
    bool blends = false;  ///< or else it replaces what is under it
    Disposal disposal = Disposal::keep;
    double seconds = 0;
};

/// Composes the frames of GIF, APNG and WebP. It begins as transparent black, as it does in browsers.
class Canvas {
public:
    /// Of 8 or 16 bits. It needs alpha only if something transparent is ever shown.
    explicit Canvas(const RasterInfo& info);

    /// Disposes of the frame before. What lies outside the canvas is cut off.
    void begin(const AnimationFrame& frame);

    /// Takes the frame's rows in any order. They have alpha if the frame says so.
    void draw(int y, std::span<const std::byte> row);

    /// `row` has the canvas's bands, or lacks its alpha.
    void copy_row(int y, std::span<std::byte> row) const;

private:
    /// The part of the canvas under one of the frame's rows.
    std::span<std::byte> under(int y) const;
    int rows_under() const;
    template <class T>
    void compose(const std::byte* source, std::span<std::byte> target) const;

    RasterInfo info_;
    std::unique_ptr<std::byte, decltype(&std::free)> pixels_;  // untouched until they are drawn
    AnimationFrame frame_;
    std::vector<std::byte> covered_;  // by a frame that is to be taken back
};

}  // namespace pixvet
