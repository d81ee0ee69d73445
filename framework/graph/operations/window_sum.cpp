#include <algorithm>
#include <cmath>
#include <numeric>
#include <pixvet/kit/alpha.hpp>

#include "graph/operations/operation.hpp"
#include "graph/operations/tuned/tuned.hpp"

namespace pixvet {
namespace {

struct SumOperation : Operation {
    /// The `taken` of kernels/operations/separable_weighed.cl.
    enum class Taken { nothing = 0, alpha = 1, opaque_windows = 2 };

    SumOperation(WindowSum declared, Border beyond) : window(std::move(declared)), border(beyond) {}

    WindowSum window;
    Border border;
    Kernel plain{this, "operations/separable.cl"};
    Kernel weighed{this, "operations/separable_weighed.cl"};
    Kernel slope{this, "operations/slope.cl"};
    operations::TunedSeparable tuned{this};

    void plan(Plan& plan) const override {
        const ImageInfo& info = plan.info(src);
        WindowSum sum = window;
        // The fourth channel of RGB stays 1.
        if (!has_alpha(info.layout)) sum.keeps_alpha = !sum.is_average();
        const bool weighs = is_straight(info) && sum.result == WindowSum::sum;
        if (add_tuned(plan, sum, weighs)) return;
        if (weighs) return add_weighed(plan, sum);
        if (sum.result != WindowSum::sum) return add_slope(plan, sum);
        const Temporary between = plan.temporary({info.size, info.layout, Depth::f32});
        for (const int vertical : {0, 1})
            launch_axis(plan, plain, sum, vertical, between).bind("black", black(info));
    }

    bool add_tuned(Plan& plan, const WindowSum& sum, bool weighs) const {
        return sum.across.size() % 2 == 1 && sum.down.size() % 2 == 1 &&
               tuned.add_to(plan, {plan.info(src), border, weighs}, sum);
    }

    Pass& launch_axis(Plan& plan, const Kernel& kernel, const WindowSum& sum, int vertical,
                      Temporary between) const {
        const std::vector<float>& weights = vertical != 0 ? sum.down : sum.across;
        return plan.launch(kernel)
            .bind(vertical != 0 ? "src" : "dst", between)
            .bind("vertical", vertical)
            .bind("weights", weights)
            .bind("count", static_cast<int>(weights.size()))
            .bind("keeps_alpha", sum.keeps_alpha ? 1 : 0)
            .bind("border", border);
    }

    void add_slope(Plan& plan, const WindowSum& sum) const {
        plan.launch(slope)
            .bind("across", sum.across)
            .bind("columns", static_cast<int>(sum.across.size()))
            .bind("down", sum.down)
            .bind("rows", static_cast<int>(sum.down.size()))
            .bind("is_magnitude", sum.result == WindowSum::magnitude ? 1 : 0)
            .bind("keeps_alpha", sum.keeps_alpha ? 1 : 0)
            .bind("border", border)
            .bind("black", black(plan.info(src)));
    }

    void add_weighed(Plan& plan, const WindowSum& sum) const {
        const ImageInfo& info = plan.info(src);
        // A tuned kernel rounds in its own way, and opaque pixels are to come out as they do without alpha.
        std::optional<Temporary> unweighed;
        if (Plan trial = plan; !sum.keeps_alpha && add_tuned(trial, sum, false)) {
            unweighed = plan.temporary(info);
            plan.run_again_as_data().bind("dst", *unweighed);
        }
        const Temporary between = plan.temporary({info.size, info.layout, Depth::f32});
        launch_axis(plan, weighed, sum, 0, between)
            .bind("totals", totals_of(sum.across))
            .bind("other", src)
            .bind("taken", Taken::nothing);
        Pass& down = launch_axis(plan, weighed, sum, 1, between).bind("totals", totals_of(sum.down));
        if (unweighed)
            down.bind("other", *unweighed).bind("taken", Taken::opaque_windows);
        else
            down.bind("other", src).bind("taken", sum.keeps_alpha ? Taken::alpha : Taken::nothing);
    }
};

}  // namespace

bool WindowSum::is_average() const {
    const auto averages = [](const std::vector<float>& weights) {
        return std::equal(weights.begin(), weights.end(), weights.rbegin()) &&
               std::ranges::all_of(weights, [](float weight) { return weight >= 0; }) &&
               std::abs(std::accumulate(weights.begin(), weights.end(), 0.0) - 1) <= 0x1p-23;
    };
    return result == sum && averages(across) && averages(down);
}

std::array<float, 2> totals_of(const std::vector<float>& weights) {
    std::array<double, 2> totals{};
    for (const double weight : weights) totals = {totals[0] + weight, totals[1] + std::abs(weight)};
    return {static_cast<float>(totals[0]), static_cast<float>(totals[1])};
}

Pass& Plan::reduce(const WindowSum& window, Border border) {
    for (const std::vector<float>* weights : {&window.across, &window.down})
        require_count(std::ssize(*weights), window.result == WindowSum::sum ? 1023 : 31,
                      "a count of weights");
    return declare(std::make_shared<SumOperation>(window, border));
}

}  // namespace pixvet
