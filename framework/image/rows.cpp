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

void require_few_pictures(std::size_t count) {
    if (count > max_pictures) throw CodecError(fmt::format("it has more than {} pictures", max_pictures));
}

std::unique_ptr<std::byte[]> untouched_bytes(std::size_t count) {
    return std::make_unique_for_overwrite<std::byte[]>(count);
}

std::string to_string(Role role) {
    return role == Role::page ? "page" : role == Role::preview ? "preview" : "attachment";
}

void RowReader::read_rows(std::span<std::byte> rows) {
    const std::size_t row_bytes = header.info.row_bytes();
    for (; !rows.empty(); rows = rows.subspan(row_bytes)) read(rows.first(row_bytes));
}

std::unique_ptr<RowReader> RowReader::next() {
    throw std::logic_error("a file is asked for a picture that it does not have");
}

}  // namespace pixvet
