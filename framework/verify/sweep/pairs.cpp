#include "verify/sweep/pairs.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace pixvet {
namespace {

constexpr int no_level = -1;

/// Builds each combination around a pair that is still open, and keeps the best of several tries.
class Coverer {
public:
    Coverer(const std::vector<int>& levels, unsigned seed) : levels_(levels), random_(seed) {
        for (const int count : levels) {
            first_.push_back(total_);
            total_ += count;
        }
        met_.resize(static_cast<std::size_t>(total_) * total_);
    }

    std::vector<Combination> cover() {
        std::vector<Combination> rows;
        // The factors with the most levels set the number of rows, so their pairs go first.
        std::vector<int> factors = shuffled(std::ssize(levels_));
        std::ranges::stable_sort(factors, std::greater(), [&](int factor) { return levels_[factor]; });
        for (std::size_t j = 1; j < factors.size(); ++j) {
            for (std::size_t i = 0; i < j; ++i) {
                const int one = factors[i];
                const int two = factors[j];
                for (const int pair : shuffled(levels_[one] * levels_[two])) {
                    Combination row(levels_.size(), no_level);
                    row[one] = pair / levels_[two];
                    row[two] = pair % levels_[two];
                    if (!met_[cell(one, row[one], two, row[two])]) mark(rows.emplace_back(best_around(row)));
                }
            }
        }
        return rows;
    }

private:
    /// std::shuffle differs between libraries.
    std::vector<int> shuffled(std::ptrdiff_t count) {
        std::vector<int> order(count);
        std::iota(order.begin(), order.end(), 0);
        for (std::size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random_() % i]);
        return order;
    }

    std::size_t cell(std::size_t one, int level, std::size_t two, int other_level) const {
        return static_cast<std::size_t>(first_[one] + level) * total_ + first_[two] + other_level;
    }

    int new_pairs(const Combination& row, std::size_t factor, int level) const {
        int count = 0;
        for (std::size_t other = 0; other < row.size(); ++other)
            if (row[other] != no_level && !met_[cell(factor, level, other, row[other])]) ++count;
        return count;
    }

    Combination best_around(const Combination& start) {
        constexpr int tries = 8;
        Combination best;
        int best_gain = -1;
        for (int attempt = 0; attempt < tries; ++attempt) {
            Combination row = start;
            int gain = 0;
            for (const int factor : shuffled(std::ssize(row))) {
                if (row[factor] != no_level) continue;
                const auto gain_of = [&](int level) { return new_pairs(row, factor, level); };
                const int level = std::ranges::max(shuffled(levels_[factor]), {}, gain_of);
                gain += gain_of(level);
                row[factor] = level;
            }
            if (gain > best_gain) best = row;
            best_gain = std::max(best_gain, gain);
        }
        return best;
    }

    void mark(const Combination& row) {
        for (std::size_t one = 0; one < row.size(); ++one)
            for (std::size_t two = 0; two < row.size(); ++two)
                met_[cell(one, row[one], two, row[two])] = true;
    }

    const std::vector<int>& levels_;
    std::mt19937 random_;
    std::vector<int> first_;  // of each factor, among the levels of all
    int total_ = 0;
    std::vector<bool> met_;
};

}  // namespace

std::vector<Combination> cover_pairs(const std::vector<int>& levels, unsigned seed) {
    return Coverer(levels, seed).cover();
}

bool next_combination(Combination& combination, const std::vector<int>& levels) {
    for (std::size_t factor = levels.size(); factor-- > 0;) {
        if (++combination[factor] < levels[factor]) return true;
        combination[factor] = 0;
    }
    return false;
}

}  // namespace pixvet
