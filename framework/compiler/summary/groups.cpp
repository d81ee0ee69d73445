// The calls that a work-group makes together: barriers, async copies and waits (C 6.15.8, C 6.15.11).

#include "compiler/summary/prepare.hpp"
#include "compiler/summary/translation.hpp"

namespace pixvet {
namespace {

/// The size of what a mangled pointer parameter points to, from text such as "unsigned char vector[3] AS3*".
std::uint64_t element_bytes(std::string_view type) {
    const auto has = [&](std::string_view word) { return type.find(word) != std::string_view::npos; };
    const std::uint64_t scalar = has("char")                    ? 1
                                 : has("short") || has("half")  ? 2
                                 : has("long") || has("double") ? 8
                                                                : 4;
    return scalar * (has("[16]") ? 16 : has("[8]") ? 8 : has("[4]") || has("[3]") ? 4 : has("[2]") ? 2 : 1);
}

}  // namespace

Lanes Translation::async_copy(const llvm::CallBase& call, const Callee& callee) {
    // More than any object has, and few enough that no product below wraps.
    const auto bounded = [&](unsigned argument) {
        return build_.make(Op::umin, lanes(call.getArgOperand(argument))[0], size(1 << 27));
    };
    const std::uint64_t element = element_bytes(callee.first_type);
    const TermId count = lanes(call.getArgOperand(2))[0];
    const TermId stride = call.arg_size() == 5 ? lanes(call.getArgOperand(3))[0] : size(1);
    const TermId is_small =
        build_.both(build_.make(Op::eq, bounded(2), count),
                    call.arg_size() == 5 ? build_.make(Op::eq, bounded(3), stride) : build_.boolean(true));
    for (const unsigned side : {1, 0}) {
        const llvm::Value* pointer = call.getArgOperand(side);
        const TermId step = pointer->getType()->getPointerAddressSpace() == local_space ? size(1) : stride;
        const TermId last = build_.make(Op::mul, build_.make(Op::sub, count, size(1)), step);
        const TermId span = build_.make(Op::mul, build_.make(Op::add, last, size(1)), size(element));
        const TermId bytes = build_.select(build_.equals(count, 0), size(0),
                                           build_.select(is_small, span, size(std::uint64_t{1} << 62)));
        access(call, {.pointer = pointer,
                      .writes = side == 0,
                      .bytes = bytes,
                      .alignment = element,
                      .kind = MemoryAccess::copy,
                      .has_gaps = build_.constant(step) != 1});
    }

    GroupCall copy{site(call), GroupCall::copy};
    for (const llvm::Use& argument : call.args())
        for (const TermId lane : lanes(argument)) copy.arguments.push_back(lane);
    // A copy that is given an event joins it.
    const TermId given = lanes(call.getArgOperand(call.arg_size() - 1))[0];
    copy.event = build_.fresh(Op::unknown, int32, loop_);
    summary_.group_calls.push_back(copy);
    const TermId own = build_.make(Op::add, copy.event, build_.integer(1));
    return {build_.select(build_.equals(given, no_object), own, given), size(0)};
}

/// Those of cl_khr_subgroups and its kin that touch no memory and order nothing.
std::optional<Lanes> Translation::sub_group_call(const llvm::CallBase& call, const Callee& callee) {
    const std::string& name = callee.name;
    const bool is_id = is_one_of(name, "get_sub_group_id get_sub_group_local_id");
    const bool is_count = is_one_of(name, "get_sub_group_size get_num_sub_groups");
    const bool takes_pointer =
        llvm::any_of(call.args(), [](const llvm::Use& argument) { return !is_numeric(argument->getType()); });
    if (name.find("sub_group") == std::string::npos || name == "sub_group_barrier" || takes_pointer)
        return std::nullopt;
    // Their results depend on who is in the group, so the runner may not add work-items.
    summary_.asks_range = true;
    TermId items = build_.integer(1);
    for (int axis = 0; axis < 3; ++axis)
        items = build_.make(Op::mul, items, build_.input({Input::local_size, axis}));
    Lanes value = fresh(Op::unknown, call.getType());
    if (is_id || is_count) {
        const TermId index = build_.make(Op::umin, value[0], build_.make(Op::sub, items, build_.integer(1)));
        value[0] = build_.make(Op::add, index, build_.integer(is_count ? 1 : 0));
    }
    const bool is_collective = is_one_of(name, "sub_group_all sub_group_any sub_group_broadcast") ||
                               name.starts_with("sub_group_reduce_") || name.starts_with("sub_group_scan_");
    if (is_collective) summary_.sub_group_calls.push_back(site(call));
    for (const llvm::Use& argument : call.args())
        for (const TermId lane : value) note_flows(lanes(argument), lane);
    return value;
}

std::optional<Lanes> Translation::group_call(const llvm::CallBase& call, const Callee& callee) {
    const bool waits = callee.name == wait_marker;
    if (waits || (callee.is_built_in && is_one_of(callee.name, "barrier work_group_barrier"))) {
        summary_.group_calls.push_back(
            {site(call), waits ? GroupCall::wait : GroupCall::barrier, {lanes(call.getArgOperand(0)).at(0)}});
        return Lanes{};
    }
    if (callee.is_built_in && is_one_of(callee.name, "async_work_group_copy async_work_group_strided_copy"))
        return async_copy(call, callee);
    return std::nullopt;
}

}  // namespace pixvet
