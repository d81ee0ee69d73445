#include "runtime/tile/region_transfer.hpp"

#include "support/parallel.hpp"

namespace pixvet {
namespace {

/// Calls `copy` with each row of the part: its first pixel on the device, and a view of just it on the host.
template <class Byte, class Copy>
void each_row_of(const DeviceRegion& region, const Rect& part, const BasicView<Byte>& ring, Way way,
                 Copy copy) {
    if (part.empty()) return;
    const ImageInfo line{{part.size().width, 1}, ring.info.layout, ring.info.depth};
    const std::size_t host_start = line.row_bytes() / line.size.width * part.left;
    const std::size_t start = region.storage.pixel_bytes() * (part.left - region.place.left);
    const auto visit = [&](const StoredRows& rows) {
        constexpr std::int64_t share_bytes = 4 << 20;
        const std::int64_t top = std::max(part.top, region.place.top + rows.top);
        const std::int64_t count = std::min(part.bottom, region.place.top + rows.top + rows.count) - top;
        if (count <= 0) return;
        const std::int64_t shares = std::clamp<std::int64_t>(
            count * static_cast<std::int64_t>(line.row_bytes()) / share_bytes, 1, count);
        in_parallel(static_cast<int>(shares), [&](int share) {
            for (std::int64_t y = top + count * share / shares; y < top + count * (share + 1) / shares; ++y)
                copy(rows.row(static_cast<int>(y - region.place.top)) + start,
                     BasicView<Byte>{line, ring.row(static_cast<int>(y % ring.info.size.height)) + host_start,
                                     0, ring.order});
        });
    };
    transfer(region.device, region.memory, region.storage, way, visit);
}

}  // namespace

void upload_part(const DeviceRegion& region, const Rect& part, const ImageView& from) {
    each_row_of(region, part, from, Way::to_device,
                [](std::byte* stored, const ImageView& row) { pack_row(row, 0, stored); });
}

void download_part(const DeviceRegion& region, const Rect& part, const MutableView& to) {
    each_row_of(region, part, to, Way::to_host,
                [](const std::byte* stored, const MutableView& row) { unpack_row(stored, row, 0); });
}

}  // namespace pixvet
