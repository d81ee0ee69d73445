#include "jobs/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "image/encoding.hpp"
#include "support/option_text.hpp"

namespace pixvet {

void require_sense(const RunOptions& options) {
    const auto require = [](bool holds, const char* complaint) {
        if (!holds) throw InputError(complaint);
    };
    const auto is_within = [](std::optional<int> number, int least, int most) {
        return !number || (*number >= least && *number <= most);
    };
    const ReadOptions& read = options.read;
    const auto [black, brightest] = read.range.value_or(std::pair(0.0, 1.0));
    require(options.engine.timeout_seconds > 0, "the timeout must be a positive number of seconds");
    require(!options.tile || std::min(options.tile->width, options.tile->height) > 0,
            "a tile's sides are at least 1");
    require(read.bands.size() <= 4 && std::ranges::all_of(read.bands, [](int band) { return band >= 0; }),
            "the bands are at most four, counted from 0");
    require(std::isfinite(brightest - black) && black != brightest,
            "the range is two different finite numbers");
    require(read.page.value_or(0) >= 0, "the page is counted from 0");
    require(is_within(options.write.quality, 1, 100), "the quality is from 1 to 100");
    require(is_within(options.write.level, 1, 9), "a level of compression is from 1 to 9");
    require(is_within(options.jobs, 0, 1024), "the jobs are from 1 to 1024, or 0 for the default");
    require(options.memory >= 0, "the memory is a number of bytes, or 0 for the default");
    if (options.shard) require_shard(*options.shard);
    try {
        if (!options.write.format.empty()) codec_to_write(standard_stream, options.write);
    } catch (const InputError& error) {
        throw InputError(fmt::format("--output-format: {}", error.what()));
    }
}

}  // namespace pixvet
