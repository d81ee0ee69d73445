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
    int phase = 0;         ///< how many barriers the work-item had passed
    int global_phase = 0;  ///< and how many of those had a global fence
    bool is_flag = false;  ///< it stores 1. What any other write stores differs between work-items
};

/// What a kernel's text and launch leave open.
struct World {
    static constexpr int fills = 6;

    int fill = 0;       ///< chooses what the data buffers hold
    bool wraps = true;  ///< else signed overflow gives some other value

    std::uint32_t datum(std::int64_t index) const;
};

/// One work-item as it runs. Nothing it does depends on what others write, so it runs to its end alone.
struct Item {
    const Kernel& kernel;
    World world;
    Pair index{};  ///< the global id less the offset
    std::vector<std::int64_t> variables;
    std::vector<Touch> touches;
    std::vector<int> barriers;  ///< their sites, in the order reached
    int global_fences = 0;
    bool has_overflowed = false;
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
    std::vector<Pair> overflowing;  ///< the global ids of those whose signed arithmetic overflows
};

/// Runs every work-item of the launch. Throws Undefined.
Outcome interpret(const Kernel& kernel, World world = {});

}  // namespace pixvet::property
