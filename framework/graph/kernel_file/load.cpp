#include "graph/kernel_file/load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "check/checker.hpp"
#include "check/standard.hpp"
#include "compiler/client/analyser.hpp"
#include "project/project.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

std::string parse_define(const std::string& text) {
    if (!is_identifier(text.substr(0, text.find_first_of("(="))))
        throw InputError("a macro's name is a letter or '_', then these or digits");
    if (text.find_first_of("\r\n") != std::string::npos || text.ends_with('\\'))
        throw InputError("a macro cannot hold a line break, or end in a backslash");
    return text;
}

std::string parse_folder(const std::string& text) {
    std::error_code ignored;
    if (!fs::is_directory(text, ignored)) throw InputError(fmt::format("there is no folder '{}'", text));
    return text;
}

Source read_source(GivenValues& given, const fs::path& start) {
    const std::string& key = given.filter().options[0].name;
    const std::optional<Word> file = given.option(key);
    if (!file)
        given.reject(fmt::format("'{}' needs a file", given.filter().name),
                     fmt::format("write {}={}=my.cl", given.filter().name, key));
    constexpr std::string_view path_help =
        "a path starts from the current folder, or a suite's or graph file's; quote one that holds , ; [ or "
        "] as '...'";
    Source source{.name = start / file->text};
    source.text = given.read(*file, path_help, [&](const std::string& path) {
        return read_file(start / path, Source::most_bytes);
    });
    source.contracts = Project::of_file(source.name).settings_of(source.name).contracts;
    for (const Word& define : given.repeated_option("define"))
        source.defines.push_back(given.read(define, "write define=NAME or define=NAME=VALUE", parse_define));
    for (const Word& folder : given.repeated_option("include"))
        source.include_folders.push_back(given.read(
            folder, path_help, [&](const std::string& path) { return parse_folder(start / path); }));
    const fs::path own_folder = fs::path(source.name).parent_path();
    source.include_folders.push_back(own_folder.empty() ? "." : own_folder.string());
    if (const std::optional<Word> standard = given.option("std"))
        source.standard = given.read(*standard, "write such as std=CL2.0", parse_standard);
    source.dialect = plain_dialect(source.standard);
    return source;
}

[[noreturn]] void reject_name(const GivenValues& given, const std::optional<Word>& name,
                              const Program& program, const std::string& file) {
    const std::string& key = given.filter().options[1].name;
    std::vector<std::string> names;
    bool is_parameter = false;
    for (const Summary& summary : program.kernels) {
        names.push_back(summary.signature.name);
        is_parameter = is_parameter || summary.signature.find(key) != nullptr;
    }
    if (!name)
        given.reject(
            fmt::format("'{}' has several kernels", file),
            fmt::format("choose one, as with :{}={}; {}", key, names[0], suggest("", names, "kernels")));
    given.reject(*name, fmt::format("'{}' has no kernel '{}'", file, name->text),
                 is_parameter && !is_identifier(name->text)
                     ? fmt::format("write arg.{0} for the kernel's parameter '{0}'", key)
                     : suggest(name->text, names, "kernels"));
}

}  // namespace

LoadedKernel load_kernel(GivenValues& given) {
    LoadedKernel loaded{read_source(given, given.folder())};
    const std::optional<Word> name = given.option(given.filter().options[1].name);
    if (name) loaded.source.kernel = name->text;
    loaded.program = Analyser().analyse(loaded.source);

    const std::vector<Summary>& kernels = loaded.program->kernels;
    const auto chosen = std::ranges::find_if(kernels, [&](const Summary& summary) {
        return name ? summary.signature.name == name->text : kernels.size() == 1;
    });
    if (!loaded.program->compiles) {
        const Summary& summary = chosen == kernels.end() ? kernels.front() : *chosen;
        throw refusal(
            {summary.signature.name.empty() ? loaded.source.name : summary.signature.name, summary.faults});
    }
    if (chosen == kernels.end()) reject_name(given, name, *loaded.program, loaded.source.name);
    loaded.summary = &*chosen;
    loaded.source.kernel = chosen->signature.name;
    return loaded;
}

}  // namespace pixvet
