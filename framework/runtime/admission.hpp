#pragma once

#include "graph/inside.hpp"
#include "runtime/range_choice.hpp"
#include "runtime/runner.hpp"

namespace pixvet {

/// Chooses the range of each pass of one stage, and has the checker admit it.
class Admission {
public:
    /// `group` is as in RunSettings. The sizes are those of the stage's first input and output.
    Admission(Runner& runner, std::optional<Size> group, Size input, Size output)
        : runner_(runner), group_(group), input_(input), output_(output) {}

    WantedRange range_for(const Checker& checker, const PassSettings& pass) const;

    /// `launch` has its arguments. Throws RefusedError, which for a kernel file says what would make it run.
    CheckedLaunch admit(const Source& source, bool is_file, const Checker& checker, const Launch& launch,
                        const PassSettings& pass);

private:
    Size group_for(const Checker& checker, const PassSettings& pass) const;
    CheckedLaunch attempt(const Checker& checker, Launch launch, const PassSettings& pass);
    std::string way_round(Source source, const Checker& checker, const Launch& launch,
                          const PassSettings& pass);

    Runner& runner_;
    std::optional<Size> group_;
    Size input_;
    Size output_;
};

}  // namespace pixvet
