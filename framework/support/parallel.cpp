#include "support/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <system_error>
#include <vector>

namespace pixvet {
namespace {

thread_local bool is_worker = false;
thread_local int most_threads = std::numeric_limits<int>::max();

}  // namespace

int usable_cores() {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

bool is_own_thread() {
    return is_worker;
}

void mark_own_thread() {
    is_worker = true;
}

void limit_parallel_threads(int most) {
    most_threads = most;
}

void in_parallel(int count, const std::function<void(int)>& work) {
    std::atomic<int> next = 0;
    const auto take_turns = [&] {
        for (int i = 0; (i = next++) < count;) work(i);
    };
    const int threads = count > 1 ? std::min({count, most_threads, usable_cores()}) : 1;
    std::vector<std::future<void>> others;
    for (int i = 1; i < threads; ++i) {
        try {
            others.push_back(start_thread(take_turns));
        } catch (const std::system_error&) {
            break;  // the threads that there are do it all
        }
    }
    take_turns();
    for (std::future<void>& other : others) other.get();
}

}  // namespace pixvet
