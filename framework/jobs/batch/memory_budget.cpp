#include "jobs/batch/memory_budget.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <pixvet/error.hpp>

#include "support/parallel.hpp"
#include "support/text.hpp"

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

std::int64_t parse_memory(std::string_view text) {
    const std::string lower = lower_case(text);
    const std::size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
    const std::optional<double> number = parse_number<double>(lower.substr(0, digits));
    const std::string_view unit = trim(std::string_view(lower).substr(digits));
    const std::size_t power = unit.empty() ? 1 : std::string_view("kmgt").find(unit[0]);
    const bool has_unit = power != std::string_view::npos &&
                          (unit.size() <= 1 || unit.substr(1) == "b" || unit.substr(1) == "ib");
    const double bytes = number && has_unit ? std::ldexp(*number, 10 * static_cast<int>(power + 1)) : 0;
    if (bytes < 1 || bytes > 0x1p60)
        throw InputError(fmt::format("'{}' is no amount of memory: write such as 512M or 4G", text));
    return static_cast<std::int64_t>(bytes);
}

std::int64_t default_memory_budget(std::optional<std::int64_t> limit) {
    constexpr std::int64_t each = std::int64_t{512} << 20;
    const std::int64_t machine = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
    const std::int64_t budget = machine > 0 ? std::min(each * usable_cores(), machine / 4) : each;
    return limit ? std::clamp<std::int64_t>(*limit / 4, 1, budget) : budget;
}

}  // namespace pixvet
