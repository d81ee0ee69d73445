#pragma once

#include <cstddef>
#include <string>
#include <vector>

// How much of each sweep is run. CI runs a seeded sample, and `tools/test --full` all of it.

namespace pixvet::testing {

/// $PIXVET_TEST_FULL is set.
bool runs_full_sweeps();

/// $PIXVET_PROPERTY_SEED, or 1.
int sample_seed();

/// How many cases to generate: one of the two, times $PIXVET_PROPERTY_SCALE.
int case_count(int sampled, int full);

/// A kernel's statement that keeps it from being lowered, so that one build serves all formats. It is empty
/// in a full sweep.
std::string barrier_if_sampled();

/// The places of those that sample_of() keeps, in order.
std::vector<std::size_t> sampled_places(std::size_t count, std::size_t one_in);

/// Every `one_in`th of a shuffle that differs from test to test, so at least one if there are that many.
/// Seeds in a row take turns. A full sweep has them all.
template <class T>
std::vector<T> sample_of(const std::vector<T>& all, std::size_t one_in) {
    std::vector<T> kept;
    for (const std::size_t place : sampled_places(all.size(), one_in)) kept.push_back(all[place]);
    return kept;
}

/// For a fixture's SetUp(): skips all but about one in so many of its tests. A full sweep has them all.
void skip_unless_sampled(std::size_t one_in);

}  // namespace pixvet::testing
