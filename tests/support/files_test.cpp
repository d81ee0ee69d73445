#include "support/files.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <pixvet/error.hpp>

#include "support/atomic_file.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

TEST(WriteFile, KeepsLinksAndPermissions) {
    const testing::ScratchFolder folder;
    const fs::path file = folder.write("a", "old");
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("a", folder / "link");
    write_file(folder / "link", "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(read_file(file, 10), "new");
    EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(WriteFile, LeavesTheOldFileAndNothingElseWhenSpaceRunsOut) {
    const testing::ScratchFolder folder;
    const fs::path file = folder.write("a", "old");
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit tiny{16, before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tiny);
    EXPECT_THROW(write_file(file, std::string(100, 'x')), SystemError);
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_EQ(read_file(file, 10), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

std::ptrdiff_t files_in(const testing::ScratchFolder& folder) {
    return std::distance(fs::directory_iterator(folder.path()), {});
}

TEST(AtomicFile, ReplacesItsTargetOnlyWhenCommitted) {
    for (const bool is_named : {false, true}) {
        const testing::ScratchFolder folder;
        const fs::path file = folder.write("a", "old");
        AtomicFile(file, is_named).write("dropped");
        EXPECT_EQ(files_in(folder), 1);
        AtomicFile unfinished(file, is_named);
        unfinished.write("new");
        EXPECT_EQ(read_file(file, 10), "old");
        unfinished.commit();
        EXPECT_EQ(read_file(file, 10), "new");
        EXPECT_EQ(files_in(folder), 1);
    }
}

TEST(AtomicFile, OfAnotherFileSurvivesASweep) {
    const testing::ScratchFolder folder;
    const AtomicFile stale(folder / "a", true);
    AtomicFile other(folder / "b", true);
    EXPECT_EQ(files_in(folder), 2);
    remove_leftovers_of({folder / "a", folder / "missing/c"});
    other.commit();
    EXPECT_EQ(files_in(folder), 1);
    EXPECT_TRUE(fs::exists(folder / "b"));
}

TEST(AtomicFile, GoesWhenItsProcessAbandonsIt) {
    const testing::ScratchFolder folder;
    const auto die_writing = [&] {
        const AtomicFile unfinished(folder / "a", true);
        abandon_unfinished_files();
        std::_Exit(7);
    };
    EXPECT_EXIT(die_writing(), ::testing::ExitedWithCode(7), "");
    EXPECT_EQ(files_in(folder), 0);
}

TEST(Files, UnusablePathsAreBadInput) {
    const testing::ScratchFolder folder;
    EXPECT_THROW(write_file(folder / "missing/a", "x"), InputError);
    EXPECT_THROW(write_file(folder.path(), "x"), InputError);
    EXPECT_THROW(read_file(folder / "missing", 10), InputError);
    EXPECT_THROW(read_file(folder.path(), 1 << 20), InputError);
    EXPECT_THROW(read_file(folder.write("long", "12345"), 4), InputError);
    EXPECT_THROW(read_file("/dev/zero", 4), InputError);
}

}  // namespace
}  // namespace pixvet
