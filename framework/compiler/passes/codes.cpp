// A float from 2^23 to 2^24 has an integer in its low bits, which saves a conversion. Those are slow on a
// GPU.

#include "compiler/passes/codes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

#include "compiler/passes/geometric.hpp"
#include "compiler/passes/ptx.hpp"

namespace pixvet::lower {
namespace {

constexpr float rounder = 0x1p23f;

float white(int bits) {
    return static_cast<float>((1 << bits) - 1);
}

/// A float that is `bias` more than a code value.
struct Biased {
    Value* value = nullptr;
    float bias = 0;
};

Value* rounded(Builder& build, const llvm::CallInst& encode) {
    Value* inside = build.CreateMinNum(build.CreateMaxNum(encode.getArgOperand(0), floating(build, 0)),
                                       floating(build, 1));
    return multiply_add(build, inside, floating(build, white(number(encode, 1))), floating(build, rounder));
}

/// The same code value, for a store of just that. A CPU then clamps as it narrows, in one instruction.
Value* saturated(Builder& build, const llvm::CallInst& encode) {
    const float most = white(number(encode, 1));
    Value* sum = multiply_add(build, build.CreateMaxNum(encode.getArgOperand(0), floating(build, 0)),
                              floating(build, most), floating(build, rounder));
    llvm::Type* word = build.getInt32Ty();
    Value* code = build.CreateSub(build.CreateBitCast(sum, word),
                                  build.getInt32(std::bit_cast<std::uint32_t>(rounder)));
    code = call_built_in(build, word, "max", {"int", "int"}, {code, build.getInt32(0)});
    return call_built_in(build, word, "min", {"int", "int"}, {code, build.getInt32(static_cast<int>(most))});
}

/// A byte that is shifted by a count that only the run knows stays where it is, and its factor makes up for
/// that exactly. Returns the byte as a float, and what it is to be multiplied by.
std::pair<Value*, Value*> unshifted(Builder& build, Value* code) {
    using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)
    Value* word = nullptr;
    Instruction* shift = nullptr;
    if (!match(code, m_And(m_LShr(m_Value(word), m_Instruction(shift)), m_SpecificInt(0xFF))) ||
        llvm::computeKnownBits(shift, shift->getModule()->getDataLayout()).getMaxValue().ugt(16))
        return {build.CreateSIToFP(code, build.getFloatTy()), floating(build, 1)};
    Value* byte = build.CreateAnd(word, build.CreateShl(build.getInt32(0xFF), shift));
    Value* scale = build.CreateShl(build.CreateSub(build.getInt32(127), shift), 23);
    return {build.CreateSIToFP(byte, build.getFloatTy()), build.CreateBitCast(scale, build.getFloatTy())};
}

Biased with_exponent(Builder& build, Value* code, bool has_ptx) {
    using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)
    Value* exponent = build.getInt32(std::bit_cast<std::uint32_t>(rounder));
    Value* word = nullptr;
    std::uint64_t shift = 0;
    std::uint64_t mask = 0;
    const bool is_picked =
        has_ptx && match(code, m_And(m_LShr(m_Value(word), m_ConstantInt(shift)), m_ConstantInt(mask))) &&
        shift % 8 == 0 && (mask == 0xFF || (mask == 0xFFFF && shift <= 16));
    const unsigned low = shift / 8;
    Value* bits = is_picked
                      ? pick_bytes(build, word, exponent, 0x7400 | (mask == 0xFF ? 4 : low + 1) << 4 | low)
                      : build.CreateOr(code, exponent);
    return {build.CreateBitCast(bits, build.getFloatTy()), rounder};
}

/// Both forms give 0 for black and 1 for white, and the same bits on a CPU as on a GPU.
Value* lowered_decode(Builder& build, const llvm::CallInst& decode, const Unit& unit) {
    const bool is_for_gpu = unit.is_for_gpu();
    Value* code = decode.getArgOperand(0);
    const llvm::CallInst* encode = as_call(code, marker::encode);
    Biased biased;
    Value* scale = floating(build, 1);
    if (encode != nullptr)
        biased = {rounded(build, *encode), rounder};
    else if (is_for_gpu)
        biased = with_exponent(build, code, unit.request().has_ptx);
    else
        std::tie(biased.value, scale) = unshifted(build, code);
    // A GPU's multiply_add rounds once, so its product is exact until the bias is gone.
    const auto times = [&](float factor) {
        if (is_for_gpu)
            return multiply_add(build, biased.value, floating(build, factor),
                                floating(build, -biased.bias * factor));
        Value* plain =
            biased.bias != 0 ? build.CreateFSub(biased.value, floating(build, biased.bias)) : biased.value;
        return build.CreateFMul(plain, build.CreateFMul(scale, floating(build, factor)));
    };
    const float most = white(number(decode, 1));
    if (number(decode, 2) == 0) return times(1 / most);
    // k / w is t + t / w, where t = k / (w + 1) is exact. That rounds correctly for each k of 8 or 16 bits.
    Value* part = times(1 / (most + 1));
    return multiply_add(build, part, floating(build, 1 / most), part);
}

/// Packing picks no byte beyond a channel's own.
bool is_picked_from(const llvm::Use& use) {
    const auto* made = llvm::dyn_cast<llvm::CallInst>(use.getUser());
    return made != nullptr && made->getCalledOperand()->getName().starts_with(ptx_prefix);
}

}  // namespace

void lower_code_conversions(const Unit& unit, Function& function) {
    for (llvm::CallInst* decode : calls_to(function, marker::decode)) {
        Builder build(decode);
        replace(*decode, lowered_decode(build, *decode, unit));
    }
    for (llvm::CallInst* encode : calls_to(function, marker::encode)) {
        using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)
        Builder build(encode);
        if (!unit.is_for_gpu() && encode->hasOneUse() && llvm::isa<llvm::TruncInst>(encode->user_back())) {
            replace(*encode, saturated(build, *encode));
            continue;
        }
        Value* bits = build.CreateBitCast(rounded(build, *encode), build.getInt32Ty());
        // The exponent is all in the top byte.
        encode->replaceUsesWithIf(bits, [&](const llvm::Use& use) {
            std::uint64_t shift = 0;
            return (match(use.getUser(), m_Shl(m_Specific(encode), m_ConstantInt(shift))) && shift >= 8) ||
                   llvm::isa<llvm::TruncInst>(use.getUser()) || is_picked_from(use);
        });
        replace(*encode, build.CreateAnd(bits, (1U << number(*encode, 1)) - 1));
    }
}

}  // namespace pixvet::lower
