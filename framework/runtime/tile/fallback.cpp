#include "runtime/tile/fallback.hpp"

#include <fmt/core.h>

#include "device/device.hpp"
#include "device/storage.hpp"
#include "graph/conversions.hpp"

namespace pixvet {
namespace {

/// What the whole images take at the least, whatever is fused.
std::int64_t bytes_of_ends(const Chain& chain, const std::vector<ImageInfo>& inputs) {
    const std::map<std::string, ImageInfo> images = images_of(chain, inputs);
    std::int64_t bytes = 0;
    for (const std::vector<std::string>& labels : {inputs_of(chain), outputs_of(chain)}) {
        for (const std::string& label : labels) {
            const Storage storage(Storage::image, images.at(label));
            bytes += static_cast<std::int64_t>(storage.row_bytes()) * storage.size.height;
        }
    }
    return bytes;
}

}  // namespace

std::unique_ptr<TiledPipeline> with_less_memory(Runner& runner, const Chain& chain,
                                                const std::vector<ImageInfo>& inputs,
                                                const RunSettings& settings, TileSettings& tiles,
                                                const OutOfMemory& failure) {
    const auto despite = [&](std::string_view why) {
        return OutOfMemory(fmt::format("{}\n  note: {}", failure.what(), why));
    };
    if (tiles.tile) throw despite("leave the size of the tiles open to have smaller ones tried");
    const DeviceLimits& limits = runner.device().limits();
    if (!tiles.capacity)
        tiles.capacity = {limits.image_size, limits.allocation_bytes, runner.device_info().memory_bytes};
    const std::int64_t less_than_whole = bytes_of_ends(chain, inputs) / 4 * 3;
    constexpr std::int64_t least_bytes = 16 << 10;
    std::int64_t& room = tiles.capacity->memory_bytes;
    while ((room = std::min(room / 4, less_than_whole)) >= least_bytes) {
        try {
            if (auto tiled = TiledPipeline::if_needed(runner, chain, inputs, settings, tiles)) return tiled;
        } catch (const RefusedError& refusal) {
            throw despite(fmt::format("smaller tiles cannot help: {}", refusal.what()));
        } catch (const OutOfMemory&) {
            continue;
        }
        throw despite("the chain cannot run in tiles that take less; --tile tells why");
    }
    throw failure;
}

}  // namespace pixvet
