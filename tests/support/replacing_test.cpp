// What a file keeps when it is written again.

#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <pixvet/error.hpp>

#include "support/atomic_file.hpp"
#include "support/files.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

constexpr const char* own_acl = "system.posix_acl_access";

/// Lets one more user read and write, and the group only read.
std::string acl_with(unsigned user) {
    constexpr auto nobody = static_cast<unsigned>(ACL_UNDEFINED_ID);
    const struct {
        posix_acl_xattr_header header;
        std::array<posix_acl_xattr_entry, 5> entries;
    } acl{{POSIX_ACL_XATTR_VERSION},
          {{{ACL_USER_OBJ, 6, nobody},
            {ACL_USER, 6, user},
            {ACL_GROUP_OBJ, 4, nobody},
            {ACL_MASK, 6, nobody},
            {ACL_OTHER, 0, nobody}}}};
    return {reinterpret_cast<const char*>(&acl), sizeof acl};
}

bool set_attribute(const fs::path& file, const char* name, const std::string& value) {
    return setxattr(file.c_str(), name, value.data(), value.size(), 0) == 0;
}

/// Its owner, group, mode, ACL and note.
auto attributes_of(const fs::path& file) {
    const auto extended = [&](const char* name) {
        std::string value(256, '\0');
        value.resize(std::max<ssize_t>(getxattr(file.c_str(), name, value.data(), value.size()), 0));
        return value;
    };
    struct stat status {};
    stat(file.c_str(), &status);
    return std::tuple(status.st_uid, status.st_gid, status.st_mode, extended(own_acl), extended("user.note"));
}

class Replacing : public ::testing::Test {
protected:
    void SetUp() override {
        if (!set_attribute(file, "user.note", "kept") ||
            !set_attribute(folder.path(), "system.posix_acl_default", acl_with(77)))
            GTEST_SKIP() << "the file system has no ACLs or no extended attributes";
    }

    void expect_kept(const std::function<void(bool is_named, const std::string& bytes)>& write) const {
        const auto before = attributes_of(file);
        for (const bool is_named : {false, true}) {
            const std::string bytes = is_named ? "short" : "longer than the old one";
            write(is_named, bytes);
            EXPECT_EQ(read_file(file, 100), bytes);
            EXPECT_EQ(attributes_of(file), before);
            EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
        }
    }

    void expect_kept() const {
        expect_kept([&](bool is_named, const std::string& bytes) {
            AtomicFile fresh(file, is_named);
            fresh.write(bytes);
            fresh.commit();
        });
    }

    const testing::ScratchFolder folder;
    const fs::path file = folder.write("a", "old");
};

TEST_F(Replacing, KeepsAnAclAndTakesNoneFromTheFolder) {
    fs::permissions(file, fs::perms{0640});
    expect_kept();
    ASSERT_TRUE(set_attribute(file, own_acl, acl_with(55)));
    expect_kept();
    write_file(folder / "b", "new");
    EXPECT_EQ(std::get<3>(attributes_of(folder / "b")), acl_with(77));
}

TEST_F(Replacing, KeepsTheOwnerEvenForAUserWhoCannotGiveItBack) {
    if (chown(file.c_str(), 1234, 4321) != 0) GTEST_SKIP() << "it needs root";
    ASSERT_TRUE(set_attribute(file, own_acl, acl_with(55)));
    expect_kept();

    fs::permissions(folder.path(), fs::perms::all | fs::perms::sticky_bit);
    expect_kept([&](bool is_named, const std::string& bytes) {
        const auto as_another_user = [&] {
            if (chdir(folder.path().c_str()) != 0 || setuid(55) != 0) std::_Exit(1);
            const std::string old = read_file("a", 100);
            AtomicFile("a", is_named).write("dropped");
            AtomicFile fresh("a", is_named);
            fresh.write(bytes);
            if (read_file("a", 100) != old) std::_Exit(2);
            fresh.commit();
            std::_Exit(0);
        };
        EXPECT_EXIT(as_another_user(), ::testing::ExitedWithCode(0), "");
    });
}

TEST(AnOpenDescriptor, IsWrittenAtItsOffsetByAnyOfItsNames) {
    const testing::ScratchFolder folder;
    const fs::path file = folder.write("log", "..........end");
    const Descriptor log(open(file.c_str(), O_WRONLY | O_CLOEXEC));
    fs::create_symlink(fmt::format("/dev/fd/{}", log.get()), folder / "link");
    fs::create_symlink("/proc/self/fd", folder / "all");
    const std::string number = std::to_string(log.get());
    for (const fs::path& name : {"/dev/fd" / fs::path(number), "/proc/thread-self/fd" / fs::path(number),
                                 folder / "link", folder / "all" / number}) {
        EXPECT_FALSE(is_stored_file(name));
        ASSERT_TRUE(log.write_all("a"));
        write_file(name, "b");
    }
    EXPECT_EQ(read_file(file, 100), "abababab..end");
    EXPECT_TRUE(is_stored_file(file));
}

TEST(AnOpenDescriptor, MayBeASocket) {
    std::array<int, 2> ends{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
    const Descriptor reader(ends[0]);
    Descriptor writer(ends[1]);
    write_file(fmt::format("/dev/fd/{}", writer.get()), "sent");
    writer.close();
    std::string bytes;
    EXPECT_TRUE(reader.read_all(bytes, 100));
    EXPECT_EQ(bytes, "sent");
}

TEST(AnOpenDescriptor, ThatCannotBeWrittenIsBadInput) {
    const testing::ScratchFolder folder;
    const fs::path file = folder.write("a", "old");
    const Descriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC));
    for (const int number : {input.get(), 999})
        EXPECT_THAT([&] { write_file(fmt::format("/dev/fd/{}", number), "new"); },
                    ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("not open for writing")));
    EXPECT_EQ(read_file(file, 100), "old");
}

}  // namespace
}  // namespace pixvet
