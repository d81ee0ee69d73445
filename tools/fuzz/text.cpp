// Any text must give a sound value or an InputError. $PIXVET_FUZZ_TARGET names the parser.

#include <cstdlib>
#include <fstream>
#include <map>
#include <pixvet/error.hpp>
#include <pixvet/kit/cube.hpp>

#include "check/argument_text.hpp"
#include "check/pixel_format.hpp"
#include "check/standard.hpp"
#include "compare/suite/suite.hpp"
#include "graph/chain.hpp"
#include "graph/kernel_file/size_rule.hpp"
#include "image/names.hpp"
#include "jobs/batch/inputs.hpp"
#include "jobs/batch/memory_budget.hpp"
#include "jobs/raw_format.hpp"
#include "support/option_text.hpp"

namespace pixvet {
namespace {

using Parser = void (*)(std::string_view text);

void expect(bool condition) {
    if (!condition) std::abort();
}

/// Whether it may name a file outside the fuzzer's own folder.
bool leaves_folder(std::string_view text) {
    return text.find('/') != std::string_view::npos || text.find("..") != std::string_view::npos;
}

void fuzz_chain(std::string_view text) {
    if (!leaves_folder(text)) expect(!outputs_of(parse_chain(text)).empty());
}

void fuzz_cube(std::string_view text) {
    const CubeFile file = parse_cube(text);
    expect(file.curves || file.cube);
    if (const auto& curves = file.curves)
        expect(curves->size >= 2 && std::ssize(curves->values) == 3 * curves->size);
    if (const auto& cube = file.cube)
        expect(cube->size >= 2 && std::ssize(cube->values) == 3 * cube->size * cube->size * cube->size);
}

void fuzz_list(std::string_view text) {
    if (leaves_folder(text)) return;
    for (const std::string& name : names_in_list(text))
        expect(!name.empty() && name != "-" && name.find('\0') == std::string::npos);
}

void fuzz_suite(std::string_view text) {
    if (leaves_folder(text) || text.find('\\') != std::string_view::npos) return;  // an escape may be a slash
    std::ofstream("suite.toml", std::ios::binary) << text;
    for (const Case& test : load_suite("suite.toml").cases) expect(!test.name.empty());
}

void fuzz_flags(std::string_view flag) {
    using Text = std::string_view;
    for (const Parser parser : std::initializer_list<Parser>{
             [](Text text) { expect(!parse_bands(text).empty()); },
             [](Text text) { expect(parse_pixel_limit(text) >= 1); },
             [](Text text) { expect(parse_memory(text) >= 0); },
             [](Text text) { expect(parse_shard(text).index < parse_shard(text).count); },
             [](Text text) { expect(parse_size(to_string(parse_size(text))) == parse_size(text)); },
             [](Text text) { parse_count(text); },
             [](Text text) { parse_format_change(text); },
             [](Text text) { parse_pixel_format(text); },
             [](Text text) { parse_range(text); },
             [](Text text) { parse_raw_format(text); },
             [](Text text) { parse_sampler(to_string(parse_sampler(text))); },
             [](Text text) { parse_standard(text); },
             [](Text text) {
                 SizeRule(text, false).apply({640, 480});
             },
             [](Text text) {
                 SizeRule(text, true).apply({640, 480}, {1 << 20, 3});
             },
             [](Text text) {
                 WriteOptions options;
                 parse_compression(text, options);
             },
             [](Text text) { parse_lane(text, {int32}); },
             [](Text text) {
                 parse_lane(text, {int64, false});
             },
             [](Text text) { parse_lane(text, {float32}); },
         }) {
        try {
            parser(flag);
        } catch (const InputError&) {
            continue;
        }
    }
}

}  // namespace
}  // namespace pixvet

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace pixvet;
    static const Parser parser =
        std::map<std::string, Parser>{
            {"chain", fuzz_chain}, {"cube", fuzz_cube},   {"flags", fuzz_flags},
            {"list", fuzz_list},   {"suite", fuzz_suite},
        }
            .at(std::getenv("PIXVET_FUZZ_TARGET"));
    try {
        parser({data, size});
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
