#include "compiler/passes/stored_image.hpp"

#include <bit>

#include "compiler/passes/clamps.hpp"
#include "compiler/passes/ptx.hpp"

namespace pixvet::lower {
namespace {

Value* advanced(Builder& build, Value* pointer, Value* count, int bytes) {
    return build.CreateGEP(llvm::ArrayType::get(build.getInt8Ty(), bytes), pointer,
                           build.CreateZExt(count, build.getInt64Ty()));
}

}  // namespace

StoredImage::StoredImage(Unit& unit, Function& function, int image, bool in_values)
    : unit_(unit),
      function_(function),
      image_(image),
      layout_(unit.format(image)),
      is_packed_(unit.is_packed(image)),
      in_values_(in_values),
      plane_(unit.plane(image)) {}

Value* StoredImage::argument(std::string_view suffix) const {
    return unit_.argument(function_, lowered_image(plane_ != nullptr ? *plane_->ring : image_, suffix));
}

std::pair<Value*, Value*> StoredImage::places(Builder& build, Value* x, Value* y, int room) const {
    if (is_local()) {
        Value* origin = unit_.argument(function_, origin_parameter);
        Value* row = build.CreateMul(build.CreateSub(y, build.CreateExtractElement(origin, 1)),
                                     build.getInt32(unit_.local_rows().pitch));
        Value* column = build.CreateSub(x, build.CreateExtractElement(origin, 0UL));
        Value* wanted = build.CreateAdd(build.CreateAdd(row, column), argument("_first"));
        return {wanted, at_most(build, wanted, build.getInt32(local_tile_bytes / place_bytes() - room))};
    }
    if (plane_ != nullptr) {
        const auto [wanted, column] = columns(build, x, room);
        Value* row = row_of_plane(build, y);
        return {build.CreateAdd(row, wanted), build.CreateAdd(row, column)};
    }
    Value* row = build.CreateSub(build.CreateMul(y, argument("_pitch")), argument("_start"));
    Value* last = build.CreateSub(argument("_count"), build.getInt32(room));
    Value* wanted = build.CreateAdd(row, is_packed_ ? build.CreateMul(x, build.getInt32(3)) : x);
    return {wanted, at_most(build, wanted, last)};
}

std::pair<Value*, Value*> StoredImage::columns(Builder& build, Value* x, int room) const {
    if (plane_->ring) {
        Value* margin = plane_->has_pixels ? build.getInt32(widest_reach)
                                           : build.CreateExtractElement(argument("_reach"), 0UL);
        x = build.CreateSub(x, build.CreateSub(unit_.argument(function_, origin_parameter), margin));
    }
    if (is_packed_) x = build.CreateMul(x, build.getInt32(3));
    const int places = plane_->has_pixels ? 4 * plane_->words / place_bytes() : plane_->words;
    return {x, at_most(build, x, build.getInt32(places - room))};
}

Value* StoredImage::row_of_plane(Builder& build, Value* y) const {
    if (!plane_->ring) return build.getInt32(0);
    Value* row = build.CreateAnd(y, argument("_mask"));
    Value* words = build.CreateAdd(build.CreateMul(row, build.getInt32(unit_.words_of_planes(plane_->ring))),
                                   argument("_first"));
    if (place_bytes() == 4) return words;
    return build.CreateLShr(build.CreateShl(words, 2),
                            std::countr_zero(static_cast<unsigned>(place_bytes())));
}

Value* StoredImage::pointer(Builder& build, Value* index, int bytes) const {
    if (plane_ == nullptr) return advanced(build, argument(""), index, bytes);
    return advanced(build, advanced(build, unit_.argument(function_, planes_parameter), index, bytes),
                    build.getInt32(plane_->offset), 4);
}

StoredImage::Window StoredImage::window(Builder& build, const Rect& steps, int run) const {
    const auto [width, height] = steps.size();
    const int room = (run + width - 1) * places_of_pixel();
    Value* x = build.CreateAdd(x_of(function_), build.getInt32(steps.left));
    if (is_local()) {
        const auto [wanted, index] =
            places(build, x, build.CreateAdd(y_of(function_), build.getInt32(steps.top)),
                   (height - 1) * unit_.local_rows().pitch + room);
        return {steps, build.CreateLShr(index, std::countr_zero(static_cast<unsigned>(run))),
                build.CreateICmpNE(wanted, build.CreateAnd(index, -run)), run};
    }
    if (plane_ != nullptr) {
        const auto [wanted, column] = columns(build, x, room);
        return {steps, column, build.CreateICmpNE(wanted, column)};
    }
    Value* wanted = places(build, x, build.CreateAdd(y_of(function_), build.getInt32(steps.top)), room).first;
    Value* all = build.CreateAdd(build.CreateMul(argument("_pitch"), build.getInt32(height - 1)),
                                 build.getInt32(room));
    call(build, build.getVoidTy(), marker::fits, {build.CreateICmpULE(all, argument("_count"))});
    Value* index = at_most(build, wanted, build.CreateSub(argument("_count"), all));
    return {steps, index, build.CreateICmpNE(wanted, index)};
}

/// The row comes first, as it is the same for all the blocks that it has.
Clamped StoredImage::address(Builder& build, const Window& window, Step step) const {
    if (is_local()) {
        const auto pixels =
            (step.y - window.steps.top) * unit_.local_rows().pitch + step.x - window.steps.left;
        return {advanced(build, pointer(build, window.index, window.run * place_bytes()),
                         build.getInt32(pixels), place_bytes()),
                window.is_moved};
    }
    Value* row = plane_ != nullptr
                     ? row_of_plane(build, build.CreateAdd(y_of(function_), build.getInt32(step.y)))
                     : build.CreateMul(argument("_pitch"), build.getInt32(step.y - window.steps.top));
    Value* corner = advanced(build, pointer(build, row, place_bytes()), window.index, place_bytes());
    return {advanced(build, corner, build.getInt32((step.x - window.steps.left) * places_of_pixel()),
                     place_bytes()),
            window.is_moved};
}

Clamped StoredImage::address(Builder& build, Value* x, Value* y, int run, bool aligned) const {
    const int room = run * places_of_pixel();
    if (run > widest_block && is_packed_ && plane_ == nullptr)  // any buffer has room for less
        call(build, build.getVoidTy(), marker::fits,
             {build.CreateICmpULE(build.getInt32(room), argument("_count"))});
    auto [wanted, index] = places(build, x, y, room);
    const int step = aligned ? run : 1;
    Value* is_moved =
        build.CreateICmpNE(step > 1 ? build.CreateAnd(index, build.getInt32(-step)) : index, wanted);
    if (step > 1) index = build.CreateLShr(index, std::countr_zero(static_cast<unsigned>(step)));
    return {pointer(build, index, is_packed_ ? layout_.bits / 8 : step * layout_.bytes()), is_moved};
}

/// One load takes a byte more for each pixel. At the buffer's end, it takes those from before them.
std::pair<Clamped, std::vector<Value*>> StoredImage::load_triples(Builder& build, Value* x, Value* y,
                                                                  int count) const {
    const auto [wanted, index] = places(build, x, y, 4 * count);
    Value* before = build.CreateSub(wanted, index);
    const Clamped place{pointer(build, index, 1), build.CreateICmpUGT(before, build.getInt32(count))};
    llvm::Type* type = build.getIntNTy(32 * count);
    Value* unwanted = build.CreateShl(build.CreateAnd(before, 3), 3);
    Value* all = build.CreateLShr(build.CreateAlignedLoad(type, place.pointer, llvm::Align(1)),
                                  build.CreateZExt(unwanted, type));
    std::vector words{build.CreateTrunc(all, build.getInt32Ty())};
    if (count > 1) words.push_back(build.CreateTrunc(build.CreateLShr(all, 24), build.getInt32Ty()));
    return {place, words};
}

std::array<Value*, 2> StoredImage::shifts(Builder& build) const {
    Value* red = build.CreateShl(build.CreateAnd(unit_.argument(function_, bgr_flag), 1), 4);
    return {red, build.CreateXor(red, 16)};
}

/// Without a select, of which a CPU's compiler would make a branch.
std::array<Value*, 2> StoredImage::ordered(Builder& build, Value* red, Value* blue) const {
    if (in_values_) return {red, blue};
    Value* change =
        build.CreateAnd(build.CreateXor(red, blue), build.CreateNeg(unit_.argument(function_, bgr_flag)));
    return {build.CreateXor(red, change), build.CreateXor(blue, change)};
}

Value* StoredImage::opaque(Builder& build) const {
    return build.getInt32(layout_.bits == 32 ? std::bit_cast<std::uint32_t>(1.0F) : (1U << layout_.bits) - 1);
}

Value* StoredImage::channel_pointer(Builder& build, Value* run, int pixel, int channel) const {
    const int bytes = layout_.bits / 8;
    Value* place = is_packed_ && channel != 1 ? build.CreateLShr(shifts(build)[channel / 2], 3)
                                              : build.getInt32(channel);
    return advanced(build, advanced(build, run, place, bytes),
                    build.getInt32(pixel * (is_packed_ ? 3 : layout_.channels)), bytes);
}

Value* StoredImage::load_channel(Builder& build, Value* run, int pixel, int channel) const {
    if (is_packed_ && channel == 3) return opaque(build);
    return build.CreateZExt(
        build.CreateAlignedLoad(build.getIntNTy(layout_.bits), channel_pointer(build, run, pixel, channel),
                                llvm::Align(layout_.bits / 8)),
        build.getInt32Ty());
}

void StoredImage::store_channels(Builder& build, Value* run, int pixel, const llvm::CallInst& store) const {
    const std::vector<Value*> channels = channels_of(store);
    for (int channel = 0; channel < (is_packed_ ? 3 : layout_.channels); ++channel)
        build.CreateAlignedStore(build.CreateTrunc(channels[channel], build.getIntNTy(layout_.bits)),
                                 channel_pointer(build, run, pixel, channel), llvm::Align(layout_.bits / 8));
}

Value* StoredImage::channel(Builder& build, llvm::ArrayRef<Value*> words, int channel) const {
    if (!is_packed_) return unpack(build, words[word_of(channel)], channel);
    if (channel == 3) return opaque(build);
    if (has_triples())
        return build.CreateAnd(
            build.CreateLShr(words[0], channel == 1 ? build.getInt32(8) : shifts(build)[channel / 2]), 0xFF);
    const auto stored = [&](int index) { return build.CreateZExt(words[index], build.getInt32Ty()); };
    if (channel == 1) return stored(1);
    Value* first = stored(0);
    return ordered(build, first, stored(2))[channel / 2];
}

Value* StoredImage::unpack(Builder& build, Value* word, int index) const {
    if (word->getType()->getIntegerBitWidth() == static_cast<unsigned>(layout_.bits))
        return build.CreateZExt(word, build.getInt32Ty());
    return build.CreateAnd(
        build.CreateLShr(build.CreateZExt(word, build.getInt32Ty()), index * layout_.bits % 32),
        (1U << layout_.bits) - 1);
}

std::vector<Value*> StoredImage::pack(Builder& build, llvm::ArrayRef<Value*> channels) const {
    if (has_triples()) {
        const auto [red, blue] = shifts(build);
        Value* word = build.CreateShl(channels[0], red);
        word = build.CreateOr(word, build.CreateShl(channels[1], 8));
        return {build.CreateOr(word, build.CreateShl(channels[2], blue))};
    }
    if (is_packed_) {
        const auto [first, last] = ordered(build, channels[0], channels[2]);
        return {first, channels[1], last};
    }
    std::vector<Value*> words(channels.begin(), channels.end());
    if (unit_.request().has_ptx && channels.size() * layout_.bits % 32 == 0) {
        for (int bits = layout_.bits; bits < 32; bits *= 2) {
            for (std::size_t i = 0; i < words.size() / 2; ++i)
                words[i] = pick_bytes(build, words[2 * i], words[2 * i + 1], bits == 8 ? 0x0040 : 0x5410);
            words.resize(words.size() / 2);
        }
        return words;
    }
    words.clear();
    for (int i = 0; i < std::ssize(channels); ++i) {
        if (const int shift = i * layout_.bits % 32; shift == 0)
            words.push_back(channels[i]);
        else
            words.back() = build.CreateOr(words.back(), build.CreateShl(channels[i], shift));
    }
    return words;
}

std::vector<Value*> StoredImage::channels_of(const llvm::CallInst& store) const {
    return {store.arg_end() - 4, store.arg_end() - 4 + layout_.channels};
}

}  // namespace pixvet::lower
