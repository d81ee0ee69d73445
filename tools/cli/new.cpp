#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>
#include <random>
#include <set>

#include "commands.hpp"
#include "printing.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace pixvet {

namespace detail {
/// The files of template/, which the build embeds.
const std::map<std::string, std::string>& project_template();
}  // namespace detail

namespace cli {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

constexpr std::size_t longest_name = 64;

bool is_taken(const std::string& name) {
    return std::ranges::count(available_filters(), name, &FilterDescription::name) > 0;
}

/// The name itself, if it is well formed.
std::string well_formed(const std::string& name) {
    std::string result;
    for (const char letter : lower_case(name)) {
        if (is_identifier(std::string("_") + letter))
            result += letter;
        else if (!result.ends_with('_'))
            result += '_';
    }
    result.erase(0, result.find_first_not_of('_'));
    if (result.empty()) return "my_filter";
    return (is_identifier(result) ? result : "filter_" + result).substr(0, longest_name);
}

void require_usable(const std::string& name) {
    const std::string near = well_formed(name);
    const std::string help =
        fmt::format("\n  help: try 'pixvet new {}{}'", is_taken(near) ? "my_" : "", near);
    if (near != name)
        throw InputError(fmt::format(
            "'{}' cannot name a filter: a name is a lower-case letter, then such letters, digits and '_', "
            "{} at most{}",
            name, longest_name, help));
    if (is_taken(name)) throw InputError(fmt::format("'{}' is the name of a built-in filter{}", name, help));
}

/// The suffix keeps it apart from the names of macros and of pixvet's types.
std::string type_name(const std::string& name) {
    std::string type;
    for (const std::string_view word : split(name, "_"))
        if (!word.empty()) (type += static_cast<char>(std::toupper(word[0]))) += word.substr(1);
    return type + "Filter";
}

/// CMake and its generators keep some names for their own targets.
std::string target_name(const std::string& name) {
    static const std::set<std::string> reserved{
        "all",        "clean",          "default_target", "depend",
        "edit_cache", "help",           "install",        "list_install_components",
        "package",    "package_source", "preinstall",     "rebuild_cache",
        "test"};
    return reserved.contains(name) || name.starts_with("cmake_") ? name + "_plugin" : name;
}

Files project_files(const std::string& name, const fs::path& package) {
    std::string hint = package;
    for (const char special : {'\\', '"', '$'})
        hint = replace_all(hint, std::string{special}, std::string{'\\', special});
    Files files;
    for (auto [file, text] : detail::project_template()) {
        text = replace_all(text, "@name@", name);
        text = replace_all(text, "@type@", type_name(name));
        text = replace_all(text, "@target@", target_name(name));
        files[replace_all(fs::path(file).stem(), "NAME", name)] = replace_all(text, "@hint@", hint);
    }
    return files;
}

/// Whole or not at all.
void create_folder(const fs::path& folder, const Files& files) {
    const auto failure = [&](const std::string& why) {
        return InputError(fmt::format("cannot create '{}': {}", folder.string(), why));
    };
    std::error_code error;
    const fs::file_status status = fs::symlink_status(folder, error);
    if (fs::exists(status) && !(fs::is_directory(status) && fs::is_empty(folder, error)))
        throw failure("it exists, and is no empty folder\n  help: choose another name, or move it away");

    const fs::path staging = folder.parent_path() / fmt::format(".pixvet-{:08x}", std::random_device()());
    if (!fs::create_directory(staging, error)) throw failure(error.message());
    try {
        for (const auto& [name, text] : files) write_file(staging / name, text);
        fs::rename(staging, folder, error);
        if (error) throw failure(error.message());
    } catch (...) {
        fs::remove_all(staging, error);
        throw;
    }
}

/// "pixvet", if that runs this program.
std::string own_command() {
    const fs::path self = program_folder() / "pixvet";
    const std::string folders = environment("PATH");
    std::error_code ignored;
    for (const fs::path folder : split(folders, ":"))
        if (fs::exists(folder / "pixvet", ignored))
            return fs::equivalent(folder / "pixvet", self, ignored) ? "pixvet" : for_shell(self.string());
    return for_shell(self.string());
}

}  // namespace

Status new_project(const NewFlags& options) {
    fs::path folder = options.folder;
    if (!folder.has_filename()) folder = folder.parent_path();
    const std::string name = folder.filename();
    require_usable(name);
    const std::optional<fs::path> package = cmake_package_folder();
    const Files files = project_files(name, package.value_or(""));
    create_folder(folder, files);
    if (!package)
        fmt::print(stderr,
                   "pixvet: note: this copy of pixvet has no CMake files, so the project needs an installed "
                   "one\n");

    const std::string build = for_shell((folder / "build").string());
    const std::string plugin = folder / "build" / (target_name(name) + ".so");
    const std::vector<std::string> next{fmt::format("cmake -S {} -B {}", for_shell(folder.string()), build),
                                        "cmake --build " + build,
                                        fmt::format("ctest --test-dir {} --output-on-failure", build),
                                        fmt::format("{} run photo.jpg --plugin {} -f {}=gain=2 -o out.png",
                                                    own_command(), for_shell(plugin), name)};
    if (options.json()) {
        print_json({{"name", name}, {"folder", folder.string()}, {"plugin", plugin}, {"next", next}});
        return fine;
    }
    fmt::print(
        "Created the filter '{0}' in {1}: {0}.cl is its kernel, and {0}.cpp its declaration.\n"
        "Build it, verify it and run it:\n\n",
        name, folder.string());
    for (const std::string& command : next) fmt::print("  {}\n", command);
    return fine;
}

}  // namespace cli
}  // namespace pixvet
