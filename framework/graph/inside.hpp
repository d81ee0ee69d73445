#pragma once

#include <pixvet/plan.hpp>

// The runner's side of the public classes that filters are written with.

namespace pixvet {

using detail::FilterMembers;
using detail::Halo;
using detail::kernel_files;
using detail::KernelFiles;
using detail::ParamBase;
using detail::ParamValue;
using detail::PassSettings;
using detail::PassValue;

struct detail::Inside {
    static const FilterMembers& members(const Filter& filter) { return filter.members_; }
    static const std::vector<ImageInfo>& inputs(const Stage& stage) { return stage.inputs_; }
    static const PassSettings& settings(const Pass& pass) { return pass.settings_; }
    static const std::vector<ImageInfo>& temporaries(const Plan& plan) { return plan.temporaries_; }
    static const std::vector<HostData>& scratches(const Plan& plan) { return plan.scratches_; }
    static const std::deque<Pass>& passes(const Plan& plan) { return plan.passes_; }
    static Scratch add_scratch(Plan& plan, HostType type, std::size_t count) {
        plan.scratches_.push_back({HostData::scratch_buffer, std::move(type), count});
        return {static_cast<int>(plan.scratches_.size()) - 1};
    }

    /// Applies the outputs' rules. The lists are in the order of declaration, and `given` may end early.
    static Stage stage(const Filter& filter, const std::vector<ParamValue>& values,
                       const std::vector<bool>& given, const std::vector<ImageInfo>& inputs);

    /// For built-in filters with one input and one output of the same size. If each launch has a halo, and
    /// does the same at every position, a region of the image can be given to them as if it were the whole.
    static Pass& with_halo(Pass& pass, Halo halo) {
        pass.settings_.halo = halo;
        return pass;
    }

    static Plan plan(const Stage& stage, Target target, Hardware hardware) {
        return {stage, target, hardware};
    }

    /// A template, so that this header needs none of OpenCV's.
    template <class Mat, class Result = Reference>
    static Result reference(const Stage& stage, std::map<const Port*, Mat> inputs) {
        return {stage, std::move(inputs)};
    }
};

using detail::Inside;

inline const FilterMembers& members_of(const Filter& filter) {
    return Inside::members(filter);
}

}  // namespace pixvet
