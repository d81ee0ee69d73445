#pragma once

#include "device/opencl.hpp"
#include "runtime/api/engine_state.hpp"
#include "runtime/api/samples.hpp"

namespace pixvet {

struct Pending::State {
    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    std::shared_future<void> on_lane;  ///< not valid if the run is on the engine's queue alone
    cl::Event event;
    std::shared_ptr<const std::atomic<bool>> is_abandoned;
};

/// The images of one run, in the order of the chain's labels.
struct RunEnds {
    std::vector<InputEnd> inputs;
    std::vector<OutputEnd> outputs;
};

struct PIXVET_LOCAL PreparedChain::State {
    /// The chain with one set of values. A run that was submitted keeps its own.
    struct Version {
        Chain chain;
        std::shared_ptr<const ChainPlan> plan;
        int lanes = 1;  ///< that the device has room for
    };

    State(std::shared_ptr<detail::EngineState> owner, Chain chain, std::vector<ImageInfo> infos);
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    std::shared_ptr<const Version> version() const;
    void change(const std::function<Chain(const Chain&)>& edit);

    void run(RunEnds ends);
    ByLabel<Value> values();
    std::unique_ptr<Pending::State> submit(RunEnds ends, std::span<_cl_event* const> after);

    const std::vector<std::string> inputs;
    const std::vector<std::string> outputs;

private:
    /// The chain on one queue.
    struct Instance {
        explicit Instance(Runner& runner) : pipeline(runner) {}

        Pipeline& ready_for(const Version& version, std::uint64_t frame);

        Pipeline pipeline;
        SampleConverter samples;
    };

    /// Checks the ends, and gives the views the kinds of alpha that were prepared. Returns whether all are on
    /// the host.
    bool accept(RunEnds& ends, const Version& version) const;
    void install(Chain chain);
    std::future<void> run_on_lane(const std::shared_ptr<const Version>& version, RunEnds ends,
                                  const cl::Event& before, const cl::UserEvent& ended);

    std::shared_ptr<detail::EngineState> engine_;
    std::vector<ImageInfo> infos_;
    std::atomic<std::uint64_t> frames_ = 0;
    std::optional<Instance> own_;                               // on the engine's queue, and under its turn
    bool has_run_ = false;                                      // that, with this version
    std::array<std::optional<Instance>, Lane::most> on_lanes_;  // each only for its lane's thread
    mutable std::mutex mutex_;                                  // guards the rest
    std::shared_ptr<const Version> version_;
    std::map<int, Lane*> used_lanes_;
};

}  // namespace pixvet
