#include "watch/ledger.hpp"

#include <algorithm>

#include "compiler/client/failure.hpp"

namespace pixvet::watch {
namespace {

auto identity(const Diagnostic& found) {
    return std::tuple{found.rule,       found.severity(),   found.where.file,
                      found.where.line, found.where.column, found.where.text};
}

std::string reason_in(const std::exception& error) {
    const auto* failure = dynamic_cast<const ToolFailure*>(&error);
    return failure != nullptr ? failure->diagnostic().message : error.what();
}

void add(LaunchCounts& counts, const std::variant<Verdict, std::string>& outcome, std::int64_t launches) {
    if (const auto* verdict = std::get_if<Verdict>(&outcome))
        counts.checked[*verdict] += launches;
    else
        counts.not_checked[std::get<std::string>(outcome)] += launches;
}

}  // namespace

std::int64_t LaunchCounts::all_not_checked() const {
    std::int64_t sum = 0;
    for (const auto& [reason, launches] : not_checked) sum += launches;
    return sum;
}

std::int64_t LaunchCounts::all() const {
    return of(Verdict::safe) + of(Verdict::unproven) + of(Verdict::unsafe) + all_not_checked();
}

LaunchCounts& LaunchCounts::operator+=(const LaunchCounts& other) {
    for (const auto& [verdict, launches] : other.checked) checked[verdict] += launches;
    for (const auto& [reason, launches] : other.not_checked) not_checked[reason] += launches;
    return *this;
}

Ledger::Ledger(const Counters& counters, Analyser& analyser, std::vector<GivenContract> contracts,
               bool blocks, Listener listener)
    : counters_(counters),
      analyser_(analyser),
      contracts_(std::move(contracts)),
      blocks_(blocks),
      listener_(std::move(listener)) {}

Reply Ledger::answer(const Request& request) {
    if (const auto* unit = std::get_if<SeenUnit>(&request)) return {units_.add(*unit)};
    if (const auto* kernel = std::get_if<SeenKernel>(&request)) return introduce(*kernel);
    if (const auto* launch = std::get_if<SeenLaunch>(&request)) return rule_on(*launch);
    return {};
}

Reply Ledger::introduce(const SeenKernel& seen) {
    const auto [known, is_new] = build_ids_.try_emplace(hash_of(encode(seen)), builds_.size());
    if (is_new) {
        Build& build = builds_.emplace_back();
        KernelRecord record{.device = seen.device.limits.name, .report = {seen.name}};
        try {
            Source source = units_.source_of(seen.build);
            source.kernel = seen.name;
            std::ranges::copy_if(contracts_, std::back_inserter(source.contracts),
                                 [&](const GivenContract& one) { return one.kernel == seen.name; });
            record.file = source.name;
            build.kernel = std::make_unique<WatchedKernel>(std::move(source), seen.device, analyser_);
            record.file = build.kernel->signature().where.file;
        } catch (const std::exception& error) {
            build.obstacle = reason_in(error);
        }
        build.record =
            record_ids_.try_emplace({seen.name, record.file, record.device}, records_.size()).first->second;
        if (build.record == records_.size()) records_.push_back(std::move(record));
    }
    const Build& build = builds_[known->second];
    return build.kernel ? Reply{known->second, true, build.kernel->readings()} : Reply{known->second};
}

Reply Ledger::rule_on(const SeenLaunch& seen) {
    if (seen.kernel < 0 || seen.kernel >= std::ssize(builds_)) return {};
    const Build& build = builds_[seen.kernel];
    const Outcome outcome = check(build, seen);
    return {.id = count(build.record, outcome), .blocks = blocks_ && outcome == Outcome(Verdict::unsafe)};
}

Ledger::Outcome Ledger::check(const Build& build, const SeenLaunch& seen) {
    if (!build.kernel) return build.obstacle;
    Launch launch;
    Report report;
    try {
        launch = build.kernel->launch_of(seen);
        report = build.kernel->check(launch);
    } catch (const std::exception& error) {
        return reason_in(error);
    }

    std::vector<Diagnostic> fresh;
    for (const Diagnostic& found : report.diagnostics)
        if (findings_.try_emplace(identity(found), found).second) fresh.push_back(found);
    if (!fresh.empty()) listener_(*build.kernel, launch, fresh);
    for (const Diagnostic& found : fresh) findings_[identity(found)] = found;

    std::vector<Diagnostic>& kept = records_[build.record].report.diagnostics;
    for (const Diagnostic& found : report.diagnostics)
        if (std::ranges::count(kept, identity(found), identity) == 0)
            kept.push_back(findings_.at(identity(found)));
    return report.verdict();
}

int Ledger::count(std::size_t record, const Outcome& outcome) {
    const std::pair key(record, outcome);
    if (!counter_ids_.contains(key) && counter_ids_.size() == Counters::count) {
        add(records_[record].counts, outcome, 1);
        return -1;
    }
    const int counter = counter_ids_.try_emplace(key, counter_ids_.size()).first->second;
    counters_.add_one(counter);
    return counter;
}

std::vector<KernelRecord> Ledger::records() const {
    std::vector<KernelRecord> records = records_;
    for (const auto& [key, counter] : counter_ids_)
        add(records[key.first].counts, key.second, counters_.value(counter));
    records.push_back({.report = {"unknown kernels"}});
    add(records.back().counts, "a process could not reach the watch", counters_.value(Counters::lost));
    std::erase_if(records, [](const KernelRecord& record) { return record.counts.all() == 0; });
    return records;
}

}  // namespace pixvet::watch
