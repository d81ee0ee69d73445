#include "check/proof/search.hpp"

#include <algorithm>

#include "check/proof/narrow.hpp"

namespace pixvet {
namespace {

bool is_one_item(const Box& box) {
    return std::ranges::all_of(box, &Range::single);
}

Extent lowest(const Box& box) {
    return {box[0].lo, box[1].lo, box[2].lo};
}

/// Lets `work` use no more than a part of the budget.
template <class Work>
auto with_share(Budget& budget, int parts, Work work) {
    const std::int64_t steps = budget.left() / parts;
    Budget share(steps);
    auto result = work(share);
    budget.spend(steps - share.left());
    return result;
}

}  // namespace

Box box_of(const Extent& item) {
    return {Range::exactly(item[0]), Range::exactly(item[1]), Range::exactly(item[2])};
}

Extent corner_of(const Box& box, int corner) {
    Extent item = lowest(box);
    for (int axis = 0; axis < 3; ++axis)
        if ((corner >> axis & 1) != 0) item[axis] = box[axis].hi;
    return item;
}

Search::Search(const Terms& terms, const std::vector<Range>& invariants, const Question& question)
    : terms_(terms),
      invariants_(invariants),
      question_(question),
      goal_(slice(terms, std::array{question.goal}, Loops::cut)),
      goal_ranges_(goal_.pick(invariants)) {}

std::optional<Box> Search::narrowed(const Box& box, Budget& budget) const {
    const Terms& terms = goal_.terms;
    const TermId goal = goal_.find(question_.goal);
    std::vector<Range> ranges = goal_ranges_;
    for (TermId id = 0; id < terms.size(); ++id)
        if (terms[id].op == Op::work_item) ranges[id] = box[terms[id].value];
    if (!assume(terms, goal, ranges, budget)) return std::nullopt;
    if (with_share(budget, 8, [&](Budget& share) { return refute_by_cases(terms, goal, ranges, share); }))
        return std::nullopt;
    Box rest = box;
    for (TermId id = 0; id < terms.size(); ++id)
        if (terms[id].op == Op::work_item)
            rest[terms[id].value] = Range::between(ranges[id].lo, ranges[id].hi);
    return rest;
}

void Search::prepare_to_run() {
    if (executor_) return;
    std::vector<TermId> roots = question_.shown;
    roots.push_back(question_.goal);
    program_ = slice(terms_, roots, Loops::ending);
    program_ranges_ = program_.pick(invariants_);
    executor_.emplace(program_.terms, program_ranges_);
}

Answer Search::run(const Box& box, Budget& budget) {
    prepare_to_run();
    LoopId loop = terms_[question_.goal].loop;
    for (const TermId shown : question_.shown) loop = std::max(loop, terms_[shown].loop);
    const TermId goal = program_.find(question_.goal);
    const bool can_witness = is_one_item(box);

    Answer answer{Answer::never};
    const auto observer = [&](const std::vector<Range>& values, bool certain) {
        if (values[goal].is_false()) return true;
        answer.kind = Answer::undecided;
        if (!can_witness || !certain) return false;
        if (!values[goal].is_true()) return true;
        answer = {Answer::certain, lowest(box)};
        for (const TermId shown : question_.shown) answer.values.push_back(values[program_.find(shown)]);
        return false;
    };
    executor_->run(box, loop, observer, budget);
    return answer;
}

/// The halves that are not ruled out, lower first. A cut that rules one out is better than any other.
std::vector<Box> Search::split(const Box& box, Budget& budget) const {
    std::array axes{0, 1, 2};
    std::ranges::stable_sort(axes, {}, [&](int axis) { return box[axis].lo - box[axis].hi; });
    std::vector<Box> best;
    for (const int axis : axes) {
        if (box[axis].single()) break;
        const std::int64_t middle = (box[axis].lo + box[axis].hi) / 2;
        std::vector<Box> halves;
        for (const Range& half :
             {Range::between(box[axis].lo, middle), Range::between(middle + 1, box[axis].hi)}) {
            Box part = box;
            part[axis] = half;
            if (const std::optional<Box> rest = narrowed(part, budget)) halves.push_back(*rest);
        }
        if (halves.size() < 2) return halves;
        if (best.empty()) best = halves;
    }
    return best;
}

bool Search::leaves_open(Input::Kind kind) const {
    for (TermId id = 0; id < goal_.terms.size(); ++id)
        if (goal_.terms[id].op == Op::input && Input::unpack(goal_.terms[id].value).kind == kind &&
            !goal_ranges_[id].single())
            return true;
    return false;
}

Answer Search::run_corners(const Box& box, Budget& budget) {
    for (const int corner : {0, 1, 2, 7}) {
        Answer answer =
            with_share(budget, 3, [&](Budget& share) { return run(box_of(corner_of(box, corner)), share); });
        if (answer.kind == Answer::certain) return answer;
        if (leaves_open(Input::global_size)) break;  // no other work-item is sure to exist
    }
    return {};
}

Answer Search::try_corners(const Box& all, Budget& budget) {
    const std::optional<Box> start = narrowed(all, budget);
    return start ? run_corners(*start, budget) : Answer{Answer::never};
}

Answer Search::explore(const Box& all, Budget& budget) {
    // Once one work-item is undecided there is no proof; a few more tries may still find a witness.
    constexpr int most_undecided = 8;
    const std::optional<Box> start = narrowed(all, budget);
    if (!start) return {Answer::never};

    const auto run_briefly = [&](const Box& box) {
        return with_share(budget, 3, [&](Budget& share) { return run(box, share); });
    };
    // With sizes open, every box holds work-items on both sides of a guard, and cutting it gains nothing.
    if (Answer answer = run_corners(*start, budget);
        answer.kind == Answer::certain || leaves_open(Input::buffer_bytes))
        return answer;
    if (leaves_open(Input::global_size) || leaves_open(Input::image_width) ||
        leaves_open(Input::image_height))
        return run_briefly(*start);
    std::vector<Box> pending{*start};
    int undecided = 0;
    while (!pending.empty() && !budget.exhausted() && undecided < most_undecided) {
        const Box box = pending.back();
        pending.pop_back();
        Answer answer = run_briefly(box);
        if (answer.kind == Answer::certain) return answer;
        if (answer.kind == Answer::never) continue;
        if (is_one_item(box)) {
            ++undecided;
            continue;
        }
        const std::vector<Box> halves = split(box, budget);
        pending.insert(pending.end(), halves.rbegin(), halves.rend());
    }
    return {pending.empty() && undecided == 0 ? Answer::never : Answer::undecided};
}

std::optional<Formula> Search::formula() const {
    Slice program = slice(terms_, std::array{question_.goal}, Loops::whole);
    const TermId goal = program.find(question_.goal);
    std::vector<Range> ranges = program.pick(invariants_);
    return make_formula(std::move(program.terms), std::move(ranges), goal);
}

}  // namespace pixvet
