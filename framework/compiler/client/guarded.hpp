#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "check/launch.hpp"
#include "check/program.hpp"

// What the helper, which writes a kernel back from its IR, and the runner, which launches it, agree on.
//
// After its own parameters, a kernel that zeroes its local memory takes a uint for each local pointer: its
// bytes.
//
// After those, a guarded kernel takes a buffer that holds a GuardRecord. Then it takes one more
// for each image (uint2: its size), buffer (ulong: its bytes) and sampler (int: its bits), in their order.
//
// A kernel that is shifted, so that it can do a tile, takes more after those: an int4 with its first
// work-item and the whole range, and then one for each image (int4: the corner of its region, and the whole
// image's size) and each global buffer (long: the bytes before its region).

namespace pixvet {

/// The lengths of the lists that guards index.
using AccessCounts = std::array<std::size_t, 3>;
AccessCounts count_accesses(const Summary& summary);

struct RewriteRequest {
    Source source;  ///< with the name of its `kernel`
    std::vector<RuntimeGuard> guards;
    AccessCounts accesses{};  ///< of the summary that the guards are for
    bool is_shifted = false;
    /// A constant sampler that clamps, and takes normalized coordinates, is replaced by one that takes
    /// pixels.
    bool scales_coordinates = false;
    bool zeroes_local_memory = false;
};

struct Rewritten {
    std::string text;
    std::string error;  ///< what could not be written; else empty
};

/// The first bad access of a launch. All zero if there was none.
struct GuardRecord {
    /// `place` is the guard's among those of the launch.
    static constexpr std::uint32_t code_for(int place, bool is_misaligned) {
        return 2 * (place + 1) + (is_misaligned ? 1 : 0);
    }
    bool operator==(const GuardRecord&) const = default;
    std::size_t place() const { return code / 2 - 1; }
    bool is_misaligned() const { return code % 2 != 0; }

    std::uint64_t code = 0;
    Extent global_id{};
    /// Of an image: the bits of x and y, and whether the sampler is linear. Of memory: the offset, the bytes
    /// accessed and the object's. Of a subscript: itself.
    std::array<std::uint64_t, 3> values{};
};

/// The bytes of each argument that follows the record.
std::vector<std::string> guard_values(const Signature& signature, const Launch& launch);

/// The error that the checker would give, had it known the data that led to this record.
Diagnostic diagnose(const GuardRecord& record, const RuntimeGuard& guard, const Summary& summary,
                    const Launch& launch);

}  // namespace pixvet
