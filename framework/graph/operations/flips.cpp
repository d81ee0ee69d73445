#include "graph/operations/operation.hpp"
#include "graph/operations/tuned/gpu_flip.hpp"

namespace pixvet {
namespace {

struct FlipOperation : Operation {
    explicit FlipOperation(Flips declared)
        : Operation([declared](Size size) {
              return declared.transposes ? Size{size.height, size.width} : size;
          }),
          flips(declared) {}

    Flips flips;
    Kernel plain{this, "operations/flip.cl"};
    Kernel rows{this, "tuned/gpu_flip.cl", "mirror_rows"};
    Kernel squares{this, "tuned/gpu_flip.cl", "transpose_squares"};

    void plan(Plan& plan) const override {
        const ImageInfo& info = plan.info(src);
        const bool is_gpu = plan.target() == Target::gpu;
        // Wider pixels are as fast lowered, and then fuse with their neighbours.
        if (is_gpu && flips.mirrors_y && !flips.mirrors_x && !flips.transposes &&
            info.layout == Layout::gray && info.depth != Depth::f32)
            return operations::add_mirrored_rows(plan, rows, info);
        Pass& pass = is_gpu && flips.transposes
                         ? operations::launch_transposition(plan, squares, info)
                         : plan.launch(plain).bind("transposes", flips.transposes ? 1 : 0);
        pass.bind("mirrors_x", flips.mirrors_x ? 1 : 0).bind("mirrors_y", flips.mirrors_y ? 1 : 0);
    }
};

}  // namespace

Pass& Plan::flip(const Flips& flips) {
    return declare(std::make_shared<FlipOperation>(flips));
}

}  // namespace pixvet
