#include "compiler/passes/windows.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>
#include <regex>

#include "compiler/frontend/frontend.hpp"

namespace pixvet::lower {

WindowText write_window(const Unit& unit, int part) {
    const KernelPart& window = unit.request().parts[part];
    const std::vector<Parameter>& parameters = unit.signature(part).parameters;
    std::vector<int> images;
    std::string arguments;
    for (int i = 0; i < std::ssize(parameters); ++i) {
        if (window.arguments[i].image >= 0)
            images.push_back(window.arguments[i].image);
        else if (!window.arguments[i].constant)
            arguments +=
                fmt::format(", {}{}", parameters[i].kind == Parameter::buffer ? "(constant void*)" : "",
                            lowered_argument(part, i, parameters[i]));
    }

    Source source = window.source;
    source.kernel.clear();
    source.defines.push_back(fmt::format("RING_BYTES={}", 4 * unit.words_of_planes(images.at(0))));
    SourceFacts facts;
    llvm::LLVMContext context;
    if (compile(source, context, facts) == nullptr)
        throw SystemError("a window does not compile for rings: " + facts.errors.at(0).message);

    WindowText text;
    std::string after;
    for (const std::string& name : facts.file_scope_names) {
        text.functions += fmt::format("#define {0} {0}_{1}\n", name, part);
        after += fmt::format("#undef {}\n", name);
    }
    const std::regex definition(R"(#define (\w+))");
    for (std::sregex_iterator macro(facts.resolved.begin(), facts.resolved.end(), definition), end;
         macro != end; ++macro)
        after += fmt::format("#undef {}\n", macro->str(1));
    text.functions += facts.resolved + '\n' + after;
    text.stage = fmt::format(" WINDOW_STAGE({}, {}, {}, {}, {}_{}, (WINDOW_ARGUMENTS({}, {}){}))",
                             lowered_image(images[0]), lowered_image(images.at(1)), *window.window_radius,
                             unit.pixel_bytes(images[0]), window.source.kernel, part,
                             lowered_image(images[0]), lowered_image(images[1]), arguments);
    return text;
}

}  // namespace pixvet::lower
