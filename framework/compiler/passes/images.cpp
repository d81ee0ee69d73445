#include "compiler/passes/images.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

#include "check/launch.hpp"
#include "compiler/passes/built_in_table.hpp"
#include "compiler/passes/built_ins.hpp"
#include "compiler/passes/geometric.hpp"
#include "support/text.hpp"

namespace pixvet::lower {
namespace {

constexpr llvm::StringLiteral sampler_maker = "__translate_sampler_initializer";

/// An image's place in the request, or a sampler's bits.
int number_of_handle(Value* handle) {
    const auto* made = llvm::dyn_cast<llvm::CallInst>(handle);
    if (made == nullptr || made->arg_size() != 1 || !llvm::isa<llvm::ConstantInt>(made->getArgOperand(0)))
        give_up("it chooses between images or between samplers");
    return number(*made, 0);
}

/// The value of a channel that a format lacks.
Value* absent_channel(Builder& build, PixelFormat format, bool is_alpha) {
    llvm::Type* float_type = build.getFloatTy();
    return texel_of(format.type) == Texel::floating
               ? llvm::ConstantFP::get(float_type, is_alpha ? 1 : 0)
               : build.CreateBitCast(build.getInt32(is_alpha ? 1 : 0), float_type);
}

Value* decoded(Builder& build, PixelFormat format, Value* bits) {
    const int count = PixelLayout(format).bits;
    if (texel_of(format.type) == Texel::floating && count < 32)
        return call(build, build.getFloatTy(), marker::decode,
                    {bits, build.getInt32(count), build.getFalse()});
    if (texel_of(format.type) == Texel::signed_integer)
        bits = build.CreateAShr(build.CreateShl(bits, 32 - count), 32 - count);
    return build.CreateBitCast(bits, build.getFloatTy());
}

/// Integers saturate.
Value* encoded(Builder& build, PixelFormat format, Value* value) {
    const int count = PixelLayout(format).bits;
    if (count == 32) return build.CreateBitCast(value, build.getInt32Ty());
    if (texel_of(format.type) == Texel::floating)
        return call(build, build.getInt32Ty(), marker::encode, {value, build.getInt32(count)});
    const auto limit = [&](llvm::CmpInst::Predicate beyond, int bound) {
        Value* end = build.getInt32(bound);
        value = build.CreateSelect(build.CreateICmp(beyond, value, end), end, value);
    };
    if (texel_of(format.type) == Texel::unsigned_integer) {
        limit(llvm::CmpInst::ICMP_UGT, (1 << count) - 1);
        return value;
    }
    limit(llvm::CmpInst::ICMP_SGT, (1 << (count - 1)) - 1);
    limit(llvm::CmpInst::ICMP_SLT, -(1 << (count - 1)));
    return build.CreateAnd(value, (1 << count) - 1);
}

Value* stored_texel(Builder& build, int image, PixelFormat format, Value* place) {
    const Lanes at = lanes_of(build, place);
    Lanes texel;
    for (int channel = 0; channel < 4; ++channel)
        texel.push_back(channel >= PixelLayout(format).channels
                            ? absent_channel(build, format, channel == 3)
                            : decoded(build, format,
                                      call(build, build.getInt32Ty(), marker::load,
                                           {build.getInt32(image), at[0], at[1], build.getInt32(channel)})));
    return joined(build, texel);
}

/// Inlines a call of sampling.cl, with the calls that it makes. All are about this one image.
void inline_sampling(Function& function, llvm::CallInst& outermost, int image, PixelFormat format) {
    inline_call(outermost);
    for (bool found = true; found;) {
        found = false;
        for (llvm::CallInst* inner : all_in<llvm::CallInst>(function)) {
            const Function* callee = inner->getCalledFunction();
            Builder build(inner);
            if (as_call(inner, "stored_texel") != nullptr) {
                replace(*inner, stored_texel(build, image, format, inner->getArgOperand(1)));
            } else if (callee != nullptr && !callee->isDeclaration()) {
                inline_call(*inner);
                found = true;
            }
        }
    }
}

class ImageCalls {
public:
    ImageCalls(Unit& unit, Function& function) : unit_(unit), function_(function) {}

