#pragma once

#include <functional>
#include <future>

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

/// Calls `work` once for each of 0..`count`, on all cores. If any call throws, one of the exceptions is
/// passed on when no call is running.
void in_parallel(int count, const std::function<void(int)>& work);

/// For this thread's later calls of in_parallel(), when other work keeps the other cores busy.
void limit_parallel_threads(int most);

}  // namespace pixvet
