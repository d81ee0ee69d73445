#include <algorithm>
#include <bit>

#include "graph/operations/tuned/cpu.hpp"
#include "graph/operations/tuned/cpu_tiling.hpp"

namespace pixvet::operations {

CpuMorphology::CpuMorphology(Filter* owner) : kernel_(owner, "tuned/cpu_morphology.cl") {}

bool CpuMorphology::add_to(Plan& plan, const Rows& rows, const WindowExtreme& filter) const {
    if (!suits(plan.hardware(), rows, {filter.width, filter.height})) return false;
    // A row costs about height / batch + 3 comparisons, and each row of a batch takes a register.
    const int wanted = filter.height >= 32 ? 16 : filter.height >= 12 ? 8 : 4;
    const auto most = static_cast<int>(std::bit_floor(static_cast<unsigned>(filter.height)));
    const int batch = has_vectors(plan.hardware()) ? std::min(wanted, most) : 1;
    LineNeeds needs{{filter.width, filter.height}, batch, batch + 1, channel_bytes(rows.image.depth)};
    needs.suits_rings =
        batch <= 4 && rows.image.depth != Depth::f32;  // the order of comparisons counts for NaN
    launch_on_lines(plan, rows, kernel_, needs).define("GREATEST", filter.greatest ? 1 : 0);
    return true;
}

}  // namespace pixvet::operations
