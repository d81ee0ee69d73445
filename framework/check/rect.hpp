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
