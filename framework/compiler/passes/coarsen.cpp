#include "compiler/passes/coarsen.hpp"

#include "compiler/passes/affine.hpp"
#include "compiler/passes/audit.hpp"
#include "compiler/passes/clamps.hpp"
#include "compiler/passes/geometric.hpp"
#include "compiler/passes/simplify.hpp"
#include "compiler/passes/stored_image.hpp"

namespace pixvet::lower {
namespace {

constexpr int widest_access = 16;

Value* moved(Builder& build, Value* coordinate, int step) {
    return build.CreateAdd(coordinate, build.getInt32(step));
}

/// Gives equal places equal operands. A load that a branch might keep from being shared goes before them all.
void share_loads(Unit& unit, Function& function) {
    for (const auto& [load, step] : nearby(unit, function, marker::load)) {
        if (load->getParent() != &function.getEntryBlock())
            load->moveBefore(function.getEntryBlock().getTerminator());
        Builder build(load);
        load->setArgOperand(1, moved(build, x_of(function), step.x));
        load->setArgOperand(2, moved(build, y_of(function), step.y));
    }
    simplify(function);
}

/// The pixels that move as one.
class Chunks {
public:
    Chunks(Unit& unit, Function& function, int image, int lanes)
        : unit_(unit),
          function_(function),
          image_(unit, function, image),
          pixels_(std::min(lanes, widest_access / image_.layout().bytes())) {}

    /// Call it for each access before any is made, so that those of a local tile share a clamp.
    void expect(Step step) {
        const int left = step.x & -pixels_;
        steps_ = hull(steps_, {left, step.y, left + 1, step.y + 1});
    }

    Value* channel(Builder& build, Step step, int channel) {
        const int within = step.x & (pixels_ - 1);
        if (channel == audit_channel)
            return build.CreateZExt(address(build, {step.x - within, step.y}).is_moved, build.getInt32Ty());
        Lanes& words = loaded_[{step.x - within, step.y}];
        if (words.empty())
            words = lanes_of(
                build, build.CreateAlignedLoad(type(build), address(build, {step.x - within, step.y}).pointer,
                                               llvm::Align(bytes())));
        const int index = within * image_.layout().channels + channel;
        return image_.unpack(build, words[image_.word_of(index)], index);
    }

    /// Takes the pixels of each row from the left.
    void store(Builder& build, const llvm::CallInst& pixel, Step step) {
        llvm::append_range(channels_, image_.channels_of(pixel));
        if ((step.x + 1) % pixels_ != 0) return;
        Value* words = joined(build, image_.pack(build, std::exchange(channels_, {})));
        const Clamped place = address(build, {step.x + 1 - pixels_, step.y});
        audit_access(unit_, build, place.is_moved);
        build.CreateAlignedStore(build.CreateTrunc(words, type(build)), place.pointer, llvm::Align(bytes()));
    }

private:
    int bytes() const { return pixels_ * image_.layout().bytes(); }

    llvm::Type* type(Builder& build) const {
        if (bytes() <= 4) return build.getIntNTy(8 * bytes());
        return llvm::FixedVectorType::get(build.getInt32Ty(), bytes() / 4);
    }

    Clamped address(Builder& build, Step step) {
        if (image_.is_local()) {
            Builder start(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
            if (!window_) window_ = image_.window(start, steps_, pixels_);
            return image_.address(build, *window_, step);
        }
        Value* x = moved(build, x_of(function_), step.x);
        return image_.address(build, x, moved(build, y_of(function_), step.y), pixels_, true);
    }

    const Unit& unit_;
    Function& function_;
    StoredImage image_;
    int pixels_;
    Rect steps_;
    std::optional<StoredImage::Window> window_;
    std::map<std::pair<int, int>, Lanes> loaded_;
    Lanes channels_;
};

}  // namespace

Function& coarsen(Unit& unit, Function& interior, Size block) {
    Function& function = unit.new_function("block");
    Builder build(&function.getEntryBlock());
    std::vector<llvm::CallInst*> copies;
    for (int y = 0; y < block.height; ++y) {
        for (int x = 0; x < block.width; ++x) {
            Value* column = moved(build, x_of(function), x);
            copies.push_back(call_pixel(build, interior, column, moved(build, y_of(function), y)));
        }
    }
    build.CreateRetVoid();
    for (llvm::CallInst* copy : copies) inline_call(*copy);
    simplify(function);
    share_loads(unit, function);
    clamp_accesses(unit, function);

    std::map<int, Chunks> images;
    const auto chunks_of = [&](const llvm::CallInst* access) -> Chunks& {
        const int image = number(*access, 0);
        return images.try_emplace(image, unit, function, image, block.width).first->second;
    };
    auto loads = nearby(unit, function, marker::load);
    std::erase_if(loads,
                  [&](const auto& load) { return load.first->getParent() != &function.getEntryBlock(); });
    auto stores = nearby(unit, function, marker::store);
    for (const auto* accesses : {&loads, &stores})
        for (const auto& [access, step] : *accesses) chunks_of(access).expect(step);
    for (const auto& [load, step] : loads) {
        build.SetInsertPoint(load);
        replace(*load, chunks_of(load).channel(build, step, number(*load, 3)));
    }
    std::ranges::sort(stores, {}, [](const auto& store) {
        return std::tuple(store.second.y, store.second.x, number(*store.first, 0));
    });
    build.SetInsertPoint(&exit_of(function));
    for (const auto& [store, step] : stores) {
        chunks_of(store).store(build, *store, step);
        store->eraseFromParent();
    }
    return function;
}

}  // namespace pixvet::lower
