#pragma once

#include "check/summary.hpp"
#include "graph/kernel_file/elements.hpp"
#include "graph/kernel_file/size_rule.hpp"

namespace pixvet {

/// What is not chosen follows the kernel's types and the inputs.
struct FormatChoice {
    std::optional<Layout> layout;
    std::optional<Depth> depth;
    std::optional<SampleType> numbers;  ///< in place of a depth, for integers and halves
};

/// `choice`, changed by such as "rgba", "16", "r32ui" or "rgba16f". Throws InputError.
FormatChoice with_format(FormatChoice choice, std::string_view text);

/// A parameter of a kernel that is an input or an output of its stage, or both: an image, or a pointer.
struct FilePort {
    std::string name;
    bool is_input = false;
    bool is_output = false;
    FormatChoice format;
    std::optional<SizeRule> size;             ///< of an output
    std::optional<Texel> texel;               ///< of an image that the kernel reads or writes
    std::optional<Element> element;           ///< of a pointer
    std::optional<detail::HostData> initial;  ///< what such an output holds at first, repeated to fill it

    /// It is a WriteOnlyArray.
    bool is_value() const { return is_output && size && size->is_count(); }
};

/// What a kernel does with a pointer.
struct PointerUse {
    bool reads = false;  ///< other than by atomics
    bool writes = false;
};

PointerUse pointer_use(const Summary& summary, int parameter);

/// The least number of bytes by which an access through the pointer moves when a value grows by 1, or when
/// that and its factor do. Nothing if none depends on it, or if another argument is its factor.
/// The parameter `unit` counts as 1.
std::optional<double> bytes_per_unit(const Summary& summary, int pointer, Op leaf, std::int64_t value,
                                     int unit = -1);

}  // namespace pixvet
