#include "watch/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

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
    guarded += other.guarded;
    return *this;
}

Ledger::Ledger(const Counters& counters, Analyser& analyser, LedgerSettings settings, Listener listener)
    : counters_(counters),
      analyser_(analyser),
      settings_(std::move(settings)),
      listener_(std::move(listener)) {}

Reply Ledger::answer(const Request& request) {
    if (const auto* unit = std::get_if<SeenUnit>(&request)) return {units_.add(*unit)};
    if (const auto* kernel = std::get_if<SeenKernel>(&request)) return introduce(*kernel);
    if (const auto* launch = std::get_if<SeenLaunch>(&request)) return rule_on(*launch);
    if (const auto* data = std::get_if<SeenData>(&request); data != nullptr && settings_.sink != nullptr)
        settings_.sink->take(*data);
    if (const auto* failure = std::get_if<GuardFailure>(&request);
        failure != nullptr && failure->slot >= 0 && failure->slot < std::ssize(slots_)) {
        slots_[failure->slot].has_failed = true;
        records_[slots_[failure->slot].build->record].not_guarded.insert(failure->reason);
    }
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
            std::ranges::copy_if(settings_.contracts, std::back_inserter(source.contracts),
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
    if (!build.kernel) return {count(build.record, build.obstacle)};
    Launch launch;
    Report report;
    try {
        launch = build.kernel->launch_of(seen);
        report = build.kernel->check(launch);
    } catch (const std::exception& error) {
        return {count(build.record, reason_in(error))};
    }
    note(build, launch, report.diagnostics);
    const Verdict verdict = report.verdict();
    Reply reply{.blocks = settings_.blocks && verdict == Verdict::unsafe};
    if (settings_.guards && verdict == Verdict::unproven) reply.guard = guard(build, launch);
    if (settings_.sink != nullptr && offered_.insert(hash_of(encode(seen))).second)
        reply.record = settings_.sink->choose(*build.kernel, launch, verdict);
    reply.id = count(build.record, reply.guard ? Outcome(Guarded{reply.guard->slot}) : Outcome(verdict));
    return reply;
}

void Ledger::note(const Build& build, const Launch& launch, const std::vector<Diagnostic>& diagnostics) {
    std::vector<Diagnostic> fresh;
    for (const Diagnostic& found : diagnostics)
        if (findings_.try_emplace(identity(found), found).second) fresh.push_back(found);
    if (!fresh.empty()) listener_(*build.kernel, launch, fresh);
    for (const Diagnostic& found : fresh) findings_[identity(found)] = found;

    std::vector<Diagnostic>& kept = records_[build.record].report.diagnostics;
    for (const Diagnostic& found : diagnostics)
        if (std::ranges::count(kept, identity(found), identity) == 0)
            kept.push_back(findings_.at(identity(found)));
}

std::optional<GuardOrder> Ledger::guard(const Build& build, const Launch& launch) try {
    if (slots_.size() == Counters::slots)
        throw InputError(fmt::format("{} kinds of launch have guards already", Counters::slots));
    Slot slot{&build, launch, build.kernel->guards_for(launch)};
    GuardOrder order = build.kernel->guarded(launch, slot.guards, analyser_);
    order.slot = static_cast<int>(slots_.size());
    slots_.push_back(std::move(slot));
    return order;
} catch (const Error& error) {
    records_[build.record].not_guarded.insert(reason_in(error));
    return std::nullopt;
}

void Ledger::look_at_guards(bool is_last) {
    for (int index = 0; index < std::ssize(slots_); ++index) {
        Slot& slot = slots_[index];
        const GuardRecord now = *counters_.slot(index);
        const bool is_steady = std::exchange(slot.seen, now) == now || is_last;
        if (slot.has_caught || now.code == 0 || !is_steady || now.place() >= slot.guards.size()) continue;
        slot.has_caught = true;
        Diagnostic caught =
            diagnose(now, slot.guards[now.place()], slot.build->kernel->summary(), slot.launch);
        caught.notes.emplace_back(
            "a guard caught this while the kernel ran, and kept the access from happening");
        note(*slot.build, slot.launch, {caught});
    }
}

/// A slot tells only that one of its launches was at fault.
void Ledger::add(LaunchCounts& counts, const Outcome& outcome, std::int64_t launches) const {
    if (const auto* verdict = std::get_if<Verdict>(&outcome)) {
        counts.checked[*verdict] += launches;
    } else if (const auto* guarded = std::get_if<Guarded>(&outcome)) {
        const Slot& slot = slots_[guarded->slot];
        const std::int64_t unproven = launches - (slot.has_caught ? 1 : 0);
        if (slot.has_caught) ++counts.checked[Verdict::unsafe];
        if (unproven > 0) counts.checked[Verdict::unproven] += unproven;
        if (!slot.has_failed) counts.guarded += unproven;
    } else {
        counts.not_checked[std::get<std::string>(outcome)] += launches;
    }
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
