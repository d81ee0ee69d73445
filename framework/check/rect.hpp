#pragma once

#include <algorithm>
#include <cstdint>
#include <pixvet/image.hpp>

namespace pixvet {

/// A rectangle of work-items or pixels. It ends before `right` and `bottom`.
struct Rect {
    std::int64_t left = 0;
    std::int64_t top = 0;
    std::int64_t right = 0;
    std::int64_t bottom = 0;

    auto operator<=>(const Rect&) const = default;

    static Rect of(Size size) { return {0, 0, size.width, size.height}; }

    std::int64_t& start(int axis) { return axis == 0 ? left : top; }
    std::int64_t& end(int axis) { return axis == 0 ? right : bottom; }
    std::int64_t start(int axis) const { return axis == 0 ? left : top; }
    std::int64_t end(int axis) const { return axis == 0 ? right : bottom; }

    bool empty() const { return left >= right || top >= bottom; }
    Size size() const { return {static_cast<int>(right - left), static_cast<int>(bottom - top)}; }
    std::int64_t area() const { return empty() ? 0 : (right - left) * (bottom - top); }
};

/// How far something reaches beyond each side of a pixel, or of a rectangle.
struct Margins {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    bool operator==(const Margins&) const = default;

    int& before(int axis) { return axis == 0 ? left : top; }
    int& after(int axis) { return axis == 0 ? right : bottom; }
};

inline Margins operator+(const Margins& a, const Margins& b) {
    return {a.left + b.left, a.top + b.top, a.right + b.right, a.bottom + b.bottom};
}

inline Margins hull(const Margins& a, const Margins& b) {
    return {std::max(a.left, b.left), std::max(a.top, b.top), std::max(a.right, b.right),
            std::max(a.bottom, b.bottom)};
}

/// An empty one stays empty.
inline Rect grown(const Rect& region, const Margins& by) {
    if (region.empty()) return {};
    return {region.left - by.left, region.top - by.top, region.right + by.right, region.bottom + by.bottom};
}

/// The least that holds both.
inline Rect hull(const Rect& a, const Rect& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
            std::max(a.bottom, b.bottom)};
}

inline Rect overlap(const Rect& a, const Rect& b) {
    return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
            std::min(a.bottom, b.bottom)};
}

inline bool holds(const Rect& outer, const Rect& inner) {
    return inner.empty() || overlap(outer, inner) == inner;
}

}  // namespace pixvet
