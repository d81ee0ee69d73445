// Calls: the built-ins that ask about the launch, and those that touch images or memory.

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Function.h>

#include <algorithm>
#include <bit>

#include "compiler/summary/prepare.hpp"
#include "compiler/summary/printf.hpp"
#include "compiler/summary/translation.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// Built-ins are overloaded, and so mangled; a function that the user declared without a body is not.
Callee callee_of(const llvm::Function& function) {
    const std::string symbol = function.getName().str();
    if (symbol.starts_with("llvm.fmuladd.")) return {"fma", true};
    const std::string text = llvm::demangle(symbol);
    const std::size_t open = text.find('(');
    if (open == std::string::npos) return {symbol};
    Callee callee{text.substr(0, open), function.isDeclaration()};
    for (const std::string_view type : split(std::string_view(text).substr(open + 1), ","))
        callee.is_unsigned.push_back(type.starts_with("unsigned"));
    callee.first_type = text.substr(open + 1, text.find(',') - open - 1);
    callee.takes_sampler = text.find("ocl_sampler") != std::string::npos;
    return callee;
}

/// The text of an argument, if a fix on one line may repeat it.
std::string repeatable(std::string text) {
    for (const std::string_view unfit : {"//", "++", "--", "="})
        if (text.find(unfit) != std::string::npos) return {};
    // Clang ends (int2)(x) before its last bracket.
    while (std::ranges::count(text, '(') > std::ranges::count(text, ')')) text += ')';
    return text;
}

}  // namespace

TermId Translation::work_item_value(const std::string& name, int axis) {
    const TermId index = build_.work_item(axis);
    const auto input = [&](Input::Kind kind) { return build_.input({kind, axis}); };
    summary_.asks_range = summary_.asks_range || name == "get_global_size" || name == "get_num_groups";
    if (name == "get_global_id") return build_.make(Op::add, index, input(Input::global_offset));
    if (name == "get_local_id") return build_.make(Op::urem, index, input(Input::local_size));
    if (name == "get_group_id") return build_.make(Op::udiv, index, input(Input::local_size));
    if (name == "get_global_size") return input(Input::global_size);
    if (name == "get_local_size") return input(Input::local_size);
    if (name == "get_global_offset") return input(Input::global_offset);
    if (name != "get_num_groups") return no_term;
    const TermId total = input(Input::global_size);
    return build_.make(Op::udiv, total, input(Input::local_size));
}

std::optional<Lanes> Translation::work_item_call(const llvm::CallBase& call, const Callee& callee) {
    if (callee.name == "get_work_dim") return Lanes{build_.input({Input::dimensions})};
    if (call.arg_size() != 1 || !call.getType()->isIntegerTy(64) ||
        work_item_value(callee.name, 0) == no_term)
        return std::nullopt;
    const TermId axis = lanes(call.getArgOperand(0))[0];
    TermId value = build_.integer(callee.name.ends_with("_id") || callee.name.ends_with("_offset") ? 0 : 1);
    for (int i = 0; i < 3; ++i)
        value = build_.select(build_.equals(axis, i), work_item_value(callee.name, i), value);
    return Lanes{build_.resize(value, int64, false)};
}

