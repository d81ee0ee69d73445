#include "graph/operations/tuned/gpu_flip.hpp"

#include <array>

#include "graph/operations/tuned/gpu_tile.hpp"

namespace pixvet::operations {
namespace {

/// The pixels in 16 bytes.
int run_of(const Rows& rows) {
    return 128 / rows.bits() / rows.channels();
}

Pass& launch_flip(Plan& plan, const Kernel& kernel, const ImageInfo& source) {
    Pass& pass = define_instructions(plan.launch(kernel), plan.hardware());
    return Rows{source}
        .define_channels(pass, source.depth, source.depth)
        .bind("size", std::array{source.size.width, source.size.height});
}

}  // namespace

Pass& launch_transposition(Plan& plan, const Kernel& kernel, const ImageInfo& source) {
    const int side = run_of({source});
    return launch_flip(plan, kernel, source)
        .over({parts(source.size.width, side), parts(source.size.height, side)}, {4, 32});
}

void add_mirrored_rows(Plan& plan, const Kernel& kernel, const ImageInfo& source) {
    launch_flip(plan, kernel, source)
        .over({parts(source.size.width, run_of({source})), parts(source.size.height, 2)}, {64, 2});
}

}  // namespace pixvet::operations
