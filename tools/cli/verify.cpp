#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"
#include "crashes.hpp"
#include "printing.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

std::string headline(const FilterVerification& filter, const std::string& against) {
    if (filter.runs == 0) return "failed, since it takes none of the inputs";
    if (!filter.passed) return fmt::format("{} of {} runs failed", filter.failures.size(), filter.runs);
    if (filter.reference)
        return fmt::format("{} runs agree with {}", filter.runs, against.empty() ? "OpenCV" : against);
    return fmt::format("{} runs show no refusal, NaN, unwritten pixel or dependence on the work-group size",
                       filter.runs);
}

void print_finding(const VerifyFinding& finding) {
    const FailedRun& failed = finding.smallest;
    fmt::print("  {} on {}{}{}: {}\n", failed.chain, failed.image_name,
               failed.optimized ? "" : " with --no-optimize",
               failed.local
                   ? fmt::format(" in work-groups of {}x{}", failed.local->width, failed.local->height)
                   : "",
               trim(failed.message));
    if (!finding.pattern.empty())
        fmt::print("    pattern: {} [{}]\n    help: {}\n", finding.summary, finding.pattern, finding.help);
    else if (finding.differs)
        fmt::print(
            "    pattern: none that is known\n    help: see that the reference and the kernel compute the "
            "same "
            "thing\n");
    std::vector<std::string> names;
    names.reserve(finding.files.size());
    for (const std::filesystem::path& file : finding.files) names.push_back(file.filename());
    if (!names.empty())
        fmt::print("    saved in {}: {}\n", finding.files[0].parent_path().string(),
                   join_words(names, "and"));
    fmt::print("    reproduce: {}\n", finding.command);
}

void print_verification(const FilterVerification& filter, const std::string& against) {
    fmt::print("{}: {}\n", filter.name, headline(filter, against));
    if (!filter.reference)
        fmt::print(
            "  note: a kernel file has no reference, so its pixels were compared with none; --against gives "
            "it one\n");
    if (filter.skipped > 0)
        fmt::print("  note: {} runs were skipped, the first for this: {}\n", filter.skipped,
                   filter.skip_reason);
    std::ranges::for_each(filter.findings, print_finding);
    std::fflush(stdout);
}

}  // namespace

Status verify(const VerifyFlags& flags) {
    if (flags.save.empty()) throw InputError("--save is empty: name a folder for the images of a failure");
    VerifyOptions options = flags.options;
    options.engine = flags.engine;
    options.plugins = flags.plugins;
    options.save = flags.save;

    Status status = fine;
    std::optional<ProgressLine> line;
    Listener<FilterVerification> listener;
    listener.on_device = [&](const DeviceDescription& device) {
        report_crashes(device);
        if (!flags.json()) fmt::print("On {}\n", device.name);
        std::fflush(stdout);
    };
    listener.on_note = [&](const Note& note) {
        line.reset();
        print_note(note);
    };
    listener.on_progress = [&](const Progress& now) {
        if (!line) line.emplace(now.subject + ": ", "runs");
        line->show(now.done, now.total);
    };
    listener.on_result = [&](const FilterVerification& filter) {
        line.reset();
        for (const VerifyFinding& finding : filter.findings)
            status = worse(status, report_error(finding.save_error));
        if (!flags.json()) print_verification(filter, options.against);
    };
    const VerifyResult result = verify_filters(flags.filters, options, listener);
    if (flags.json()) fmt::print("{}", to_json(result));
    return worse(status, result.passed ? fine : fault);
}

}  // namespace pixvet::cli
