#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/backend/listing.hpp"
#include "compiler/backend/spelling.hpp"

namespace llvm {
class CallBase;
class CmpInst;
class Constant;
class DataLayout;
class Function;
class Instruction;
class MemIntrinsic;
class Module;
class Type;
class Value;
}  // namespace llvm

namespace pixvet {

/// Call before prepare_module(), which makes every load look volatile.
void mark_volatile_loads(llvm::Module& module);

/// Writes a kernel that define_behaviour() has had as OpenCL C 1.2, for a little-endian device.
///
/// Each SSA value is a variable, and each block a label. Integers are unsigned, so that they wrap, and get a
/// sign where an operation needs one. A vector of i1 is one bool a lane. A pointer is the start of its object
/// and an offset in bytes, as for the checker, so a pointer that strays is no fault until it is used. Images
/// and samplers cannot be variables, and go by the name of their one origin.
///
/// A subclass changes what is written by overriding the virtual functions.
class Writer {
public:
    /// The names that it makes up begin with `prefix`.
    Writer(llvm::Function& kernel, const Signature& signature, const std::string& prefix = "px");
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    virtual ~Writer() = default;

    /// Call once. Throws InputError, naming the construct and its line, for what it cannot write.
    /// For `zeroes_local_memory`, see a RewriteRequest.
    std::string write(bool zeroes_local_memory = false);

protected:
    using Value = const llvm::Value*;

    struct Address {
        std::string base;  ///< a pointer to uchar, or "0"
        std::string offset = "0";
        unsigned space = private_space;

        Address plus(const std::string& bytes) const;
        /// As a pointer to `type`.
        std::string to(std::string_view type) const;
    };

    /// All of the function before its body.
    virtual std::string head();
    /// The declaration of each parameter of the kernel.
    virtual std::vector<std::string> parameters();
    /// Any instruction but a phi or a terminator.
    virtual void write_instruction(const llvm::Instruction& instruction);
    /// The expression for a built-in whose first argument is an image: a read, a write or a query.
    virtual std::string image_call(const llvm::CallBase& call, const BuiltIn& function);

    // kernel.cpp
    std::string parameter_name(unsigned index) const;

    // values.cpp
    /// Of a number or a vector. An integer of an odd width is held in the next wider type.
    static std::string c_type(const llvm::Type* type, bool is_signed = false);
    static unsigned lanes_of(const llvm::Type* type);
    /// An expression that binds as tightly as a cast, for any value but a pointer.
    std::string text(Value value);
    /// A scalar is the same in each lane.
    std::string lane(Value value, unsigned index);
    std::string signed_lane(Value value, unsigned index);
    std::string zero(const llvm::Type* type);
    void assign(Value value, const std::string& expression);
    /// The parameter that an image or a sampler is, or the call that makes a constant sampler.
    Value handle_origin(Value value);
    std::string constant_sampler(std::uint64_t bits);

    // arithmetic.cpp
    /// `predicate` is one of llvm::CmpInst's.
    static std::string compared(unsigned predicate, const std::string& a, const std::string& b);

    // memory.cpp
    Address address(Value pointer);

    // calls.cpp
    /// `replaced` has the text of some arguments, by their places, in the types that the built-in takes.
    std::string built_in_call(const llvm::CallBase& call, const BuiltIn& function,
                              const std::map<unsigned, std::string>& replaced = {});
    /// Whether all work-items of a group must get to this.
    static bool is_group_call(const llvm::Instruction& instruction);

    const Signature& signature() const { return signature_; }
    Listing& listing() { return listing_; }
    /// A statement of PTX that computes the call's word, %0, from those of its arguments.
    void write_ptx(const llvm::CallBase& call, const std::string& statement);

private:
    enum class Kind { number, pointer, event, handle };
    class Flow;
    struct LocalArray {
        std::string name;
        std::uint64_t word = 0;
        std::uint64_t count = 0;
    };

    // kernel.cpp
    std::string parameter(unsigned index);
    void enable_extensions();

    // flow.cpp
    void write_body();

    // values.cpp
    void find_events();
    /// What a value may be derived from, through casts, offsets and choices.
    static std::vector<Value> origins(Value value);
    Kind kind(Value value) const;
    static Value settled(Value value);
    std::string name(Value value);
    std::string variable(Value value, const std::string& type, std::string_view suffix = "");
    std::string constant(const llvm::Constant& value);
    std::string handle(Value value);
    /// What to assign to each variable of `choice`, a phi or a select, to give it `value`.
    std::vector<std::string> pieces(Value choice, Value value);

    // arithmetic.cpp
    void write_arithmetic(const llvm::Instruction& instruction);
    std::string expression(const llvm::Instruction& instruction);
    std::string lane_expression(const llvm::Instruction& instruction, unsigned index);
    std::string binary(const llvm::Instruction& instruction, unsigned index);
    std::string conversion(const llvm::Instruction& instruction, unsigned index);
    std::string comparison(const llvm::CmpInst& compare, unsigned index);
    /// Cuts an integer expression to the width of `type`.
    static std::string narrowed(const std::string& expression, const llvm::Type* type);

    // memory.cpp
    bool write_memory(const llvm::Instruction& instruction);
    Address chosen_address(Value choice);
    std::string element_offset(Value element);
    std::string accessed_type(std::string_view type, bool is_volatile);
    std::string read(const llvm::Type* type, const Address& from, std::uint64_t alignment, bool is_volatile);
    void write_lanes(Value value, const Address& to, std::uint64_t alignment, bool is_volatile);
    void write_block_transfer(const llvm::MemIntrinsic& transfer);

    // objects.cpp
    Address object(Value base);
    /// The copy that gives a private array the constants which it then keeps, if there is one.
    static const llvm::MemIntrinsic* sole_initialiser(Value variable);
    std::string local_bytes_parameter(unsigned index) const;
    /// Has the work-items of a group clear its local memory before all else. Call after the body.
    void write_zeroing();

    // calls.cpp
    void write_assembly(const llvm::CallBase& call);
    void write_call(const llvm::CallBase& call);
    std::string printf_call(const llvm::CallBase& call);
    void write_wait(const std::string& event);

    llvm::Function& kernel_;
    const llvm::DataLayout& layout_;
    const Signature& signature_;
    bool zeroes_local_memory_ = false;
    Listing listing_;
    std::map<Value, std::string> names_;
    std::map<Value, Address> addresses_;
    std::vector<LocalArray> local_arrays_;
    std::set<Value> events_;  // LLVM 16 gives them the type of a pointer
};

}  // namespace pixvet
