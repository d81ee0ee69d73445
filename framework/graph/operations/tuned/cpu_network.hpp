#pragma once

#include <string>
#include <vector>

namespace pixvet::operations {

/// Builds branch-free code that orders values, for kernels/tuned/cpu_median.cl.
class Network {
public:
    using Value = int;
    using Values = std::vector<Value>;

    /// The next `count` inputs.
    Values read(int count);

    Value low(Value a, Value b) { return add({Step::lesser, a, b}); }
    Value high(Value a, Value b) { return add({Step::greater, a, b}); }

    /// Least first.
    Values sort(const Values& values);

    /// Batcher's odd-even merge of two sorted lists, of any lengths.
    Values merge(const Values& a, const Values& b);

    /// The median of sorted lists that have an odd count of values between them. Merges them in their order.
    Value median(const std::vector<Values>& lists);

    /// The statements that `results` depend on, and then an OUT for each.
    std::string text(const Values& results) const;

private:
    struct Step {
        enum Kind { input, lesser, greater };

        Kind kind = input;
        int a = 0;  ///< an earlier value, or the number of an input
        int b = 0;
    };

    Value add(const Step& step);

    std::vector<Step> steps_;  // by value
    int inputs_ = 0;
};

}  // namespace pixvet::operations
