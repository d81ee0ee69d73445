#pragma once

#include "compare/suite/recording.hpp"

namespace pixvet {

/// A recorded program as it now is: each file's original if that has changed, and else its copy.
class EditedSource {
public:
    /// Throws InputError, also if an original and its copy have changed in different ways.
    explicit EditedSource(std::filesystem::path file);

    /// It does not depend on the disk.
    const Source& source() const { return source_; }
    /// The originals that it has taken.
    std::vector<std::string> notes() const;

    /// Makes those the copies.
    void accept();

private:
    std::filesystem::path file_;
    RecordedSource recorded_;
    Source source_;
    std::map<std::string, std::string> taken_;  // the texts of originals, by the copy's name
};

}  // namespace pixvet
