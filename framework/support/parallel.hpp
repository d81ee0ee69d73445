#pragma once

#include <functional>
#include <future>
#include <memory>

namespace pixvet {

/// Those that this process may run on.
int usable_cores();

/// Whether start_thread() started this thread. A signal handler may ask.
bool is_own_thread();
void mark_own_thread();

/// Does `work` on a new thread. Destroying the future waits for it.
template <class Work>
auto start_thread(Work work) {
    return std::async(std::launch::async, [work = std::move(work)] {
        mark_own_thread();
        return work();
    });
}

/// Threads that start when they are first needed, and then wait for more work. For one caller at a time.
class ThreadTeam {
public:
    /// No more than `most` threads work at once.
    explicit ThreadTeam(int most);
    ThreadTeam(const ThreadTeam&) = delete;
    ThreadTeam& operator=(const ThreadTeam&) = delete;
    ~ThreadTeam();

    /// Calls `work` once for each of 0..`count`, and begins the calls in that order. The caller takes part,
    /// or else does `meanwhile`. If any call throws, one of the exceptions is passed on when no call is
    /// running.
    void run(int count, const std::function<void(int)>& work, const std::function<void()>& meanwhile = {});

private:
    struct State;

    std::unique_ptr<State> state_;
};

/// ThreadTeam::run(), on all cores.
void in_parallel(int count, const std::function<void(int)>& work);

/// For this thread's later calls of both, when other work keeps the other cores busy.
void limit_parallel_threads(int most);

}  // namespace pixvet
