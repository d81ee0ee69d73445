#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/client/lowering.hpp"

// Lowering works on pixel functions. One does the job of the work-item (x, y), in scalars. All take the
// lowered kernel's parameters, and then x and y. Calls of markers stand for what is lowered last.

namespace pixvet::lower {

using Builder = llvm::IRBuilder<>;
using llvm::Function;
using llvm::Instruction;
using llvm::Value;

/// The files of compiler/passes/kernels.
const std::string& kernel_text(const std::string& file);

/// Throws Unsupported.
[[noreturn]] void give_up(const std::string& reason);

namespace marker {
/// i32 (image, x, y, channel): the bits of a stored channel. Those of the next pixel follow, for a pair.
constexpr llvm::StringLiteral load = "px.load";
/// void (image, x, y, i1 whether, bits of each channel).
constexpr llvm::StringLiteral store = "px.store";
constexpr unsigned first_channel = 4;  ///< among those arguments
/// float (bits of a channel, their count, i1 whether it must be correctly rounded).
constexpr llvm::StringLiteral decode = "px.decode";
/// i32 (float, count of bits).
constexpr llvm::StringLiteral encode = "px.encode";
/// i32 (value, number): the value, which is taken to lie well inside the image. 0 and 1 are x and y.
constexpr llvm::StringLiteral position = "px.position";
/// void (i1): unless this is true, the results are wrong. It comes before the stores.
constexpr llvm::StringLiteral require = "px.require";
/// void (i1): unless this is true, a buffer is too small for a block. It comes before the loads.
constexpr llvm::StringLiteral fits = "px.fits";
/// void (i1): unless this is true, a clamp has moved a live access. See audit.hpp.
constexpr llvm::StringLiteral audit = "px.audit";
/// i1 (i1): whether that is true for any work-item of the block.
constexpr llvm::StringLiteral any = "px.any";
/// void (pointer): what it points to will soon be needed.
constexpr llvm::StringLiteral prefetch = "px.prefetch";
}  // namespace marker

/// On a CPU, a pixel function also takes these: the work-item's private array, and the left of its tile. With
/// local tiles they are the work-group's array, and an int2 for the corner.
constexpr const char* planes_parameter = "planes";
constexpr const char* origin_parameter = "origin";

/// Words in that array, which markers load and store as an image of one channel. It holds a ring's channel,
/// whose rows take turns and whose columns move with the tile, or else a table, which is one row.
struct Plane {
    std::optional<int> ring;  ///< its image
    int words = ring_pitch;   ///< of a row
    int offset = 0;           ///< within a row of its ring, or else within the array
    bool has_pixels = false;  ///< a window's ring or a local tile, whose rows are in its image's format
    bool has_bytes = false;   ///< a table's entries are bytes, in the first quarter of its words
};

/// The module of one request.
class Unit {
public:
    /// Compiles the parts.
    explicit Unit(const LoweringRequest& request);

    const LoweringRequest& request() const { return request_; }
    llvm::Module& module() { return *module_; }
    /// Of a pixel function.
    const Signature& signature() const { return signature_; }
    bool is_for_gpu() const { return request_.vector_lanes == 0; }
    bool has_local_tiles() const { return is_for_gpu() && !request_.rings.empty(); }
    LocalRows local_rows() const;

    /// A part's kernel, with its helpers inlined, and its signature. A window has only the second.
    Function& kernel(int part) const { return *kernels_.at(part); }
    const Signature& signature(int part) const { return signatures_.at(part); }

    /// The images are the request's, and then the planes.
    PixelFormat format(int image) const;
    bool is_packed(int image) const;
    int pixel_bytes(int image) const;
    bool is_table(int image) const { return plane(image) != nullptr && !plane(image)->ring; }
    /// Whether it is a table that fits a few registers, from which a vector picks its lanes.
    bool is_permuted(int image) const {
        return request_.has_permutes && plane(image) != nullptr && plane(image)->has_bytes;
    }
    Value* size_of(Function& function, int image) const;
    /// Null for one of the request's.
    const Plane* plane(int image) const;
    /// Gives it an offset, and returns its number.
    int add_plane(Plane plane);
    int image_count() const { return static_cast<int>(request_.images.size() + planes_.size()); }
    /// Drops the planes from that number on.
    void keep_images(int count) { planes_.resize(count - request_.images.size()); }
    /// Of a ring, or with nothing of the tables.
    int words_of_planes(std::optional<int> ring) const;
    /// Of the whole array.
    int plane_words() const;

    /// With an entry block that is empty.
    Function& new_function(const std::string& name, bool returns_boolean = false);
    Value* argument(Function& function, const std::string& name) const;
    /// Whether each lane of this argument is from 1 to longest_lowered_side.
    bool is_size(const llvm::Argument& argument) const { return sizes_.at(argument.getArgNo()); }
    /// Links the functions of kernels/sampling.cl, and returns one.
    Function& sampling_function(llvm::StringRef name);

private:
    Function& import(const Source& source, const std::string& name);
    void import_window(const Source& source);
    void declare(Parameter parameter, llvm::Type* type, bool is_size = false);
    void declare_parameters();

    const LoweringRequest& request_;
    llvm::LLVMContext context_;
    std::unique_ptr<llvm::Module> module_;
    std::vector<Function*> kernels_;
    std::vector<Signature> signatures_;
    Signature signature_;
    std::vector<llvm::Type*> types_;
    std::vector<bool> sizes_;
    std::vector<Plane> planes_;
};

inline llvm::Argument* x_of(Function& function) {
    return function.getArg(function.arg_size() - 2);
}
inline llvm::Argument* y_of(Function& function) {
    return function.getArg(function.arg_size() - 1);
}

/// Calls a function that has no body. One that gives a value has no other effect.
llvm::CallInst* call(Builder& build, llvm::Type* result, llvm::StringRef name,
                     llvm::ArrayRef<Value*> arguments);

/// Calls the overload of an OpenCL built-in that has these types, such as "uint" or "float16".
Value* call_built_in(Builder& build, llvm::Type* result, const std::string& name,
                     const std::vector<std::string>& types, llvm::ArrayRef<Value*> arguments);

/// Such as "uint16" for an i32 in 16 lanes.
std::string type_name(const llvm::Type* type, bool is_signed = false);

/// Null unless the value is a call of that function.
llvm::CallInst* as_call(Value* value, llvm::StringRef name);
std::vector<llvm::CallInst*> calls_to(Function& function, llvm::StringRef name);
int number(const llvm::CallInst& call, unsigned argument);

/// A list, so that the function may change meanwhile.
template <class T = Instruction>
std::vector<T*> all_in(Function& function) {
    std::vector<T*> found;
    for (Instruction& instruction : llvm::instructions(function))
        if (auto* match = llvm::dyn_cast<T>(&instruction)) found.push_back(match);
    return found;
}

/// Erases the instruction. `value` is null if it has no uses.
void replace(Instruction& instruction, Value* value);

/// Adds a store at (x, y) of the builder's function.
void store_own_pixel(Builder& build, int image, llvm::ArrayRef<Value*> channels);

/// Calls the pixel function for (x, y), with the caller's other arguments.
llvm::CallInst* call_pixel(Builder& build, Function& pixel, Value* x, Value* y);
void inline_call(llvm::CallInst& call);

/// The function's one return.
llvm::ReturnInst& exit_of(Function& function);

}  // namespace pixvet::lower
