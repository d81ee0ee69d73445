#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "support/cgroup.hpp"

namespace pixvet {

/// Bytes of memory that threads share, first come first served.
class MemoryBudget {
public:
    explicit MemoryBudget(std::int64_t bytes) : total_(bytes), free_(bytes) {}

    std::int64_t total() const { return total_; }

    /// Holds some of the bytes while it lives. A thread may have only one.
    class Reservation {
    public:
        /// Waits for them. A reservation of more than the total waits until it is the only one.
        Reservation(MemoryBudget& budget, std::int64_t bytes);
        Reservation(const Reservation&) = delete;
        Reservation& operator=(const Reservation&) = delete;
        ~Reservation();

        /// 0..1.
        double share() const { return static_cast<double>(bytes_) / static_cast<double>(budget_.total_); }

    private:
        MemoryBudget& budget_;
        std::int64_t bytes_;
    };

private:
    const std::int64_t total_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::int64_t free_;
    std::uint64_t tickets_ = 0;
    std::uint64_t served_ = 0;
};

/// 512 MiB for each core, and at most a quarter of the machine's memory and of the `limit`.
std::int64_t default_memory_budget(std::optional<std::int64_t> limit = cgroup_memory_limit());

}  // namespace pixvet
