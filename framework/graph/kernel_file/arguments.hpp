#pragma once

#include "check/signature.hpp"
#include "check/size_names.hpp"
#include "graph/inside.hpp"
#include "graph/kernel_file/given.hpp"

namespace pixvet {

/// A number that is an image's width or height, or a vector of both.
struct Measure {
    std::string image;  ///< empty for the first input, which a kernel need not take
    SizePart part = SizePart::width;
};

/// What a kernel's parameter gets, if it is no image.
using FileArgument = std::variant<PassValue, Measure>;

/// Throws InputError, with a caret, unless the kernel has an output and a chain can pass all its parameters.
void require_passable(const Signature& signature, const GivenValues& given);

/// The value that was given for the parameter, else the one that its name or its type implies, if any.
std::optional<FileArgument> take_argument(const Parameter& parameter, const Signature& signature,
                                          GivenValues& given);

/// What to type for a parameter, such as "a number".
std::string describe_values(const Parameter& parameter);

/// Throws InputError if a side does not fit the parameter's type.
PassValue measured(const Parameter& parameter, SizePart part, Size size);

/// Whether the parameter is one whole number, as a frame index is.
bool is_integer(const Parameter& parameter);

/// How many parameters, from the first, are as FFmpeg passes them: an output, an index, inputs.
std::size_t ffmpeg_parameters(const Signature& signature);

}  // namespace pixvet
