#pragma once

#include <map>
#include <memory>
#include <pixvet/error.hpp>
#include <pixvet/image.hpp>
#include <string>
#include <string_view>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
struct _cl_command_queue;
struct _cl_context;
struct _cl_mem;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace pixvet {

namespace detail {
struct EngineState;
}  // namespace detail

/// One value for each of a chain's inputs or outputs, by label. An end that the chain leaves without a label
/// is "in" or "out".
template <class T>
using ByLabel = std::map<std::string, T>;

/// A chain that is checked, built and allocated for images of fixed sizes and formats. A run starts no
/// compiler, checks no launch and allocates no image or buffer, on the device or, after the first, on the
/// host.
///
/// It keeps its engine's device open, so it may outlive the Engine. It keeps nothing that is passed to it.
/// Any thread may call it; calls on one engine take turns. After a move, it may only be assigned or
/// destroyed.
///
/// The kind of alpha is the one that it was prepared for. An output's view may say any, and an input's may
/// also say what it would unless told: straight, or data for a cv::Mat of two channels.
///
/// Each run() returns when its outputs are complete, and they may be the memory of its inputs. It throws
/// InputError for an image that is not as prepared, RefusedError if a guard stopped a kernel, and SystemError
/// if the device failed. After the first two, no output has been touched and the chain can run again.
class PIXVET_API PreparedChain {
public:
    PreparedChain(PreparedChain&&) noexcept;
    PreparedChain& operator=(PreparedChain&&) noexcept;
    ~PreparedChain();

    ByLabel<ImageInfo> outputs() const;
    void run(const ByLabel<ImageView>& inputs, const ByLabel<MutableView>& outputs);

    // For a chain with one input and one output.
    ImageInfo output() const;
    void run(const ImageView& input, const MutableView& output);
    Image run(const ImageView& input);  ///< allocates its result

    /// The pixels stay on the device. Both are 2D images of the engine's context: CL_R if gray, else CL_RGBA,
    /// with channels as a Port describes; and CL_UNORM_INT8, CL_UNORM_INT16 or CL_FLOAT.
    void run(_cl_mem* input, _cl_mem* output);

private:
    friend class Engine;
    struct State;

    explicit PreparedChain(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

struct EngineOptions {
    /// As for `pixvet --device`. If it is empty, $PIXVET_DEVICE stands in, or else the best device.
    std::string device;
    /// If false, the plain image2d_t kernels run as they are written.
    bool optimize = true;
    /// Runs a launch that can be neither proven nor guarded, which may hang or crash the device.
    bool allow_unproven = false;
    /// For each launch and transfer. After a timeout, every call on the engine throws SystemError.
    double timeout_seconds = 600;
};

/// An open OpenCL device, and the kernels that have been built on it. A copy shares these. Any thread may
/// call it; calls take turns, so give each thread an engine of its own to have them overlap.
class PIXVET_API Engine {
public:
    /// Throws InputError if no device matches, and SystemError if none is usable.
    explicit Engine(const EngineOptions& options = {});

    /// Works in the application's context, and on its queue, which must be in order: a run comes after all
    /// that was enqueued before it, and waits for that. It retains both. `options.device` is not used. Throws
    /// InputError if they are unsuitable.
    Engine(_cl_context* context, _cl_command_queue* queue, const EngineOptions& options = {});

    /// The same, for CLHPP's cl::Context and cl::CommandQueue.
    template <class Context, class Queue>
        requires std::is_invocable_r_v<_cl_context*, const Context&>
    Engine(const Context& context, const Queue& queue, const EngineOptions& options = {})
        : Engine(context(), queue(), options) {}

    Engine(const Engine&) = default;
    Engine& operator=(const Engine&) = default;

    std::string device_name() const;

    /// `chain` is as for `pixvet run -f`. Throws InputError for a faulty text, RefusedError with the
    /// checker's diagnostics for a launch that it does not admit, and SystemError if a compiler or the device
    /// fails.
    PreparedChain prepare(std::string_view chain, const ImageInfo& input) const;
    PreparedChain prepare_graph(std::string_view chain, const ByLabel<ImageInfo>& inputs) const;

    /// Prepares a chain with one input and one output, and runs it once.
    Image run(std::string_view chain, const ImageView& input) const;

private:
    friend struct detail::EngineState;

    std::shared_ptr<detail::EngineState> state_;
};

}  // namespace pixvet
