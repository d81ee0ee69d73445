// signed-overflow, division-by-zero (C 6.5.1) and uninitialized-value.

#include "check/rules/undefined.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "check/proof/relations.hpp"

namespace pixvet {
namespace {

constexpr const char* divisor_help = "test the divisor before this line, or use max(divisor, 1)";

using Operations = std::vector<const PartialOperation*>;

bool has_marked(std::span<const TermId> terms, const Dependence::Marks& marks) {
    return std::ranges::any_of(terms, [&](TermId id) { return id != no_term && marks[id]; });
}

/// The kernel as a compiler may see it if some operations fail: each test of what comes from those can go
/// either way.
class Havoc {
public:
    Havoc(const Summary& summary, const Dependence& dependence, const Operations& failing)
        : dependence_(dependence), terms_(summary.terms) {
        std::vector<TermId> results;
        for (const PartialOperation* operation : failing) results.push_back(operation->result);
        poisoned_ = dependence.users_of(results, [&](TermId id) { return terms_[id].type != bool1; });
        std::vector<TermId> tests;
        for (TermId id = 0; id < terms_.size(); ++id) {
            if (!poisoned_[id] || terms_[id].type != bool1) continue;
            terms_.list[id] = {.op = Op::unknown, .type = bool1, .value = -1 - id, .loop = terms_[id].loop};
            tests.push_back(id);
        }
        affected_ = dependence.users_of(tests);
    }

