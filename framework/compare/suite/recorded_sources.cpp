#include "compare/suite/recorded_sources.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>

#include "check/build_options.hpp"
#include "support/cache.hpp"
#include "support/files.hpp"

namespace pixvet {

EditedSource::EditedSource(std::filesystem::path file)
    : file_(std::move(file)), recorded_(RecordedSource::read(file_)) {
    const std::filesystem::path folder = file_.parent_path();
    for (const std::string& name : recorded_.files)
        source_.embedded[name] = read_text(folder / name, Source::most_bytes);
    for (const auto& [name, original] : recorded_.originals) {
        const std::filesystem::path path = (folder / original.path).lexically_normal();
        const auto copy = source_.embedded.find(name);
        if (std::error_code ignored;
            copy == source_.embedded.end() || !std::filesystem::is_regular_file(path, ignored))
            continue;
        const std::string text = read_text(path, Source::most_bytes);
        if (hash_of(text) == original.hash) continue;
        if (hash_of(copy->second) != original.hash && copy->second != text)
            throw InputError(
                fmt::format("both '{}' and its copy '{}' have changed since the recording; make them alike",
                            path.string(), (folder / name).string()));
        copy->second = taken_[name] = text;
    }
    source_.name = recorded_.main;
    source_.text = source_.embedded[recorded_.main];
    apply_build_options(recorded_.options, source_);
    source_.host_build->is_repeated = true;
    for (const std::string& include : source_.include_folders) source_.embedded[include + "/.folder"];
}

std::vector<std::string> EditedSource::notes() const {
    std::vector<std::string> all;
    for (const auto& [name, text] : taken_)
        all.push_back(fmt::format(
            "it runs with '{}', which has changed since the recording",
            (file_.parent_path() / recorded_.originals.at(name).path).lexically_normal().string()));
    return all;
}

void EditedSource::accept() {
    for (const auto& [name, text] : taken_) {
        write_file(file_.parent_path() / name, text);
        recorded_.originals.at(name).hash = hash_of(text);
    }
    if (!taken_.empty()) recorded_.write(file_);
}

}  // namespace pixvet
