#include "gpu_fixture.hpp"

#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "image/names.hpp"
#include "image/noise.hpp"
#include "verify/trace.hpp"

namespace pixvet::testing {
namespace {

struct Weighted : Filter {
    explicit Weighted(WindowSum given) : filter(std::move(given)) {}

    WindowSum filter;
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    BorderParam border{this};

    void plan(Plan& plan) const override { plan.reduce(filter, plan[border]); }

    void reference(Reference& r) const override {
        const auto margin = static_cast<int>(std::max(filter.across.size(), filter.down.size()) / 2);
        r[dst] = in_strips(r[src], margin, r[border], [&](const cv::Mat& strip, cv::Mat& result) {
            cv::sepFilter2D(strip, result, CV_64F, filter.across, filter.down);
            if (filter.result == WindowSum::absolute) result = cv::abs(result);
            if (filter.keeps_alpha) keep_alpha(strip, result);
        });
    }

    Tolerance tolerance(const Stage& /*stage*/) const override {
        const auto taps = static_cast<double>(filter.across.size() + filter.down.size());
        return roundings(taps * cv::norm(filter.across, cv::NORM_L1) * cv::norm(filter.down, cv::NORM_L1));
    }
};

DeviceInfo as_gpu(GpuBench::Maker maker) {
    DeviceInfo device = choose_device(list_devices(), "");
    if (device.kind != DeviceInfo::gpu) {
        device.kind = DeviceInfo::gpu;
        device.vector_bytes = 32;
        device.nvidia_capability = 90;
    }
    if (maker == GpuBench::other) device.nvidia_capability = 0;
    return device;
}

}  // namespace

std::vector<std::string> kernels_of(const Pipeline& pipeline) {
    std::vector<std::string> kernels;
    for (const Step& step : pipeline.schedule().stages.at(0).steps) {
        if (const auto* launch = std::get_if<CheckedLaunch>(&step)) {
            kernels.push_back(launch->signature().name);
            EXPECT_TRUE(launch->guards().empty());
        }
    }
    return kernels;
}

GpuBench::GpuBench(Maker maker) : runner_(as_gpu(maker)), registry_(Registry::global()) {}

void GpuBench::add(const std::string& name, const WindowSum& filter) {
    registry_.add({name, "Weighs", std::make_shared<Weighted>(filter), &kernel_files()});
}

std::vector<std::string> GpuBench::run(const std::string& chain, const Image& input) {
    SCOPED_TRACE(chain + " on " + to_string(input.info()));
    Pipeline pipeline(runner_, parse_chain(chain, registry_), input.info(), true);
    const Agreement agreement = *trace_run(pipeline, {&input}, &judge_)[0].agreement;
    EXPECT_TRUE(agreement.passed()) << to_text(agreement);
    return kernels_of(pipeline);
}

void GpuBench::expect_agreement(const std::string& chain, Layout layout, Depth depth,
                                const std::vector<std::string>& kernels) {
    // Only resampling weighs in its own kernel.
    const Alpha kind =
        chain.starts_with("resize") || chain.starts_with("pyr_") ? Alpha::straight : Alpha::data;
    // Rows that fill their pitch, and rows that end at each byte of a word; one work-group and several.
    for (const Size size : {Size{21, 22}, {64, 32}, {22, 83}, {131, 47}, {528, 21}})
        EXPECT_EQ(run(chain, make_noise({size, layout, depth, kind}, size.width)), kernels) << chain;
}

}  // namespace pixvet::testing
