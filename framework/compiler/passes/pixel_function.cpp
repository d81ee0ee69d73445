#include "compiler/passes/pixel_function.hpp"

#include <fmt/core.h>

#include "compiler/passes/built_ins.hpp"
#include "compiler/passes/images.hpp"
#include "compiler/passes/simplify.hpp"

namespace pixvet::lower {
namespace {

constexpr unsigned most_instructions = 20'000;

/// Inlines the part's kernel. An image or a sampler is then the result of a call that takes its number.
Function& wrap_kernel(Unit& unit, int part) {
    Function& function = unit.new_function("pixel");
    Function& kernel = unit.kernel(part);
    Builder build(&function.getEntryBlock());
    std::vector<Value*> arguments;
    for (const llvm::Argument& wanted : kernel.args()) {
        const int i = static_cast<int>(wanted.getArgNo());
        const Parameter& parameter = unit.signature(part).parameters[i];
        const ArgumentFacts& facts = unit.request().parts[part].arguments[i];
        if (facts.constant)
            arguments.push_back(llvm::ConstantInt::get(wanted.getType(), *facts.constant, true));
        else if (parameter.kind == Parameter::number || parameter.kind == Parameter::buffer)
            arguments.push_back(unit.argument(function, lowered_argument(part, i, parameter)));
        else if (parameter.kind == Parameter::image || parameter.kind == Parameter::sampler)
            arguments.push_back(
                call(build, wanted.getType(), fmt::format("px.handle{}.{}", part, i),
                     {build.getInt32(parameter.kind == Parameter::image ? facts.image : facts.sampler)}));
        else
            give_up(fmt::format("it takes '{} {}'", parameter.spelling, parameter.name));
    }
    llvm::CallInst* made = build.CreateCall(&kernel, arguments);
    made->setCallingConv(kernel.getCallingConv());
    build.CreateRetVoid();
    inline_call(*made);
    return function;
}

void answer_range_queries(Unit& unit, Function& function, int part) {
    for (llvm::CallInst* query : all_in<llvm::CallInst>(function)) {
        const std::optional<BuiltIn> built_in = built_in_of(*query);
        if (!built_in) continue;
        Builder build(query);
        const auto by_axis = [&](Value* x, Value* y, int otherwise) {
            const auto is = [&](int axis) {
                return build.CreateICmpEQ(query->getArgOperand(0), build.getInt32(axis));
            };
            Value* value =
                build.CreateSelect(is(0), x, build.CreateSelect(is(1), y, build.getInt32(otherwise)));
            replace(*query, build.CreateSExt(value, query->getType()));
        };
        Value* range = unit.argument(function, lowered_range(part));
        if (built_in->name == "get_global_id")
            by_axis(x_of(function), y_of(function), 0);
        else if (built_in->name == "get_global_size")
            by_axis(build.CreateExtractElement(range, 0UL), build.CreateExtractElement(range, 1), 1);
        else if (built_in->name == "get_global_offset")
            replace(*query, build.getInt64(0));
        else if (built_in->name == "get_work_dim")
            replace(*query, build.getInt32(2));
    }
}

/// Returns false, and changes nothing, if some store is not at the work-item's own pixel.
bool move_stores_to_end(Function& function) {
    const std::vector<llvm::CallInst*> stores = calls_to(function, marker::store);
    if (!llvm::all_of(stores, [&](const llvm::CallInst* store) {
            return store->getArgOperand(1) == x_of(function) && store->getArgOperand(2) == y_of(function);
        }))
        return false;
    llvm::ReturnInst& exit = exit_of(function);
    std::map<int, std::vector<llvm::AllocaInst*>> variables;  // by image, for the arguments from `whether` on
    for (llvm::CallInst* store : stores) {
        std::vector<llvm::AllocaInst*>& own = variables[number(*store, 0)];
        if (own.empty()) {
            Builder start(&function.getEntryBlock().front());
            Builder end(&exit);
            std::vector<Value*> last(store->arg_begin(), store->arg_end());
            for (Value*& argument : llvm::drop_begin(last, marker::first_channel - 1)) {
                own.push_back(start.CreateAlloca(argument->getType()));
                start.CreateStore(llvm::Constant::getNullValue(argument->getType()), own.back());
                argument = end.CreateLoad(argument->getType(), own.back());
            }
            call(end, end.getVoidTy(), marker::store, last);
        }
        Builder build(store);
        for (unsigned i = 0; i < own.size(); ++i)
            build.CreateStore(store->getArgOperand(marker::first_channel - 1 + i), own[i]);
    }
    for (llvm::CallInst* store : stores) store->eraseFromParent();
    return true;
}

void require_small(const Function& function) {
    if (function.getInstructionCount() > most_instructions) give_up("it is too large");
}

}  // namespace

PixelFunction make_pixel_function(Unit& unit, int part) {
    Function& function = wrap_kernel(unit, part);
    answer_range_queries(unit, function, part);
    simplify(function);
    const bool interpolates = inline_image_calls(unit, function);
    split_built_ins(function);
    simplify(function);
    choose_decoding(function);
    const bool writes_own_pixel = move_stores_to_end(function);
    simplify(function);
    require_small(function);
    return {&function, writes_own_pixel, interpolates};
}

void inline_writer(Function& writer, Function& reader) {
    const std::vector<llvm::CallInst*> stores = calls_to(writer, marker::store);
    if (stores.size() != 1) give_up("a kernel that it would fuse has not just one output");
    const int image = number(*stores[0], 0);
    for (;;) {
        std::vector<llvm::CallInst*> loads = calls_to(reader, marker::load);
        std::erase_if(loads, [&](const llvm::CallInst* load) { return number(*load, 0) != image; });
        if (loads.empty()) return simplify(reader);
        require_small(reader);
        // The channels of one pixel share a copy of the writer.
        const llvm::CallInst& first = *loads[0];
        std::erase_if(loads, [&](const llvm::CallInst* load) {
            return load->getParent() != first.getParent() ||
                   load->getArgOperand(1) != first.getArgOperand(1) ||
                   load->getArgOperand(2) != first.getArgOperand(2);
        });
        Builder build(loads[0]);
        inline_call(*call_pixel(build, writer, first.getArgOperand(1), first.getArgOperand(2)));
        const std::vector<llvm::CallInst*> inlined = calls_to(reader, marker::store);
        llvm::CallInst* store =
            *llvm::find_if(inlined, [&](const llvm::CallInst* one) { return number(*one, 0) == image; });
        for (llvm::CallInst* load : loads)
            replace(*load, store->getArgOperand(marker::first_channel + number(*load, 3)));
        store->eraseFromParent();
    }
}

}  // namespace pixvet::lower
