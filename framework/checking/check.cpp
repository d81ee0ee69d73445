#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "check/build_options.hpp"
#include "check/standard.hpp"
#include "checking/json.hpp"
#include "checking/launch_text.hpp"
#include "checking/structs.hpp"
#include "device/device.hpp"
#include "runtime/runner.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

int standard_of(const CheckOptions& options) {
    try {
        return options.standard.empty() ? Source{}.standard : parse_standard(options.standard);
    } catch (const InputError& error) {
        throw InputError(fmt::format("--std {}: {}", options.standard, error.what()));
    }
}

void require_usable_options(const CheckOptions& options) {
    for (const std::string& define : options.defines)
        if (define.find_first_of("\r\n") != std::string::npos) throw InputError("-D takes one line");
    if (const std::size_t count = options.build_options.size();
        count > 1 && count != options.linked.size() + 1)
        throw InputError("give --build-options once, or once for the file and once for each --link");
}

/// Checks files together. One that fails is reported, and does not stop the others.
class FileChecker {
public:
    explicit FileChecker(const CheckOptions& options) : options_(options), standard_(standard_of(options)) {
        require_usable_options(options);
        if (!options.device.empty()) runner_.emplace(choose_device(list_devices(), options.device));
        if (options.layout) result_.structs.emplace();
    }

    /// The file is read unless it has a `text`.
    void add(const std::string& name, const std::string* text) {
        CheckedFile& file = files_.emplace_back(CheckedFile{source_named(name, 0)});
        Source& source = file.source;
        for (const std::string& unit : options_.linked)
            source.linked.push_back(source_named(unit, source.linked.size() + 1));
        attempt(file, [&] {
            source.text = text != nullptr ? *text : read_file(name, Source::most_bytes);
            for (Source& unit : source.linked) unit.text = read_file(unit.name, Source::most_bytes);
            file.program = analyser_.analyse(source);
        });
        for (const Summary* kernel : kernels_of(file))
            for (const Parameter& parameter : kernel->signature.parameters)
                parameters_.insert(parameter.name);
    }

    CheckResult finish() && {
        require_a_kernel();
        for (CheckedFile& file : files_) judge(file);
        const auto fails = [&](const Diagnostic& d) {
            return d.severity() == Severity::error || (options_.strict && d.severity() == Severity::warning);
        };
        result_.passed =
            result_.errors.empty() && std::ranges::none_of(result_.kernels, [&](const KernelResult& kernel) {
                return std::ranges::any_of(kernel.diagnostics, fails);
            });
        return std::move(result_);
    }

private:
    struct CheckedFile {
        Source source;
        std::shared_ptr<const Program> program;  ///< null if there is an error
    };

    /// `place` is 0 for a file to check, and counts the files that are linked with it.
    Source source_named(const std::string& name, std::size_t place) const {
        Source source{.name = name,
                      .include_folders = options_.include_folders,
                      .defines = options_.defines,
                      .standard = standard_,
                      .kernel = options_.kernel,
                      .host_build = HostBuild{}};
        if (!options_.standard.empty()) set_standard(standard_, source);
        const std::vector<std::string>& builds = options_.build_options;
        if (!builds.empty()) apply_build_options(builds[std::min(place, builds.size() - 1)], source);
        source.dialect = runner_ ? runner_->device_info().dialect : plain_dialect(source.standard);
        return source;
    }

    /// A program of several sources is not built, so a kernel's own limit on its work-groups is not known.
    DeviceLimits limits_for(const Source& source, const std::string& kernel) {
        return source.linked.empty() ? runner_->ready(source, kernel).limits : runner_->device().limits();
    }

    template <class Work>
    void attempt(CheckedFile& file, Work work) {
        try {
            work();
        } catch (const Error& error) {
            result_.errors.push_back({file.source.name, error.what(), std::current_exception()});
            file.program = nullptr;
        }
    }

    /// A file that does not compile may hold the wanted kernel unseen, so its errors count.
    std::vector<const Summary*> kernels_of(const CheckedFile& file) const {
        std::vector<const Summary*> chosen;
        if (!file.program) return chosen;
        for (const Summary& summary : file.program->kernels)
            if (options_.kernel.empty() || summary.signature.name == options_.kernel)
                chosen.push_back(&summary);
        if (chosen.empty() && !file.program->compiles) chosen.push_back(&file.program->kernels.front());
        return chosen;
    }

    void require_a_kernel() const {
        std::vector<std::string> names;
        for (const CheckedFile& file : files_) {
            if (!file.program || !kernels_of(file).empty()) return;
            for (const Summary& summary : file.program->kernels) names.push_back(summary.signature.name);
        }
        throw InputError(
            fmt::format("{} has no kernel '{}': {}",
                        files_.size() == 1 ? "'" + files_[0].source.name + "'" : "the set of files",
                        options_.kernel, suggest(options_.kernel, names, "kernels")));
    }

    void judge(CheckedFile& file) {
        const std::size_t first = result_.kernels.size();
        for (const Summary* kernel : kernels_of(file)) {
            const Signature& signature = kernel->signature;
            Launch launch = file.program->compiles ? launch_for(options_.launch, signature) : Launch{};
            // An argument that only some of the kernels have is for those.
            std::erase_if(launch.arguments, [&](const auto& argument) {
                return signature.find(argument.first) == nullptr && parameters_.contains(argument.first);
            });
            if (runner_ && file.program->compiles)
                attempt(file, [&] { launch.device = limits_for(file.source, signature.name); });
            if (!file.program) return;
            const Checker checker(file.program, *kernel, analyser_.solver());
            result_.kernels.push_back(kernel_result(
                launch.range ? checker.check(launch) : checker.check_all_sizes(launch), file.source.name));
        }
        if (result_.structs && file.program)
            std::ranges::move(describe_structs(*file.program, std::span(result_.kernels).subspan(first)),
                              std::back_inserter(*result_.structs));
    }

    const CheckOptions& options_;
    int standard_;
    std::optional<Runner> runner_;
    Analyser analyser_;
    std::set<std::string> parameters_;  // of all the kernels to check
    std::vector<CheckedFile> files_;
    CheckResult result_;
};

}  // namespace

CheckResult check_files(const std::vector<std::string>& files, const CheckOptions& options) {
    if (files.empty()) throw InputError("there is no file to check");
    FileChecker checker(options);
    for (const std::string& file : files) checker.add(file, nullptr);
    return std::move(checker).finish();
}

CheckResult check_source(const std::string& text, const CheckOptions& options, const std::string& name) {
    if (text.size() > Source::most_bytes)
        throw InputError(fmt::format("'{}' is over the limit of {} bytes", name, Source::most_bytes));
    FileChecker checker(options);
    checker.add(name, &text);
    return std::move(checker).finish();
}

}  // namespace pixvet
