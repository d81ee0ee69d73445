// The command line's grammar and help.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <pixvet/error.hpp>

#include "commands.hpp"
#include "file_flags.hpp"
#include "launch_flags.hpp"
#include "manual.hpp"
#include "plugins.hpp"
#include "support/cache_folder.hpp"
#include "support/option_text.hpp"
#include "support/text.hpp"
#include "usage.hpp"

namespace pixvet::cli {
namespace {

Region parse_region(const std::string& text) {
    std::vector<int> numbers;
    const std::vector<std::string_view> words = split(text, ",");
    for (const std::string_view word : words)
        if (const std::optional<int> number = parse_number<int>(word)) numbers.push_back(*number);
    if (words.size() != 4 || numbers.size() != 4)
        throw InputError(fmt::format("--ignore takes X,Y,W,H, four whole numbers, and not '{}'", text));
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "pixvet " PIXVET_VERSION);
        add_choice(app_, "--generate", generated_, "man|bash|zsh|fish",
                   "Print the man page, or a shell's completion script");
        app_.require_subcommand(0, 1);
        app_.footer(R"(Examples:
  pixvet run photo.jpg -f "gray,gaussian=sigma=2,sobel" -o edges.png --verify
  pixvet check copy.cl --size 100x70 --local 16,16
  pixvet watch -- python3 script.py
  pixvet filters gaussian

'pixvet COMMAND --help' shows a command's flags.

Exit status: 0 fine; 1 a refused launch, a fault found or images that differ;
2 bad usage or bad input; 3 the device, driver or system failed.)");
        add_run();
        add_check();
        add_watch();
        add_verify();
        add_compare();
        add_test();
        add_bench();
        add_listings();
        add_new();
    }

    Status execute(int argc, char** argv) {
        std::vector<std::string> names;
        for (const CLI::App* command : app_.get_subcommands({})) names.push_back(command->get_name());
        if (argc > 1 && std::string_view(argv[1]) == "help") {
            const bool is_named = argc > 2 && std::ranges::count(names, argv[2]) > 0;
            fmt::print("{}", is_named ? app_.get_subcommand(argv[2])->help("pixvet") : app_.help());
            return fine;
        }
        if (argc > 1 && argv[1][0] != '-' && std::ranges::find(names, argv[1]) == names.end())
            throw InputError("there is no command '" + std::string(argv[1]) +
                             "': " + suggest(argv[1], names, "commands") + "\n  help: see 'pixvet --help'");
        try {
            // A compiler's spelling, which would be read as a row of short flags.
            std::vector<const char*> words(argv, argv + argc);
            if (argc > 1 && std::string_view(argv[1]) == "check")
                std::ranges::replace_if(
                    words, [](std::string_view word) { return word == "-include"; }, "--include");
            app_.parse(argc, words.data());
        } catch (const CLI::Success& request) {
            app_.exit(request);
            return fine;
        } catch (const CLI::ParseError& error) {
            const CLI::App& command = app_.get_subcommands().empty() ? app_ : *app_.get_subcommands()[0];
            const std::string words = &command == &app_ ? "pixvet" : "pixvet " + command.get_name();
            throw InputError(complaint(command, error) + "\n  help: see '" + words + " --help'");
        }
        if (!generated_.empty()) {
            fmt::print("{}",
                       generated_ == "man" ? man_page(help_of(app_)) : completion(help_of(app_), generated_));
            return fine;
        }
        if (plugins_ != nullptr) load_requested_plugins(*plugins_);
        if (const std::string why = action_ ? secure_cache_folder(user_cache_folder()) : ""; !why.empty())
            fmt::print(
                stderr,
                "pixvet: warning: the cache '{}' is not used, since {}; PIXVET_CACHE_DIR names another\n",
                user_cache_folder().string(), why);
        if (action_) return action_();
        std::fputs(app_.help().c_str(), stderr);
        return bad_input;
    }

private:
    template <class Options>
    CLI::App& add(const char* name, const char* summary, Status (*action)(const Options&), Options& options,
                  const std::string& examples, const char* formats = "text|json") {
        CLI::App& command = *app_.add_subcommand(name, summary);
        command.callback(
            [this, action, &options] { action_ = [action, &options] { return action(options); }; });
        add_choice(command, "--format", options.format, formats, "How to report");
        command.footer("Examples:\n" + examples);
        return command;
    }

