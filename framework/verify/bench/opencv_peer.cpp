#include <cstdlib>
#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "device/device.hpp"
#include "graph/filter_call.hpp"
#include "verify/bench/peers.hpp"
#include "verify/bench/timing.hpp"
#include "verify/mats.hpp"

namespace pixvet {
namespace {

/// Whether each use reads only the one before it. The first reads the chain's inputs, which are one picture.
bool is_linear(const Chain& chain) {
    for (std::size_t i = 0; i < chain.size(); ++i)
        if (std::ranges::count(chain[i].members().outputs, nullptr, &WriteOnlyImage::as_array) != 1 ||
            (i > 0 && chain[i].inputs != std::vector{chain[i - 1].outputs[0]}))
            return false;
    return true;
}

/// The chain as OpenCV calls, on cv::Mat or cv::UMat.
template <class Matrix>
struct Calls {
    /// The chain is linear.
    Calls(const Chain& uses, const Image& input) : chain(uses), images(uses.size() + 1) {
        view_of(input).copyTo(images[0]);
        ImageInfo info = input.info();
        for (const FilterUse& use : chain)
            info = stages.emplace_back(use.stage(std::vector(use.inputs.size(), info)))
                       .info(*use.members().outputs[0]);
    }

    bool run_stage(std::size_t i) {
        bool has_call = false;
        call_filter(*chain[i].entry, "call_opencv()", [&] {
            try {
                has_call = chain[i].filter().call_opencv(stages[i], images[i], images[i + 1]);
            } catch (const cv::Exception&) {
                has_call = false;  // for this depth or these channels
            }
        });
        return has_call;
    }

    bool run() {
        for (std::size_t i = 0; i < chain.size(); ++i)
            if (!run_stage(i)) return false;
        return true;
    }

    const Chain& chain;
    std::vector<Stage> stages;
    std::vector<Matrix> images;
};

/// While it lives, notes whether the host looks at a UMat's pixels.
class HostAccessWatch : cv::MatAllocator {
public:
    explicit HostAccessWatch(const cv::UMat& image) : data_(image.u), real_(data_->currAllocator) {
        data_->currAllocator = this;
    }
    HostAccessWatch(const HostAccessWatch&) = delete;
    HostAccessWatch& operator=(const HostAccessWatch&) = delete;
    ~HostAccessWatch() override { data_->currAllocator = real_; }

    bool saw_access() const { return saw_access_; }

private:
    cv::UMatData* allocate(int dimensions, const int* sizes, int type, void* data, std::size_t* step,
                           cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
        return real_->allocate(dimensions, sizes, type, data, step, flags, usage);
    }
    bool allocate(cv::UMatData* data, cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
        return real_->allocate(data, flags, usage);
    }
    void deallocate(cv::UMatData* data) const override { real_->deallocate(data); }
    void unmap(cv::UMatData* data) const override { real_->unmap(data); }
    void map(cv::UMatData* data, cv::AccessFlag flags) const override {
        saw_access_ = true;
        real_->map(data, flags);
    }
    void download(cv::UMatData* data, void* to, int dimensions, const std::size_t* size,
                  const std::size_t* offset, const std::size_t* from_step,
                  const std::size_t* to_step) const override {
        saw_access_ = true;
        real_->download(data, to, dimensions, size, offset, from_step, to_step);
    }

    cv::UMatData* data_;
    const cv::MatAllocator* real_;
    mutable bool saw_access_ = false;
};

bool attach_opencv(const Device& device) {
    // OpenCV would open libOpenCL.so, which beside CUDA is another loader than ours, with other drivers.
    setenv("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1", 0);
    if (!cv::ocl::haveOpenCL()) return false;
    if (cv::ocl::Context::getDefault(false).ptr() != device.context()()) {
        const cl::Platform platform(cl::Device(device.info().id, true).getInfo<CL_DEVICE_PLATFORM>());
        clRetainContext(device.context()());  // OpenCV takes over a reference to each
        clRetainDevice(device.info().id);
        cv::ocl::attachContext(device.info().platform, platform(), device.context()(), device.info().id);
    }
    cv::ocl::setUseOpenCL(true);
    return cv::ocl::useOpenCL() && cv::ocl::Device::getDefault().ptr() == device.info().id;
}

}  // namespace

std::optional<double> time_opencv(const Chain& chain, const Image& input) {
    if (!is_linear(chain)) return std::nullopt;
    Calls<cv::Mat> calls(chain, input);
    if (!calls.run()) return std::nullopt;
    return time_of([&] { calls.run(); }, [] {});
}

std::optional<double> time_opencv_opencl(Runner& runner, const Chain& chain, const Image& input) {
    // On a CPU it is far behind OpenCV's own code, and its large box filter crashes PoCL.
    if (runner.device_info().kind != DeviceInfo::gpu) return std::nullopt;
    try {
        if (!is_linear(chain) || !with_driver([&] { return attach_opencv(runner.device()); }))
            return std::nullopt;
        Calls<cv::UMat> calls(chain, input);
        for (std::size_t i = 0; i < chain.size(); ++i) {
            const HostAccessWatch watch(calls.images[i]);
            const bool has_call = calls.run_stage(i);
            cv::ocl::finish();
            if (!has_call || watch.saw_access()) return std::nullopt;
        }
        return time_of([&] { calls.run(); }, cv::ocl::finish);
    } catch (const cv::Exception&) {
        cv::ocl::finish();
        return std::nullopt;
    }
}

}  // namespace pixvet
