#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "dice.hpp"
#include "fixture.hpp"
#include "generator.hpp"
#include "image/convert.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"
#include "runtime/pipeline.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "testing/chains.hpp"
#include "testing/sample.hpp"

namespace pixvet::testing {
namespace {

using Images = std::vector<Image>;

constexpr RunSettings unoptimised{.optimize = false};
constexpr RunSettings audited{.audits_clamps = true};

/// The first and the count, from $PIXVET_GENERATED if that is FIRST+COUNT.
std::pair<int, int> numbers_to_run() {
    const std::string given = environment("PIXVET_GENERATED");
    const int count = case_count(2 * batch_size, 24 * batch_size);
    if (given.empty()) return {(sample_seed() - 1) * count, count};
    const std::vector<std::string_view> words = split(given, "+");
    const int first = parse_number<int>(words.front()).value_or(-1);
    const int wanted = parse_number<int>(words.back()).value_or(0);
    if (words.size() != 2 || first < 0 || wanted < 1)
        throw InputError(fmt::format("PIXVET_GENERATED is '{}', and not such as 120+8", given));
    return {first, wanted};
}

/// Noise with black and white pixels among it, at which many functions are special.
Image speckled_noise(const ImageInfo& info, Dice& dice) {
    std::vector<double> values = code_values(make_noise(info, dice.number(1, 1 << 20)));
    for (auto pixel = values.begin(); pixel != values.end(); pixel += channel_count(info.layout))
        if (const int speck = dice.number(0, 15); speck < 2)
            std::fill_n(pixel, channel_count(info.layout), speck * white(info.depth));
    return from_code_values(info, values);
}

/// How far apart two forms of a kernel may be before they round to the output's format, as a share of white.
double float_error_of(const Generated& kernel) {
    // A normalized coordinate is off by an ulp or two of a position below 1024, and a weight by as much.
    if (kernel.interpolates) return 0x1p-12;
    // The values are below 2. A built-in may be off by 16 ulps in each form, and counts for an eighth. The
    // rest is for sums of up to 75 terms, whose products may be rounded or not.
    return kernel.is_exact ? 0 : 0x1p-19;
}

/// Where they first differ by more than that error can explain; empty if they do not.
std::string difference(const Images& expected, const Images& actual, double error) {
    if (!std::ranges::equal(expected, actual, {}, &Image::info, &Image::info))
        return "the sizes or formats differ";
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (expected[i] == actual[i]) continue;
        const ImageInfo& info = expected[i].info();
        const double bound = info.depth == Depth::f32 ? error : std::ceil(error * white(info.depth));
        const std::vector<double> wanted = code_values(expected[i]);
        const std::vector<double> got = code_values(actual[i]);
        const auto [one, other] =
            std::ranges::mismatch(wanted, got, [&](double a, double b) { return std::abs(a - b) <= bound; });
        if (one == wanted.end()) continue;
        const auto [pixel, channel] =
            std::div(static_cast<int>(one - wanted.begin()), channel_count(info.layout));
        return fmt::format("channel {} at ({}, {}) of output {}, {}, is {} and not {}", channel,
                           pixel % info.size.width, pixel / info.size.width, i, to_string(info), *other,
                           *one);
    }
    return {};
}

/// What has been compared, so that a run which has lost its point fails.
struct Tally {
    int lowered = 0;
    int fused = 0;
    int tiled = 0;
};

/// A build takes most of a second, so the forms take turns, four kernels each. A GPU runs only its own.
Runner& runner_for(int number) {
    constexpr std::array lanes{16, 0, 8, 16, 0};
    const int own = test_device().kind == DeviceInfo::gpu ? 0 : lanes[number / 4 % lanes.size()];
    return own == 0 ? shared_runner_as(DeviceInfo::gpu) : runner_with_lanes(own);
}

/// Compares the forms of one kernel.
class Trial {
public:
    Trial(int number, OwnKernels& files, Tally& tally)
        : number_(number),
          kernel_(generate_kernel(number)),
          dice_(~number),
          runner_(runner_for(number)),
          files_(files),
          tally_(tally),
          filter_(files.file_with(kernel_.source) + kernel_.options) {
        // The first has regions that touch no edge, and the last has hardly an interior.
        for (const auto& [least, most] :
             {std::pair<Size, Size>{{130, 24}, {330, 45}}, {{16, 4}, {70, 30}}, {{1, 1}, {17, 9}}}) {
            ImageInfo info = kernel_.input;
            info.size.width = dice_.number(least.width, most.width);
            info.size.height = dice_.number(least.height, most.height);
            inputs_.push_back(speckled_noise(info, dice_));
        }
    }

    /// `batch` is the filter that has generate_batch()'s kernel.
    void run(const std::string& batch) {
        SCOPED_TRACE(fmt::format("generated kernel {}, {}\n{}", number_, kernel_.options, kernel_.source));
        try {
            compare_lowered(results_as_written(batch));
            compare_fused();
        } catch (const std::exception& error) {
            fail(error.what());
        }
    }

private:
    std::string twice(const std::string& label, const std::string& filter) const {
        return fmt::format("[{0}][{0}]{1}{2}", label, filter, kernel_.outputs == 2 ? "[out][second]" : "");
    }

    void fail(const std::string& what) const {
        ADD_FAILURE() << fmt::format("kernel {}, {}: {}", number_, form_, what);
    }

    void expect_none(const std::string& found, const std::string& where) const {
        if (!found.empty()) fail(where + ": " + found);
    }

