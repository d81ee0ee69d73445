#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "check/checker.hpp"
#include "device/storage.hpp"

// A chain is first planned with a number for each image and buffer that it has, as if memory were endless.
// An image has one MemoryId for each kind of storage. place_in_memory() then decides what is allocated.

namespace pixvet {

/// A buffer that is no image.
struct BufferPlan {
    std::size_t bytes = 0;
    std::vector<std::byte> contents;  ///< all of a read-only one; none of one that kernels may write
};

using Allocation = std::variant<Storage, BufferPlan>;

constexpr MemoryId memory_id(std::size_t number, Storage::Kind kind) {
    return static_cast<MemoryId>(Storage::kinds * number) + kind;
}
constexpr std::size_t number_of(MemoryId id) {
    return id / Storage::kinds;
}
constexpr Storage::Kind kind_of(MemoryId id) {
    return static_cast<Storage::Kind>(id % Storage::kinds);
}

/// An image or an array of a chain.
struct Place {
    ImageInfo info;
    std::optional<std::size_t> number;  ///< once it is an input or has been written
    Texel texel = Texel::floating;      ///< only a temporary may have another
    bool is_temporary = false;          ///< then even an array is held as an image is

    /// It is planned as a BufferPlan, with no padding.
    bool is_array() const { return info.array && !is_temporary; }
    std::size_t array_bytes() const { return info.row_bytes() * info.size.height; }

    Storage storage(Storage::Kind kind) const {
        Storage result(kind, info);
        if (!info.array) result.texel = texel;
        return result;
    }
};

/// The images and buffers of a chain, by number.
using MemoryPlan = std::vector<Allocation>;

/// Gives the image a number, unless it has one.
MemoryId id_for(Place& place, Storage::Kind kind, MemoryPlan& memory);

/// An image or a buffer that a launch is given.
struct MemoryUse {
    MemoryId memory = 0;
    bool writes = false;
};

std::vector<MemoryUse> uses_of(const CheckedLaunch& checked);

/// Raises the launch's limits on memory as far as an image needs. A launch is proven for whole images, and
/// whether those fit the device is for tiling to find.
void make_room(DeviceLimits& limits, const Storage& image);

}  // namespace pixvet
