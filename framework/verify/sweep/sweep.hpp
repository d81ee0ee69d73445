#pragma once

#include <functional>

#include "image/names.hpp"
#include "verify/sweep/pairs.hpp"
#include "verify/sweep/trial.hpp"

namespace pixvet {

enum class Picture { random, slopes, gradient, impulse, black, white, negative };

std::string_view name_of(Picture picture);

/// A trial, before its pixels are made.
struct SweepPoint {
    FilterUse use;
    ImageInfo info;
    std::vector<Picture> pictures;  ///< by port
    std::optional<Size> group;
    bool optimize = true;
    unsigned seed = 0;

    Trial trial() const;
};

/// What a sweep varies, with the levels of each. Every input port has a factor of its own for its picture.
struct Factors {
    /// All that `pixvet verify` tries for this use.
    explicit Factors(const FilterUse& use);

    std::vector<FilterUse> variants;
    std::vector<PixelType> formats;
    /// No factor of its own: the runs take them in turns.
    std::vector<Alpha> alphas;
    std::vector<Size> sizes;
    std::vector<Picture> pictures;
    std::vector<std::optional<Size>> groups;
    std::vector<bool> paths;  ///< whether tuned kernels are allowed
    /// Only floats can hold Picture::negative, so it has runs of its own, with these sizes.
    std::vector<Size> negative_sizes;

    std::vector<int> levels() const;
    SweepPoint at(const Combination& combination, unsigned seed) const;
};

struct SweepSettings {
    bool full = false;  ///< every combination, and not a sample that covers all pairs
    unsigned seed = 1;
    std::function<void(std::int64_t done, std::int64_t total)> progress;
};

struct SweepFailure {
    SweepPoint point;
    Fault fault = Fault::differs;
    std::string message;
};

struct SweepResult {
    std::int64_t runs = 0;
    std::int64_t skipped = 0;            ///< declined by the filter, and not among the runs
    std::string why_skipped;             ///< the first reason that it gave
    std::vector<SweepFailure> failures;  ///< in the order of the variants
    std::vector<Notice> notices;

    bool passed() const { return runs > 0 && failures.empty(); }
};

/// A refused launch is a failure. Throws InputError if the filter throws anything but an InputError.
SweepResult sweep(Runner& runner, const Factors& factors, const SweepSettings& settings = {});

}  // namespace pixvet
