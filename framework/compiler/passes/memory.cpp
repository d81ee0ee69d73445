#include "compiler/passes/memory.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/passes/audit.hpp"

namespace pixvet::lower {
namespace {

/// By image, for those that have several places.
std::map<int, StoredImage::Window> windows_of(Unit& unit, Function& function, const Moves& moves) {
    std::map<int, Rect> all;
    for (const auto& [load, step] : moves.in_windows)
        all[number(*load, 0)] = hull(all[number(*load, 0)], {step.x, step.y, step.x + 1, step.y + 1});
    std::map<int, StoredImage::Window> windows;
    Builder build(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (const auto& [image, steps] : all)
        if (steps.area() > 1)
            windows[image] = StoredImage(unit, function, image).window(build, steps, moves.run);
    return windows;
}

/// A GPU has no unaligned loads, and shares just the address.
std::vector<Value*> load_pair(Builder& build, const StoredImage& image, Value* left, bool is_for_gpu) {
    llvm::Type* word = image.word_type(build);
    const unsigned bits = word->getIntegerBitWidth();
    const auto load = [&](llvm::Type* type, int index) {
        return build.CreateAlignedLoad(type, build.CreateConstGEP1_64(type, left, index),
                                       image.word_alignment());
    };
    if (is_for_gpu) return {load(word, 0), load(word, 1)};
    Value* both = load(build.getIntNTy(2 * bits), 0);
    return {build.CreateTrunc(both, word), build.CreateTrunc(build.CreateLShr(both, bits), word)};
}

}  // namespace

RowAccesses lower_pixel_accesses(Unit& unit, Function& function, const Moves& moves) {
    const auto& [in_rows, run, in_values, reversed, permuted, in_pairs, in_windows] = moves;
    const std::map<int, StoredImage::Window> windows = windows_of(unit, function, moves);
    RowAccesses accesses;
    using Place = std::tuple<llvm::BasicBlock*, int, Value*, Value*, bool>;
    std::map<Place, std::pair<Clamped, std::vector<Value*>>> loaded;
    // Erased last, so that no new value has the address of one in `in_rows` or in a Place.
    const std::vector<llvm::CallInst*> loads = calls_to(function, marker::load);
    const std::vector<llvm::CallInst*> stores = calls_to(function, marker::store);
    for (llvm::CallInst* load : loads) {
        const StoredImage image(unit, function, number(*load, 0), in_values && in_rows.contains(load));
        Builder build(load);
        Value* x = load->getArgOperand(1);
        Value* y = load->getArgOperand(2);
        if (permuted.contains(load)) {
            const Clamped start = image.address(build, build.getInt32(0), y);
            Value* byte = build.CreateLoad(build.getInt8Ty(), image.address(build, x, y).pointer);
            accesses[byte] = {.pixel = start, .entry = x};
            load->replaceAllUsesWith(image.channel(build, {byte}, 0));
            continue;
        }
        const bool is_pair = in_pairs.contains(load);
        auto& [pixel, words] = loaded[{load->getParent(), number(*load, 0), x, y, is_pair}];
        if (reversed.contains(load)) x = build.CreateSub(x, build.getInt32(run - 1));
        if (words.empty() && image.has_triples() && !in_rows.contains(load))
            std::tie(pixel, words) = image.load_triples(build, x, y, is_pair ? 2 : 1);
        if (words.empty())
            pixel = in_windows.contains(load) && windows.contains(number(*load, 0))
                        ? image.address(build, windows.at(number(*load, 0)), in_windows.at(load))
                        : image.address(build, x, y,
                                        is_pair                  ? 2
                                        : in_rows.contains(load) ? run
                                                                 : 1);
        if (is_pair && words.empty()) words = load_pair(build, image, pixel.pointer, unit.is_for_gpu());
        for (int i = static_cast<int>(words.size()); i < image.words(); ++i) {
            llvm::Type* type = image.word_type(build);
            words.push_back(build.CreateAlignedLoad(type, build.CreateConstGEP1_64(type, pixel.pointer, i),
                                                    image.word_alignment()));
            if (in_rows.contains(load))
                accesses[words.back()] = {i,
                                          image.words(),
                                          pixel,
                                          image.pixel_bytes(),
                                          image.has_triples(),
                                          reversed.contains(load),
                                          in_values};
        }
        if (number(*load, 3) == audit_channel) {
            load->replaceAllUsesWith(build.CreateZExt(pixel.is_moved, build.getInt32Ty()));
            continue;
        }
        const auto [second, channel] = std::div(number(*load, 3), image.layout().channels);
        load->replaceAllUsesWith(image.channel(build, llvm::ArrayRef(words).drop_front(second), channel));
    }
    for (llvm::CallInst* store : stores) {
        const StoredImage image(unit, function, number(*store, 0), in_values);
        Builder build(store);
        if (store->getArgOperand(3) != build.getTrue())
            build.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(store->getArgOperand(3), store, false));
        const Clamped pixel = image.address(build, store->getArgOperand(1), store->getArgOperand(2),
                                            in_rows.contains(store) ? run : 1);
        audit_access(unit, build, pixel.is_moved);
        std::vector<Value*> words = image.pack(build, image.channels_of(*store));
        llvm::Type* type = image.word_type(build);
        if (image.has_triples() && !in_rows.contains(store)) {
            words = {words[0], build.CreateLShr(words[0], 8), build.CreateLShr(words[0], 16)};
            type = build.getInt8Ty();
        }
        for (int i = 0; i < std::ssize(words); ++i) {
            const Value* made = build.CreateAlignedStore(build.CreateTrunc(words[i], type),
                                                         build.CreateConstGEP1_64(type, pixel.pointer, i),
                                                         image.word_alignment());
            if (in_rows.contains(store))
                accesses[made] = {i,     image.words(), pixel, image.pixel_bytes(), image.has_triples(),
                                  false, in_values};
        }
    }
    for (const auto& markers : {loads, stores})
        for (llvm::CallInst* lowered : markers) lowered->eraseFromParent();
    return accesses;
}

}  // namespace pixvet::lower
