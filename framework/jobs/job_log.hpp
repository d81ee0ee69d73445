#pragma once

#include <algorithm>
#include <pixvet/engine.hpp>

#include "jobs/json.hpp"
#include "runtime/notices.hpp"

namespace pixvet {

/// What a job has to tell, which waits until the jobs before it have told theirs.
struct JobLog {
    struct FileNote {
        std::string file;
        std::string text;
        bool operator==(const FileNote&) const = default;
    };

    void add_notes(const std::string& file, const std::vector<std::string>& texts) {
        for (const std::string& text : texts)
            if (std::ranges::count(notes, FileNote{file, text}) == 0) notes.push_back({file, text});
    }

    std::string results;  ///< of --verify and --explain, and the values
    std::vector<Notice> notices;
    std::vector<FileNote> notes;
    Json report = Json::object();  ///< becomes JobResult::details
    ByLabel<std::string> outputs;
    ByLabel<Value> values;
    std::vector<ByLabel<Value>> page_values;
    std::size_t pages = 0;
};

}  // namespace pixvet
