#include "support/cgroup.hpp"

#include <gtest/gtest.h>

#include "testing/places.hpp"

namespace pixvet {
namespace {

class Cgroups : public ::testing::Test {
protected:
    std::optional<std::int64_t> limit(const std::string& groups, const std::string& mounts) const {
        root.write("proc/self/cgroup", groups);
        root.write("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + mounts);
        return cgroup_memory_limit(root.path());
    }

    testing::ScratchFolder root;
};

TEST_F(Cgroups, InVersion2TheLeastLimitOnTheWayUpCounts) {
    const std::string mount = "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";
    root.write("sys/fs/cgroup/slurm/job/step/memory.max", "max\n");
    EXPECT_EQ(limit("0::/slurm/job/step\n", mount), std::nullopt);
    root.write("sys/fs/cgroup/slurm/memory.max", "9000\n");
    root.write("sys/fs/cgroup/slurm/job/memory.max", "5000\n");
    root.write("sys/fs/cgroup/slurm/other/memory.max", "10\n");
    EXPECT_EQ(limit("0::/slurm/job/step\n", mount), 5000);
    root.write("sys/fs/cgroup/memory.high", "4000\n");
    EXPECT_EQ(limit("0::/slurm/job/step\n", mount), 4000);
    EXPECT_EQ(limit("0::/\n", mount), 4000);
}

TEST_F(Cgroups, InVersion1OnlyTheMemoryControllerCountsAndAContainerSeesItsOwnPart) {
    const std::string groups = "5:cpu,cpuacct:/small\n4:memory:/docker/abc/inner\n0::/\n";
    const std::string mounts =
        "33 22 0:30 / /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
        "36 22 0:33 /docker/abc /cg/my\\040memory rw - cgroup cgroup rw,memory\n"
        "42 22 0:39 / /cg/unified rw - cgroup2 cgroup2 rw\n";
    root.write("cg/cpu/small/memory.limit_in_bytes", "10\n");
    root.write("cg/my memory/inner/memory.limit_in_bytes", "9223372036854771712\n");
    EXPECT_EQ(limit(groups, mounts), std::nullopt);
    root.write("cg/my memory/memory.limit_in_bytes", "7000\n");
    EXPECT_EQ(limit(groups, mounts), 7000);
}

TEST_F(Cgroups, NeedNotExist) {
    EXPECT_EQ(cgroup_memory_limit(root.path()), std::nullopt);
}

}  // namespace
}  // namespace pixvet
