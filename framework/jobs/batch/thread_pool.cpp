#include "jobs/batch/thread_pool.hpp"

#include <system_error>
#include <utility>

#include "support/parallel.hpp"

namespace pixvet {
namespace {

/// Null once the thread has handed over.
thread_local ThreadPool* own_pool = nullptr;

}  // namespace

ThreadPool::ThreadPool(std::size_t count, int threads, Work work) : work_(std::move(work)), count_(count) {
    const std::lock_guard lock(mutex_);
    for (int i = 0; i < threads && std::cmp_less(i, count); ++i) {
        try {
            threads_.push_back(start_thread([this] { serve(); }));
        } catch (const std::system_error&) {
            if (threads_.empty()) throw;
            break;  // the threads that there are do it all
        }
    }
}

ThreadPool::~ThreadPool() {
    {
        const std::lock_guard lock(mutex_);
        count_ = begun_;
    }
    threads_.clear();
}

void ThreadPool::hand_over() {
    if (own_pool == nullptr) return;
    ThreadPool& pool = *own_pool;
    const std::lock_guard lock(pool.mutex_);
    if (pool.begun_ == pool.count_ || std::ssize(pool.threads_) >= most_threads) return;
    try {
        pool.threads_.push_back(start_thread([&pool] { pool.serve(); }));
        own_pool = nullptr;
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): then this thread goes on
    }
}

void ThreadPool::serve() {
    own_pool = this;
    std::unique_lock lock(mutex_);
    while (begun_ < count_ && own_pool != nullptr) {
        const std::size_t job = begun_++;
        lock.unlock();
        Completion completion;
        std::exception_ptr failure;
        bool stops = true;
        try {
            completion = work_(job);
            stops = false;
        } catch (Stop& stop) {
            completion = std::move(stop.completion);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        if (stops) count_ = begun_;
        if (failure) failures_[job] = std::move(failure);
        completions_[job] = std::move(completion);
        ++ended_;
        changed_.notify_one();
    }
}

void ThreadPool::wait(const std::function<void(std::size_t)>& tick) {
    std::unique_lock lock(mutex_);
    for (std::size_t told = 0; told < count_;) {
        changed_.wait_for(lock, std::chrono::milliseconds(200), [&] { return completions_.contains(told); });
        const auto next = completions_.extract(told);
        const std::size_t ended = ended_;
        lock.unlock();
        if (next) ++told;
        if (next && next.mapped()) next.mapped()();
        if (tick) tick(ended);
        lock.lock();
    }
    if (!failures_.empty()) std::rethrow_exception(failures_.begin()->second);
}

}  // namespace pixvet
