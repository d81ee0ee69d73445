#include "compiler/backend/shift_writer.hpp"

#include <fmt/core.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

#include "check/launch.hpp"
#include "compiler/backend/guard_writer.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

/// The built-ins whose results differ for a part of the range, and what they give for the whole.
const std::map<llvm::StringRef, std::string_view> whole_range_functions{
    {"_Z13get_global_idj", "get_global_id(axis) + (axis == 0 ? range.x : axis == 1 ? range.y : 0)"},
    {"_Z12get_group_idj",
     "get_group_id(axis) + (axis == 0 ? range.x : axis == 1 ? range.y : 0) / get_local_size(axis)"},
    {"_Z15get_global_sizej", "axis == 0 ? range.z : axis == 1 ? range.w : 1"},
    {"_Z14get_num_groupsj", "(axis == 0 ? range.z : axis == 1 ? range.w : 1) / get_local_size(axis)"}};

}  // namespace

template <class Base>
std::string ShiftWriter<Base>::region(unsigned parameter) {
    return this->listing().name(fmt::format("region{}", parameter));
}

template <class Base>
std::vector<std::string> ShiftWriter<Base>::parameters() {
    std::vector<std::string> all = Base::parameters();
    all.push_back("int4 " + this->listing().name("range"));
    for (unsigned i = 0; i < this->signature().parameters.size(); ++i) {
        const Parameter& parameter = this->signature().parameters[i];
        if (parameter.kind == Parameter::image) all.push_back("int4 " + region(i));
        if (parameter.kind != Parameter::buffer || parameter.space != Space::global) continue;
        all.push_back("long " + region(i));
        this->listing().line(fmt::format("{0} = (global void*)((global uchar*){0} - {1});",
                                         this->parameter_name(i), region(i)));
    }
    return all;
}

template <class Base>
void ShiftWriter<Base>::write_instruction(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const auto known = whole_range_functions.find(call != nullptr ? call->getCalledOperand()->getName() : "");
    if (call == nullptr || known == whole_range_functions.end()) return Base::write_instruction(instruction);
    Listing& listing = this->listing();
    const std::string function = listing.name("whole" + known->first.str());
    listing.define(
        fmt::format("static ulong {}(uint axis, int4 range) {{ return {}; }}", function, known->second));
    this->assign(
        call, fmt::format("{}({}, {})", function, this->text(call->getArgOperand(0)), listing.name("range")));
}

template <class Base>
std::string ShiftWriter<Base>::image_call(const llvm::CallBase& call, const BuiltIn& function) {
    const unsigned port = llvm::cast<llvm::Argument>(this->handle_origin(call.getArgOperand(0)))->getArgNo();
    if (this->signature().parameters[port].kind != Parameter::image) unwritable("an image that is not 2D");
    const std::string place = region(port);
    if (function.name == "get_image_width") return fmt::format("as_uint({}.z)", place);
    if (function.name == "get_image_height") return fmt::format("as_uint({}.w)", place);
    if (function.name == "get_image_dim") return fmt::format("as_uint2({}.zw)", place);
    if (function.name.starts_with("get_")) return this->built_in_call(call, function);

    const bool has_sampler = function.name.starts_with("read_") && call.arg_size() > 2;
    const unsigned at = has_sampler ? 2 : 1;
    std::string coord = this->text(call.getArgOperand(at));
    if (!call.getArgOperand(at)->getType()->isFPOrFPVectorTy())
        return this->built_in_call(call, function,
                                   {{at, fmt::format("as_int2({} - as_uint2({}.xy))", coord, place)}});

    std::map<unsigned, std::string> replaced;
    if (const auto* made = llvm::dyn_cast<llvm::CallBase>(this->handle_origin(call.getArgOperand(1)))) {
        const std::uint64_t bits = llvm::cast<llvm::ConstantInt>(made->getArgOperand(0))->getZExtValue();
        if (scales_coordinates_ && (bits & sampler_flag::normalized) != 0 &&
            is_any_of(bits & sampler_flag::address, Sampler::none, Sampler::clamp_to_edge, Sampler::clamp)) {
            const std::string scale = this->listing().name("scale");
            this->listing().define(fmt::format(
                "static float2 {}(float2 coord, int2 size) {{ return coord * convert_float2(size); }}",
                scale));
            coord = fmt::format("{}({}, {}.zw)", scale, coord, place);
            replaced[1] = this->constant_sampler(bits - sampler_flag::normalized);
        }
    }
    // This is exact, since the corner is a whole number from 0 to the coordinate. A compiler would fuse a
    // plain subtraction with a product in the coordinate, and so round that differently.
    const std::string shift = this->listing().name("shift");
    this->listing().define(
        fmt::format("static float2 {}(float2 coord, int2 corner) {{ return fma(convert_float2(corner) * 2, "
                    "(float2)-0.5f, coord); }}",
                    shift));
    replaced[at] = fmt::format("{}({}, {}.xy)", shift, coord, place);
    return this->built_in_call(call, function, replaced);
}

template class ShiftWriter<Writer>;
template class ShiftWriter<GuardWriter>;

}  // namespace pixvet
