#include "device/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <mutex>
#include <utility>

#include "device/binaries.hpp"
#include "device/build.hpp"
#include "device/loop_watch.hpp"
#include "device/staging.hpp"

namespace pixvet {
namespace {

/// A new one if the driver allows, since a fault may spoil a context for good. A GPU in exclusive-process
/// mode may have only one, which is then shared.
std::shared_ptr<const cl::Context> open_context(const cl::Device& device) {
    static std::mutex mutex;
    static auto& open = *new std::multimap<cl_device_id, std::weak_ptr<const cl::Context>>;
    const std::lock_guard lock(mutex);
    std::erase_if(open, [](const auto& entry) { return entry.second.expired(); });
    try {
        auto context = std::make_shared<const cl::Context>(device);
        open.emplace(device(), context);
        return context;
    } catch (const cl::Error&) {
        for (const auto& [id, other] : open)
            if (auto context = other.lock(); context && id == device()) return context;
        throw;
    }
}

/// The cause is in the event, and not in the status of the wait.
cl::Error failure_of(const cl::Event& event, const cl::Error& wait) {
    cl_int status = CL_COMPLETE;
    if (wait.err() == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        clGetEventInfo(event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status < 0 ? cl::Error(status, wait.what()) : wait;
}

}  // namespace

struct Device::State {
    struct Launched {
        cl_kernel kernel = nullptr;
        Wait wait;
        cl::Event done;  ///< null until it is submitted, and if that fails
    };

    State(const DeviceInfo& info, Cache cache, const cl::CommandQueue& given)
        : device(info.id, true),
          context(given() != nullptr ? std::make_shared<const cl::Context>(given.getInfo<CL_QUEUE_CONTEXT>())
                                     : open_context(device)),
          queue(given() != nullptr ? given : cl::CommandQueue(*context, device, CL_QUEUE_PROFILING_ENABLE)),
          limits(facts_of(device).limits(context->get())),
          binaries(info, std::move(cache)) {}

    cl::Device device;
    std::shared_ptr<const cl::Context> context;
    cl::CommandQueue queue;
    DeviceLimits limits;
    BinaryCache binaries;
    std::map<std::string, cl::Program> programs;  // by options and text
    Staging staging;
    LoopWatch loops;
    std::vector<std::function<void()>> calls;  // that have been noted
    std::vector<Wait> waits;                   // for each of those
    std::list<Launched> launched;              // since the last finish()
    State* abandoned_before = nullptr;
};

Device::Device(DeviceInfo info, Cache cache, cl_command_queue queue)
    : info_(std::move(info)),
      state_(std::make_unique<State>(info_, std::move(cache), cl::CommandQueue(queue, true))) {}

// NOLINTNEXTLINE(bugprone-exception-escape): CLHPP throws from a release only if the object is not valid
Device::~Device() {
    if (!watchdog_.gave_up()) state_->staging.release(*this);
    if (settle()) return;
    // A release may block. The state stays reachable, so that leak checkers do not blame the application.
    static std::atomic<State*> abandoned;
    state_->abandoned_before = abandoned.exchange(state_.get());
    std::ignore = state_.release();
}

Device::State& Device::state() const {
    if (watchdog_.gave_up())
        throw SystemError(
            fmt::format("{} was abandoned after a timeout, and cannot be used again", info_.name));
    return *state_;
}

const cl::Context& Device::context() const {
    return *state().context;
}

const cl::CommandQueue& Device::queue() {
    submit();
    return own_queue();
}

const cl::CommandQueue& Device::own_queue() const {
    return state().queue;
}

Staging& Device::staging() {
    return state().staging;
}

int Device::builds() const {
    return static_cast<int>(state_->programs.size());
}

cl::Kernel Device::kernel(const Program& program, const std::string& name) {
    auto& programs = state().programs;
    const std::string options = build_options(program, info_);
    const std::string key = options + '\n' + program.resolved;
    auto built = programs.find(key);
    if (built == programs.end()) {
        const HelperLimits limits = HelperLimits::of_user();
        const auto make = [&](auto maker, const std::string& from) {
            return watch({fmt::format("the build of '{}'", name)}, std::max<Seconds>(limits.time, timeout_),
                         [maker, &on = context(), device = info_, from, options] {
                             return maker(on, device, from, options);
                         });
        };
        const auto load = [&](const std::string& binary) { return make(load_binary, binary); };
        const auto compile = [&](const std::string& text) { return make(build, text); };
        built = programs
                    .emplace(key, compiles_in_process_
                                      ? compile(program.resolved)
                                      : state().binaries.find_or_build(program, limits, load, compile))
                    .first;
    }
    if (info_.cuts_loops) return state().loops.probe(*this, built->second, program.kernel(name).signature);
    return {built->second, name.c_str()};
}

const DeviceLimits& Device::limits() const {
    return state().limits;
}

std::int64_t Device::group_items(const Program& program, const std::string& name) {
    const auto most = static_cast<std::int64_t>(
        kernel(program, name).getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(state().device));
    return std::min(limits().group_items, most);
}

void Device::note(Wait wait, std::function<void()> call) {
    state().waits.push_back(std::move(wait));
    state().calls.push_back(std::move(call));
}

void Device::post(const char* what, Command command) {
    const cl::CommandQueue& on = state().queue;
    if (has_launched() && state().calls.empty()) return command(on);
    note({what}, [&on, command = std::move(command)] { command(on); });
}

void Device::post(const cl::Kernel& kernel, const Signature& signature, Launcher launch, cl::Event* done) {
    auto& launched = state().launched;
    if (done == nullptr && std::ranges::count(launched, kernel(), &State::Launched::kernel) > 0)
        return launch(queue(), nullptr);
    State::Launched& last =
        launched.emplace_back(kernel(), Wait{fmt::format("kernel '{}'", signature.name), signature.where});
    note(last.wait, [&on = state().queue, &last, launch = std::move(launch)] { launch(on, &last.done); });
    if (done == nullptr) return;
    submit();
    *done = last.done;
}

void Device::submit() {
    if (!state().calls.empty()) run_or_abandon(timeout_);
}

bool Device::has_launched() const {
    return !state().launched.empty();
}

void Device::finish() {
    drain();
    state().loops.check(*this);
}

void Device::drain() {
    std::exception_ptr unsubmitted;
    try {
        submit();
    } catch (const cl::Error&) {
        unsubmitted = std::current_exception();  // what came before it is running
    }
    auto& launched = state().launched;
    const auto failure = std::make_shared<std::optional<std::pair<cl::Error, std::string>>>();
    for (const State::Launched& launch : launched) {
        if (launch.done() == nullptr) continue;
        note(launch.wait, [&launch, failure] {
            try {
                launch.done.wait();
            } catch (const cl::Error& error) {
                if (!*failure) failure->emplace(failure_of(launch.done, error), launch.wait.what);
            }
        });
    }
    const cl_int status = watch(launched.empty() ? "a copy" : "the work after " + launched.back().wait.what,
                                [handle = state().queue()] { return clFinish(handle); });
    launched.clear();
    if (unsubmitted) std::rethrow_exception(unsubmitted);
    if (*failure)
        throw_driver_error((*failure)->first,
                           fmt::format("{} failed on {}: ", (*failure)->second, driver_name(info_)));
    if (status != CL_SUCCESS) throw cl::Error(status, "clFinish");
}

bool Device::settle() noexcept {
    try {
        drain();  // a cut loop is for the run's own wait to report
        return true;
    } catch (const std::exception&) {
        return !watchdog_.gave_up();
    }
}

void Device::run_or_abandon(Seconds limit) {
    const std::vector<Wait> waits = std::exchange(state().waits, {});
    const std::optional<std::size_t> stuck = watchdog_.run(std::exchange(state().calls, {}), limit);
    if (!stuck) return;
    const Wait& wait = waits[*stuck];
    throw ToolFailure(
        {Rule::timeout,
         wait.kernel.value_or(Location{"pixvet"}),
         fmt::format("{} did not finish within {} s on {}", wait.what, limit.count(), driver_name(info_)),
         wait.kernel
             ? "if it is only slow, raise --timeout or try a smaller image. Else look for a loop that never "
               "ends, fix all that 'pixvet check --strict' reports, and try another --device: if it runs "
               "there, update this driver"
             : "raise --timeout, or try another --device. If this one stays stuck, restart its machine",
         {"OpenCL cannot cancel work, so the device is abandoned; it may stay busy until this process "
          "ends"}});
}

}  // namespace pixvet
