#include "device/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <list>
#include <map>
#include <mutex>
#include <new>
#include <utility>

#include "device/binaries.hpp"
#include "device/build.hpp"
#include "device/loop_watch.hpp"
#include "device/pinned.hpp"
#include "support/memo.hpp"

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

std::atomic<bool> any_abandoned;

}  // namespace

struct Device::Shared {
    Shared(const DeviceInfo& info, Cache cache, const cl::CommandQueue& given)
        : device(info.id, true),
          context(given() != nullptr ? std::make_shared<const cl::Context>(given.getInfo<CL_QUEUE_CONTEXT>())
                                     : open_context(device)),
          limits(facts_of(device).limits(context->get())),
          binaries(info, std::move(cache)) {}

    cl::Device device;
    std::shared_ptr<const cl::Context> context;
    DeviceLimits limits;
    std::shared_ptr<std::atomic<bool>> is_abandoned = std::make_shared<std::atomic<bool>>();
    BinaryCache binaries;
    std::atomic<int> builds = 0;
    Memo<cl::Program> programs;      // by options and text
    Memo<std::int64_t> group_items;  // by those and the kernel's name
};

struct Device::State {
    struct Launched {
        cl_kernel kernel = nullptr;
        Wait wait;
        cl::Event done;  ///< null until it is submitted, and if that fails
    };

    State(std::shared_ptr<Shared> common, const cl::CommandQueue& given)
        : shared(std::move(common)),
          is_adopted(given() != nullptr),
          queue(is_adopted ? given
                           : cl::CommandQueue(*shared->context, shared->device, CL_QUEUE_PROFILING_ENABLE)) {}

    std::shared_ptr<Shared> shared;
    bool is_adopted;
    cl::CommandQueue queue;
    std::shared_ptr<std::byte> staging;
    std::size_t staging_bytes = 0;
    LoopWatch loops;
    std::vector<std::function<void()>> calls;       // that have been noted
    std::vector<Wait> waits;                        // for each of those
    std::list<Launched> launched;                   // since the last finish()
    std::vector<std::shared_ptr<const void>> kept;  // likewise
};

Device::Device(DeviceInfo info, Cache cache, cl_command_queue queue) : info_(std::move(info)) {
    const cl::CommandQueue given(queue, true);
    state_ = std::make_unique<State>(std::make_shared<Shared>(info_, std::move(cache), given), given);
}

Device::Device(const Device* first)
    : info_(first->info_),
      timeout_(first->timeout_),
      compiles_in_process_(first->compiles_in_process_),
      state_(std::make_unique<State>(first->state().shared, cl::CommandQueue())) {}

// NOLINTNEXTLINE(bugprone-exception-escape): CLHPP throws from a release only if the object is not valid
Device::~Device() {
    if (!settle()) keep_for_ever(state_.release());
}

void Device::keep_for_ever(const void* object) noexcept {
    struct Kept {
        const void* object;
        const Kept* before;
    };
    static std::atomic<const Kept*> last;
    if (auto* kept = new (std::nothrow) Kept{object}) kept->before = last.exchange(kept);
}

Device::State& Device::state() const {
    if (*state_->shared->is_abandoned)
        throw SystemError(
            fmt::format("{} was abandoned after a timeout, and cannot be used again", info_.name));
    return *state_;
}

std::shared_ptr<const std::atomic<bool>> Device::abandonment() const {
    return state_->shared->is_abandoned;
}

bool Device::has_any_been_abandoned() {
    return any_abandoned;
}

const cl::Context& Device::context() const {
    return *state().shared->context;
}

bool Device::is_adopted() const {
    return state_->is_adopted;
}

const cl::CommandQueue& Device::queue() {
    submit();
    return own_queue();
}

const cl::CommandQueue& Device::own_queue() const {
    return state().queue;
}

std::byte* Device::staging(std::size_t bytes) {
    State& own = state();
    if (own.staging_bytes < bytes) {
        own.staging.reset();
        own.staging_bytes = 0;
        own.staging = allocate_pinned(*this, std::bit_ceil(bytes));
        own.staging_bytes = std::bit_ceil(bytes);
    }
    return own.staging.get();
}

int Device::builds() const {
    return state_->shared->builds;
}

