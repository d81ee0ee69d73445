#include "separable_sum.hpp"

#include "weighed_sum.hpp"

namespace pixvet::filters {
namespace {

/// The `taken` of kernels/smoothing/separable_weighed.cl.
enum class Taken { nothing = 0, alpha = 1, opaque_windows = 2 };

Pass& launch_axis(Plan& plan, const Kernel& kernel, const Separable& sum, int vertical, Temporary between,
                  Border border) {
    const std::vector<float>& weights = vertical != 0 ? sum.down : sum.across;
    return plan.launch(kernel)
        .bind(vertical != 0 ? "src" : "dst", between)
        .bind("vertical", vertical)
        .bind("weights", weights)
        .bind("count", static_cast<int>(weights.size()))
        .bind("keeps_alpha", sum.keeps_alpha ? 1 : 0)
        .bind("border", border);
}

}  // namespace

void SeparableSum::add_to(Plan& plan, const ReadOnlyImage& src, Border border, Separable sum) const {
    const ImageInfo& info = plan.info(src);
    sum.weighs = is_straight(info);
    if (add_tuned(plan, info, border, sum)) return;
    if (sum.weighs) return add_weighed(plan, src, border, sum);
    const Temporary between = plan.temporary({info.size, info.layout, Depth::f32});
    for (const int vertical : {0, 1})
        launch_axis(plan, plain_, sum, vertical, between, border).bind("black", black(info));
}

bool SeparableSum::add_tuned(Plan& plan, const ImageInfo& info, Border border, const Separable& sum) const {
    return sum.across.size() % 2 == 1 && sum.down.size() % 2 == 1 && tuned_.add_to(plan, info, border, sum);
}

void SeparableSum::add_weighed(Plan& plan, const ReadOnlyImage& src, Border border,
                               const Separable& sum) const {
    const ImageInfo& info = plan.info(src);
    // A tuned kernel rounds in its own way, and opaque pixels are to come out as they do without alpha.
    std::optional<Temporary> unweighed;
    if (Plan trial = plan; !sum.keeps_alpha && add_tuned(trial, info, border, {sum.across, sum.down})) {
        unweighed = plan.temporary(info);
        plan.run_again_as_data().bind("dst", *unweighed);
    }
    const Temporary between = plan.temporary({info.size, info.layout, Depth::f32});
    launch_axis(plan, weighed_, sum, 0, between, border)
        .bind("totals", totals_of(sum.across))
        .bind("other", src)
        .bind("taken", Taken::nothing);
    Pass& down = launch_axis(plan, weighed_, sum, 1, between, border).bind("totals", totals_of(sum.down));
    if (unweighed)
        down.bind("other", *unweighed).bind("taken", Taken::opaque_windows);
    else
        down.bind("other", src).bind("taken", sum.keeps_alpha ? Taken::alpha : Taken::nothing);
}

}  // namespace pixvet::filters
