#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

namespace pixvet {

/// Resources that one thread at a time may use, lent in turn.
template <class Resource>
class ResourcePool {
public:
    struct Return {
        ResourcePool* pool = nullptr;
        void operator()(Resource* resource) const { pool->add(std::unique_ptr<Resource>(resource)); }
    };
    /// It must not outlive the pool.
    using Loan = std::unique_ptr<Resource, Return>;

    void add(std::unique_ptr<Resource> resource) {
        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(resource));
        returned_.notify_one();
    }

    /// Waits for one, and takes that which has been idle longest.
    Loan borrow() {
        std::unique_lock lock(mutex_);
        ++waiting_;
        returned_.wait(lock, [&] { return !idle_.empty(); });
        --waiting_;
        Loan loan(idle_.front().release(), {this});
        idle_.pop_front();
        return loan;
    }

    /// Whether more threads wait than there are resources for.
    bool is_short() {
        const std::lock_guard lock(mutex_);
        return waiting_ > idle_.size();
    }

private:
    std::mutex mutex_;
    std::condition_variable returned_;
    std::deque<std::unique_ptr<Resource>> idle_;
    std::size_t waiting_ = 0;
};

}  // namespace pixvet
