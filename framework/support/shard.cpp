#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "support/option_text.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

std::size_t slurm_number(const char* name, std::optional<std::size_t> usual = std::nullopt) {
    const std::string text = environment(name);
    if (text.empty() && !usual)
        throw InputError(fmt::format(
            "--shard auto is for a task of a Slurm job array, but {} is not set\n  help: submit the job "
            "with sbatch --array, or write --shard K/N",
            name));
    const std::optional<std::size_t> number = text.empty() ? usual : parse_number<std::size_t>(text);
    if (!number)
        throw InputError(fmt::format("--shard auto needs a number in {}, which is '{}'", name, text));
    return *number;
}

/// An array may begin anywhere, and have a step. Slurm reports a step of 1 for a list such as 0,2,4.
Shard shard_of_slurm() {
    const std::size_t id = slurm_number("SLURM_ARRAY_TASK_ID");
    const std::size_t count = slurm_number("SLURM_ARRAY_TASK_COUNT");
    const std::size_t first = slurm_number("SLURM_ARRAY_TASK_MIN", 0);
    const std::size_t last = slurm_number("SLURM_ARRAY_TASK_MAX", first + count - 1);
    const std::size_t step = count > 1 ? std::max<std::size_t>((last - first) / (count - 1), 1) : 1;
    if (count == 0 || last != first + (count - 1) * step || id < first || id > last ||
        (id - first) % step != 0)
        throw InputError(fmt::format(
            "--shard auto cannot place task {} among {} tasks from {} to {}, which must be evenly spaced\n"
            "  help: give --array a range such as 0-7, or write --shard $SLURM_ARRAY_TASK_ID/N",
            id, count, first, last));
    return {(id - first) / step, count};
}

}  // namespace

Shard parse_shard(std::string_view text) {
    if (lower_case(trim(text)) == "auto") return shard_of_slurm();
    const std::vector<std::string_view> parts = split(text, "/");
    const std::optional<std::size_t> index = parse_number<std::size_t>(parts.front());
    const std::optional<std::size_t> count = parse_number<std::size_t>(parts.back());
    if (parts.size() != 2 || !index || !count || *count == 0)
        throw InputError(fmt::format("'{}' is no shard: write K/N, such as 0/4, or auto", text));
    require_shard({*index, *count});
    return {*index, *count};
}

void require_shard(const Shard& shard) {
    if (shard.count == 0) throw InputError("there are no shards: their count is at least 1");
    if (shard.index >= shard.count)
        throw InputError(fmt::format("there is no shard {}: those of {} are 0 to {}", shard.index,
                                     shard.count, shard.count - 1));
}

}  // namespace pixvet
