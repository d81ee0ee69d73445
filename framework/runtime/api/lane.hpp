#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>

#include "runtime/runner.hpp"

namespace pixvet {

/// A thread with a queue of its own on the device. It does one submitted run after another, and overlaps with
/// the other lanes.
class Lane {
public:
    static constexpr int most = 3;  ///< one uploads, one computes and one downloads

    explicit Lane(const Runner& first);
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;
    /// Waits for all work.
    ~Lane();

    std::future<void> add(std::function<void(Runner&)> work);
    /// The count of what has been added, and has not ended.
    int load() const { return load_; }

private:
    void serve();

    Runner runner_;
    std::atomic<int> load_ = 0;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::packaged_task<void()>> waiting_;
    bool is_closed_ = false;
    std::future<void> thread_;
};

}  // namespace pixvet
