#pragma once

#include "graph/chain.hpp"

// The kernels that copy numbers between buffers of different types and pitches.

namespace pixvet {

constexpr const char* buffer_adapter_file = "<pixvet>/adapt_buffer.cl";
extern const char* const buffer_adapter_text;

/// How pixels lie in a buffer.
struct BufferForm {
    SampleType type = SampleType::u8;
    int step = 1;             ///< the numbers from one pixel to the next
    std::vector<int> places;  ///< of the channels among those
    double white = 1;  ///< of an integer that stands for a fraction; both sides have 1 for plain numbers

    /// With nothing between the channels.
    static BufferForm dense(SampleType type, int channels);
    /// As a launch gets an image, an array or a temporary.
    static BufferForm of(const ImageInfo& info, bool is_temporary = false);
};

/// OpenCL C's name for the type.
std::string scalar_name(SampleType type);

/// Adds a launch of `kernel`, which is "convert" in buffer_adapter_file. It leaves "from" and "to" unbound,
/// and their pitches in bytes. Integers are rounded and clamped. A number that is no channel is 0, or white
/// in the fourth place.
Pass& convert_buffer(Plan& plan, const Kernel& kernel, Size size, const BufferForm& from,
                     const BufferForm& to);

/// It has the same numbers, in floats unless they are of 8 or 16 bits without a sign.
ImageInfo picture_of_array(const ImageInfo& array);

/// The use that makes that picture. It has no labels.
const FilterUse& array_to_picture();

}  // namespace pixvet
