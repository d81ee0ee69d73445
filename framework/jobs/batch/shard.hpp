#pragma once

#include <cstddef>
#include <string_view>

namespace pixvet {

/// One of `count` parts of a list. They are dealt out like cards, so that a run of large files is shared.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;

    bool has(std::size_t place) const { return place % count == index; }
    bool operator==(const Shard&) const = default;
};

/// "K/N", or "auto" for this task of a Slurm job array. Throws InputError.
Shard parse_shard(std::string_view text);

}  // namespace pixvet
