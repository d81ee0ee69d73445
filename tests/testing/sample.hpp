#pragma once

#include <cstdint>
#include <string_view>

// How much of each sweep is run. CI runs a seeded sample, and `tools/test --full` all of it.

namespace pixvet::testing {

/// $PIXVET_TEST_FULL is set.
bool runs_full_sweeps();

/// $PIXVET_PROPERTY_SEED, or 1.
int sample_seed();

/// How many cases to generate: one of the two, times $PIXVET_PROPERTY_SCALE.
int case_count(int sampled, int full);

/// True for about one `name` in `one_in`, which the seed chooses, and for all in a full sweep.
bool is_in_sample(std::string_view name, int one_in);

}  // namespace pixvet::testing
