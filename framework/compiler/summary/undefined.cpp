// Notes where C leaves the behaviour undefined: for some operands, and for values that were never set.

#include "compiler/summary/prepare.hpp"
#include "compiler/summary/translation.hpp"

namespace pixvet {
namespace {

/// SROA puts small variables together in one integer, and masks the others out to get at one.
bool masks_a_neighbour(const llvm::Instruction& instruction) {
    return instruction.getName().contains(".insert.") || instruction.getName().contains(".extract.");
}

/// The same value, in a form that is not folded into what is computed from it.
TermId unfoldable(Builder& build, TermId value) {
    const Type type = build.type(value);
    return build.make(Op::sub, value,
                      build.make(Op::umin, build.fresh(Op::unknown, type, no_loop), build.integer(0, type)));
}

}  // namespace

void Translation::note_output(const llvm::Instruction& at, const Lanes& values, const std::string& what,
                              TermId counts) {
    flow_.uses.push_back({{site(at), what}, values, counts == no_term ? build_.boolean(true) : counts});
}

void Translation::note_decision(const llvm::Instruction& at, const Lanes& values, const std::string& what) {
    flow_.uses.push_back({{site(at), what, true}, values, build_.boolean(true)});
}

/// Clang marks each argument `noundef`.
void Translation::note_arguments(const llvm::CallBase& call, const std::string& callee) {
    for (const llvm::Use& argument : call.args())
        if (is_numeric(argument->getType()))
            flow_.uses.push_back({{site(call), "the argument of " + callee, true},
                                  lanes(argument),
                                  build_.boolean(true),
                                  true});
}

void Translation::note_flows(const Lanes& from, TermId to) {
    if (summary_.terms[to].op == Op::constant || llvm::is_contained(from, to)) return;
    for (const TermId source : from)
        if (summary_.terms[source].op != Op::constant) flow_.flows.push_back({source, to});
}

void Translation::note_results(TermId first, const std::vector<Lanes>& arguments) {
    for (TermId id = first; id < summary_.terms.size(); ++id)
        if (summary_.terms[id].op == Op::unknown) {
            DataFlow::Application& application = flow_.applications[id] = {{id}};
            for (const Lanes& argument : arguments) llvm::append_range(application.arguments, argument);
        }
}

void Translation::note_partial(const llvm::Instruction& at, Rule rule, TermId fails, TermId result) {
    if (build_.constant(fails) != 0) summary_.partial_operations.push_back({site(at), rule, fails, result});
}

void Translation::note_operation(const llvm::Instruction& instruction, Lanes& result) {
    using enum llvm::Instruction::BinaryOps;
    const unsigned opcode = instruction.getOpcode();
    const bool is_binary = instruction.isBinaryOp();
    if ((!is_binary && opcode != llvm::Instruction::Trunc) || masks_a_neighbour(instruction)) return;
    const Lanes a = lanes(instruction.getOperand(0));
    const Lanes b = is_binary ? lanes(instruction.getOperand(1)) : a;
    for (std::size_t i = 0; i < result.size() && i < a.size(); ++i) {
        // The builder may have simplified an operand away, and a mask hides that its operand is unset.
        const Term term = summary_.terms[result[i]];
        const bool masks = !is_binary || opcode == And || opcode == URem;
        if (masks ? is_any_of(term.op, Op::bit_and, Op::urem, Op::trunc) || !is_binary
                  : term.op == Op::unknown || (term.op == Op::add && term.operands[0] != a[i]))
            note_flows({a[i], b[i]}, result[i]);

        if (instruction.getMetadata(signed_mark) != nullptr) {
            const Op test = opcode == Add   ? Op::add_overflows
                            : opcode == Sub ? Op::sub_overflows
                                            : Op::mul_overflows;
            const TermId fails = build_.make(test, bool1, a[i], b[i]);
            if (build_.constant(fails) != 0 && is_any_of(term.op, Op::constant, Op::select))
                result[i] = unfoldable(build_, result[i]);
            note_partial(instruction, Rule::signed_overflow, fails, result[i]);
        }
        if (instruction.isIntDivRem())
            note_partial(instruction, Rule::division_by_zero, build_.equals(b[i], 0), result[i]);
        if (opcode == SDiv || opcode == SRem) {
            const TermId is_least = build_.equals(a[i], Range::all(term.type).lo);
            note_partial(instruction, Rule::signed_overflow, build_.both(is_least, build_.equals(b[i], -1)),
                         result[i]);
        }
    }
}

void Translation::note_built_in(const llvm::CallBase& call, const Callee& callee,
                                const std::vector<Lanes>& arguments, const Lanes& result) {
    const std::string& name = callee.name;
    if (is_one_of(name, "select shuffle shuffle2 any all")) return;  // these may leave a lane out
    const bool mixes_lanes =
        is_one_of(name, "dot length distance normalize fast_length fast_distance fast_normalize");
    for (std::size_t i = 0; i < result.size(); ++i) {
        Lanes sources;
        for (const Lanes& argument : arguments) {
            if (mixes_lanes) {
                llvm::append_range(sources, argument);
            } else if (name != "cross") {
                sources.push_back(argument[i % argument.size()]);
            } else if (i < 3) {
                sources.insert(sources.end(), {argument[(i + 1) % 3], argument[(i + 2) % 3]});
            }
        }
        note_flows(sources, result[i]);

        // Drivers define these by C's operators.
        if (!is_one_of(name, "mul24 mad24") || callee.is_unsigned.at(0) || result.size() > 1) continue;
        TermId fails = build_.make(Op::mul_overflows, bool1, sources[0], sources[1]);
        if (name == "mad24") {
            const TermId product = build_.make(Op::mul, sources[0], sources[1]);
            fails = build_.either(fails, build_.make(Op::add_overflows, bool1, product, sources[2]));
        }
        note_partial(call, Rule::signed_overflow, fails, result[i]);
    }
}

}  // namespace pixvet
