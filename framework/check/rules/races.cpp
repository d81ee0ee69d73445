// Races between any two work-items (A 3.3).

#include "check/rules/races.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "check/races/injectivity.hpp"
#include "check/races/sampling.hpp"
#include "check/races/two_items.hpp"

namespace pixvet {
namespace {

constexpr const char* pixel_help =
    "launch one work-item for each pixel of the output, and let it read what it needs";
constexpr const char* cell_help =
    "give each work-item a cell of its own, or use an atomic function; barrier(CLK_GLOBAL_MEM_FENCE) orders "
    "only the work-items of one group";

/// Whether the launch leaves the term open, and data decides it.
bool hangs_on_data(const RaceScene& scene, TermId root) {
    const Prover& prover = scene.prover;
    const Terms& terms = prover.terms();
    std::vector<bool> seen(terms.size());
    for (const TermId setting : scene.summary.settings) seen[setting] = true;
    std::vector<TermId> pending{root};
    while (!pending.empty()) {
        const TermId id = pending.back();
        pending.pop_back();
        if (id == no_term || seen[id] || prover.range(id).single()) continue;
        seen[id] = true;
        const Term& term = terms[id];
        if (is_any_of(term.op, Op::memory, Op::pixel, Op::unknown)) return true;
        const auto [a, b, c] = term.operands;
        // A built-in's result is unknown only for arguments that it does not take.
        const bool is_choice = term.op == Op::select;
        for (const auto& [operand, is_left_out] : {std::pair(a, false),
                                                   {b, is_choice && prover.range(a).is_false()},
                                                   {c, is_choice && prover.range(a).is_true()}})
            if (!is_left_out && operand != no_term && !(is_choice && terms[operand].op == Op::unknown))
                pending.push_back(operand);
        if (const LoopVariable* variable = terms.variable_of(id))
            pending.insert(pending.end(), {variable->first, variable->next});
    }
    return false;
}

/// What is known of a pair that may race.
struct Suspicion {
    AccessPair pair;
    bool is_harmless = false;  ///< proven not to race, unless with one value
    bool hangs_on_data = false;
    std::optional<Clash> clash;  ///< the worst that was seen
    std::array<Extent, 2> items{};

    static auto weight(const Clash& one) {
        return std::tuple(!one.is_harmless(), one.is_certain(), one.is_exact());
    }
    bool is_seen() const { return clash && clash->is_exact(); }
    bool is_harmful() const { return is_seen() && !clash->is_harmless(); }
    bool is_certain() const { return is_harmful() && clash->is_certain(); }
};

class RaceSearch {
public:
    RaceSearch(const RaceScene& scene, const std::vector<AccessPair>& pairs,
               const std::function<bool(const AccessPair&)>& is_apart)
        : scene_(scene) {
        Injectivity injectivity(scene);
        std::map<TermId, bool> known;
        const auto is_data = [&](TermId offset) {
            if (!known.contains(offset)) known[offset] = hangs_on_data(scene, offset);
            return known[offset];
        };
        for (const AccessPair& pair : pairs)
            if (const Injectivity::Result result = injectivity.judge(pair);
                result != Injectivity::apart &&
                (result == Injectivity::same_value || !is_apart || !is_apart(pair)))
                suspicions_.push_back({pair, result == Injectivity::same_value,
                                       is_data(pair.earlier->offset) || is_data(pair.later->offset)});
    }

