#include <fmt/core.h>

#include <pixvet/error.hpp>
#include <set>

#include "compare/metrics/folders.hpp"
#include "compare/metrics/heat_map.hpp"
#include "compare/metrics/pictures.hpp"
#include "compare/metrics/thresholds.hpp"
#include "compare/report/reporter.hpp"
#include "image/codec.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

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

/// A broken link is one, which cannot be read.
bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored)) && !fs::is_directory(path, ignored);
}

/// Two files or two folders, and what they are held to.
struct ComparedPaths {
    std::string expected;
    std::string actual;
    Thresholds thresholds;
    ReadOptions read;
    fs::path diff;
};

void compare_two_files(const ComparedPaths& paths, Reporter& reporter) {
    if (!paths.diff.empty()) codec_to_write(paths.diff);
    const Stopwatch stopwatch;
    CaseResult outcome{.name = paths.actual, .expected = paths.expected, .actual = paths.actual};
    CaseImages pair{.thresholds = paths.thresholds};
    judge_case(outcome, pair, paths.read);
    if (!paths.diff.empty()) save_heat_map(paths.diff, outcome, pair);
    outcome.seconds = stopwatch.milliseconds() / 1000;

    reporter.add(outcome.name, [&](CaseResult& result, CaseImages& images) {
        result = outcome;
        images = std::move(pair);
    });
}

void compare_folders(const ComparedPaths& paths, Reporter& reporter) {
    const std::set<fs::path> names = pictures_in_either(paths.expected, paths.actual);
    if (names.empty())
        throw InputError(fmt::format("neither '{}' nor '{}' holds an image", paths.expected, paths.actual));

    reporter.expect(names.size());
    for (const fs::path& name : names) {
        reporter.add(name, [&](CaseResult& result, CaseImages& images) {
            result.expected = paths.expected / name;
            result.actual = paths.actual / name;
            images.thresholds = paths.thresholds;
            const bool is_new = !is_file(result.expected);
            if (!is_new && is_file(result.actual)) {
                judge_case(result, images, paths.read);
                if (!paths.diff.empty()) refresh_heat_map((paths.diff / name) += ".png", result, images);
                return;
            }
            result.outcome = CaseResult::failed;
            result.message = fmt::format("'{}' is missing", is_new ? result.expected : result.actual);
            (is_new ? images.actual : images.expected) =
                FileReader(is_new ? result.actual : result.expected, paths.read).load();
        });
    }
}

void compare_either(const ComparedPaths& paths, Reporter& reporter) {
    std::error_code ignored;
    const bool are_folders = fs::is_directory(paths.expected, ignored);
    if (are_folders == fs::is_directory(paths.actual, ignored))
        return are_folders ? compare_folders(paths, reporter) : compare_two_files(paths, reporter);
    const std::string& other = are_folders ? paths.actual : paths.expected;
    throw InputError(fs::exists(other, ignored)
                         ? fmt::format("'{}' is a file, and the other a folder: give two of a kind", other)
                         : fmt::format("there is no folder '{}'", other));
}

void protect_inputs(const std::vector<fs::path>& inputs, const std::vector<fs::path>& outputs) {
    for (const fs::path& output : outputs)
        for (const fs::path& input : inputs)
            if (!output.empty() && !input.empty() &&
                stays_below(identity_of(output).lexically_relative(identity_of(input))))
                throw InputError(fmt::format("cannot write '{}': that would change '{}', which is compared",
                                             output.string(), input.string()));
}

}  // namespace

SuiteResult compare_paths(const fs::path& expected, const fs::path& actual, const CompareOptions& options,
                          const Listener<CaseResult>& listener) {
    protect_inputs({expected, actual, options.mask},
                   {options.diff, options.reports.junit, options.reports.html});
    ComparedPaths paths{expected, actual, options.thresholds, {options.max_pixels}, options.diff};
    return Reporter::around(options.reports, listener, paths.expected + " against " + paths.actual,
                            [&](Reporter& reporter) {
                                require_sense(paths.thresholds);
                                if (!options.mask.empty())
                                    paths.thresholds.mask = load_file(options.mask, paths.read).image;
                                compare_either(paths, reporter);
                            });
}

}  // namespace pixvet
