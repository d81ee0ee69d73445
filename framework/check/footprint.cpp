#include "check/footprint.hpp"

#include <fmt/core.h>

#include <cmath>

#include "check/model/builder.hpp"
#include "check/proof/distance.hpp"
#include "check/proof/extent.hpp"
#include "check/proof/inputs.hpp"
#include "check/proof/invariants.hpp"
#include "check/proof/narrow.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

using Normalized = Footprints::Normalized;

/// What a value is made from.
struct Ingredients {
    int axes = 0;  ///< a bit for each of the work-item's
    bool has_data = false;
    bool has_unknowns = false;
};

/// `ranges` are for all work-items.
Ingredients ingredients_of(const Terms& terms, TermId root, const std::vector<Range>& ranges,
                           const KnownObjects& known) {
    Ingredients found;
    std::vector<bool> seen(terms.size());
    for (std::vector pending{root}; !pending.empty();) {
        const TermId id = pending.back();
        pending.pop_back();
        if (id == no_term || seen[id] || ranges[id].single()) continue;
        seen[id] = true;
        const Term& term = terms[id];
        if (const auto [test, yes, no] = term.operands; term.op == Op::select && ranges[test].single()) {
            pending.push_back(ranges[test].is_true() ? yes : no);
            continue;
        }
        if (term.op == Op::work_item) found.axes |= 1 << term.value & 3;
        if (term.op == Op::pixel || (term.op == Op::memory && !known.contains(unchanging_object(term))))
            found.has_data = true;
        if (term.op == Op::unknown || term.op == Op::undefined) found.has_unknowns = true;
        if (term.op != Op::holds) pending.insert(pending.end(), term.operands.begin(), term.operands.end());
        if (term.op != Op::loop_variable) continue;
        if (const LoopVariable* variable = terms.variable_of(id))
            pending.insert(pending.end(), {variable->first, variable->next});
    }
    return found;
}

/// The first and the last of some pixels on an axis, which may lie outside the image.
struct Span {
    double first = -HUGE_VAL;
    double last = HUGE_VAL;
};

/// The pixels that a sampler takes for floats from `coord`.
Span sampled(const Range& coord, int sampler, int size) {
    if (coord.nan) return {};
    double low = coord.low;
    double high = coord.high;
    const int address = sampler & sampler_flag::address;
    if (address == Sampler::mirrored_repeat) {
        high = std::max(high, -low);
        low = std::min(low, 2 - high);
    }
    const double scale = (sampler & sampler_flag::normalized) != 0 ? size : 1;
    // Half a pixel for a linear read, and the rest for a device's rounding.
    const double margin = 1.5 + size * 0x1p-22;
    const Span span{std::floor(low * scale - margin), std::floor(high * scale + margin)};
    return address == Sampler::repeat && (span.first < 0 || span.last >= size) ? Span{} : span;
}

/// The least count from 0 to `most` for which `is_enough` holds, which it does from there on.
template <class Test>
std::int64_t least(std::int64_t most, std::int64_t guess, Test is_enough) {
    if (guess >= 0 && guess <= most && (guess == most || is_enough(guess)) &&
        (guess == 0 || !is_enough(guess - 1)))
        return guess;
    std::int64_t low = 0;
    while (low < most) {
        const std::int64_t middle = (low + most) / 2;
        if (is_enough(middle))
            most = middle;
        else
            low = middle + 1;
    }
    return low;
}

}  // namespace

/// A launch's reads of its pictures, or its writes.
class Footprints::Accesses {
public:
    Accesses(const Footprints& owner, bool writes, Normalized normalized)
        : checked_(*owner.checked_), all_(owner.all_items()), normalized_(normalized) {
        const Summary& summary = checked_.summary();
        // A guard may give 0 in place of an entry.
        const bool tables_hold = std::ranges::count(checked_.guards(), RuntimeGuard::image_access,
                                                    &RuntimeGuard::kind) == std::ssize(checked_.guards());
        for (int i = 0; i < std::ssize(summary.objects) && tables_hold; ++i)
            if (const auto buffer = owner.buffers_.find(summary.objects[i].parameter);
                buffer != owner.buffers_.end() && !buffer->second.table.empty())
                known_[i] = buffer->second.table;

        Terms terms = summary.terms;
        Builder build(terms);
        for (const ImageAccess& access : summary.image_accesses) {
            if (access.writes != writes) continue;
            const Size size =
                *checked_.launch().find<ImageArgument>(summary.signature.parameters[access.port].name)->size;
            for (const int axis : {0, 1})
                add({access.site, access.port, axis, size, access.coord[axis], access.sampler});
        }
        for (const MemoryAccess& access : summary.memory_accesses) {
            const auto buffer = owner.buffers_.find(summary.objects[access.object].parameter);
            // An atomic reads too.
            const bool counts = access.writes == writes || (!writes && access.kind == MemoryAccess::atomic);
            if (!counts || buffer == owner.buffers_.end() || buffer->second.pitch == 0) continue;
            const TermId last = build.make(Op::add, access.offset,
                                           build.make(Op::sub, access.bytes, build.integer(1, int64)));
            for (const TermId offset : {access.offset, last})
                add({access.site, buffer->first, 1, buffer->second.size, offset, no_term,
                     buffer->second.pitch});
        }
        prepare(terms);
    }

