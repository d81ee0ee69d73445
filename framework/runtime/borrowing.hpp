#pragma once

#include <map>

#include "runtime/schedule.hpp"

namespace pixvet {

/// The caller's memory, in place of an input's or an output's own.
struct Loan {
    MemoryId memory = 0;  ///< as the launches name it
    ImageView view;
    bool is_output = false;
};

/// Finds on which of the caller's images a schedule for whole images can work directly, and proves its
/// launches for their strides and lengths.
class Borrower {
public:
    /// `unplaced` is the plan's schedule. The other two must outlive this.
    Borrower(Runner& runner, const Schedule& schedule, const Schedule& unplaced);

    /// The views are by input and by output, and absent for one that is on the device. It gives a loan, or
    /// nothing, for each input and then each output.
    std::vector<std::optional<Loan>> borrow(std::span<const std::optional<ImageView>> views, Order packing);

    /// For the last loans, by the places of the launches among the schedule's. The others stay as they are.
    const std::map<std::size_t, CheckedLaunch>& launches() const { return launches_; }

private:
    /// An input or an output.
    struct End {
        MemoryId memory = 0;
        Storage storage;
        bool is_output = false;
        int alignment = 1;  ///< that its launches need; 0 if one of its steps cannot take other memory
    };
    using Strides = std::map<MemoryId, std::ptrdiff_t>;

    bool suits(const End& end, const ImageView& view, Order packing) const;
    std::optional<CheckedLaunch> with_strides(const CheckedLaunch& checked, const Strides& strides);
    void prove(const Strides& wanted);

    Runner& runner_;
    std::vector<const CheckedLaunch*> steps_;
    std::vector<End> ends_;
    Strides wanted_;
    Strides proven_;  // of those
    std::map<std::size_t, CheckedLaunch> launches_;
};

}  // namespace pixvet
