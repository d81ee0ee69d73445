#include "testing/sample.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <pixvet/error.hpp>
#include <random>

#include "support/process.hpp"
#include "support/text.hpp"

namespace pixvet::testing {
namespace {

int positive_setting(const char* name) {
    const std::string text = environment(name);
    if (text.empty()) return 1;
    if (const auto number = parse_number<int>(text); number > 0) return *number;
    throw InputError(fmt::format("{} is '{}', which is no positive number", name, text));
}

}  // namespace

bool runs_full_sweeps() {
    return !environment("PIXVET_TEST_FULL").empty();
}

int sample_seed() {
    return positive_setting("PIXVET_PROPERTY_SEED");
}

int case_count(int sampled, int full) {
    return (runs_full_sweeps() ? full : sampled) * positive_setting("PIXVET_PROPERTY_SCALE");
}

std::string barrier_if_sampled() {
    return runs_full_sweeps() ? "" : "barrier(CLK_LOCAL_MEM_FENCE);";
}

std::vector<std::size_t> sampled_places(std::size_t count, std::size_t one_in) {
    const ::testing::TestInfo* test = ::testing::UnitTest::GetInstance()->current_test_info();
    const std::string name = test != nullptr ? test->name() : "";
    std::seed_seq letters(name.begin(), name.end());
    std::mt19937 random(letters);
    std::vector<std::size_t> turns(count);
    std::iota(turns.begin(), turns.end(), random() % one_in + sample_seed());
    std::ranges::shuffle(turns, random);

    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < count; ++place)
        if (runs_full_sweeps() || turns[place] % one_in == 0) places.push_back(place);
    return places;
}

void skip_unless_sampled(std::size_t one_in) {
    if (sampled_places(1, one_in).empty()) GTEST_SKIP() << "it is not in this sample";
}

}  // namespace pixvet::testing
