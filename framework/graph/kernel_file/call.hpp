#pragma once

#include <filesystem>

#include "check/size_names.hpp"
#include "graph/inside.hpp"
#include "graph/kernel_file/ports.hpp"

namespace pixvet {

/// A number that is a port's width or height, or a vector of both.
struct Measure {
    std::string image;  ///< empty for the first input, which a kernel need not take
    SizePart part = SizePart::width;
};

/// A pitch that leaves some padding after each row.
struct PaddedPitch {};

/// Those of the first input.
struct ChannelCount {};

/// What a kernel's parameter gets, if it is no port.
using FileArgument = std::variant<PassValue, Measure, SizeRule, PaddedPitch, ChannelCount>;

/// A parameter that is the distance between a port's rows.
struct Pitch {
    std::string parameter;
    double bytes = 1;       ///< as bytes_per_unit() gives them
    double per_column = 0;  ///< the bytes for each step of the first id, or 0
    double per_row = 0;     ///< and of the second, if the pitch were 1
};

/// How one use of a file filter calls its kernel. The maps are by the parameter's name.
struct KernelCall {
    std::string file;
    std::filesystem::path folder;  ///< from which the paths of tables start
    Signature signature;
    std::map<std::string, Element> elements;
    /// Images come before pointers, and values last.
    std::vector<FilePort> ports;
    std::map<std::string, FileArgument> arguments;
    std::map<std::string, Pitch> pitches;  ///< by port
    std::optional<SizeRule> items;
    /// Of the first output, if the range has one dimension and is to cover that.
    std::optional<double> bytes_per_item;
    std::optional<Size> group;
    std::optional<int> white;
    bool is_partial = false;
    bool widens = true;
    bool gives_colour = false;  ///< also for gray inputs

    bool takes_channel_count() const;
};

/// The filter that makes the call, with launches before and after it that give the kernel its images in the
/// form that it expects. Those are in adapter_files().
std::shared_ptr<const Filter> make_filter(KernelCall call);

// These take any filter, and find nothing in one that make_filter() has not made.

const KernelCall* call_of(const Filter& filter);

/// Whether that input of the filter is a pointer to such numbers.
bool points_to(const Filter& filter, std::size_t input, SampleType type);

/// The parameters whose values follow from the images or the frame, with those as a chain spells them.
std::map<std::string, std::string> filled_values(const Filter& filter, const Stage& stage);

/// Whether the kernel reads or writes a 16-bit picture as integers, and the user has not said what is white.
bool assumes_16_bit_white(const Filter& filter, const Stage& stage);

}  // namespace pixvet
