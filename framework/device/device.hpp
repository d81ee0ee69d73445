#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>

#include "device/catalogue.hpp"
#include "device/opencl.hpp"
#include "device/watchdog.hpp"
#include "support/cache.hpp"
#include "support/parallel.hpp"

namespace pixvet {

/// An open device, with one in-order queue, for one thread at a time. Its functions throw cl::Error.
///
/// A wait that outlasts the timeout throws ToolFailure and abandons the device, since OpenCL cannot cancel
/// work. From then on every use throws SystemError, and none of its objects may be released: that may block.
class Device {
public:
    /// Puts commands on the queue, and returns without waiting for them. It may be called later and on
    /// another thread, so what it refers to is held, or shared through a shared_ptr: copying one of CLHPP's
    /// objects calls the driver, which may block once the device is abandoned.
    using Command = std::function<void(const cl::CommandQueue&)>;
    /// The same for one launch, whose event is wanted unless that pointer is null.
    using Launcher = std::function<void(const cl::CommandQueue&, cl::Event*)>;

    /// The cache is for the driver's binaries.
    /// `queue` may be null. Else it is an in-order one of the device, and its context is used.
    Device(DeviceInfo info, Cache cache, cl_command_queue queue = nullptr);
    /// Another queue, which shares the first's context and programs, and is abandoned with it. The two may be
    /// used at once, and so may the first while this is made.
    explicit Device(const Device* first);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    const DeviceInfo& info() const { return info_; }
    const cl::Context& context() const;
    /// For commands that do not block. They come after all that has been posted. Wait for them with finish().
    const cl::CommandQueue& queue();
    /// Whether the queue is an application's, on which others put commands too.
    bool is_adopted() const;

    /// At least that much pinned memory, for one transfer.
    std::byte* staging(std::size_t bytes);
    /// For copying pixels.
    ThreadTeam& copiers() { return copiers_; }

    /// Throws once the device has been abandoned.
    void require_usable() const { state(); }
    /// Is true once the device has been abandoned.
    std::shared_ptr<const std::atomic<bool>> abandonment() const;
    /// Whether any device of this process has been, and so may keep the host's cores busy for ever.
    static bool has_any_been_abandoned();

    /// A new kernel object. Each text is built once, and this throws as BinaryCache does.
    cl::Kernel kernel(const Program& program, const std::string& name);

    /// Saves time for the calls of kernel() that are to come. It reports no failure, since they will.
    void compile_together(std::vector<std::shared_ptr<const Program>> programs);
    /// See BinaryCache::on_progress.
    void on_compile(std::function<void(int done, int total)> tell);

    const DeviceLimits& limits() const;
    /// The most that a work-group of this kernel may have, which takes a build.
    std::int64_t group_items(const Program& program, const std::string& name);

    int builds() const;

    Seconds timeout() const { return timeout_; }
    void set_timeout(Seconds timeout) { timeout_ = timeout; }

    /// Leaves out pixvet-builder and the cache of binaries, so that a crash of the driver's compiler ends
    /// this process. It is for tests that build hundreds of kernels: each new process costs PoCL a second.
    void compile_in_process() { compiles_in_process_ = true; }

    /// Submits, and does `work`, which may block in the driver, within the timeout. `what` is such as "an
    /// upload". The work may outlive this call, so it refers to nothing that is freed when the device is
    /// abandoned. It may take the queue.
    template <class Work>
    auto watch(const std::string& what, Work work) {
        if constexpr (std::is_invocable_v<Work, const cl::CommandQueue&>)
            return watch({.what = what}, timeout_,
                         [work = std::move(work), &on = own_queue()] { return work(on); });
        else
            return watch({.what = what}, timeout_, std::move(work));
    }

    /// These note a command for submit(), so that a whole chain costs one hand-over to the watchdog. Until
    /// the next finish(), a repeat of what has been submitted goes straight to the queue, which costs none.
    void post(const char* what, Command command);
    /// The kernel's arguments must stay as they are until it is submitted. If `done` is not null, it
    /// then gets the launch's event.
    void post(const cl::Kernel& kernel, const Signature& signature, Launcher launch, cl::Event* done);

    /// Keeps something that posted commands use, until they have finished.
    void keep(std::shared_ptr<const void> used);

    /// Gives the driver all that has been posted, each within the timeout, and waits for none of it to run.
    /// If one fails, the later ones are dropped.
    void submit();

    /// Whether a launch has been posted since the last finish().
    bool has_launched() const;

    /// Whether nothing has been posted since the last finish() or run_unwatched().
    bool is_idle() const { return is_idle_; }

    /// Submits, and waits for the queue. Each launch has the timeout to itself; repeats and all else share
    /// one. Throws RefusedError if the driver has cut a kernel's loops short.
    void finish();

    /// As submit() and finish(), but on this thread and with no timeout, for commands that cannot be given up
    /// on. Unless it `waits`, they are left to the queue's owner.
    void run_unwatched(bool waits);

    /// Finishes without throwing. Returns whether the device's objects may be released.
    bool settle() noexcept;

    /// Keeps something that owns objects of this device. Letting go of it waits for the device, and never
    /// frees it if the device has been abandoned.
    template <class Owner>
    std::shared_ptr<Owner> hold(Owner owner) {
        return {new Owner(std::move(owner)), [this](Owner* held) {
                    if (has_left_all_to_the_application() || settle())
                        delete held;
                    else
                        keep_for_ever(held);
                }};
    }

private:
    /// In place of a release, which may block on an abandoned device. The object stays reachable, so that
    /// leak checkers do not blame the application.
    static void keep_for_ever(const void* object) noexcept;

    /// What is on an adopted queue then has no timeout, and keeps its own objects alive.
    bool has_left_all_to_the_application() const { return is_adopted() && is_idle_ && !*abandonment(); }

    struct Shared;
    struct State;

    struct Wait {
        std::string what;
        std::optional<Location> kernel;  ///< of a launch
    };

    template <class Work>
    auto watch(const Wait& wait, Seconds limit, Work work) -> decltype(work()) {
        const auto task = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
        auto result = task->get_future();
        note(wait, [task] { (*task)(); });
        run_or_abandon(limit);
        return result.get();
    }

    /// All of finish() but its test for cut loops.
    void drain();
    void note(Wait wait, std::function<void()> call);
    /// Makes the calls that have been noted.
    void run_or_abandon(Seconds limit);
    State& state() const;
    const cl::CommandQueue& own_queue() const;

    DeviceInfo info_;
    Seconds timeout_ = default_timeout;
    bool compiles_in_process_ = false;
    bool is_idle_ = true;
    Watchdog watchdog_;
    ThreadTeam copiers_{8};  // more get no further with the memory
    std::unique_ptr<State> state_;
};

}  // namespace pixvet
