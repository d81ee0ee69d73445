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
    /// The originals that it has taken, or that there is none.
    std::vector<std::string> notes() const;

    /// Makes those the copies.
    void accept();

private:
    struct Edited {
        std::filesystem::path path;
        std::string text;
    };

    /// Also the headers beside it that it has come to include.
    void take(const std::string& name, const Edited& original);

    std::filesystem::path file_;
    RecordedSource recorded_;
    Source source_;
    std::map<std::string, Edited> taken_;  // by the copy's name
};

}  // namespace pixvet