    /// `choices` has bars between its words.
    static void add_choice(CLI::App& command, const char* flag, std::string& value, const char* choices,
                           const char* help) {
        const std::vector<std::string_view> words = split(choices, "|");
        command.add_option(flag, value, help)
            ->check(CLI::IsMember(std::vector<std::string>(words.begin(), words.end())).description(""))
            ->type_name(choices);
    }

    static void add_device(CLI::App& command, CommonFlags& options, const std::string& more_help = "") {
        command
            .add_option("--device", options.engine.device,
                        "An index, a part of a name, 'gpu' or 'cpu'. The default is $PIXVET_DEVICE, else the "
                        "best GPU, else PoCL" +
                            more_help)
            ->type_name("DEVICE");
    }

    static void add_shard(CLI::App& command, auto& shard) {
        add_parsed(command, "--shard", "K/N|auto",
                   "Do only part K of N, from 0; 'auto' takes both from a Slurm job array",
                   [&shard](const std::string& text) { shard = parse_shard(text); });
    }

    static void add_timeout(CLI::App& command, CommonFlags& options) {
        command
            .add_option("--timeout", options.engine.timeout_seconds, "Give up on a launch that takes longer")
            ->check([](const std::string& text) {
                return parse_number<double>(text) > 0.0 ? ""
                                                        : "'" + text + "' is no positive number of seconds";
            })
            ->type_name("SECONDS")
            ->capture_default_str();
    }

    /// A flag that takes one value each time it is given.
    static void add_repeated(CLI::App& command, const char* flag, std::vector<std::string>& values,
                             const char* form, const char* help) {
        command.add_option(flag, values, help)->type_name(form)->allow_extra_args(false);
    }

    /// For a command that uses filters: plugins are loaded before it starts.
    void add_plugins(CLI::App& command, CommonFlags& options) {
        add_repeated(command, "--plugin", options.plugins, "FILE",
                     "Load this plugin's filters, besides those of $PIXVET_PLUGIN_PATH");
        command.preparse_callback([this, &options](std::size_t) { plugins_ = &options.plugins; });
    }

    void add_run() {
        CLI::App& command =
            add("run", "Run a chain of filters on images", run, run_,
                "  pixvet run photo.jpg -f \"gray,gaussian=sigma=2,sobel\" -o edges.png --verify\n"
                "  pixvet run *.jpg -f median=5 -o \"out/{stem}.png\"\n"
                "  pixvet run photos -r -f resize=800,unsharp -o \"small/{dir}/{stem}.jpg\" --resume",
                "text|json|csv");
        command
            .add_option("INPUT", run_.options.inputs,
                        "Image files, folders of them, or - for the standard input")
            ->type_name("");
        command
            .add_option("-f,--filters", run_.options.chain,
                        "Filters with commas between, or @FILE; see 'pixvet filters'")
            ->required()
            ->type_name("CHAIN");
        command
            .add_option("-o,--output", run_.options.outputs,
                        "The file to write, or -; one for each output. {dir}, {stem} and {ext} stand for the "
                        "input's. A file that exists is replaced, even the input. A chain that measures "
                        "values needs none")
            ->allow_extra_args(false)
            ->type_name("[LABEL=]FILE");
        add_repeated(command, "--with", run_.options.with, "LABEL=FILE", "A further input of the chain");
        command.add_flag("--verify", run_.options.verify,
                         "Compare each stage with OpenCV, and write nothing if one differs");
        command.add_option("--save", run_.save, "The folder for the images of such a difference")
            ->capture_default_str()
            ->type_name("DIR");
        command.add_flag("--no-optimize", run_.no_optimize, "Run the plain image2d_t kernels as written");
        command.add_flag("--explain", run_.options.explain, "Print each launch, its verdict and its time");
        command
            .add_option("--dump-kernels", run_.options.dump_kernels,
                        "Save each kernel as it runs, lowered and fused")
            ->type_name("DIR");
        command.add_option("--dump-stages", run_.options.dump_stages, "Save each stage's outputs")
            ->type_name("DIR");
        command.add_flag("--allow-unproven", run_.engine.allow_unproven,
                         "Run even what can be neither proven nor guarded");
        add_parsed(command, "--tile", "WxH", "Work in tiles of this size, even if the image fits the device",
                   [this](const std::string& text) { run_.options.tile = parse_size(text); });
        add_plugins(command, run_);
        add_device(command, run_, ". 'all' is every GPU, and '0,2' those devices");
        add_timeout(command, run_);
        command.option_defaults()->group("Files");
        add_read_flags(command, run_.options.read.max_pixels);
        add_input_flags(command, run_.options.read);
        add_write_flags(command, run_.options.write);
        command.add_flag("--keep-metadata", run_.options.keep_metadata,
                         "Copy EXIF, XMP and the like, which may be private, to a new file too");
        add_batch_flags(command);
    }

