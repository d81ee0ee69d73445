#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "check/diagnostic.hpp"

namespace pixvet {

/// The text of each line, by the name and the number that messages give it.
class SourceLines {
public:
    void add_file(std::string_view name, std::string_view text);

    /// As #line does: from its line `from` on, an added `file` is called `name` and counts from `line`.
    void rename(std::string_view file, int from, std::string_view name, int line);

    /// The place with the text of its line.
    Location locate(std::string_view file, int line, int column) const;

private:
    struct File {
        std::vector<std::string> lines;
        std::vector<int> renamed_from;  // in order
    };
    struct Stretch {
        std::string file;
        int from = 1;
        int line = 1;
    };

    const std::string* find(const std::string& name, int line) const;

    std::map<std::string, File> files_;
    std::map<std::string, std::vector<Stretch>> stretches_;  // by the name in messages
};

}  // namespace pixvet
