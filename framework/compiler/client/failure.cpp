#include "compiler/client/failure.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "support/descriptor.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

constexpr const char* time_variable = "PIXVET_HELPER_SECONDS";
constexpr const char* memory_variable = "PIXVET_HELPER_MIB";

std::string save_reproducer(const CompilerAccident& accident) {
    const std::string folder = environment("TMPDIR");
    std::string path = (folder.empty() ? "/tmp" : folder) + "/pixvet-reproducer-XXXXXX.cl";
    const Descriptor file(mkstemps(path.data(), sizeof(".cl") - 1));
    if (!file || !file.write_all(fmt::format("// Compiler: {}\n// Options: {}\n#line 1\n{}",
                                             accident.compiler, accident.options, accident.source)))
        return fmt::format("no reproducer could be saved as {}: {}", path, last_error());
    return "the source and the options are saved in " + path;
}

}  // namespace

HelperLimits HelperLimits::of_user() {
    const HelperLimits usual;
    return {std::chrono::seconds(positive_setting(time_variable, usual.time.count())),
            positive_setting(memory_variable, usual.mebibytes)};
}

ProcessResult HelperLimits::run(const std::vector<std::string>& command, std::string_view input) const {
    return run_process(command, input, time, mebibytes << 20);
}

std::string HelperLimits::excess(const ProcessResult& result) const {
    return result.timed_out ? fmt::format("more than {} s", time.count())
                            : fmt::format("more than {} MiB", mebibytes);
}

ToolFailure report_accident(const CompilerAccident& accident, const ProcessResult& result,
                            const HelperLimits& limits) {
    constexpr std::size_t longest_quote = 300;
    Diagnostic diagnostic{result.timed_out ? Rule::timeout : Rule::compiler_crash, {accident.file}};
    diagnostic.help = accident.advice;
    if (result.timed_out || result.out_of_memory) {
        diagnostic.message = fmt::format("{} took {} to compile this, and was stopped", accident.compiler,
                                         limits.excess(result));
        diagnostic.notes.push_back(
            fmt::format("{} raises the limit", result.timed_out ? time_variable : memory_variable));
    } else {
        diagnostic.message = fmt::format("{} crashed while it compiled this", accident.compiler);
        diagnostic.notes.push_back("its process " + result.ending());
    }
    const std::string_view words = split(trim(result.errors), "\n").front().substr(0, longest_quote);
    if (!words.empty()) diagnostic.notes.push_back(fmt::format("it said: {}", words));
    diagnostic.notes.push_back(save_reproducer(accident));
    return ToolFailure(std::move(diagnostic));
}

}  // namespace pixvet
