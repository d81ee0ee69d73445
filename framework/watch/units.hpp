#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "watch/protocol.hpp"
#include "watch/working_tree.hpp"

namespace pixvet::watch {

/// The sources that watched programs have built. Each is kept with the files that it includes, as they were
/// then, so that it no longer depends on the disk.
class Units {
public:
    int add(const SeenUnit& seen);

    /// Throws InputError, with the reason, if the build has no source that can be checked.
    Source source_of(const SeenBuild& build) const;

private:
    struct Unit {
        Source source;
        std::string obstacle;
    };

    WorkingTree tree_;
    std::vector<Unit> units_;
    std::map<std::string, int> ids_;  // by the hash of a unit
};

/// Where an embedded file of that name lies if they are all saved in a folder. It never leads out of it.
std::filesystem::path path_below(const std::string& name);

}  // namespace pixvet::watch
