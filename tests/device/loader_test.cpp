#include <gtest/gtest.h>

#include <cstdlib>

#include "device/catalogue.hpp"
#include "support/process.hpp"

namespace pixvet {
namespace {

// In a new process, since a loader reads its variables once.
TEST(LoaderDeathTest, ItsListsStayWholeForChildProcesses) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto start = [] {
        const std::string drivers = "absent.so:" + environment("OCL_ICD_FILENAMES");
        setenv("OCL_ICD_FILENAMES", drivers.c_str(), 1);
        setenv("OPENCL_LAYERS", "one.so:two.so", 1);
        const bool has_devices = !list_devices().empty();
        std::_Exit(has_devices && environment("OCL_ICD_FILENAMES") == drivers &&
                           environment("OPENCL_LAYERS") == "one.so:two.so"
                       ? 0
                       : 1);
    };
    EXPECT_EXIT(start(), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace pixvet
