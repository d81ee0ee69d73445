#pragma once

#include "runtime/memory_plan.hpp"
#include "runtime/runner.hpp"

namespace pixvet {

/// What a device can hold.
struct Capacity {
    /// It leaves a quarter of the memory for tables, copies and the driver.
    static Capacity of(Runner& runner);

    /// What it cannot hold of these images, as a clause. Empty if they fit.
    std::string excess(const std::vector<Allocation>& memory) const;

    Size image_size;
    std::int64_t allocation_bytes = 0;
    std::int64_t memory_bytes = 0;
};

std::int64_t bytes_of_images(const std::vector<Allocation>& memory);

}  // namespace pixvet
