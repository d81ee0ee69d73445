#pragma once

#include <cstdint>
#include <version>

// What a plugin tells the program that loads it. pixvet_add_plugin() supplies the plugin's side, so a
// filter's author needs none of this.

namespace pixvet::detail {

struct Declaration;

/// Raise it with any change to the layout of a type in the public headers.
constexpr std::uint32_t plugin_interface = 2;

/// An ELF note, which marks a file as a plugin. It is read before the file is loaded: one for another
/// interface may not load at all, and an ordinary library's code should not run.
struct PluginNote {
    std::uint32_t owner_bytes = 7;
    std::uint32_t content_bytes = 4;
    std::uint32_t type = 1;
    char owner[8] = "pixvet";  // NOLINT(modernize-avoid-c-arrays)
    std::uint32_t interface = plugin_interface;
};

/// What `extern "C" const PluginEntry* pixvet_plugin()` returns. It is laid out as in C.
struct PluginEntry {
    std::uint32_t interface;
    const char* pixvet;       ///< such as "pixvet 1.2.3"
    const char* opencv;       ///< such as "OpenCV 4.6.0"
    const char* cxx_library;  ///< see below
    const Declaration* last;
};

/// Names the layout of the standard library's strings and containers.
constexpr const char* cxx_library =
#if defined(_LIBCPP_VERSION)
    "libc++";
#elif defined(_GLIBCXX_DEBUG)
    "libstdc++ in debug mode";
#elif _GLIBCXX_USE_CXX11_ABI
    "libstdc++ with the C++11 ABI";
#else
    "libstdc++ with the old ABI";
#endif

}  // namespace pixvet::detail
