#include "check/launch.hpp"

#include <fmt/format.h>

#include <cstring>

namespace pixvet {

std::string to_string(const Extent& extent, int dimensions) {
    return fmt::format("{}", fmt::join(extent.begin(), extent.begin() + dimensions, "x"));
}

std::vector<std::int64_t> NDRange::global_id(const Extent& item) const {
    std::vector<std::int64_t> id(dimensions);
    for (int axis = 0; axis < dimensions; ++axis) id[axis] = item[axis] + offset[axis];
    return id;
}

NumberArgument number_argument(const NumberType& type, std::span<const std::byte> bytes) {
    NumberArgument number{type, std::vector<std::uint64_t>(type.lanes)};
    const std::size_t lane_bytes = type.element.bits / 8;
    for (int i = 0; i < type.lanes && (i + 1) * lane_bytes <= bytes.size(); ++i)
        std::memcpy(&number.lanes[i], &bytes[i * lane_bytes], lane_bytes);
    return number;
}

std::optional<Size> natural_size(const Signature& signature, const Launch& launch) {
    std::optional<Size> input;
    for (const Parameter& parameter : signature.parameters) {
        const auto* image = launch.find<ImageArgument>(parameter.name);
        if (image == nullptr || !image->size) continue;
        if (parameter.access != Access::read_only) return image->size;
        if (!input) input = image->size;
    }
    return input;
}

}  // namespace pixvet
