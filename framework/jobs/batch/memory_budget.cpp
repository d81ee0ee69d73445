#include "jobs/batch/memory_budget.hpp"

#include <unistd.h>

#include <algorithm>

#include "support/parallel.hpp"

namespace pixvet {

MemoryBudget::Reservation::Reservation(MemoryBudget& budget, std::int64_t bytes)
    : budget_(budget), bytes_(std::min(bytes, budget.total_)) {
    std::unique_lock lock(budget.mutex_);
    const std::uint64_t ticket = budget.tickets_++;
    budget.changed_.wait(lock, [&] { return budget.served_ == ticket && budget.free_ >= bytes_; });
    budget.free_ -= bytes_;
    ++budget.served_;
    budget.changed_.notify_all();
}

MemoryBudget::Reservation::~Reservation() {
    const std::lock_guard lock(budget_.mutex_);
    budget_.free_ += bytes_;
    budget_.changed_.notify_all();
}

std::int64_t default_memory_budget(std::optional<std::int64_t> limit) {
    constexpr std::int64_t each = std::int64_t{512} << 20;
    const std::int64_t machine = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
    const std::int64_t budget = machine > 0 ? std::min(each * usable_cores(), machine / 4) : each;
    return limit ? std::clamp<std::int64_t>(*limit / 4, 1, budget) : budget;
}

}  // namespace pixvet