    void add_batch_flags(CLI::App& command) {
        command.option_defaults()->group("Batches");
        add_repeated(command, "--list", run_.options.lists, "FILE",
                     "Further inputs, one a line; - is the standard input");
        command.add_flag("-r,--recursive", run_.options.recursive, "Enter the subfolders of a folder");
        command.add_flag("--resume", run_.options.resume,
                         "Pass over the inputs that an earlier run has done");
        add_shard(command, run_.options.shard);
        add_parsed(command, "-j,--jobs", "NUMBER",
                   "The most images at once; the default is one more than the cores",
                   [this](const std::string& text) { run_.options.jobs = parse_within(text, 1, 1024); });
        add_parsed(command, "--memory", "SIZE",
                   "For those images together, such as 2G; the default is 512M a core",
                   [this](const std::string& text) { run_.options.memory = parse_memory(text); });
        command.option_defaults()->group("Frames of video");
        command
            .add_option("--raw", run_.raw,
                        "Their size and FFmpeg's pixel format, such as 1280x720:nv12 or "
                        "720x576:yuv420p:bt601:full; or y4m")
            ->excludes("--tile", "--list", "--resume", "--shard", "--quality", "--compression",
                       "--output-format", "--keep-metadata", "--to-srgb")
            ->type_name("WxH:FORMAT");
        command.add_option("--raw-output", run_.raw_output, "The default is the input's")
            ->type_name("FORMAT");
    }

    static void add_baseline(CLI::App& command, auto& file, bool& is_updated) {
        add_path(command, "--baseline", file, "FILE", "Only findings that are not in this file fail");
        command.add_flag("--update-baseline", is_updated,
                         "Accept all findings, and write them to the baseline");
    }

    void add_check() {
        CLI::App& command =
            add("check", "Prove a kernel's launch safe, or name the work-item at fault", check, check_,
                "  pixvet check kernels --strict\n"
                "  pixvet check copy.cl --size 100x70 --local 16,16\n"
                "  pixvet check lut.cl --size 640x480 --pixel r8 --arg width=640 --buffer table=1024",
                "text|json|sarif");
        command
            .add_option("FILE", check_.files,
                        "OpenCL C sources, folders of them, or - for the standard input; the default is .")
            ->type_name("");
        command.add_option("--stdin-name", check_.stdin_name, "The file that the standard input stands for")
            ->type_name("FILE");
        command.add_option("--kernel", check_.options.kernel, "Only this kernel")->type_name("NAME");
        add_repeated(command, "-I", check_.options.include_folders, "DIR", "Look for includes here too");
        add_repeated(command, "-D", check_.options.defines, "NAME[=VALUE]", "Define a macro");
        add_repeated(command, "--include", check_.options.preludes, "FILE",
                     "Include this before each source; -include works too");
        command.add_option("--std", check_.options.standard, "The version of OpenCL C; the default is CL1.2")
            ->type_name("CL1.1|CL1.2|CL2.0|CL3.0");
        add_repeated(command, "--build-options", check_.options.build_options, "TEXT",
                     "As a host passes them to clBuildProgram; once, or once for FILE and for each --link");
        add_repeated(command, "--link", check_.options.linked, "FILE", "A source that FILE is linked with");
        command.add_flag("--strict", check_.options.strict,
                         "Exit with 1 for a warning too, or for a requirement that no contract states");
        add_baseline(command, check_.options.baseline, check_.options.update_baseline);
        command.add_flag("--layout", check_.options.layout,
                         "Print each struct argument's offsets, and a host declaration");
        command
            .add_option("--device", check_.options.device,
                        "Check against this device's limits and macros too")
            ->type_name("DEVICE");
        command.option_defaults()->group("The launch (what is left out may have any value)");
        add_launch_flags(command, check_.options.launch);
    }

