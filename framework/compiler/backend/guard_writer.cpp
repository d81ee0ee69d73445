// Each test is the condition of a rule in check/rules/image_bounds.cpp or memory_bounds.cpp.

#include "compiler/backend/guard_writer.hpp"

#include <fmt/core.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/client/guarded.hpp"

namespace pixvet {
namespace {

/// Fills in a GuardRecord.
constexpr std::string_view record_function = R"(
static void {0}record(global ulong* record, uint code, ulong a, ulong b, ulong c) {{
    if (atomic_cmpxchg((volatile global uint*)record, 0u, code) != 0u) return;
    record[1] = get_global_id(0);
    record[2] = get_global_id(1);
    record[3] = get_global_id(2);
    record[4] = a;
    record[5] = b;
    record[6] = c;
}})";

constexpr std::string_view footprint_function = R"(
static bool {0}outside(float coord, int size, int sampler) {{
    const float u = sampler & {1} ? coord * (float)size : coord;
    const float margin = sampler & {2} ? 0.5f : 0.0f;
    return !(margin <= u && u < (float)size - margin);
}})";

std::int64_t constant_term(const Summary& summary, TermId id) {
    if (summary.terms[id].op != Op::constant)
        unwritable("a guard for an access whose length is not constant");
    return summary.terms[id].value;
}

}  // namespace

GuardWriter::GuardWriter(llvm::Function& kernel, const Summary& summary, const Origins& origins,
                         const std::vector<RuntimeGuard>& guards)
    : Writer(kernel, summary.signature),
      summary_(summary),
      origins_(origins),
      guards_(guards),
      may_return_(llvm::none_of(llvm::instructions(kernel), is_group_call)) {
    for (int place = 0; place < std::ssize(guards); ++place) {
        const auto [kind, index] = guards[place];
        guarded_[kind == RuntimeGuard::image_access    ? origins.image_accesses.at(index)
                 : kind == RuntimeGuard::memory_access ? origins.memory_accesses.at(index).at
                                                       : origins.subscripts.at(index)]
            .push_back(place);
    }
}

std::string GuardWriter::extra_parameter(int parameter) {
    return listing().name(fmt::format("about{}", parameter));
}

std::vector<std::string> GuardWriter::parameters() {
    std::vector<std::string> all = Writer::parameters();
    all.push_back("global ulong* " + listing().name("fault"));
    for (int i = 0; i < std::ssize(signature().parameters); ++i) {
        const Parameter::Kind kind = signature().parameters[i].kind;
        if (kind == Parameter::image) all.push_back("uint2 " + extra_parameter(i));
        if (kind == Parameter::buffer) all.push_back("ulong " + extra_parameter(i));
        if (kind == Parameter::sampler) all.push_back("int " + extra_parameter(i));
    }
    return all;
}

std::string GuardWriter::sampler_bits(Value sampler) {
    const Value origin = handle_origin(sampler);
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(origin))
        return extra_parameter(static_cast<int>(argument->getArgNo()));
    return text(llvm::cast<llvm::CallBase>(origin)->getArgOperand(0));
}

std::vector<GuardWriter::Test> GuardWriter::image_tests(int index) {
    const ImageAccess& access = summary_.image_accesses[index];
    const auto& call = llvm::cast<llvm::CallBase>(*origins_.image_accesses[index]);
    const unsigned at = access.sampler != no_term ? 2 : 1;
    if (signature().parameters[access.port].kind != Parameter::image ||
        call.arg_size() != at + (access.writes ? 2 : 1))
        unwritable("a guard for an access that is not to a plain image2d_t");
    const std::string sampler = at == 2 ? sampler_bits(call.getArgOperand(1)) : "0";
    const std::string x = lane(call.getArgOperand(at), 0);
    const std::string y = lane(call.getArgOperand(at), 1);
    const std::string size = extra_parameter(access.port);

    std::string outside = fmt::format("{0} >= {2}.x || {1} >= {2}.y", x, y, size);
    if (call.getArgOperand(at)->getType()->isFPOrFPVectorTy()) {
        listing().define(fmt::format(footprint_function, listing().name(""), sampler_flag::normalized,
                                     sampler_flag::linear));
        outside = fmt::format("{0}({1}, {3}.x, {4}) || {0}({2}, {3}.y, {4})", listing().name("outside"), x, y,
                              size, sampler);
    }
    return {
        {at == 1 ? outside : fmt::format("({} & {}) == 0 && ({})", sampler, sampler_flag::address, outside),
         fmt::format("as_uint({}), as_uint({}), ({} & {}) != 0", x, y, sampler, sampler_flag::linear)}};
}

