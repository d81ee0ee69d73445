// Z3 audits the interval prover. It computes each integer operation exactly, and takes only the ranges of the
// leaves on trust.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "check/obligations.hpp"
#include "testing/sample.hpp"
#include "trial.hpp"

namespace pixvet::property {
namespace {

struct Tally {
    int confirmed = 0;
    int open = 0;  ///< Z3 gave up, or knows less of a loop or a float than the prover
};

class Audit {
public:
    Audit(const Trial& trial, const Summary& summary)
        : launch_(launch_of(trial.kernel)),
          obligations_(summary),
          terms_(obligations_.terms()),
          build_(terms_),
          prover_(obligations_.terms(), summary.signature, launch_) {
        claim_answers();
        claim_ranges();
    }

    void expect_agreement(const Trial& trial, const Solver& solver, Tally& tally) const {
        std::vector<Formula> formulas;
        formulas.reserve(claims_.size());
        for (const Claim& claim : claims_) formulas.push_back(formula_of(claim.goal));
        const std::vector<Solution> solutions = solver(formulas);
        for (std::size_t i = 0; i < claims_.size(); ++i) {
            const bool agrees =
                claims_[i].is_possible ? solutions[i].item.has_value() : solutions[i].impossible;
            const bool disagrees = claims_[i].is_possible
                                       ? solutions[i].impossible
                                       : solutions[i].item && is_decidable(claims_[i], formulas[i]);
            ASSERT_FALSE(disagrees) << "Z3 refutes " << claims_[i].what << ":\n" << trial.describe();
            ++(agrees ? tally.confirmed : tally.open);
        }
    }

private:
    struct Claim {
        TermId goal = no_term;
        bool is_possible = false;
        std::string what;
        bool follows_iterations =
            false;  ///< the prover may have run the loops, and so know more of their variables
    };

    static bool is_decidable(const Claim& claim, const Formula& formula) {
        return std::ranges::none_of(formula.terms, [&](const Term& term) {
            return term.type.is_float || (claim.follows_iterations && term.loop != no_loop);
        });
    }

    void claim_answers() {
        const Solver none = [](const std::vector<Formula>& formulas) {
            return std::vector<Solution>(formulas.size());
        };
        for (const Hazard& hazard : obligations_.hazards()) {
            const Question& question = hazard.questions[0];
            if (build_.constant(question.goal)) continue;
            const Answer answer = prover_.answer({question}, none)[0];
            if (answer.kind == Answer::undecided) continue;
            TermId goal = question.goal;
            for (int axis = 0; axis < 3 && answer.kind == Answer::certain; ++axis)
                goal = build_.both(goal, build_.equals(build_.work_item(axis), answer.item[axis]));
            claims_.push_back(
                {goal, answer.kind == Answer::certain,
                 fmt::format("the answer for {} on line {}", to_string(hazard.rule), hazard.site.where.line),
                 true});
        }
    }

    TermId is_outside(TermId value, const Range& range) {
        const Type type = build_.type(value);
        if (type == bool1)
            return range.single() ? (range.is_true() ? build_.negation(value) : value)
                                  : build_.boolean(false);
        const TermId below = build_.make(Op::slt, value, build_.integer(range.lo, type));
        const TermId above = build_.make(Op::slt, build_.integer(range.hi, type), value);
        const TermId low_bits =
            build_.make(Op::bit_and, value, build_.integer((std::int64_t{1} << range.zeros) - 1, type));
        return build_.either(build_.either(below, above), build_.negation(build_.equals(low_bits, 0)));
    }

    /// Each term's range holds, and each loop keeps its variables within theirs.
    void claim_ranges() {
        const Terms& terms = obligations_.terms();
        TermId strays = build_.boolean(false);
        for (TermId id = 0; id < terms.size(); ++id)
            if (!terms[id].type.is_float &&
                is_any_of(family_of(terms[id].op), OpFamily::integer, OpFamily::logic))
                strays = build_.either(strays, is_outside(id, prover_.range(id)));
        claims_.push_back({strays, false, "the range of a term"});
        for (const Loop& loop : terms.loops) {
            for (const auto [term, first, next] : loop.variables) {
                if (terms[term].type.is_float) continue;
                const TermId starts_outside = is_outside(first, prover_.range(term));
                const TermId leaves = build_.both(loop.again, is_outside(next, prover_.range(term)));
                claims_.push_back({build_.both(loop.entered, build_.either(starts_outside, leaves)), false,
                                   "the range of a loop's variable"});
            }
        }
    }

    Formula formula_of(TermId goal) const {
        Slice part = slice(terms_, std::array{goal}, Loops::cut);
        Formula formula{.goal = part.find(goal)};
        for (const TermId id : part.origin)
            formula.ranges.push_back(id < obligations_.terms().size() ? prover_.range(id)
                                     : terms_[id].op == Op::constant  ? terms_.evaluate(id, {})
                                                                      : Range::all(terms_[id].type));
        formula.terms = std::move(part.terms.list);
        return formula;
    }

    Launch launch_;
    ProofObligations obligations_;
    Terms terms_;  // with the claims' own
    Builder build_;
    Prover prover_;
    std::vector<Claim> claims_;
};

TEST(Z3, ConfirmsTheAnswersAndRangesOfTheIntervalProver) {
    Tally tally;
    for (const Family family :
         {image_filter, buffer_filter, arithmetic, work_group, shared_output, data_dependent})
        for_each_trial(family, testing::case_count(8, 100),
                       [&](const Trial& trial, const Checker& checker, const Solver& solver) {
                           Audit(trial, checker.summary()).expect_agreement(trial, solver, tally);
                       });
    fmt::print("Z3 confirmed {} claims, and left {} open\n", tally.confirmed, tally.open);
    EXPECT_GE(tally.confirmed, 4 * tally.open);
}

}  // namespace
}  // namespace pixvet::property
