#include "runtime/tile/tile_choice.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <utility>

#include "image/names.hpp"

namespace pixvet {
namespace {

/// Rounds down to a multiple or a divisor of `block`, a power of two, so that no tile ends within a kernel's
/// block.
std::int64_t in_blocks(std::int64_t side, std::int64_t block) {
    return side - side % std::bit_floor(static_cast<unsigned>(std::min(side, block)));
}

class Chooser {
public:
    Chooser(const ChainPlan& plan, const BoundsInference& inference, const TileRoom& room)
        : schedule_(plan.schedule),
          targets_(inference.cut().targets),
          inference_(inference),
          room_(room),
          empty_(plan, inference),
          whole_(TileGrid::largest_of(targets_)) {
        RegionLayout all = empty_;
        all.hold_whole_images();
        whole_bytes_ = static_cast<double>(std::max<std::int64_t>(all.head_bytes(), 1));
        widest_ = whole_.width;
        for (const TiledLaunch& launch : std::span(inference.launches()).first(inference.cut().head)) {
            for (const ImageParameter& image : launch.images) {
                // Half of the limit is left for the halo.
                const std::int64_t width = all.size(image.image).width;
                const std::int64_t limit = room.capacity.image_size.width;
                if (launch.kind == TiledLaunch::shifted && !image.is_buffer && width > limit)
                    widest_ = std::min(widest_, std::max<std::int64_t>(whole_.width * limit / 2 / width, 1));
            }
        }
    }

    TileChoice force(Size tile) {
        const TileGrid grid(targets_, tile);
        if (std::optional<TileChoice> choice = survey(grid)) return std::move(*choice);
        throw RefusedError(
            fmt::format("{}\n  note: that is for tiles of {}; leave the size open to have others tried",
                        refusal_.what(), to_string(grid.tile())),
            refusal_);
    }

    TileChoice choose() {
        constexpr std::int64_t least_area = 256;
        const std::int64_t all = Rect::of(whole_).area();
        const auto preferred =
            std::max<std::int64_t>(std::llround(preferred_share() * static_cast<double>(all)), 1);
        // Larger tiles have smaller halos for their size.
        for (std::int64_t area = preferred; area / 2 < all; area *= 2)
            if (std::optional<TileChoice> choice = try_area(area)) return std::move(*choice);
        for (std::int64_t area = preferred / 4;; area /= 4) {
            std::ranges::stable_sort(wasteful_, {}, &std::pair<double, Size>::first);
            for (const auto& [cost, tile] : std::exchange(wasteful_, {}))
                if (std::optional<TileChoice> choice = survey({targets_, tile})) return std::move(*choice);
            if (area < least_area) throw RefusedError(refusal_);
            if (std::optional<TileChoice> choice = try_area(area)) return std::move(*choice);
        }
    }

private:
    /// Of the whole images, for one tile. The host holds a streamed input's rows for two rows of tiles.
    double preferred_share() const {
        constexpr double streamed_bytes = 32 << 20;
        double share = std::min(static_cast<double>(room_.preferred_bytes) / whole_bytes_, 1.0);
        for (const StoredImage& input : schedule_.inputs) {
            const double bytes = static_cast<double>(input.info.row_bytes()) * input.info.size.height;
            if (room_.held_pixels) share = std::min(share, streamed_bytes / bytes);
        }
        return share;
    }

    /// In a chain that shrinks much, a halo is many of the input's rows, and costs little more than their
    /// copy.
    double tolerable_cost() const {
        const auto is_far_larger = [&](const StoredImage& input) {
            return Rect::of(input.info.size).area() / 64 > Rect::of(whole_).area();
        };
        return std::ranges::any_of(schedule_.inputs, is_far_larger) ? 2.5 : 1.6;
    }

    /// From the lowest tiles, which need the fewest rows in the host's memory, to square ones.
    std::optional<TileChoice> try_area(std::int64_t area) {
        for (std::int64_t height = in_blocks(std::max<std::int64_t>(area / widest_, 1), 16);; height *= 2) {
            const std::int64_t columns =
                (whole_.width - 1) / std::clamp<std::int64_t>(area / height, 1, widest_) + 1;
            const std::int64_t width = (whole_.width - 1) / columns + 1;
            const TileGrid grid(targets_, {static_cast<int>(columns == 1 ? width : in_blocks(width, 64)),
                                           static_cast<int>(std::min<std::int64_t>(height, whole_.height))});
            if (const std::optional<double> cost = probe(grid); cost && *cost > tolerable_cost())
                wasteful_.emplace_back(*cost, grid.tile());
            else if (std::optional<TileChoice> choice = cost ? survey(grid) : std::nullopt)
                return choice;
            if (height >= std::min(grid.tile().width, whole_.height)) return std::nullopt;
        }
    }

