#pragma once

#include "graph/operations/tuned/rows.hpp"

namespace pixvet::operations {

/// What a kernel that is built on kernels/tuned/cpu_lines.h needs of its tiles.
struct LineNeeds {
    Size window;         ///< the source pixels of one result
    int batch = 1;       ///< rows that it takes at once
    int lines = 1;       ///< that it keeps
    int line_bytes = 1;  ///< of one value in a line
    int most_vector_bytes = Pass::row_alignment;
    /// Its batch is at most 4 rows, and no result depends on a row's place in its batch.
    bool suits_rings = false;
};

/// Whether one work-item can fill a vector register. If not, the device runs work-items side by side or
/// interprets them, and a batch gains nothing.
bool has_vectors(const Hardware& hardware);

/// Whether the device can take a window this large.
bool suits(const Hardware& hardware, const Rows& rows, Size window);

/// Adds a launch with tiles that suit the plan's hardware, and with the macros and arguments of cpu_lines.h.
Pass& launch_on_lines(Plan& plan, const Rows& rows, const Kernel& kernel, const LineNeeds& needs);

}  // namespace pixvet::operations
