// Each of these writes one kernel, and its launch, into an empty builder.
#pragma once

#include "kernel_builder.hpp"

namespace pixvet::property {

using Family = void (*)(KernelBuilder&);

/// Filters of the usual shapes, from one surface to another.
void image_filter(KernelBuilder& builder);
void buffer_filter(KernelBuilder& builder);

/// Arbitrary integer code, with wrapping, branches and loops, whose result indexes a buffer that only just
/// holds it.
void arithmetic(KernelBuilder& builder);

/// Work-items that cooperate through local memory and barriers.
void work_group(KernelBuilder& builder);

/// Work-items that divide a global buffer among them.
void shared_output(KernelBuilder& builder);

/// Buffers whose arguments give their shapes, in a range that gets to the last element of each.
void sized_by_arguments(KernelBuilder& builder);

/// Resampling at float coordinates, with no address mode.
void resampling(KernelBuilder& builder);

/// Tables, displacements and loops that data decides.
void data_dependent(KernelBuilder& builder);

}  // namespace pixvet::property
