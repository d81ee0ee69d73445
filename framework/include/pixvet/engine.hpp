#pragma once

#include <map>
#include <memory>
#include <pixvet/error.hpp>
#include <pixvet/image.hpp>
#include <span>
#include <string>
#include <string_view>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
struct _cl_command_queue;
struct _cl_context;
struct _cl_event;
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

/// Pixels in a memory object of the engine's context.
struct DeviceView {
    /// A buffer of RGB with no padding, or a 2D image. That is CL_R if gray, else CL_RGBA or, for colour,
    /// CL_BGRA, with channels as a Port describes; and CL_UNORM_INT8, CL_UNORM_INT16 or CL_FLOAT.
    DeviceView(_cl_mem* object) : memory(object) {}  // NOLINT(*-explicit-*)

    /// A buffer that has its pixels as host memory would, such as a cv::UMat's. A stride of 0 means no
    /// padding. It and the offset are in bytes, and are multiples of a sample's.
    DeviceView(_cl_mem* buffer, Order colours, std::size_t row_stride = 0, std::size_t first_byte = 0)
        : memory(buffer), order(colours), stride(row_stride), offset(first_byte) {}

    _cl_mem* memory;
    Order order = Order::rgb;
    std::size_t stride = 0;
    std::size_t offset = 0;
    /// If it is set, a run refuses another size, layout or depth, which a buffer does not show.
    std::optional<ImageInfo> info;
};

/// An image in host memory that an engine's device reaches with no copy by the host. Any view of it, or of a
/// part of it, is recognised. Rows have no padding, and start with any values. Copies share the pixels, which
/// live as long as one of them does.
class PinnedImage {
public:
    const ImageInfo& info() const { return info_; }
    MutableView view(Order order = Order::rgb) const {
        return {info_, pixels_.get(), static_cast<std::ptrdiff_t>(info_.row_bytes()), order};
    }

    // NOLINTBEGIN(*-explicit-*)
    operator ImageView() const { return view(); }
    operator MutableView() const { return view(); }
    // NOLINTEND(*-explicit-*)

private:
    friend class Engine;
    PinnedImage(const ImageInfo& info, std::shared_ptr<std::byte> pixels)
        : info_(info), pixels_(std::move(pixels)) {}

    ImageInfo info_;
    std::shared_ptr<std::byte> pixels_;
};

/// A run that has been submitted. For one on host memory, destroying or replacing this waits for it.
class PIXVET_API Pending {
public:
    /// It stands for no run, and is done.
    Pending() noexcept;
    Pending(Pending&&) noexcept;
    Pending& operator=(Pending&&) noexcept;
    ~Pending();

    /// Whether wait() would return at once.
    bool is_done() const;
    /// Returns when the outputs are complete, or throws what run() would have.
    void wait() const;

    /// For a run on DeviceViews, an event that completes with it, even if it is refused. It is valid while
    /// this is. Else null.
    _cl_event* event() const;

private:
    friend class PreparedChain;
    struct State;

    explicit Pending(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

/// A chain that is checked, built and allocated for images of fixed sizes and formats. Once it has run on one
/// kind of memory, a run on the same kind starts no compiler and allocates no image. It checks a launch again
/// only for another stride, or another offset in a buffer.
///
/// It keeps its engine's device open, so it may outlive the Engine. It keeps nothing that is passed to it,
/// once the run has ended. Any thread may call it; calls on one engine take turns. Destroying it waits for
/// the runs that were submitted, but for those that need nothing more than the application's queue. After a
/// move, it may only be assigned or destroyed.
///
/// The kind of alpha is the one that it was prepared for. An output's view may say any, and an input's may
/// also say what it would unless told: straight, or data for a cv::Mat of two channels.
///
/// Each run() returns when its outputs are complete, and they may be the memory of its inputs. It throws
/// InputError for an image that is not as prepared, RefusedError if a guard stopped a kernel, and SystemError
/// if the device failed. After the first two the chain can run again. Neither they nor a launch that passes
/// the timeout touch an output.
class PIXVET_API PreparedChain {
public:
    PreparedChain(PreparedChain&&) noexcept;
    PreparedChain& operator=(PreparedChain&&) noexcept;
    ~PreparedChain();

    ByLabel<ImageInfo> outputs() const;
    void run(const ByLabel<ImageView>& inputs, const ByLabel<MutableView>& outputs);
    void run(const ByLabel<DeviceView>& inputs, const ByLabel<DeviceView>& outputs);

    // For a chain with one input and one output.
    ImageInfo output() const;
    void run(const ImageView& input, const MutableView& output);
    void run(const DeviceView& input, const DeviceView& output);
    Image run(const ImageView& input);  ///< allocates its result

    /// What the filters measured in the last run(), by the names in docs/chains.md.
    ByLabel<Value> values() const;

    /// The type that the output's numbers have, for an input of that type: the same, unless the chain changes
    /// the depth. An output's view may have any type, to which its values are rounded and clamped.
    ///
    /// Throws InputError, as a run does, if a filter needs a white and the type has none. A run also refuses
    /// values that a float cannot hold, unless the chain only moves pixels or has `format=32f`.
    SampleType output_type(SampleType input) const;

    /// As run(), but it returns at once, after any InputError about the views. Up to three runs overlap, and
    /// they may end in any order. Leave the images alone until the run is done.
    [[nodiscard]] Pending submit(const ImageView& input, const MutableView& output);
    [[nodiscard]] Pending submit(const ByLabel<ImageView>& inputs, const ByLabel<MutableView>& outputs);

    /// The run takes its place in the engine's queue: it follows all that is there, and the events `after`,
    /// and later commands follow it.
    Pending submit(const DeviceView& input, const DeviceView& output, std::span<_cl_event* const> after = {});
    Pending submit(const ByLabel<DeviceView>& inputs, const ByLabel<DeviceView>& outputs,
                   std::span<_cl_event* const> after = {});

    /// Changes a parameter for all later runs, and checks the launches again. `filter` is a name that only
    /// one of the chain's filters has, or a kernel file's kernel, or a filter's place in the text, from "1".
    /// The value is as in a chain, without quotes. It throws as prepare() does, and the old value then stays.
    ///
    /// It keeps the chain's memory, and builds a kernel only for a value that changes its code, such as a
    /// radius.
    void set(std::string_view filter, std::string_view parameter, std::string_view value);
    void set(std::string_view filter, std::string_view parameter, double value);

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
/// call it; calls take turns, and submitted runs overlap.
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

    /// Throws InputError for a size that no image has, and SystemError if there is no room.
    PinnedImage lend(const ImageInfo& info) const;

    /// Prepares a chain with one input and one output, and runs it once.
    Image run(std::string_view chain, const ImageView& input) const;

private:
    friend struct detail::EngineState;

    std::shared_ptr<detail::EngineState> state_;
};

}  // namespace pixvet