    void add_watch() {
        CLI::App& command =
            add("watch", "Run any OpenCL program, and check each of its launches", watch, watch_,
                "  pixvet watch -- python3 script.py\n"
                "  pixvet watch --block --capture faults -o report.sarif -- ./program --its-flag",
                "text|json|sarif");
        command.positionals_at_end();
        command.add_option("COMMAND", watch_.command, "The program and its arguments, after --")
            ->required()
            ->type_name("");
        add_path(command, "-o,--output", watch_.output, "FILE",
                 "Write the report here too. A name that ends in .json or .sarif chooses the format", true);
        command.add_flag("--block", watch_.block, "Fail an unsafe launch with CL_INVALID_OPERATION");
        command.add_flag("--guard", watch_.guard,
                         "Run an unproven launch with a test around each doubtful access");
        add_path(command, "--record", watch_.record, "DIR",
                 "Save each distinct launch with its data, as DIR/suite.toml for 'pixvet test'");
        add_repeated(command, "--kernel", watch_.kernels, "NAME",
                     "Record only these kernels; * and ? are wildcards");
        add_parsed(command, "--record-limit", "SIZE", "The most data to record; the default is 1G",
                   [this](const std::string& text) { watch_.record_limit = parse_memory(text); });
        for (const char* flag : {"--kernel", "--record-limit"}) command.get_option(flag)->needs("--record");
        add_path(command, "--capture", watch_.capture, "DIR",
                 "Save each faulty launch's source, with the 'pixvet check' command that shows the fault");
        command.add_flag("--strict", watch_.strict,
                         "Exit with 1 for a warning or a launch that is not checked too, or if none is seen");
        add_baseline(command, watch_.baseline, watch_.update_baseline);
    }

    void add_verify() {
        CLI::App& command =
            add("verify", "Compare filters with OpenCV over awkward sizes, formats and parameters", verify,
                verify_, "  pixvet verify\n  pixvet verify sobel gaussian=sigma=7 --device cpu");
        command
            .add_option("FILTER", verify_.filters, "A name, or a filter with its values; the default is all")
            ->type_name("");
        CLI::Option* against =
            command
                .add_option("--against", verify_.options.against,
                            "Compare each chain as a whole with this one, and not with OpenCV")
                ->type_name("CHAIN")
                ->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
        command
            .add_option("--tolerance", verify_.options.tolerance,
                        "Of that comparison, as a fraction of white")
            ->type_name("NUMBER")
            ->capture_default_str()
            ->needs(against);
        command.add_flag("--full", verify_.options.full,
                         "Try every combination, and not a sample of all pairs");
        command.add_option("--seed", verify_.options.seed, "Chooses the sample")
            ->type_name("NUMBER")
            ->capture_default_str();
        command.add_option("--save", verify_.save, "The folder for the images of a failure")
            ->type_name("DIR")
            ->capture_default_str();
        add_plugins(command, verify_);
        add_device(command, verify_);
        add_timeout(command, verify_);
    }

    static void add_path(CLI::App& command, const char* flag, auto& path, const char* form, const char* help,
                         bool takes_stream = false) {
        add_parsed(command, flag, form, help, [&path, takes_stream](const std::string& text) {
            if (text.empty()) throw InputError("it is empty");
            if (text == "-" && !takes_stream)
                throw InputError("it cannot go to the standard output: name a file or folder");
            path = text;
        });
    }

    static void add_reports(CLI::App& command, ReportOptions& options) {
        add_path(command, "--report", options.html, "DIR", "Write an HTML report into this folder");
        add_path(command, "--junit", options.junit, "FILE", "Write JUnit XML");
    }

