#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>
#include <set>

#include "commands.hpp"
#include "jobs/supervise.hpp"
#include "runtime/runner.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "verify_results.hpp"

namespace pixvet::cli {
namespace {

/// `run` on the saved input where that shows the fault, and else the same sweep.
std::string command_for(const FilterUse& use, const ReportedFinding& reported, const VerifyOptions& options) {
    const auto& [trial, failure] = reported.finding.smallest;
    const bool run_shows_it = (failure.fault == Fault::differs || failure.fault == Fault::refused) &&
                              !trial.group && trial.info().depth != Depth::f32 && trial.inputs.size() == 1 &&
                              trial.use.outputs.size() == 1;
    if (!run_shows_it || !reported.saved)
        return fmt::format("pixvet verify {} --seed {}{}{}", for_shell(use.text), options.seed,
                           options.full ? " --full" : "", device_flags(options));
    const std::filesystem::path& folder = reported.saved->folder;
    const ImageInfo info = trial.info();
    const std::string relabel = has_alpha(info.layout) && info.alpha != Alpha::straight
                                    ? fmt::format("format=alpha={},", to_string(info.alpha))
                                    : "";
    return fmt::format("pixvet run {} -f {} -o {}{}{}{}",
                       path_for_shell((folder / reported.saved->files.at(0)).string()),
                       for_shell(relabel + trial.use.text), path_for_shell((folder / "rerun.png").string()),
                       failure.fault == Fault::differs ? " --verify" : "",
                       trial.optimize ? "" : " --no-optimize", device_flags(options));
}

/// A failure that cannot be saved is still reported, and raises `status`.
Verification verify_one(Runner& runner, const Factors& factors, const VerifyOptions& options,
                        Status& status) {
    Verification result{factors.variants.at(0)};
    std::vector<SweepFinding> findings;
    {
        ProgressLine line(result.use.entry->name + ": ", "runs");
        result.sweep =
            sweep(runner, factors,
                  {options.full, options.seed, [&](auto done, auto total) { line.show(done, total); }});
        findings = investigate(runner, result.sweep);
    }
    if (!result.sweep.passed()) status = worse(status, fault);
    for (SweepFinding& finding : findings) {
        ReportedFinding& reported = result.findings.emplace_back(ReportedFinding{std::move(finding)});
        try {
            reported.saved = save_failure(options.save, reported.finding.smallest);
        } catch (const Error& error) {
            status = worse(status, report_error(error));
        }
        reported.command = command_for(result.use, reported, options);
    }
    return result;
}

}  // namespace

Status verify(const VerifyOptions& options) {
    if (options.save.empty()) throw InputError("--save is empty: name a folder for the images of a failure");
    std::vector<Factors> subjects;  // each filter of a chain is swept by itself, and once
    std::set<std::string> seen;
    for (const std::string& text : options.filters.empty() ? Registry::global().names() : options.filters)
        for (const FilterUse& use : parse_chain(text))
            if (seen.insert(use.text).second) subjects.emplace_back(use);

    Runner runner(choose_device(list_devices(), options.device));
    supervise(runner, options);
    Json json{{"device", runner.device_info().name}, {"passed", true}};
    if (!options.json()) fmt::print("On {}\n", runner.device_info().name);
    Status status = fine;
    std::vector<Notice> notices;
    for (const Factors& factors : subjects) {
        std::fflush(stdout);
        const Verification result = verify_one(runner, factors, options, status);
        fmt::print(stderr, "{}", add_notices(notices, result.sweep.notices));
        if (options.json())
            json["filters"].push_back(json_of(result));
        else
            print_text(result);
    }
    json["passed"] = status == fine;
    if (options.json()) print_json(json);
    return status;
}

}  // namespace pixvet::cli
