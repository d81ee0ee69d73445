#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "check/build_options.hpp"
#include "check/standard.hpp"
#include "checking/baseline.hpp"
#include "checking/json.hpp"
#include "checking/launch_text.hpp"
#include "checking/structs.hpp"
#include "device/device.hpp"
#include "project/project.hpp"
#include "runtime/runner.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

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

Diagnostic missing_contract(const Report& report, const Signature& signature) {
    Diagnostic found{Rule::missing_contract, signature.where,
                     fmt::format("the proof of '{}' requires what no contract states", signature.name),
                     "if the host ensures that, put these lines before the kernel"};
    for (const std::string& requirement : report.requirements)
        found.notes.push_back("// pixvet: require " + requirement);
    return found;
}

/// Only warnings can be switched.
void switch_rules(const std::map<Rule, RuleSwitch>& rules, std::vector<Diagnostic>& diagnostics) {
    const auto is_set_to = [&](const Diagnostic& one, RuleSwitch level) {
        return one.severity() == Severity::warning && rules.contains(one.rule) && rules.at(one.rule) == level;
    };
    std::erase_if(diagnostics, [&](const Diagnostic& one) { return is_set_to(one, RuleSwitch::off); });
    for (Diagnostic& one : diagnostics)
        if (is_set_to(one, RuleSwitch::error)) one.level = Severity::error;
}

/// Checks files together, on all cores. One that fails is reported, and does not stop the others.
class FileChecker {
public:
    explicit FileChecker(const CheckOptions& options) : options_(options), standard_(standard_of(options)) {
        require_usable_options(options);
        if (!options.device.empty()) runner_.emplace(choose_device(list_devices(), options.device));
        if (options.layout) result_.structs.emplace();
    }

    void add_folder(const fs::path& folder) {
        const Project& project = project_around(folder);
        const std::vector<std::string> names = project.files_below(folder);
        if (names.empty())
            throw InputError(fmt::format("there is no kernel file in '{}' or below it", folder.string()));
        if (identity_of(folder) == identity_of(project.folder()))
            std::ranges::copy(project.contracts(), std::back_inserter(contracts_));
        for (const std::string& name : names) add(name, nullptr, false);
    }

    /// The file is read unless it has a `text`. Unless it `is_named`, it need not have a kernel.
    void add(const std::string& name, const std::string* text, bool is_named = true) {
        const Project& project = project_around(fs::path(name).parent_path());
        FileSettings settings = project.settings_of(name);
        if (settings.variants.empty()) settings.variants.emplace_back();
        for (const std::string& variant : settings.variants) {
            CheckedFile& file =
                files_.emplace_back(CheckedFile{source_named(name, 0, settings, variant), variant,
                                                settings.rules, is_named, &baseline_of(project)});
            Source& source = file.source;
            for (const std::string& unit : options_.linked)
                source.linked.push_back(source_named(unit, source.linked.size() + 1, {}, ""));
            attempt(file, [&] {
                source.text = text != nullptr ? *text : read_file(name, Source::most_bytes);
                for (Source& unit : source.linked) unit.text = read_file(unit.name, Source::most_bytes);
            });
        }
    }

