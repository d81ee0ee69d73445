#pragma once

#include "runtime/lowered_launch.hpp"

namespace pixvet {

/// On a CPU, the blocks of a kernel that gathers begin anew after this many work-items of a row.
constexpr int gathering_columns = 256;

/// Whether a lowered kernel's work-items each make many pixels. llvmpipe would cut their loops short.
inline bool gets_tiles(const DeviceInfo& device) {
    return device.kind == DeviceInfo::cpu && !device.cuts_loops;
}

/// An int or a vector of them.
NumberArgument integers(std::initializer_list<std::int64_t> lanes);

/// Shares `items` out among a lowered kernel's work-items: sets the range, and the arguments that
/// compiler/passes/kernels describes. The launch has its other arguments and its device.
void set_lowered_range(Launch& launch, const Lowered& lowered, const Rect& items, const RingShape& rings,
                       const DeviceInfo& device);

}  // namespace pixvet
