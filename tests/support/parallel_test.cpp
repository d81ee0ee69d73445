#include "support/parallel.hpp"

#include <gmock/gmock.h>
#include <sched.h>

#include <atomic>

namespace pixvet {
namespace {

TEST(InParallel, CallsOnceForEach) {
    for (const int count : {0, 1, 1000}) {
        std::vector<std::atomic<int>> calls(count);
        in_parallel(count, [&](int i) { ++calls.at(i); });
        for (const std::atomic<int>& made : calls) EXPECT_EQ(made, 1);
    }
}

TEST(InParallel, PassesOnAnException) {
    EXPECT_THROW(in_parallel(100, [](int i) { return i == 57 ? throw std::range_error("57") : 0; }),
                 std::range_error);
}

TEST(ThreadTeam, WorksWhileItsCallerWaitsForItAndAgainAfterAFailure) {
    ThreadTeam team(2);
    for (int round = 0; round < 50; ++round) {
        std::atomic<int> calls = 0;
        const auto wait_for_all = [&] {
            while (calls < 5) std::this_thread::yield();
            throw std::range_error("all came");
        };
        EXPECT_THROW(team.run(
                         5, [&](int /*index*/) { ++calls; }, wait_for_all),
                     std::range_error);
        EXPECT_EQ(calls, 5);
    }
}

TEST(OwnThread, KnowsThatItIsOneAndCountsOnlyTheCoresThatItMayUse) {
    const auto confined = [] {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        sched_setaffinity(0, sizeof one, &one);
        return std::pair(is_own_thread(), usable_cores());
    };
    EXPECT_EQ(start_thread(confined).get(), std::pair(true, 1));
    EXPECT_FALSE(is_own_thread());
}

}  // namespace
}  // namespace pixvet
