// Times an RGB frame through `invert` from host memory to host memory, beside what plain OpenCL needs for the
// two transfers alone. Prints a Markdown table.
//
//   bench-frames [WxH]        $PIXVET_DEVICE chooses the device

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <pixvet/pixvet.hpp>

#include "device/catalogue.hpp"
#include "device/opencl.hpp"
#include "image/noise.hpp"
#include "support/option_text.hpp"
#include "support/parallel.hpp"
#include "support/stopwatch.hpp"

namespace pixvet {
namespace {

constexpr int in_flight = 3;
constexpr int stream_frames = 30;

/// The least of several runs, in milliseconds for each of its frames.
double least_time(int frames, const std::function<void()>& run) {
    double least = HUGE_VAL;
    for (int round = 0; round < 15; ++round) {
        const Stopwatch stopwatch;
        run();
        least = std::min(least, stopwatch.milliseconds() / frames);
    }
    return least;
}

/// A frame's way to a device and back, with no kernel.
class RoundTrip {
public:
    RoundTrip(const cl::Context& context, std::size_t bytes)
        : bytes_(bytes),
          queue_(context),
          stored_(context, CL_MEM_READ_WRITE, bytes),
          up_(pin(context)),
          down_(pin(context)) {}

    void start() const {
        queue_.enqueueWriteBuffer(stored_, CL_FALSE, 0, bytes_, up_);
        queue_.enqueueReadBuffer(stored_, CL_FALSE, 0, bytes_, down_);
        queue_.flush();
    }

    void finish() const { queue_.finish(); }

    void run(const Image& input, Image& output, ThreadTeam& copiers) const {
        constexpr int parts = 8;
        const auto copy = [&](std::byte* to, const std::byte* from) {
            copiers.run(parts, [&](int part) {
                const std::size_t begin = bytes_ * part / parts;
                std::memcpy(to + begin, from + begin, bytes_ * (part + 1) / parts - begin);
            });
        };
        copy(up_, input.bytes().data());
        start();
        finish();
        copy(output.bytes().data(), down_);
    }

private:
    std::byte* pin(const cl::Context& context) {
        const cl::Buffer& buffer = pinned_.emplace_back(context, CL_MEM_ALLOC_HOST_PTR, bytes_);
        return static_cast<std::byte*>(
            queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes_));
    }

    std::size_t bytes_;
    cl::CommandQueue queue_;
    cl::Buffer stored_;
    std::vector<cl::Buffer> pinned_;
    std::byte* up_;
    std::byte* down_;
};

void require_negative(const Image& input, const ImageView& output) {
    if (!std::ranges::equal(input.bytes(), std::span(output.data, input.bytes().size()), {}, {},
                            [](std::byte value) { return ~value; }))
        throw RefusedError("a frame has wrong pixels");
}

void measure(Size size) {
    const Image input = make_noise({size, Layout::rgb}, 1);
    const Engine engine;
    PreparedChain chain = engine.prepare("invert", input.info());
    const cl::Context context(cl::Device(choose_device(list_devices(), "").id, true));
    std::vector outputs(in_flight, Image(input.info()));
    std::vector<PinnedImage> lent;
    std::vector<RoundTrip> trips;
    for (int i = 0; i < in_flight; ++i) {
        std::ranges::copy(input.bytes(), lent.emplace_back(engine.lend(input.info())).view().data);
        lent.push_back(engine.lend(input.info()));
        trips.emplace_back(context, input.bytes().size());
    }
    const auto stream = [&](const std::function<Pending(std::size_t)>& submit) {
        return least_time(stream_frames, [&] {
            std::array<Pending, in_flight> runs;
            for (std::size_t frame = 0; frame < stream_frames; ++frame) {
                runs[frame % in_flight].wait();
                runs[frame % in_flight] = submit(frame % in_flight);
            }
            for (const Pending& run : runs) run.wait();
        });
    };
    const auto print = [](const char* row, double own, std::optional<double> plain) {
        fmt::print("| {} | {:.2f} | {} |\n", row, own, plain ? fmt::format("{:.2f}", *plain) : "");
    };
    fmt::print("{}, {}x{}\n\n| Frames | pixvet | The transfers alone |\n|---|---:|---:|\n",
               engine.device_name(), size.width, size.height);

    ThreadTeam copiers(8);
    const double plain = least_time(1, [&] { trips[0].run(input, outputs[1], copiers); });
    const double ordinary = least_time(1, [&] { chain.run(input, outputs[0]); });
    require_negative(input, outputs[0]);
    print("One, in ordinary memory", ordinary, plain);

    const double ordinary_stream = stream([&](std::size_t i) { return chain.submit(input, outputs[i]); });
    for (const Image& output : outputs) require_negative(input, output);
    print("Three in flight, in ordinary memory", ordinary_stream, {});

    const double one_lent = least_time(1, [&] { chain.run(lent[0], lent[1]); });
    require_negative(input, lent[1]);
    print("One, lent", one_lent, least_time(1, [&] {
              trips[0].start();
              trips[0].finish();
          }));

    const double lent_stream =
        stream([&](std::size_t i) { return chain.submit(lent[2 * i], lent[2 * i + 1]); });
    for (std::size_t i = 0; i < in_flight; ++i) require_negative(input, lent[2 * i + 1]);
    print("Three in flight, lent", lent_stream, least_time(stream_frames, [&] {
              for (int frame = 0; frame < stream_frames; ++frame) trips[frame % in_flight].start();
              for (const RoundTrip& trip : trips) trip.finish();
          }));

    PreparedChain curve = engine.prepare("gamma=2,gaussian=1:5", input.info());
    double value = 2;
    fmt::print("\nA new value for `gamma` in `gamma,gaussian` takes {:.2f} ms.\n",
               least_time(1, [&] { curve.set("gamma", "value", value += 0.01); }));
}

}  // namespace
}  // namespace pixvet

int main(int argc, char** argv) try {
    pixvet::measure(argc > 1 ? pixvet::parse_size(argv[1]) : pixvet::Size{3840, 2160});
} catch (const std::exception& error) {
    fmt::print(stderr, "bench-frames: {}\n", error.what());
    return 1;
}