Lanes Translation::image_transfer(const llvm::CallBase& call, const Callee& callee, int port) {
    ImageAccess access{site(call), port, callee.name.starts_with("write")};
    access.texel = callee.name.ends_with("ui")  ? Texel::unsigned_integer
                   : callee.name.ends_with('i') ? Texel::signed_integer
                                                : Texel::floating;
    const unsigned coord_index = callee.takes_sampler ? 2 : 1;
    if (callee.takes_sampler) access.sampler = lanes(call.getArgOperand(1))[0];
    const Lanes coord = lanes(call.getArgOperand(coord_index));
    const Parameter& image = summary_.signature.parameters[port];
    const bool is_plain = image.is_image() && call.arg_size() == coord_index + (access.writes ? 2 : 1);
    const Type type = build_.type(coord[0]);
    for (int axis = 0; axis < 3; ++axis)
        access.coord[axis] = axis >= image.axes
                                 ? type.is_float ? build_.floating(0, type) : build_.integer(0, type)
                             : is_plain ? coord[axis]
                                        : build_.fresh(Op::unknown, type, loop_);

    const Location& where = access.site.where;
    const auto spelled = facts_.image_arguments.find({where.file, where.line, where.column});
    const auto text = [&](unsigned i, const std::string& otherwise) {
        const bool is_known = spelled != facts_.image_arguments.end() && i < spelled->second.size();
        return is_known && !spelled->second[i].empty() ? spelled->second[i] : otherwise;
    };
    access.image_text = text(0, summary_.signature.parameters[port].name);
    access.coord_text = repeatable(text(coord_index, ""));
    summary_.image_accesses.push_back(access);
    origins_.image_accesses.push_back(&call);

    note_decision(call, {access.coord.begin(), access.coord.end()}, "this coordinate");
    if (access.writes) {
        const Lanes colour = lanes(call.getArgOperand(call.arg_size() - 1));
        flow_.colours[static_cast<int>(summary_.image_accesses.size()) - 1] = colour;
        const TermId order = build_.input({Input::channel_order, port});
        const auto is = [&](ChannelOrder one) { return build_.equals(order, static_cast<int>(one)); };
        const TermId has_four = build_.either(is(ChannelOrder::rgba), is(ChannelOrder::bgra));
        const std::array stored{build_.boolean(true), build_.either(is(ChannelOrder::rg), has_four),
                                has_four};
        for (std::size_t i = 0; i < colour.size(); ++i)
            note_output(call, {colour[i]},
                        fmt::format("lane {} of the colour that is written here", "xyzw"[i]),
                        stored[std::min<std::size_t>(i, 2)]);
        return {};
    }
    Lanes& known = pixels_[{
        port, access.sampler, access.coord[0], access.coord[1], access.coord[2], loop_,
        static_cast<int>(call.getType()->getScalarType()->getTypeID()) * 4 + static_cast<int>(access.texel)}];
    if (!known.empty() && summary_.signature.parameters[port].access == Access::read_only) return known;

    // Interpolation may round a little past the pixels that it is between.
    constexpr int interpolation_ulps = 4;
    const bool may_interpolate = type.is_float;
    Lanes pixel;
    for (const Type lane : lane_types(call.getType())) {
        const TermId channel =
            build_.fresh(Op::pixel, lane, loop_, build_.input({Input::channel_type, port}));
        if (summary_.signature.parameters[port].access == Access::read_only)
            flow_.applications[channel] = {
                {port, std::ssize(pixel)},
                {access.sampler, access.coord[0], access.coord[1], access.coord[2]}};
        pixel.push_back(lane.is_float && may_interpolate
                            ? build_.make(Op::fnear, lane, channel, no_term, interpolation_ulps)
                            : channel);
    }
    return known = pixel;
}

std::optional<Lanes> Translation::image_call(const llvm::CallBase& call, const Callee& callee) {
    const std::string& name = callee.name;
    const bool transfers = name.starts_with("read_image") || name.starts_with("write_image");
    if ((!transfers && !name.starts_with("get_image_")) || call.arg_size() < (transfers ? 2 : 1))
        return std::nullopt;
    const std::int64_t number = build_.constant(lanes(call.getArgOperand(0)).at(0)).value_or(no_object);
    if (number > first_port) return std::nullopt;
    const int port = first_port - static_cast<int>(number);
    if (transfers) return image_transfer(call, callee, port);

    Lanes value = fresh(Op::unknown, call.getType());
    if (name == "get_image_width" || name == "get_image_dim")
        value[0] = build_.input({Input::image_width, port});
    if (name == "get_image_dim") value[1] = build_.input({Input::image_height, port});
    const Parameter& image = summary_.signature.parameters[port];
    if (name == "get_image_depth" || (name == "get_image_dim" && value.size() == 4))
        value[value.size() / 2] = build_.input({Input::image_depth, port});
    if (name == "get_image_array_size" && image.is_image())
        value[0] = build_.resize(build_.input(Input::image_side(image.axes - 1, port)), int64, false);
    if (name == "get_image_height") value[0] = build_.input({Input::image_height, port});
    if (name == "get_image_channel_data_type") value[0] = build_.input({Input::channel_type, port});
    if (name == "get_image_channel_order") value[0] = build_.input({Input::channel_order, port});
    return value;
}

