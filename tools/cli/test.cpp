#include <fmt/core.h>

#include "compare/suite/case_runner.hpp"
#include "jobs/supervise.hpp"
#include "reporter.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

std::string update_command(const TestOptions& options, const std::vector<std::string>& names) {
    std::string command =
        "pixvet test " + path_for_shell(options.suite) + " --update" + device_flags(options);
    if (options.read.max_pixels) command += fmt::format(" --max-pixels {}", *options.read.max_pixels);
    for (const std::string& name : names) command += " --case=" + for_shell(name);
    return command;
}

std::string shard_flag(const Shard& shard) {
    return shard.count == 1 ? "" : fmt::format(" --shard {}/{}", shard.index, shard.count);
}

void run_suite(const TestOptions& options, Reporter& reporter) {
    const Suite suite = load_suite(options.suite);
    std::vector<const Case*> cases;
    std::size_t place = 0;
    for (const Case* test : select_cases(suite, options.names))
        if (options.shard.has(place++)) cases.push_back(test);
    const DeviceInfo device = choose_device(list_devices(), options.device);
    RunResult& run = reporter.run();
    run.device = device.name;
    run.platform = device.platform;
    run.driver = device.driver;

    CaseRunner runner(suite, device,
                      {options.update, options.read, [&](Runner& opened) { supervise(opened, options); },
                       [&](const std::string& name) { return update_command(options, {name}); }});
    reporter.expect(cases.size());
    for (const Case* test : cases) {
        reporter.add(test->name,
                     [&](CaseResult& result, CaseImages& images) { runner.run(*test, result, images); });
        if (run.accept.empty() && !run.cases.back().accept.empty())
            run.accept = update_command(options, options.names) + shard_flag(options.shard);
    }
    for (const std::filesystem::path& orphan : suite.orphans)
        fmt::print(stderr, "pixvet: warning: no case uses '{}': is its input missing?\n", orphan.string());
    reporter.print_summary();
}

}  // namespace

Status test(const TestOptions& options) {
    return Reporter::around(options, options.suite,
                            [&](Reporter& reporter) { run_suite(options, reporter); });
}

}  // namespace pixvet::cli
