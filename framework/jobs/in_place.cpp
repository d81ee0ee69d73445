#include "jobs/in_place.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "image/encoding.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

[[noreturn]] void refuse_in_place(const std::string& path, const std::string& why) {
    throw InputError(fmt::format("'{}' is not replaced, since {}\n  help: write to another file", path, why));
}

void require_same_storage(FileReader& file, const std::string& path, const WriteOptions& options) {
    const StoredHeader& header = file.header();
    Metadata metadata = header.metadata;
    metadata.annotations = file.annotations();
    metadata.alpha = header.info.alpha;
    const Encoding encoding(path, header.info, metadata, options);
    if (encoding.codec != &file.codec() && encoding.codec->read_as != file.codec().name)
        refuse_in_place(path, fmt::format("it is a {} file, and would become {}", file.codec().name,
                                          encoding.codec->name));
    std::vector<std::string> losses = encoding.losses;
    // What a format can never hold was not in the file.
    if (encoding.codec->name == (header.variant.empty() ? file.codec().name : header.variant))
        std::erase(
            losses,
            encoding.codec->storage({header.info.size, Layout::rgb, header.info.depth()}, options).loss);
    if (!losses.empty())
        refuse_in_place(path, fmt::format("{} {}", encoding.codec->name, join_words(losses, "and")));
}

}  // namespace

bool replaces(const std::string& output, const std::string& input) {
    std::error_code ignored;
    return output != standard_stream && is_stored_file(output) &&
           std::filesystem::equivalent(output, input == standard_stream ? "/dev/stdin" : input, ignored);
}

void require_as_deep(const RasterInfo& old, const RasterInfo& made, const std::string& path) {
    if (made.bands < old.bands || sample_bytes(made.type) < sample_bytes(old.type))
        refuse_in_place(path,
                        fmt::format("it has {}, and the output {}", name_of_pixel(old), name_of_pixel(made)));
}

void require_nothing_lost(FileReader& file, const std::string& path, std::size_t pages,
                          const WriteOptions& options) {
    std::vector<std::string> lost;
    const std::size_t own_pages = file.pictures(Role::page).size();
    if (own_pages > pages) lost.push_back(fmt::format("{} of its {} pages", own_pages - pages, own_pages));
    // A camera's preview would show the old picture, as a thumbnail would. The levels of a pyramid are
    // needed.
    const bool has_levels = file.codec().holds_pages;
    for (const Role role : {Role::preview, Role::attachment})
        if (const std::size_t count = file.pictures(role).size();
            count > 0 && (role != Role::preview || has_levels))
            lost.push_back(count == 1 ? "its " + to_string(role)
                                      : fmt::format("its {} {}s", count, to_string(role)));
    for (std::size_t page = 0; page < own_pages && lost.empty(); ++page) {
        file.seek(page);
        lost = file.unwritable();
        const RasterInfo& info = file.header().info;
        if (info.has_alpha(Alpha::premultiplied) && !is_float(info.type))
            lost.emplace_back("its premultiplied colours");
        const int bands = info.bands;
        std::vector<int> chosen = file.options().bands;
        std::ranges::sort(chosen);
        const auto kept = std::unique(chosen.begin(), chosen.end()) - chosen.begin();
        if (kept > 0 && kept < bands) lost.push_back(fmt::format("{} of its {} bands", bands - kept, bands));
        if (lost.empty()) require_same_storage(file, path, options);
    }
    if (!lost.empty()) refuse_in_place(path, "that would lose " + join_words(lost, "and"));
}

}  // namespace pixvet
