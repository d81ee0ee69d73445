// tests/cases/assembly has the forms that are and are not known.

#include <gtest/gtest.h>

#include "compiler/client/analyser.hpp"

namespace pixvet {
namespace {

bool is_modelled_with(const std::string& extension) {
    const std::string text = R"(kernel void k(global uint* out) {
        uint v;
        __asm__("min.u16x2 %0, %1, %2;" : "=r"(v) : "r"(*out), "r"(7));
        *out = v;
    })";
    const auto program =
        Analyser().analyse({.name = "k.cl", .text = text, .dialect = {.extensions = {extension}}});
    return program->compiles && program->kernels.at(0).unmodelled.empty();
}

TEST(Assembly, IsTakenForPtxOnlyOnNvidiasDriver) {
    EXPECT_TRUE(is_modelled_with("cl_nv_device_attribute_query"));
    EXPECT_FALSE(is_modelled_with("cl_khr_fp64"));
}

}  // namespace
}  // namespace pixvet
