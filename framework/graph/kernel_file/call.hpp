#pragma once

#include "check/pixel_format.hpp"
#include "graph/kernel_file/arguments.hpp"
#include "graph/kernel_file/size_rule.hpp"

namespace pixvet {

/// What is not chosen follows the inputs.
struct OutputChoice {
    std::optional<SizeRule> size;
    std::optional<Layout> layout;
    std::optional<Depth> depth;
};

/// How one use of a file filter calls its kernel. The maps are by the parameter's name.
struct KernelCall {
    std::string file;
    Signature signature;
    std::map<std::string, Texel> texels;  ///< of the images that the kernel reads or writes
    std::map<std::string, OutputChoice> outputs;
    std::map<std::string, FileArgument> arguments;
    std::optional<SizeRule> items;
    std::optional<Size> group;
    std::optional<int> white;
    bool is_partial = false;
    bool widens = true;
    bool gives_colour = false;  ///< also for gray inputs
};

/// The filter that makes the call, with launches before and after it that give the kernel its images in the
/// form that it expects. Those are in adapter_files().
std::shared_ptr<const Filter> make_filter(KernelCall call);

// These take any filter, and find nothing in one that make_filter() has not made.

const KernelCall* call_of(const Filter& filter);

/// The parameters that get an image's size or the frame index, with their values as a chain spells them.
std::map<std::string, std::string> filled_values(const Filter& filter, const Stage& stage);

/// Whether the kernel reads or writes a 16-bit picture as integers, and the user has not said what is white.
bool assumes_16_bit_white(const Filter& filter, const Stage& stage);

}  // namespace pixvet
