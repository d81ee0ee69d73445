#include <fmt/core.h>

#include <algorithm>

#include "../commands.hpp"
#include "../palette.hpp"
#include "capture.hpp"
#include "checking/baseline.hpp"
#include "project/project.hpp"
#include "results.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* no_layers =
    "the OpenCL loader does not take layers, or has no driver. Put one that does, such as ocl-icd 2.3, on "
    "LD_LIBRARY_PATH, and see that 'pixvet devices' lists a device";

std::string format_of(const WatchFlags& options) {
    if (!options.output && !options.format.empty() && options.format != "text")
        throw InputError(fmt::format("--format {} needs -o FILE, since the standard output is the command's",
                                     options.format));
    if (!options.format.empty()) return options.format;
    const std::string extension = lower_case(fs::path(options.output.value_or("")).extension().string());
    return extension == ".json" || extension == ".sarif" ? extension.substr(1) : "text";
}

void require_places(const WatchFlags& options) {
    const auto require = [](const fs::path& file) {
        make_folders_for(file);
        require_writable(file);
    };
    if (options.output && *options.output != "-") require(*options.output);
    if (options.capture) require(fs::path(*options.capture) / "check");
}

void say(const std::string& text) {
    write_all(fileno(stderr), text);
}

class Watcher {
public:
    explicit Watcher(const WatchFlags& options)
        : options_(options),
          baseline_(options.baseline, options.update_baseline),
          recorder_(options.record
                        ? std::make_unique<Recorder>(*options.record, options.kernels, options.record_limit)
                        : nullptr),
          ledger_(
              server_.counters(), analyser_,
              {Project::around(".").contracts(), options.block, options.guard, recorder_.get()},
              [this](const auto& kernel, const auto& launch, auto& fresh) { tell(kernel, launch, fresh); }) {}

    WatchResults run() {
        if ((options_.block || options_.guard) && !server_.loader_takes_layer())
            throw SystemError(
                fmt::format("--{} could stop nothing: {}", options_.block ? "block" : "guard", no_layers));
        WatchResults results{.blocks = options_.block, .guards = options_.guard};
        for (const std::string& word : options_.command)
            results.command += (results.command.empty() ? "" : " ") + for_shell(word);
        results.ending = server_.run(
            options_.command, [&](const watch::Request& request) { return ledger_.answer(request); },
            [] { say("pixvet: note: the command has ended; waiting for its processes that use OpenCL\n"); },
            [&] { ledger_.look_at_guards(false); });
        ledger_.look_at_guards(true);
        results.kernels = ledger_.records();
        if (recorder_) results.recording = recorder_->result(results.kernels);
        for (watch::KernelRecord& record : results.kernels) {
            for (Diagnostic& found : record.report.diagnostics)
                baseline_.mark("", record.report.kernel, found);
        }
        baseline_.save([&](const fs::path& source, const std::string& kernel) {
            return source.empty() && std::ranges::count(results.kernels, kernel, [](const auto& one) {
                                         return one.report.kernel;
                                     }) > 0;
        });
        if (results.kernels.empty())
            results.gaps.push_back("nothing was checked: " + why_none(results.ending));
        if (results.ending.left_others)
            results.gaps.emplace_back("the command has left processes running, which are no longer watched");
        return results;
    }

    bool has_failed() const { return has_failed_; }

private:
    std::string why_none(const watch::Ending& ending) {
        if (ending.processes > 0) return "the command used OpenCL, but no launch was seen";
        if (server_.loader_takes_layer())
            return "no process loaded the layer. The command used no OpenCL, cleared its environment, or has "
                   "a loader of its own that does not take layers";
        has_failed_ = true;
        return no_layers;
    }

    void tell(const watch::WatchedKernel& kernel, const Launch& launch, std::vector<Diagnostic>& fresh) {
        const auto is_error = [](const Diagnostic& one) { return one.severity() == Severity::error; };
        std::vector<Diagnostic> errors;
        std::ranges::copy_if(fresh, std::back_inserter(errors), is_error);
        const std::string saved = errors.empty() ? "" : save(kernel, launch, errors);
        const Palette palette(stderr);
        for (Diagnostic& found : fresh) {
            found.notes.push_back(fmt::format("'{}' is launched with {}", kernel.signature().name,
                                              watch::describe(launch, kernel.signature())));
            if (is_error(found) && !saved.empty()) found.notes.push_back(saved);
            Diagnostic shown = found;
            baseline_.mark("", kernel.signature().name, shown);
            if (shown.severity() != Severity::note) say(palette.show(shown));
        }
    }

    /// Returns a note for the errors.
    std::string save(const watch::WatchedKernel& kernel, const Launch& launch,
                     const std::vector<Diagnostic>& errors) {
        if (!options_.capture) return {};
        try {
            return "to see this again, run: " +
                   path_for_shell(capture(*options_.capture, kernel, launch, errors, analyser_));
        } catch (const std::exception& error) {
            return fmt::format("it could not be captured: {}", error.what());
        }
    }

    const WatchFlags& options_;
    Baseline baseline_;
    watch::Server server_;
    Analyser analyser_;
    std::unique_ptr<Recorder> recorder_;
    watch::Ledger ledger_;
    bool has_failed_ = false;
};

Status status_after(const WatchResults& results, bool strict, bool has_failed) {
    const watch::LaunchCounts counts = results.counts();
    const auto has = [&](Severity severity) {
        return std::ranges::any_of(results.kernels, [&](const watch::KernelRecord& record) {
            return std::ranges::count(record.report.diagnostics, severity, &Diagnostic::severity) > 0;
        });
    };
    if (has(Severity::error)) return fault;
    if (results.ending.status != 0) return static_cast<Status>(results.ending.status);
    if (has_failed) return system_failure;
    const bool is_clean = counts.all_not_checked() == 0 && results.gaps.empty() && !has(Severity::warning);
    const bool lacks_recording = results.recording && results.recording->cases == 0;
    return counts.checked.empty() || lacks_recording || (strict && !is_clean) ? fault : fine;
}

}  // namespace

Status watch(const WatchFlags& options) {
    const std::string format = format_of(options);
    require_places(options);
    Watcher watcher(options);
    WatchResults results = watcher.run();
    const Status status = status_after(results, options.strict, watcher.has_failed());
    results.passed = status == fine;
    say(summary_of(results));
    if (options.output) {
        const std::string report =
            format == "text" ? text_of(results)
                             : pixvet::text_of(format == "json" ? json_of(results) : sarif_of(results));
        if (*options.output == "-") {
            fmt::print("{}", report);
        } else {
            write_file(*options.output, report);
        }
    }
    return status;
}

}  // namespace pixvet::cli
