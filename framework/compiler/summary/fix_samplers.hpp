#pragma once

namespace llvm {
class Function;
}

namespace pixvet {

/// Gives each read in a flattened kernel the fixed_sampler() of its own, if that is a constant.
void fix_samplers(llvm::Function& kernel);

}  // namespace pixvet
