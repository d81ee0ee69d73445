#pragma once

#include "compare/report/result.hpp"

namespace pixvet {

/// A script that hands the page a case's exact pixels, since browsers let no page read those of a local
/// image. page/values.js decodes it.
std::string pixel_script(std::size_t index, const std::optional<Image>& expected,
                         const std::optional<Image>& actual);

}  // namespace pixvet
