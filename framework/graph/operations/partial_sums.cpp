#include "graph/operations/partial_sums.hpp"

#include <algorithm>

namespace pixvet::operations {
namespace {

struct PartialSum {
    int first = 0;   ///< in the source
    int result = 0;  ///< negative if no result takes it
    int number = 0;  ///< among its result's
};

int divided_up(int count, int each) {
    return (count - 1) / each + 1;
}

/// Without the taps that only round its count up.
int used_taps(const Taps& taps) {
    const auto last =
        std::find_if(taps.weights.rbegin(), taps.weights.rend(), [](float w) { return w != 0; });
    return static_cast<int>((taps.weights.rend() - last - 1) / std::ssize(taps.first)) + 1;
}

/// Parts are sparse near an edge, and everywhere for a method such as nearest. Idle ones are put between
/// them, so that any n in a row begin within (n + 3) * spacing places, which bounds what a tile holds.
std::vector<PartialSum> evenly_spread(const std::vector<PartialSum>& sorted, int spacing) {
    std::vector<PartialSum> all;
    std::int64_t due = sorted.front().first;  // the last place at which the next may begin
    for (const PartialSum& part : sorted) {
        for (; due < part.first; due += spacing) all.push_back({static_cast<int>(due), -1});
        all.push_back(part);
        due = std::min(due, std::int64_t{part.first} + 3 * std::int64_t{spacing}) + spacing;
    }
    return all;
}

}  // namespace

PartialSums::PartialSums(const Taps& whole, int sources, int spacing) {
    const auto results = static_cast<int>(whole.first.size());
    const int used = used_taps(whole);
    taps.count = divided_up(used, divided_up(divided_up(sources, results), spacing));
    count = divided_up(used, taps.count);

    std::vector<PartialSum> all;
    for (int result = 0; result < results; ++result) {
        // Those beyond the source's end have no weight.
        for (int number = 0; number < count; ++number)
            all.push_back({std::min(whole.first[result] + number * taps.count, sources - 1), result, number});
    }
    std::ranges::stable_sort(all, {}, &PartialSum::first);
    all = evenly_spread(all, spacing);

    parts.resize(static_cast<std::size_t>(count) * results);
    taps.weights.resize(taps.count * all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        const auto [first, result, number] = all[i];
        taps.first.push_back(first);
        if (result < 0) continue;
        parts[static_cast<std::size_t>(number) * results + result] = static_cast<int>(i);
        const std::size_t before = static_cast<std::size_t>(number) * taps.count;
        for (std::size_t tap = 0; tap < std::min<std::size_t>(taps.count, used - before); ++tap)
            taps.weights[tap * all.size() + i] = whole.weights[(before + tap) * results + result];
    }
}

}  // namespace pixvet::operations
