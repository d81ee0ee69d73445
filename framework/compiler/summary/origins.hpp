#pragma once

#include <vector>

namespace llvm {
class Instruction;
class Value;
}  // namespace llvm

namespace pixvet {

/// Where in the IR a summary's accesses are. Each list runs parallel to the Summary's of that name.
struct Origins {
    struct Memory {
        const llvm::Instruction* at = nullptr;
        const llvm::Value* pointer = nullptr;  ///< one of its operands
        const llvm::Value* object = nullptr;   ///< the argument, variable or global that is accessed
    };

    std::vector<const llvm::Instruction*> image_accesses;
    std::vector<Memory> memory_accesses;
    std::vector<const llvm::Instruction*> subscripts;
};

}  // namespace pixvet
