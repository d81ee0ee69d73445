#include "testing/sample.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>

#include "support/cache.hpp"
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

bool is_in_sample(std::string_view name, int one_in) {
    // Seeds in a row take turns, so that `one_in` of them cover every name.
    const std::uint64_t hash = std::stoull(hash_of(name).substr(0, 8), nullptr, 16);
    return runs_full_sweeps() || (hash + sample_seed()) % one_in == 0;
}

}  // namespace pixvet::testing
