#include "jobs/batch/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <pixvet/error.hpp>
#include <unordered_map>

#include "jobs/batch/identities.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

std::size_t first_placeholder(const std::string& pattern) {
    return std::min({pattern.find("{stem}"), pattern.find("{ext}"), pattern.find("{dir}")});
}

std::string output_for(std::string pattern, const BatchInput& input) {
    if (input.folder.empty()) pattern = replace_all(std::move(pattern), "{dir}/", "");
    const fs::path file = input.path;
    const std::string extension = file.extension().string();
    return fill_placeholders(pattern, {{"stem", file.stem().string()},
                                       {"ext", extension.empty() ? "" : extension.substr(1)},
                                       {"dir", input.folder}});
}

InputError collision(const Job& first, const Job& second, const std::string& output) {
    if (&first == &second)
        return InputError(fmt::format("two outputs would both be written to '{}'", output));
    const fs::path one = first.input;
    const fs::path other = second.input;
    const char* help = one.extension() != other.extension()     ? "put {ext} in the pattern"
                       : identity_of(one) == identity_of(other) ? "name each input once"
                       : one.filename() == other.filename() ? "put {dir} in the pattern, and name a folder "
                                                              "above both"
                                                            : "put {stem} in the pattern";
    return InputError(fmt::format("'{}' and '{}' would both be written to '{}'\n  help: {}", first.input,
                                  second.input, output, help));
}

}  // namespace

bool is_pattern(const std::string& output) {
    return first_placeholder(output) != std::string::npos;
}

fs::path fixed_folder(const std::string& pattern) {
    const fs::path start = pattern.substr(0, first_placeholder(pattern));
    return start.has_parent_path() ? start.parent_path() : ".";
}

std::vector<Job> plan_jobs(const std::vector<BatchInput>& inputs, const std::vector<std::string>& patterns,
                           const std::vector<std::string>& sides) {
    for (const std::string& pattern : patterns) {
        output_for(pattern, {.folder = "."});  // for its errors
        if (inputs.size() > 1 && !is_pattern(pattern))
            throw InputError(
                fmt::format("there are {} inputs, so the output must be a pattern such as 'out/{{stem}}.png'",
                            inputs.size()));
    }

    std::vector<Job> jobs;
    jobs.reserve(inputs.size());
    Identities identities;
    std::unordered_map<std::string, Job*> writers;
    for (const BatchInput& input : inputs) {
        Job& job = jobs.emplace_back(Job{input.path, {}, jobs.size()});
        for (const std::string& side : sides)
            job.sides.push_back(is_pattern(side) ? job.patterned_sides.emplace_back(output_for(side, input))
                                                 : side);
        for (const std::string& pattern : patterns) {
            const std::string& output = job.outputs.emplace_back(output_for(pattern, input));
            const auto [other, is_new] =
                writers.emplace(output == "-" ? output : identities.of(output), &job);
            if (!is_new) throw collision(*other->second, job, output);
        }
    }
    const auto protect = [&](const std::string& file, const Job* reader) {
        const auto writer = file == "-" ? writers.end() : writers.find(identities.of(file));
        if (writer == writers.end()) return;
        if (writer->second != reader)
            throw InputError(
                fmt::format("the output for '{}' would replace the input '{}'", writer->second->input, file));
        writer->second->is_in_place = true;
    };
    for (const Job& job : jobs) protect(job.input, &job);
    for (const Job& job : jobs)
        for (std::size_t i = 0; i < sides.size(); ++i)
            if (job.frame == 0 || is_pattern(sides[i]))
                protect(job.sides[i], jobs.size() == 1 || is_pattern(sides[i]) ? &job : nullptr);
    return jobs;
}

std::optional<fs::path> first_missing_folder(const fs::path& file) {
    std::optional<fs::path> missing;
    std::error_code ignored;
    for (fs::path folder = file.parent_path(); folder.has_relative_path() && !fs::exists(folder, ignored);
         folder = folder.parent_path())
        missing = folder;
    return missing;
}

}  // namespace pixvet
