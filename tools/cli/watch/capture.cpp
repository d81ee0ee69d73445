#include "capture.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/build_options.hpp"
#include "check/standard.hpp"
#include "checking/launch_text.hpp"
#include "compiler/client/protocol.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "watch/units.hpp"

namespace pixvet::cli {
namespace {

namespace fs = std::filesystem;

/// Whether the faults show without the device's limits and macros, and so on any machine.
bool shows_anywhere(Source source, Launch launch, const std::vector<Diagnostic>& faults, Analyser& analyser) {
    source.dialect = plain_dialect(source.standard);
    for (Source& unit : source.linked) unit.dialect = plain_dialect(unit.standard);
    launch.device.reset();
    const auto program = analyser.analyse(source);
    if (!program->compiles || std::ranges::none_of(program->kernels, [&](const Summary& kernel) {
            return kernel.signature.name == source.kernel;
        }))
        return false;
    const Report report = Checker(program, program->kernel(source.kernel), analyser.solver()).check(launch);
    return std::ranges::all_of(faults, [&](const Diagnostic& fault) {
        return std::ranges::any_of(report.diagnostics, [&](const Diagnostic& again) {
            return again.rule == fault.rule && is_same_place(again.where, fault.where);
        });
    });
}

}  // namespace

fs::path capture(const fs::path& within, const watch::WatchedKernel& kernel, const Launch& launch,
                 const std::vector<Diagnostic>& faults, Analyser& analyser) {
    const Source& source = kernel.source();
    std::vector<Source> units{source};
    units.insert(units.end(), source.linked.begin(), source.linked.end());
    std::map<fs::path, std::string> files;
    std::string command = "pixvet check";
    for (std::size_t i = 0; i < units.size(); ++i) {
        Source& unit = units[i];
        const fs::path home = i == 0 ? "" : fmt::format("linked-{}", i);  // two may have headers of one name
        for (const auto& [name, text] : unit.embedded) files[home / watch::path_below(name)] = text;
        files[home / unit.name] = unit.text;
        for (std::string& folder : unit.include_folders) folder = "." / home / watch::path_below(folder);
        command += fmt::format("{} {} --build-options {}", i == 0 ? "" : " --link",
                               for_shell((home / unit.name).string()), for_shell(build_options_of(unit)));
    }
    command += " --kernel " + for_shell(source.kernel);
    if (!shows_anywhere(source, launch, faults, analyser))
        command += " --device " + for_shell(launch.device->name);
    for (const std::string& word : flags_for(launch, kernel.signature())) command += ' ' + for_shell(word);

    const fs::path folder =
        within / fmt::format("{:.64}-{}", source.kernel, hash_of(pack(source) + command).substr(0, 8));
    files["check"] = fmt::format("#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit 2\n{} \"$@\"\n", command);
    for (const auto& [name, text] : files) {
        make_folders_for(folder / name);
        write_file(folder / name, text);
    }
    fs::permissions(folder / "check", fs::perms::owner_exec, fs::perm_options::add);
    return folder / "check";
}

}  // namespace pixvet::cli
