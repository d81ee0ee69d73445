// Two filters that copy their input. SAMPLE_NAME renames the first, and SAMPLE_THROWS names a place at which
// the plugin throws: a std::exception, or an int if SAMPLE_THROWS_INT is set. SAMPLE_OFF_BY adds 8-bit steps
// to their references.

#include <cstdlib>
#include <pixvet/plan.hpp>
#include <pixvet/reference.hpp>

namespace {

using namespace pixvet;

const char* setting(const char* name, const char* otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : otherwise;
}

bool pass(const std::string& place) {
    if (place != setting("SAMPLE_THROWS", "")) return true;
    if (std::getenv("SAMPLE_THROWS_INT") != nullptr) throw 1;
    throw std::runtime_error("planted in " + place);
}

[[maybe_unused]] const bool loaded = pass("static");

struct Sample : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           pass("rule");
                           return like(src)(stage);
                       }};
    Kernel kernel{this, "graph/plugin/samples/copy.cl"};

    Sample() { pass("constructor"); }

    void plan(Plan& plan) const override {
        pass("plan");
        plan.launch(kernel);
    }

    void reference(Reference& r) const override {
        pass("reference");
        r[src].convertTo(r[dst], CV_64F, 1, std::stod(setting("SAMPLE_OFF_BY", "0")) / 255);
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};
PIXVET_FILTER(Sample, setting("SAMPLE_NAME", "sample"), "Copies");

struct Second : Sample {};
PIXVET_FILTER(Second, "second", "Copies too");

}  // namespace
