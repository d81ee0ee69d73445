#pragma once

#include <pixvet/compare.hpp>

#include "image/file_reader.hpp"

// Comparing all that two files hold: each picture, with its bands, its type and its colour space.

namespace pixvet {

/// compare_images() for any samples. Signed and wide integers equal only those of their own type, and more
/// than four bands only as many.
Comparison compare_rasters(const Raster& expected, const Raster& actual, const Thresholds& thresholds);

/// What a comparison is of. Either may be absent, and they may differ in size.
struct ComparedRasters {
    std::optional<Raster> expected;
    std::optional<Raster> actual;
};

/// Gathers the comparisons of several pictures into one, which has the metrics of the first that fails, or
/// else of the one that differs most.
class PictureTally {
public:
    /// `name`, such as "page 2", goes before each reason, unless it is empty.
    void add(const std::string& name, int page, const Comparison& comparison, const Raster& expected,
             const Raster& actual);
    /// For what concerns the files as wholes.
    void fail(const std::string& why) { all_.failures.push_back(why); }
    void note(const std::string& text);

    Comparison comparison() const;
    const ComparedRasters& rasters() const { return rasters_; }

private:
    Comparison all_;
    ComparedRasters rasters_;
    std::string name_;
    std::size_t failed_ = 0;
};

/// Of files that have just been opened. Throws InputError for whatever cannot be read, in any picture that is
/// compared.
PictureTally compare_files(FileReader& expected, FileReader& actual, const Thresholds& thresholds);

/// Compares a chain's output with the current picture of a stored reference, which is `page` of its `pages`,
/// from 0, in the reference's type if the output stands for that. Colour spaces count only if the reference
/// names one.
void compare_with_reference(FileReader& reference, std::size_t page, std::size_t pages, const Raster& actual,
                            const Metadata& metadata, const Thresholds& thresholds, PictureTally& tally);

}  // namespace pixvet
