#include "support/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <limits>
#include <mutex>
#include <system_error>
#include <utility>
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

struct ThreadTeam::State {
    void attempt(std::unique_lock<std::mutex>& lock, const std::function<void()>& call) {
        std::exception_ptr thrown;
        lock.unlock();
        try {
            call();
        } catch (...) {
            thrown = std::current_exception();
        }
        lock.lock();
        if (!failure) failure = thrown;
    }

    void take_turns(std::unique_lock<std::mutex>& lock) {
        ++running;
        while (next < count) attempt(lock, [this, index = next++] { (*work)(index); });
        if (--running == 0) ended.notify_one();
    }

    void serve() {
        std::unique_lock lock(mutex);
        for (;;) {
            called.wait(lock, [&] { return places > 0 || is_closed; });
            if (is_closed) return;
            --places;
            take_turns(lock);
        }
    }

    int most = 1;
    std::vector<std::future<void>> threads;
    std::mutex mutex;
    std::condition_variable called;
    std::condition_variable ended;
    const std::function<void(int)>* work = nullptr;
    int count = 0;
    int next = 0;
    int places = 0;  // for threads that have yet to join in
    int running = 0;
    std::exception_ptr failure;
    bool is_closed = false;
};

ThreadTeam::ThreadTeam(int most) : state_(std::make_unique<State>()) {
    state_->most = most;
}

ThreadTeam::~ThreadTeam() {
    {
        const std::lock_guard lock(state_->mutex);
        state_->is_closed = true;
    }
    state_->called.notify_all();
    state_->threads.clear();
}

void ThreadTeam::run(int count, const std::function<void(int)>& work,
                     const std::function<void()>& meanwhile) {
    State& team = *state_;
    const int threads = count > 1 ? std::min({count, team.most, most_threads, usable_cores()}) : 1;
    const int helpers = meanwhile ? threads : threads - 1;
    try {
        while (std::ssize(team.threads) < helpers)
            team.threads.push_back(start_thread([&team] { team.serve(); }));
    } catch (const std::system_error&) {
        if (meanwhile && team.threads.empty()) throw;  // else the threads that there are do it all
    }
    std::unique_lock lock(team.mutex);
    team.work = &work;
    team.count = count;
    team.next = 0;
    team.places = helpers;
    if (helpers > 0) team.called.notify_all();
    if (meanwhile) team.attempt(lock, meanwhile);
    team.take_turns(lock);
    team.places = 0;
    team.ended.wait(lock, [&] { return team.running == 0; });
    if (team.failure) std::rethrow_exception(std::exchange(team.failure, nullptr));
}

void in_parallel(int count, const std::function<void(int)>& work) {
    ThreadTeam(count).run(count, work);
}

}  // namespace pixvet
