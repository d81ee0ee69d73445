#include "verify/as_written.hpp"

#include <algorithm>
#include <cmath>

#include "image/convert.hpp"
#include "verify/trace.hpp"

namespace pixvet {
namespace {

double largest_difference(const Image& one, const Image& other) {
    const std::vector<double> first = code_values(one);
    const std::vector<double> second = code_values(other);
    const bool has_floats = is_float(type_of(one.info()));
    double most = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
        const auto [x, y] = std::pair(first[i], second[i]);
        if (x == y || (std::isnan(x) && std::isnan(y))) continue;
        const double gap =
            std::abs(x - y) * (has_floats ? white(Depth::u16) / std::max(1.0, std::abs(y)) : 1);
        most = std::isnan(gap) ? HUGE_VAL : std::max(most, gap);
    }
    return most;
}

}  // namespace

double distance_from_written(Runner& runner, const FilterUse& use, const std::vector<const Image*>& inputs,
                             const std::vector<Image>& outputs) {
    const Chain alone{with_own_labels(use)};
    const std::vector<Image> written = run_once(runner, alone, inputs, {.optimize = false});
    double most = 0;
    for (std::size_t port = 0; port < outputs.size(); ++port)
        most = std::max(most, largest_difference(outputs[port], written[port]));
    return most;
}

}  // namespace pixvet
