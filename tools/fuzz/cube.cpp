// Any text must give whole tables or an InputError.

#include "tone/cube.hpp"

#include <pixvet/error.hpp>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        const auto [curves, cube] = pixvet::filters::parse_cube({data, size});
        if (!curves && !cube) std::abort();
        for (const auto& table : {curves, cube}) {
            if (!table) continue;
            std::size_t values = 3;
            for (int axis = 0; axis < table->dimensions; ++axis) values *= table->size;
            if (table->size < 2 || table->values.size() != values) std::abort();
        }
    } catch (const pixvet::InputError&) {
        return 0;
    }
    return 0;
}
