#include "device/pocl_grids.hpp"

#include <algorithm>

#include "support/cache.hpp"

namespace pixvet {

PoclGrids& PoclGrids::of(const Program& program, const std::string& kernel) {
    static std::mutex mutex;
    static auto& all =
        *new std::map<std::string, PoclGrids>;  // a launch that was given up on may still use one
    const std::string key = hash_of(program.resolved) + kernel;
    const std::lock_guard lock(mutex);
    return all[key];
}

std::shared_ptr<const cl::Event> PoclGrids::launch(const NDRange& range,
                                                   const std::function<cl::Event()>& enqueue) {
    // A launch's failure is for its own queue to report.
    const auto await = [](const cl::Event& event) { clWaitForEvents(1, &event()); };
    const std::lock_guard lock(mutex_);
    std::erase_if(launched_, [](const auto& event) { return event.expired(); });
    std::int64_t& widest = widest_[range.local.value_or(Extent{})];
    const std::int64_t width = std::max(range.global[0], range.global[1]);
    for (const std::weak_ptr<const cl::Event>& other : launched_)
        if (const auto event = width > widest ? other.lock() : nullptr) await(*event);
    auto event = std::make_shared<const cl::Event>(enqueue());
    if (width > widest) await(*event);
    widest = std::max(widest, width);
    launched_.push_back(event);
    return event;
}

}  // namespace pixvet
