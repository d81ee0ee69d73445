#pragma once

#include <optional>

#include "runtime/notices.hpp"
#include "verify/judge.hpp"

namespace pixvet {

class Runner;

/// The work-group size that is tried beside the runner's own: small, tall, odd and no power of two. There is
/// only one, since some drivers compile a kernel anew for each.
constexpr Size other_group{3, 5};

/// The same numbers, with a last channel of that kind.
Image relabelled(const Image& image, Alpha kind);

/// One run of one filter.
struct Trial {
    FilterUse use;
    std::vector<Image> inputs;  ///< by port; alike in size and depth
    bool optimize = true;
    std::optional<Size> group;  ///< the runner's choice if absent

    /// Of the first input, or of a source's output.
    ImageInfo info() const;
    Trial at_depth(Depth depth) const;
};

/// A trial that has several of these faults has the first.
enum class Fault { refused, unsteady, unwritten, nan, group_size, differs };

struct Failure {
    Fault fault = Fault::differs;
    std::string message;
    // The rest is absent for a refusal.
    std::size_t port = 0;
    int x = 0;
    int y = 0;
    std::optional<Image> actual;
    /// Row by row, in code values: the reference, or the other run if the fault lies between two. Empty if
    /// there is neither.
    std::vector<double> expected;
    bool expected_is_reference = false;
};

/// Runs trials and looks for their faults. The runner must outlive it.
class Examiner {
public:
    explicit Examiner(Runner& runner) : runner_(runner) {}

    /// Throws as call_filter() does.
    std::optional<Failure> examine(const Trial& trial);

    /// As examine(), but a trial that the filter declines has no fault.
    std::optional<Failure> find(const Trial& trial, Fault fault);

    /// The outputs, by port. Throws RefusedError, and as call_filter() does.
    std::vector<Image> run(const Trial& trial);

    /// Of the output `port` with its reference.
    Agreement compare(const Trial& trial, const Image& output, std::size_t port);

    /// Of all the trials that were examined.
    const std::vector<Notice>& notices() const { return notices_; }

private:
    std::optional<Failure> against_reference(const Trial& trial, const std::vector<Image>& outputs);
    std::optional<Failure> nan_in(const Trial& trial, const std::vector<Image>& outputs);
    std::optional<Failure> hidden_nan(const Trial& trial);
    std::optional<Failure> against_other_group(const Trial& trial, const std::vector<Image>& outputs);
    std::optional<Failure> examine_admitted(const Trial& trial);

    Runner& runner_;
    Judge judge_;
    std::vector<Notice> notices_;
};

}  // namespace pixvet
