#include "graph/change.hpp"
#include "image/raster.hpp"
#include "runtime/api/chain_state.hpp"
#include "runtime/api/labels.hpp"

namespace pixvet {
namespace {

template <class Labels, class From, class To>
RunEnds ends_of(const Labels& chain, const ByLabel<From>& inputs, const ByLabel<To>& outputs) {
    const std::vector<From> from = in_order(inputs, chain.inputs, "input");
    const std::vector<To> to = in_order(outputs, chain.outputs, "output");
    return {{from.begin(), from.end()}, {to.begin(), to.end()}};
}

template <class Labels>
RunEnds single_ends_of(const Labels& chain, const InputEnd& input, const OutputEnd& output) {
    require_one(chain.inputs, "input");
    require_one(chain.outputs, "output");
    return {{input}, {output}};
}

}  // namespace

Pending::Pending() noexcept = default;
Pending::Pending(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Pending::Pending(Pending&&) noexcept = default;
Pending& Pending::operator=(Pending&&) noexcept = default;
Pending::~Pending() = default;

bool Pending::is_done() const {
    if (!state_) return true;
    if (state_->on_lane.valid()) return state_->on_lane.wait_for(Seconds(0)) == std::future_status::ready;
    return with_driver(
        [&] { return state_->event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE; });
}

void Pending::wait() const {
    if (state_ && state_->on_lane.valid()) return state_->on_lane.get();
    if (state_) with_driver([&] { state_->event.wait(); });
}

_cl_event* Pending::event() const {
    return state_ ? state_->event() : nullptr;
}

PreparedChain::PreparedChain(std::unique_ptr<State> state) : state_(std::move(state)) {}
PreparedChain::PreparedChain(PreparedChain&&) noexcept = default;
PreparedChain& PreparedChain::operator=(PreparedChain&&) noexcept = default;
PreparedChain::~PreparedChain() = default;

ByLabel<ImageInfo> PreparedChain::outputs() const {
    const auto version = state_->version();
    ByLabel<ImageInfo> infos;
    for (const StoredImage& stored : version->plan->schedule.outputs) infos[stored.label] = stored.info;
    return infos;
}

ImageInfo PreparedChain::output() const {
    require_one(state_->outputs, "output");
    return state_->version()->plan->schedule.outputs[0].info;
}

ByLabel<Value> PreparedChain::values() const {
    return state_->values();
}

SampleType PreparedChain::output_type(SampleType input) const {
    require_one(state_->inputs, "input");
    const SampleType of_depth = type_of(output());
    const auto version = state_->version();
    return types_of_outputs(version->chain, version->plan->schedule, {input})[0].value_or(of_depth);
}

void PreparedChain::run(const ByLabel<ImageView>& inputs, const ByLabel<MutableView>& outputs) {
    state_->run(ends_of(*state_, inputs, outputs));
}

void PreparedChain::run(const ByLabel<DeviceView>& inputs, const ByLabel<DeviceView>& outputs) {
    state_->run(ends_of(*state_, inputs, outputs));
}

void PreparedChain::run(const ImageView& input, const MutableView& output) {
    state_->run(single_ends_of(*state_, input, output));
}

void PreparedChain::run(const DeviceView& input, const DeviceView& output) {
    state_->run(single_ends_of(*state_, input, output));
}

Image PreparedChain::run(const ImageView& input) {
    Image result(output());
    run(input, result);
    return result;
}

Pending PreparedChain::submit(const ImageView& input, const MutableView& output) {
    return Pending(state_->submit(single_ends_of(*state_, input, output), {}));
}

Pending PreparedChain::submit(const ByLabel<ImageView>& inputs, const ByLabel<MutableView>& outputs) {
    return Pending(state_->submit(ends_of(*state_, inputs, outputs), {}));
}

Pending PreparedChain::submit(const DeviceView& input, const DeviceView& output,
                              std::span<_cl_event* const> after) {
    return Pending(state_->submit(single_ends_of(*state_, input, output), after));
}

Pending PreparedChain::submit(const ByLabel<DeviceView>& inputs, const ByLabel<DeviceView>& outputs,
                              std::span<_cl_event* const> after) {
    return Pending(state_->submit(ends_of(*state_, inputs, outputs), after));
}

void PreparedChain::set(std::string_view filter, std::string_view parameter, std::string_view value) {
    state_->change([&](const Chain& chain) {
        return with_value(chain, std::string(filter), std::string(parameter), std::string(value));
    });
}

void PreparedChain::set(std::string_view filter, std::string_view parameter, double value) {
    set(filter, parameter, fmt::format("{}", value));
}

}  // namespace pixvet
