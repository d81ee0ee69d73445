#include "support/cache.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "support/cache_folder.hpp"
#include "support/files.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

class CacheFolder : public ::testing::Test {
protected:
    static int mode_of(const fs::path& path) { return static_cast<int>(fs::status(path).permissions()); }
    static void set_mode(const fs::path& path, int mode) {
        fs::permissions(path, static_cast<fs::perms>(mode));
    }
    static void age(const fs::path& file, int hours) {
        fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(hours));
    }

    fs::path entry(const std::string& key) const { return folder / hash_of(key); }

    /// As release 0.1 left it.
    void leave_open(int mode) const {
        Cache(folder).store("key", "value");
        set_mode(entry("key"), mode & 0666);
        set_mode(folder, mode);
    }

    testing::ScratchFolder home;
    fs::path folder = home / "above/cache";
};

TEST_F(CacheFolder, IsMadeForItsUserAlone) {
    Cache(folder / "").store("key", "value");
    EXPECT_EQ(mode_of(folder), 0700);
    EXPECT_EQ(mode_of(entry("key")), 0600);
    EXPECT_EQ(Cache(folder).find("key"), "value");
}

TEST_F(CacheFolder, ThatOthersCanReadIsClosedAndKept) {
    leave_open(0755);
    EXPECT_EQ(Cache(folder).find("key"), "value");
    EXPECT_EQ(mode_of(folder), 0700);
    EXPECT_EQ(mode_of(entry("key")), 0600);
}

TEST_F(CacheFolder, ThatOthersCouldWriteIsClosedAndEmptied) {
    leave_open(0775);
    const fs::path precious = home.write("precious", "mine");
    fs::create_symlink(precious, entry("other"));
    const Cache cache(folder);
    EXPECT_EQ(cache.find("key"), std::nullopt);
    EXPECT_EQ(mode_of(folder), 0700);
    cache.store("other", "value");
    EXPECT_EQ(cache.find("other"), "value");
    EXPECT_EQ(read_file(precious, 100), "mine");
}

TEST_F(CacheFolder, ThatHoldsOtherFilesKeepsItsModeAndIsUsedOnlyIfNoOtherCanWriteIt) {
    leave_open(0755);
    write_file(folder / "notes.txt", "");
    EXPECT_EQ(Cache(folder).find("key"), "value");
    EXPECT_EQ(mode_of(folder), 0755);
    EXPECT_EQ(mode_of(entry("key")), 0600);

    set_mode(folder, 0777);
    EXPECT_EQ(secure_cache_folder(folder), "other users can write it");
    EXPECT_EQ(Cache(folder).find("key"), std::nullopt);
    Cache(folder).store("new", "value");
    EXPECT_FALSE(fs::exists(entry("new")));
    EXPECT_EQ(mode_of(folder), 0777);
}

TEST_F(CacheFolder, OrAnEntryThatAnotherUserOwnsIsNotTrusted) {
    leave_open(0700);
    if (chown(entry("key").c_str(), geteuid() + 1, -1) != 0) GTEST_SKIP() << "only root can give a file away";
    EXPECT_EQ(Cache(folder).find("key"), std::nullopt);

    ASSERT_EQ(chown(entry("key").c_str(), geteuid(), -1), 0);
    ASSERT_EQ(chown(folder.c_str(), geteuid() + 1, -1), 0);
    EXPECT_EQ(secure_cache_folder(folder), "another user owns it");
    EXPECT_EQ(Cache(folder).find("key"), std::nullopt);
    Cache(folder).store("new", "value");
    EXPECT_FALSE(fs::exists(entry("new")));
}

TEST_F(CacheFolder, StaysWithinItsSizeAndKeepsWhatWasUsedLast) {
    constexpr std::int64_t most = 400'000;
    const Cache cache(folder, most);
    const std::string value(20'000, 'v');
    cache.store("favourite", value);
    const fs::path journal = folder / journals_name / hash_of("recipe") / "0123456789abcdef";
    make_folders_for(journal);
    write_file(journal, "done");
    const fs::path foreign = folder / hash_of("a file that is named by its checksum");
    write_file(foreign, "mine");
    for (const fs::path& file : {journal, foreign}) age(file, 1000);
    for (int i = 0; i < 40; ++i) {
        age(entry("favourite"), 500);
        EXPECT_EQ(cache.find("favourite"), value);
        cache.store(std::to_string(i), value);
        age(entry(std::to_string(i)), 100 - i);
        std::int64_t total = 0;
        for (const auto& file : fs::directory_iterator(folder))
            if (file.is_regular_file()) total += static_cast<std::int64_t>(file.file_size());
        EXPECT_LE(total, most);
    }
    EXPECT_EQ(cache.find("0"), std::nullopt);
    EXPECT_EQ(cache.find("30"), value);
    EXPECT_FALSE(fs::exists(journal.parent_path()));
    EXPECT_TRUE(fs::exists(foreign));
    cache.store("huge", std::string(most, 'v'));
    EXPECT_EQ(cache.find("huge"), std::nullopt);
    EXPECT_EQ(cache.find("39"), value);
}

}  // namespace
}  // namespace pixvet
