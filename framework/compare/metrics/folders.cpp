#include "compare/metrics/folders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <pixvet/error.hpp>

#include "image/codec.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

/// Of formats that often lie beside images as their sources, and that pixvet does not read.
bool has_foreign_extension(const fs::path& path) {
    constexpr std::string_view known =
        " .cin .cr3 .czi .dcm .fit .fits .ico .icns .j2c .j2k .jpf .jpx .jxr .ktx .ktx2 .mrc .nd2 .nii .npz "
        ".nrrd "
        ".pcx .psb .psd .raf .ras .rgb .sgi .xcf .xpm ";
    return known.find(" " + lower_case(path.extension().string()) + " ") != std::string_view::npos;
}

bool have_same_bytes(const fs::path& one, const fs::path& other) {
    std::ifstream first(one, std::ios::binary);
    std::ifstream second(other, std::ios::binary);
    using Bytes = std::istreambuf_iterator<char>;
    return first && second && std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

/// For a file without a picture's extension. One that cannot be read counts only if its partner differs.
bool counts_as_image(const fs::path& path, const fs::path& partner) {
    return (looks_like_image(path) || has_foreign_extension(path)) &&
           (is_readable(path) || !have_same_bytes(path, partner));
}

void add_pictures(const fs::path& folder, const fs::path& other, std::set<fs::path>& names) {
    for (fs::recursive_directory_iterator at(folder, fs::directory_options::follow_directory_symlink), end;
         at != end; ++at) {
        const fs::path& path = at->path();
        const fs::path name = path.lexically_relative(folder);
        if (path.filename().string().starts_with('.')) at.disable_recursion_pending();
        if (path.filename().string().starts_with('.') || at->is_directory() || names.contains(name)) continue;
        if (has_picture_extension(path) || (at->is_regular_file() && counts_as_image(path, other / name)))
            names.insert(name);
    }
}

}  // namespace

std::set<fs::path> pictures_in_either(const fs::path& one, const fs::path& other) {
    std::set<fs::path> names;
    for (const auto& [folder, partner] : {std::pair{one, other}, {other, one}}) {
        try {
            add_pictures(folder, partner, names);
        } catch (const fs::filesystem_error& error) {
            throw InputError(fmt::format("cannot list '{}': {}", folder.string(), error.code().message()));
        }
    }
    return names;
}

}  // namespace pixvet
