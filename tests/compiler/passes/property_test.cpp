#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "dice.hpp"
#include "fixture.hpp"
#include "generator.hpp"
#include "image/convert.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"
#include "runtime/tile/run_once.hpp"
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

/// Compares all the forms of one kernel.
class Trial {
public:
    Trial(int number, OwnKernels& files, const std::string& batch, Tally& tally)
        : number_(number), kernel_(generate_kernel(number)), dice_(~number), files_(files), tally_(tally) {
        filter_ = files.file_with(kernel_.source) + kernel_.options;
        oracle_ = twice("in", fmt::format("{}:which={}{}", batch, number, kernel_.options));
        // The first has regions that touch no edge, and the last has hardly an interior.
        for (const auto& [least, most] :
             {std::pair<Size, Size>{{130, 24}, {330, 45}}, {{16, 4}, {70, 30}}, {{1, 1}, {17, 9}}}) {
            ImageInfo info = kernel_.input;
            info.size.width = dice_.number(least.width, most.width);
            info.size.height = dice_.number(least.height, most.height);
            inputs_.push_back(speckled_noise(info, dice_));
        }
    }

    void run() {
        SCOPED_TRACE(fmt::format("generated kernel {}, {}\n{}", number_, kernel_.options, kernel_.source));
        try {
            for (const Image& input : inputs_)
                expected_.push_back(results(shared_runner(), oracle_, input, unoptimised));
            expect_same_in_tiles(shared_runner(), oracle_, unoptimised, expected_[0]);
            if (test_device().kind != DeviceInfo::gpu) compare(runner_with_lanes(dice_.chance(2) ? 8 : 16));
            compare(shared_runner_as(DeviceInfo::gpu));
        } catch (const std::exception& error) {
            fail(error.what());
        }
    }

private:
    std::string twice(const std::string& label, const std::string& filter) const {
        return fmt::format("[{0}][{0}]{1}{2}", label, filter, kernel_.outputs == 2 ? "[out][second]" : "");
    }

    static Images results(Runner& runner, const std::string& chain, const Image& input,
                          const RunSettings& settings, const TileSettings& tiles = {}) {
        return run_once(runner, parse_chain(chain), {&input}, settings, tiles);
    }

    void fail(const std::string& what) const {
        ADD_FAILURE() << fmt::format("kernel {}, {}: {}", number_, form_, what);
    }

    void expect_none(const std::string& found, const std::string& where) const {
        if (!found.empty()) fail(where + ": " + found);
    }

    /// Returns whether any launch is fused.
    bool expect_lowered(Runner& runner, const std::string& chain, bool may_interpolate) {
        const Schedule schedule = make_schedule(runner, parse_chain(chain), {inputs_[0].info()}, audited);
        const bool uses_texture_unit = may_interpolate && runner.device_info().kind == DeviceInfo::gpu;
        bool is_fused = false;
        for (const ScheduledStage& stage : schedule.stages) {
            for (const std::string& failure : stage.failures) fail(failure);
            for (const WrittenLaunch& launch : stage.launches) {
                if (!uses_texture_unit) expect_none(launch.obstacle, "it is not lowered");
                is_fused = is_fused || launch.fate == WrittenLaunch::fused;
            }
        }
        return is_fused;
    }

    void expect_same_in_tiles(Runner& runner, const std::string& chain, const RunSettings& settings,
                              const Images& whole) {
        const auto [width, height] = whole[0].info().size;
        for (int i = 0; i < (settings.optimize ? 2 : 1); ++i) {
            const int columns = dice_.number(width / 12 + 1, width / 2 + 1);
            const Size tile{columns, dice_.number(height / 4 + 1, height)};
            expect_none(difference(whole, results(runner, chain, inputs_[0], settings, {.tile = tile}), 0),
                        fmt::format("{} in tiles of {}", to_string(inputs_[0].info()), to_string(tile)));
        }
        ++tally_.tiled;
    }

    void compare(Runner& runner) {
        const DeviceInfo& device = runner.device_info();
        form_ = device.kind == DeviceInfo::gpu ? "for a GPU"
                                               : fmt::format("for {} lanes", device.vector_bytes / 4);
        const std::string chain = twice("in", filter_);
        tally_.fused += expect_lowered(runner, chain, kernel_.interpolates) ? 1 : 0;
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            const Images lowered = results(runner, chain, inputs_[i], audited);
            expect_none(difference(expected_[i], lowered, float_error_of(kernel_)),
                        to_string(inputs_[i].info()));
            if (i == 0) expect_same_in_tiles(runner, chain, audited, lowered);
        }
        ++tally_.lowered;
        // Each of these is one more build, so the forms take turns.
        if (test_device().kind == DeviceInfo::gpu ||
            (device.kind == DeviceInfo::gpu) == (number_ / 4 % 2 == 0))
            compare_fused(runner);
    }

    /// A point kernel follows the one before it, and another may come between built-in filters.
    void compare_fused(Runner& runner) {
        std::string chain;
        bool may_interpolate = kernel_.interpolates;
        if (kernel_.is_pointwise && kernel_.outputs == 1) {
            const Generated first = generate_kernel(number_ - 1);
            may_interpolate = first.interpolates;
            chain =
                twice("in", files_.file_with(first.source) + first.options) + "[a];" + twice("a", filter_);
        } else if (number_ % 4 == 1) {
            chain = "invert[a];" + twice("a", filter_) + (kernel_.outputs == 1 ? ",invert" : "");
        } else {
            return;
        }
        form_ += ", fused";
        if (!expect_lowered(runner, chain, may_interpolate)) return;
        ++tally_.fused;
        for (const Image& input : inputs_) {
            const Images fused = results(runner, chain, input, audited);
            const Images apart = results(runner, chain, input, {.keeps_stages = true, .audits_clamps = true});
            expect_none(difference(apart, fused, 0), to_string(input.info()));
            if (&input == inputs_.data()) expect_same_in_tiles(runner, chain, audited, fused);
        }
    }

    int number_;
    Generated kernel_;
    Dice dice_;
    OwnKernels& files_;
    Tally& tally_;
    std::string filter_;
    std::string oracle_;
    std::string form_ = "as written";
    Images inputs_;
    std::vector<Images> expected_;  // by input
};

TEST(GeneratedKernels, GiveTheSamePixelsAsWrittenLoweredFusedAndTiled) {
    const auto [first, count] = numbers_to_run();
    OwnKernels files;
    Tally tally;
    std::string batch;
    for (int number = first; number < first + count; ++number) {
        if (number == first || number % batch_size == 0) batch = files.file_with(generate_batch(number));
        Trial(number, files, batch, tally).run();
    }
    fmt::print("kernels {} to {} on {}: {} lowered, {} fused and {} tiled forms\n", first, first + count - 1,
               test_device().name, tally.lowered, tally.fused, tally.tiled);
    EXPECT_GE(tally.lowered, count);
    EXPECT_GE(tally.fused, count / batch_size);
}

}  // namespace
}  // namespace pixvet::testing
