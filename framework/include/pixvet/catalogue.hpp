#pragma once

#include <cstdint>
#include <optional>
#include <pixvet/export.hpp>
#include <string>
#include <string_view>
#include <vector>

// The devices and the filters that there are, as `pixvet devices` and `pixvet filters` list them. Any thread
// may ask, but not for filters while another loads a plugin.

namespace pixvet {

struct DeviceDescription {
    int index = 0;  ///< as a text, it chooses the device in EngineOptions
    std::string name;
    std::string type;  ///< "gpu", "cpu" or "other"
    std::string platform;
    std::string driver;
    int compute_units = 0;
    std::int64_t memory_bytes = 0;
    std::string unusable;  ///< why pixvet cannot use it; empty if it can
};

/// Every device of every platform; none if there is no OpenCL driver.
PIXVET_API std::vector<DeviceDescription> available_devices();

/// The one that EngineOptions::device chooses, which is not opened. Throws InputError if none matches, and
/// SystemError if none is usable.
PIXVET_API DeviceDescription find_device(std::string_view wanted = "");

struct ParameterDescription {
    std::string name;
    std::string type;  ///< "int", "float", "choice", "text", "list", "colour" or "file"
    std::string help;
    std::string takes;  ///< such as "an odd number from 1 to 31"
    /// As a chain spells it. A number outside the limits means "choose for me".
    std::string default_value;
    std::vector<std::string> choices;
    // Of an int, a float, and each number of a list.
    std::optional<double> min;
    std::optional<double> max;
    bool odd = false;
};

struct FilterDescription {
    std::string name;
    std::string summary;
    std::string definition;  ///< its formula; it may be empty
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::vector<ParameterDescription> parameters;
    std::size_t positional = 0;         ///< how many of the first parameters may be given without their names
    std::vector<std::string> examples;  ///< whole uses, such as "median=5"
    std::string plugin;                 ///< the file that it came from, unless it is built in
    /// It runs a kernel from a file, and has that kernel's ports, so none are listed.
    bool runs_file = false;
    std::vector<std::string> remarks;  ///< on such a kernel
};

/// All that a chain may name, with those of the plugins that are loaded, in alphabetical order.
PIXVET_API std::vector<FilterDescription> available_filters();

/// Throws InputError, with a suggestion.
PIXVET_API FilterDescription find_filter(std::string_view name);

}  // namespace pixvet
