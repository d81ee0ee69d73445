#include "verify/bench/timing.hpp"

#include <algorithm>
#include <vector>

#include "support/stopwatch.hpp"

namespace pixvet {

double time_of(const std::function<void()>& start, const std::function<void()>& wait) {
    constexpr double batch_ms = 30;
    constexpr double slow_ms = 400;
    const auto batch = [&](int count) {
        const Stopwatch stopwatch;
        for (int i = 0; i < count; ++i) start();
        wait();
        return stopwatch.milliseconds() / count;
    };
    batch(1);
    const double estimate = batch(1);
    if (estimate > 3 * slow_ms) return estimate;
    std::vector<double> times(estimate > slow_ms ? 3 : 5);
    for (double& time : times) time = batch(static_cast<int>(std::clamp(batch_ms / estimate, 1.0, 1000.0)));
    std::ranges::sort(times);
    return times[times.size() / 2];
}

}  // namespace pixvet
