// Times NPP on the benchmark's rows and prints JSON. tools/bench/run builds it with nvcc and calls it as
//
//     npp WxH [CHAIN PIXEL]...
//
// Rows that NPP has no call for are left out.

#include <array>
#include <cmath>
#include <cstdio>
#include <optional>

#include "calls.hpp"

namespace npp_peer {
namespace {

struct Sample {
    int x;
    int y;
    int channel;
    int value;
};

/// The result on a grid of 16x16 pixels that takes in the corners and edges.
std::vector<Sample> sample_result(const Images& images) {
    constexpr int steps = 15;
    std::vector<Sample> samples;
    std::vector<Npp8u> row(images.step);
    for (int i = 0; i <= steps; ++i) {
        const int y = (images.size.height - 1) * i / steps;
        check(cudaMemcpy(row.data(), images.target.get() + images.offset(0, y), row.size(),
                         cudaMemcpyDeviceToHost));
        for (int j = 0; j <= steps; ++j) {
            const int x = (images.size.width - 1) * j / steps;
            for (int c = 0; c < images.channels; ++c)
                samples.push_back({x, y, c, row[images.offset(x, 0) + c]});
        }
    }
    return samples;
}

/// Runs the call once over cleared memory, and throws Rejected unless one of its models fits the result.
void verify(const Call& call, const Images& images) {
    check(cudaMemset(images.between.get(), 0, images.pixels.size()));
    check(cudaMemset(images.target.get(), 0, images.pixels.size()));
    call.enqueue();
    check(cudaDeviceSynchronize());
    const std::vector<Sample> samples = sample_result(images);

    std::optional<std::vector<std::string>> fewest;
    for (const Model& model : call.models) {
        std::vector<std::string> faults;
        for (const auto& [x, y, channel, value] : samples) {
            const double right = model(x, y, channel);
            if (std::abs(value - right) > call.tolerance)
                faults.push_back("(" + std::to_string(x) + ", " + std::to_string(y) + ") is " +
                                 std::to_string(value) + ", not " + std::to_string(std::lround(right)));
        }
        if (faults.empty()) return;
        if (!fewest || faults.size() < fewest->size()) fewest = faults;
    }
    throw Rejected(std::to_string(fewest->size()) + " of " + std::to_string(samples.size()) +
                   " samples are wrong; " + fewest->front());
}

/// Milliseconds a call: the median of 5 batches, after a warm-up that also sizes them.
double time_call(const Call& call) {
    const auto make_event = [] {
        cudaEvent_t event = nullptr;
        check(cudaEventCreate(&event));
        return std::shared_ptr<CUevent_st>(event, cudaEventDestroy);
    };
    const auto start = make_event();
    const auto stop = make_event();
    const auto batch = [&](int count) {
        check(cudaEventRecord(start.get()));
        for (int i = 0; i < count; ++i) call.enqueue();
        check(cudaEventRecord(stop.get()));
        check(cudaEventSynchronize(stop.get()));
        float ms = 0;
        check(cudaEventElapsedTime(&ms, start.get(), stop.get()));
        return static_cast<double>(ms) / count;
    };
    constexpr double batch_ms = 20;
    const int count = static_cast<int>(std::clamp(batch_ms / batch(3), 3.0, 200.0));
    batch(count);
    std::array<double, 5> times{};
    for (double& time : times) time = batch(count);
    std::ranges::sort(times);
    return times[2];
}

std::string quoted(const std::string& text) {
    return '"' + text + '"';
}

/// The row as JSON, with "ms": null if every call was rejected. Every call's time goes to standard error.
std::string time_row(const std::string& chain, const std::string& pixel, const std::vector<Call>& calls,
                     const Images& images) {
    std::optional<double> best;
    std::string best_name;
    std::string rejected;
    for (const Call& call : calls) {
        try {
            verify(call, images);
            const double ms = time_call(call);
            std::fprintf(stderr, "NPP %s %s: %.3f ms by %s\n", chain.c_str(), pixel.c_str(), ms,
                         call.name.c_str());
            if (best && *best <= ms) continue;
            best = ms;
            best_name = call.name;
        } catch (const Rejected& why) {
            rejected += (rejected.empty() ? "" : ", ") + quoted(call.name + ", as " + why.what());
        }
    }
    return "{\"chain\": " + quoted(chain) + ", \"pixel\": " + quoted(pixel) +
           ", \"ms\": " + (best ? std::to_string(*best) : "null") + ", \"call\": " + quoted(best_name) +
           ", \"rejected\": [" + rejected + "]}";
}

/// For the default stream of device 0.
NppStreamContext context_for(const cudaDeviceProp& device) {
    NppStreamContext context{};
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    check(cudaStreamGetFlags(context.hStream, &context.nStreamFlags));
    return context;
}

void run(const std::vector<std::string>& arguments) {
    NppiSize size{};
    if (arguments.size() % 2 != 1 ||
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): seven digits fit an int
        std::sscanf(arguments[0].c_str(), "%7dx%7d", &size.width, &size.height) != 2)
        throw std::runtime_error("usage: npp WxH [CHAIN PIXEL]...");
    if (std::min(size.width, size.height) < 16) throw std::runtime_error("both sides must be at least 16");

    cudaDeviceProp device{};
    check(cudaGetDeviceProperties(&device, 0));
    const Images gray{context_for(device), size, 1};
    const Images rgba{context_for(device), size, 4};
    std::string rows;
    for (std::size_t i = 1; i < arguments.size(); i += 2) {
        const std::string& chain = arguments[i];
        const std::string& pixel = arguments[i + 1];
        if (pixel != "r8" && pixel != "rgba8") continue;
        const Images& images = pixel == "r8" ? gray : rgba;
        const std::vector<Call> calls = calls_for(chain, images);
        if (!calls.empty()) rows += (rows.empty() ? "\n" : ",\n") + time_row(chain, pixel, calls, images);
    }
    const NppLibraryVersion& version = *nppGetLibVersion();
    std::printf("{\"device\": \"%s\", \"version\": \"%d.%d.%d\", \"rows\": [%s]}\n", device.name,
                version.major, version.minor, version.build, rows.c_str());
}

}  // namespace
}  // namespace npp_peer

int main(int argc, char** argv) {
    try {
        npp_peer::run({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "npp: %s\n", error.what());
        return 1;
    }
}
