#include "compare/suite/stored_reference.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>

#include "compare/metrics/pictures.hpp"
#include "image/reader.hpp"
#include "image/writer.hpp"
#include "support/files.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

/// A reference of one page stands for the first.
PictureTally compare_pages(FileReader& reference, const std::vector<OutputPage>& pages,
                           const Thresholds& thresholds) {
    PictureTally tally;
    const std::vector<std::size_t> stored = chosen_pages(reference);
    if (stored.size() > 1 && stored.size() != pages.size())
        tally.fail(fmt::format("the reference has {} pages, and the output {}", stored.size(), pages.size()));
    else if (pages.size() > stored.size())
        tally.note(fmt::format("the reference has only the first of the output's {} pages", pages.size()));
    for (std::size_t i = 0; i < std::min(stored.size(), pages.size()); ++i) {
        reference.seek(stored[i]);
        compare_with_reference(reference, i, stored.size(), pages[i].raster, pages[i].metadata, thresholds,
                               tally);
    }
    return tally;
}

std::string encoded_reference(const fs::path& file, const std::vector<OutputPage>& pages) {
    if (const Codec& codec = codec_to_write(file); pages.size() > 1 && !codec.holds_pages)
        throw InputError(fmt::format("{} cannot hold {} pages; name a TIFF, or give the case a 'page'",
                                     codec.name, pages.size()));
    ImageWriter writer(static_cast<int>(pages.size()));
    for (const auto& [raster, metadata] : pages) {
        writer.begin({file, raster.info(), metadata});
        writer.write(raster.bytes());
    }
    return writer.take();
}

/// Why a file of that name would not pass if it were written now; empty if it would, and `bytes` are then
/// its.
std::string why_unfit(const fs::path& file, const std::vector<OutputPage>& pages,
                      const Thresholds& thresholds, const ReadOptions& read, std::string& bytes) {
    try {
        bytes = encoded_reference(file, pages);
        FileReader written(bytes, file.string(), read);
        const Comparison again = compare_pages(written, pages, thresholds).comparison();
        if (again.passed()) return {};
        if (again.metrics && again.metrics->pixels == 0) return again.failures[0];
        return fmt::format(
            "its format does not hold {} within the limits; PNG holds integers, and TIFF anything",
            to_string(pages[0].raster.info()));
    } catch (const InputError& error) {
        return error.what();
    }
}

}  // namespace

bool hold_to_file(const Case& test, const std::vector<OutputPage>& pages, bool update,
                  const ReadOptions& read, CaseResult& result, CaseImages& images) {
    const bool may_write = update && test.keeps_reference.empty();
    images.actual = pages[0].raster;
    std::error_code ignored;
    if (fs::status(test.reference, ignored).type() == fs::file_type::not_found) {
        result.message = fmt::format("there is no reference '{}'", test.reference);
    } else {
        std::optional<FileReader> reference;
        try {
            const PictureTally tally =
                compare_pages(reference.emplace(test.reference, read), pages, images.thresholds);
            result.comparison = tally.comparison();
            images.expected = tally.rasters().expected;
            images.actual = tally.rasters().actual;
            const bool is_whole = reference->pictures(Role::page).size() >= pages.size();
            if (result.comparison.passed() && (is_whole || !may_write)) return false;
        } catch (const InputError& error) {
            if (!may_write) throw;
            result.message = error.what();
        }
    }
    result.outcome = CaseResult::failed;
    std::string bytes;
    const std::string obstacle = test.keeps_reference.empty()
                                     ? why_unfit(test.reference, pages, images.thresholds, read, bytes)
                                     : test.keeps_reference;
    if (!obstacle.empty() && may_write)
        throw InputError(fmt::format("'{}' is not written: {}", test.reference, obstacle));
    if (!obstacle.empty())
        result.comparison.notes.push_back("--update leaves the reference alone: " + obstacle);
    if (!may_write) return obstacle.empty();

    make_folders_for(test.reference);
    write_file(test.reference, bytes);
    result.outcome = CaseResult::updated;
    result.message = fmt::format("{} '{}'", images.expected ? "replaced" : "wrote", test.reference);
    return false;
}

}  // namespace pixvet
