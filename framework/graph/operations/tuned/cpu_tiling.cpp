#include "graph/operations/tuned/cpu_tiling.hpp"

#include <algorithm>
#include <bit>

namespace pixvet::operations {
namespace {

// What fits, with room to spare, in the smallest caches of a current core.
constexpr int first_level_bytes = 16 << 10;
constexpr int second_level_bytes = 256 << 10;

/// Keeps a core that starts late from holding up the others for long.
constexpr int strips_per_core = 8;

int power_of_two_within(int count) {
    return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(count, 1))));
}

/// A register of source values, or two registers of a line's if that is fewer. No more than a row's
/// alignment, so that one fits the pitch of the narrowest image.
int lanes_for(const Hardware& hardware, const Rows& rows, const LineNeeds& needs) {
    if (!has_vectors(hardware)) return 4;
    const int bytes =
        power_of_two_within(std::min({hardware.vector_bytes, needs.most_vector_bytes, Pass::row_alignment}));
    constexpr int least = 16;  // PoCL leaves some shorter loops scalar
    return std::max(std::min(bytes / channel_bytes(rows.image.depth), 2 * bytes / needs.line_bytes), least);
}

/// Short chunks keep the lines in the first-level cache, and reads and writes close enough in time for the
/// memory to serve both at once. But each chunk works out its margins again.
int chunk_for(const Hardware& hardware, const Rows& rows, const LineNeeds& needs) {
    const int reach = needs.window.width / 2 * rows.channels();
    if (!has_vectors(hardware)) return std::max(64, 2 * power_of_two_within(reach));
    const int fitting = std::min(first_level_bytes / (needs.lines * needs.line_bytes),
                                 1024 / channel_bytes(rows.image.depth));
    return power_of_two_within(std::clamp(std::max(fitting, 64 * reach), 256, 4096));
}

}  // namespace

bool has_vectors(const Hardware& hardware) {
    return hardware.vector_bytes >= 16;
}

bool suits(const Hardware& hardware, const Rows& rows, Size window) {
    // On llvmpipe, a work-item's loops end early after some 65,000 iterations in all. Its lines have up to
    // five times the window's reach, and each of their values loops over the window's height.
    return has_vectors(hardware) || window.width / 2 * rows.channels() * window.height <= 8192;
}

Pass& launch_on_lines(Plan& plan, const Rows& rows, const Kernel& kernel, const LineNeeds& needs) {
    const Hardware& hardware = plan.hardware();
    const int height = rows.image.size.height;
    const int lanes = lanes_for(hardware, rows, needs);
    const int chunk = chunk_for(hardware, rows, needs);

    int span = chunk;
    int batches = 1;
    if (has_vectors(hardware)) {
        // As wide as lets the next batch find this one's rows in the cache: memory is fastest along rows.
        const int column_bytes = (needs.window.height + needs.batch - 1) * channel_bytes(rows.image.depth);
        const int chunks = parts(rows.length(), chunk);
        const int columns = parts(chunks, std::max(second_level_bytes / column_bytes / chunk, 1));
        span = parts(chunks, columns) * chunk;
        // Tall enough that the rows which two strips both read are few.
        const int strips = parts(strips_per_core * hardware.compute_units, columns);
        batches = parts(std::min(std::max(64, 8 * needs.window.height), parts(height, strips)), needs.batch);
    }
    const Size radius{needs.window.width / 2, needs.window.height / 2};
    return rows.with_radius(rows.launch(plan, kernel), radius, needs.suits_rings && has_vectors(hardware))
        .define("WINDOW_WIDTH", needs.window.width)
        .define("WINDOW_HEIGHT", needs.window.height)
        .define("BATCH", needs.batch)
        .define("VECTORS", has_vectors(hardware) ? 1 : 0)
        .define("LANES", lanes)
        .define("CHUNK", chunk)
        .bind("span", span)
        .bind("rows", batches * needs.batch)
        .over({parts(rows.length(), span), parts(height, batches * needs.batch)}, {1, 1});
}

}  // namespace pixvet::operations
