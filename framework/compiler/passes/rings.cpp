#include "compiler/passes/rings.hpp"

#include "compiler/passes/simplify.hpp"

namespace pixvet::lower {
namespace {

/// What a plane holds of a channel.
struct Content {
    enum Form { code, scaled, correctly_scaled };

    int image = 0;
    int channel = 0;
    Form form = code;

    auto operator<=>(const Content&) const = default;
};

class StorageFolder {
public:
    explicit StorageFolder(Unit& unit) : unit_(unit) {
        for (const KernelPart& part : unit.request().parts)
            for (const ArgumentFacts& argument : part.arguments)
                if (part.window_radius && argument.image >= 0) keep_pixels(argument.image);
        // Local memory is small, and its loads cost more than unpacking does.
        if (unit.is_for_gpu())
            for (const int ring : unit.request().rings) keep_pixels(ring);
    }

    void read_planes(Function& function) {
        for (llvm::CallInst* load : calls_to(function, marker::load)) {
            if (!llvm::is_contained(unit_.request().rings, number(*load, 0))) continue;
            Builder build(load);
            if (const auto plane = of_pixels_.find(number(*load, 0)); plane != of_pixels_.end()) {
                load->setArgOperand(0, build.getInt32(plane->second));
                continue;
            }
            const auto loaded = [&](Content::Form form) {
                return call(build, build.getInt32Ty(), marker::load,
                            {build.getInt32(plane_for({number(*load, 0), number(*load, 3), form})),
                             load->getArgOperand(1), load->getArgOperand(2), build.getInt32(0)});
            };
            for (llvm::User* user : llvm::make_early_inc_range(load->users()))
                if (llvm::CallInst* decode = as_call(user, marker::decode))
                    replace(*decode,
                            build.CreateBitCast(
                                loaded(number(*decode, 2) == 0 ? Content::scaled : Content::correctly_scaled),
                                decode->getType()));
            replace(*load, load->use_empty() ? nullptr : loaded(Content::code));
        }
        simplify(function);
    }

    /// Call it after all the readers have had read_planes(). Returns whether they read anything.
    bool write_planes(const Stage& stage) {
        Function& function = *stage.pixel.function;
        const std::vector<llvm::CallInst*> stores = calls_to(function, marker::store);
        Builder build(&exit_of(function));
        const auto code_of = [&](int image, int channel) {
            Value* code = build.getInt32(0);  // of an image that it never writes
            for (const llvm::CallInst* store : stores)
                if (number(*store, 0) == image) code = store->getArgOperand(marker::first_channel + channel);
            return code;
        };
        std::vector<std::pair<int, std::vector<Value*>>> pixels;  // by plane
        for (const auto& [image, plane] : of_pixels_)
            if (llvm::is_contained(stage.rings, image))
                pixels.push_back(
                    {plane, {code_of(image, 0), code_of(image, 1), code_of(image, 2), code_of(image, 3)}});
        for (const auto& [content, plane] : planes_) {
            if (!llvm::is_contained(stage.rings, content.image)) continue;
            Value* word = code_of(content.image, content.channel);
            if (content.form != Content::code)
                word = call(build, build.getFloatTy(), marker::decode,
                            {word, build.getInt32(PixelLayout(unit_.format(content.image)).bits),
                             build.getInt1(content.form == Content::correctly_scaled)});
            pixels.push_back({plane, {build.CreateBitCast(word, build.getInt32Ty())}});
        }
        for (llvm::CallInst* store : stores) store->eraseFromParent();
        for (const auto& [plane, channels] : pixels) store_own_pixel(build, plane, channels);
        simplify(function);
        return !pixels.empty();
    }

    /// Stores a stored image's pixel to itself.
    Function& copy_of(int image) {
        Function& function = unit_.new_function("copy");
        Builder build(&function.getEntryBlock());
        std::vector<Value*> channels(PixelLayout(unit_.format(image)).channels);
        for (std::size_t i = 0; i < channels.size(); ++i)
            channels[i] = call(build, build.getInt32Ty(), marker::load,
                               {build.getInt32(image), x_of(function), y_of(function), build.getInt32(i)});
        store_own_pixel(build, image, channels);
        build.CreateRetVoid();
        return function;
    }

private:
    void keep_pixels(int image) {
        if (of_pixels_.contains(image)) return;
        of_pixels_[image] = unit_.add_plane(
            {.ring = image, .words = (unit_.pixel_bytes(image) + 3) / 4 * ring_pitch, .has_pixels = true});
    }

    int plane_for(const Content& content) {
        if (const auto known = planes_.find(content); known != planes_.end()) return known->second;
        return planes_[content] = unit_.add_plane({content.image});
    }

    Unit& unit_;
    std::map<Content, int> planes_;
    std::map<int, int> of_pixels_;  // the plane of each ring that keeps its format
};

}  // namespace

void fold_storage(Unit& unit, std::vector<Stage>& stages) {
    StorageFolder folder(unit);
    if (stages.back().window) stages.push_back({{&folder.copy_of(stages.back().rings.at(0)), true}});
    std::vector<Stage> kept;
    for (Stage& stage : llvm::reverse(stages)) {
        if (!stage.window) {
            if (&stage != &stages.back() && !folder.write_planes(stage)) continue;
            folder.read_planes(*stage.pixel.function);
        }
        kept.push_back(std::move(stage));
    }
    for (const int ring : unit.request().rings) {
        const Parameter* stored = unit.signature().find(lowered_image(ring));
        if (stored == nullptr || stored->access != Access::read_only) continue;
        Stage copy{{&folder.copy_of(ring), true}, {ring}};
        if (folder.write_planes(copy)) kept.push_back(std::move(copy));
    }
    std::ranges::reverse(kept);
    stages = std::move(kept);
}

}  // namespace pixvet::lower
