#pragma once

#include <utility>

#include "compiler/backend/writer.hpp"

namespace pixvet {

/// Writes what `Base` would, which is Writer or GuardWriter, for a part of the range and a region of each
/// picture. The kernel's ids, sizes and coordinates stay those of the whole; compiler/client/guarded.hpp has
/// the extra parameters. A region reaches each edge of its image that a read does, so samplers still work.
template <class Base>
class ShiftWriter : public Base {
public:
    /// `scales_coordinates` is as in a RewriteRequest. The rest is for the base.
    template <class... Arguments>
    explicit ShiftWriter(bool scales_coordinates, Arguments&&... arguments)
        : Base(std::forward<Arguments>(arguments)...), scales_coordinates_(scales_coordinates) {}

private:
    std::vector<std::string> parameters() override;
    void write_instruction(const llvm::Instruction& instruction) override;
    std::string image_call(const llvm::CallBase& call, const BuiltIn& function) override;

    std::string region(unsigned parameter);

    bool scales_coordinates_;
};

}  // namespace pixvet