cl::Kernel Device::kernel(const Program& program, const std::string& name) {
    Shared& shared = *state().shared;
    const std::string options = build_options(program, info_);
    const cl::Program built = shared.programs.get(options + hash_of(program.resolved), [&] {
        const HelperLimits limits = HelperLimits::of_user();
        const auto make = [&](auto maker, const std::string& from) {
            return watch({fmt::format("the build of '{}'", name)}, std::max<Seconds>(limits.time, timeout_),
                         [maker, &on = context(), device = info_, from, options] {
                             return maker(on, device, from, options);
                         });
        };
        const auto load = [&](const std::string& binary) { return make(load_binary, binary); };
        const auto compile = [&](const std::string& text) { return make(build, text); };
        cl::Program made = compiles_in_process_
                               ? compile(driver_text(program, info_))
                               : shared.binaries.find_or_build(program, limits, load, compile);
        ++shared.builds;
        return made;
    });
    if (info_.cuts_loops) return state().loops.probe(*this, built, program.kernel(name).signature);
    return {built, name.c_str()};
}

void Device::compile_together(std::vector<std::shared_ptr<const Program>> programs) {
    Shared& shared = *state().shared;
    std::erase_if(programs, [&](const auto& program) {
        return shared.programs.has(build_options(*program, info_) + hash_of(program->resolved));
    });
    if (!compiles_in_process_) shared.binaries.compile_together(programs, HelperLimits::of_user());
}

void Device::on_compile(std::function<void(int, int)> tell) {
    state().shared->binaries.on_progress = std::move(tell);
}

const DeviceLimits& Device::limits() const {
    return state().shared->limits;
}

std::int64_t Device::group_items(const Program& program, const std::string& name) {
    const std::string key = build_options(program, info_) + hash_of(program.resolved) + name;
    return state().shared->group_items.get(key, [&] {
        const std::size_t most =
            kernel(program, name).getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(state().shared->device);
        return std::min(limits().group_items, static_cast<std::int64_t>(most));
    });
}

void Device::note(Wait wait, std::function<void()> call) {
    state().waits.push_back(std::move(wait));
    state().calls.push_back(std::move(call));
}

void Device::post(const char* what, Command command) {
    const cl::CommandQueue& on = state().queue;
    is_idle_ = false;
    if (has_launched() && state().calls.empty()) return command(on);
    note({what}, [&on, command = std::move(command)] { command(on); });
}

void Device::post(const cl::Kernel& kernel, const Signature& signature, Launcher launch, cl::Event* done) {
    auto& launched = state().launched;
    is_idle_ = false;
    if (done == nullptr && std::ranges::count(launched, kernel(), &State::Launched::kernel) > 0)
        return launch(queue(), nullptr);
    State::Launched& last =
        launched.emplace_back(kernel(), Wait{fmt::format("kernel '{}'", signature.name), signature.where});
    note(last.wait, [&on = state().queue, &last, launch = std::move(launch), done] {
        launch(on, &last.done);
        if (done != nullptr) *done = last.done;
    });
}

void Device::keep(std::shared_ptr<const void> used) {
    state().kept.push_back(std::move(used));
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
    state().kept.clear();
    is_idle_ = true;
    if (unsubmitted) std::rethrow_exception(unsubmitted);
    if (*failure)
        throw_driver_error((*failure)->first,
                           fmt::format("{} failed on {}: ", (*failure)->second, driver_name(info_)));
    if (status != CL_SUCCESS) throw cl::Error(status, "clFinish");
}

void Device::run_unwatched(bool waits) {
    State& own = state();
    std::exception_ptr unsubmitted;
    try {
        own.waits.clear();
        for (const std::function<void()>& call : std::exchange(own.calls, {})) call();
    } catch (...) {
        unsubmitted = std::current_exception();  // what came before it is running
    }
    const cl_int status = waits ? clFinish(own.queue()) : clFlush(own.queue());
    const std::list<State::Launched> launched = std::exchange(own.launched, {});
    own.kept.clear();
    is_idle_ = true;
    if (unsubmitted) std::rethrow_exception(unsubmitted);
    for (const State::Launched& launch : launched)
        if (const cl_int outcome = launch.done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); outcome < 0)
            throw_driver_error(cl::Error(outcome, "clEnqueueNDRangeKernel"),
                               fmt::format("{} failed on {}: ", launch.wait.what, driver_name(info_)));
    if (status != CL_SUCCESS) throw cl::Error(status, waits ? "clFinish" : "clFlush");
}

bool Device::settle() noexcept {
    try {
        drain();  // a cut loop is for the run's own wait to report
        return true;
    } catch (const std::exception&) {
        return !*state_->shared->is_abandoned;
    }
}

void Device::run_or_abandon(Seconds limit) {
    const std::vector<Wait> waits = std::exchange(state().waits, {});
    const std::optional<std::size_t> stuck = watchdog_.run(std::exchange(state().calls, {}), limit);
    if (!stuck) return;
    *state_->shared->is_abandoned = any_abandoned = true;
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
