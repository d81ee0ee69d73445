#include "check/proof/prover.hpp"

#include <algorithm>

#include "check/proof/inputs.hpp"
#include "check/proof/invariants.hpp"
#include "check/proof/search.hpp"

namespace pixvet {
namespace {

// In evaluations of a term, of which a core does some tens of millions a second.
constexpr std::int64_t steps_per_question = 3'000'000;
constexpr std::int64_t steps_per_launch = 40'000'000;
constexpr std::int64_t least_steps = 50'000;

}  // namespace

Prover::Prover(const Terms& terms, const Signature& signature, const Launch& launch,
               std::optional<AssumedSizes> assumed)
    : terms_(terms),
      signature_(signature),
      launch_(launch),
      assumed_(std::move(assumed)),
      invariants_(terms.size()) {
    for (int axis = 0; axis < 3; ++axis)
        items_[axis] = Range::between(0, range_of({Input::global_size, axis}, int32).hi - 1);
    set_leaves(0);
    find_invariants(terms, invariants_);
}

Prover::Prover(const Terms& terms, const Prover& first)
    : terms_(terms),
      signature_(first.signature_),
      launch_(first.launch_),
      assumed_(first.assumed_),
      items_(first.items_),
      invariants_(first.invariants_) {
    const TermId shared = first.terms_.size();
    invariants_.resize(terms.size());
    set_leaves(shared);
    for (TermId id = shared; id < terms.size(); ++id)
        if (terms[id].op != Op::input && terms[id].op != Op::work_item)
            invariants_[id] = terms.evaluate(id, invariants_);
}

Prover Prover::for_terms(const Terms& terms) const {
    const bool adds = terms.size() >= terms_.size() && terms.loops == terms_.loops &&
                      terms.tables == terms_.tables &&
                      std::equal(terms_.list.begin(), terms_.list.end(), terms.list.begin());
    return adds ? Prover(terms, *this) : Prover(terms, signature_, launch_, assumed_);
}

Range Prover::range_of(Input input, Type type) const {
    Range range = input_range(input, type, signature_, launch_);
    if (!assumed_ || range.single()) return range;
    if (input.is_image_side() || is_any_of(input.kind, Input::global_size, Input::local_size))
        range = Range::between(1, input.is_image_side() ? assumed_->side : assumed_->range);
    const auto given = assumed_->inputs.find(input.packed());
    return given == assumed_->inputs.end() ? range : given->second;
}

void Prover::set_leaves(TermId first) {
    for (TermId id = first; id < terms_.size(); ++id) {
        const Term& term = terms_[id];
        if (term.op == Op::work_item) invariants_[id] = items_[term.value];
        if (term.op == Op::input) invariants_[id] = range_of(Input::unpack(term.value), term.type);
    }
}

std::vector<Range> Prover::invariants_within(const Slice& part, const Box& box) const {
    std::vector<Range> ranges = part.pick(invariants_);
    for (TermId id = 0; id < part.terms.size(); ++id)
        if (part.terms[id].op == Op::work_item) ranges[id] = box[part.terms[id].value];
    find_invariants(part.terms, ranges);
    return ranges;
}

bool Prover::refutes(TermId goal, const Box& box) const {
    if (invariants_[goal].is_false()) return true;
    Budget budget(least_steps);
    return !Search(terms_, invariants_, {goal}).narrowed(box, budget);
}

std::vector<Answer> Prover::answer(const std::vector<Question>& questions, const Solver& solver) const {
    std::vector<Answer> answers(questions.size());
    std::vector<std::size_t> open;
    std::vector<Formula> formulas;
    Budget total(steps_per_launch);
    const auto within_budget = [&](auto work) {
        const std::int64_t steps = std::clamp(total.left(), least_steps, steps_per_question);
        Budget budget(steps);
        Answer answer = work(budget);
        total.spend(steps - budget.left());
        return answer;
    };

    for (std::size_t i = 0; i < questions.size(); ++i) {
        if (invariants_[questions[i].goal].is_false()) {
            answers[i].kind = Answer::never;
            continue;
        }
        Search search(terms_, invariants_, questions[i]);
        if (!questions[i].needs_proof) {
            Budget budget(least_steps);
            answers[i] = search.try_corners(items_, budget);
            continue;
        }
        answers[i] = within_budget([&](Budget& budget) { return search.explore(items_, budget); });
        // Nothing fits a buffer that may have any size.
        if (answers[i].kind != Answer::undecided || search.leaves_open(Input::buffer_bytes)) continue;
        if (std::optional<Formula> formula = search.formula()) {
            open.push_back(i);
            formulas.push_back(std::move(*formula));
        } else {
            answers[i].kind = Answer::never;
        }
    }
    if (open.empty()) return answers;

    total = Budget(steps_per_launch);
    const std::vector<Solution> solutions = solver(formulas);
    for (std::size_t k = 0; k < open.size(); ++k) {
        Answer& answer = answers[open[k]];
        if (solutions[k].impossible) answer.kind = Answer::never;
        if (!solutions[k].item) continue;
        Search search(terms_, invariants_, questions[open[k]]);
        const Answer tried =
            within_budget([&](Budget& budget) { return search.run(box_of(*solutions[k].item), budget); });
        if (tried.kind == Answer::certain) answer = tried;
    }
    return answers;
}

}  // namespace pixvet
