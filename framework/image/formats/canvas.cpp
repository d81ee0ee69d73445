#include "image/formats/canvas.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <new>

namespace pixvet {

Canvas::Canvas(const RasterInfo& info)
    : info_(info), pixels_(static_cast<std::byte*>(std::calloc(info.bytes(), 1)), std::free) {
    if (!pixels_) throw std::bad_alloc();
}

int Canvas::rows_under() const {
    return frame_.left < info_.size.width ? std::min(frame_.size.height, info_.size.height - frame_.top) : 0;
}

std::span<std::byte> Canvas::under(int y) const {
    return {pixels_.get() + (frame_.top + y) * info_.row_bytes() + frame_.left * info_.pixel_bytes(),
            std::min(frame_.size.width, info_.size.width - frame_.left) * info_.pixel_bytes()};
}

void Canvas::begin(const AnimationFrame& frame) {
    for (int y = 0; y < rows_under() && frame_.disposal != Disposal::keep; ++y) {
        const std::span<std::byte> row = under(y);
        if (covered_.empty())
            std::ranges::fill(row, std::byte{0});
        else
            std::copy_n(&covered_[y * row.size()], row.size(), row.begin());
    }
    frame_ = frame;
    covered_.clear();
    for (int y = 0; y < rows_under() && frame.disposal == Disposal::restore; ++y) {
        const std::span<std::byte> row = under(y);
        covered_.insert(covered_.end(), row.begin(), row.end());
    }
}

/// Porter and Duff's "over" for straight alpha, rounded to the nearest.
template <class T>
void Canvas::compose(const std::byte* source, std::span<std::byte> target) const {
    constexpr std::uint64_t full = std::numeric_limits<T>::max();
    const int colours = info_.bands >= 3 ? 3 : 1;
    const std::size_t source_step = (colours + (frame_.has_alpha ? 1 : 0)) * sizeof(T);
    const std::size_t step = info_.pixel_bytes();
    for (std::size_t at = 0; at < target.size(); at += step, source += source_step) {
        std::array<T, 4> above{full, full, full, full};
        std::array<T, 4> below = above;
        std::memcpy(above.data(), source, source_step);
        if (frame_.blends && above[colours] == 0) continue;
        if (frame_.blends && above[colours] < full) {
            std::memcpy(below.data(), &target[at], step);
            const std::uint64_t upper = above[colours] * full;
            const std::uint64_t lower = below[colours] * (full - above[colours]);
            for (int c = 0; c < colours; ++c)
                above[c] = (above[c] * upper + below[c] * lower + (upper + lower) / 2) / (upper + lower);
            above[colours] = (upper + lower + full / 2) / full;
        }
        std::memcpy(&target[at], above.data(), step);
    }
}

void Canvas::draw(int y, std::span<const std::byte> row) {
    if (y >= rows_under()) return;
    const std::span<std::byte> target = under(y);
    if (frame_.has_alpha == (info_.bands % 2 == 0) && !(frame_.has_alpha && frame_.blends))
        std::copy_n(row.begin(), target.size(), target.begin());
    else if (info_.type == SampleType::u8)
        compose<std::uint8_t>(row.data(), target);
    else
        compose<std::uint16_t>(row.data(), target);
}

void Canvas::copy_row(int y, std::span<std::byte> row) const {
    const std::byte* pixel = pixels_.get() + y * info_.row_bytes();
    if (row.size() == info_.row_bytes()) return void(std::copy_n(pixel, row.size(), row.begin()));
    const std::size_t step = info_.pixel_bytes();
    const std::size_t kept = row.size() / info_.size.width;
    for (std::size_t at = 0; at < row.size(); at += kept, pixel += step) std::memcpy(&row[at], pixel, kept);
}

}  // namespace pixvet
