#include "graph/operations/tuned/cpu_resample.hpp"

#include <algorithm>
#include <array>

#include "graph/operations/tuned/cpu_tiling.hpp"

namespace pixvet::operations {
namespace {

/// The source's columns in a line, at 64 bytes each.
constexpr int line_pixels = 2048;

/// As many as stay in the first-level cache.
constexpr int preferred_pixels = 384;

using Run = std::array<int, 2>;  // a start and a count

/// An axis. Unless it is `whole`, it lacks the taps that only make its counts alike.
struct Axis {
    Axis(const Taps& taps, bool whole) {
        const std::size_t results = taps.first.size();
        for (std::size_t i = 0; i < results; ++i) {
            Run& run = runs.emplace_back(Run{taps.first[i], 0});
            for (int tap = 0; tap < taps.count; ++tap)
                if (weights.emplace_back(taps.weights[tap * results + i]) != 0 || whole) run[1] = tap + 1;
        }
    }

    std::vector<Run> runs;
    std::vector<float> weights;
};

/// The vectors of `batch` pixels that each `span` results read.
std::vector<Run> chunks_of(const Axis& axis, int span, int batch) {
    std::vector<Run> chunks;
    for (std::size_t left = 0; left < axis.runs.size(); left += span) {
        int first = axis.runs[left][0];
        int end = 0;
        for (std::size_t x = left; x < std::min(left + span, axis.runs.size()); ++x) {
            first = std::min(first, axis.runs[x][0]);
            end = std::max(end, axis.runs[x][0] + axis.runs[x][1]);
        }
        chunks.push_back({first / batch, parts(end, batch) - first / batch});
    }
    return chunks;
}

}  // namespace

bool add_cpu_resampling(Plan& plan, const Kernel& kernel, const ImageInfo& source, const Taps& across,
                        const Taps& down, bool mixes_alpha, std::optional<Temporary> partial_sums) {
    if (plan.target() != Target::cpu || !has_vectors(plan.hardware())) return false;
    const Rows rows{.image = source, .is_packed = true};
    // Each count would be a build of its own. A float may be infinite, and then no weight is small enough.
    const bool is_unrolled = across.count == 2 && source.depth != Depth::f32;
    Axis x(across, is_unrolled);
    const Axis y(down, false);
    const int batch = rows.channels() == 1 ? 16 : 4;
    // Neighbouring spans both weigh what lies between them, so each is several times as wide as that.
    const double pixels =
        std::clamp(4 * across.count, preferred_pixels, line_pixels) - across.count - 2 * batch;
    const double results = pixels * static_cast<double>(x.runs.size()) / source.size.width;
    const int span = batch * static_cast<int>(std::clamp(results / batch, 1.0, 1024.0));
    const std::vector<Run> chunks = chunks_of(x, span, batch);
    if (std::ranges::any_of(chunks, [&](const Run& chunk) { return chunk[1] * batch > line_pixels; }))
        return false;

    const auto width = static_cast<int>(x.runs.size());
    x.runs.resize(width + batch, x.runs.back());
    x.weights.resize(x.runs.size() * across.count);

    Pass& pass = plan.launch(kernel);
    if (partial_sums) pass.bind("dst", *partial_sums);
    rows.define_channels(pass, source.depth, partial_sums ? Depth::f32 : source.depth)
        .define("PARTIAL", partial_sums ? 1 : 0)
        .define("MIXES_ALPHA", mixes_alpha ? 1 : 0)
        .define("TAPS_X", is_unrolled ? across.count : 0)
        .define("LINE", line_pixels)
        .bind("src_width", source.size.width)
        .bind("src_height", source.size.height)
        .bind("width", width)
        .bind("height", static_cast<int>(y.runs.size()))
        .bind("span", span)
        .bind("chunks", chunks)
        .bind("columns", x.runs)
        .bind("weights_x", x.weights)
        .bind("rows", y.runs)
        .bind("weights_y", y.weights)
        .bind("strides", std::array{across.count, down.count})
        .over({parts(std::ssize(y.runs), batch), 1}, {1, 1});
    return true;
}

}  // namespace pixvet::operations
