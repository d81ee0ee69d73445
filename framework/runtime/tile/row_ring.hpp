#pragma once

#include <algorithm>
#include <pixvet/image.hpp>

namespace pixvet {

/// The latest rows of an image that passes through from the top. Row `y` is at `y` modulo their count.
class RowRing {
public:
    RowRing(const ImageInfo& whole, int rows)
        : whole_(whole),
          rows_({{whole.size.width, std::clamp(rows, 1, whole.size.height)}, whole.layout, whole.depth}) {}

    /// The first row that it still has.
    int first() const { return std::max(passed_ - rows_.info().size.height, 0); }

    /// Keeps what it has, and makes room for at least that many rows.
    void reserve(int rows) {
        if (rows <= rows_.info().size.height) return;
        RowRing larger(whole_, rows);
        for (int y = first(); y < passed_; ++y) std::ranges::copy(row(y), larger.row(y).begin());
        rows_ = std::move(larger.rows_);
    }

    MutableView view() { return rows_; }

    /// Gives `use` the memory of all rows before `end` that it has not had yet, in their order.
    template <class Use>
    void pass_until(int end, const Use& use) {
        const int held = rows_.info().size.height;
        const std::size_t row_bytes = rows_.info().row_bytes();
        while (passed_ < end) {
            const int count = std::min(end - passed_, held - passed_ % held);
            use(rows_.bytes().subspan(passed_ % held * row_bytes, count * row_bytes));
            passed_ += count;
        }
    }

private:
    std::span<std::byte> row(int y) { return rows_.row(y % rows_.info().size.height); }

    ImageInfo whole_;
    Image rows_;
    int passed_ = 0;
};

}  // namespace pixvet
