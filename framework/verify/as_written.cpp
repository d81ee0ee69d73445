#include "verify/as_written.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "verify/trace.hpp"

namespace pixvet {
namespace {

template <class T>
double largest_difference(const Image& a, const Image& b) {
    double most = 0;
    for (std::size_t at = 0; at < a.bytes().size(); at += sizeof(T)) {
        T x;
        T y;
        std::memcpy(&x, &a.bytes()[at], sizeof x);
        std::memcpy(&y, &b.bytes()[at], sizeof y);
        if (x == y || (std::isnan(x) && std::isnan(y))) continue;
        double gap = std::abs(static_cast<double>(x) - y);
        if constexpr (std::is_floating_point_v<T>)
            gap *= white(Depth::u16) / std::max<double>(1, std::abs(y));
        most = std::isnan(gap) ? std::numeric_limits<double>::infinity() : std::max(most, gap);
    }
    return most;
}

}  // namespace

double distance_from_written(Runner& runner, const FilterUse& use, const std::vector<const Image*>& inputs,
                             const std::vector<Image>& outputs) {
    const Chain alone{with_own_labels(use)};
    std::vector<const Image*> ordered;
    std::vector<ImageInfo> infos;
    for (const std::string& label : inputs_of(alone)) {
        ordered.push_back(inputs.at(std::ranges::find(alone[0].inputs, label) - alone[0].inputs.begin()));
        infos.push_back(ordered.back()->info());
    }
    Pipeline pipeline(runner, alone, infos, {.optimize = false});
    double most = 0;
    step_through(pipeline, ordered, [&](std::size_t, const auto&, const std::vector<Image>& written) {
        for (std::size_t port = 0; port < outputs.size(); ++port) {
            const Depth depth = written[port].info().depth;
            const auto measure = depth == Depth::u8    ? largest_difference<std::uint8_t>
                                 : depth == Depth::u16 ? largest_difference<std::uint16_t>
                                                       : largest_difference<float>;
            most = std::max(most, measure(outputs[port], written[port]));
        }
    });
    return most;
}

}  // namespace pixvet
