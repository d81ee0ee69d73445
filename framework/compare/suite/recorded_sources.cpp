#include "compare/suite/recorded_sources.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>
#include <regex>

#include "check/build_options.hpp"
#include "support/cache.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"

namespace pixvet {

EditedSource::EditedSource(std::filesystem::path file)
    : file_(std::move(file)), recorded_(RecordedSource::read(file_)) {
    const std::filesystem::path folder = file_.parent_path();
    for (const std::string& name : recorded_.files)
        source_.embedded[name] = read_text(folder / name, Source::most_bytes);
    for (const auto& [name, original] : recorded_.originals) {
        for (const std::string& place : original.paths) {
            const std::filesystem::path path = (folder / place).lexically_normal();
            const auto copy = source_.embedded.find(name);
            if (std::error_code ignored;
                copy == source_.embedded.end() || !std::filesystem::is_regular_file(path, ignored))
                continue;
            const std::string text = read_text(path, Source::most_bytes);
            if (hash_of(text) == original.hash) continue;
            if (hash_of(copy->second) != original.hash && copy->second != text)
                throw InputError(fmt::format(
                    "both '{}' and its copy '{}' have changed since the recording; make them alike",
                    path.string(), (taken_.contains(name) ? taken_[name].path : folder / name).string()));
            take(name, {path, text});
        }
    }
    source_.name = recorded_.main;
    source_.text = source_.embedded[recorded_.main];
    apply_build_options(recorded_.options, source_);
    source_.host_build->is_repeated = true;
    for (const std::string& include : source_.include_folders) source_.embedded[include + "/.folder"];
}

void EditedSource::take(const std::string& name, const Edited& original) {
    source_.embedded[name] = (taken_[name] = original).text;
    const std::regex include(R"re(#[ \t]*include[ \t]*"([^"\n]{1,255})")re");
    for (std::sregex_iterator at(original.text.begin(), original.text.end(), include), end; at != end; ++at) {
        const std::string header =
            (std::filesystem::path(name).parent_path() / at->str(1)).lexically_normal();
        const std::filesystem::path path = original.path.parent_path() / at->str(1);
        if (std::error_code ignored; stays_below(header) && !source_.embedded.contains(header) &&
                                     std::filesystem::is_regular_file(path, ignored))
            take(header, {path, read_text(path, Source::most_bytes)});
    }
}

std::vector<std::string> EditedSource::notes() const {
    std::vector<std::string> all;
    if (recorded_.originals.empty())
        all.push_back(
            fmt::format("it runs the copy '{}', since no file of the working tree held just that text",
                        (file_.parent_path() / recorded_.main).string()));
    for (const auto& [name, original] : taken_)
        all.push_back(
            fmt::format("it runs with '{}', which has changed since the recording", original.path.string()));
    return all;
}

void EditedSource::accept() {
    const std::filesystem::path folder = file_.parent_path();
    for (const auto& [name, original] : taken_) {
        make_folders_for(folder / name);
        write_file(folder / name, original.text);
        if (!recorded_.originals.contains(name)) recorded_.files.push_back(name);
        recorded_.originals[name] = {{identity_of(original.path).lexically_relative(identity_of(folder))},
                                     hash_of(original.text)};
    }
    if (!taken_.empty()) recorded_.write(file_);
}

}  // namespace pixvet