    CheckResult finish() && {
        in_parallel(static_cast<int>(files_.size()), [&](int i) {
            CheckedFile& file = files_[i];
            if (!file.error) attempt(file, [&] { file.program = analyser_.analyse(file.source); });
        });
        require_a_kernel();
        require_kernels_of_contracts();
        std::vector<Job> jobs = make_jobs();
        in_parallel(static_cast<int>(jobs.size()), [&](int i) { judge(jobs[i]); });

        auto job = jobs.begin();
        for (const CheckedFile& file : files_) {
            const std::size_t first = result_.kernels.size();
            for (; job != jobs.end() && job->file == &file; ++job) {
                for (Diagnostic& found : job->result.diagnostics)
                    file.baseline->mark(file.source.name, job->result.name, found);
                result_.kernels.push_back(std::move(job->result));
            }
            if (file.error) result_.errors.push_back(*file.error);
            if (result_.structs && !file.error)
                std::ranges::move(describe_structs(*file.program, std::span(result_.kernels).subspan(first)),
                                  std::back_inserter(*result_.structs));
        }
        for (const auto& [path, baseline] : baselines_) save(baseline);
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
    /// One variant of a file.
    struct CheckedFile {
        Source source;
        std::string variant;
        std::map<Rule, RuleSwitch> rules;
        bool is_named = true;
        Baseline* baseline = nullptr;
        std::shared_ptr<const Program> program;  ///< null if it could not be analysed
        std::optional<FileError> error;
    };
    struct Job {
        const CheckedFile* file = nullptr;
        const Summary* kernel = nullptr;
        Launch launch;
        KernelResult result;
    };

    const Project& project_around(const fs::path& folder) {
        if (!projects_.contains(folder)) projects_.emplace(folder, Project::around(folder));
        return projects_.at(folder);
    }

    Baseline& baseline_of(const Project& project) {
        const std::optional<fs::path> file =
            options_.baseline.empty() ? project.baseline() : fs::path(options_.baseline);
        return baselines_.try_emplace(file ? identity_of(*file) : "", file, options_.update_baseline)
            .first->second;
    }

    /// `place` is 0 for a file to check, and counts the files that are linked with it.
    Source source_named(const std::string& name, std::size_t place, const FileSettings& settings,
                        const std::string& variant) const {
        Source source{.name = name,
                      .include_folders = options_.include_folders,
                      .kernel = options_.kernel,
                      .host_build = HostBuild{}};
        settings.apply(variant, source);
        std::ranges::copy(options_.defines, std::back_inserter(source.defines));
        std::ranges::copy(options_.preludes, std::back_inserter(source.preludes));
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
    static void attempt(CheckedFile& file, Work work) {
        try {
            work();
        } catch (const Error& error) {
            file.error = {file.source.name, error.what(), std::current_exception()};
        }
    }

    /// A file that does not compile may hold the wanted kernel unseen, so its errors count.
    std::vector<const Summary*> kernels_of(const CheckedFile& file) const {
        std::vector<const Summary*> chosen;
        if (!file.program || (file.program->has_no_kernel && !file.is_named)) return chosen;
        for (const Summary& summary : file.program->kernels)
            if (options_.kernel.empty() || summary.signature.name == options_.kernel)
                chosen.push_back(&summary);
        if (chosen.empty() && !file.program->compiles) chosen.push_back(&file.program->kernels.front());
        return chosen;
    }

    std::vector<std::string> kernel_names() const {
        std::vector<std::string> names;
        for (const CheckedFile& file : files_)
            for (const Summary& summary : file.program->kernels)
                if (!summary.signature.name.empty()) names.push_back(summary.signature.name);
        return names;
    }

    void require_a_kernel() const {
        if (std::ranges::any_of(
                files_, [&](const CheckedFile& file) { return !file.program || !kernels_of(file).empty(); }))
            return;
        if (options_.kernel.empty()) throw InputError("no file has a kernel");
        throw InputError(
            fmt::format("{} has no kernel '{}': {}",
                        files_.size() == 1 ? "'" + files_[0].source.name + "'" : "the set of files",
                        options_.kernel, suggest(options_.kernel, kernel_names(), "kernels")));
    }

    void require_kernels_of_contracts() const {
        const auto is_read = [](const CheckedFile& file) {
            return file.program && (file.program->compiles || file.program->has_no_kernel);
        };
        if (contracts_.empty() || !std::ranges::all_of(files_, is_read)) return;
        const std::vector<std::string> names = kernel_names();
        for (const auto& [kernel, text, where] : contracts_)
            if (std::ranges::count(names, kernel) == 0)
                throw InputError(fmt::format("{}:{}: the project has no kernel '{}': {}", where.file,
                                             where.line, kernel, suggest(kernel, names, "kernels")));
    }

    std::vector<Job> make_jobs() {
        std::set<std::string> parameters;
        for (const CheckedFile& file : files_)
            for (const Summary* kernel : kernels_of(file))
                for (const Parameter& parameter : kernel->signature.parameters)
                    parameters.insert(parameter.name);
        std::vector<Job> jobs;
        for (CheckedFile& file : files_) {
            for (const Summary* kernel : kernels_of(file)) {
                const Signature& signature = kernel->signature;
                Launch launch = file.program->compiles ? launch_for(options_.launch, signature) : Launch{};
                // An argument that only some of the kernels have is for those.
                std::erase_if(launch.arguments, [&](const auto& argument) {
                    return signature.find(argument.first) == nullptr && parameters.contains(argument.first);
                });
                if (runner_ && file.program->compiles)
                    attempt(file, [&] { launch.device = limits_for(file.source, signature.name); });
                if (file.error) break;
                jobs.push_back({&file, kernel, std::move(launch)});
            }
        }
        return jobs;
    }

    void judge(Job& job) {
        const CheckedFile& file = *job.file;
        const Checker checker(file.program, *job.kernel, analyser_.solver());
        const Report report =
            job.launch.range ? checker.check(job.launch) : checker.check_all_sizes(job.launch);
        job.result = kernel_result(report, file.source.name);
        job.result.variant = file.variant;
        job.result.compiles = file.program->compiles;
        const auto asked = file.rules.find(Rule::missing_contract);
        if (!report.requirements.empty() && (options_.strict || asked != file.rules.end())) {
            Diagnostic& found =
                job.result.diagnostics.emplace_back(missing_contract(report, job.kernel->signature));
            if (is_suppressed(found, *file.program)) found.level = Severity::note;
        }
        switch_rules(file.rules, job.result.diagnostics);
    }

    /// It drops the entries of files that are gone.
    void save(const Baseline& baseline) const {
        std::set<fs::path> examined;
        for (const CheckedFile& file : files_)
            if (!file.error) examined.insert(identity_of(file.source.name));
        baseline.save([&](const fs::path& source, const std::string& kernel) {
            if (std::error_code ignored; !source.empty() && !fs::exists(source, ignored)) return true;
            return examined.contains(source) && (options_.kernel.empty() || kernel == options_.kernel);
        });
    }

    const CheckOptions& options_;
    int standard_;
    std::optional<Runner> runner_;
    Analyser analyser_;
    std::map<fs::path, Project> projects_;  // by the folder that was asked about
    std::map<fs::path, Baseline> baselines_;
    std::vector<GivenContract> contracts_;  // of the projects that are checked whole
    std::vector<CheckedFile> files_;
    CheckResult result_;
};

}  // namespace

CheckResult check_files(const std::vector<std::string>& files, const CheckOptions& options) {
    if (files.empty()) throw InputError("there is no file to check");
    FileChecker checker(options);
    for (const std::string& file : files)
        if (std::error_code ignored; fs::is_directory(file, ignored))
            checker.add_folder(file);
        else
            checker.add(file, nullptr);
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