/// vload, vstore and their forms for halves (C 6.15.7).
Lanes Translation::vector_transfer(const llvm::CallBase& call, const std::string& name) {
    const bool writes = name.starts_with("vstore");
    const bool is_half = name.find("_half") != std::string::npos;
    const bool is_aligned = name.find("a_half") != std::string::npos;
    const std::vector<Type> types = lane_types(writes ? call.getArgOperand(0)->getType() : call.getType());
    const std::uint64_t element = is_half ? 2 : types.at(0).bits / 8;
    const std::uint64_t stride = element * (is_aligned ? std::bit_ceil(types.size()) : types.size());
    const llvm::Value* pointer = call.getArgOperand(writes ? 2 : 1);
    const TermId displacement =
        build_.make(Op::mul, lanes(call.getArgOperand(writes ? 1 : 0))[0], size(stride));
    const Lanes value = writes    ? lanes(call.getArgOperand(0))
                        : is_half ? fresh(Op::memory, call.getType())
                                  : load(pointer, call.getType(), displacement);
    access(call, {pointer, writes, size(element * types.size()), is_aligned ? stride : element, displacement,
                  MemoryAccess::plain, value});
    return writes ? Lanes{} : value;
}

std::optional<Lanes> Translation::memory_call(const llvm::CallBase& call, const Callee& callee) {
    const std::string& name = callee.name;
    if (name.starts_with("vload") || name.starts_with("vstore")) return vector_transfer(call, name);
    if (is_atomic(name)) return atomic(call, name);
    if (is_one_of(name, "fract modf sincos frexp lgamma_r remquo")) {
        const std::vector<Type> types = lane_types(call.getType());
        const std::uint64_t element = is_one_of(name, "fract modf sincos") ? types.at(0).bits / 8 : 4;
        const std::uint64_t bytes = element * std::bit_ceil(types.size());
        access(call, {call.getArgOperand(call.arg_size() - 1), true, size(bytes), bytes});
    }
    return std::nullopt;
}

Lanes Translation::call(const llvm::CallBase& call) {
    if (call.isInlineAsm()) return assembly(call);
    const llvm::Function* function = call.getCalledFunction();
    const Callee callee = function != nullptr ? callee_of(*function) : Callee{"a function pointer"};
    const std::string& name = callee.name;
    if (name == "__translate_sampler_initializer") return {lanes(call.getArgOperand(0))[0], size(0)};
    if (name == subscript_marker) {
        const std::int64_t length = build_.constant(lanes(call.getArgOperand(1))[0]).value_or(0);
        const Site place = site(call);
        const bool may_be_end =
            facts_.end_addresses.contains({place.where.file, place.where.line, place.where.column});
        if (may_be_end && length == 0) return {};
        summary_.subscripts.push_back(
            {place, length > 0 ? lanes(call.getArgOperand(0))[0] : no_term, length + (may_be_end ? 1 : 0)});
        origins_.subscripts.push_back(&call);
        return {};
    }
    if (name == arguments_marker) {
        note_arguments(call, "this call");
        return {};
    }
    if (callee.is_built_in && !function->isIntrinsic()) note_arguments(call, "'" + name + "'");
    if (name == "printf" && function->isDeclaration() && !prints_only_literals(call))
        unmodelled(call, "a printf whose format, or argument for %s, may not be a string literal");
    const bool is_harmless =
        name == pin_marker || name == "llvm.experimental.noalias.scope.decl" ||
        (name == "printf" && function->isDeclaration()) ||
        (callee.is_built_in && is_one_of(name, "prefetch mem_fence read_mem_fence write_mem_fence"));
    if (is_harmless) return fresh(Op::unknown, call.getType());

    if (auto value = group_call(call, callee)) return *value;
    if (callee.is_built_in) {
        if (auto value = work_item_call(call, callee)) return *value;
        if (auto value = sub_group_call(call, callee)) return *value;
        if (auto value = image_call(call, callee)) return *value;
        if (auto value = memory_call(call, callee)) return *value;
        std::vector<Lanes> arguments;
        for (const llvm::Use& argument : call.args()) arguments.push_back(lanes(argument));
        const TermId first_new = summary_.terms.size();
        if (auto value = numeric_builtin(build_, loop_, callee, arguments, lane_types(call.getType()))) {
            const bool is_exact =
                name.starts_with("convert_") ||
                is_one_of(name, "min max fmin fmax clamp floor ceil trunc rint round fabs select");
            if (!is_exact && is_relaxed(call)) value = fresh(Op::unknown, call.getType());
            note_built_in(call, callee, arguments, *value);
            note_results(first_new, arguments);
            return *value;
        }
    }
    unmodelled(call, fmt::format("the call of '{}'", name));
    return fresh(Op::unknown, call.getType());
}

}  // namespace pixvet
