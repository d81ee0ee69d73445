#include <fmt/core.h>

#include <pixvet/plugin.hpp>

#include "compare/report/reporter.hpp"
#include "compare/suite/case_runner.hpp"
#include "runtime/api/catalogue.hpp"
#include "support/text.hpp"
#include "verify/device_flags.hpp"

namespace pixvet {
namespace {

std::string update_command(const std::string& file, const SuiteOptions& options,
                           const std::vector<std::string>& names) {
    std::string command =
        "pixvet test " + path_for_shell(file) + " --update" + device_flags(options.engine, options.plugins);
    if (options.max_pixels) command += fmt::format(" --max-pixels {}", *options.max_pixels);
    for (const std::string& name : names) command += " --case=" + for_shell(name);
    return command;
}

std::string shard_flag(const Shard& shard) {
    return shard.count == 1 ? "" : fmt::format(" --shard {}/{}", shard.index, shard.count);
}

void run_cases(const std::string& file, const SuiteOptions& options, Reporter& reporter) {
    require_shard(options.shard);
    if (!(options.engine.timeout_seconds > 0))
        throw InputError("the timeout must be a positive number of seconds");
    for (const std::string& plugin : options.plugins) load_plugin(plugin);
    Suite suite = load_suite(file);
    for (Case& test : suite.cases) test.optimize = test.optimize && options.engine.optimize;
    std::vector<const Case*> cases;
    std::size_t place = 0;
    for (const Case* test : select_cases(suite, options.cases))
        if (options.shard.has(place++)) cases.push_back(test);
    const DeviceInfo device = choose_device(list_devices(), options.engine.device);
    SuiteResult& run = reporter.run();
    run.device = device.name;
    run.platform = device.platform;
    run.driver = device.driver;

    const auto on_opening = [&](Runner& opened) {
        opened.set_timeout(Seconds(options.engine.timeout_seconds));
        opened.allow_unproven(options.engine.allow_unproven);
        reporter.notify().device(description_of(opened.device_info()));
    };
    CaseRunner runner(suite, device,
                      {options.update, {options.max_pixels}, on_opening, [&](const std::string& name) {
                           return update_command(file, options, {name});
                       }});
    reporter.expect(cases.size());
    for (const Case* test : cases) {
        reporter.add(test->name,
                     [&](CaseResult& result, CaseImages& images) { runner.run(*test, result, images); });
        if (run.accept.empty() && !run.cases.back().accept.empty())
            run.accept = update_command(file, options, options.cases) + shard_flag(options.shard);
    }
    for (const std::filesystem::path& orphan : suite.orphans)
        reporter.notify().note(
            {fmt::format("no case uses '{}': is its input missing?", orphan.string()), Severity::warning});
}

}  // namespace

SuiteResult run_suite(const std::filesystem::path& file, const SuiteOptions& options,
                      const Listener<CaseResult>& listener) {
    return Reporter::around(options.reports, listener, file,
                            [&](Reporter& reporter) { run_cases(file, options, reporter); });
}

}  // namespace pixvet
