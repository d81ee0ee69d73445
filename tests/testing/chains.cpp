#include "testing/chains.hpp"

#include <fmt/core.h>

#include <map>
#include <pixvet/reference.hpp>

#include "device/device.hpp"
#include "image/names.hpp"
#include "verify/trace.hpp"

namespace pixvet::testing {
namespace {

struct Copy : Filter {
    explicit Copy(WriteOnlyImage::Coverage coverage) : dst(this, "dst", like(src), coverage) {}

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst;
    Kernel kernel{this, "probe.cl"};

    void reference(Reference& r) const override { r[dst] = r[src]; }
    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};

}  // namespace

const DeviceInfo& test_device() {
    static const DeviceInfo device = choose_device(list_devices(), "");
    return device;
}

QuickRunner::QuickRunner(const DeviceInfo& device, Analyser analyser) : Runner(device, std::move(analyser)) {
    this->device().compile_in_process();
    // PoCL keeps its parsed library of built-ins for as long as any context lives.
    [[maybe_unused]] static const auto* const first = new cl::Context(this->device().context());
}

Runner& shared_runner() {
    return shared_runner_as(test_device().kind);
}

DeviceInfo test_device_as(DeviceInfo::Kind kind) {
    DeviceInfo device = test_device();
    device.kind = kind;
    return device;
}

Runner& shared_runner_as(DeviceInfo::Kind kind) {
    const DeviceInfo device = test_device_as(kind);  // first, so that the driver outlives the runners
    static std::map<DeviceInfo::Kind, QuickRunner> runners;
    return runners.try_emplace(kind, device).first->second;
}

Image run_chain(const Chain& chain, const Image& input, bool optimize) {
    Pipeline pipeline(shared_runner(), chain, {input.info()}, {.optimize = optimize});
    pipeline.upload(input);
    pipeline.enqueue();
    return pipeline.download();
}

std::string disagreements(Runner& runner, const Chain& chain, const Image& input, bool optimize) {
    Pipeline pipeline(runner, chain, input.info(), optimize);
    Judge judge;
    const std::vector<StageTrace> traces =
        trace_run(pipeline, std::vector(inputs_of(chain).size(), &input), &judge);
    std::string text;
    for (std::size_t i = 0; i < traces.size(); ++i)
        if (!traces[i].agreement->passed())
            text += fmt::format("{} on {}, {}, {}\n", pipeline.schedule().stages[i].use.text,
                                to_string(input.info()), optimize ? "optimized" : "plain",
                                to_text(*traces[i].agreement));
    return text;
}

Probe::Probe(std::string source, WriteOnlyImage::Coverage coverage)
    : files_{{"probe.cl", std::move(source)}}, registry_(Registry::global()) {
    registry_.add({"probe", "Copies", std::make_shared<Copy>(coverage), &files_});
}

std::string kernel_with(std::string_view body) {
    return fmt::format(
        "kernel void probe(read_only image2d_t src, write_only image2d_t dst) {{\n"
        "    const int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
        "    {}\n"
        "}}\n",
        body);
}

}  // namespace pixvet::testing
