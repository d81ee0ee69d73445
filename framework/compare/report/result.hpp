#pragma once

#include <pixvet/suite.hpp>

#include "image/raster.hpp"

namespace pixvet {

/// What a case compared. Either may be absent, and they may differ in size.
struct CaseImages {
    std::optional<Raster> expected;
    std::optional<Raster> actual;
    Thresholds thresholds;
};

}  // namespace pixvet