    bool inline_all() {
        for (llvm::CallInst* made : all_in<llvm::CallInst>(function_)) {
            if (made->isInlineAsm()) give_up("it has inline assembly");
            if (made->getCalledFunction() == nullptr || !made->getCalledFunction()->isDeclaration())
                give_up("it has a call that cannot be inlined");
        }
        for (llvm::CallInst* made : all_in<llvm::CallInst>(function_)) {
            const std::optional<BuiltIn> built_in = built_in_of(*made);
            if (built_in && built_in->name.find("_image") != std::string::npos)
                inline_one(*made, built_in->name);
        }
        for (llvm::CallInst* sampler : calls_to(function_, sampler_maker))
            replace(*sampler, llvm::PoisonValue::get(sampler->getType()));
        return interpolates_;
    }

private:
    void inline_one(llvm::CallInst& made, const std::string& name) {
        const int image = number_of_handle(made.getArgOperand(0));
        const PixelFormat format = unit_.request().images.at(image);
        Value* size = unit_.argument(function_, lowered_image(image, "_size"));
        Builder build(&made);
        if (name == "get_image_dim") return replace(made, size);
        if (name == "get_image_width") return replace(made, build.CreateExtractElement(size, 0UL));
        if (name == "get_image_height") return replace(made, build.CreateExtractElement(size, 1));
        if (name == "get_image_channel_order")
            return replace(made, build.getInt32(static_cast<int>(format.order)));
        if (name == "get_image_channel_data_type")
            return replace(made, build.getInt32(static_cast<int>(format.type)));
        if (name.starts_with("get_") || name.ends_with('h') || made.arg_size() > 3)
            give_up(fmt::format("it calls {}", name));
        if (name.starts_with("read_")) return read(made, image, format, size);

        const Lanes at = lanes_of(build, made.getArgOperand(1));
        const Lanes texel = lanes_of(build, made.getArgOperand(2));
        Lanes arguments{build.getInt32(image), at[0], at[1], build.getTrue()};
        for (int channel = 0; channel < 4; ++channel)
            arguments.push_back(channel < PixelLayout(format).channels
                                    ? encoded(build, format, texel[channel])
                                    : build.getInt32(0));
        call(build, build.getVoidTy(), marker::store, arguments);
        made.eraseFromParent();
    }

    void read(llvm::CallInst& made, int image, PixelFormat format, Value* size) {
        Builder build(&made);
        const int sampler = made.arg_size() == 3 ? number_of_handle(made.getArgOperand(1)) : 0;
        Value* place = made.getArgOperand(made.arg_size() - 1);
        const bool is_float = place->getType()->isFPOrFPVectorTy();
        interpolates_ = interpolates_ || (is_float && (sampler & sampler_flag::linear) != 0);
        Lanes border(4, absent_channel(build, format, false));
        border[3] = absent_channel(build, format, PixelLayout(format).channels == 1);
        Function& sampling = unit_.sampling_function(is_float ? "read_at_floats" : "read_at_integers");
        llvm::CallInst* texel = build.CreateCall(
            &sampling, {build.getInt32(image), size, build.getInt32(sampler), joined(build, border), place});
        texel->setCallingConv(sampling.getCallingConv());
        replace(made, build.CreateBitCast(texel, made.getType()));
        inline_sampling(function_, *texel, image, format);
    }

    Unit& unit_;
    Function& function_;
    bool interpolates_ = false;
};

bool is_continuous(Instruction& instruction) {
    if (as_call(&instruction, marker::encode) != nullptr) return true;
    if (!instruction.getType()->isFloatingPointTy() || instruction.getOpcode() == Instruction::FRem)
        return false;
    const LaneFunction* function = lane_function(instruction);
    return !llvm::isa<llvm::CallInst>(instruction) || (function != nullptr && function->is_continuous);
}

}  // namespace

bool inline_image_calls(Unit& unit, Function& function) {
    return ImageCalls(unit, function).inline_all();
}

void choose_decoding(Function& function) {
    const std::vector<llvm::CallInst*> decodings = calls_to(function, marker::decode);
    llvm::SetVector<Instruction*> reached(decodings.begin(), decodings.end());
    for (std::size_t i = 0; i < reached.size(); ++i) {
        if (as_call(reached[i], marker::encode) != nullptr) continue;
        for (llvm::User* user : reached[i]->users()) {
            if (!reached.insert(llvm::cast<Instruction>(user)) || is_continuous(*reached.back())) continue;
            for (llvm::CallInst* decoding : decodings)
                decoding->setArgOperand(2, llvm::ConstantInt::getTrue(function.getContext()));
            return;
        }
    }
}

}  // namespace pixvet::lower
