// The judge of the checker's verdicts. It shares no code with the checker, so that they share no mistake.
#pragma once

#include <optional>

#include "kernel.hpp"

namespace pixvet::property {

/// One access by one work-item.
struct Touch {
    int site = 0;
    int object = 0;
    bool writes = false;
    Pair at{};
    int phase = 0;  ///< how many barriers the work-item had passed
};

/// One work-item as it runs. Nothing it does depends on memory, so it runs to its end alone.
struct Item {
    const Kernel& kernel;
    Pair index{};  ///< the global id less the offset
    std::vector<std::int64_t> variables;
    std::vector<Touch> touches;
    std::vector<int> barriers;  ///< their sites, in the order reached
};

struct Fault {
    std::string_view rule;
    int site = 0;
    Pair global_id{};
    Pair at{};  ///< a pixel, or an index
};

struct Outcome {
    /// Every fault of every work-item. A race or a divergence is a fault of each item that takes part.
    std::vector<Fault> faults;
    /// Of each object, the least and the greatest x that was touched.
    std::vector<std::optional<Pair>> spans;
    /// Two work-items write one element of a global buffer, which no rule forbids.
    bool shares_output = false;
};

/// Runs every work-item of the launch. Throws Undefined.
Outcome interpret(const Kernel& kernel);

}  // namespace pixvet::property
