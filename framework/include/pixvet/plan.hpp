#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <pixvet/data.hpp>
#include <pixvet/filter.hpp>
#include <pixvet/kit/border.hpp>
#include <pixvet/operations.hpp>
#include <pixvet/sampler.hpp>
#include <variant>

namespace pixvet {

/// What a plan is for. A filter with tuned kernels may use them for `cpu` and `gpu`.
enum class Target { plain, cpu, gpu };

/// What a filter may choose its tiles and work-groups by.
struct Hardware {
    int compute_units = 1;
    int vector_bytes = 4;  ///< of a register of floats: 32 with AVX2, and 4 on most GPUs
    /// On NVIDIA's own driver, the compute capability, such as 90 for 9.0. Else 0.
    int nvidia_capability = 0;
};

/// An image that lives only between the launches of one stage.
struct Temporary {
    int index = 0;
};

/// A buffer that lives only between the launches of one stage, which may read and write it.
struct Scratch {
    int index = 0;
};

/// The count of frames that the chain has run on before this one, for an integer parameter of any type. The
/// launch is checked once, for every value.
struct FrameIndex {};

namespace detail {

/// How far a stencil reads on each side of the pixel that it makes.
struct Halo {
    Size radius;
    bool wraps = false;        ///< beyond an edge, it reads from the opposite one
    bool suits_rings = false;  ///< its kernel can also be a stage among a CPU's rings
};

using PassValue = std::variant<HostData, const Port*, Temporary, Scratch, Sampler, FrameIndex>;

struct PassSettings {
    const Kernel* kernel = nullptr;
    std::string chain;  ///< in place of a kernel
    std::map<std::string, PassValue> bound;
    std::vector<std::string> defines;
    std::optional<Size> items;
    std::optional<Size> group;
    bool is_packed = false;
    std::optional<Halo> halo;
    bool is_again = false;                    ///< in place of a kernel: the filter itself
    std::optional<Alpha> inputs_as;           ///< for that, or for the chain
    std::shared_ptr<const Filter> operation;  ///< in place of a kernel: what does a declared operation
};

}  // namespace detail

/// One launch of a kernel. Its arguments are found by name: among those bound here, then the filter's ports
/// and parameters; `width` and `height` are those of the filter's first output, or of its first input if that
/// output is a WriteOnlyArray.
///
/// An image may also be taken as a global pointer NAME, with `int NAME_pitch`, the bytes from one row to the
/// next. That is a multiple of `row_alignment`. A pixel has 1 channel if it is gray, else 4.
class PIXVET_API Pass {
public:
    static constexpr int row_alignment = 64;

    /// Takes a port, a Temporary, a Scratch, a Sampler or FrameIndex; or, by value, a copy of anything in
    /// <pixvet/data.hpp>.
    template <class T>
    Pass& bind(const std::string& parameter, const T& value) {
        if constexpr (std::is_base_of_v<Port, T>)
            settings_.bound.insert_or_assign(parameter, static_cast<const Port*>(&value));
        else if constexpr (std::is_constructible_v<detail::PassValue, T>)
            settings_.bound.insert_or_assign(parameter, value);
        else
            bind(parameter, detail::host_data(detail::HostData::by_value, &value, 1));
        return *this;
    }

    /// Copies the values to a read-only buffer, global or constant. It cannot be empty.
    template <class T>
    Pass& bind(const std::string& parameter, const std::vector<T>& values) {
        return bind(parameter,
                    detail::host_data(detail::HostData::read_only_buffer, values.data(), values.size()));
    }

    template <class T>
    Pass& bind(const std::string& parameter, const Ragged<T>& rows) {
        const std::vector<T> one(1);  // OpenCL has no empty buffer
        const std::vector<T>& elements = rows.elements().empty() ? one : rows.elements();
        return bind(parameter, elements)
            .bind(parameter + "_offsets", rows.offsets())
            .bind(parameter + "_rows", static_cast<int>(rows.offsets().size() - 1))
            .bind(parameter + "_size", static_cast<int>(elements.size()));
    }

    /// Gives a local pointer room for `count` values of T in each work-group.
    template <class T>
    Pass& local(const std::string& parameter, std::size_t count) {
        return bind(parameter, detail::host_data<T>(detail::HostData::local_memory, nullptr, count));
    }

    /// Each different set of macros is analysed and built anew, so none should depend on an image's size.
    Pass& define(const std::string& macro, const std::string& text);
    Pass& define(const std::string& macro, int value) { return define(macro, std::to_string(value)); }

    /// The work-items that are needed, if not one for each pixel of the filter's first output, and the
    /// work-group size to prefer. The runner adds work-items only where it is proven that they do nothing.
    Pass& over(Size items, std::optional<Size> group = std::nullopt);
    Pass& over(Size items, Size group) { return over(items, std::optional(group)); }

    /// For a kernel that takes its images as buffers, and treats red and blue alike. RGB then has 3 channels,
    /// in either order, and the kernel must write nothing between rows.
    Pass& packed() {
        settings_.is_packed = true;
        return *this;
    }

private:
    friend class Plan;
    friend struct detail::Inside;
    explicit Pass(detail::PassSettings settings) : settings_(std::move(settings)) {}

    detail::PassSettings settings_;
};

/// Collects the launches of one stage, which run in the order in which they are added.
class PIXVET_API Plan : public Stage {
public:
    Target target() const { return target_; }
    const Hardware& hardware() const { return hardware_; }

    Temporary temporary(const ImageInfo& info);

    /// Room for `count` values of T, which are all zero when the stage begins.
    template <class T>
    Scratch scratch(std::size_t count) {
        scratches_.push_back(detail::host_data<T>(detail::HostData::scratch_buffer, nullptr, count));
        return {static_cast<int>(scratches_.size()) - 1};
    }

    Pass& launch(const Kernel& kernel);

    /// Runs a chain of built-in filters, such as "[src]erode=3,dilate=3[dst]". Each label at its ends is
    /// found as a kernel's image is: it is bound here, or is a port. An output keeps the kind of alpha that
    /// it was declared with.
    Pass& run(std::string chain);

    /// Likewise, with the last channel of each of the chain's inputs taken for that kind.
    Pass& run(std::string chain, Alpha taken_for);

    /// Adds the launches that this filter has for the same values, if the last channel of each input is data.
    /// Other images may be bound in place of its ports. An input must have alpha that is not yet data.
    Pass& run_again_as_data();

    /// Each of these makes the image `dst` of the image `src`, which are found as a kernel's are. `dst` has
    /// the format of `src`, and must not have been written.
    Pass& reduce(const WindowSum& window, Border border);
    Pass& reduce(const WindowExtreme& window, Border border);
    Pass& reduce(const WindowMedian& window, Border border);
    /// Straight alpha weighs the colours if it `mixes_alpha`.
    Pass& resample(Taps across, Taps down, bool mixes_alpha = true);
    Pass& flip(const Flips& flips);

private:
    friend struct detail::Inside;
    Pass& declare(std::shared_ptr<const Filter> operation);
    Plan(const Stage& stage, Target target, Hardware hardware)
        : Stage(stage), target_(target), hardware_(hardware) {}

    Target target_;
    Hardware hardware_;
    std::vector<ImageInfo> temporaries_;
    std::vector<detail::HostData> scratches_;
    std::deque<Pass> passes_;
};

}  // namespace pixvet
