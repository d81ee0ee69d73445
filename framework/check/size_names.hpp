#pragma once

#include <array>
#include <string>
#include <string_view>

#include "support/text.hpp"

// The words by which a kernel's argument is known to be an image's size. The checker assumes it of them where
// it has no launch, the runner fills them in, and lowering treats them as sides.

namespace pixvet {

enum class SizePart { width, height, both };

struct SizeWord {
    std::string_view word;
    SizePart part;
    /// If given, the word is too short to count alone: a lone `h` or `w` is often a strength or a weight.
    std::string_view partner;
};

constexpr std::array<SizeWord, 13> size_words{{{"width", SizePart::width},
                                               {"height", SizePart::height},
                                               {"w", SizePart::width, "h"},
                                               {"h", SizePart::height, "w"},
                                               {"wd", SizePart::width, "ht"},
                                               {"ht", SizePart::height, "wd"},
                                               {"cols", SizePart::width},
                                               {"columns", SizePart::width},
                                               {"rows", SizePart::height},
                                               {"size", SizePart::both},
                                               {"dim", SizePart::both},
                                               {"dims", SizePart::both},
                                               {"resolution", SizePart::both}}};

/// Without case and underscores, so that src_width, srcWidth and SRC_WIDTH are one name.
inline std::string folded_name(std::string_view name) {
    std::string letters = lower_case(name);
    std::erase(letters, '_');
    return letters;
}

}  // namespace pixvet
