#include "support/file_attributes.hpp"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <optional>
#include <string>

namespace pixvet {
namespace {

using Attributes = std::map<std::string, std::string>;

/// `list` and `get` are the system's calls for a path, or those for a descriptor.
template <class File>
std::optional<Attributes> attributes_of(File file, auto list, auto get) {
    std::string names(XATTR_LIST_MAX, '\0');
    const ssize_t length = list(file, names.data(), names.size());
    if (length < 0 && errno != ENOTSUP) return std::nullopt;
    Attributes all;
    for (ssize_t at = 0; at < length;) {
        const std::string name = &names[at];
        at += std::ssize(name) + 1;
        // These vouch for the old bytes.
        if (name == "security.capability" || name == "security.ima" || name == "security.evm") continue;
        std::string& value = all[name] = std::string(XATTR_SIZE_MAX, '\0');
        const ssize_t size = get(file, name.c_str(), value.data(), value.size());
        if (size < 0) return std::nullopt;
        value.resize(size);
    }
    return all;
}

bool copy_extended(const std::filesystem::path& old, int descriptor) {
    const auto wanted = attributes_of(old.c_str(), listxattr, getxattr);
    const auto inherited = attributes_of(descriptor, flistxattr, fgetxattr);
    if (!wanted || !inherited) return false;
    for (const auto& [name, value] : *inherited)
        if (!wanted->contains(name) && fremovexattr(descriptor, name.c_str()) != 0) return false;
    return std::ranges::all_of(*wanted, [&](const auto& attribute) {
        const auto& [name, value] = attribute;
        return (inherited->contains(name) && inherited->at(name) == value) ||
               fsetxattr(descriptor, name.c_str(), value.data(), value.size(), 0) == 0;
    });
}

}  // namespace

bool copy_attributes(const std::filesystem::path& old, int descriptor) {
    struct stat wanted {};
    struct stat got {};
    if (stat(old.c_str(), &wanted) != 0) return false;
    // What counts is the result: some file systems refuse a change to what already holds, and some ignore
    // one.
    const auto has_owner = [&] {
        return fstat(descriptor, &got) == 0 && got.st_uid == wanted.st_uid && got.st_gid == wanted.st_gid;
    };
    const bool is_owned =
        has_owner() || (fchown(descriptor, wanted.st_uid, wanted.st_gid) == 0 && has_owner());
    if (is_owned && copy_extended(old, descriptor)) {
        fchmod(descriptor, wanted.st_mode & ALLPERMS);
        if (has_owner() && got.st_mode == wanted.st_mode) return true;
    }
    fchmod(descriptor, S_IRUSR | S_IWUSR);
    return false;
}

}  // namespace pixvet
