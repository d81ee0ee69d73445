#include "verify/sweep/pairs.hpp"

#include <gtest/gtest.h>

#include <set>

namespace pixvet {
namespace {

void expect_every_pair(const std::vector<int>& levels, const std::vector<Combination>& rows) {
    for (std::size_t one = 0; one < levels.size(); ++one) {
        for (std::size_t two = 0; two < one; ++two) {
            std::set<std::pair<int, int>> missing;
            for (int i = 0; i < levels[one] * levels[two]; ++i)
                missing.emplace(i / levels[two], i % levels[two]);
            for (const Combination& row : rows) {
                ASSERT_TRUE(row[one] >= 0 && row[one] < levels[one] && row[two] >= 0 &&
                            row[two] < levels[two]);
                missing.erase({row[one], row[two]});
            }
            EXPECT_TRUE(missing.empty()) << "factors " << one << " and " << two;
        }
    }
}

TEST(Pairs, EveryLevelMeetsEveryLevelOfEachOtherFactor) {
    for (const std::vector<int>& levels :
         {std::vector{1, 1}, {3, 4}, {1, 12, 12, 6, 2, 2}, {17, 12, 12, 6, 6, 6, 2, 2}, std::vector(9, 2)})
        for (const unsigned seed : {0U, 1U, 77U}) expect_every_pair(levels, cover_pairs(levels, seed));
}

TEST(Pairs, TheSampleIsNotMuchLargerThanItsTwoLargestFactorsDemand) {
    EXPECT_LE(cover_pairs({12, 12, 12, 6, 2, 2}, 1).size(), 12 * 12 * 5 / 4);
}

TEST(Pairs, TheSeedAloneChoosesTheSample) {
    EXPECT_EQ(cover_pairs({5, 4, 3}, 1), cover_pairs({5, 4, 3}, 1));
    EXPECT_NE(cover_pairs({5, 4, 3}, 1), cover_pairs({5, 4, 3}, 2));
}

TEST(Pairs, TheProductHasEachCombinationOnce) {
    std::vector<Combination> all;
    Combination combination(3);
    do {
        all.push_back(combination);
    } while (next_combination(combination, {2, 1, 2}));
    EXPECT_EQ(all, (std::vector<Combination>{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}}));
}

}  // namespace
}  // namespace pixvet
