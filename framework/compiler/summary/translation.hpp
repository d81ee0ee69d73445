#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>

#include "check/model/builder.hpp"
#include "compiler/frontend/facts.hpp"
#include "compiler/summary/data_flow.hpp"
#include "compiler/summary/numeric_builtins.hpp"
#include "compiler/summary/origins.hpp"
#include "compiler/summary/private_arrays.hpp"

namespace pixvet {

/// SPIR's number for the address space.
constexpr unsigned local_space = 3;

/// Turns the instructions of one kernel into terms, and notes its accesses. It is given them in an order in
/// which each comes after its operands; control flow is summarise()'s.
///
/// A pointer has two lanes: the number of its object, and an offset in bytes. Images and samplers are
/// pointers in the IR: their first lane is the port, or the sampler's bits. A value of any other type has no
/// lanes.
class Translation {
public:
    Translation(const llvm::Function& kernel, const SourceFacts& facts, Summary& summary);

    Builder& build() { return build_; }
    const Origins& origins() const { return origins_; }
    /// What follows is in `loop`, and runs if `reach`. That is `in_iteration`, once an iteration has begun.
    void move_to(LoopId loop, TermId reach, TermId in_iteration = no_term);
    PrivateArrays& arrays() { return arrays_; }

    Lanes lanes(const llvm::Value* value);
    void define(const llvm::Value* value, Lanes lanes) { values_[value] = std::move(lanes); }
    Lanes fresh(Op op, const llvm::Type* type);
    /// The first lane of a pointer that can only point into one object, else no_term.
    TermId sole_object(const llvm::Value* pointer);

    /// Any instruction but a phi or a return. Of a branch, it only notes the use of the condition.
    void translate(const llvm::Instruction& instruction);
    void unmodelled(const llvm::Instruction& at, std::string what);

    /// The present loop begins with `header`.
    void note_loop(const llvm::BasicBlock& header);

    void finish() { finish_summary(build_, flow_, summary_); }

private:
    static constexpr int no_object = -1;
    static constexpr int first_port = -2;  // and downwards

    struct Transfer {
        const llvm::Value* pointer = nullptr;
        bool writes = false;
        TermId bytes = no_term;
        std::uint64_t alignment = 1;
        TermId displacement = no_term;
        MemoryAccess::Kind kind = MemoryAccess::plain;
        Lanes value;  ///< that is loaded or stored, if it is numbers
        bool has_gaps = false;
    };

    // values.cpp
    static std::vector<Type> lane_types(const llvm::Type* type);
    Site site(const llvm::Instruction& at) const;
    Lanes constant(const llvm::Constant& value);
    Lanes operation(const llvm::User& user, unsigned opcode);
    Lanes vector_operation(const llvm::User& user, unsigned opcode);
    Lanes reinterpret(const Lanes& from, const llvm::Type* to);
    TermId widen(TermId value, Type type, bool is_signed);
    bool is_relaxed(const llvm::Instruction& instruction) const;
    TermId scalar_operation(const llvm::User& user, unsigned opcode, Type type, TermId a, TermId b);
    TermId compare(llvm::CmpInst::Predicate predicate, TermId a, TermId b);

    // undefined.cpp
    /// Each of the values goes to an output, if `counts`.
    void note_output(const llvm::Instruction& at, const Lanes& values, const std::string& what,
                     TermId counts = no_term);
    /// Each of the values decides a branch or an address.
    void note_decision(const llvm::Instruction& at, const Lanes& values, const std::string& what);
    void note_arguments(const llvm::CallBase& call, const std::string& callee);
    void note_flows(const Lanes& from, TermId to);
    void note_operation(const llvm::Instruction& instruction, Lanes& result);
    void note_built_in(const llvm::CallBase& call, const Callee& callee, const std::vector<Lanes>& arguments,
                       const Lanes& result);
    /// The unknown terms from `first` on are functions of the arguments.
    void note_results(TermId first, const std::vector<Lanes>& arguments);
    void note_partial(const llvm::Instruction& at, Rule rule, TermId fails, TermId result);

    // memory.cpp
    int object_of(const llvm::Value* base);
    Lanes pointer_to(int object);
    Lanes element_pointer(const llvm::User& user);
    TermId address_of(const Lanes& pointer);
    TermId compare_pointers(llvm::CmpInst::Predicate predicate, const Lanes& a, const Lanes& b);
    void access(const llvm::Instruction& at, const Transfer& transfer);
    Lanes load(const llvm::Value* pointer, const llvm::Type* type, TermId displacement);
    Lanes atomic(const llvm::CallBase& call, const std::string& name);
    bool translate_memory(const llvm::Instruction& instruction);
    TermId size(std::uint64_t bytes) { return build_.integer(static_cast<std::int64_t>(bytes), int64); }

    // calls.cpp
    Lanes call(const llvm::CallBase& call);
    std::optional<Lanes> work_item_call(const llvm::CallBase& call, const Callee& callee);
    TermId work_item_value(const std::string& name, int axis);
    std::optional<Lanes> image_call(const llvm::CallBase& call, const Callee& callee);
    Lanes image_transfer(const llvm::CallBase& call, const Callee& callee, int port);
    std::optional<Lanes> memory_call(const llvm::CallBase& call, const Callee& callee);
    Lanes vector_transfer(const llvm::CallBase& call, const std::string& name);

    // assembly.cpp
    Lanes assembly(const llvm::CallBase& call);

    // groups.cpp
    std::optional<Lanes> group_call(const llvm::CallBase& call, const Callee& callee);
    std::optional<Lanes> sub_group_call(const llvm::CallBase& call, const Callee& callee);
    Lanes async_copy(const llvm::CallBase& call, const Callee& callee);

    const llvm::DataLayout& layout_;
    const SourceFacts& facts_;
    Summary& summary_;
    Origins origins_;
    Builder build_;
    LoopId loop_ = no_loop;
    TermId reach_ = no_term;
    TermId in_iteration_ = no_term;
    PrivateArrays arrays_{build_, layout_};
    std::map<int, int> records_;  // by object: the struct parameter that it is
    int order_ = 0;
    DataFlow flow_;
    std::map<std::array<int, 7>, Lanes> pixels_;  // an image does not change, so equal reads are equal
    llvm::DenseMap<const llvm::Value*, Lanes> values_;
    llvm::DenseMap<const llvm::Value*, int> objects_;
    std::vector<int> tables_;                       // by object: the table that is its contents, or -1
    std::vector<bool> unchanging_;                  // by object
    llvm::DenseMap<TermId, TermId> reinterpreted_;  // a float's bits as an integer, and the reverse
};

}  // namespace pixvet
