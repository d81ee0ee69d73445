// A C interface to the public library, through which tools/bench/jobs times it in one process with its peers.
// A call that fails returns null or false, and leaves its message for bench_error().
#include <exception>
#include <pixvet/engine.hpp>
#include <string>

namespace {

using namespace pixvet;

/// Pixels with no padding. tools/bench/whole_jobs/library.py has the same struct.
struct Frame {
    std::byte* data;
    int width, height, channels, sample_bytes;

    MutableView view() const {
        const Layout layout = channels == 1 ? Layout::gray : Layout::rgb;
        const ImageInfo info{{width, height}, layout, sample_bytes == 1 ? Depth::u8 : Depth::f32};
        return {info, data, static_cast<std::ptrdiff_t>(info.row_bytes())};
    }
};

std::string message;

template <class Call>
auto guarded(const Call& call) -> decltype(call()) {
    try {
        return call();
    } catch (const std::exception& error) {
        message = error.what();
        return {};
    }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const char* bench_error() {
    return message.c_str();
}

void* bench_open(const char* device) {
    return guarded([&] {
        EngineOptions options;
        options.device = device;
        return new Engine(options);
    });
}

const char* bench_device_name(const void* engine) {
    static std::string name;
    name = static_cast<const Engine*>(engine)->device_name();
    return name.c_str();
}

/// Fills in all of `output` but its data.
void* bench_prepare(const void* engine, const char* chain, const Frame* input, Frame* output) {
    return guarded([&] {
        PreparedChain prepared = static_cast<const Engine*>(engine)->prepare(chain, input->view().info);
        const ImageInfo info = prepared.output();
        *output = {nullptr, info.size.width, info.size.height, channel_count(info.layout),
                   channel_bytes(info.depth)};
        return new PreparedChain(std::move(prepared));
    });
}

bool bench_run(void* chain, const Frame* input, const Frame* output) {
    return guarded([&] {
        static_cast<PreparedChain*>(chain)->run(ImageView(input->view()), output->view());
        return true;
    });
}

/// So that a caller can time a run with none of its own cost.
bool bench_repeat(void* chain, const Frame* input, const Frame* output, int times) {
    while (times > 0 && bench_run(chain, input, output)) --times;
    return times == 0;
}

void bench_release(void* chain) {
    delete static_cast<PreparedChain*>(chain);
}

void bench_close(void* engine) {
    delete static_cast<Engine*>(engine);
}
}
#pragma GCC visibility pop
