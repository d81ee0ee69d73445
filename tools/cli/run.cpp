#include <fmt/format.h>

#include <map>

#include "commands.hpp"
#include "crashes.hpp"
#include "frame_files.hpp"
#include "interrupt.hpp"
#include "printing.hpp"
#include "support/option_text.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

/// The line goes when nothing is being compiled.
std::function<void(const Progress&)> show_compiling() {
    return [line = std::make_shared<ProgressLine>("compiling: ", "kernels")](const Progress& now) {
        now.done < now.total ? line->show(now.done, now.total) : line->wipe();
    };
}

/// Prints a run of files as it goes, above a progress bar.
class RunPrinter {
public:
    RunPrinter(const RunOptions& options, bool is_table) : options_(options) {
        if (is_table) table_.emplace();
    }

    void start(const RunOutline& outline) {
        if ((options_.detailed || table_) && outline.writes_standard_output)
            throw InputError(fmt::format("--format {} and -o - would both write to the standard output",
                                         table_ ? "csv" : "json"));
        outline_ = outline;
        bar_.emplace(outline.images, "images");
        end_cleanly_on_signals("pixvet: interrupted" + hint() + "\n");
    }

    void show(const Progress& progress) {
        if (progress.total != 1) bar_->show(progress.done);
    }

    void print(const Note& note) {
        if (bar_) bar_->wipe();
        print_note(note);
    }

    void print(const JobResult& image) {
        if (!image.explanation.empty() || image.exception) bar_->wipe();
        std::FILE* const results = outline_.writes_standard_output || table_ ? stderr : stdout;
        if (table_) table_->push_back(image);
        if (!table_ || options_.verify || options_.explain) std::fputs(image.explanation.c_str(), results);
        std::fflush(results);
        for (const Note& note : image.notes)
            if (++repeats_[note.message] <= most_repeats) print(note);
        status_ = worse(status_, report_error(image.exception));
    }

    Status finish(const RunResult& result) {
        bar_->wipe();
        for (const auto& [text, count] : repeats_)
            if (count > most_repeats)
                print_note({fmt::format("and {} more: {}", count - most_repeats, text)});
        if (table_) fmt::print("{}", to_csv(*table_));
        if (options_.detailed)
            fmt::print("{}", to_json(result));
        else if (outline_.is_batch || result.skipped > 0)
            fmt::print(stderr, "pixvet: {}{}\n", summary(result), status_ == system_failure ? hint() : "");
        return status_;
    }

private:
    static constexpr std::size_t most_repeats = 10;

    std::string hint() const {
        return outline_.can_resume ? "; the same command with --resume carries on" : "";
    }

    std::string summary(const RunResult& result) const {
        std::string text =
            fmt::format("{} {}", result.written, options_.outputs.empty() ? "measured" : "written");
        for (const auto& [count, what] : {std::pair{result.skipped, "done before"},
                                          {result.failed, "failed"},
                                          {result.not_begun, "not begun"}})
            if (count > 0) text += fmt::format(", {} {}", count, what);
        if (const Shard shard = options_.shard.value_or(Shard{}); shard.count > 1)
            text = fmt::format("shard {}/{}: {}", shard.index, shard.count, text);
        return fmt::format("{}, in {:.1f} s", text, bar_->seconds());
    }

    const RunOptions& options_;
    RunOutline outline_;
    std::optional<std::vector<JobResult>> table_;
    std::optional<ProgressBar> bar_;
    std::map<std::string, std::size_t> repeats_;  // how often each note on a file has come
    Status status_ = fine;
};

void add_failure(const Error& error, Json& report) {
    report["passed"] = false;
    report["message"] = error.what();
    if (const auto* refused = dynamic_cast<const RefusedError*>(&error))
        report["refusal"] = Json::parse(to_json(*refused));
}

Status run_on_files(RunOptions options, bool is_table) {
    RunPrinter printer(options, is_table);
    options.on_start = [&](const RunOutline& outline) { printer.start(outline); };
    const auto print = [&](const auto& news) { printer.print(news); };
    try {
        return printer.finish(
            run_files(options, {.on_device = report_crashes,
                                .on_note = print,
                                .on_progress = [&](const Progress& now) { printer.show(now); },
                                .on_result = print,
                                .on_compile = show_compiling()}));
    } catch (const RefusedError& error) {
        if (!options.detailed) throw;
        Json report;
        add_failure(error, report);
        report["images"] = Json::array();
        print_json(report);
        throw;
    }
}

Status run_on_frames(const FrameStream& stream, const RunOptions& options) {
    ProgressBar bar(0, "frames");
    const bool has_bar = !options.verify && !options.explain && options.dump_stages.empty();
    run_frames(stream, options,
               {.on_device = report_crashes,
                .on_note = print_note,
                .on_progress =
                    [&](const Progress& now) {
                        if (has_bar) bar.show(now.done);
                    },
                .on_result = [](const JobResult& frame) { std::fputs(frame.explanation.c_str(), stderr); },
                .on_compile = show_compiling()});
    return fine;
}

/// The standard output has the frames, so the standard error has the report, and nothing else.
Status report_on_frames(const FrameStream& stream, const RunOptions& options) {
    if (options.explain) throw InputError("--explain with --raw needs --format text");
    Json report{{"passed", true}, {"frames", 0}, {"notes", Json::array()}};
    std::vector<std::string> devices;
    Status status = fine;
    try {
        run_frames(stream, options,
                   {.on_device =
                        [&](const DeviceDescription& device) {
                            report_crashes(device);
                            devices.push_back(device.name);
                            report["device"] = fmt::format("{}", fmt::join(devices, ", "));
                        },
                    .on_note = [&](const Note& note) { report["notes"].push_back(trim(to_text(note))); },
                    .on_progress = [&](const Progress& now) { report["frames"] = now.done; },
                    .on_result =
                        [&](const JobResult& frame) {
                            if (frame.values.empty()) return;
                            Json details = Json::parse(frame.details);
                            report["values"][details["frame"].get<std::size_t>()] =
                                std::move(details["values"]);
                        }});
    } catch (const Error& error) {
        add_failure(error, report);
        status = status_of(error);
    }
    fmt::print(stderr, "{}", text_of(report));
    return status;
}

}  // namespace

Status run(const RunFlags& flags) {
    RunOptions options = flags.options;
    options.engine = flags.engine;
    options.save = flags.save;
    options.engine.optimize = !flags.no_optimize;
    if (!is_of_frames(flags)) {
        if (!flags.raw_output.empty()) throw InputError("--raw-output needs --raw, or a Y4M input");
        if (flags.format == "csv" && options.resume)
            throw InputError("--resume would leave the inputs that are done out of the table");
        options.detailed = flags.json();
        return run_on_files(std::move(options), flags.format == "csv");
    }
    if (flags.format == "csv") throw InputError("--format csv is for pictures, and not for frames");
    FrameFiles files(flags);
    options.inputs = options.outputs = {};
    const Status status = (flags.json() ? report_on_frames : run_on_frames)(files.stream(), options);
    if (status == fine) files.commit();
    return status;
}

}  // namespace pixvet::cli
