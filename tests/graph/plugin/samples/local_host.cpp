// Opens libpixvet.so with RTLD_LOCAL, as an interpreter would, loads a plugin and prints its filters.
//
//   local-host LIBRARY PLUGIN

#include <dlfcn.h>

#include <cstdio>
#include <pixvet/plugin.hpp>

int main(int argc, char** argv) {
    void* library = argc == 3 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : nullptr;
    if (library == nullptr) return 2;
    const auto load_plugin = reinterpret_cast<decltype(&pixvet::load_plugin)>(
        dlsym(library, "_ZN6pixvet11load_pluginERKNSt10filesystem7__cxx114pathE"));
    if (load_plugin == nullptr) return 3;
    for (const std::string& name : load_plugin(argv[2])) std::puts(name.c_str());
}
