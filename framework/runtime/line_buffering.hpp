#pragma once

#include "runtime/launch_graph.hpp"

namespace pixvet {

/// Fuses earlier launches into `last`, through any branches and joins, with a Ring for each of their images.
/// On a CPU, a stored image that many taps read gets one too, so that each pixel is unpacked once.
void add_rings(LaunchGraph& graph, LaunchNode& last, DeviceInfo::Kind device);

}  // namespace pixvet
