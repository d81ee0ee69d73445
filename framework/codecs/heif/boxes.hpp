#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

// What libheif 1.15 does not tell of a file: its tracks, its hidden images, and which images are gray. The
// boxes are those of ISO/IEC 14496-12 and 23008-12.

namespace pixvet {

struct HeifItem {
    bool is_coded = false;  ///< and not derived, as a grid is from its tiles
    bool is_gray = false;
    bool is_alpha = false;
    std::vector<std::string_view> transforms;  ///< the crops, turns and mirrors that are no identity
    std::vector<std::uint32_t> sources;        ///< that it is derived from
};

struct HeifBoxes {
    /// `file` must outlive it. Throws CodecError.
    explicit HeifBoxes(std::string_view file);

    std::map<std::uint32_t, HeifItem> items;
    std::int64_t frames = 0;  ///< of its longest track
};

}  // namespace pixvet
