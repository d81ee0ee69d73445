#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <mutex>
#include <opencv2/core/version.hpp>
#include <pixvet/error.hpp>
#include <pixvet/plugin.hpp>
#include <pixvet/plugin_entry.hpp>

#include "graph/plugin/stamp.hpp"
#include "graph/registry.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

struct Unload {
    void operator()(void* handle) const { dlclose(handle); }
};
using Library = std::unique_ptr<void, Unload>;

/// A plugin finds pixvet among the global symbols, where a libpixvet.so that was opened with RTLD_LOCAL is
/// not.
void make_own_symbols_global() {
    Dl_info info{};
    link_map* self = nullptr;
    dladdr1(reinterpret_cast<void*>(&make_own_symbols_global), &info, reinterpret_cast<void**>(&self),
            RTLD_DL_LINKMAP);
    if (self != nullptr && self->l_name[0] != '\0')
        dlopen(self->l_name, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
}

std::string explain_loader_error(const std::string& error) {
    constexpr std::string_view mark = "undefined symbol: ";
    const std::size_t at = error.find(mark);
    if (at == std::string::npos)
        return error + "\n  help: install the libraries that it needs, or build it again on this system";
    const std::string symbol = error.substr(at + mark.size());
    const std::unique_ptr<char, decltype(&std::free)> readable(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr,
        std::free);
    return fmt::format(
        "it needs the undefined symbol '{}'\n  help: add the source or link the library that defines it. If "
        "it is pixvet's, build the plugin again with pixvet " PIXVET_VERSION " and {}",
        readable ? readable.get() : symbol, detail::cxx_library);
}

void require_interface(std::uint32_t interface) {
    if (interface != detail::plugin_interface)
        throw InputError(fmt::format("it was built for plugin interface {}, and pixvet " PIXVET_VERSION
                                     " has interface {}\n  help: build it again with this pixvet",
                                     interface, detail::plugin_interface));
}

/// Releases that differ only after their last dot are compatible.
void require_release(std::string_view theirs, std::string_view ours) {
    const auto series = [](std::string_view text) { return text.substr(0, text.rfind('.')); };
    if (series(theirs) != series(ours))
        throw InputError(
            fmt::format("it was built with {0}, and this program with {1}\n  help: build it again with {1}",
                        theirs, ours));
}

Library open_library(const fs::path& path) {
    require_interface(stamped_interface(path));
    make_own_symbols_global();
    Library library;
    const std::string thrown = "the constructor of one of its static objects threw ";
    // dlopen() is declared noexcept, for which the compiler would drop the handlers.
    void* (*volatile const open)(const char*, int) = dlopen;
    try {
        // Only a name with a slash is not searched for.
        library.reset(open(fs::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL));
    } catch (const std::exception& error) {
        throw InputError(thrown + "an exception: " + error.what());
    } catch (...) {
        throw InputError(thrown + "something that is no std::exception");
    }
    if (!library) throw InputError(explain_loader_error(dlerror()));
    return library;
}

const detail::Declaration* declarations_of(const Library& library) {
    const auto enter =
        reinterpret_cast<const detail::PluginEntry* (*)()>(dlsym(library.get(), "pixvet_plugin"));
    if (enter == nullptr)
        throw InputError("it does not export pixvet_plugin()\n  help: build it with pixvet_add_plugin()");
    const detail::PluginEntry& entry = *enter();
    require_interface(entry.interface);
    require_release(entry.pixvet, "pixvet " PIXVET_VERSION);
    require_release(entry.opencv, "OpenCV " CV_VERSION);
    require_release(entry.cxx_library, detail::cxx_library);
    if (entry.last == nullptr)
        throw InputError(
            "it declares no filter\n  help: after each filter's struct, add: PIXVET_FILTER(Type, \"name\", "
            "\"Summary\");");
    return entry.last;
}

}  // namespace

std::vector<std::string> load_plugin(const fs::path& path) {
    static std::mutex mutex;
    static std::vector<Library>& loaded = *new std::vector<Library>;  // filters may outlive static objects
    const std::scoped_lock lock(mutex);

    Library library;
    const detail::Declaration* last = nullptr;
    try {
        library = open_library(path);
        last = declarations_of(library);
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot load the plugin '{}': {}", path.string(), error.what()));
    }
    if (std::ranges::find(loaded, library) == loaded.end()) {
        Registry::global().add_declared(last, path.string());
        loaded.push_back(std::move(library));
    }

    std::vector<std::string> names;
    for (; last != nullptr; last = last->previous) names.emplace_back(last->name);
    std::ranges::sort(names);
    return names;
}

}  // namespace pixvet
