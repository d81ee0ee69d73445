#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "check/build_options.hpp"
#include "check/standard.hpp"
#include "check_results.hpp"
#include "commands.hpp"
#include "device/device.hpp"
#include "jobs/json.hpp"
#include "runtime/runner.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

int standard_of(const CheckOptions& options) {
    try {
        return options.standard.empty() ? Source{}.standard : parse_standard(options.standard);
    } catch (const InputError& error) {
        throw InputError(fmt::format("--std {}: {}", options.standard, error.what()));
    }
}

/// Checks files together. One that fails is reported, and does not stop the others.
class Inspection {
public:
    explicit Inspection(const CheckOptions& options) : options_(options), standard_(standard_of(options)) {
        if (!options.device.empty()) runner_.emplace(choose_device(list_devices(), options.device));
    }

    Status run() {
        std::vector<Source> sources;
        for (const std::string& name : options_.files) {
            Source& source = sources.emplace_back(source_named(name, 0));
            for (const std::string& unit : options_.linked)
                source.linked.push_back(source_named(unit, source.linked.size() + 1));
            CheckedFile& file = results_.emplace_back(CheckedFile{name});
            attempt(file, [&] {
                source.text = read_file(name, Source::most_bytes);
                for (Source& unit : source.linked) unit.text = read_file(unit.name, Source::most_bytes);
                file.program = analyser_.analyse(source);
            });
        }
        for (const CheckedFile& file : results_)
            for (const Summary* kernel : kernels_of(file))
                for (const Parameter& parameter : kernel->signature.parameters)
                    parameters_.insert(parameter.name);
        require_a_kernel();
        for (std::size_t i = 0; i < sources.size(); ++i) judge(sources[i], results_[i]);

        if (std::ranges::all_of(results_, [](const CheckedFile& file) { return file.reports.empty(); }))
            return status_;
        if (options_.format == "sarif")
            print_json(sarif_of(results_));
        else if (options_.json())
            print_as_json(results_, options_.layout, status_ == fine);
        else
            print_as_text(results_, options_.layout);
        return status_;
    }

private:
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
            file.error = error.what();
            file.program = nullptr;
            status_ = worse(status_, report_error(error));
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
        for (const CheckedFile& file : results_) {
            if (!file.program || !kernels_of(file).empty()) return;
            for (const Summary& summary : file.program->kernels) names.push_back(summary.signature.name);
        }
        throw InputError(fmt::format("{} has no kernel '{}': {}",
                                     results_.size() == 1 ? "'" + results_[0].name + "'" : "the set of files",
                                     options_.kernel, suggest(options_.kernel, names, "kernels")));
    }

    void judge(const Source& source, CheckedFile& file) {
        for (const Summary* kernel : kernels_of(file)) {
            const Signature& signature = kernel->signature;
            Launch launch = file.program->compiles ? launch_for(options_.launch, signature) : Launch{};
            // An argument that only some of the kernels have is for those.
            std::erase_if(launch.arguments, [&](const auto& argument) {
                return signature.find(argument.first) == nullptr && parameters_.contains(argument.first);
            });
            if (runner_ && file.program->compiles)
                attempt(file, [&] { launch.device = limits_for(source, signature.name); });
            if (!file.program) return;
            const Checker checker(file.program, *kernel, analyser_.solver());
            const Report& report = file.reports.emplace_back(launch.range ? checker.check(launch)
                                                                          : checker.check_all_sizes(launch));
            const auto fails = [&](const Diagnostic& d) {
                return d.severity() == Severity::error ||
                       (options_.strict && d.severity() == Severity::warning);
            };
            if (std::ranges::any_of(report.diagnostics, fails)) status_ = worse(status_, fault);
        }
    }

    const CheckOptions& options_;
    int standard_;
    std::optional<Runner> runner_;
    Analyser analyser_;
    std::set<std::string> parameters_;  // of all the kernels to check
    CheckResults results_;
    Status status_ = fine;
};

}  // namespace

Status check(const CheckOptions& options) {
    for (const std::string& define : options.defines)
        if (define.find_first_of("\r\n") != std::string::npos) throw InputError("-D takes one line");
    if (options.layout && options.format == "sarif") throw InputError("--layout needs --format text or json");
    if (const std::size_t count = options.build_options.size();
        count > 1 && count != options.linked.size() + 1)
        throw InputError("give --build-options once, or once for the file and once for each --link");
    return Inspection(options).run();
}

}  // namespace pixvet::cli
