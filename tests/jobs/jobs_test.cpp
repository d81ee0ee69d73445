#include "jobs/batch/jobs.hpp"

#include <gmock/gmock.h>

#include "jobs/batch/journal.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

std::string output_of(const std::string& input, const std::string& pattern) {
    return plan_jobs(find_inputs({input}, {}).files, {pattern}, {}).at(0).outputs.at(0);
}

TEST(Pattern, KeepsAnyInputsFolderBelowItsOwn) {
    EXPECT_EQ(output_of("a.b.JPG", "out/{dir}/{stem}.{ext}"), "out/a.b.JPG");
    EXPECT_EQ(output_of("a.png", "{dir}/{stem}.jpg"), "a.jpg");
    EXPECT_EQ(output_of("../x/./y/a.png", "out/{dir}/{stem}.jpg"), "out/x/y/a.jpg");
    EXPECT_EQ(output_of("/x/{stem}/a.png", "out/{dir}/{stem}.jpg"), "out/x/{stem}/a.jpg");
}

TEST(Journal, LosesOnlyTheJobWhoseRecordIsTorn) {
    const testing::ScratchFolder folder;
    std::vector<Job> jobs;
    Journal journal(folder / "journal", "recipe", false);
    for (const std::string name : {"a", "b"}) {
        const Job& job = jobs.emplace_back(Job{folder.write(name, "in"), {folder.write(name + "2", "out")}});
        ASSERT_TRUE(journal.record(job, stamp_of(job.input)));
    }
    for (const auto& entry : fs::recursive_directory_iterator(folder / "journal"))
        if (entry.is_regular_file()) fs::resize_file(entry.path(), entry.file_size() - 5);

    EXPECT_THAT(Journal(folder / "journal", "another", false).take_done(jobs), ::testing::IsEmpty());
    EXPECT_EQ(Journal(folder / "journal", "recipe", false).take_done(jobs).size(), 1U);
    ASSERT_EQ(jobs.size(), 1U);
    EXPECT_EQ(jobs[0].input, folder / "b");
}

}  // namespace
}  // namespace pixvet
