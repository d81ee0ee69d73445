#pragma once

#include "runtime/launch_graph.hpp"

namespace pixvet {

/// For a CPU: fuses earlier launches into `last`, through any branches and joins, with a Ring for each of
/// their images. A stored image that many taps read gets one too, so that each pixel is unpacked once.
void add_rings(LaunchGraph& graph, LaunchNode& last);

}  // namespace pixvet
