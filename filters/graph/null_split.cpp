#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Null : Filter, MovesPixels {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Kernel kernel{this, "graph/copy.cl"};

    void reference(Reference& r) const override { r[dst] = r[src]; }
    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }

    bool call_opencv(const Stage& /*stage*/, cv::InputArray input, cv::OutputArray output) const override {
        input.copyTo(output);
        return true;
    }
};
PIXVET_FILTER(Null, "null", "Passes the picture on unchanged");

/// The chain's parser gives it its outputs, and leaves a copy only for one that no filter reads.
struct Split : Null {
    Param<int> outputs{this, "outputs", 2, {1, 64}, "How many there are"};
    Definition definition{this, "Filters that read its outputs share the input, with no copy."};
};
PIXVET_FILTER(Split, "split", "Passes the picture on to several filters");

}  // namespace pixvet::filters
