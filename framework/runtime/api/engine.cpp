#include <fmt/core.h>

#include <algorithm>
#include <pixvet/engine.hpp>

#include "device/out_of_memory.hpp"
#include "device/pinned.hpp"
#include "image/names.hpp"
#include "runtime/api/adopt.hpp"
#include "runtime/api/chain_state.hpp"
#include "runtime/api/labels.hpp"

namespace pixvet {
namespace {

void require_image(const ImageInfo& info) {
    const auto [width, height] = info.size;
    constexpr std::int64_t most_pixels = std::int64_t{1} << 36;
    if (width < 1 || height < 1 || std::int64_t{width} * height > most_pixels)
        throw InputError(
            fmt::format("an image cannot be {}: it has 1 to {} pixels", to_string(info.size), most_pixels));
}

}  // namespace

detail::EngineState::EngineState(const DeviceInfo& device, const EngineOptions& options,
                                 _cl_command_queue* queue)
    : runner(device, Analyser(), queue), settings{.optimize = options.optimize} {
    if (!(options.timeout_seconds > 0)) throw InputError("the timeout must be a positive number of seconds");
    runner.set_timeout(Seconds(options.timeout_seconds));
    runner.allow_unproven(options.allow_unproven);
}

std::pair<int, Lane&> detail::EngineState::choose_lane(int count) {
    const std::lock_guard lock(starting_);
    const auto end = lanes_.begin() + std::min<std::ptrdiff_t>(count, std::ssize(lanes_));
    const auto idlest = std::ranges::min_element(lanes_.begin(), end, {}, &Lane::load);
    if (std::ssize(lanes_) >= count || (idlest != end && idlest->load() == 0))
        return {static_cast<int>(idlest - lanes_.begin()), *idlest};
    Lane& added = lanes_.emplace_back(runner);
    return {static_cast<int>(lanes_.size()) - 1, added};
}

Engine::Engine(const EngineOptions& options)
    : state_(std::make_shared<detail::EngineState>(choose_device(list_devices(), options.device), options,
                                                   nullptr)) {}

Engine::Engine(_cl_context* context, _cl_command_queue* queue, const EngineOptions& options)
    : state_(std::make_shared<detail::EngineState>(device_to_adopt(context, queue), options, queue)) {}

std::string Engine::device_name() const {
    return state_->runner.device_info().name;
}

PreparedChain Engine::prepare(std::string_view chain, const ImageInfo& input) const {
    const Chain uses = parse_chain(chain);
    require_one(inputs_of(uses), "input");
    require_image(input);
    return PreparedChain(std::make_unique<PreparedChain::State>(state_, uses, std::vector{input}));
}

PreparedChain Engine::prepare_graph(std::string_view chain, const ByLabel<ImageInfo>& inputs) const {
    const Chain uses = parse_chain(chain);
    const std::vector<ImageInfo> infos = in_order(inputs, inputs_of(uses), "input");
    std::ranges::for_each(infos, require_image);
    return PreparedChain(std::make_unique<PreparedChain::State>(state_, uses, infos));
}

PinnedImage Engine::lend(const ImageInfo& info) const {
    require_image(info);
    const std::lock_guard lock(state_->turn);
    try {
        return {info, with_driver([&] {
                    return allocate_pinned(state_->runner.device(), info.row_bytes() * info.size.height);
                })};
    } catch (const std::bad_alloc&) {
        throw OutOfMemory(fmt::format("the host has no room for an image that is {}", to_string(info)));
    }
}

Image Engine::run(std::string_view chain, const ImageView& input) const {
    return prepare(chain, input.info).run(input);
}

}  // namespace pixvet
