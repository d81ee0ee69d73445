#include <pixvet/kit.hpp>

namespace pixvet::filters {

enum class Operation { add = 0, subtract = 1, absdiff = 2, multiply = 3 };

template <Operation Chosen>
struct Arithmetic : Filter {
    ReadOnlyImage first{this, "first", ReadOnlyImage::same_format};
    ReadOnlyImage second{this, "second", ReadOnlyImage::same_format};
    WriteOnlyImage dst{this, "dst", like_both(first, second)};
    Kernel kernel{this, "combine/arithmetic.cl"};
    Definition definition{this, "The result has the first input's alpha."};

    void plan(Plan& plan) const override { plan.launch(kernel).bind("operation", Chosen); }

    static void apply(cv::InputArray a, cv::InputArray b, cv::OutputArray result, double white_value) {
        if (Chosen == Operation::add) cv::add(a, b, result);
        if (Chosen == Operation::subtract) cv::subtract(a, b, result);
        if (Chosen == Operation::absdiff) cv::absdiff(a, b, result);
        if (Chosen == Operation::multiply) cv::multiply(a, b, result, 1 / white_value);
    }

    void reference(Reference& r) const override {
        apply(r[first], r[second], r[dst], 1);
        keep_alpha(r[first], r[dst]);
        if (Chosen == Operation::multiply) magnify(r, dst, std::min(scale_of(r[first]), scale_of(r[second])));
    }

    // One operation, whose result may be twice as large as either operand.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(2); }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        apply(input, input, output, white(stage.info(dst).depth));
        return true;
    }
};

using Add = Arithmetic<Operation::add>;
using Subtract = Arithmetic<Operation::subtract>;
using AbsDiff = Arithmetic<Operation::absdiff>;
using Multiply = Arithmetic<Operation::multiply>;
PIXVET_FILTER(Add, "add", "Adds two pictures' colours");
PIXVET_FILTER(Subtract, "subtract", "Subtracts the second picture's colours from the first's");
PIXVET_FILTER(AbsDiff, "absdiff", "Takes the absolute difference of two pictures' colours");
PIXVET_FILTER(Multiply, "multiply", "Multiplies two pictures' colours, with white as 1");

}  // namespace pixvet::filters
