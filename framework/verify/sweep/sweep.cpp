#include "verify/sweep/sweep.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "graph/conversions.hpp"
#include "graph/filter_call.hpp"
#include "image/noise.hpp"
#include "verify/sweep/variants.hpp"

namespace pixvet {
namespace {

/// Smaller than any window; one square; primes; on, and one off, a multiple of the work-group sizes 64x4 and
/// 32x8; and longer on either axis than the strips of the tuned kernels, or than a narrow type can count.
constexpr std::array<Size, 13> awkward_sizes{{{1, 1},
                                              {1, 37},
                                              {41, 1},
                                              {2, 3},
                                              {8, 8},
                                              {31, 17},
                                              {64, 8},
                                              {63, 9},
                                              {65, 7},
                                              {129, 15},
                                              {4099, 2},
                                              {2, 4099},
                                              {7, 131}}};

Image make_picture(Picture picture, const ImageInfo& info, unsigned seed) {
    switch (picture) {
        case Picture::random: return make_noise(info, seed);
        case Picture::slopes: return make_slopes(info, seed);
        case Picture::gradient: return make_gradient(info, seed);
        case Picture::impulse: return make_impulse(info, seed);
        case Picture::negative: return make_signed_noise(info, seed);
        default: return make_flat(info, picture == Picture::white ? 1 : 0);
    }
}

class Sweeper {
public:
    Sweeper(Runner& runner, Factors factors, const SweepSettings& settings)
        : examiner_(runner), factors_(std::move(factors)), settings_(settings) {}

    SweepResult run() {
        run_levels();
        std::erase_if(factors_.formats, [](PixelType format) { return format.depth != Depth::f32; });
        factors_.sizes = factors_.negative_sizes;
        factors_.pictures = {Picture::negative};
        if (!factors_.formats.empty() && !factors_.sizes.empty()) run_levels();
        std::ranges::stable_sort(result_.failures, {}, [&](const SweepFailure& failure) {
            return std::ranges::find(factors_.variants, failure.point.use.text, &FilterUse::text);
        });
        result_.notices = examiner_.notices();
        return std::move(result_);
    }

private:
    void run_levels() {
        levels_ = factors_.levels();
        taken_.assign(levels_.size(), {});
        if (settings_.full)
            run_product();
        else
            run_sample();
    }

    void run_product() {
        std::int64_t product = 1;
        for (const int count : levels_) product = std::min(product, std::int64_t{1} << 40) * count;
        total_ += product;
        Combination combination(levels_.size());
        do {
            attempt(combination);
        } while (next_combination(combination, levels_));
    }

    void run_sample() {
        const std::vector<Combination> sample = cover_pairs(levels_, settings_.seed);
        total_ += std::ssize(sample);
        const std::int64_t skipped = result_.skipped;
        for (const Combination& combination : sample) attempt(combination);
        if (result_.skipped == skipped || taken_[0].empty()) return;

        // A declined run takes its other pairs with it, so cover the levels that the filter does take again.
        std::vector<int> counts;
        counts.reserve(taken_.size());
        for (const std::set<int>& taken : taken_) counts.push_back(static_cast<int>(taken.size()));
        std::vector<Combination> again = cover_pairs(counts, settings_.seed + 1);
        for (Combination& combination : again)
            for (std::size_t factor = 0; factor < counts.size(); ++factor)
                combination[factor] = *std::next(taken_[factor].begin(), combination[factor]);
        total_ += std::ssize(again);
        for (const Combination& combination : again) attempt(combination);
    }

    void attempt(const Combination& combination) {
        const SweepPoint point = factors_.at(combination, settings_.seed);
        try {
            if (const std::optional<Failure> failure = examiner_.examine(point.trial()))
                result_.failures.push_back({point, failure->fault, failure->message});
            ++result_.runs;
            for (std::size_t factor = 0; factor < levels_.size(); ++factor)
                taken_[factor].insert(combination[factor]);
        } catch (const FilterDeclined& error) {
            const std::string_view why = error.what();  // any further lines mark a place in the chain
            if (result_.skipped++ == 0) result_.why_skipped = why.substr(0, why.find('\n'));
        }
        if (settings_.progress) settings_.progress(result_.runs + result_.skipped, total_);
    }

    Examiner examiner_;
    Factors factors_;
    const SweepSettings& settings_;
    std::vector<int> levels_;
    std::vector<std::set<int>> taken_;  // by factor: the levels of the runs that were not declined
    std::int64_t total_ = 0;
    SweepResult result_;
};

}  // namespace

std::string_view name_of(Picture picture) {
    return std::array{"random", "slopes", "gradient", "impulse", "black", "white", "negative"}.at(
        static_cast<std::size_t>(picture));
}

Trial SweepPoint::trial() const {
    Trial made{use, {}, optimize, group};
    const std::vector<ImageInfo> infos = needed_inputs(use.filter(), std::vector(pictures.size(), info));
    for (std::size_t i = 0; i < infos.size(); ++i)
        made.inputs.push_back(make_picture(pictures[i], infos[i], seed + 7919 * i));
    return made;
}

Factors::Factors(const FilterUse& use)
    : variants(variants_of(use)),
      formats(all_pixel_types()),
      alphas{Alpha::straight, Alpha::premultiplied, Alpha::data},
      sizes(awkward_sizes.begin(), awkward_sizes.end()),
      pictures{Picture::random,  Picture::slopes, Picture::gradient,
               Picture::impulse, Picture::black,  Picture::white},
      groups{std::nullopt, other_group},
      paths{true, false},
      negative_sizes{{129, 15}} {
    if (!use.inputs.empty()) return;
    // A source takes these from its parameters.
    formats.resize(1);
    sizes.resize(1);
    negative_sizes.clear();
}

// The group and the path come last, so that the product computes each reference once.
std::vector<int> Factors::levels() const {
    const auto count = [](const auto& all) { return static_cast<int>(all.size()); };
    std::vector<int> counts{count(variants), count(formats), count(sizes)};
    counts.insert(counts.end(), variants.at(0).inputs.size(), count(pictures));
    counts.push_back(count(groups));
    counts.push_back(count(paths));
    return counts;
}

SweepPoint Factors::at(const Combination& combination, unsigned seed) const {
    auto level = combination.begin();
    SweepPoint point{variants.at(*level++)};
    const auto [layout, depth] = formats.at(*level++);
    point.info = {sizes.at(*level++), layout, depth};
    while (point.pictures.size() < point.use.inputs.size()) point.pictures.push_back(pictures.at(*level++));
    point.info.alpha = alphas.at(std::reduce(combination.begin(), level) % alphas.size());
    point.group = groups.at(*level++);
    point.optimize = paths.at(*level);
    point.seed = seed * 1009 + combination[0] * 151 + combination[1] * 13 + combination[2];
    return point;
}

SweepResult sweep(Runner& runner, const Factors& factors, const SweepSettings& settings) {
    return Sweeper(runner, factors, settings).run();
}

}  // namespace pixvet
