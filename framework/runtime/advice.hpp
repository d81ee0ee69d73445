#pragma once

#include <functional>

#include "check/checker.hpp"
#include "graph/inside.hpp"

namespace pixvet {

/// A launch of a kernel file.
struct FileLaunch {
    Launch launch;
    PassSettings pass;  ///< with its work-items
    bool fixes_samplers = false;
};

/// The lines to add to a refusal: they name an option with which the launch is admitted, if there is one.
/// `try_launch` gives nothing for a launch that is refused. The sizes are the first input's and output's.
std::string advise_on_refusal(const Summary& summary, const FileLaunch& refused, Size input, Size output,
                              const std::function<std::optional<Report>(const FileLaunch&)>& try_launch);

}  // namespace pixvet
