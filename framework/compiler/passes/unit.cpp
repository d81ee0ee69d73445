#include "compiler/passes/unit.hpp"

#include <fmt/format.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <pixvet/error.hpp>

#include "check/sampler_fix.hpp"
#include "compiler/backend/spelling.hpp"
#include "compiler/frontend/frontend.hpp"
#include "compiler/summary/define.hpp"
#include "compiler/summary/fix_samplers.hpp"
#include "compiler/summary/prepare.hpp"

namespace pixvet {

namespace detail {
const std::map<std::string, std::string>& lowering_kernels();
}  // namespace detail

namespace lower {
namespace {

/// Takes out what keeps the checker's faults in sight.
void undo_preparation(llvm::Module& module) {
    for (Function& function : module) {
        for (Instruction* instruction : all_in(function)) {
            if (auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction)) load->setVolatile(false);
            if (as_call(instruction, subscript_marker) != nullptr ||
                as_call(instruction, pin_marker) != nullptr ||
                llvm::isa<llvm::NoAliasScopeDeclInst>(instruction))
                instruction->eraseFromParent();
        }
    }
    llvm::StripDebugInfo(module);
}

}  // namespace

const std::string& kernel_text(const std::string& file) {
    return detail::lowering_kernels().at(file);
}

void give_up(const std::string& reason) {
    throw Unsupported(reason);
}

Unit::Unit(const LoweringRequest& request)
    : request_(request), module_(std::make_unique<llvm::Module>("lowered", context_)) {
    for (const KernelPart& part : request.parts)
        if (part.window_radius)
            import_window(part.source);
        else
            kernels_.push_back(&import(part.source, fmt::format("part{}", kernels_.size())));
    declare_parameters();
}

Function& Unit::import(const Source& source, const std::string& name) {
    SourceFacts facts;
    std::unique_ptr<llvm::Module> own = compile(source, context_, facts);
    const auto signature = std::ranges::find(facts.kernels, source.kernel, &Signature::name);
    if (own == nullptr || signature == facts.kernels.end())
        throw SystemError("a kernel that was proven does not compile");
    signatures_.push_back(*signature);
    prepare_module(*own);
    Function& kernel = flatten_kernel(*own, source.kernel);
    if (fixes_samplers(facts.resolved)) fix_samplers(kernel);
    define_behaviour(kernel);
    undo_preparation(*own);

    // The parts may use the same names.
    for (llvm::GlobalObject& object : own->global_objects()) {
        if (object.isDeclaration() || &object == &kernel) continue;
        object.setLinkage(llvm::GlobalValue::InternalLinkage);
        object.setComdat(nullptr);
    }
    kernel.setName("px." + name);
    kernel.setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (llvm::Linker::linkModules(*module_, std::move(own)))
        throw SystemError("LLVM could not link a kernel");
    return *module_->getFunction("px." + name);
}

void Unit::import_window(const Source& source) {
    SourceFacts facts;
    llvm::LLVMContext own;
    if (compile(source, own, facts) == nullptr)
        throw SystemError("a window that was proven does not compile");
    signatures_.push_back(facts.kernels.at(0));
    kernels_.push_back(nullptr);
}

Function& Unit::sampling_function(llvm::StringRef name) {
    if (module_->getFunction(name) == nullptr) {
        SourceFacts facts;
        std::unique_ptr<llvm::Module> own =
            compile({.name = "sampling.cl", .text = kernel_text("sampling.cl")}, context_, facts);
        if (own == nullptr) throw SystemError("sampling.cl: " + facts.errors.at(0).message);
        prepare_module(*own);
        undo_preparation(*own);
        if (llvm::Linker::linkModules(*module_, std::move(own)))
            throw SystemError("LLVM could not link sampling.cl");
    }
    return *module_->getFunction(name);
}

void Unit::declare(Parameter parameter, llvm::Type* type, bool is_size) {
    signature_.parameters.push_back(std::move(parameter));
    types_.push_back(type);
    sizes_.push_back(is_size);
}

void Unit::declare_parameters() {
    llvm::Type* word = llvm::Type::getInt32Ty(context_);
    const auto declare_word = [&](const std::string& name, bool is_signed = false) {
        declare({.name = name, .kind = Parameter::number, .type = {.is_signed = is_signed}}, word);
    };
    const auto declare_size = [&](const std::string& name) {
        declare({.name = name, .kind = Parameter::number, .type = {.lanes = 2}},
                llvm::FixedVectorType::get(word, 2), true);
    };
    const int parts = std::ssize(request_.parts);
    std::map<int, int> writers;  // by image
    for (int part = 0; part < parts; ++part) {
        declare_size(lowered_range(part));
        for (int i = 0; i < std::ssize(signatures_[part].parameters); ++i) {
            Parameter parameter = signatures_[part].parameters[i];
            const ArgumentFacts& facts = request_.parts[part].arguments.at(i);
            if (facts.image >= 0 && parameter.access != Access::read_only) writers[facts.image] = part;
            if (facts.image >= 0 || (parameter.kind != Parameter::buffer &&
                                     (parameter.kind != Parameter::number || facts.constant)))
                continue;
            parameter.name = lowered_argument(part, i, parameter);
            parameter.access = Access::read_only;
            llvm::Type* type = kernels_[part] != nullptr ? kernels_[part]->getArg(i)->getType()
                               : parameter.kind == Parameter::buffer
                                   ? llvm::PointerType::get(context_, constant_space)
                                   : word;
            declare(parameter, type, facts.is_size);
            if (parameter.kind == Parameter::buffer) declare_word(parameter.name + "_bytes");
        }
    }
    for (int image = 0; image < std::ssize(request_.images); ++image) {
        declare_size(lowered_image(image, "_size"));
        if (writers.contains(image) && writers[image] != parts - 1) continue;
        declare({.name = lowered_image(image),
                 .kind = Parameter::buffer,
                 .access = writers.contains(image) ? Access::read_write : Access::read_only},
                llvm::PointerType::get(context_, global_space));
        for (const char* suffix : {"_pitch", "_start", "_count"}) declare_word(lowered_image(image, suffix));
    }
    for (const int ring : request_.rings) {
        declare({.name = lowered_image(ring, "_reach"), .kind = Parameter::number, .type = {.lanes = 4}},
                llvm::FixedVectorType::get(word, 4));
        if (!is_for_gpu()) declare_word(lowered_image(ring, "_mask"));
        declare_word(lowered_image(ring, "_first"));
    }
    if (!request_.packed.empty()) declare_word(bgr_flag);
    if (request_.audits_clamps)
        declare({.name = clamp_record, .kind = Parameter::buffer, .access = Access::read_write},
                llvm::PointerType::get(context_, global_space));
    if (!is_for_gpu() || has_local_tiles())
        declare({.name = planes_parameter,
                 .kind = Parameter::buffer,
                 .access = Access::read_write,
                 .space = is_for_gpu() ? Space::local : Space::private_memory},
                llvm::PointerType::get(context_, is_for_gpu() ? local_space : private_space));
    if (!is_for_gpu()) declare_word(origin_parameter, true);
    if (has_local_tiles())
        declare({.name = origin_parameter, .kind = Parameter::number, .type = {.lanes = 2}},
                llvm::FixedVectorType::get(word, 2));
    declare_word("x", true);
    declare_word("y", true);
}

PixelFormat Unit::format(int image) const {
    if (plane(image) == nullptr) return request_.images.at(image);
    if (plane(image)->has_pixels) return format(*plane(image)->ring);
    return {ChannelOrder::r, plane(image)->has_bytes ? ChannelType::uint8 : ChannelType::uint32};
}

bool Unit::is_packed(int image) const {
    const Plane* own = plane(image);
    return llvm::is_contained(request_.packed, own != nullptr && own->has_pixels ? *own->ring : image);
}

int Unit::pixel_bytes(int image) const {
    const PixelLayout layout(format(image));
    return is_packed(image) ? 3 * layout.bits / 8 : layout.bytes();
}

LocalRows Unit::local_rows() const {
    int widest = 1;
    for (const int ring : request_.rings) widest = std::max(widest, pixel_bytes(ring));
    return LocalRows(widest);
}

Value* Unit::size_of(Function& function, int image) const {
    return argument(function,
                    lowered_image(plane(image) != nullptr ? plane(image)->ring.value() : image, "_size"));
}

const Plane* Unit::plane(int image) const {
    return image < std::ssize(request_.images) ? nullptr : &planes_.at(image - request_.images.size());
}

int Unit::add_plane(Plane plane) {
    plane.offset = plane.ring ? words_of_planes(plane.ring) : plane_words();
    planes_.push_back(plane);
    return image_count() - 1;
}

int Unit::words_of_planes(std::optional<int> ring) const {
    int words = 0;
    for (const Plane& plane : planes_) words += plane.ring == ring ? plane.words : 0;
    return words;
}

int Unit::plane_words() const {
    return (request_.rings.empty() ? 0 : ring_capacity * ring_pitch) + words_of_planes(std::nullopt);
}

Function& Unit::new_function(const std::string& name, bool returns_boolean) {
    llvm::Type* result = returns_boolean ? llvm::Type::getInt1Ty(context_) : llvm::Type::getVoidTy(context_);
    Function* function = Function::Create(llvm::FunctionType::get(result, types_, false),
                                          llvm::GlobalValue::ExternalLinkage, "px." + name, *module_);
    llvm::BasicBlock::Create(context_, "", function);
    return *function;
}

Value* Unit::argument(Function& function, const std::string& name) const {
    const Parameter* parameter = signature_.find(name);
    if (parameter == nullptr) throw std::logic_error("a lowered kernel has no parameter " + name);
    return function.getArg(parameter - signature_.parameters.data());
}

llvm::CallInst* call(Builder& build, llvm::Type* result, llvm::StringRef name,
                     llvm::ArrayRef<Value*> arguments) {
    llvm::SmallVector<llvm::Type*> types;
    for (const Value* argument : arguments) types.push_back(argument->getType());
    llvm::FunctionCallee callee = build.GetInsertBlock()->getModule()->getOrInsertFunction(
        name, llvm::FunctionType::get(result, types, false));
    auto* function = llvm::cast<Function>(callee.getCallee());
    function->setDoesNotThrow();
    function->setWillReturn();
    if (result->isVoidTy())
        function->setConvergent();  // or LLVM may copy a store into each arm of the branch before it
    else
        function->setDoesNotAccessMemory();
    return build.CreateCall(callee, arguments);
}

/// The writer takes a name that is not mangled as it is.
Value* call_built_in(Builder& build, llvm::Type* result, const std::string& name,
                     const std::vector<std::string>& types, llvm::ArrayRef<Value*> arguments) {
    return call(build, result, fmt::format("{}({})", name, fmt::join(types, ", ")), arguments);
}

std::string type_name(const llvm::Type* type, bool is_signed) {
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    const unsigned bits = type->getScalarSizeInBits();
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64) give_up("it uses integers of an odd width");
    return to_string(NumberType{{static_cast<std::uint8_t>(bits), type->isFPOrFPVectorTy()},
                                is_signed || type->isFPOrFPVectorTy(),
                                vector != nullptr ? static_cast<int>(vector->getNumElements()) : 1});
}

