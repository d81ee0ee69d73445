#include "check/groups/touches.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace pixvet {
namespace {

auto place_of(const Touch& touch) {
    return std::tuple(touch.phase, touch.object);
}

auto likeness_of(const Touch& touch) {
    return std::tuple(place_of(touch), touch.begin, touch.end, touch.access, touch.value, touch.is_exact,
                      touch.is_certain);
}

/// Sorts them, and keeps two owners of those that are alike: one of the two differs from any other.
void keep_representatives(std::vector<Touch>& touches) {
    std::ranges::sort(touches, {}, [](const Touch& touch) {
        return std::tuple(likeness_of(touch), touch.owner, touch.item);
    });
    std::size_t kept = 0;
    for (const Touch& touch : touches) {
        const auto is_like = [&](std::size_t back) {
            return kept >= back && likeness_of(touches[kept - back]) == likeness_of(touch);
        };
        if (!is_like(1) || (!is_like(2) && touches[kept - 1].owner != touch.owner)) touches[kept++] = touch;
    }
    touches.resize(kept);
}

using ClashesByPair = std::map<std::tuple<const MemoryAccess*, const MemoryAccess*, bool>, Clash>;

void note_clash(const Touch& a, const Touch& b, ClashesByPair& found) {
    const Clash clash = a.access->site.order <= b.access->site.order ? Clash{a, b} : Clash{b, a};
    const auto [known, is_new] =
        found.try_emplace({clash.later.access, clash.earlier.access, clash.is_harmless()}, clash);
    const auto sureness = [](const Clash& one) { return std::pair(one.is_certain(), one.is_exact()); };
    if (sureness(clash) > sureness(known->second)) known->second = clash;
}

void sweep(const std::vector<Touch>& touches, ClashesByPair& found, Budget& budget) {
    enum Kind { reads, writes, atomics };
    std::array<std::vector<const Touch*>, 3> open;
    for (const Touch& touch : touches) {
        if (budget.exhausted()) return;
        if (&touch != touches.data() && place_of(*(&touch - 1)) != place_of(touch))
            for (std::vector<const Touch*>& list : open) list.clear();
        const Kind kind = touch.access->kind == MemoryAccess::atomic ? atomics
                          : touch.access->writes                     ? writes
                                                                     : reads;
        for (const Kind others : {reads, writes, atomics}) {
            if (others == kind && kind != writes) continue;
            std::erase_if(open[others], [&](const Touch* other) { return other->end <= touch.begin; });
            budget.spend(std::ssize(open[others]));
            for (const Touch* other : open[others])
                if (other->owner != touch.owner && collide(*other, touch)) note_clash(*other, touch, found);
        }
        open[kind].push_back(&touch);
    }
}

}  // namespace

Touch touch_at(const MemoryAccess& access, const Tracer& tracer, int item, bool is_certain) {
    const Range& offset = tracer.value(access.offset);
    const Range& bytes = tracer.value(access.bytes);
    const bool is_exact = offset.single() && bytes.single() && !access.has_gaps;
    return {
        .access = &access,
        .begin = offset.lo,
        .end = static_cast<std::int64_t>(std::min<Wide>(Wide{offset.hi} + bytes.hi, Range::all(int64).hi)),
        .object = access.object,
        .item = item,
        .owner = item,
        .is_exact = is_exact,
        .is_certain = is_certain && is_exact};
}

std::uint64_t stored_value_at(const MemoryAccess& access, const Tracer& tracer,
                              const std::function<bool(TermId)>& is_common) {
    if (access.stored.shape == StoredValue::unknown) return Touch::any_value;
    std::uint64_t hash = access.stored.shape + 1;
    for (const TermId key : access.stored.keys) {
        if (is_common(key)) continue;
        const Range& value = tracer.value(key);
        if (!value.single() || value.low != 0) return Touch::any_value;
        hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15 + static_cast<std::uint64_t>(value.lo);
    }
    return hash;
}

void recall_own_write(std::span<Touch> touches) {
    constexpr std::size_t most_looked_back = 8;
    Touch& read = touches.back();
    if (read.access->writes || !read.is_exact) return;
    for (std::size_t back = 1; back < std::min(touches.size(), most_looked_back); ++back) {
        const Touch& write = touches[touches.size() - 1 - back];
        if (write.item != read.item || write.phase != read.phase) return;
        if (!collide(write, read)) continue;
        if (write.is_certain && write.begin == read.begin && write.end == read.end) read.value = write.value;
        return;
    }
}

bool Clash::is_harmless() const {
    if (earlier.value == Touch::any_value || earlier.value != later.value) return false;
    // Cells that are aligned to their size coincide if they overlap.
    const auto is_cell = [](const Touch& touch) { return touch.access->stored.fills_cell; };
    return is_exact() ? earlier.begin == later.begin && earlier.end == later.end
                      : is_cell(earlier) && is_cell(later);
}

bool conflict(const MemoryAccess& a, const MemoryAccess& b) {
    return (a.writes || b.writes) && (a.kind != MemoryAccess::atomic || b.kind != MemoryAccess::atomic);
}

bool collide(const Touch& a, const Touch& b) {
    return a.object == b.object && std::max(a.begin, b.begin) < std::min(a.end, b.end) &&
           conflict(*a.access, *b.access);
}

std::vector<Clash> find_clashes(std::vector<Touch> touches, Budget& budget) {
    keep_representatives(touches);
    ClashesByPair found;
    sweep(touches, found, budget);
    if (budget.exhausted()) {
        // Wide touches have used it up, and must not hide a certain clash.
        std::erase_if(touches, [](const Touch& touch) { return !touch.is_certain; });
        Budget more(16 * std::ssize(touches));
        sweep(touches, found, more);
    }
    std::vector<Clash> clashes;
    clashes.reserve(found.size());
    for (const auto& [pair, clash] : found) clashes.push_back(clash);
    return clashes;
}

}  // namespace pixvet
