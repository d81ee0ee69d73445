#pragma once

#include "check/groups/group_terms.hpp"
#include "check/proof/prover.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// The accesses by which work-items of different groups can race: to global and constant buffers, and the
/// writes to images. An image counts as an object in which pixel (x, y) is the byte at x + y * 2^32.
std::vector<MemoryAccess> shared_accesses(const Summary& summary, Builder& build);

constexpr int image_object(int port) {
    return -1 - port;
}

inline bool is_to_image(const MemoryAccess& access) {
    return access.object < 0;
}

std::array<std::int64_t, 2> pixel_at(std::int64_t offset);

/// Where an object lies in a launch, in which several arguments may be one memory.
struct Placement {
    int memory = 0;  ///< the first object that lies in it
    std::int64_t start = 0;
};

/// What the search for races in one launch works on.
struct RaceScene {
    const Summary& summary;
    const std::vector<MemoryAccess>& accesses;
    const GroupTerms& group;
    const Prover& prover;
    const Launch& launch;

    Placement placement(int object) const;
    const std::string& name(int object) const;

    /// Whether ids on the axis can differ. With no range, an axis whose ids are not used is taken to be
    /// absent.
    bool has_axis(int axis) const;
};

/// Two accesses to one memory that conflict. They may be the same.
struct AccessPair {
    const MemoryAccess* earlier = nullptr;
    const MemoryAccess* later = nullptr;
    std::int64_t shift = 0;            ///< how far the later one's object starts after the other's
    bool is_ordered_in_group = false;  ///< so only work-items of different groups can race

    bool has_copy() const { return is_any_of(MemoryAccess::copy, earlier->kind, later->kind); }
    /// Whether they store the same if they meet, and if the keys of their values are equal.
    bool stores_alike() const;
};

/// All that may be reached.
std::vector<AccessPair> conflicting_pairs(const RaceScene& scene);

}  // namespace pixvet
