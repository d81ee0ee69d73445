#include "runtime/repack.hpp"

#include <fmt/core.h>

#include "runtime/lowered_range.hpp"
#include "runtime/range_choice.hpp"

namespace pixvet {
namespace {

constexpr const char* repack_text = R"(
kernel void repack(global const uchar* restrict from, long from_start, long from_pitch,
                   global uchar* restrict to, long to_start, long to_pitch, int2 size, int swaps) {
    const long x = get_global_id(0), y = get_global_id(1);
    if (x >= size.x || y >= size.y) return;
    global const SAMPLE* in = (global const SAMPLE*)(from + from_start + y * from_pitch) + x * FROM;
    global SAMPLE* out = (global SAMPLE*)(to + to_start + y * to_pitch) + x * TO;
    const SAMPLE first = in[0], green = FROM > 2 ? in[1] : 0, third = FROM > 2 ? in[2] : 0;
    const SAMPLE alpha = FROM == 3 ? WHITE : in[FROM - 1];
    out[0] = swaps ? third : first;
    if (TO > 2) {
        out[1] = green;
        out[2] = swaps ? first : third;
    }
    if (TO != 3) out[TO - 1] = alpha;
}
)";

Source repack_source(Depth depth, int from, int to) {
    const auto [sample, white] = depth == Depth::u8    ? std::pair{"uchar", "0xFF"}
                                 : depth == Depth::u16 ? std::pair{"ushort", "0xFFFF"}
                                                       : std::pair{"uint", "as_uint(1.0f)"};
    return {.name = "<pixvet>/repack.cl",
            .text = fmt::format("#define SAMPLE {}\n#define WHITE {}\n#define FROM {}\n#define TO {}\n{}",
                                sample, white, from, to, repack_text),
            .is_own = true};
}

}  // namespace

Repack::Repack(Runner& runner, Size size, Depth depth, int from_channels, int to_channels)
    : runner_(runner),
      size_(size),
      depth_(depth),
      kernel_(runner.ready(repack_source(depth, from_channels, to_channels), "repack")) {}

void Repack::enqueue(const BufferRows& from, const BufferRows& to, bool swaps, cl::Event* done) {
    Launch launch{
        .arguments = {{"size", integers({size_.width, size_.height})}, {"swaps", integers({swaps ? 1 : 0})}},
        .device = kernel_.limits};
    const auto give = [&](const std::string& name, const BufferRows& rows, MemoryId id) {
        const std::int64_t row_bytes = std::int64_t{size_.width} * rows.channels * channel_bytes(depth_);
        launch.arguments[name] =
            BufferArgument{rows.start + (size_.height - 1) * rows.pitch + row_bytes, id == 0, id};
        launch.arguments[name + "_start"] = NumberArgument{{int64}, {static_cast<std::uint64_t>(rows.start)}};
        launch.arguments[name + "_pitch"] = NumberArgument{{int64}, {static_cast<std::uint64_t>(rows.pitch)}};
        runner_.device().keep(rows.memory);
    };
    give("from", from, 0);
    give("to", to, 1);
    if (launch != given_) checked_ = admit_with_range(*kernel_.checker, launch, size_, {128, 2}, false);
    given_ = std::move(launch);
    const std::array memory{*from.memory, *to.memory};
    if (dispatch_)
        dispatch_->rebind(*checked_, memory);
    else
        dispatch_.emplace(runner_, *checked_, memory);
    dispatch_->enqueue(done);
}

}  // namespace pixvet
