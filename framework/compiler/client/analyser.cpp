#include "compiler/client/analyser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>
#include <utility>

#include "check/model/builder.hpp"
#include "check/standard.hpp"
#include "compiler/client/failure.hpp"
#include "compiler/client/protocol.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

thread_local Analyser::OneHelper* one_helper = nullptr;

CompilerAccident accident_of(const Source& source) {
    std::string options = "--std " + standard_name(source.standard);
    for (const std::string& folder : source.include_folders) options += " -I " + folder;
    for (const std::string& define : source.defines) options += " -D " + define;
    return {.compiler = "Clang, in pixvet-helper " PIXVET_VERSION ",",
            .file = source.name,
            .options = options,
            .source = source.text,
            .advice =
                "look for very deep nesting or macros that expand without bound, and check one kernel at a "
                "time with --kernel. If the source is ordinary, report it to pixvet with its includes"};
}

}  // namespace

std::string hash_of_file(const fs::path& path) {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) return {};
    if (!fs::is_regular_file(path, ignored)) return "no plain file";
    try {
        return hash_of(read_file(path, Source::most_bytes));
    } catch (const InputError&) {
        return "unreadable";
    }
}

bool is_current(const Program& program) {
    return std::ranges::all_of(program.dependencies,
                               [](const Dependency& file) { return hash_of_file(file.path) == file.hash; });
}

Analyser::Analyser(Cache cache) : Analyser(std::move(cache), program_folder() / "pixvet-helper") {}

Analyser::Analyser(Cache cache, fs::path helper) : cache_(std::move(cache)), helper_(std::move(helper)) {}

Analyser::OneHelper::OneHelper(const Analyser& analyser)
    : analyser_(analyser), process_({analyser.helper_, "each"}), outer_(std::exchange(one_helper, this)) {}

Analyser::OneHelper::~OneHelper() {
    one_helper = outer_;
}

ProcessResult Analyser::run_job(const std::string& job, std::string_view request,
                                const HelperLimits& limits) {
    ++known_->helper_runs;
    if (one_helper == nullptr || &one_helper->analyser_ != this) return limits.run({helper_, job}, request);
    return one_helper->process_.run(job, request, limits.time, limits.mebibytes << 20);
}

/// Any other build of the helper may give another result.
std::string Analyser::key(std::string_view job, std::string_view request) const {
    std::error_code error;
    const auto bytes = fs::file_size(helper_, error);
    const auto changed = fs::last_write_time(helper_, error).time_since_epoch().count();
    if (error)
        throw SystemError(fmt::format("cannot find '{}', which checks kernels: {}; it belongs beside pixvet",
                                      helper_.string(), error.message()));
    return fmt::format("{} {} {} {} {}", PIXVET_VERSION, bytes, changed, job, request);
}

std::shared_ptr<const Program> Analyser::analyse(const Source& source) {
    const std::string request = pack(source);
    const std::string entry = key("analyse", request);
    if (const auto cached = cache_.find(entry)) {
        auto program = std::make_shared<const Program>(unpack<Program>(*cached));
        if (is_current(*program)) return program;
    }
    const HelperLimits limits = HelperLimits::of_user();
    const ProcessResult result = run_job("analyse", request, limits);
    if (!result.succeeded()) {
        if (!result.timed_out && !result.out_of_memory)
            throw report_accident(accident_of(source), result, limits);
        return std::make_shared<const Program>(analyse_signatures(source, limits.excess(result)));
    }
    auto program = std::make_shared<const Program>(unpack<Program>(result.output));
    if (program->compiles) cache_.store(entry, result.output);
    return program;
}

/// For a source that is too much to analyse: each kernel is one piece that is not modelled.
Program Analyser::analyse_signatures(Source source, const std::string& excess) {
    source.kernel = "no kernel";
    const HelperLimits limits = HelperLimits::of_user();
    const ProcessResult result = run_job("analyse", pack(source), limits);
    if (!result.succeeded()) throw report_accident(accident_of(source), result, limits);
    auto program = unpack<Program>(result.output);
    for (Summary& summary : program.kernels) {
        summary.asks_range = true;
        summary.unmodelled.push_back(
            {{.where = summary.signature.where, .reach = Builder(summary.terms).boolean(true)},
             fmt::format("code that takes {} to analyse", excess)});
    }
    return program;
}

std::string Analyser::ask(const std::string& job, const std::string& request, const Source& blamed) {
    const std::string entry = key(job, request);
    return known_->replies.get(hash_of(entry), [&] {
        if (const auto cached = cache_.find(entry)) return *cached;
        const HelperLimits limits = HelperLimits::of_user();
        const ProcessResult result = run_job(job, request, limits);
        if (!result.succeeded()) throw report_accident(accident_of(blamed), result, limits);
        cache_.store(entry, result.output);
        return result.output;
    });
}

Rewritten Analyser::rewrite(const RewriteRequest& request) {
    return unpack<Rewritten>(ask("rewrite", pack(request), request.source));
}

Survey Analyser::survey(const LoweringRequest& request) {
    return unpack<Survey>(ask("survey", pack(request), request.parts.back().source));
}

Lowered Analyser::lower(const LoweringRequest& request) {
    return unpack<Lowered>(ask("lower", pack(request), request.parts.back().source));
}

std::optional<std::string> Analyser::find_note(std::string_view subject) const {
    const std::string entry = key("note", subject);
    return known_->notes.get(hash_of(entry), [&] { return cache_.find(entry); });
}

void Analyser::store_note(std::string_view subject, const std::string& text) {
    const std::string entry = key("note", subject);
    known_->notes.get(
        hash_of(entry), [&] { return std::optional(text); }, [](const auto&) { return false; });
    cache_.store(entry, text);
}

Solver Analyser::solver() {
    return [this](const std::vector<Formula>& formulas) {
        const std::string request = pack(formulas);
        const std::string entry = key("solve", request);
        if (const auto cached = cache_.find(entry)) return unpack<std::vector<Solution>>(*cached);
        const ProcessResult result = run_job("solve", request, HelperLimits::of_user());
        if (!result.succeeded()) return std::vector<Solution>(formulas.size());
        cache_.store(entry, result.output);
        return unpack<std::vector<Solution>>(result.output);
    };
}

}  // namespace pixvet
