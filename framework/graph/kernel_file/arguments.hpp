#pragma once

#include "graph/kernel_file/call.hpp"
#include "graph/kernel_file/given.hpp"

namespace pixvet {

/// Throws InputError, with a caret, unless a chain can pass all the kernel's parameters.
void require_passable(const KernelCall& call, const GivenValues& given);

/// The value that was given for a parameter that is no port, else the one that its name or its type implies,
/// if any.
std::optional<FileArgument> take_argument(const Parameter& parameter, const KernelCall& call,
                                          GivenValues& given);

/// A list or a NumPy file, for a pointer.
detail::HostData read_table(const Word& value, const Parameter& pointer, const KernelCall& call,
                            const GivenValues& given);

/// What to type for a parameter, such as "a number".
std::string describe_values(const Parameter& parameter, const KernelCall& call);

/// Whether the parameter is one whole number, as a frame index is.
bool is_integer(const Parameter& parameter);

/// How many parameters, from the first, are as FFmpeg passes them: an output, an index, inputs.
std::size_t ffmpeg_parameters(const Signature& signature);

}  // namespace pixvet
