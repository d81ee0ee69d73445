#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include "compiler/passes/interior.hpp"
#include "compiler/passes/lower.hpp"

namespace pixvet {
namespace lower {
namespace {

/// Stands in for each loop's bound, and so gives a small stencil.
constexpr int usual_bound = 2;
constexpr int taps_of_a_loop = 1000;

/// Each scalar integer parameter of the kernel that is no size and no constant, with its argument.
std::map<int, llvm::Argument*> integers_of(Unit& unit, Function& function) {
    std::map<int, llvm::Argument*> found;
    for (int i = 0; i < std::ssize(unit.signature(0).parameters); ++i) {
        const Parameter& parameter = unit.signature(0).parameters[i];
        const ArgumentFacts& facts = unit.request().parts[0].arguments[i];
        if (parameter.kind == Parameter::number && parameter.type.lanes == 1 &&
            !parameter.type.element.is_float && !facts.is_size && !facts.constant)
            found[i] = llvm::cast<llvm::Argument>(unit.argument(function, lowered_argument(0, i, parameter)));
    }
    return found;
}

/// The values that `value` is computed from, short of pixels and memory.
void add_sources(Value* value, std::set<const Value*>& found) {
    auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (!found.insert(value).second || instruction == nullptr || llvm::isa<llvm::LoadInst>(value) ||
        as_call(value, marker::load) != nullptr)
        return;
    for (Value* operand : instruction->operands()) add_sources(operand, found);
}

/// What decides how often a counter goes round: its step, and how far its limit is from its start.
std::set<const Value*> sources_of_counts(Function& function) {
    Analyses known(function);
    std::set<const Value*> found;
    const auto add = [&](const llvm::SCEV* expression) {
        llvm::SCEVExprContains(expression, [&](const llvm::SCEV* part) {
            if (const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part))
                add_sources(unknown->getValue(), found);
            return false;
        });
    };
    for (llvm::ICmpInst* test : all_in<llvm::ICmpInst>(function)) {
        const llvm::Loop* loop = known.loops.getLoopFor(test->getParent());
        if (loop == nullptr || !loop->isLoopExiting(test->getParent()) ||
            !test->getOperand(0)->getType()->isIntegerTy())
            continue;
        const auto* gap = llvm::dyn_cast<llvm::SCEVAddRecExpr>(known.evolution.getMinusSCEV(
            known.evolution.getSCEV(test->getOperand(0)), known.evolution.getSCEV(test->getOperand(1))));
        if (gap != nullptr && gap->getLoop() == loop) add(gap);
    }
    return found;
}

std::optional<std::vector<std::int64_t>> cases_of(const llvm::Argument& argument) {
    std::set<std::int64_t> cases;
    for (const llvm::User* user : argument.users()) {
        const auto* test = llvm::dyn_cast<llvm::ICmpInst>(user);
        if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(user))
            for (const auto& item : choice->cases()) cases.insert(item.getCaseValue()->getSExtValue());
        else if (test != nullptr && test->isEquality() && llvm::isa<llvm::ConstantInt>(test->getOperand(1)))
            cases.insert(llvm::cast<llvm::ConstantInt>(test->getOperand(1))->getSExtValue());
        else
            return std::nullopt;
    }
    return std::vector(cases.begin(), cases.end());
}

std::vector<int> count_taps(Unit& unit, Function& interior) {
    AffineForms forms(unit, interior);
    std::vector<int> taps(unit.request().images.size());
    std::set<std::tuple<int, const Value*, const Value*>> seen;
    std::set<int> read_elsewhere;
    for (const llvm::CallInst* load : calls_to(interior, marker::load)) {
        const int image = number(*load, 0);
        if (!seen.emplace(image, load->getArgOperand(1), load->getArgOperand(2)).second) continue;
        const bool is_in_loop = forms.analyses().loops.getLoopFor(load->getParent()) != nullptr;
        taps[image] += is_in_loop ? taps_of_a_loop : 1;
        if (is_in_loop || forms.distance(load->getArgOperand(1), x_of(interior)) != 0 ||
            forms.distance(load->getArgOperand(2), y_of(interior)) != 0)
            read_elsewhere.insert(image);
    }
    for (int image = 0; image < std::ssize(taps); ++image)
        if (!read_elsewhere.contains(image)) taps[image] = 0;
    return taps;
}

/// A loop counts as more than any stencil would repeat.
int count_operations(Function& interior) {
    const auto is_work = [](Instruction* instruction) {
        return !instruction->isTerminator() && as_call(instruction, marker::load) == nullptr &&
               as_call(instruction, marker::store) == nullptr;
    };
    return static_cast<int>(llvm::count_if(all_in(interior), is_work)) +
           (Analyses(interior).loops.empty() ? 0 : taps_of_a_loop);
}

/// What holds for every value of the parameters.
Survey find_facts(const LoweringRequest& request) {
    Unit unit(request);
    const PixelFunction pixel = make_pixel_function(unit, 0);
    Survey found{.writes_own_pixel = pixel.writes_own_pixel, .interpolates = pixel.interpolates};
    const std::set<const Value*> sources = sources_of_counts(*pixel.function);
    for (const auto& [index, argument] : integers_of(unit, *pixel.function)) {
        if (const auto cases = cases_of(*argument))
            found.modes.push_back({index, *cases});
        else if (sources.contains(argument))
            found.loop_bounds.push_back(index);
    }
    return found;
}

/// The loop bounds get a value that the launch may not have, so only speed may depend on what this finds.
void add_estimates(LoweringRequest request, Survey& found) {
    for (const int index : found.loop_bounds) request.parts[0].arguments[index].constant = usual_bound;
    Unit unit(request);
    Interior interior(unit, make_pixel_function(unit, 0));
    interior.finish();
    // A mode that matters only near the border is not worth a build.
    const std::map<int, llvm::Argument*> integers = integers_of(unit, interior.function());
    std::erase_if(found.modes, [&](const Mode& mode) { return integers.at(mode.parameter)->use_empty(); });
    found.operations = count_operations(interior.function());
    found.taps = count_taps(unit, interior.function());
}

}  // namespace
}  // namespace lower

Survey survey(const LoweringRequest& request) {
    try {
        Survey found = lower::find_facts(request);
        lower::add_estimates(request, found);
        return found;
    } catch (const Unsupported& error) {
        return {.obstacle = error.what()};
    }
}

}  // namespace pixvet
