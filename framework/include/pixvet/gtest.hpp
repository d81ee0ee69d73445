#pragma once

#include <gmock/gmock.h>

#include <pixvet/compare.hpp>
#include <pixvet/error.hpp>
#include <variant>

// EXPECT_THAT(image, pixvet::MatchesImage("golden/edges.png", {.max_diff = 1}));

namespace pixvet {

// NOLINTBEGIN(readability-identifier-naming): these are GoogleTest's names and manner

/// In place of a dump of its bytes.
inline void PrintTo(const Image& image, std::ostream* out) {
    const auto& [size, layout, depth, alpha, array] = image.info();
    *out << "an image of " << size.width << 'x' << size.height << " with " << channel_count(layout)
         << " channels of " << 8 * channel_bytes(depth) << " bits";
}

/// Matches an Image by compare_images(). A file is read at each match. One that cannot be read throws, so
/// that the test fails also under Not().
class MatchesImage {
public:
    using is_gtest_matcher = void;

    explicit MatchesImage(Image expected, Thresholds thresholds = {})
        : expected_(std::move(expected)), thresholds_(std::move(thresholds)) {}
    explicit MatchesImage(std::filesystem::path expected, Thresholds thresholds = {})
        : expected_(std::move(expected)), thresholds_(std::move(thresholds)) {}

    bool MatchAndExplain(const Image& actual, std::ostream* out) const {
        const auto* file = std::get_if<std::filesystem::path>(&expected_);
        const Comparison comparison = file != nullptr
                                          ? compare_images(*file, actual, thresholds_)
                                          : compare_images(std::get<Image>(expected_), actual, thresholds_);
        if (out != nullptr) *out << "of which the comparison says:\n" << to_text(comparison);
        return comparison.passed();
    }

    void DescribeTo(std::ostream* out) const { *out << "matches " << name(); }
    void DescribeNegationTo(std::ostream* out) const { *out << "does not match " << name(); }

private:
    std::string name() const {
        const auto* file = std::get_if<std::filesystem::path>(&expected_);
        return file != nullptr ? "'" + file->string() + "'" : "the expected image";
    }

    std::variant<Image, std::filesystem::path> expected_;
    Thresholds thresholds_;
};

// NOLINTEND(readability-identifier-naming)

}  // namespace pixvet
