#include "graph/operations/operation.hpp"
#include "graph/operations/tuned/tuned.hpp"

namespace pixvet {
namespace {

struct ExtremeOperation : Operation {
    ExtremeOperation(WindowExtreme declared, Border beyond) : window(declared), border(beyond) {}

    WindowExtreme window;
    Border border;
    Kernel plain{this, "operations/extreme.cl"};
    operations::TunedMorphology tuned{this};

    void plan(Plan& plan) const override {
        const ImageInfo& info = plan.info(src);
        if (tuned.add_to(plan, {info, border}, window)) return;
        const Temporary between = plan.temporary(info);
        for (const int vertical : {0, 1})
            plan.launch(plain)
                .bind(vertical != 0 ? "src" : "dst", between)
                .bind("vertical", vertical)
                .bind("size", vertical != 0 ? window.height : window.width)
                .bind("greatest", window.greatest ? 1 : 0)
                .bind("border", border)
                .bind("black", black(info));
    }
};

}  // namespace

Pass& Plan::reduce(const WindowExtreme& window, Border border) {
    for (const int side : {window.width, window.height}) require_count(side, 255, "a window's side");
    return declare(std::make_shared<ExtremeOperation>(window, border));
}

}  // namespace pixvet
