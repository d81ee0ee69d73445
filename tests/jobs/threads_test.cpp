// The parts as `pixvet run` puts them together, with no device, so that a build with TSan is small.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <pixvet/error.hpp>
#include <thread>

#include "jobs/batch/frames.hpp"
#include "jobs/batch/journal.hpp"
#include "jobs/batch/memory_budget.hpp"
#include "jobs/batch/resource_pool.hpp"
#include "jobs/batch/thread_pool.hpp"
#include "support/atomic_file.hpp"
#include "support/files.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

using ::testing::SizeIs;

TEST(Threads, CarryEachJobToItsOutputAndTheJournal) {
    constexpr int count = 120;
    const testing::ScratchFolder folder;
    std::vector<std::string> names;
    names.reserve(count);
    for (int i = 0; i < count; ++i)
        names.push_back(folder.write("in/" + std::to_string(i), std::string(1 + i * 37 % 130, 'a') + 'z'));
    std::vector<Job> jobs = plan_jobs(find_inputs(names, {}).files, {folder / "out/{stem}"}, {});
    Journal journal(folder / "journal", "recipe", false);
    MemoryBudget memory(300);
    ResourcePool<std::string> workers;
    for (int i = 0; i < 2; ++i) workers.add(std::make_unique<std::string>());

    std::vector<std::string> told;
    ThreadPool(jobs.size(), 8, [&](std::size_t index) -> ThreadPool::Completion {
        const Job& job = jobs[index];
        const std::optional<std::string> stamp = stamp_of(job.input);
        std::string bytes = read_file(job.input, 1000);
        const MemoryBudget::Reservation reservation(memory, std::ssize(bytes));
        {
            const auto worker = workers.borrow();
            worker->assign(bytes.rbegin(), bytes.rend());
            std::this_thread::yield();
            bytes = *worker;
        }
        make_folders_for(job.outputs[0]);
        AtomicFile unfinished(job.outputs[0], index % 2 == 0);
        unfinished.write(bytes);
        if (index % 10 == 9) return {};
        unfinished.commit();
        EXPECT_TRUE(journal.record(job, stamp));
        return [&] { told.push_back(job.outputs[0]); };
    }).wait();

    const std::vector<Job> done = journal.take_done(jobs);
    EXPECT_THAT(jobs, SizeIs(count / 10));
    ASSERT_THAT(told, SizeIs(done.size()));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "out"), {}), std::ssize(done));
    for (std::size_t i = 0; i < done.size(); ++i) {
        EXPECT_EQ(told[i], done[i].outputs[0]);
        EXPECT_EQ(read_file(told[i], 1000), 'z' + std::string(1 + done[i].frame * 37 % 130, 'a'));
    }
}

class ThreadsOfFrames : public ::testing::Test {
protected:
    ThreadsOfFrames() {
        std::iota(frames.begin(), frames.end(), '\0');
        std::array<int, 2> ends{};
        EXPECT_EQ(pipe(ends.data()), 0);
        in.emplace(ends[0]);
        EXPECT_TRUE(source.emplace(ends[1]).write_all(frames));
    }

    /// Copies frames of one byte, some of them slowly.
    std::size_t pump(std::size_t bad_frame) {
        const Descriptor out(open((folder / "out").c_str(), O_WRONLY | O_CREAT, 0600));
        return pump_frames({in->get(), 1}, {out.get(), 1}, 6, [&](std::size_t index, auto from, auto to) {
            if (index % 5 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
            if (index == bad_frame) throw RefusedError("a guard has caught an access");
            to[0] = from[0];
        });
    }

    std::string written() const { return read_file(folder / "out", 1000); }

    testing::ScratchFolder folder;
    std::string frames = std::string(100, '\0');
    std::optional<Descriptor> in;
    std::optional<Descriptor> source;
};

TEST_F(ThreadsOfFrames, KeepTheOrder) {
    source.reset();
    EXPECT_EQ(pump(frames.size()), frames.size());
    EXPECT_EQ(written(), frames);
}

TEST_F(ThreadsOfFrames, WriteAllBeforeAFailureAndNoneAfterThoughTheSourceStalls) {
    EXPECT_THROW(pump(95), RefusedError);
    EXPECT_EQ(written(), frames.substr(0, 95));
}

}  // namespace
}  // namespace pixvet
