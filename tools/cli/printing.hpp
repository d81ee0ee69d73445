#pragma once

#include <fmt/core.h>

#include <pixvet/listener.hpp>

#include "support/json.hpp"

namespace pixvet::cli {

/// To the standard output.
inline void print_json(const Json& json) {
    fmt::print("{}", text_of(json));
}

/// To the standard error.
inline void print_note(const Note& note) {
    fmt::print(stderr, "{}{}", note.diagnostic ? "" : "pixvet: ", to_text(note));
}

}  // namespace pixvet::cli
