#include "runtime/api/lane.hpp"

#include <utility>

#include "support/parallel.hpp"

namespace pixvet {

Lane::Lane(const Runner& first) : runner_(&first), thread_(start_thread([this] { serve(); })) {}

Lane::~Lane() {
    {
        const std::lock_guard lock(mutex_);
        is_closed_ = true;
    }
    changed_.notify_one();
    thread_.wait();
}

std::future<void> Lane::add(std::function<void(Runner&)> work) {
    // The work has let go of all that it holds, and the lane is free, by the time that anyone learns of its
    // end.
    std::packaged_task<void()> task([this, work = std::move(work)]() mutable {
        const std::unique_ptr<Lane, void (*)(Lane*)> busy(this, [](Lane* lane) { --lane->load_; });
        std::exchange(work, nullptr)(runner_);
    });
    std::future<void> result = task.get_future();
    {
        const std::lock_guard lock(mutex_);
        waiting_.push_back(std::move(task));
        ++load_;
    }
    changed_.notify_one();
    return result;
}

void Lane::serve() {
    for (;;) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return is_closed_ || !waiting_.empty(); });
        if (waiting_.empty()) return;
        std::packaged_task<void()> task = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        task();
    }
}

}  // namespace pixvet