std::vector<GuardWriter::Test> GuardWriter::memory_tests(int index) {
    const MemoryAccess& access = summary_.memory_accesses[index];
    const MemoryObject& object = summary_.objects[access.object];
    const Origins::Memory& origin = origins_.memory_accesses[index];
    const std::int64_t bytes = constant_term(summary_, access.bytes);

    Address at = address(origin.pointer);
    const auto* call = llvm::dyn_cast<llvm::CallBase>(origin.at);
    const llvm::StringRef symbol = call != nullptr ? call->getCalledOperand()->getName() : "";
    if (symbol.contains("vload") || symbol.contains("vstore"))
        at = at.plus(fmt::format("{} * {}", text(call->getArgOperand(call->arg_size() - 2)),
                                 std::max<std::int64_t>(bytes, access.alignment)));

    const auto* argument = llvm::dyn_cast<llvm::Argument>(origin.object);
    const std::string size = argument != nullptr && !argument->hasByValAttr()
                                 ? extra_parameter(static_cast<int>(argument->getArgNo()))
                                 : fmt::format("{}ul", constant_term(summary_, object.bytes));
    const std::string start = address(origin.object).base;
    const std::string is_here = at.base == start ? "" : fmt::format("{} == {} && ", at.base, start);
    const std::string values = fmt::format("{}, {}, {}", at.offset, bytes, size);

    // The limit is the same for all work-items, which leaves one comparison for each access.
    std::vector<Test> tests{
        {fmt::format("{0}{1} >= ({2} < {3} ? 0 : {2} - {3} + 1)", is_here, at.offset, size, bytes), values}};
    if (access.alignment == 1) return tests;
    std::string rest = fmt::format("{} % {}", at.offset, std::min(object.alignment, access.alignment));
    if (object.alignment < access.alignment)
        rest += fmt::format(" | ((size_t){} + {}) % {}", start, at.offset, access.alignment);
    tests.push_back({fmt::format("{}({}) != 0", is_here, rest), values, true});
    return tests;
}

std::vector<GuardWriter::Test> GuardWriter::subscript_tests(int index) {
    const std::string value = text(origins_.subscripts[index]->getOperand(0));
    return {{fmt::format("{} >= {}ul", value, summary_.subscripts[index].length), value + ", 0, 0"}};
}

void GuardWriter::write_instruction(const llvm::Instruction& instruction) {
    const auto found = guarded_.find(&instruction);
    if (found == guarded_.end()) return Writer::write_instruction(instruction);

    listing().define(fmt::format(record_function, listing().name("")));
    const char* keyword = "if";
    for (const int place : found->second) {
        const auto [kind, index] = guards_[place];
        for (const Test& test : kind == RuntimeGuard::image_access    ? image_tests(index)
                                : kind == RuntimeGuard::memory_access ? memory_tests(index)
                                                                      : subscript_tests(index)) {
            listing().line(fmt::format("{} ({}) {{", std::exchange(keyword, "} else if"), test.fails));
            listing().line(fmt::format("{}({}, {}u, {});", listing().name("record"), listing().name("fault"),
                                       GuardRecord::code_for(place, test.is_of_alignment), test.values));
            // A loop that waits for a value from a skipped read might never end.
            if (may_return_) {
                listing().line("return;");
            } else if (instruction.getType()->isPointerTy()) {
                listing().line(address(&instruction).base + " = 0;");
            } else if (!instruction.getType()->isVoidTy()) {
                assign(&instruction, zero(instruction.getType()));
            }
        }
    }
    listing().line("} else {");
    Writer::write_instruction(instruction);
    listing().line("}");
}

}  // namespace pixvet
