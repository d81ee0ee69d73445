#pragma once

#include "check/summary.hpp"
#include "compiler/backend/writer.hpp"
#include "compiler/summary/origins.hpp"

namespace pixvet {

/// Writes a kernel with a test before each guarded access, and with the extra parameters that
/// compiler/client/guarded.hpp describes.
class GuardWriter : public Writer {
public:
    /// `summary` and `origins` are those of `kernel`. All must outlive this.
    GuardWriter(llvm::Function& kernel, const Summary& summary, const Origins& origins,
                const std::vector<RuntimeGuard>& guards);

protected:
    std::vector<std::string> parameters() override;
    void write_instruction(const llvm::Instruction& instruction) override;

private:
    struct Test {
        std::string fails;   ///< a condition
        std::string values;  ///< the three that are recorded
        bool is_of_alignment = false;
    };

    std::string extra_parameter(int parameter);
    std::string sampler_bits(Value sampler);
    std::vector<Test> image_tests(int index);
    std::vector<Test> memory_tests(int index);
    std::vector<Test> subscript_tests(int index);

    const Summary& summary_;
    const Origins& origins_;
    const std::vector<RuntimeGuard>& guards_;
    std::map<const llvm::Instruction*, std::vector<int>> guarded_;  // places in guards_
    bool may_return_ = true;                                        // no other work-item waits for this one
};

}  // namespace pixvet
