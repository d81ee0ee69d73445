#pragma once

#include "check/rect.hpp"
#include "compiler/passes/affine.hpp"
#include "compiler/passes/images.hpp"

namespace pixvet::lower {

/// A place that has been clamped into its object.
struct Clamped {
    Value* pointer = nullptr;
    Value* is_moved = nullptr;  ///< whether that has changed it
};

/// A stored image, from within one function. A pixel is some words, or one short word. If it is packed, each
/// channel is a word, but three bytes make one: a *triple*.
class StoredImage {
public:
    /// If a packed image is `in_values`, its words are its channels as they lie, in either order.
    StoredImage(Unit& unit, Function& function, int image, bool in_values = false);

    const PixelLayout& layout() const { return layout_; }
    bool is_local() const { return plane_ != nullptr && unit_.is_for_gpu(); }
    bool has_triples() const { return is_packed_ && layout_.bits == 8 && !in_values_; }
    int words() const { return is_packed_ && !has_triples() ? 3 : std::max(layout_.bytes() / 4, 1); }
    int pixel_bytes() const { return places_of_pixel() * place_bytes(); }
    llvm::Type* word_type(Builder& build) const { return build.getIntNTy(8 * word_bytes()); }
    llvm::Align word_alignment() const { return llvm::Align(has_triples() ? 1 : word_bytes()); }

    /// Of `run` pixels from (x, y) on. If they are `aligned`, x is a multiple of `run`.
    Clamped address(Builder& build, Value* x, Value* y, int run = 1, bool aligned = false) const;

    /// The corner of the runs that begin at the steps in `steps`, which one clamp serves. In a local tile
    /// the runs are aligned, and `index` counts them.
    struct Window {
        Rect steps;
        Value* index = nullptr;
        Value* is_moved = nullptr;
        int run = 1;
    };
    Window window(Builder& build, const Rect& steps, int run) const;
    Clamped address(Builder& build, const Window& window, Step step) const;

    /// The word of each of one or two triples from (x, y) on. Its top byte is of no meaning.
    std::pair<Clamped, std::vector<Value*>> load_triples(Builder& build, Value* x, Value* y, int count) const;

    /// These move channels one at a time, for pixel number `pixel` of a run. `store` is a marker.
    Value* load_channel(Builder& build, Value* run, int pixel, int channel) const;
    void store_channels(Builder& build, Value* run, int pixel, const llvm::CallInst& store) const;

    /// A channel of the pixel that has these words.
    Value* channel(Builder& build, llvm::ArrayRef<Value*> words, int channel) const;
    /// Channel value number `index` of some words, from the word that holds it.
    Value* unpack(Builder& build, Value* word, int index) const;
    int word_of(int index) const { return index * layout_.bits / 32; }
    /// Words of 32 bits. The last may not be full.
    std::vector<Value*> pack(Builder& build, llvm::ArrayRef<Value*> channels) const;

    /// The arguments of a store marker that are this image's channels.
    std::vector<Value*> channels_of(const llvm::CallInst& store) const;

private:
    Value* argument(std::string_view suffix) const;
    int word_bytes() const {
        return is_packed_ && !has_triples() ? layout_.bits / 8 : std::min(layout_.bytes(), 4);
    }
    /// The place of (x, y) in the buffer, and the same if `room` more places follow it there.
    std::pair<Value*, Value*> places(Builder& build, Value* x, Value* y, int room) const;
    /// The same within a plane's row, and the place where that begins.
    std::pair<Value*, Value*> columns(Builder& build, Value* x, int room) const;
    Value* row_of_plane(Builder& build, Value* y) const;
    Value* pointer(Builder& build, Value* index, int bytes) const;
    Value* channel_pointer(Builder& build, Value* run, int pixel, int channel) const;
    Value* opaque(Builder& build) const;
    int places_of_pixel() const { return is_packed_ ? 3 : 1; }
    int place_bytes() const { return is_packed_ ? layout_.bits / 8 : layout_.bytes(); }
    /// The bits that red and blue are shifted by in a triple's word.
    std::array<Value*, 2> shifts(Builder& build) const;
    /// Exchanges the two if the order is BGR.
    std::array<Value*, 2> ordered(Builder& build, Value* red, Value* blue) const;

    Unit& unit_;
    Function& function_;
    int image_;
    PixelLayout layout_;
    bool is_packed_;
    bool in_values_;
    const Plane* plane_;
};

}  // namespace pixvet::lower
