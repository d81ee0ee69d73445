#include "compiler/passes/lower.hpp"

#include <llvm/IR/Verifier.h>

#include <pixvet/error.hpp>

#include "compiler/passes/audit.hpp"
#include "compiler/passes/block.hpp"
#include "compiler/passes/memory.hpp"
#include "compiler/passes/text.hpp"

namespace pixvet {
namespace {

void require_sound(const llvm::Function& function) {
    std::string faults;
    llvm::raw_string_ostream stream(faults);
    if (llvm::verifyFunction(function, &stream)) throw SystemError("lowering made unsound code: " + faults);
}

}  // namespace

Lowered lower_kernel(const LoweringRequest& request) {
    try {
        Lowered lowered;
        lower::Unit unit(request);
        const lower::PixelFunction pixel = lower::make_pixel_function(unit);
        llvm::Function& block = lower::make_block(unit, pixel, lowered);
        lower::clamp_accesses(unit, *pixel.function);
        lower::audit_loads(unit, *pixel.function);
        lower::lower_markers(unit, *pixel.function);
        require_sound(block);
        require_sound(*pixel.function);
        lowered.text = lower::write_program(unit, lowered_name(request), *pixel.function, block, lowered);
        return lowered;
    } catch (const Unsupported& error) {
        return {.obstacle = error.what()};
    }
}

}  // namespace pixvet
