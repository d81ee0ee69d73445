#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <vector>

namespace pixvet {

/// Threads that take the jobs 0..`count` in order, and each carry one from start to end.
class ThreadPool {
public:
    /// Tells of a job that has ended. It may be empty.
    using Completion = std::function<void()>;
    using Work = std::function<Completion(std::size_t job)>;

    /// That handing over leads to.
    static constexpr int most_threads = 256;

    /// Starts at once. If `work` throws, the pool stops.
    ThreadPool(std::size_t count, int threads, Work work);
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    /// Stops, and waits for the jobs that have begun.
    ~ThreadPool();

    /// Calls the completions on this thread, in the order of the jobs, until all that will begin have ended.
    /// Meanwhile it gives `tick` the number that have ended, at least five times a second. Then it throws
    /// what the earliest job threw.
    void wait(const std::function<void(std::size_t ended)>& tick = {});

    /// For a job that is about to wait long. Another thread takes the next jobs, and this one ends with its
    /// job. It does nothing on a thread that is no pool's, or once a pool has many.
    static void hand_over();

    /// Thrown by a job, it ends the work as an error does, but is none.
    struct Stop {
        Completion completion;
    };

private:
    void serve();

    Work work_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t count_;  // falls to begun_ when the pool stops
    std::size_t begun_ = 0;
    std::size_t ended_ = 0;
    std::map<std::size_t, Completion> completions_;  // that are not yet called
    std::map<std::size_t, std::exception_ptr> failures_;
    std::vector<std::future<void>> threads_;
};

}  // namespace pixvet
