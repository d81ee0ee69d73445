#include <fmt/core.h>

#include <pixvet/plugin.hpp>
#include <pixvet/verify.hpp>
#include <set>

#include "runtime/api/catalogue.hpp"
#include "runtime/api/engine_state.hpp"
#include "support/notifier.hpp"
#include "support/text.hpp"
#include "verify/device_flags.hpp"
#include "verify/own_reference.hpp"
#include "verify/sweep/finding.hpp"
#include "verify/sweep/saving.hpp"

namespace pixvet {
namespace {

/// `run` on the saved input where that shows the fault, and else the same sweep.
std::string command_for(const FilterUse& use, const FailedTrial& failed,
                        const std::vector<std::filesystem::path>& files, const VerifyOptions& options) {
    const auto& [trial, failure] = failed;
    if (options.reference) return {};
    std::string flags = device_flags(options.engine, options.plugins);
    if (use.own_reference)
        flags = fmt::format(" --against {} --tolerance {}{}", for_shell(options.against), options.tolerance,
                            flags);
    const bool run_shows_it = !use.own_reference &&
                              (failure.fault == Fault::differs || failure.fault == Fault::refused) &&
                              !trial.group && trial.info().depth != Depth::f32 && trial.inputs.size() == 1 &&
                              trial.use.outputs.size() == 1;
    if (!run_shows_it || files.empty())
        return fmt::format("pixvet verify {} --seed {}{}{}", for_shell(use.text), options.seed,
                           options.full ? " --full" : "", flags);
    const ImageInfo info = trial.info();
    const std::string relabel = has_alpha(info.layout) && info.alpha != Alpha::straight
                                    ? fmt::format("format=alpha={},", to_string(info.alpha))
                                    : "";
    return fmt::format(
        "pixvet run {} -f {} -o {}{}{}{}", path_for_shell(files[0]), for_shell(relabel + trial.use.text),
        path_for_shell(files[0].parent_path() / "rerun.png"),
        failure.fault == Fault::differs ? " --verify" : "", trial.optimize ? "" : " --no-optimize", flags);
}

VerifyFinding report_finding(const FilterUse& use, const SweepFinding& finding,
                             const VerifyOptions& options) {
    const auto& [trial, failure] = finding.smallest;
    VerifyFinding reported{.smallest = {trial.use.text, trial.info(), to_string(trial.info()), trial.optimize,
                                        trial.group, failure.message},
                           .runs = finding.runs,
                           .differs = failure.fault == Fault::differs};
    if (finding.pattern) {
        reported.pattern = name_of(*finding.pattern);
        reported.summary = summary_of(*finding.pattern);
        reported.help = advice_on(*finding.pattern);
    }
    if (!options.save.empty()) {
        try {
            const SavedFailure saved = save_failure(options.save, finding.smallest);
            for (const std::string& file : saved.files) reported.files.push_back(saved.folder / file);
        } catch (const Error&) {
            reported.save_error = std::current_exception();
        }
    }
    reported.command = command_for(use, finding.smallest, reported.files, options);
    return reported;
}

FilterVerification report_sweep(Runner& runner, const FilterUse& use, const SweepResult& swept,
                                const VerifyOptions& options) {
    FilterVerification result{.name = use.text,
                              .passed = swept.passed(),
                              .reference = use.has_reference(),
                              .runs = swept.runs,
                              .skipped = swept.skipped,
                              .skip_reason = swept.why_skipped};
    for (const SweepFinding& finding : investigate(runner, swept))
        result.findings.push_back(report_finding(use, finding, options));
    for (const auto& [point, fault, message] : swept.failures) {
        result.failures.push_back(
            {point.use.text, point.info, to_string(point.info), point.optimize, point.group, message});
        for (const Picture picture : point.pictures)
            result.failures.back().inputs.emplace_back(name_of(picture));
    }
    return result;
}

}  // namespace

VerifyResult verify_filters(const std::vector<std::string>& chains, const VerifyOptions& options,
                            const Listener<FilterVerification>& listener) {
    for (const std::string& plugin : options.plugins) load_plugin(plugin);
    const bool has_own_reference = options.reference || !options.against.empty();
    if (has_own_reference && chains.empty())
        throw InputError("name the chain that is to be held to the reference");
    std::vector<Factors> subjects;  // each filter of a chain is swept by itself, and once
    std::set<std::string> seen;
    if (!has_own_reference)
        for (const std::string& text : chains.empty() ? Registry::global().names() : chains)
            for (const FilterUse& use : parse_chain(text))
                if (seen.insert(use.text).second) subjects.emplace_back(use);

    const Engine engine(options.engine);  // nobody else has it, so there are no turns to take
    Runner& runner = detail::EngineState::of(engine).runner;
    for (const std::string& text : chains)
        if (has_own_reference) subjects.emplace_back(with_own_reference(text, options, runner));
    const Notifier notify(listener);
    notify.device(description_of(runner.device_info()));

    VerifyResult result{true, engine.device_name()};
    std::vector<Notice> notices;
    for (Factors& factors : subjects) {
        if (!options.engine.optimize) factors.paths = {false};
        const FilterUse& use = factors.variants.at(0);
        const SweepResult swept =
            sweep(runner, factors, {options.full, options.seed, [&](auto done, auto total) {
                                        notify.progress(done, total, use.entry->name);
                                    }});
        result.filters.push_back(report_sweep(runner, use, swept, options));
        result.passed = result.passed && swept.passed();
        for (const Note& note : add_notices(notices, swept.notices)) notify.note(note);
        notify.result(result.filters.back());
    }
    return result;
}

}  // namespace pixvet
