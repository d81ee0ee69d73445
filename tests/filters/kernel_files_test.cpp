#include <gmock/gmock.h>

#include "graph/inside.hpp"

namespace pixvet {
namespace {

// OpenCL C 1.2 has none (6.9.e). Clang and PoCL accept them, and NVIDIA's compiler does not.
TEST(KernelFiles, HaveNoVariadicMacros) {
    ASSERT_FALSE(kernel_files().empty());
    for (const auto& [name, text] : kernel_files())
        EXPECT_EQ(text.find("__VA_ARGS__"), std::string::npos) << name;
}

}  // namespace
}  // namespace pixvet