    void run_work_items() {
        if (suspicions_.empty() || !scene_.launch.range) return;
        const auto is_in_image = [](const Suspicion& one) { return is_to_image(*one.pair.later); };
        const bool is_complete = sample(items_worth_trying(*scene_.launch.range),
                                        std::ranges::all_of(suspicions_, is_in_image) ? 200'000 : 3'000'000);
        if (!is_complete) return;
        std::erase_if(suspicions_, [](const Suspicion& one) { return !one.clash; });
        for (Suspicion& one : suspicions_) one.is_harmless = one.is_harmless || one.clash->is_harmless();
    }

    void solve(const Solver& solver, bool needs_proof) {
        constexpr std::size_t most_formulas = 100;
        std::vector<Formula> formulas;
        std::vector<Suspicion*> asked;
        std::set<int> faulty;
        for (const Suspicion& one : suspicions_)
            if (one.is_certain()) faulty.insert(one.pair.later->site.where.line);
        for (Suspicion& one : suspicions_) {
            if (one.is_harmless || faulty.contains(one.pair.later->site.where.line) ||
                !is_reported(one, needs_proof) || formulas.size() == most_formulas)
                continue;
            std::optional<Formula> formula = race_formula(scene_, one.pair);
            one.is_harmless = !formula;
            if (!formula) continue;
            formulas.push_back(std::move(*formula));
            asked.push_back(&one);
        }
        std::set<Extent> candidates;
        const std::vector<Solution> solutions = formulas.empty() ? std::vector<Solution>{} : solver(formulas);
        for (std::size_t i = 0; i < asked.size(); ++i) {
            asked[i]->is_harmless = solutions[i].impossible;
            if (solutions[i].item) candidates.insert({*solutions[i].item, solutions[i].other});
        }
        if (!candidates.empty() && scene_.launch.range)
            sample({candidates.begin(), candidates.end()}, 3'000'000);
    }

    /// One a line, and the worst.
    std::vector<Diagnostic> report(bool needs_proof) {
        std::ranges::stable_sort(suspicions_, std::greater(), [](const Suspicion& one) {
            return std::tuple(!one.is_harmless, one.is_certain(), one.is_harmful(), one.hangs_on_data);
        });
        std::vector<Diagnostic> found;
        std::set<std::pair<std::string, int>> lines;
        for (const Suspicion& one : suspicions_) {
            const Location& where = one.pair.later->site.where;
            if (is_reported(one, needs_proof) && lines.emplace(where.file, where.line).second)
                found.push_back(is_to_image(*one.pair.later) ? describe_in_image(one)
                                                             : describe_in_buffer(one));
        }
        return found;
    }

private:
    static bool is_reported(const Suspicion& one, bool needs_proof) {
        if (one.is_harmless)
            return one.clash && one.clash->is_harmless() && (one.is_seen() || one.hangs_on_data);
        return one.is_seen() || one.hangs_on_data || (needs_proof && !is_to_image(*one.pair.later));
    }

    /// Returns whether those were all the work-items.
    bool sample(std::vector<Extent> items, std::int64_t steps) {
        std::vector<AccessPair> pairs;
        std::map<std::pair<const MemoryAccess*, const MemoryAccess*>, Suspicion*> by_accesses;
        for (Suspicion& one : suspicions_) {
            pairs.push_back(one.pair);
            by_accesses[std::minmax(one.pair.earlier, one.pair.later)] = &one;
        }
        const RaceSample found = sample_races(scene_, pairs, std::move(items), steps);
        for (const Clash& clash : found.clashes) {
            const auto known = by_accesses.find(std::minmax(clash.earlier.access, clash.later.access));
            if (known == by_accesses.end()) continue;
            Suspicion& one = *known->second;
            if (one.clash && Suspicion::weight(clash) <= Suspicion::weight(*one.clash)) continue;
            one.clash = clash;
            one.items = {found.items[clash.earlier.item], found.items[clash.later.item]};
        }
        return found.is_complete;
    }

    std::vector<std::int64_t> id_of(const Suspicion& one, int which) const {
        return scene_.launch.range->global_id(one.items[which]);
    }

    Diagnostic describe_in_image(const Suspicion& one) const {
        const MemoryAccess& write = *one.pair.later;
        Diagnostic found{
            Rule::write_race, write.site.where,
            fmt::format("two work-items may write one pixel of '{}', since its place depends on data",
                        scene_.name(write.object)),
            pixel_help};
        if (!one.is_seen()) return found;
        const auto [x, y] = pixel_at(one.clash->later.begin);
        found.message = fmt::format("work-items ({}) and ({}) {} write pixel ({}, {}) of '{}'",
                                    fmt::join(id_of(one, 0), ", "), fmt::join(id_of(one, 1), ", "),
                                    one.is_certain() ? "both" : "may both", x, y, scene_.name(write.object));
        if (one.is_certain())
            found.witness = {id_of(one, 1), {static_cast<double>(x), static_cast<double>(y)}};
        return found;
    }

    Diagnostic describe_in_buffer(const Suspicion& one) const {
        const MemoryAccess& earlier = one.is_seen() ? *one.clash->earlier.access : *one.pair.earlier;
        const MemoryAccess& later = one.is_seen() ? *one.clash->later.access : *one.pair.later;
        const std::string& name = scene_.name(later.object);
        const std::string alias =
            earlier.object == later.object ? "" : fmt::format(" as '{}'", scene_.name(earlier.object));
        const std::string other =
            fmt::format("{}{} on line {}", deed_of(earlier), alias, earlier.site.where.line);
        Diagnostic found{.rule = Rule::global_race, .where = later.site.where, .help = cell_help};
        if (one.is_seen()) {
            const std::int64_t offset = std::max(one.clash->earlier.begin, one.clash->later.begin) -
                                        scene_.placement(later.object).start;
            found.message = fmt::format(
                "work-item ({}) {} '{}' at byte {}, which work-item ({}) {}, with nothing to order the two",
                fmt::join(id_of(one, 1), ", "), deed_of(later), name, offset, fmt::join(id_of(one, 0), ", "),
                other);
            if (one.clash->is_certain())
                found.witness = {id_of(one, 1), {static_cast<double>(offset)}};
            else
                found.notes.emplace_back(
                    "whether both get there depends on data, or on what the launch does not give");
        } else {
            found.message = fmt::format("depending on data, this {} a cell of '{}' that another work-item {}",
                                        deed_of(later), name, other);
        }

        if (one.is_harmless) {
            found.rule = Rule::same_value_race;
            found.help = "let only one work-item write it";
            found.notes.emplace_back(same_value_note);
        } else if (!one.is_harmful() && !one.hangs_on_data) {
            found = {
                Rule::unproven_access, later.site.where,
                fmt::format(
                    "cannot prove that this never {} a cell of '{}' that another work-item {}: it is too "
                    "hard to decide, or hangs on what the launch does not give",
                    deed_of(later), name, other),
                "compute the index from the global ids by sums and constant factors"};
        } else if (!one.is_certain() || !scene_.summary.unmodelled.empty()) {
            found.level = Severity::warning;
            found.is_doubt = true;
        }
        if (!one.is_seen() && !one.is_harmless) found.cause = "race in " + name;
        return found;
    }

    const RaceScene& scene_;
    std::vector<Suspicion> suspicions_;
};

}  // namespace

std::string_view deed_of(const MemoryAccess& access) {
    if (!access.writes) return "reads";
    return access.kind == MemoryAccess::atomic ? "updates" : "writes";
}

std::vector<Diagnostic> check_races(const RaceScene& scene, const Solver& solver, bool needs_proof,
                                    const std::function<bool(const AccessPair&)>& is_apart) {
    const std::vector<AccessPair> pairs = conflicting_pairs(scene);
    if (pairs.empty()) return {};
    RaceSearch search(scene, pairs, is_apart);
    search.run_work_items();
    search.solve(solver, needs_proof);
    return search.report(needs_proof);
}

}  // namespace pixvet