    const std::vector<Rect>& of(const Rect& items) {
        const Rect nothing{NDRange::most_items, NDRange::most_items, 0, 0};
        result_.assign(checked_.signature().parameters.size(), nothing);
        for (int axes = 0; axes < 4 && !items.empty(); ++axes) {
            if (std::ranges::count(coordinates_, axes, [](const auto& one) { return one.made_of.axes; }) == 0)
                continue;
            // Then all the tiles of a row, or of a column, share an answer.
            Rect box = all_;
            for (const int axis : {0, 1}) {
                if ((axes >> axis & 1) == 0) continue;
                box.start(axis) = items.start(axis);
                box.end(axis) = items.end(axis);
            }
            constexpr std::size_t most_remembered = 1 << 16;
            if (answers_.size() > most_remembered) answers_.clear();
            const auto [answer, is_new] = answers_.try_emplace({axes, box}, result_.size(), nothing);
            if (is_new) find(axes, box, answer->second);
            for (std::size_t i = 0; i < result_.size(); ++i)
                for (const int axis : {0, 1})
                    stretch(result_[i], axis, answer->second[i].start(axis), answer->second[i].end(axis));
        }
        for (Rect& region : result_)
            if (region.empty()) region = {};
        return result_;
    }

    /// How far before and after their own place on `axis` the work-items of `box` touch an image.
    Distance distances(int parameter, int axis, const Rect& box) const {
        const std::vector<Range> ranges = ranges_in(box);
        const Range ids = Range::between(box.start(axis), box.end(axis) - 1);
        Distance all;
        for (const Coordinate& one : coordinates_) {
            if (one.parameter != parameter || one.axis != axis) continue;
            std::vector<Range> reached = one.terms.pick(ranges);
            Budget budget(200'000);
            if (!assume(one.terms.terms, one.terms.find(one.site.reach), reached, budget)) continue;
            if (one.needs_whole || (one.flags & sampler_flag::normalized) != 0) return {-HUGE_VAL, HUGE_VAL};
            auto [low, high] =
                distance_from_item(one.terms.terms, one.terms.find(one.value), axis, ids, reached);
            if (program_.terms[one.value].type.is_float) {  // a linear read takes pixels up to one away
                low = std::floor(low - 1);
                high = std::floor(high + 1);
            }
            all = {std::min(all.low, low), std::max(all.high, high)};
        }
        return all;
    }

    std::string doubt(int parameter) const {
        for (const Coordinate& one : coordinates_) {
            const char* why = one.made_of.has_data ? "the place depends on data"
                              : one.made_of.has_unknowns
                                  ? "the place comes from a function that is not modelled"
                              : one.needs_whole ? "normalized coordinates need the whole image"
                                                : nullptr;
            if (one.parameter == parameter && why != nullptr)
                return fmt::format("at {}:{}, {}", one.site.where.file, one.site.where.line, why);
        }
        return {};
    }

private:
    /// One axis of an access.
    struct Coordinate {
        Site site;
        int parameter = 0;
        int axis = 0;
        Size size;
        TermId value = no_term;
        TermId sampler = no_term;
        std::int64_t pitch = 0;  ///< unless 0, the value is an offset in bytes
        Ingredients made_of;
        int flags = 0;  ///< of the sampler
        bool needs_whole = false;
        Slice terms;  ///< of `program_`, with the loops cut
    };

    static void stretch(Rect& region, int axis, std::int64_t start, std::int64_t end) {
        region.start(axis) = std::min(region.start(axis), start);
        region.end(axis) = std::max(region.end(axis), end);
    }

    void add(Coordinate one) {
        const auto key = [](const Coordinate& c) {
            return std::tuple(c.parameter, c.axis, c.value, c.sampler, c.site.reach);
        };
        if (std::ranges::count(coordinates_, key(one), key) > 0) return;
        coordinates_.push_back(std::move(one));
    }

    void prepare(const Terms& terms) {
        std::vector<TermId> roots;
        for (const Coordinate& one : coordinates_)
            roots.insert(roots.end(), {one.value, one.site.reach, one.sampler});
        program_ = slice(terms, roots, Loops::ending);
        const std::vector<Range> ranges = ranges_in(all_);
        for (Coordinate& one : coordinates_) {
            one.value = program_.find(one.value);
            one.site.reach = program_.find(one.site.reach);
            one.made_of = ingredients_of(program_.terms, one.value, ranges, known_);
            one.terms = slice(program_.terms, std::array{one.value, one.site.reach}, Loops::cut);
            if (one.sampler == no_term) continue;
            const Range& flags = ranges[program_.find(one.sampler)];
            one.flags = static_cast<int>(flags.lo);
            const bool is_plain = terms[one.sampler].op == Op::constant &&
                                  is_any_of(one.flags & sampler_flag::address, Sampler::none,
                                            Sampler::clamp_to_edge, Sampler::clamp);
            const bool can_scale =
                program_.terms[one.value].type.is_float &&
                (normalized_ == Normalized::all || (normalized_ != Normalized::none && is_plain));
            one.needs_whole = !flags.single() || ((one.flags & sampler_flag::normalized) != 0 && !can_scale);
        }
    }

    std::vector<Range> ranges_in(const Rect& box) const {
        std::vector<Range> ranges(program_.terms.size());
        for (TermId id = 0; id < program_.terms.size(); ++id) {
            const Term& term = program_.terms[id];
            const auto axis = static_cast<int>(term.value);
            if (term.op == Op::work_item)
                ranges[id] =
                    axis < 2 ? Range::between(box.start(axis), box.end(axis) - 1) : Range::exactly(0);
            if (term.op == Op::input)
                ranges[id] = input_range(Input::unpack(term.value), term.type, checked_.signature(),
                                         checked_.launch());
        }
        find_invariants(program_.terms, ranges);
        return ranges;
    }

    void find(int axes, const Rect& box, std::vector<Rect>& regions) const {
        const std::vector<Range> ranges = ranges_in(box);
        for (const Coordinate& one : coordinates_) {
            if (one.made_of.axes != axes) continue;
            const Range values = extent_of(one.terms.terms, one.terms.find(one.value),
                                           one.terms.find(one.site.reach), one.terms.pick(ranges), known_);
            if (values.empty()) continue;
            const int size = one.axis == 0 ? one.size.width : one.size.height;
            const std::int64_t unit = std::max<std::int64_t>(one.pitch, 1);
            const std::int64_t first = values.lo / unit;
            const std::int64_t last = values.hi / unit;
            const Span span = one.needs_whole ? Span{}
                              : program_.terms[one.value].type.is_float
                                  ? sampled(values, one.flags, size)
                                  : Span{static_cast<double>(first), static_cast<double>(last)};
            const auto inside = [&](double place) {
                return static_cast<std::int64_t>(std::clamp(place, 0.0, size - 1.0));
            };
            stretch(regions[one.parameter], one.axis, inside(span.first), inside(span.last) + 1);
            if (one.pitch != 0) stretch(regions[one.parameter], 0, 0, one.size.width);
        }
    }

    const CheckedLaunch& checked_;
    Rect all_;
    Normalized normalized_;
    KnownObjects known_;
    Slice program_;
    std::vector<Coordinate> coordinates_;
    std::map<std::pair<int, Rect>, std::vector<Rect>> answers_;  // each axis of a region stands alone
    std::vector<Rect> result_;
};

Footprints::Footprints(const CheckedLaunch& checked, std::map<int, Buffer> buffers, Normalized normalized)
    : checked_(&checked),
      buffers_(std::move(buffers)),
      reads_(std::make_unique<Accesses>(*this, false, normalized)),
      writes_(std::make_unique<Accesses>(*this, true, normalized)) {}

Footprints::Footprints(Footprints&&) noexcept = default;
Footprints::~Footprints() = default;

Rect Footprints::all_items() const {
    const Extent& range = checked_->launch().range->global;
    return {0, 0, range[0], range[1]};
}

const std::vector<Rect>& Footprints::reads(const Rect& items) const {
    return reads_->of(items);
}

const std::vector<Rect>& Footprints::writes(const Rect& items) const {
    return writes_->of(items);
}

/// One proof covers the middle of an axis. The few places near its ends, where a border may differ, get one
/// each.
std::optional<Margins> Footprints::halo(int parameter, Size size, int most) const {
    Margins halo;
    const Rect image = overlap(Rect::of(size), all_items());
    for (const int axis : {0, 1}) {
        const std::int64_t count = image.end(axis);
        const auto band = [&](std::int64_t start, std::int64_t end) {
            Rect part = image;
            part.start(axis) = start;
            part.end(axis) = end;
            return part;
        };
        Distance all;
        const auto add = [&](const Distance& more) {
            all = {std::min(all.low, more.low), std::max(all.high, more.high)};
            return std::max(-all.low, all.high);
        };
        const auto add_place = [&](std::int64_t place) {
            const Rect read = reads(band(place, place + 1)).at(parameter);
            return read.empty() ? add({})
                                : add({static_cast<double>(read.start(axis) - place),
                                       static_cast<double>(read.end(axis) - 1 - place)});
        };
        // In a small image, a sampler's clamp hides the stencil's size from the first of these.
        add_place(count / 2);
        const double radius = add(reads_->distances(parameter, axis, band(count / 2, count / 2 + 1)));
        if (radius > most) return std::nullopt;
        const auto edge = static_cast<std::int64_t>(radius);
        if (2 * edge < count && add(reads_->distances(parameter, axis, band(edge, count - edge))) > radius)
            return std::nullopt;
        for (std::int64_t place = 0; place < edge && place < count; ++place)
            for (const std::int64_t end : {place, count - 1 - place})
                if (add_place(end) > radius + 1) return std::nullopt;
        halo.before(axis) = static_cast<int>(-all.low);
        halo.after(axis) = static_cast<int>(all.high);
    }
    return halo;
}

Rect Footprints::writers(int parameter, const Rect& pixels) const {
    if (pixels.empty()) return {};
    const Rect all = all_items();
    Rect found;
    for (const int axis : {0, 1}) {
        const std::int64_t count = all.end(axis);
        const auto misses = [&](std::int64_t start, std::int64_t end) {
            Rect part = all;
            part.start(axis) = start;
            part.end(axis) = end;
            return overlap(writes(part)[parameter], pixels).empty();
        };
        // A search ends beside a part that it has seen to miss, even if the answers are not in order.
        found.start(axis) = least(count, pixels.start(axis), [&](auto last) { return !misses(0, last + 1); });
        found.end(axis) = least(count, pixels.end(axis), [&](auto start) { return misses(start, count); });
    }
    return found.empty() ? Rect{} : found;
}

std::string Footprints::doubt(int parameter) const {
    return reads_->doubt(parameter);
}

CheckedTile Footprints::admit(const Rect& items, std::vector<Rect> regions) const {
    const Extent& group = *checked_->launch().range->local;
    bool is_sound = holds(all_items(), items);
    for (const auto& [parameter, buffer] : buffers_)
        is_sound = is_sound && (buffer.pitch == 0 || regions.at(parameter).size().width == buffer.size.width);
    for (std::size_t i = 0; i < regions.size(); ++i)
        if (const auto* image =
                checked_->launch().find<ImageArgument>(checked_->signature().parameters.at(i).name))
            is_sound = is_sound && holds(Rect::of(*image->size), regions[i]);
    for (const int axis : {0, 1})
        is_sound = is_sound && items.start(axis) % group[axis] == 0 && items.end(axis) % group[axis] == 0;
    for (const std::vector<Rect>* touched : {&reads(items), &writes(items)})
        is_sound = is_sound && std::ranges::equal(regions, *touched, holds);
    if (!is_sound)
        throw std::logic_error(
            fmt::format("a tile of '{}' may leave its regions", checked_->signature().name));
    CheckedTile tile;
    tile.whole_ = checked_;
    tile.items_ = items;
    tile.pitches_.resize(regions.size());
    tile.regions_ = std::move(regions);
    for (const auto& [parameter, buffer] : buffers_) tile.pitches_[parameter] = buffer.pitch;
    return tile;
}

}  // namespace pixvet
