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
    std::int64_t guarded = 0;                         ///< among those that are unproven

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
    std::set<std::string> not_guarded;  ///< why some of its unproven launches had no guards
};

/// Chooses the launches whose data is wanted, and gets it.
struct DataSink {
    virtual ~DataSink() = default;
    /// For each distinct launch. The kernel outlives this.
    virtual std::optional<RecordOrder> choose(const WatchedKernel& kernel, const Launch& launch,
                                              Verdict verdict) = 0;
    virtual void take(const SeenData& data) = 0;
};

struct LedgerSettings {
    std::vector<GivenContract> contracts;  ///< each is for all kernels of its name
    bool blocks = false;
    bool guards = false;
    DataSink* sink = nullptr;
};

/// Answers the layer: has each launch checked, and keeps the findings and the counts.
class Ledger {
public:
    /// Gets a launch's diagnostics that no launch has had before, and may add notes to them.
    using Listener = std::function<void(const WatchedKernel&, const Launch&, std::vector<Diagnostic>&)>;

    Ledger(const Counters& counters, Analyser& analyser, LedgerSettings settings, Listener listener);

    Reply answer(const Request& request);

    /// Reports what guards have caught. Unless it `is_last`, a record counts only once two calls have seen
    /// it, since it may be half written.
    void look_at_guards(bool is_last);

    /// In the order of their first launches.
    std::vector<KernelRecord> records() const;

private:
    struct Guarded {
        int slot = 0;
        auto operator<=>(const Guarded&) const = default;
    };
    /// A verdict, the reason for none, or that it is unproven and has guards.
    using Outcome = std::variant<Verdict, std::string, Guarded>;
    /// A finding's rule, severity, file, line, column and line of text.
    using Identity = std::tuple<Rule, Severity, std::string, int, int, std::string>;

    struct Build {
        std::size_t record = 0;
        std::unique_ptr<WatchedKernel> kernel;  // null if there is an obstacle
        std::string obstacle;
    };

    /// One kind of launch that has guards, in one process.
    struct Slot {
        const Build* build = nullptr;
        Launch launch;
        std::vector<RuntimeGuard> guards;
        GuardRecord seen;
        bool has_caught = false;
        bool has_failed = false;
    };

    Reply introduce(const SeenKernel& seen);
    Reply rule_on(const SeenLaunch& seen);
    void note(const Build& build, const Launch& launch, const std::vector<Diagnostic>& diagnostics);
    std::optional<GuardOrder> guard(const Build& build, const Launch& launch);
    int count(std::size_t record, const Outcome& outcome);
    void add(LaunchCounts& counts, const Outcome& outcome, std::int64_t launches) const;

    const Counters& counters_;
    Analyser& analyser_;
    LedgerSettings settings_;
    Listener listener_;
    Units units_;
    std::deque<Build> builds_;
    std::map<std::string, int> build_ids_;  // by the hash of what was seen
    std::vector<KernelRecord> records_;
    std::map<std::array<std::string, 3>, std::size_t> record_ids_;
    std::map<std::pair<std::size_t, Outcome>, int> counter_ids_;
    std::map<Identity, Diagnostic> findings_;
    std::vector<Slot> slots_;
    std::set<std::string> offered_;  // the hashes of the launches that the sink has had
};

}  // namespace pixvet::watch
