#pragma once

#include "graph/kernel_file/arguments.hpp"

namespace pixvet {

/// What a word such as "width", "src_height" or "frame" stands for, if that suits the parameter's type.
std::optional<FileArgument> named_value(std::string_view word, const Parameter& parameter,
                                        const KernelCall& call);

/// What the parameter's own name stands for, if that is beyond doubt.
std::optional<FileArgument> implied_value(const Parameter& parameter, const KernelCall& call);

}  // namespace pixvet
