#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <pixvet/engine.hpp>

#include "image/names.hpp"
#include "runtime/api/adopt.hpp"
#include "runtime/api/engine_state.hpp"
#include "runtime/tile/fitted_pipeline.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

template <class T>
std::vector<T> in_order(const ByLabel<T>& given, const std::vector<std::string>& labels,
                        const std::string& kind) {
    for (const auto& [label, value] : given)
        if (std::ranges::count(labels, label) == 0)
            throw InputError(
                fmt::format("the chain has no {} [{}]: {}", kind, label, suggest(label, labels, kind + "s")));
    std::vector<T> values;
    for (const std::string& label : labels) {
        if (!given.contains(label))
            throw InputError(fmt::format("nothing is given for the chain's {} [{}]", kind, label));
        values.push_back(given.at(label));
    }
    return values;
}

void require_one(const std::vector<std::string>& labels, const char* kind) {
    if (labels.empty()) throw InputError("the chain has no input: prepare it with prepare_graph()");
    if (labels.size() != 1)
        throw InputError(fmt::format("the chain has the {}s {}, so each must be given by its label", kind,
                                     join_words(labels, "and")));
}

void require_image(const ImageInfo& info) {
    const auto [width, height] = info.size;
    constexpr std::int64_t most_pixels = std::int64_t{1} << 36;
    if (width < 1 || height < 1 || std::int64_t{width} * height > most_pixels)
        throw InputError(fmt::format("an input is {}, but an image has 1 to {} pixels", to_string(info.size),
                                     most_pixels));
}

/// Whether it is the kind that a caller gets without naming one.
bool has_default_kind(const ImageInfo& info) {
    return info.alpha == Alpha::straight || (info.alpha == Alpha::data && info.layout == Layout::gray_alpha);
}

}  // namespace

detail::EngineState::EngineState(const DeviceInfo& device, const EngineOptions& options,
                                 _cl_command_queue* queue)
    : runner(device, Analyser(), queue), settings{.optimize = options.optimize} {
    if (!(options.timeout_seconds > 0)) throw InputError("the timeout must be a positive number of seconds");
    runner.set_timeout(Seconds(options.timeout_seconds));
    runner.allow_unproven(options.allow_unproven);
}

struct PreparedChain::State {
    State(std::shared_ptr<detail::EngineState> owner, const Chain& chain, const std::vector<ImageInfo>& infos)
        : engine(std::move(owner)), inputs(inputs_of(chain)), outputs(outputs_of(chain)), prepared(infos) {
        std::ranges::for_each(infos, require_image);
        const std::lock_guard lock(engine->turn);
        pipeline.emplace(engine->runner, chain, infos, engine->settings);
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        const std::lock_guard lock(engine->turn);
        pipeline.reset();
    }

    void require_single_ends() const {
        require_one(inputs, "input");
        require_one(outputs, "output");
    }

    void run(std::span<ImageView> from, std::span<MutableView> to) {
        const std::lock_guard lock(engine->turn);
        for (std::size_t i = 0; i < from.size(); ++i)
            if (has_default_kind(from[i].info)) from[i].info.alpha = prepared[i].alpha;
        for (std::size_t i = 0; i < to.size(); ++i) to[i].info.alpha = pipeline->outputs()[i].info.alpha;
        pipeline->run(from, to);
    }

    std::shared_ptr<detail::EngineState> engine;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::vector<ImageInfo> prepared;  ///< of the inputs
    std::optional<FittedPipeline> pipeline;
};

PreparedChain::PreparedChain(std::unique_ptr<State> state) : state_(std::move(state)) {}
PreparedChain::PreparedChain(PreparedChain&&) noexcept = default;
PreparedChain& PreparedChain::operator=(PreparedChain&&) noexcept = default;
PreparedChain::~PreparedChain() = default;

ByLabel<ImageInfo> PreparedChain::outputs() const {
    ByLabel<ImageInfo> infos;
    for (const StoredImage& stored : state_->pipeline->outputs()) infos[stored.label] = stored.info;
    return infos;
}

ImageInfo PreparedChain::output() const {
    require_one(state_->outputs, "output");
    return state_->pipeline->outputs()[0].info;
}

void PreparedChain::run(const ByLabel<ImageView>& inputs, const ByLabel<MutableView>& outputs) {
    std::vector<ImageView> from = in_order(inputs, state_->inputs, "input");
    std::vector<MutableView> to = in_order(outputs, state_->outputs, "output");
    state_->run(from, to);
}

void PreparedChain::run(const ImageView& input, const MutableView& output) {
    state_->require_single_ends();
    ImageView from = input;
    MutableView to = output;
    state_->run({&from, 1}, {&to, 1});
}

Image PreparedChain::run(const ImageView& input) {
    Image result(output());
    run(input, result);
    return result;
}

void PreparedChain::run(_cl_mem* input, _cl_mem* output) {
    state_->require_single_ends();
    const std::lock_guard lock(state_->engine->turn);
    Pipeline* whole = state_->pipeline->whole();
    if (whole == nullptr)
        throw InputError(
            "the chain's images are too large for the device, so they are tiled, and must be given as views");
    whole->copy_in(input, 0);
    whole->set_frame(state_->pipeline->frame++);
    whole->enqueue();
    whole->copy_out(output, 0);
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
    return PreparedChain(std::make_unique<PreparedChain::State>(state_, uses, std::vector{input}));
}

PreparedChain Engine::prepare_graph(std::string_view chain, const ByLabel<ImageInfo>& inputs) const {
    const Chain uses = parse_chain(chain);
    return PreparedChain(
        std::make_unique<PreparedChain::State>(state_, uses, in_order(inputs, inputs_of(uses), "input")));
}

Image Engine::run(std::string_view chain, const ImageView& input) const {
    return prepare(chain, input.info).run(input);
}

}  // namespace pixvet
