#pragma once

#include <string_view>

#include "check/summary.hpp"

namespace pixvet {

/// The family of built-ins that a kernel uses on that image; `floating` if it uses none or several.
inline Texel texel_used(const Summary& summary, std::string_view image) {
    std::optional<Texel> used;
    for (const ImageAccess& access : summary.image_accesses) {
        if (summary.signature.parameters[access.port].name != image) continue;
        if (used.value_or(access.texel) != access.texel) return Texel::floating;
        used = access.texel;
    }
    return used.value_or(Texel::floating);
}

}  // namespace pixvet
