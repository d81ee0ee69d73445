#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/descriptor.hpp"

namespace pixvet {

/// The files of an HTML report: index.html, and a subfolder that belongs to one run alone. So a page can only
/// ever show its own run's pictures, and an earlier report stays whole until the new page replaces it.
class HtmlFolder {
public:
    /// Throws InputError if the folder cannot be written, is being written, or has another program's page.
    explicit HtmlFolder(std::filesystem::path folder);
    HtmlFolder(const HtmlFolder&) = delete;
    HtmlFolder& operator=(const HtmlFolder&) = delete;

    /// Takes back the cases' files, unless they were published.
    ~HtmlFolder();

    enum Part { expected, actual, difference, thumbnail, values };

    /// Returns the file's address from the page. Any thread may call it.
    std::string write(std::size_t index, Part part, std::string_view bytes) const;

    /// Writes the page, which must name pixvet as its generator, and removes the files of earlier runs.
    std::filesystem::path publish(std::string_view page);

private:
    std::filesystem::path folder_;
    std::string own_;
    Descriptor lock_;
    bool is_published_ = false;
};

}  // namespace pixvet
