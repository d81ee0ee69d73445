#pragma once

#include <deque>
#include <functional>

#include "watch/channel.hpp"
#include "watch/units.hpp"
#include "watch/watched_kernel.hpp"

namespace pixvet::watch {

struct LaunchCounts {
    std::map<Verdict, std::int64_t> checked;
    std::map<std::string, std::int64_t> not_checked;  ///< by reason

    std::int64_t of(Verdict verdict) const { return checked.contains(verdict) ? checked.at(verdict) : 0; }
    Verdict worst() const { return checked.empty() ? Verdict::safe : checked.rbegin()->first; }
    std::int64_t all_not_checked() const;
    std::int64_t all() const;
    LaunchCounts& operator+=(const LaunchCounts& other);
};

/// All launches of the kernels that have one name, source text and device.
struct KernelRecord {
    std::string file;  ///< empty if it has no source
    std::string device;
    Report report;  ///< each distinct diagnostic, from the first launch that had it
    LaunchCounts counts;
};

/// Answers the layer: has each launch checked, and keeps the findings and the counts.
class Ledger {
public:
    /// Gets a launch's diagnostics that no launch has had before, and may add notes to them.
    using Listener = std::function<void(const WatchedKernel&, const Launch&, std::vector<Diagnostic>&)>;

    /// Each of the `contracts` is for all kernels of its name.
    Ledger(const Counters& counters, Analyser& analyser, std::vector<GivenContract> contracts, bool blocks,
           Listener listener);

    Reply answer(const Request& request);

    /// In the order of their first launches.
    std::vector<KernelRecord> records() const;

private:
    /// A verdict, or the reason for none.
    using Outcome = std::variant<Verdict, std::string>;
    /// A finding's rule, severity, file, line, column and line of text.
    using Identity = std::tuple<Rule, Severity, std::string, int, int, std::string>;

    struct Build {
        std::size_t record = 0;
        std::unique_ptr<WatchedKernel> kernel;  // null if there is an obstacle
        std::string obstacle;
    };

    Reply introduce(const SeenKernel& seen);
    Reply rule_on(const SeenLaunch& seen);
    Outcome check(const Build& build, const SeenLaunch& seen);
    int count(std::size_t record, const Outcome& outcome);

    const Counters& counters_;
    Analyser& analyser_;
    std::vector<GivenContract> contracts_;
    bool blocks_;
    Listener listener_;
    Units units_;
    std::deque<Build> builds_;
    std::map<std::string, int> build_ids_;  // by the hash of what was seen
    std::vector<KernelRecord> records_;
    std::map<std::array<std::string, 3>, std::size_t> record_ids_;
    std::map<std::pair<std::size_t, Outcome>, int> counter_ids_;
    std::map<Identity, Diagnostic> findings_;
};

}  // namespace pixvet::watch
