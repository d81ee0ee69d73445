#include "graph/operations/operation.hpp"
#include "graph/operations/tuned/tuned.hpp"

namespace pixvet {
namespace {

struct MedianOperation : Operation {
    MedianOperation(WindowMedian declared, Border beyond) : window(declared), border(beyond) {}

    WindowMedian window;
    Border border;
    Kernel small{this, "operations/median.cl"};
    Kernel large{this, "operations/median_large.cl"};
    operations::TunedMedian tuned{this};

    void plan(Plan& plan) const override {
        if (tuned.add_to(plan, {plan.info(src), border}, window)) return;
        Pass& pass = window.side <= 5 ? plan.launch(small).define("SIZE", window.side)
                                      : plan.launch(large).bind("size", window.side);
        pass.bind("border", border).bind("black", black(plan.info(src)));
    }
};

}  // namespace

Pass& Plan::reduce(const WindowMedian& window, Border border) {
    require_count(window.side, 31, "a median's side");
    if (window.side % 2 == 0) throw std::invalid_argument("a median's side must be odd");
    return declare(std::make_shared<MedianOperation>(window, border));
}

}  // namespace pixvet
