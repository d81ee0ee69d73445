#pragma once

#include <pixvet/listener.hpp>
#include <string>
#include <vector>

namespace pixvet {

struct Schedule;

/// What the user should know of a launch that is admitted.
struct Notice {
    std::string subject;  ///< the same for all that tell of one thing, whatever the image
    Note note;
};

/// A warning for each optimised kernel that has failed. For kernel files and plugins, also the checker's
/// warnings, with one note in place of those that guards settle.
std::vector<Notice> notices_of(const Schedule& schedule);

/// Adds those with a new subject to `known`, and returns their notes.
std::vector<Note> add_notices(std::vector<Notice>& known, const std::vector<Notice>& more);

}  // namespace pixvet