    /// The bytes that all tiles would move for each byte of the whole images, going by a few of them. Nothing
    /// if one does not fit.
    std::optional<double> probe(const TileGrid& grid) {
        RegionLayout layout = empty_;
        std::vector<std::int64_t> ends(schedule_.inputs.size());  // of the rows that have been read
        for (const int row : {0, grid.rows() / 2, grid.rows() - 1}) {
            for (const int column : {0, grid.columns() / 2, grid.columns() - 1}) {
                const TileBounds bounds = inference_.infer(grid.regions(column, row));
                if (!fits(bounds, layout)) return std::nullopt;
                for (std::size_t i = 0; i < ends.size(); ++i) {
                    const Rect& needed = bounds.needed[number_of(schedule_.inputs[i].memory)];
                    if (needed.empty()) continue;
                    ends[i] = std::max(ends[i], needed.bottom);
                    if (!can_hold(schedule_.inputs[i], static_cast<int>(ends[i] - needed.top), bounds))
                        return std::nullopt;
                }
            }
        }
        const double tiles =
            static_cast<double>(Rect::of(whole_).area()) / static_cast<double>(Rect::of(grid.tile()).area());
        return static_cast<double>(layout.head_bytes()) * tiles / whole_bytes_;
    }

    bool fits(const TileBounds& bounds, RegionLayout& layout) {
        layout.hold(bounds);
        const std::string excess = layout.excess(room_.capacity);
        if (!excess.empty()) refusal_ = inference_.blame(bounds, excess);
        return excess.empty();
    }

    /// Goes through every tile.
    std::optional<TileChoice> survey(const TileGrid& grid) {
        TileChoice choice{grid, empty_};
        for (const StoredImage& input : schedule_.inputs) {
            auto& [first, end] = choice.inputs.emplace_back(
                RowNeeds{std::vector(grid.rows(), input.info.size.height), std::vector(grid.rows(), 0)});
            if (inference_.cut().whole.contains(number_of(input.memory))) first.swap(end);  // all its rows
        }
        TileBounds widest;
        for (int row = 0; row < grid.rows(); ++row) {
            for (int column = 0; column < grid.columns(); ++column) {
                TileBounds bounds = inference_.infer(grid.regions(column, row));
                if (!fits(bounds, choice.layout)) return std::nullopt;
                for (std::size_t i = 0; i < choice.inputs.size(); ++i) {
                    const Rect& needed = bounds.needed[number_of(schedule_.inputs[i].memory)];
                    if (needed.empty()) continue;
                    auto& [first, end] = choice.inputs[i];
                    first[row] = std::min(first[row], static_cast<int>(needed.top));
                    end[row] = std::max(end[row], static_cast<int>(needed.bottom));
                }
                if (bounds.widest.growth >= widest.widest.growth) widest = std::move(bounds);
            }
        }
        for (std::size_t i = 0; i < choice.inputs.size(); ++i) {
            auto& [first, end] = choice.inputs[i];
            for (int row = 1; row < grid.rows(); ++row) end[row] = std::max(end[row], end[row - 1]);
            for (int row = grid.rows() - 1; row > 0; --row)
                first[row - 1] = std::min(first[row - 1], first[row]);
            if (!can_hold(schedule_.inputs[i], choice.inputs[i].most_held(), widest)) return std::nullopt;
        }
        return choice;
    }

    bool can_hold(const StoredImage& input, int rows, const TileBounds& widest) {
        const Size held{input.info.size.width, rows};
        if (!room_.held_pixels || Rect::of(held).area() <= *room_.held_pixels) return true;
        const std::string consequence =
            fmt::format("{} pixels of [{}] would be in memory at once, where the limit is {}",
                        to_string(held), input.label, *room_.held_pixels);
        constexpr double far_reaching = 4;
        refusal_ = widest.widest.growth > far_reaching
                       ? inference_.blame(widest, consequence)
                       : RefusedError(
                             "the chain cannot be streamed, since it does not take its rows from the "
                             "top down, and so " +
                             consequence);
        return false;
    }

    const Schedule& schedule_;
    const std::vector<StoredImage>& targets_;
    const BoundsInference& inference_;
    const TileRoom& room_;
    RegionLayout empty_;
    Size whole_;
    double whole_bytes_ = 0;
    std::int64_t widest_ = 0;
    std::vector<std::pair<double, Size>> wasteful_;  // tiles that may fit, with their costs
    RefusedError refusal_{""};                       // of the last that did not
};

}  // namespace

int RowNeeds::most_held() const {
    int most = 0;
    for (std::size_t row = 0; row < first.size(); ++row)
        most = std::max(most, end[std::min(row + 1, end.size() - 1)] - first[row]);
    return most;
}

TileChoice choose_tiles(const ChainPlan& plan, const BoundsInference& inference, const TileRoom& room,
                        std::optional<Size> forced) {
    Chooser chooser(plan, inference, room);
    return forced ? chooser.force(*forced) : chooser.choose();
}

}  // namespace pixvet
