#include "device/pocl_cache.hpp"

#include <elf.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <optional>
#include <pixvet/error.hpp>
#include <vector>

#include "support/atomic_file.hpp"
#include "support/cache.hpp"
#include "support/cache_folder.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

bool can_hold_programs(const fs::path& folder) {
    std::error_code error;
    fs::path nearest = folder;
    while (!fs::exists(nearest, error) && nearest != folder_of(nearest)) nearest = folder_of(nearest);
    struct statvfs mount {};
    if (!fs::is_directory(nearest, error) || access(nearest.c_str(), W_OK | X_OK) != 0 ||
        statvfs(nearest.c_str(), &mount) != 0 || (mount.f_flag & ST_NOEXEC) != 0)
        return false;
    if (nearest == folder) return true;
    // access() lets root write even where no folder can be made.
    std::string trial = nearest / ".pixvet-XXXXXX";
    return mkdtemp(trial.data()) != nullptr && rmdir(trial.c_str()) == 0;
}

template <class T>
std::optional<T> record_at(std::string_view bytes, std::size_t offset) {
    if (offset > bytes.size() || bytes.size() - offset < sizeof(T)) return std::nullopt;
    T record{};
    std::memcpy(&record, bytes.data() + offset, sizeof record);
    return record;
}

/// The table of sections comes last, and names its own strings.
bool is_whole_library(std::string_view bytes) {
    const auto header = record_at<Elf64_Ehdr>(bytes, 0);
    if (!header || !bytes.starts_with(ELFMAG)) return false;
    const auto section = [&](std::size_t index) {
        return record_at<Elf64_Shdr>(bytes, header->e_shoff + index * sizeof(Elf64_Shdr));
    };
    const auto names = section(header->e_shstrndx);
    return names && names->sh_type == SHT_STRTAB && section(header->e_shnum - 1);
}

/// The header of a binary names its folder, as letters with a slash in the third place (pocl_binary.c).
std::string_view folder_named_in(std::string_view binary) {
    constexpr std::size_t offset = 36;
    constexpr std::size_t length = 40;
    if (!binary.starts_with("poclbin") || binary.size() < offset + length) return {};
    const std::string_view name = binary.substr(offset, length);
    return name.find_first_not_of("ABCDEFGHIJKLMNOP/") == std::string_view::npos && name.find('/') == 2 ? name
                                                                                                        : "";
}

constexpr std::string_view bitcode = "/program.bc";
constexpr std::string_view hidden_bitcode = "/program.no";

/// A binary holds each file as its path and its contents, and each of those follows its length in 32 bits.
std::optional<std::string_view> packed_file(std::string_view binary, std::string_view path) {
    const auto length = static_cast<std::uint32_t>(path.size());
    const std::string label = std::string(reinterpret_cast<const char*>(&length), sizeof length).append(path);
    const void* found = memmem(binary.data(), binary.size(), label.data(), label.size());
    if (found == nullptr) return std::nullopt;
    binary.remove_prefix(static_cast<const char*>(found) - binary.data() + label.size());
    const auto size = record_at<std::uint32_t>(binary, 0);
    if (!size || *size > binary.size() - sizeof *size) return std::nullopt;
    return binary.substr(sizeof *size, *size);
}

std::string contents_or_nothing(const fs::path& file) {
    try {
        return read_file(file, std::size_t{1} << 30);
    } catch (const InputError&) {
        return "";
    }
}

/// Another process may be about to open the file, so it is never absent in between. Returns false if it
/// differs from `packed` and stays so.
bool restore(const fs::path& file, std::string_view packed) {
    if (contents_or_nothing(file) == packed) return true;
    try {
        write_file(file, packed);
        return true;
    } catch (const Error&) {
        return unlink(file.c_str()) == 0;
    }
}

fs::path checksum_file(const fs::path& library) {
    return library.native() + ".pixvet";
}

/// For a library that PoCL has compiled for one work-group size, and will compile again. It has no checksum
/// if the process that made it is still running, or was killed.
bool remove_if_damaged(const fs::path& library) {
    const std::string contents = contents_or_nothing(library);
    const std::string checksum = contents_or_nothing(checksum_file(library));
    if (checksum.empty() ? is_whole_library(contents) : checksum == hash_of(contents)) return true;
    unlink(checksum_file(library).c_str());
    return unlink(library.c_str()) == 0 || errno == ENOENT;
}

std::vector<fs::path> files_below(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error))
        if (std::error_code gone; entry->is_regular_file(gone)) files.push_back(entry->path());
    return files;
}

}  // namespace

void hide_bitcode(std::string& binary) {
    if (const auto contents = packed_file(binary, bitcode))
        binary.replace(contents->data() - binary.data() - sizeof(std::uint32_t) - hidden_bitcode.size(),
                       hidden_bitcode.size(), hidden_bitcode);
}

fs::path pocl_cache_folder() {
    if (std::string own = environment("POCL_CACHE_DIR"); !own.empty()) return own;
    if (const std::string all = environment("XDG_CACHE_HOME"); !all.empty()) return all + "/pocl/kcache";
    const std::string home = environment("HOME");
    return home.empty() ? "" : home + "/.cache/pocl/kcache";
}

bool has_pocl_cache() {
    const fs::path folder = pocl_cache_folder();
    return !folder.empty() && can_hold_programs(folder);
}

void provide_pocl_cache() {
    if (has_pocl_cache()) return;
    for (const std::string& place :
         std::vector<std::string>{environment("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"}) {
        const fs::path folder = fs::path(place) / fmt::format("pixvet-pocl-{}", geteuid());
        std::error_code ignored;
        if (folder.is_absolute() && can_hold_programs(folder) && make_cache_folder(folder) &&
            !fs::is_symlink(folder, ignored)) {
            setenv("POCL_CACHE_DIR", folder.c_str(), 1);
            return;
        }
    }
}

PoclFiles::~PoclFiles() {
    for (const fs::path& folder : folders_)
        for (const fs::path& file : files_below(folder))
            if (file.extension() == ".so" && access(checksum_file(file).c_str(), F_OK) != 0)
                std::ofstream(checksum_file(file)) << hash_of(contents_or_nothing(file));
}

void PoclFiles::mend(std::string_view binary) {
    const std::string_view name = folder_named_in(binary);
    if (name.empty() || pocl_cache_folder().empty()) return;
    const fs::path& folder = folders_.emplace_back(pocl_cache_folder() / name);
    for (const fs::path& file : files_below(folder)) {
        const std::string path = file.native().substr(folder.native().size());
        auto packed = packed_file(binary, path);
        if (!packed && path == bitcode) packed = packed_file(binary, hidden_bitcode);
        if (packed ? restore(file, *packed) : file.extension() != ".so" || remove_if_damaged(file)) continue;
        throw SystemError(
            fmt::format("'{}' in PoCL's cache is damaged, and cannot be replaced\n  help: delete it, or set "
                        "POCL_CACHE_DIR to another folder",
                        file.string()));
    }
}

}  // namespace pixvet
