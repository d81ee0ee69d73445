#pragma once

#include <optional>
#include <vector>

#include "check/proof/tracer.hpp"

namespace pixvet {

/// The bytes of shared memory that one access of one work-item may touch.
struct Touch {
    static constexpr std::uint64_t any_value = 0;

    const MemoryAccess* access = nullptr;
    std::int64_t begin = 0;
    std::int64_t end = 0;
    std::uint64_t value = any_value;  ///< stands for what it stores, or is sure to read back
    int object = 0;
    int item = 0;
    int owner = 0;            ///< touches of one owner are in order
    int phase = 0;            ///< and so are those of different phases
    bool is_exact = false;    ///< if it happens, it touches just these bytes
    bool is_certain = false;  ///< it is exact, and happens
};

/// The touch that a work-item makes at its visit to `access`. It has no value yet.
Touch touch_at(const MemoryAccess& access, const Tracer& tracer, int item, bool is_certain);

/// A Touch::value for that visit. `is_common` tells whether a key is the same for all that may race.
std::uint64_t stored_value_at(const MemoryAccess& access, const Tracer& tracer,
                              const std::function<bool(TermId)>& is_common);

/// Gives the last of the touches, if that is a read, the value that its work-item has just stored there.
void recall_own_write(std::span<Touch> touches);

struct Clash {
    Touch earlier;
    Touch later;

    bool is_exact() const { return earlier.is_exact && later.is_exact; }
    bool is_certain() const { return earlier.is_certain && later.is_certain; }
    /// Their order makes no difference, since both have one value.
    bool is_harmless() const;
};

/// Whether one of the two writes, and they are not both atomic.
bool conflict(const MemoryAccess& a, const MemoryAccess& b);

/// Whether the two overlap, and conflict.
bool collide(const Touch& a, const Touch& b);

/// Touches of different owners that collide in one phase: for each pair of accesses the surest harmful clash,
/// and the surest harmless one. If the budget runs out there may be more.
std::vector<Clash> find_clashes(std::vector<Touch> touches, Budget& budget);

}  // namespace pixvet
