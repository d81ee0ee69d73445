#include "image/formats/animation.hpp"

#include <algorithm>

namespace pixvet {
namespace {

/// For each frame, whether some of the canvas may be transparent while it is shown.
std::vector<bool> frames_with_gaps(const Animation& animation) {
    const Size canvas = animation.header.info.size;
    std::vector<bool> gaps;
    bool before = true;
    for (const AnimationFrame& frame : animation.frames) {
        const bool covers = frame.left == 0 && frame.top == 0 && frame.size.width >= canvas.width &&
                            frame.size.height >= canvas.height;
        gaps.push_back(frame.has_alpha ? before || !frame.blends : before && !covers);
        if (frame.disposal != Disposal::restore) before = frame.disposal == Disposal::clear || gaps.back();
    }
    return gaps;
}

/// What the reader of one frame hands to that of the next.
struct Playback {
    std::unique_ptr<Animation> animation;
    std::vector<bool> gaps = frames_with_gaps(*animation);
    std::optional<Canvas> canvas;
    std::size_t drawn = 0;
    std::string damage;  ///< of the first frame that is not drawn
    std::optional<Annotations> annotations;

    void draw_through(std::size_t last) {
        if (!damage.empty()) throw CodecError(damage);
        if (!canvas) canvas.emplace(info(std::ranges::count(gaps, true) > 0));
        try {
            for (; drawn <= last; ++drawn) {
                AnimationFrame frame = animation->frames[drawn];
                if (drawn == 0) frame.blends = false;  // which keeps the colours of its transparent pixels
                if (drawn == 0 && frame.disposal == Disposal::restore) frame.disposal = Disposal::clear;
                canvas->begin(frame);
                animation->draw(drawn, *canvas);
            }
        } catch (const CodecError& error) {
            damage = error.what();
            throw;
        }
    }

    RasterInfo info(bool has_gaps) const {
        RasterInfo shown = animation->header.info;
        if (shown.bands % 2 == 1 && (has_gaps || gaps[0])) ++shown.bands;
        return shown;
    }
};

class AnimationReader : public RowReader {
public:
    AnimationReader(Playback playback, std::size_t frame) : playback_(std::move(playback)), frame_(frame) {
        const Animation& animation = *playback_.animation;
        header = animation.header;
        header.info = playback_.info(playback_.gaps[frame]);
        header.why_not_streamed = decoded_whole;
        if (animation.frames.size() > 1) header.seconds = animation.frames[frame].seconds;
        if (frame == 0) roles.assign(animation.frames.size(), Role::page);
    }

    void start() override { playback_.draw_through(frame_); }

    void read(std::span<std::byte> row) override { playback_.canvas->copy_row(y_++, row); }

    std::unique_ptr<RowReader> next() override {
        if (frame_ + 1 == playback_.gaps.size()) return playback_.animation->after();
        return std::make_unique<AnimationReader>(std::move(playback_), frame_ + 1);
    }

    Annotations annotations() override {
        if (!playback_.annotations) playback_.annotations = playback_.animation->annotations();
        return *playback_.annotations;
    }

    std::vector<std::string> unwritable() override { return {"its animation"}; }

private:
    Playback playback_;
    std::size_t frame_;
    int y_ = 0;
};

}  // namespace

std::unique_ptr<RowReader> animation_reader(std::unique_ptr<Animation> animation, std::size_t first) {
    require_few_pictures(animation->frames.size());
    return std::make_unique<AnimationReader>(Playback{std::move(animation)}, first);
}

}  // namespace pixvet
