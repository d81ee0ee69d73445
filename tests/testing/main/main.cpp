#include <gmock/gmock.h>

#include <cstdio>

int main(int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    const int status = RUN_ALL_TESTS();
    if (GTEST_FLAG_GET(list_tests) || testing::UnitTest::GetInstance()->test_to_run_count() > 0)
        return status;
    std::fputs("no test was run: check --gtest_filter and GTEST_FILTER\n", stderr);
    return 1;
}
