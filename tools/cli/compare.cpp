#include <fmt/core.h>

#include <pixvet/error.hpp>
#include <set>

#include "compare/metrics/folders.hpp"
#include "compare/metrics/heat_map.hpp"
#include "compare/metrics/pictures.hpp"
#include "compare/metrics/thresholds.hpp"
#include "compare/report/json.hpp"
#include "image/codec.hpp"
#include "jobs/json.hpp"
#include "reporter.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

namespace fs = std::filesystem;

Region parse_region(const std::string& text) {
    std::vector<int> numbers;
    const std::vector<std::string_view> words = split(text, ",");
    for (const std::string_view word : words)
        if (const std::optional<int> number = parse_number<int>(word)) numbers.push_back(*number);
    if (words.size() != 4 || numbers.size() != 4)
        throw InputError(fmt::format("--ignore takes X,Y,W,H, four whole numbers, and not '{}'", text));
    const Region region{numbers[0], numbers[1], numbers[2], numbers[3]};
    if (const std::string why = complaint_about(region); !why.empty())
        throw InputError(fmt::format("--ignore {}: {}", text, why));
    return region;
}

std::string copy_command(const CaseResult& result) {
    const bool can_copy = lower_case(fs::path(result.expected).extension().string()) ==
                          lower_case(fs::path(result.actual).extension().string());
    return can_copy ? "cp " + path_for_shell(result.actual) + " " + path_for_shell(result.expected) : "";
}

void judge_case(CaseResult& result, CaseImages& images, const ReadOptions& limits) {
    FileReader expected(result.expected, limits);
    FileReader actual(result.actual, limits);
    const PictureTally tally = compare_files(expected, actual, images.thresholds);
    result.comparison = tally.comparison();
    images.expected = tally.rasters().expected;
    images.actual = tally.rasters().actual;
    if (result.comparison.passed()) return;
    result.outcome = CaseResult::failed;
    result.accept = copy_command(result);
}

void save_heat_map(const fs::path& file, CaseResult& result, const CaseImages& images) {
    if (!result.comparison.metrics) {
        result.comparison.notes.emplace_back("images of different sizes, types or bands have no heat map");
        return;
    }
    make_folders_for(file);
    save_image(file, heat_map(ImagePair(*images.expected, *images.actual, images.thresholds),
                              images.thresholds.max_diff.value_or(0)));
}

/// Only a pair that fails has one.
void refresh_heat_map(const fs::path& file, CaseResult& result, const CaseImages& images) {
    std::error_code ignored;
    if (!result.is_bad() || !result.comparison.metrics) fs::remove(file, ignored);
    if (result.is_bad()) save_heat_map(file, result, images);
}

void compare_two_files(const CompareOptions& options, const Thresholds& thresholds, Reporter& reporter) {
    if (options.diff) codec_to_write(*options.diff);
    const Stopwatch stopwatch;
    CaseResult outcome{.name = options.actual, .expected = options.expected, .actual = options.actual};
    CaseImages pair{.thresholds = thresholds};
    judge_case(outcome, pair, options.read);
    if (options.diff) save_heat_map(*options.diff, outcome, pair);
    outcome.seconds = stopwatch.milliseconds() / 1000;

    reporter.add(outcome.name, [&](CaseResult& result, CaseImages& images) {
        result = outcome;
        images = std::move(pair);
    });
    if (options.json()) print_json(json_of(reporter.run().cases[0]));
}

/// A broken link is one, which cannot be read.
bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored)) && !fs::is_directory(path, ignored);
}

void compare_folders(const CompareOptions& options, const Thresholds& thresholds, Reporter& reporter) {
    const std::set<fs::path> names = pictures_in_either(options.expected, options.actual);
    if (names.empty())
        throw InputError(
            fmt::format("neither '{}' nor '{}' holds an image", options.expected, options.actual));

    reporter.expect(names.size());
    for (const fs::path& name : names) {
        reporter.add(name, [&](CaseResult& result, CaseImages& images) {
            result.expected = options.expected / name;
            result.actual = options.actual / name;
            images.thresholds = thresholds;
            const bool is_new = !is_file(result.expected);
            if (!is_new && is_file(result.actual)) {
                judge_case(result, images, options.read);
                if (options.diff) refresh_heat_map((*options.diff / name) += ".png", result, images);
                return;
            }
            result.outcome = CaseResult::failed;
            result.message = fmt::format("'{}' is missing", is_new ? result.expected : result.actual);
            (is_new ? images.actual : images.expected) =
                FileReader(is_new ? result.actual : result.expected, options.read).load();
        });
    }
    reporter.print_summary();
}

void protect_inputs(const CompareOptions& options) {
    for (const auto& output : {options.diff, options.junit, options.report})
        for (const auto& input :
             {std::optional(options.expected), std::optional(options.actual), options.mask})
            if (output && input && stays_below(identity_of(*output).lexically_relative(identity_of(*input))))
                throw InputError(fmt::format("cannot write '{}': that would change '{}', which is compared",
                                             *output, *input));
}

void compare_either(const CompareOptions& options, Reporter& reporter) {
    Thresholds thresholds = options.limits;
    for (const std::string& region : options.ignore) thresholds.ignore.push_back(parse_region(region));
    if (options.mask) thresholds.mask = load_file(*options.mask, options.read).image;
    std::error_code ignored;
    const bool are_folders = fs::is_directory(options.expected, ignored);
    if (are_folders == fs::is_directory(options.actual, ignored))
        return are_folders ? compare_folders(options, thresholds, reporter)
                           : compare_two_files(options, thresholds, reporter);
    const std::string& other = are_folders ? options.actual : options.expected;
    throw InputError(fs::exists(other, ignored)
                         ? fmt::format("'{}' is a file, and the other a folder: give two of a kind", other)
                         : fmt::format("there is no folder '{}'", other));
}

}  // namespace

Status compare(const CompareOptions& options) {
    protect_inputs(options);
    return Reporter::around(options, options.expected + " against " + options.actual,
                            [&](Reporter& reporter) { compare_either(options, reporter); });
}

}  // namespace pixvet::cli
