// bench-checker FILE.cl...: what the checker makes of a body of real kernels, with no launch given, and how
// fast.

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "check/checker.hpp"
#include "compiler/client/analyser.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/stopwatch.hpp"

namespace pixvet {
namespace {

struct Share {
    int part = 0;
    int whole = 0;

    void count(bool is_part) {
        part += is_part ? 1 : 0;
        ++whole;
    }
    void print(std::string_view what) const {
        fmt::print("{}: {} of {} ({:.1f}%)\n", what, part, whole, 100.0 * part / std::max(whole, 1));
    }
};

/// Blanks the kernel's first `if (a >= b || c >= d) return;`, and keeps the lines as they were.
bool delete_guard(std::string& text, const Signature& kernel) {
    static const std::regex guard(R"(if\s*\([^;{}]*>=?[^;{}]*\|\|[^;{}]*>=?[^;{}]*\)\s*return;)");
    std::size_t begin = 0;
    for (int line = 1; line < kernel.where.line; ++line) begin = text.find('\n', begin) + 1;
    const std::string body = text.substr(begin, text.find("\n}", begin) - begin);
    std::smatch match;
    if (!std::regex_search(body, match, guard)) return false;
    for (char& c : std::span(text).subspan(begin + match.position(), match.length())) c = c == '\n' ? c : ' ';
    return true;
}

class Census {
public:
    void add(const std::string& file) {
        const Source source{file, read_file(file, Source::most_bytes)};
        const std::shared_ptr<const Program> program = analyser_.analyse(source);
        for (const Summary& summary : program->kernels) {
            const Checker checker(program, summary, analyser_.solver());
            const Report report = checker.check_all_sizes({});
            ++verdicts_[to_string(report.verdict())];
            try_without_guard(source, summary, report);
            time_cold_check(file, report.kernel);
            time_repeated_check(checker);
        }
    }

    void print() {
        for (const auto& [verdict, count] : verdicts_) fmt::print("{}: {} kernels\n", verdict, count);
        caught_.print("deleted guards that give a new finding or requirement");
        for (const auto& [what, times] :
             {std::pair{"cold check, ms", &cold_ms_}, {"repeated check, microseconds", &repeated_us_}}) {
            std::ranges::sort(*times);
            fmt::print("{}: median {:.1f}, 90th percentile {:.1f}, longest {:.1f}\n", what,
                       times->at(times->size() / 2), times->at(times->size() * 9 / 10), times->back());
        }
    }

private:
    void try_without_guard(Source source, const Summary& summary, const Report& before) {
        if (summary.signature.where.file != source.name || !delete_guard(source.text, summary.signature))
            return;
        source.kernel = before.kernel;
        const std::shared_ptr<const Program> program = analyser_.analyse(source);
        const Report after =
            Checker(program, program->kernel(source.kernel), analyser_.solver()).check_all_sizes({});
        const bool is_caught =
            program->compiles &&
            (after.requirements != before.requirements ||
             std::ranges::any_of(after.diagnostics, [&](const Diagnostic& found) {
                 return std::ranges::none_of(before.diagnostics, [&](const Diagnostic& old) {
                     return old.rule == found.rule && old.where.line == found.where.line;
                 });
             }));
        caught_.count(is_caught);
        if (!is_caught) fmt::print(stderr, "no new finding without the guard of {}\n", before.kernel);
    }

    /// The whole program, with a cache that can hold nothing.
    void time_cold_check(const std::string& file, const std::string& kernel) {
        const Stopwatch start;
        const ProcessResult result =
            run_process({"env", "PIXVET_CACHE_DIR=/dev/null", program_folder() / "pixvet", "check", file,
                         "--kernel", kernel},
                        "", std::chrono::minutes(2));
        if (result.signal != 0 || result.status > 1)
            throw SystemError(fmt::format("pixvet {} on {}", result.ending(), kernel));
        cold_ms_.push_back(start.milliseconds());
        if (cold_ms_.back() > 2000) fmt::print(stderr, "{} takes {:.0f} ms\n", kernel, cold_ms_.back());
    }

    /// The launch has every argument, since they are what a repeated check compares.
    void time_repeated_check(const Checker& checker) {
        constexpr int repeats = 200;
        constexpr int side = 16;
        Launch launch{.range = NDRange{.global = {side, side, 1}, .local = Extent{side, side, 1}}};
        for (const Parameter& p : checker.summary().signature.parameters) {
            if (p.kind == Parameter::image)
                launch.arguments[p.name] = ImageArgument{Size{side, side}, PixelFormat{}};
            if (p.kind == Parameter::buffer) launch.arguments[p.name] = BufferArgument{1 << 20};
            if (p.kind == Parameter::number)
                launch.arguments[p.name] =
                    NumberArgument{p.type, std::vector<std::uint64_t>(p.type.lanes, side)};
        }
        checker.check(launch);
        const Stopwatch start;
        for (int i = 0; i < repeats; ++i) checker.check(launch);
        repeated_us_.push_back(1000 * start.milliseconds() / repeats);
    }

    Analyser analyser_;
    std::map<std::string_view, int> verdicts_;
    Share caught_;
    std::vector<double> cold_ms_;
    std::vector<double> repeated_us_;
};

}  // namespace
}  // namespace pixvet

int main(int argc, char** argv) {
    try {
        if (argc < 2) throw pixvet::InputError("usage: bench-checker FILE.cl...");
        pixvet::Census census;
        for (const char* file : std::span(argv + 1, argv + argc)) census.add(file);
        census.print();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
