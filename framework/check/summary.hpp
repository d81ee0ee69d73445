#pragma once

#include <string>
#include <vector>

#include "check/model/dependence.hpp"
#include "check/pixel_format.hpp"
#include "check/signature.hpp"

namespace pixvet {

/// A place in the kernel, after inlining.
struct Site {
    Location where;
    int caller_line = 0;     ///< the kernel's own line that leads here, if this is in a helper
    TermId reach = no_term;  ///< whether the work-item gets here
    LoopId loop = no_loop;   ///< the innermost loop around it
    LoopId after = no_loop;  ///< the last loop that begins before it
    int order = 0;           ///< larger for a site that comes later in an iteration
};

struct ImageAccess {
    Site site;
    int port = 0;  ///< the parameter
    bool writes = false;
    Texel texel = Texel::floating;
    TermId sampler = no_term;       ///< its bits, if it has one
    std::array<TermId, 3> coord{};  ///< all int or all float. It is 0 on an axis that the image lacks
    std::string image_text;         ///< the arguments as the source spells them
    std::string coord_text;
    int channels = 4;  ///< of a write: its lanes up to the last one that is ever set
};

/// A buffer, or an array or variable that stays in memory.
struct MemoryObject {
    std::string name;
    Space space = Space::global;
    TermId bytes = no_term;
    int alignment = 1;   ///< that its start is certain to have
    int parameter = -1;  ///< if it is one
    bool starts_unset = false;
};

/// Tells whether two writes store the same value: they do if they have one `shape`, and equal `keys`.
struct StoredValue {
    static constexpr int unknown = -1;

    int shape = unknown;
    std::vector<TermId> keys;  ///< the value is a function of these and the launch
    bool fills_cell = false;   ///< the write is aligned to its whole size
};

struct MemoryAccess {
    Site site;
    int object = 0;
    bool writes = false;
    TermId offset = no_term;                         ///< in bytes, 64-bit
    TermId bytes = no_term;                          ///< 64-bit, not negative
    int alignment = 1;                               ///< that the address must have
    enum Kind { plain, atomic, copy } kind = plain;  ///< `copy` is one side of an async copy
    bool has_gaps = false;  ///< it is a strided copy, which leaves some of the bytes alone
    StoredValue stored;
    /// Of an atomic that adds the positive constant `step`: the value that it returns.
    TermId ticket = no_term;
    std::int64_t step = 0;
    /// For equal parts of the bytes in an object that starts unset: whether the part was never set. A read's
    /// are free terms, and a write's are conditions. With none, a write sets all of its bytes.
    std::vector<TermId> unset;
    bool is_guardable = true;  ///< it is no async copy, and its pointer was not kept in memory
};

/// An index into an array or a vector.
struct Subscript {
    Site site;
    TermId index = no_term;  ///< 64-bit; absent for a constant that is outside
    std::int64_t length = 0;
};

/// A call that all work-items of a group must make together.
struct GroupCall {
    enum Kind { barrier, copy, wait };

    Site site;
    Kind kind = barrier;
    /// A barrier's flags; all of a copy's; the event that is waited for.
    std::vector<TermId> arguments;
    TermId event = no_term;  ///< a free term, 1 below a new copy's event. Its accesses have its order
};

/// A use of a value that may never have been set.
struct UnsetUse {
    Site site;
    std::string what;
    /// A compiler may take it that this never happens, and drop the tests that lead here: the value decides
    /// a branch or an address, or is all of a call's argument.
    bool is_exploitable = false;
    TermId from_variable = no_term;  ///< the value comes from a variable that was never set
    TermId from_memory = no_term;    ///< or from an array or local memory; see MemoryAccess::unset
    int origin = 0;                  ///< stands for that variable or read, which is reported once
};

/// An integer operation that C defines only for some operands.
struct PartialOperation {
    Site site;
    Rule rule = Rule::signed_overflow;
    TermId fails = no_term;  ///< the operands are others
    TermId result = no_term;
};

/// An access that is tested while the kernel runs: an index into one of the summary's lists.
struct RuntimeGuard {
    enum Kind { image_access, memory_access, subscript };

    Kind kind = image_access;
    int index = 0;
    auto operator<=>(const RuntimeGuard&) const = default;
};

/// Something that the analysis cannot reason about.
struct Unmodelled {
    Site site;
    std::string what;
    bool is_null_access = false;  ///< it is known to be a fault
};

/// A condition that the author sets on every launch.
struct Contract {
    Location where;
    std::string text;
    TermId holds = no_term;
};

/// All that the rules need to know of a kernel, for every launch.
struct Summary {
    Signature signature;
    Terms terms;
    std::vector<ImageAccess> image_accesses;
    std::vector<MemoryObject> objects;
    std::vector<MemoryAccess> memory_accesses;
    std::vector<Subscript> subscripts;
    std::vector<GroupCall> group_calls;
    std::vector<UnsetUse> unset_uses;
    std::vector<PartialOperation> partial_operations;
    std::vector<Flow> flows;  ///< by which the results of those get to an access
    /// The loads from fixed places of buffers that are only read. Those act as further arguments.
    std::vector<TermId> settings;
    std::vector<Site> loops;  ///< each is in its own loop, and is reached if that is entered
    std::vector<Unmodelled> unmodelled;
    std::vector<Site> sub_group_calls;  ///< which all work-items of a sub-group must make together
    /// From an offset in local memory to what is read there. A group agrees on that, or else has a race.
    std::vector<Flow> local_loads;
    std::vector<Contract> contracts;
    std::int64_t local_bytes = 0;  ///< that the kernel declares
    bool asks_range = false;       ///< it calls get_global_size or get_num_groups
    bool is_own = false;           ///< see Source
    bool is_lowered = false;
    std::vector<Diagnostic> faults;  ///< that do not depend on the launch, such as compile errors

    /// It is lowered or tuned: pixvet's own, with its own loops on buffers.
    bool is_optimised() const { return is_own && image_accesses.empty(); }
};

/// Calls `visit` with a reference to each id of a term that the summary holds outside its `terms`.
template <class Visit>
void for_each_term(Summary& summary, Visit visit) {
    const auto each = [&](auto&... ids) { (visit(ids), ...); };
    for (ImageAccess& access : summary.image_accesses)
        each(access.site.reach, access.sampler, access.coord[0], access.coord[1], access.coord[2]);
    for (MemoryObject& object : summary.objects) each(object.bytes);
    for (MemoryAccess& access : summary.memory_accesses) {
        each(access.site.reach, access.offset, access.bytes, access.ticket);
        for (TermId& key : access.stored.keys) each(key);
        for (TermId& part : access.unset) each(part);
    }
    for (Subscript& subscript : summary.subscripts) each(subscript.site.reach, subscript.index);
    for (GroupCall& call : summary.group_calls) {
        each(call.site.reach, call.event);
        for (TermId& argument : call.arguments) each(argument);
    }
    for (UnsetUse& use : summary.unset_uses) each(use.site.reach, use.from_variable, use.from_memory);
    for (PartialOperation& operation : summary.partial_operations)
        each(operation.site.reach, operation.fails, operation.result);
    for (Flow& flow : summary.flows) each(flow.from, flow.to);
    for (TermId& setting : summary.settings) each(setting);
    for (Site& loop : summary.loops) each(loop.reach);
    for (Unmodelled& part : summary.unmodelled) each(part.site.reach);
    for (Site& call : summary.sub_group_calls) each(call.reach);
    for (Flow& load : summary.local_loads) each(load.from, load.to);
    for (Contract& contract : summary.contracts) each(contract.holds);
}

}  // namespace pixvet
