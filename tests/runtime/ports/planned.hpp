#pragma once

#include <pixvet/plan.hpp>

#include "graph/chain.hpp"
#include "testing/pixels.hpp"

namespace pixvet::testing {

/// A filter whose plan is a function, and whose kernels are those of one source.
struct Planned : Filter {
    using Planner = std::function<void(Plan&, const Planned&)>;

    explicit Planned(Planner how) : planner(std::move(how)) {}

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Kernel first{this, "planned.cl", "first"};
    Kernel second{this, "planned.cl", "second"};
    Planner planner;

    void plan(Plan& plan) const override { planner(plan, *this); }
    void reference(Reference& /*reference*/) const override {}
    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};

/// The built-in filters, and one named "planned". Its source has P for the work-item's position, and PORTS
/// for the two ports.
class WithFilter {
public:
    WithFilter(std::shared_ptr<const Filter> filter, const std::string& source);
    WithFilter(const std::string& source, Planned::Planner planner);
    WithFilter(const WithFilter&) = delete;
    WithFilter& operator=(const WithFilter&) = delete;

    Chain chain(std::string_view text = "planned") const { return parse_chain(text, registry_); }

    /// The output for a row of gray floats.
    std::vector<double> run(const std::vector<float>& row) const;

    /// The message of the Error that preparing it throws; empty if there is none.
    std::string complaint() const;

private:
    KernelFiles files_;
    Registry registry_ = Registry::global();
};

Image row_of(const std::vector<float>& values);

}  // namespace pixvet::testing
