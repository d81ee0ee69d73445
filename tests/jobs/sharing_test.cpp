#include <gmock/gmock.h>

#include <atomic>
#include <cstdlib>
#include <numeric>
#include <pixvet/error.hpp>
#include <thread>

#include "jobs/batch/memory_budget.hpp"
#include "jobs/batch/thread_pool.hpp"
#include "support/memo.hpp"
#include "support/option_text.hpp"

namespace pixvet {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(ThreadPool, TellsOfJobsInTheirOrderWhicheverEndsFirst) {
    std::atomic<int> ended = 0;
    std::vector<std::size_t> told;
    ThreadPool(50, 4, [&](std::size_t job) -> ThreadPool::Completion {
        while (job == 0 && ended < 49) std::this_thread::yield();
        ++ended;
        return [&told, job] { told.push_back(job); };
    }).wait();
    std::vector<std::size_t> all(50);
    std::iota(all.begin(), all.end(), 0);
    EXPECT_EQ(told, all);
}

TEST(ThreadPool, BeginsNoJobAfterOneThrowsAndPassesThatOn) {
    int begun = 0;
    ThreadPool pool(50, 1, [&](std::size_t job) -> ThreadPool::Completion {
        ++begun;
        if (job == 3) throw SystemError("the disk is full");
        return {};
    });
    EXPECT_THROW(pool.wait(), SystemError);
    EXPECT_EQ(begun, 4);
}

TEST(ThreadPool, GoesOnWhileJobsThatHaveHandedOverWait) {
    std::atomic<int> ended = 0;
    ThreadPool(20, 1, [&](std::size_t job) -> ThreadPool::Completion {
        if (job < 5) ThreadPool::hand_over();
        while (job < 5 && ended < 15) std::this_thread::yield();
        ++ended;
        return {};
    }).wait();
    EXPECT_EQ(ended, 20);
}

TEST(Memo, MakesEachValueOnceWhileOtherKeysGoOn) {
    Memo<int> memo;
    std::array<std::atomic<int>, 2> made{};
    ThreadPool(8, 8, [&](std::size_t job) -> ThreadPool::Completion {
        const int key = static_cast<int>(job % 2);
        const auto make = [&] {
            for (++made[key]; made[1 - key] == 0;) std::this_thread::yield();
            return key;
        };
        EXPECT_EQ(memo.get(std::to_string(key), make), key);
        return {};
    }).wait();
    EXPECT_EQ(made[0] + made[1], 2);
}

TEST(MemoryBudget, IsExceededOnlyByAReservationThatIsAlone) {
    MemoryBudget budget(100);
    std::atomic<std::int64_t> held = 0;
    ThreadPool(400, 8, [&](std::size_t job) -> ThreadPool::Completion {
        const auto bytes = static_cast<std::int64_t>(1 + job * 37 % 130);
        const MemoryBudget::Reservation reservation(budget, bytes);
        EXPECT_LE(held += bytes, std::max<std::int64_t>(100, bytes));
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        held -= bytes;
        return {};
    }).wait();
}

TEST(MemoryBudget, IsByDefaultAtMostAQuarterOfACgroupsLimit) {
    EXPECT_EQ(default_memory_budget(std::int64_t{200} << 20), std::int64_t{50} << 20);
    EXPECT_EQ(default_memory_budget(std::int64_t{1} << 60), default_memory_budget(std::nullopt));
}

TEST(MemoryBudget, IsWrittenAsForSlurm) {
    for (const char* text : {"1536", "1536M", "1.5G", "1.5 GiB", "1.5gb"})
        EXPECT_EQ(parse_memory(text), std::int64_t{1536} << 20) << text;
    for (const char* text : {"", "0", "-1G", "G", "2X", "1e99"})
        EXPECT_THROW(parse_memory(text), InputError) << text;
}

TEST(Shard, CountsFromZero) {
    EXPECT_EQ(parse_shard("0/1"), (Shard{0, 1}));
    EXPECT_THAT([] { parse_shard("3/3"); }, ThrowsMessage<InputError>(HasSubstr("are 0 to 2")));
    for (const char* text : {"", "1", "0/0", "-1/2", "1/2/3", "a/b"})
        EXPECT_THROW(parse_shard(text), InputError) << text;
}

Shard in_array(const char* id, const char* count, const char* first, const char* last) {
    for (const auto& [name, value] : {std::pair{"ID", id}, {"COUNT", count}, {"MIN", first}, {"MAX", last}})
        setenv((std::string("SLURM_ARRAY_TASK_") + name).c_str(), value, 1);
    return parse_shard("auto");
}

TEST(Shard, IsThePlaceInAnyEvenlySpacedSlurmArray) {
    EXPECT_EQ(in_array("2", "3", "0", "2"), (Shard{2, 3}));
    EXPECT_EQ(in_array("1", "3", "1", "3"), (Shard{0, 3}));
    EXPECT_EQ(in_array("15", "3", "10", "20"), (Shard{1, 3}));
    EXPECT_THAT([] { in_array("0", "3", "0", "7"); }, ThrowsMessage<InputError>(HasSubstr("evenly")));
    EXPECT_THAT([] { in_array("", "", "", ""); }, ThrowsMessage<InputError>(HasSubstr("is not set")));
}

}  // namespace
}  // namespace pixvet