    void add_compare() {
        CLI::App& command = add("compare", "Compare two images, or two folders of them", compare, compare_,
                                "  pixvet compare old.png new.png --diff heat.png\n"
                                "  pixvet compare golden/ out/ --max-diff 1 --report report/");
        command.add_option("EXPECTED", compare_.expected, "An image or a folder")->required()->type_name("");
        command.add_option("ACTUAL", compare_.actual, "Another")->required()->type_name("");
        add_path(command, "--diff", compare_.options.diff, "FILE",
                 "Write a heat map; for folders, one for each failure into this folder");
        add_read_flags(command, compare_.options.max_pixels);
        add_reports(command, compare_.options.reports);
        command.option_defaults()->group("What passes (with no limit, only equal images)");
        for (const ThresholdDescription& limit : all_thresholds()) {
            const std::string flag = "--" + replace_all(std::string(limit.name), "_", "-");
            const auto set = [this, flag, &limit](const std::string& text) {
                const std::optional<double> number = parse_number<double>(text);
                const std::string why =
                    number ? limit.complaint(*number) : "takes a number, and not '" + text + "'";
                if (!why.empty()) throw InputError(fmt::format("{} {}", flag, why));
                compare_.options.thresholds.*limit.value = number;
            };
            command.add_option_function<std::string>(flag, set, std::string(limit.help))->type_name("NUMBER");
        }
        const auto ignore = [this](const std::vector<std::string>& texts) {
            for (const std::string& text : texts)
                compare_.options.thresholds.ignore.push_back(parse_region(text));
        };
        command.add_option_function<std::vector<std::string>>("--ignore", ignore, "Leave this region out")
            ->type_name("X,Y,W,H")
            ->allow_extra_args(false);
        add_path(command, "--mask", compare_.options.mask, "FILE",
                 "Leave out the pixels where this image is not black", true);
    }

    void add_test() {
        CLI::App& command =
            add("test", "Run a regression suite", test, test_,
                "  pixvet test suite.toml --report report/\n"
                "  pixvet test suite.toml --case 'edges*' --update\n\n"
                "A suite, whose pictures --update records:\n"
                "  [[case]]\n  name = \"edges\"\n  input = \"photos/*.jpg\"\n  chain = \"gray,sobel\"\n"
                "  reference = \"golden/{name}.png\"\n  max_diff = 1");
        command.add_option("SUITE", test_.suite, "A TOML file of cases")->required()->type_name("");
        add_repeated(command, "--case", test_.options.cases, "NAME",
                     "Only the cases of this name, which may have * and ?");
        command.add_flag("--update", test_.options.update, "Write the references that are missing or fail");
        add_shard(command, test_.options.shard);
        add_read_flags(command, test_.options.max_pixels);
        add_reports(command, test_.options.reports);
        add_device(command, test_);
        add_timeout(command, test_);
        add_plugins(command, test_);
    }

    void add_bench() {
        CLI::App& command = add("bench", "Time filters beside a device copy and OpenCV", bench, bench_,
                                "  pixvet bench\n  pixvet bench -f gaussian=2 --size 1920x1080 --pixel rgb8");
        add_repeated(command, "-f,--filters", bench_.chains, "CHAIN",
                     "A chain to time; the default is a standard set");
        command.add_flag("--all", bench_.all, "Time every filter")->excludes("--filters");
        add_repeated(command, "--pixel", bench_.pixels, "FORMAT",
                     "r, ra, rgb or rgba, then 8, 16 or 32f; the default is rgba8 and r8");
        command.add_option("--size", bench_.size, "The default is 8192x8192 on a GPU, else 3840x2160")
            ->type_name("WxH");
        add_plugins(command, bench_);
        add_device(command, bench_);
        add_timeout(command, bench_);
    }

    void add_listings() {
        CLI::App& command = add("filters", "List the filters, or show one's parameters", filters, filters_,
                                "  pixvet filters\n  pixvet filters gaussian");
        command.add_option("FILTER", filters_.filters, "A filter's name")->type_name("");
        add_plugins(command, filters_);
        add_device(add("devices", "List the OpenCL devices", devices, devices_, "  pixvet devices"),
                   devices_);
    }

    void add_new() {
        add("new", "Create a plugin's project, with a working filter and its test", new_project, new_,
            "  pixvet new vignette")
            .add_option("NAME", new_.folder, "The folder to create, whose name is the filter's")
            ->required()
            ->type_name("");
    }

    CLI::App app_{"pixvet runs chains of OpenCL image filters, and proves each launch safe first.", "pixvet"};
    std::string generated_;
    std::function<Status()> action_;
    const std::vector<std::string>* plugins_ = nullptr;
    RunFlags run_;
    CheckFlags check_;
    WatchFlags watch_;
    VerifyFlags verify_;
    CompareFlags compare_;
    TestFlags test_;
    FilterFlags filters_;
    BenchFlags bench_;
    CommonFlags devices_;
    NewFlags new_;
};

}  // namespace

Status execute(int argc, char** argv) {
    return CommandLine().execute(argc, argv);
}

}  // namespace pixvet::cli