    /// Returns whether any launch is fused.
    bool expect_lowered(const Chain& chain, bool may_interpolate) {
        const Schedule schedule = make_schedule(runner_, chain, {inputs_[0].info()}, audited);
        const bool uses_texture_unit = may_interpolate && runner_.device_info().kind == DeviceInfo::gpu;
        bool is_fused = false;
        for (const ScheduledStage& stage : schedule.stages) {
            for (const std::string& failure : stage.failures) fail(failure);
            for (const WrittenLaunch& launch : stage.launches) {
                if (!uses_texture_unit) expect_none(launch.obstacle, "it is not lowered");
                is_fused = is_fused || launch.fate == WrittenLaunch::fused;
            }
            for (const Step& step : stage.steps)
                if (const auto* checked = std::get_if<CheckedLaunch>(&step);
                    checked != nullptr && checked->summary().is_own && checked->needs_writing_back())
                    fail(fmt::format("its lowered text is in doubt: {}", refusal(checked->report()).what()));
        }
        tally_.fused += is_fused ? 1 : 0;
        return is_fused;
    }

    void expect_same_in_tiles(Runner& runner, const Chain& chain, const RunSettings& settings,
                              const Images& whole, double error) {
        const auto [width, height] = whole[0].info().size;
        for (int i = 0; i < 2; ++i) {
            const int columns = dice_.number(width / 12 + 1, width / 2 + 1);
            const Size tile{columns, dice_.number(height / 4 + 1, height)};
            expect_none(
                difference(whole, run_once(runner, chain, {inputs_.data()}, settings, {.tile = tile}), error),
                fmt::format("{} in tiles of {}", to_string(inputs_[0].info()), to_string(tile)));
        }
        ++tally_.tiled;
    }

    /// Unoptimised, the whole image runs the author's text and a tile does not. A GPU's compiler may join
    /// other products with their sums in the two.
    double error_of_shifting() const {
        return test_device().kind == DeviceInfo::gpu ? float_error_of(kernel_) : 0;
    }

    /// By input.
    std::vector<Images> results_as_written(const std::string& batch) {
        const Chain chain =
            parse_chain(twice("in", fmt::format("{}:which={}{}", batch, number_, kernel_.options)));
        std::vector<Images> results;
        results.reserve(inputs_.size());
        for (const Image& input : inputs_)
            results.push_back(run_once(shared_runner(), chain, {&input}, unoptimised));
        if (number_ / batch_size % 5 == 0)  // it is one more build of the batch
            expect_same_in_tiles(shared_runner(), chain, unoptimised, results[0], error_of_shifting());
        return results;
    }

    void compare_lowered(const std::vector<Images>& expected) {
        const DeviceInfo& device = runner_.device_info();
        const bool is_for_gpu = device.kind == DeviceInfo::gpu;
        form_ = is_for_gpu ? "for a GPU" : fmt::format("for {} lanes", device.vector_bytes / 4);
        const Chain chain = parse_chain(twice("in", filter_));
        expect_lowered(chain, kernel_.interpolates);
        const bool is_lowered = !is_for_gpu || !kernel_.interpolates;
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            const Images actual = run_once(runner_, chain, {&inputs_[i]}, audited);
            expect_none(difference(expected[i], actual, float_error_of(kernel_)),
                        to_string(inputs_[i].info()));
            if (i == 0) expect_same_in_tiles(runner_, chain, audited, actual, 0);
        }
        tally_.lowered += is_lowered ? 1 : 0;
    }

    /// Many kernels are fused with their adapters already. In each batch, a point kernel also follows the
    /// kernel before it, and another comes between built-in filters.
    void compare_fused() {
        std::string text;
        bool may_interpolate = kernel_.interpolates;
        if (number_ % batch_size == 3 && kernel_.outputs == 1) {
            const Generated first = generate_kernel(number_ - 1);
            may_interpolate = first.interpolates;
            text = twice("in", files_.file_with(first.source) + first.options) + "[a];" + twice("a", filter_);
        } else if (number_ % batch_size == 5) {
            text = "invert[a];" + twice("a", filter_) + (kernel_.outputs == 1 ? ",invert" : "");
        }
        if (text.empty() || (may_interpolate && runner_.device_info().kind == DeviceInfo::gpu)) return;
        form_ += ", fused";
        const Chain chain = parse_chain(text);
        if (!expect_lowered(chain, false)) return;
        for (const Image& input : inputs_) {
            const Images fused = run_once(runner_, chain, {&input}, audited);
            const Images apart =
                run_once(runner_, chain, {&input}, {.keeps_stages = true, .audits_clamps = true});
            expect_none(difference(apart, fused, 0), to_string(input.info()));
            if (&input == inputs_.data()) expect_same_in_tiles(runner_, chain, audited, fused, 0);
        }
    }

    int number_;
    Generated kernel_;
    Dice dice_;
    Runner& runner_;
    OwnKernels& files_;
    Tally& tally_;
    std::string filter_;
    std::string form_ = "as written";
    Images inputs_;
};

TEST(GeneratedKernels, GiveTheSamePixelsAsWrittenLoweredFusedAndTiled) {
    const auto [first, count] = numbers_to_run();
    OwnKernels files;
    Tally tally;
    std::string batch;
    for (int number = first; number < first + count; ++number) {
        if (number == first || number % batch_size == 0) batch = files.file_with(generate_batch(number));
        Trial(number, files, tally).run(batch);
    }
    fmt::print("kernels {} to {} on {}: {} lowered, {} fused and {} tiled forms\n", first, first + count - 1,
               test_device().name, tally.lowered, tally.fused, tally.tiled);
    EXPECT_GE(tally.lowered, count / 2);
    EXPECT_GE(tally.fused, count / (2 * batch_size));
}

}  // namespace
}  // namespace pixvet::testing
