#include "verify/sweep/diagnose.hpp"

#include <array>

#include "graph/filter_call.hpp"
#include "image/noise.hpp"
#include "verify/sweep/hypotheses.hpp"

namespace pixvet {
namespace {

/// A square comes first, since only there can a whole image be transposed. The even sizes are for filters
/// that take no others.
constexpr std::array<Size, 4> probe_sizes{{{67, 67}, {83, 59}, {64, 64}, {96, 64}}};

/// Nothing if the filter is right on all three pictures, or does not run.
std::optional<Probes> probe(Examiner& examiner, Trial trial, std::size_t port, const ImageInfo& info) {
    bool differs = false;
    const auto observe = [&](Image (*make)(const ImageInfo&, unsigned)) {
        for (std::size_t i = 0; i < trial.inputs.size(); ++i) trial.inputs[i] = make(info, 7919 * (i + 1));
        Image output = examiner.run(trial).at(port);
        const Agreement agreement = examiner.compare(trial, output, port);
        differs = differs || !agreement.passed();
        return Observation{trial.use, trial.inputs, port, std::move(output), agreement.allowed};
    };
    try {
        Probes probes{observe(make_noise), observe(make_dark_noise), observe(make_waves)};
        return differs ? std::optional(std::move(probes)) : std::nullopt;
    } catch (const FilterDeclined&) {
        return std::nullopt;
    } catch (const RefusedError&) {
        return std::nullopt;
    }
}

}  // namespace

std::optional<Pattern> diagnose(Examiner& examiner, const Trial& trial, std::size_t port) {
    if (trial.inputs.empty()) return std::nullopt;
    const ImageInfo own = trial.info();
    std::vector<Layout> layouts{Layout::rgba};
    if (own.layout != Layout::rgba) layouts.push_back(Layout::rgb);
    if (!has_colour(own.layout)) layouts.push_back(own.layout);
    std::vector<Depth> depths{Depth::f32};
    if (own.depth != Depth::f32) depths.push_back(own.depth);

    for (const Layout layout : layouts)
        for (const Depth depth : depths)
            for (const Size size : probe_sizes)
                if (const std::optional<Probes> probes =
                        probe(examiner, trial, port, {size, layout, depth, own.alpha})) {
                    const std::vector<Pattern> patterns = patterns_that_fit(*probes);
                    return patterns.size() == 1 ? std::optional(patterns[0]) : std::nullopt;
                }
    return std::nullopt;
}

}  // namespace pixvet
