#include "verify/sweep/shrink.hpp"

#include <algorithm>

namespace pixvet {
namespace {

Trial cropped_inputs(Trial trial, const Crop& kept) {
    for (Image& input : trial.inputs) input = cropped(input, kept);
    return trial;
}

class Shrinker {
public:
    Shrinker(Examiner& examiner, FailedTrial failed) : examiner_(examiner), best_(std::move(failed)) {}

    FailedTrial run() {
        simplify();
        if (best_.trial.inputs.empty()) return std::move(best_);
        close_in();
        while (trim()) {
        }
        return std::move(best_);
    }

private:
    bool adopt(Trial trial) {
        std::optional<Failure> failure = examiner_.find(trial, best_.failure.fault);
        if (failure) best_ = {std::move(trial), std::move(*failure)};
        return failure.has_value();
    }

    void simplify() {
        const Trial& now = best_.trial;
        if (now.group) adopt({now.use, now.inputs, now.optimize, std::nullopt});
        if (!now.optimize) adopt({now.use, now.inputs, true, now.group});
        const Depth depth = best_.failure.fault == Fault::nan ? Depth::f32 : Depth::u8;
        if (now.info().depth != depth) adopt(now.at_depth(depth));
    }

    /// Each new size may cost a compilation, so first try small squares around the wrong pixel.
    void close_in() {
        const Size whole = best_.trial.info().size;
        const Size output = best_.failure.actual ? best_.failure.actual->info().size : whole;
        const auto x = static_cast<int>(std::int64_t{best_.failure.x} * whole.width / output.width);
        const auto y = static_cast<int>(std::int64_t{best_.failure.y} * whole.height / output.height);
        for (int side = 1; side < std::max(whole.width, whole.height); side *= 2) {
            const Size size{std::min(side, whole.width), std::min(side, whole.height)};
            if (adopt(cropped_inputs(best_.trial,
                                     {std::clamp(x - side / 2, 0, whole.width - size.width),
                                      std::clamp(y - side / 2, 0, whole.height - size.height), size})))
                return;
        }
    }

    /// Takes the largest cut off any side that keeps the fault.
    bool trim() {
        const auto [width, height] = best_.trial.info().size;
        for (int cut = std::max(width, height) / 2; cut > 0; cut /= 2)
            for (const Crop& kept : {Crop{0, 0, {width - cut, height}},
                                     {0, 0, {width, height - cut}},
                                     {cut, 0, {width - cut, height}},
                                     {0, cut, {width, height - cut}}})
                if (kept.size.width > 0 && kept.size.height > 0 && adopt(cropped_inputs(best_.trial, kept)))
                    return true;
        return false;
    }

    Examiner& examiner_;
    FailedTrial best_;
};

}  // namespace

Image cropped(const Image& image, const Crop& kept) {
    ImageInfo info = image.info();
    info.size = kept.size;
    Image part(info);
    const std::size_t bytes = info.row_bytes();
    for (int y = 0; y < kept.size.height; ++y)
        std::ranges::copy(image.row(kept.y + y).subspan(bytes / kept.size.width * kept.x, bytes),
                          part.row(y).begin());
    return part;
}

FailedTrial shrink(Examiner& examiner, FailedTrial failed) {
    return Shrinker(examiner, std::move(failed)).run();
}

}  // namespace pixvet
