#include "image/rows.hpp"

#include <fmt/core.h>

namespace pixvet {

Size checked_size(std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1) throw CodecError(fmt::format("its size is {}x{}", width, height));
    if (width > max_image_side || height > max_image_side)
        throw CodecError(
            fmt::format("{}x{} is over the limit of {} pixels a side", width, height, max_image_side));
    return {static_cast<int>(width), static_cast<int>(height)};
}

std::string only_the_first(std::int64_t count, std::string_view plural) {
    return fmt::format("only the first of its {} {} is read", count, plural);
}

std::unique_ptr<std::byte[]> untouched_bytes(std::size_t count) {
    return std::make_unique_for_overwrite<std::byte[]>(count);
}

void RowReader::read_rows(std::span<std::byte> rows) {
    const std::size_t row_bytes = header.info.row_bytes();
    for (; !rows.empty(); rows = rows.subspan(row_bytes)) read(rows.first(row_bytes));
}

}  // namespace pixvet
