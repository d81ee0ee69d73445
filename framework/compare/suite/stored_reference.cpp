#include "compare/suite/stored_reference.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>

#include "image/codec.hpp"
#include "image/names.hpp"
#include "image/reader.hpp"
#include "support/files.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

/// Why a file of that name would not pass if it were written now; empty if it would.
std::string why_unfit(const fs::path& file, const CaseImages& images) {
    const Image& actual = *images.actual;
    try {
        const Comparison again = compare_images(as_saved(file, actual), actual, images.thresholds);
        if (again.passed()) return {};
        if (again.metrics->pixels == 0) return again.failures[0];
        return fmt::format(
            "its format does not hold {} within the limits; PNG holds integers, and PFM floats without alpha",
            to_string(actual.info()));
    } catch (const InputError& error) {
        return error.what();
    }
}

}  // namespace

bool hold_to_file(const Case& test, bool update, const ReadOptions& read, CaseResult& result,
                  CaseImages& images) {
    const bool may_write = update && test.keeps_reference.empty();
    std::error_code ignored;
    if (fs::status(test.reference, ignored).type() == fs::file_type::not_found) {
        result.message = fmt::format("there is no reference '{}'", test.reference);
    } else {
        try {
            images.expected = load_file(test.reference, read).image;
        } catch (const InputError& error) {
            if (!may_write) throw;
            result.message = error.what();
        }
    }
    if (images.expected) {
        result.comparison = compare_images(*images.expected, *images.actual, images.thresholds);
        if (result.comparison.passed()) return false;
    }
    result.outcome = CaseResult::failed;
    const std::string obstacle =
        test.keeps_reference.empty() ? why_unfit(test.reference, images) : test.keeps_reference;
    if (!obstacle.empty() && may_write)
        throw InputError(fmt::format("'{}' is not written: {}", test.reference, obstacle));
    if (!obstacle.empty())
        result.comparison.notes.push_back("--update leaves the reference alone: " + obstacle);
    if (!may_write) return obstacle.empty();

    make_folders_for(test.reference);
    save_image(test.reference, *images.actual);
    result.outcome = CaseResult::updated;
    result.message = fmt::format("{} '{}'", images.expected ? "replaced" : "wrote", test.reference);
    return false;
}

}  // namespace pixvet