llvm::CallInst* as_call(Value* value, llvm::StringRef name) {
    auto* made = llvm::dyn_cast<llvm::CallInst>(value);
    return made != nullptr && made->getCalledOperand()->getName() == name ? made : nullptr;
}

std::vector<llvm::CallInst*> calls_to(Function& function, llvm::StringRef name) {
    std::vector<llvm::CallInst*> calls = all_in<llvm::CallInst>(function);
    std::erase_if(calls, [&](llvm::CallInst* made) { return as_call(made, name) == nullptr; });
    return calls;
}

int number(const llvm::CallInst& call, unsigned argument) {
    return static_cast<int>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(argument))->getZExtValue());
}

void replace(Instruction& instruction, Value* value) {
    if (value != nullptr) instruction.replaceAllUsesWith(value);
    instruction.eraseFromParent();
}

void store_own_pixel(Builder& build, int image, llvm::ArrayRef<Value*> channels) {
    Function& function = *build.GetInsertBlock()->getParent();
    std::vector<Value*> arguments{build.getInt32(image), x_of(function), y_of(function), build.getTrue()};
    llvm::append_range(arguments, channels);
    arguments.resize(marker::first_channel + 4, build.getInt32(0));
    call(build, build.getVoidTy(), marker::store, arguments);
}

llvm::CallInst* call_pixel(Builder& build, Function& pixel, Value* x, Value* y) {
    llvm::SmallVector<Value*> arguments(
        llvm::make_pointer_range(build.GetInsertBlock()->getParent()->args()));
    arguments.end()[-2] = x;
    arguments.end()[-1] = y;
    return build.CreateCall(&pixel, arguments);
}

void inline_call(llvm::CallInst& call) {
    llvm::InlineFunctionInfo inlined;
    if (!llvm::InlineFunction(call, inlined, false, nullptr, false).isSuccess())
        give_up("LLVM could not inline it");
}

llvm::ReturnInst& exit_of(Function& function) {
    const std::vector<llvm::ReturnInst*> exits = all_in<llvm::ReturnInst>(function);
    if (exits.size() != 1) give_up("it never returns");
    return *exits[0];
}

}  // namespace lower
}  // namespace pixvet
