#include "compare/report/html_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <pixvet/error.hpp>
#include <random>
#include <vector>

#include "support/files.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

constexpr const char* page_name = "index.html";
constexpr std::string_view signature = R"(<meta name="generator" content="pixvet">)";
constexpr std::string_view run_prefix = "pixvet-";
constexpr std::size_t run_digits = 16;
constexpr std::array<std::string_view, 5> endings{"-expected.png", "-actual.png", "-difference.png",
                                                  "-thumbnail.png", "-values.js"};

std::string new_run_name() {
    std::random_device random;
    return fmt::format("{}{:08x}{:08x}", run_prefix, random(), random());
}

bool is_run_name(std::string_view name) {
    return name.starts_with(run_prefix) && name.size() == run_prefix.size() + run_digits &&
           name.find_first_not_of("0123456789abcdef", run_prefix.size()) == std::string_view::npos;
}

bool is_case_name(std::string_view name) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
    return digits > 0 && std::ranges::count(endings, name.substr(digits)) > 0;
}

/// Links are never among them.
std::vector<fs::path> entries_of(const fs::path& folder, fs::file_type type, bool (*fits)(std::string_view)) {
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::directory_iterator at(folder, error), end; at != end; at.increment(error))
        if (fits(at->path().filename().string()) && at->symlink_status(error).type() == type)
            paths.push_back(at->path());
    return paths;
}

/// Whatever else is in the folder stays, and the folder with it.
void remove_run(const fs::path& run) {
    std::error_code ignored;
    for (const fs::path& file : entries_of(run, fs::file_type::regular, is_case_name))
        fs::remove(file, ignored);
    fs::remove(run, ignored);
}

void require_own_page(const fs::path& page) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(page, ignored);
    if (!fs::exists(status)) return;
    if (fs::is_regular_file(status)) {
        const Descriptor file(open(page.c_str(), O_RDONLY | O_CLOEXEC));
        std::string start;
        if (!file || !file.read_all(start, 256))
            throw InputError(fmt::format("cannot read '{}': {}", page.string(), last_error()));
        if (start.substr(0, 256).find(signature) != std::string::npos) return;
    }
    throw InputError(
        fmt::format("the report would replace '{}', which pixvet did not write\n"
                    "  help: move that away, or give --report another folder",
                    page.string()));
}

int open_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    const int number = error ? -1 : open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (number < 0)
        throw InputError(
            fmt::format("cannot write a report into '{}': {}\n  help: give --report another folder",
                        folder.string(), error ? error.message() : last_error()));
    return number;
}

}  // namespace

HtmlFolder::HtmlFolder(fs::path folder)
    : folder_(std::move(folder)), own_(new_run_name()), lock_(open_folder(folder_)) {
    // Two runs would remove each other's files. A file system without locks is no reason to refuse.
    if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw InputError(
            fmt::format("another pixvet is writing a report into '{}'\n"
                        "  help: wait for it, or give --report another folder",
                        folder_.string()));
    require_own_page(folder_ / page_name);
    require_writable(folder_ / page_name);
}

HtmlFolder::~HtmlFolder() {
    if (!is_published_) remove_run(folder_ / own_);
}

std::string HtmlFolder::write(std::size_t index, Part part, std::string_view bytes) const {
    std::string address = fmt::format("{}/{}{}", own_, index, endings[part]);
    const fs::path path = folder_ / address;
    make_folders_for(path);
    // No page names the file until it is whole, so it needs none of write_file()'s atomic rename and sync.
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file || !file.write_all(bytes))
        throw SystemError(fmt::format("cannot write '{}': {}", path.string(), last_error()));
    return address;
}

fs::path HtmlFolder::publish(std::string_view page) {
    fs::path path = folder_ / page_name;
    require_own_page(path);
    write_file(path, page);
    is_published_ = true;
    for (const fs::path& run : entries_of(folder_, fs::file_type::directory, is_run_name))
        if (run.filename() != own_) remove_run(run);
    return path;
}

}  // namespace pixvet
