#include "watch/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "check/build_options.hpp"
#include "compiler/client/analyser.hpp"
#include "compiler/client/protocol.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"
#include "support/temporary_folder.hpp"

namespace pixvet::watch {
namespace {

namespace fs = std::filesystem;

/// Has the preprocessor say which files it reads, and embeds those.
void embed_includes(Source& source) {
    const TemporaryFolder scratch;
    for (const auto& [name, text] : source.embedded) scratch.write(path_below(name).string(), text);
    Source trial = source;
    trial.name = scratch / source.name;
    trial.include_folders.front() = scratch.path();
    trial.embedded.clear();
    trial.kernel = "no kernel";
    Analyser analyser{Cache("")};
    const auto program = analyser.analyse(trial);
    // PoCL looks in the working folder before those of -I, which no specification says.
    if (std::vector<std::string>& folders = trial.include_folders; folders.size() > 2) {
        std::rotate(folders.begin() + 1, folders.end() - 1, folders.end());
        if (analyser.analyse(trial)->resolved != program->resolved)
            throw InputError("an include is both in the working folder and in one of -I, and drivers differ");
    }
    // A folder may hold no include, and yet be on the way to one.
    for (const std::string& folder : source.include_folders)
        if (folder != "." && fs::is_directory(folder)) source.embedded[fs::path(folder) / ".folder"];
    for (const Dependency& file : program->dependencies)
        if (std::error_code ignored;
            !file.path.starts_with(scratch.path().string()) && fs::is_regular_file(file.path, ignored))
            source.embedded[fs::path(file.path).lexically_normal()] =
                read_file(file.path, Source::most_bytes);
}

void read_unit(const SeenUnit& seen, Source& source) {
    source.name = fmt::format("program-{}.cl", hash_of(seen.text).substr(0, 8));
    if (seen.text.size() > Source::most_bytes)
        throw InputError(fmt::format("its source has more than {} MiB", Source::most_bytes >> 20));
    source.text = seen.text;
    source.dialect = seen.dialect;
    apply_build_options(seen.options, source);

    // The headers of clCompileProgram come first (A 5.8.5).
    source.embedded = seen.headers;
    source.embedded[source.name] = {};
    if (seen.text.find("include") == std::string::npos && source.preludes.empty())
        return source.include_folders.clear();
    source.include_folders.push_back(seen.folder);
    for (std::string& folder : source.include_folders) folder = identity_of(fs::path(seen.folder) / folder);
    source.include_folders.insert(source.include_folders.begin(), ".");
    embed_includes(source);
}

}  // namespace

fs::path path_below(const std::string& name) {
    return (fs::path("/") / name).lexically_normal().relative_path();
}

int Units::add(const SeenUnit& seen) {
    Unit unit;
    try {
        read_unit(seen, unit.source);
        tree_.trace(unit.source);
    } catch (const std::exception& error) {
        unit.obstacle = error.what();
    }
    const auto [known, is_new] = ids_.try_emplace(hash_of(pack(unit.source) + unit.obstacle), units_.size());
    if (is_new) units_.push_back(std::move(unit));
    return known->second;
}

Source Units::source_of(const SeenBuild& build) const {
    if (!build.obstacle.empty()) throw InputError(build.obstacle);
    std::vector<Source> sources;
    for (const int id : build.units) {
        if (id < 0 || id >= std::ssize(units_)) throw InputError("its source was not received");
        if (!units_[id].obstacle.empty()) throw InputError(units_[id].obstacle);
        Source& source = sources.emplace_back(units_[id].source);
        Source linking;
        apply_build_options(build.link_options, linking);
        source.host_build->relaxed_math |= linking.host_build->relaxed_math;
        source.host_build->math_options += linking.host_build->math_options;
    }
    if (sources.empty()) throw InputError("its program was not seen to be built for this device");
    Source first = std::move(sources.front());
    first.linked.assign(sources.begin() + 1, sources.end());
    return first;
}

}  // namespace pixvet::watch
