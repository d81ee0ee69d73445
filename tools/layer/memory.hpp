#pragma once

#include <atomic>

#include "registry.hpp"
#include "watch/protocol.hpp"

namespace pixvet::layer {

/// A buffer, an image or a sampler.
struct Resource {
    watch::SeenArgument seen;
    cl_mem parent = nullptr;                      ///< whose storage it uses, and which it keeps alive
    std::pair<const void*, std::size_t> storage;  ///< the outermost such object, and the offset in it
    std::atomic<bool> is_released = false;

    void on_last_release();
};

using Resources = Registry<void*, Resource>;

}  // namespace pixvet::layer
