#pragma once

#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// A part that is a window, as text for kernels/cpu.cl.
struct WindowText {
    std::string functions;  ///< whose names and macros meet no other part's
    std::string stage;      ///< its entry in RING_STAGES
};

WindowText write_window(const Unit& unit, int part);

}  // namespace pixvet::lower