    /// Marks the poisoned terms that an access or a barrier relies on.
    Dependence::Marks relied_on(const UndefinedBehaviour& rules) const {
        std::vector<TermId> relied;
        for (const GroupCall& call : rules.summary.group_calls) {
            std::vector<TermId> controls = controls_of(terms_, call.site.reach, call.site.loop);
            controls.insert(controls.end(), call.arguments.begin(), call.arguments.end());
            if (!rules.prover.range(call.site.reach).is_false())
                relied.insert(relied.end(), controls.begin(), controls.end());
        }

        std::vector<Question> questions;
        std::vector<std::vector<TermId>> blamed;
        for (const Hazard& hazard : rules.hazards) {
            const Question& question = hazard.questions[0];
            if (!is_guardable(hazard.rule) || !affected_[question.goal]) continue;
            const bool has_bad_address = has_marked(question.shown, poisoned_);
            if (!has_bad_address && hazard.guard && rules.unproven.contains(*hazard.guard)) continue;
            questions.push_back({question.goal});
            blamed.push_back(has_bad_address ? question.shown : std::vector{question.goal});
        }
        if (!questions.empty()) {
            const std::vector<Answer> answers =
                rules.prover.for_terms(terms_).answer(questions, rules.solver);
            for (std::size_t i = 0; i < answers.size(); ++i)
                if (answers[i].kind != Answer::never)
                    relied.insert(relied.end(), blamed[i].begin(), blamed[i].end());
        }
        return dependence_.sources_of(relied);
    }

private:
    const Dependence& dependence_;
    Terms terms_;
    Dependence::Marks poisoned_;
    Dependence::Marks affected_;  // by a test that may go either way
};

/// The question whether `fault` can be true at a site, in terms that it is added to.
Question ask_at(Builder& build, const Site& site, TermId fault) {
    return {build.both(site.reach, fault)};
}

Diagnostic doubt_at(const UndefinedBehaviour& rules, Rule rule, const Site& site, const Terms& terms,
                    const Question& question, const Answer& answer, const Finding& finding) {
    const Hazard hazard{
        .rule = rule, .site = site, .questions = {question}, .describe = [&](const Evidence&) {
            return finding;
        }};
    Diagnostic doubt = answer.kind == Answer::certain
                           ? report_fault(hazard, answer, terms, rules.summary.signature, rules.launch)
                           : report_slip(hazard, rules.launch);
    doubt.notes.emplace_back(exploit_note);
    doubt.level = Severity::warning;
    doubt.is_doubt = true;
    return doubt;
}

Finding describe_failure(Rule rule, bool is_certain) {
    if (rule == Rule::division_by_zero)
        return {"this divisor may be 0, and an access depends on the result", divisor_help};
    return {fmt::format("this signed arithmetic {}, and an access depends on the result",
                        is_certain ? "overflows" : "may overflow"),
            "do it in an unsigned type, which wraps, or in a wider one, or clamp the operands first"};
}

}  // namespace

void find_zero_divisors(ObligationBuilder& obligations) {
    for (const PartialOperation& operation : obligations.summary.partial_operations)
        if (operation.rule == Rule::division_by_zero)
            obligations.hazards.push_back(
                {.rule = operation.rule,
                 .site = operation.site,
                 .questions = {{.goal = ask_at(obligations.build, operation.site, operation.fails).goal,
                                .needs_proof = false}},
                 .describe = [](const Evidence&) {
                     return Finding{"this divisor is 0", divisor_help};
                 }});
}

void find_unset_hazards(ObligationBuilder& obligations) {
    for (const UnsetUse& use : obligations.summary.unset_uses)
        if (obligations.build.constant(use.from_variable) != 0)
            obligations.warn(Rule::uninitialized_value, use.site, use.from_variable,
                             {use.what + " comes from a variable that was never set", unset_help},
                             use.origin);
}

std::vector<Diagnostic> UndefinedBehaviour::doubt_operations(
    const std::function<bool(const PartialOperation&)>& wanted) const {
    Operations suspects;
    for (const PartialOperation& operation : summary.partial_operations)
        if (operation.result != no_term && !prover.range(operation.fails).is_false() &&
            !prover.range(operation.site.reach).is_false() && (!wanted || wanted(operation)))
            suspects.push_back(&operation);
    if (suspects.empty()) return {};

    Terms terms = summary.terms;
    Builder build(terms);
    std::map<const PartialOperation*, Question> questions;
    for (const PartialOperation* suspect : suspects)
        questions[suspect] = ask_at(build, suspect->site, suspect->fails);
    const Prover judge = prover.for_terms(terms);
    const Dependence dependence(summary.terms, summary.flows);
    const auto keep_relied_on = [&] {
        if (suspects.empty()) return;
        const Dependence::Marks relied = Havoc(summary, dependence, suspects).relied_on(*this);
        std::erase_if(suspects, [&](const PartialOperation* suspect) { return !relied[suspect->result]; });
    };

    // A whole proof is spent only on the operations that matter.
    std::erase_if(suspects, [&](const PartialOperation* suspect) {
        return judge.refutes(questions[suspect].goal, judge.all_items());
    });
    keep_relied_on();
    std::vector<Question> asked;
    for (const PartialOperation* suspect : suspects) asked.push_back(questions[suspect]);
    std::map<const PartialOperation*, Answer> answers;
    for (const Answer& answer : judge.answer(asked, solver))
        answers.emplace(suspects[answers.size()], answer);
    if (std::erase_if(suspects, [&](const auto* suspect) { return answers[suspect].kind == Answer::never; }) >
        0)
        keep_relied_on();

    // What comes from a failed operation can fail too, which is no news.
    std::vector<Diagnostic> doubts;
    Dependence::Marks follows(summary.terms.size());
    std::vector<TermId> reported;
    for (const PartialOperation* suspect : suspects) {
        if (follows[suspect->result]) continue;
        const Answer& answer = answers[suspect];
        doubts.push_back(doubt_at(*this, suspect->rule, suspect->site, terms, questions[suspect], answer,
                                  describe_failure(suspect->rule, answer.kind == Answer::certain)));
        reported.push_back(suspect->result);
        follows = dependence.users_of(reported, [&](TermId id) { return terms[id].type != bool1; });
    }
    return doubts;
}

std::vector<Diagnostic> UndefinedBehaviour::doubt_unset_variables() const {
    std::vector<const UnsetUse*> uses;
    for (const UnsetUse& use : summary.unset_uses)
        if (use.is_exploitable && !prover.range(use.from_variable).is_false()) uses.push_back(&use);
    if (uses.empty()) return {};

    Terms terms = summary.terms;
    Builder build(terms);
    std::vector<Question> questions;
    questions.reserve(uses.size());
    const std::map<TermId, TermId> facts = facts_of_extremes(build);
    const Dependence dependence(terms);
    for (const UnsetUse* use : uses) {
        TermId unset = use->from_variable;
        const Dependence::Marks sources = dependence.sources_of(std::array{unset});
        for (const auto& [extreme, fact] : facts)
            if (sources[extreme] && terms.within(use->site.loop, terms[extreme].loop))
                unset = build.both(unset, fact);
        questions.push_back(ask_at(build, use->site, unset));
    }
    const TermId flags = facts_of_flags(build, prover);
    std::vector<TermId> with_flags;
    with_flags.reserve(questions.size());
    for (const Question& question : questions) with_flags.push_back(build.both(flags, question.goal));
    const TermId never = build.boolean(false);
    const Prover judge = prover.for_terms(terms);
    for (std::size_t i = 0; i < questions.size(); ++i)
        if (judge.refutes(with_flags[i], judge.all_items())) questions[i].goal = never;
    const std::vector<Answer> answers = judge.answer(questions, solver);
    std::vector<Diagnostic> doubts;
    std::set<int> origins;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        if (answers[i].kind == Answer::never || !origins.insert(uses[i]->origin).second) continue;
        const bool is_certain = answers[i].kind == Answer::certain;
        doubts.push_back(doubt_at(*this, Rule::uninitialized_value, uses[i]->site, terms, questions[i],
                                  answers[i],
                                  {fmt::format("{} {} from a variable that was never set", uses[i]->what,
                                               is_certain ? "comes" : "may come"),
                                   unset_help}));
    }
    return doubts;
}

}  // namespace pixvet
